#!/usr/bin/env python3
"""Run a config at several sizes, and print and plot the order of convergence of its L1 errors.

Without an exact solution, each run is compared with the next, so three or more sizes must each be
the same multiple of the one before. Other options, such as -c and -s, go to flowinit. The runs
write to a temporary folder. On a stretched grid, the sizes of grid.fine and the logarithm of
grid.growth shrink together, and a size is roughly the cells along the longer side.
"""

from __future__ import annotations

import argparse
import itertools
import json
import math
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

try:
    import h5py
    import numpy as np
    from matplotlib.figure import Figure
    from numpy.typing import NDArray

    Fields = dict[str, NDArray[Any]]
except ImportError as error:
    if not {"-h", "--help"} & set(sys.argv):
        sys.exit(f"{sys.argv[0]}: {error}; install it with: pip install h5py matplotlib numpy")

FIELDS = ["density", "velocity_x", "velocity_y", "pressure"]
UNWATCHED = {f"output.{group}": "{}" for group in ("movies", "probes", "lines")}
UNWATCHED |= {"output.images": "[]", "output.snapshots": "true", "output.interval": "1e300"}
EDGES = ["y_edges", "x_edges"]
Errors = dict[int, dict[str, float]]  # by cells along the longer side, and field


def output_of(command: list[str]) -> str:
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True)
    if done.returncode != 0:
        sys.exit(done.returncode)  # flowinit has said why
    return done.stdout


def run(command: list[str], keys: dict[str, str]) -> tuple[Any, Fields]:
    """The summary, and the final fields with the cells' edges."""
    keys = keys | {"output.fields": json.dumps(FIELDS)} | UNWATCHED
    overrides = [f"--set={key}={value}" for key, value in keys.items()]
    with tempfile.TemporaryDirectory() as folder:
        summary = json.loads(output_of([*command, *overrides, "--json", "-o", folder]))
        if "error" in summary:
            return summary, {}
        with h5py.File(max(Path(folder).glob("*.vtkhdf"))) as file:
            return summary, {
                name: file[name][()] for name in [*FIELDS, "solid", *EDGES] if name in file
            }


def longer_side(command: list[str], grid: Any) -> int:
    counted = run(command, {"solver.end_time": "0"})[0] if "fine" in grid else grid
    return int(max(counted["nx"], counted["ny"]))


def refined(grid: Any, factor: float) -> dict[str, str]:
    """The keys that give it about that many times the cells each way."""
    keys = {"grid.y": json.dumps(grid["y"])}
    for count in grid.keys() & {"nx", "ny"}:
        keys[f"grid.{count}"] = str(1 if grid[count] == 1 else max(1, round(grid[count] * factor)))
    for n, entry in enumerate(grid.get("fine", [])):
        keys[f"grid.fine[{n}].size"] = repr(entry["size"] / factor)
        keys["grid.growth"] = repr(min(grid["growth"] ** (1 / factor), 2))
    return keys


def remapped(
    fine: NDArray[Any], edges: list[NDArray[Any]], wanted: list[NDArray[Any]]
) -> NDArray[Any]:
    """Means over other cells, from the cubic through the nearest four values of the integral."""
    for old, new in zip(edges, wanted, strict=True):
        integral = np.cumsum(np.vstack([0 * fine[0], fine * np.diff(old)[:, None]]), axis=0)
        count = min(4, len(old))
        nodes = np.clip(np.searchsorted(old, new) - 2, 0, len(old) - count)[:, None] + np.arange(
            count
        )
        weights = np.ones(nodes.shape)
        for k, other in itertools.permutations(range(count), 2):
            weights[:, k] *= (new - old[nodes[:, other]]) / (
                old[nodes[:, k]] - old[nodes[:, other]]
            )
        at_edges = np.einsum("ck,ckr->rc", weights, integral[nodes])
        fine = np.diff(at_edges) / np.diff(new)
    return fine


def difference_by_area(coarse: Fields, fine: Fields) -> dict[str, float]:
    """Of stretched grids, which do not nest."""
    old, new = ([fields[name] for name in EDGES] for fields in (fine, coarse))
    areas = np.outer(*map(np.diff, new))
    if "solid" in fine:
        areas *= (coarse["solid"] == 0) & (np.abs(remapped(fine["solid"], old, new)) < 1e-9)
    return {
        name: float(
            np.average(np.abs(remapped(fine[name], old, new) - coarse[name]), weights=areas)
        )
        for name in FIELDS
    }


def coarsened(fine: NDArray[Any], shape: tuple[int, ...], holds_points: bool) -> NDArray[Any]:
    """Means of means; or for point values, the quintic through the six nearest."""
    for cells in shape:
        ratio = len(fine) // cells
        if not holds_points or ratio == 1:
            fine = fine.reshape(cells, ratio, -1).mean(axis=1).T
            continue
        centres = ratio * (np.arange(cells) + 0.5) - 0.5
        nodes = np.clip(centres.astype(int) - 2, 0, len(fine) - 6)[:, None] + np.arange(6)
        weights = np.polynomial.polynomial.polyvander(centres - nodes[:, 0], 5) @ np.linalg.inv(
            np.vander(np.arange(6.0), increasing=True)
        )
        fine = np.einsum("ck,ckr->rc", weights, fine[nodes])
    return fine


