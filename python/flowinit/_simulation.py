"""Whole runs, and runs taken stage by stage."""

import ctypes as c
import numbers
import weakref
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._handle import Handle
from ._library import RESOLVED_CONFIG_JSON, SUMMARY_JSON, InputError, View
from ._moved_files import tie_paths
from ._progress import Display
from ._sources import Config, Path, Settings, sources, without_nul
from ._views import DeviceView, HostArray, HostView


def run(
    config: Config | None = None,
    overrides: Settings | None = None,
    *,
    restart: Path | None = None,
    member: int | None = None,
    progress: Display = True,
) -> dict[str, Any]:
    """Does all that the program does, and returns the summary that its --json prints.

    `config` is a path, a shipped config's name or a dict. `overrides` maps keys such as "grid.nx"
    to values. `restart` is a snapshot's path or "latest". `member` is one of an ensemble, to run
    alone. `progress` may be a function.
    """
    handle = Handle(sources(config, overrides, restart, member))
    try:
        handle.call("execute", display=progress)
        return tie_paths(handle.describe(SUMMARY_JSON))
    finally:
        handle.destroy()  # a traceback would otherwise keep the output folder locked


def real(name: str, value: Any) -> float:
    number = value.item() if hasattr(value, "item") and np.prod(value.shape) == 1 else value
    if not isinstance(number, numbers.Real):
        raise InputError(f"{name} must be one real number, not {value!r}")
    return float(number)


class Saved:
    """A flow that Simulation.save keeps on the device, for as long as this object lives."""

    def __init__(self, owner: Handle, number: int, time: float, step: int) -> None:
        self._owner, self._number = weakref.ref(owner), number
        self.time, self.step = time, step
        weakref.finalize(self, owner.unwanted.append, number)

    def __deepcopy__(self, _: object) -> "Saved":
        return self

    def __copy__(self) -> "Saved":
        return self


class Simulation:
    """A flow that is initialized and filtered. The arguments are those of `run`."""

    def __init__(
        self,
        config: Config | None = None,
        overrides: Settings | None = None,
        *,
        restart: Path | None = None,
        member: int | None = None,
        progress: Display = True,
    ) -> None:
        self._progress = progress
        self._handle: Handle | None = Handle(sources(config, overrides, restart, member))
        try:
            self._run.call("initialize", display=progress)
            if restart is None:
                self._run.call("filter", display=progress)
        except BaseException:
            self.close()
            raise
        view = self._view("density")
        self.shape: tuple[int, int] = (view.rows, view.nx)
        self.x_edges, self.y_edges = self._edges(0, view.nx), self._edges(1, view.ny)
        self.x, self.y = ((edges[1:] + edges[:-1]) / 2 for edges in (self.x_edges, self.y_edges))

    @property
    def _run(self) -> Handle:
        if self._handle is None:
            raise InputError("the simulation is closed")
        return self._handle

    def _view(self, name: str) -> View:
        view = View()
        self._run.call("view_field", without_nul(name), c.byref(view))
        return view

    def _edges(self, axis: int, cells: int) -> NDArray[np.float64]:
        edges = np.empty(cells + 1)
        self._run.call("get_edges", axis, c.c_void_p(edges.ctypes.data), c.c_size_t(edges.size))
        return edges

    def close(self) -> None:
        """Completes and unlocks the output, and frees the fields once no view of them is left."""
        if self._handle is not None:
            self._handle.close()
        self._handle = None

    def __enter__(self) -> "Simulation":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def time(self) -> float:
        time = c.c_double()
        self._run.call("get_time", c.byref(time), None)
        return time.value

    @property
    def step(self) -> int:
        step = c.c_int64()
        self._run.call("get_time", None, c.byref(step))
        return step.value

    @property
    def config(self) -> dict[str, Any]:
        """With every default filled in."""
        return self._run.describe(RESOLVED_CONFIG_JSON)

    def summary(self) -> dict[str, Any]:
        """Of the fields as they stand: totals, forces, error norms and times."""
        return tie_paths(self._run.describe(SUMMARY_JSON))

    def advance(self, time: float | None = None, *, steps: int | None = None) -> None:
        """Steps until exactly `time`, or takes that many `steps`; but not past solver.max_steps.

        Records the probes, history, lines and movies that the config names.
        """
        if time is not None and steps is None:
            self._run.call("advance", c.c_double(time), display=self._progress)
        elif time is not None or steps is None:
            raise InputError("advance takes either a time or steps")
        elif isinstance(steps, numbers.Integral) and 0 <= steps < 2**62:
            self._run.call("advance_steps", c.c_int64(steps), display=self._progress)
        else:
            raise InputError(f"steps must be a whole number from 0, not {steps!r}")

    def set_constants(self, /, **constants: float) -> None:
        """Changes those of the sides, the sources and the outputs. If one is refused, none does."""
        names = (c.c_char_p * len(constants))(*map(without_nul, constants))
        values = (c.c_double * len(constants))(*(real(*item) for item in constants.items()))
        self._run.call("set_constants", names, values, c.c_size_t(len(constants)))

    def save(self) -> Saved:
        """Keeps a copy of the flow on its device."""
        number = c.c_int64()
        self._run.call("save", c.byref(number))
        return Saved(self._run, number.value, self.time, self.step)

    def restore(self, saved: Saved) -> None:
        """Brings back its fields, time, step and constants, and cuts the recordings back."""
        if not isinstance(saved, Saved) or saved._owner() is not self._run:
            raise InputError("restore takes what this simulation's save() returned")
        self._run.call("restore", c.c_int64(saved._number), display=False)

    def write_snapshot(self) -> None:
        self._run.call("write_snapshot", display=self._progress)

    def __getitem__(self, name: str) -> NDArray[np.float64]:
        """A copy of any quantity, of shape (ny, nx)."""
        values = np.empty(self.shape)
        address, count = c.c_void_p(values.ctypes.data), c.c_size_t(values.size)
        self._run.call("get_quantity", without_nul(name), address, count)
        return values

    def view(self, name: str) -> NDArray[Any] | DeviceView:
        """A field with no copy, for reading. It is current until the fields next change."""
        view = self._view(name)
        if view.cuda_device < 0:
            return np.asarray(HostView(self._run, view, view.nx)).view(HostArray)
        return DeviceView(self._run, view, view.nx)

    def _filling_grid(self, name: str, values: ArrayLike) -> NDArray[np.float64]:
        try:
            given = np.asarray(values).astype(np.float64, casting="same_kind", copy=False)
            return np.ascontiguousarray(np.broadcast_to(given, self.shape))
        except (TypeError, ValueError) as error:
            raise InputError(
                f"{name} must be reals that fill (ny, nx) = {self.shape}: {error}"
            ) from None

    def set_state(self, **fields: ArrayLike) -> None:
        """Sets primitive fields, or else conserved ones, and keeps the rest of that set."""
        arrays = [self._filling_grid(name, values) for name, values in fields.items()]
        names = (c.c_char_p * len(fields))(*map(without_nul, fields))
        addresses = (c.c_void_p * len(fields))(*(array.ctypes.data for array in arrays))
        count = c.c_size_t(self.shape[0] * self.shape[1])
        self._run.call("set_state", names, addresses, c.c_size_t(len(fields)), count)
