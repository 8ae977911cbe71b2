#!/usr/bin/env python3
"""Turn a flowinit snapshot into initial conditions and a parameter file for Cholla or Athena++."""

from __future__ import annotations

import argparse
import importlib
import json
import math
import shutil
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

try:
    import h5py
    import numpy as np
    from numpy.typing import NDArray

    Field = NDArray[np.float64]
except ImportError as error:
    if not {"-h", "--help"} & set(sys.argv):
        sys.exit(f"{sys.argv[0]}: {error}; install it with: pip install h5py numpy")

SIDES = ("left", "right", "bottom", "top")
CHOLLA_SIDES = {"periodic": 1, "wall": 2, "outflow": 3}
ATHENA_SIDES = {"periodic": "periodic", "wall": "reflecting", "outflow": "outflow"}
ATHENA_FLOOR = 2.0**-58  # its default least density and pressure, in whatever units
# Keys that act only if they are given, and that neither parameter file has a place for.
LEFT_BEHIND = {
    "solver": ("max_steps", "max_seconds", "max_dt"),
    "output": ("interval", "images", "movies", "probes", "lines", "history", "maps", "dataset"),
}


@dataclass(frozen=True)
class Problem:
    conserved: list[Field]  # density, three momenta, total energy; each (ny, nx)
    x_edges: list[float]
    y_edges: list[float]
    sides: dict[str, str]
    gamma: float
    time: float
    end_time: float
    notes: list[str]  # how the exported run differs from flowinit's


def resolved_config(text: bytes, program: str) -> Any:
    command = [program, "--print-config", "-c", "/dev/stdin"]
    try:
        done = subprocess.run(command, input=text, capture_output=True)
    except OSError as error:
        raise ValueError(
            f"cannot run {program}: {error.strerror}; name it with --program"
        ) from None
    if done.returncode != 0:
        cause = done.stderr.decode(errors="replace").partition("\n")[0]
        raise ValueError(
            f"its config is refused: {cause.replace('flowinit: /dev/stdin:', 'line ')}"
        )
    return json.loads(done.stdout)


def types_along(given: str | list[dict[str, Any]]) -> set[str]:
    """The types of a side's parts. An open part that a state may reach counts as a state."""
    if isinstance(given, str):
        return {given}
    has_state = any(segment.keys() - {"type", "where"} for segment in given)
    types = {"open"}  # where no segment applies
    for segment in given:
        if "where" not in segment:  # it replaces all that came before
            types.clear()
        kind = segment.get("type", "state")
        types.add("open with a state" if kind == "open" and has_state else kind)
    return types


def choose_sides(
    boundary: Any, named: Mapping[str, str], ny: int
) -> tuple[dict[str, str], list[str]]:
    """Each side's type in the export, and the notes that go with that."""
    sides, notes, refused = {}, [], {}
    for side in SIDES:
        types = types_along(boundary[side])
        if side in named:
            sides[side] = named[side]
        elif len(types) == 1 and types <= CHOLLA_SIDES.keys():
            (sides[side],) = types
        elif ny == 1 and side in ("bottom", "top"):  # nothing flows along y
            sides[side] = "outflow"
        elif types <= {"open", "outflow"}:
            sides[side] = "outflow"
            notes.append(
                f"boundary.{side} is open, and becomes an outflow, which does not hold the gas "
                "beyond it; the flow will differ once slow gas or a wave crosses it"
            )
        else:
            refused[side] = f"boundary.{side} ({', '.join(sorted(types))})"
    if refused:
        raise ValueError(
            f"{', '.join(refused.values())}: an export holds only whole sides of "
            f"{', '.join(CHOLLA_SIDES)}; to replace with one of those, give "
            + " ".join(f"--side {side}=TYPE" for side in refused)
        )
    for low, high in (SIDES[:2], SIDES[2:]):
        if (sides[low] == "periodic") != (sides[high] == "periodic"):
            raise ValueError(f"--side: {low} and {high} must both be periodic, or neither")
    return sides, notes


