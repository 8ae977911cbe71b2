#!/usr/bin/env python3
"""Turn a flowinit snapshot into initial conditions and a parameter file for Cholla or Athena++."""

from __future__ import annotations

import argparse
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


@dataclass(frozen=True)
class Problem:
    conserved: list[Field]  # density, three momenta, total energy; each (ny, nx)
    x_edges: list[float]
    y_edges: list[float]
    sides: dict[str, str]
    changed_sides: list[str]
    gamma: float
    time: float
    end_time: float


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


def side_type(given: str | list[dict[str, Any]]) -> tuple[str, bool]:
    """The nearest that the other codes have, and whether it is the same."""
    types = {given if isinstance(given, str) else "outflow"}  # where no segment applies
    for segment in [] if isinstance(given, str) else given:
        if "where" not in segment:  # it replaces all that came before
            types.clear()
        types.add(segment.get("type", "state"))
    nearest = "periodic" if "periodic" in types else "wall" if "wall" in types else "outflow"
    return nearest, types == {nearest}


def check_physics(config: Any) -> None:
    gases = list(config.get("gases", {}).values()) or [config["gas"]]
    beyond_euler = {
        "gases": len(gases) > 1,
        "tracers": config.get("tracers"),
        "bodies": config.get("bodies"),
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


def read_problem(path: Path, end_time: float | None, program: str) -> Problem:
    if not path.is_file():
        raise ValueError("no such file")
    if not h5py.is_hdf5(path):
        raise ValueError("not an HDF5 file")
    with h5py.File(path) as file:
        if file.attrs.get("format") not in ("flowinit", b"flowinit"):
            raise ValueError("not a flowinit snapshot")
        if (version := file.attrs["format_version"]) not in (1, 2):
            raise ValueError(f"format version {version}; this tool reads up to version 2")
        config = resolved_config(file["config"][()], program)
        check_physics(config)
        nearest = {side: side_type(config["boundary"][side]) for side in SIDES}
        sides = {side: kind for side, (kind, _) in nearest.items()}
        changed = [side for side, (_, is_same) in nearest.items() if not is_same]
        x_edges, y_edges = file["x_edges"][()].tolist(), file["y_edges"][()].tolist()
        nx, ny = len(x_edges) - 1, len(y_edges) - 1
        if nx < 4 or 1 < ny < 4:
            raise ValueError(f"the grid is {nx}x{ny}; export needs nx >= 4, and ny = 1 or ny >= 4")
        gamma, time = float(file.attrs["gamma"]), float(file.attrs["time"])
        if end_time is None:
            end_time = max(time, config["solver"]["end_time"])
        elif not time <= end_time < math.inf:
            raise ValueError(f"--end-time must be finite and not before the snapshot's {time}")
        conserved = read_conserved(file, (ny, nx), gamma)
    return Problem(conserved, x_edges, y_edges, sides, changed, gamma, time, end_time)


def assignments(values: Mapping[str, object]) -> str:
    # No spaces: Cholla would take one as part of the key.
    return "".join(f"{key}={value}\n" for key, value in values.items())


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
    return "cholla cholla.txt"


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
        # Its HDF5 output is in single precision unless it is asked for more.
        "output1": {"file_type": "hdf5", "variable": "cons", "data_format": "f64", "dt": interval},
        "mesh": mesh | {"nx3": 1, "x3min": -0.5, "x3max": 0.5},
        "hydro": {"gamma": problem.gamma},
        "problem": {
            "input_filename": "initial.h5",
            "dataset_cons": "cons",
            **{f"index_{name}": index for index, name in enumerate(variables)},
            **{f"dataset_b{axis}": "unused" for axis in "123"},  # required even without MHD
        },
    }
    text = "\n".join(f"<{name}>\n{assignments(values)}" for name, values in blocks.items())
    (directory / "athinput.flowinit").write_text(text)
    return "athena -i athinput.flowinit"


def main() -> None:
    here = Path(__file__).resolve().parent
    found = shutil.which("flowinit", path=f"{here}:{here.parent / 'build'}") or "flowinit"
    writers = {"cholla": write_cholla, "athena": write_athena}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("code", choices=writers, help="the program to write for")
    parser.add_argument("snapshot", type=Path, help="a .vtkhdf file written by flowinit")
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", help="default: SNAPSHOT_CODE")
    parser.add_argument("--end-time", type=float, metavar="T", help="default: solver.end_time")
    parser.add_argument("--program", default=found, help="default: %(default)s")
    args = parser.parse_args()
    directory = args.output or Path(f"{args.snapshot.stem}_{args.code}")
    try:
        problem = read_problem(args.snapshot, args.end_time, args.program)
    except (OSError, KeyError, ValueError) as error:
        parser.exit(2, f"{parser.prog}: {args.snapshot}: {error}\n")
    try:
        directory.mkdir(parents=True, exist_ok=True)
        command = writers[args.code](problem, directory)
    except OSError as error:
        parser.exit(1, f"{parser.prog}: cannot write to {directory}: {error}\n")
    for side in problem.changed_sides:
        print(
            f"{parser.prog}: note: boundary.{side} becomes a whole side of {problem.sides[side]}, "
            "the nearest that needs no C++; the flow will differ unless that holds the same state",
            file=sys.stderr,
        )
    print(f"In {directory}, run: {command}")
    if problem.end_time == problem.time:
        print(f"That run starts and ends at t = {problem.time}; give --end-time to advance it.")


if __name__ == "__main__":
    main()
