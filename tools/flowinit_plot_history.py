#!/usr/bin/env python3
"""Plot the columns of a run's NAME_probes.csv or NAME_history.csv against time."""

from __future__ import annotations

import argparse
import csv
import math
import sys
from pathlib import Path

try:
    from matplotlib.figure import Figure
except ImportError as error:
    if not {"-h", "--help"} & set(sys.argv):
        sys.exit(f"{sys.argv[0]}: {error}; install it with: pip install matplotlib")

Table = dict[str, list[float]]
PANELS_HIGH = 4


def read_table(path: Path) -> Table:
    """A last line with no end is one that a run is still writing, and is left out."""
    text = path.read_text(encoding="utf-8-sig")
    header, *rows = [row for row in csv.reader(text.splitlines()) if row] or [[]]
    if header[:2] != ["step", "time"]:
        raise ValueError("its columns do not start with step,time")
    if rows and not text.endswith("\n"):
        rows.pop()
    if not rows:
        raise ValueError("it has no rows")
    for number, row in enumerate(rows, 1):
        if len(row) != len(header):
            raise ValueError(f"row {number} has {len(row)} values for {len(header)} columns")
    return {name: [float(row[n]) for row in rows] for n, name in enumerate(header)}


def draw(table: Table, columns: list[str] | None, together: bool, log: bool) -> Figure:
    columns = columns or list(table)[2:]
    if not columns:
        raise ValueError("it has nothing but step and time")
    for name in columns:
        if name not in table:
            raise ValueError(f"it has no column {name}, only {', '.join(table)}")
        if log and not any(value > 0 for value in table[name]):
            raise ValueError(f"--log needs values above 0, and {name} has none")
    groups = [columns] if together else [[name] for name in columns]
    wide = math.ceil(len(groups) / PANELS_HIGH)
    high = math.ceil(len(groups) / wide)
    figure = Figure(figsize=(1 + 5.5 * wide, 2 + 1.8 * high), layout="constrained")
    marker = "." if len(table["time"]) < 50 else ""
    for number, names in enumerate(groups, 1):
        panel = figure.add_subplot(high, wide, number, xlabel="time")
        for name in names:
            panel.plot(table["time"], table[name], marker=marker, linewidth=1, label=name)
        if log:
            panel.set_yscale("log", nonpositive="mask")
        if len(names) > 1:
            panel.legend(panel.lines, names)
        else:
            panel.set_ylabel(names[0])
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("columns", nargs="*", help="default: all but step and time")
    parser.add_argument("--together", action="store_true", help="one panel, not one a column")
    parser.add_argument("--log", action="store_true", help="a log scale for the values")
    parser.add_argument("-o", "--output", type=Path, help="default: the table's name, as .png")
    args = parser.parse_intermixed_args()
    try:
        figure = draw(read_table(args.table), args.columns, args.together, args.log)
        picture = args.output or args.table.with_suffix(".png")
        figure.savefig(picture, dpi=150)
    except OSError as error:
        parser.exit(2, f"{parser.prog}: {error}\n")
    except (ValueError, csv.Error) as error:
        parser.exit(2, f"{parser.prog}: cannot plot {args.table} against time: {error}\n")
    print(f"wrote {picture}")


if __name__ == "__main__":
    main()