def difference(coarse: Fields, fine: Fields, holds_points: bool) -> dict[str, float]:
    shape, fine_shape = coarse["density"].shape, fine["density"].shape
    if any(many % few for few, many in zip(shape, fine_shape, strict=True)):
        raise ValueError(f"the grids {shape} and {fine_shape} do not nest; choose other --sizes")
    is_gas = coarse.get("solid", np.zeros(shape)) == 0
    holds_points &= is_gas.all() and all(n == 1 or n >= 6 for n in fine_shape)
    return {
        name: float(
            np.abs(coarsened(fine[name], shape, holds_points) - coarse[name])[is_gas].mean()
        )
        for name in FIELDS
    }


def measure(command: list[str], sizes: list[int]) -> Errors:
    config = json.loads(output_of([*command, "--print-config"]))
    grid, cells = config["grid"], longer_side(command, config["grid"])

    def run_at(size: int) -> tuple[Any, Fields]:
        return run(command, refined(grid, size / cells))

    summary, fields = run_at(sizes[0])
    errors = {}
    if "error" in summary:
        for size in sizes:
            summary = summary if size == sizes[0] else run_at(size)[0]
            errors[size] = {name: norms["l1"] for name, norms in summary["error"].items()}
            if None in errors[size].values():
                raise ValueError("an `exact` formula is not finite")
        return errors
    if len(sizes) < 3 or sizes != [
        sizes[0] * (sizes[1] // sizes[0]) ** n for n in range(len(sizes))
    ]:
        raise ValueError(
            "no exact solution applies, so --sizes needs three or more, as in 64,128,256"
        )
    print(
        "No exact solution applies: each L1 error is the difference from the next size.",
        file=sys.stderr,
    )
    for size, finer in zip(sizes, sizes[1:], strict=False):
        coarse, (later, fields) = fields, run_at(finer)
        if later["time"] != summary["time"]:
            raise ValueError("the runs end at different times; leave out solver.max_steps")
        holds_points = config["solver"]["scheme"] == "weno5"
        errors[size] = (
            difference_by_area(coarse, fields)
            if "fine" in grid
            else difference(coarse, fields, holds_points)
        )
    return errors


def print_table(errors: Errors) -> None:
    sizes = list(errors)
    print(f"{'cells':>7}" + "".join(f"{name:>12} order" for name in errors[sizes[0]]))
    for coarse, size in zip([sizes[0], *sizes], sizes, strict=False):
        row = f"{size:>7}"
        for name, error in errors[size].items():
            known = coarse < size and error > 0 and errors[coarse][name] > 0
            order = f"{math.log(errors[coarse][name] / error, size / coarse):.2f}" if known else "-"
            row += f"{error:>12.3e}{order:>6}"
        print(row)


def draw(errors: Errors) -> Figure:
    figure = Figure(figsize=(5.5, 4), layout="constrained")
    panel = figure.add_subplot(xscale="log", yscale="log", xlabel="cells", ylabel="L1 error")
    sizes = list(errors)
    for name, first in errors[sizes[0]].items():
        if first > 0:
            panel.plot(sizes, [errors[size][name] for size in sizes], "o-", label=name)
    top = 1.5 * max(errors[sizes[0]].values()) or 1
    for order, style in ((1, "k:"), (2, "k--")):
        guide = [top * (sizes[0] / size) ** order for size in sizes]
        panel.plot(sizes, guide, style, linewidth=0.8, label=f"order {order}")
    panel.set_xticks(sizes, list(map(str, sizes)))
    panel.set_xticks([], minor=True)
    panel.legend()
    return figure


def sizes(text: str) -> list[int]:
    return sorted({int(word) for word in text.split(",")})


def main() -> None:
    here = Path(__file__).resolve().parent
    found = shutil.which("flowinit", path=f"{here}:{here.parent / 'build'}") or "flowinit"
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--sizes", type=sizes, default="64,128,256,512", help="of the longer side")
    parser.add_argument("--plot", default="convergence.png", help="default: %(default)s")
    parser.add_argument("--program", default=found, help="default: %(default)s")
    args, rest = parser.parse_known_args()
    if len(args.sizes) < 2 or args.sizes[0] < 2:
        parser.error("--sizes needs two or more different sizes above 1")
    try:
        errors = measure([args.program, "-q", *rest], args.sizes)
        print_table(errors)
        draw(errors).savefig(args.plot)
    except (OSError, ValueError) as error:
        parser.exit(2, f"{parser.prog}: {error}\n")
    print(f"wrote {args.plot}")


if __name__ == "__main__":
    main()