def notes_on_method(config: Any) -> list[str]:
    keys = ["solver.scheme", "solver.flux", "solver.limiter", "solver.cfl"]
    for group, names in LEFT_BEHIND.items():
        keys += [f"{group}.{name}" for name in names if config[group].get(name)]
    notes = [f"not carried over: {', '.join(keys)}"]
    if config["solver"]["scheme"] == "weno5":
        notes.append("weno5's point values become cell averages, an error of second order")
    return notes


def check_physics(config: Any) -> None:
    gases = list(config.get("gases", {}).values()) or [config["gas"]]
    beyond_euler = {
        "gases": len(gases) > 1,
        "tracers": config.get("tracers"),
        "bodies": config.get("bodies"),
        "grid.fine": config["grid"].get("fine"),
        "grid.geometry": config["grid"]["geometry"] != "planar",
        "viscosity": any(gas["viscosity"] for gas in gases),
        "gravity": any(config["gravity"].values()),
        "sources": any(config["sources"].values()),
    }
    if names := [name for name, is_used in beyond_euler.items() if is_used]:
        raise ValueError(
            f"{', '.join(names)}: an export holds only the planar, inviscid flow of one gas"
        )


def read_conserved(file: h5py.File, shape: tuple[int, int], gamma: float) -> list[Field]:
    """Stored conserved fields pass through exactly; missing ones come from the primitives."""

    def first(*names: str) -> tuple[str, Field]:
        name = next((name for name in names if name in file), None)
        if name is None:
            raise ValueError(f"no {' or '.join(names)} field; add one to output.fields")
        if file[name].shape != shape:
            raise ValueError(f"{name} has shape {file[name].shape}, but the grid is {shape}")
        return name, np.asarray(file[name], dtype=np.float64)

    _, density = first("density")
    momenta = []
    for axis in "xy":
        name, values = first(f"momentum_{axis}", f"velocity_{axis}")
        momenta.append(values if name.startswith("momentum") else density * values)
    name, energy = first("total_energy", "pressure", "sound_speed")
    if name != "total_energy":
        pressure = energy if name == "pressure" else density * energy**2 / gamma
        energy = pressure / (gamma - 1) + (momenta[0] ** 2 + momenta[1] ** 2) / (2 * density)
    return [density, *momenta, np.zeros(shape), energy]


def read_problem(
    path: Path, end_time: float | None, named_sides: Mapping[str, str], program: str
) -> Problem:
    if not path.is_file():
        raise ValueError("no such file")
    if not h5py.is_hdf5(path):
        raise ValueError("not an HDF5 file")
    with h5py.File(path) as file:
        if file.attrs.get("format") not in ("flowinit", b"flowinit"):
            raise ValueError("not a flowinit snapshot")
        if (version := file.attrs["format_version"]) not in (1, 2, 3):
            raise ValueError(f"format version {version}; this tool reads up to version 2")
        config = resolved_config(file["config"][()], program)
        check_physics(config)
        x_edges, y_edges = file["x_edges"][()].tolist(), file["y_edges"][()].tolist()
        nx, ny = len(x_edges) - 1, len(y_edges) - 1
        if nx < 4 or 1 < ny < 4:
            raise ValueError(f"the grid is {nx}x{ny}; export needs nx >= 4, and ny = 1 or ny >= 4")
        sides, notes = choose_sides(config["boundary"], named_sides, ny)
        gamma, time = float(file.attrs["gamma"]), float(file.attrs["time"])
        if end_time is None:
            end_time = max(time, config["solver"]["end_time"])
        elif not time <= end_time < math.inf:
            raise ValueError(f"--end-time must be finite and not before the snapshot's {time}")
        conserved = read_conserved(file, (ny, nx), gamma)
    notes += notes_on_method(config)
    return Problem(conserved, x_edges, y_edges, sides, gamma, time, end_time, notes)


