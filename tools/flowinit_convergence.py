#!/usr/bin/env python3
"""Run a config at several sizes, and print and plot the order of convergence of its L1 errors.

The config must be a shock tube or have `exact` formulas. Other options, such as -c and -s, go to
flowinit. The runs write to a temporary folder.
"""

from __future__ import annotations

import argparse
import json
import math
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

try:
    from matplotlib.figure import Figure
except ImportError as error:
    if not {"-h", "--help"} & set(sys.argv):
        sys.exit(f"{sys.argv[0]}: {error}; install it with: pip install matplotlib")

Errors = dict[int, dict[str, float]]  # by cells along the longer side, and field


def output_of(command: list[str]) -> str:
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True)
    if done.returncode != 0:
        sys.exit(done.returncode)  # flowinit has said why
    return done.stdout


def measure(command: list[str], sizes: list[int]) -> Errors:
    grid = json.loads(output_of([*command, "--print-config"]))["grid"]
    nx, ny = grid["nx"], grid["ny"]
    errors = {}
    for size in sizes:
        keys = {"grid.y": json.dumps(grid["y"]), "output.images": "[]", "output.fields": "density"}
        for key, cells in (("grid.nx", nx), ("grid.ny", ny)):
            keys[key] = str(1 if cells == 1 else max(1, round(cells * size / max(nx, ny))))
        overrides = [f"--set={key}={value}" for key, value in keys.items()]
        with tempfile.TemporaryDirectory() as folder:
            summary = json.loads(output_of([*command, *overrides, "--json", "-o", folder]))
        if "error" not in summary:
            reason = summary.get("error_note", "it needs `exact`, or a shock tube and an end time")
            raise ValueError(f"no exact solution applies: {reason}")
        errors[size] = {name: norms["l1"] for name, norms in summary["error"].items()}
        if None in errors[size].values():
            raise ValueError("an `exact` formula is not finite")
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