def assignments(values: Mapping[str, object]) -> str:
    # No spaces: Cholla would take one as part of the key.
    return "".join(f"{key}={value}\n" for key, value in values.items())


def outflows_that_gas_enters(problem: Problem) -> list[str]:
    _, along_x, along_y, _, _ = problem.conserved
    inward = {"left": along_x[:, 0], "right": -along_x[:, -1]}
    if len(along_y) > 1:
        inward |= {"bottom": along_y[0], "top": -along_y[-1]}
    return [side for side in inward if problem.sides[side] == "outflow" and inward[side].max() > 0]


def write_cholla(problem: Problem, directory: Path) -> str:
    names = ("density", "momentum_x", "momentum_y", "momentum_z", "Energy")
    with h5py.File(directory / "0.h5", "w") as file:
        file.attrs.update(gamma=[problem.gamma], t=[problem.time], n_step=np.zeros(1, np.int32))
        for name, field in zip(names, problem.conserved, strict=True):
            file[name] = field.T
    rank_file = directory / "0.h5.0"  # the name that an MPI build opens
    rank_file.unlink(missing_ok=True)
    rank_file.symlink_to("0.h5")

    # Cholla writes only when the time equals t + outstep exactly, so tout is that very sum.
    duration = problem.end_time - problem.time
    values: dict[str, object] = {"init": "Read_Grid", "indir": "./", "nfile": 0, "outdir": "./"}
    values |= {"gamma": problem.gamma, "tout": problem.time + duration, "outstep": duration}
    for axis, edges, low, high in (
        ("x", problem.x_edges, "left", "right"),
        ("y", problem.y_edges, "bottom", "top"),
    ):
        values |= {
            f"n{axis}": len(edges) - 1,
            f"{axis}min": edges[0],
            f"{axis}len": edges[-1] - edges[0],
            f"{axis}l_bcnd": CHOLLA_SIDES[problem.sides[low]],
            f"{axis}u_bcnd": CHOLLA_SIDES[problem.sides[high]],
        }
    values |= {"nz": 1, "zmin": 0.0, "zlen": 1.0, "zl_bcnd": 0, "zu_bcnd": 0}
    (directory / "cholla.txt").write_text(assignments(values))
    problem.notes.extend(
        f"gas enters at boundary.{side}, where Cholla's outflow zeroes the inward momentum"
        for side in outflows_that_gas_enters(problem)
    )
    return "cholla cholla.txt"


def athena_floors(problem: Problem) -> dict[str, float]:
    """Far below the snapshot's values, which in units such as cgs may be below the default."""
    density, along_x, along_y, _, energy = problem.conserved
    pressure = (problem.gamma - 1) * (energy - (along_x**2 + along_y**2) / (2 * density))
    return {
        name: min(ATHENA_FLOOR, 1e-10 * abs(float(field.min())))
        for name, field in (("dfloor", density), ("pfloor", pressure))
    }


def write_athena(problem: Problem, directory: Path) -> str:
    with h5py.File(directory / "initial.h5", "w") as file:
        # The axes are variable, mesh block, z, y, x; the whole grid is one block.
        dataset = file.create_dataset("cons", (5, 1, 1, *problem.conserved[0].shape), np.float64)
        for index, field in enumerate(problem.conserved):
            dataset[index, 0, 0] = field

    mesh: dict[str, object] = {}
    for axis, edges, low, high in (
        ("x1", problem.x_edges, "left", "right"),
        ("x2", problem.y_edges, "bottom", "top"),
    ):
        mesh |= {
            f"n{axis}": len(edges) - 1,
            f"{axis}min": edges[0],
            f"{axis}max": edges[-1],
            f"i{axis}_bc": ATHENA_SIDES[problem.sides[low]],
            f"o{axis}_bc": ATHENA_SIDES[problem.sides[high]],
        }
    variables = ("dens", "mom1", "mom2", "mom3", "etot")
    interval = problem.end_time - problem.time or 1.0  # zero is refused
    blocks: dict[str, Mapping[str, object]] = {
        "job": {"problem_id": "flowinit"},
        # Athena++'s default integrator is stable up to a CFL number of 0.5 in 2D.
        "time": {"start_time": problem.time, "tlim": problem.end_time, "cfl_number": 0.4},
        # v24.0 ignores data_format, and has only -h5double; later versions take either.
        "output1": {"file_type": "hdf5", "variable": "cons", "data_format": "f64", "dt": interval},
        "mesh": mesh | {"nx3": 1, "x3min": -0.5, "x3max": 0.5},
        "hydro": {"gamma": problem.gamma, **athena_floors(problem)},
        "problem": {
            "input_filename": "initial.h5",
            "dataset_cons": "cons",
            **{f"index_{name}": index for index, name in enumerate(variables)},
            **{f"dataset_b{axis}": "unused" for axis in "123"},  # required even without MHD
        },
    }
    text = "\n".join(f"<{name}>\n{assignments(values)}" for name, values in blocks.items())
    (directory / "athinput.flowinit").write_text(text)
    problem.notes.append(
        "configure Athena++ with --prob=from_array -hdf5 -h5double; without the last, v24.0 writes "
        "single precision"
    )
    return "athena -i athinput.flowinit"


def named_side(text: str) -> tuple[str, str]:
    side, _, kind = text.partition("=")
    if side not in SIDES or kind not in CHOLLA_SIDES:
        raise argparse.ArgumentTypeError(
            f"{text}: expected one of {', '.join(SIDES)}, then =, then one of "
            f"{', '.join(CHOLLA_SIDES)}"
        )
    return side, kind


def add_program_option(parser: argparse.ArgumentParser) -> None:
    here = Path(__file__).resolve().parent
    found = shutil.which("flowinit", path=f"{here}:{here.parent / 'build'}") or "flowinit"
    parser.add_argument("--program", default=found, help="default: %(default)s")


def main() -> None:
    if sys.argv[1:2] == ["well"]:
        importlib.import_module("flowinit_export_well").main(sys.argv[2:])
        return
    writers = {"cholla": write_cholla, "athena": write_athena}
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="`%(prog)s well NAME_dataset.h5` writes a data set for The Well.",
    )
    parser.add_argument("code", choices=writers, help="the program to write for")
    parser.add_argument("snapshot", type=Path, help="a .vtkhdf file written by flowinit")
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", help="default: SNAPSHOT_CODE")
    parser.add_argument("--end-time", type=float, metavar="T", help="default: solver.end_time")
    parser.add_argument(
        "--side",
        type=named_side,
        action="append",
        default=[],
        metavar="SIDE=TYPE",
        help="replace a side with outflow, wall or periodic, as in left=outflow; may be repeated",
    )
    add_program_option(parser)
    args = parser.parse_args()
    directory = args.output or Path(f"{args.snapshot.stem}_{args.code}")
    try:
        problem = read_problem(args.snapshot, args.end_time, dict(args.side), args.program)
    except (OSError, KeyError, ValueError) as error:
        parser.exit(2, f"{parser.prog}: {args.snapshot}: {error}\n")
    try:
        directory.mkdir(parents=True, exist_ok=True)
        command = writers[args.code](problem, directory)
    except OSError as error:
        parser.exit(1, f"{parser.prog}: cannot write to {directory}: {error}\n")
    for note in problem.notes:
        print(f"{parser.prog}: note: {note}", file=sys.stderr)
    print(f"In {directory}, run: {command}")
    if problem.end_time == problem.time:
        print(f"That run starts and ends at t = {problem.time}; give --end-time to advance it.")


if __name__ == "__main__":
    main()
