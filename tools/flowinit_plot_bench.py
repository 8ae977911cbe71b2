#!/usr/bin/env python3
"""Plot the JSON of flowinit-bench: a heat map of the tiles, and bandwidth against size."""

from __future__ import annotations

import argparse
import json
import sys
from collections import defaultdict
from operator import itemgetter
from pathlib import Path
from typing import Any

try:
    import numpy as np
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
except ImportError as error:
    if not {"-h", "--help"} & set(sys.argv):
        sys.exit(f"{sys.argv[0]}: {error}; install it with: pip install matplotlib numpy")

Result = dict[str, Any]


def cells(result: Result) -> int:
    return int(result["nx"] * result["ny"])


def by_kernel(results: list[Result], variant: str) -> dict[str, list[Result]]:
    groups = defaultdict(list)
    for result in results:
        if result["variant"] == variant:
            passes = f", {result['passes']} passes" * (result["passes"] > 1)
            groups[result["kernel"] + passes].append(result)
    return groups


def measure_for(results: list[Result]) -> tuple[str, str]:
    """Bytes are counted for one pass, so they say little about many."""
    many_passes = any(result["passes"] > 1 for result in results)
    return ("gcell_per_s", "Gcell/s") if many_passes else ("gb_per_s", "GB/s")


def draw_tiles(panel: Axes, title: str, results: list[Result]) -> None:
    key, unit = measure_for(results)
    widths, heights = (sorted({result["tile"][n] for result in results}) for n in (0, 1))
    rates = np.full((len(heights), len(widths)), np.nan)
    for result in results:
        rates[heights.index(result["tile"][1]), widths.index(result["tile"][0])] = result[key]
    best = np.nanmax(rates)
    panel.imshow(rates / best, origin="lower", aspect="auto", vmin=0.5, vmax=1)
    for row, column in np.argwhere(np.isfinite(rates)):
        rate = rates[row, column]
        colour, weight = "k" if rate > 0.8 * best else "w", "bold" if rate == best else "normal"
        panel.text(column, row, f"{rate:.4g}", ha="center", va="center", c=colour, weight=weight)
    panel.set_xticks(range(len(widths)), list(map(str, widths)))
    panel.set_yticks(range(len(heights)), list(map(str, heights)))
    mark = ", in cache" if results[0].get("fits_in_cache") else ""
    panel.set(title=f"{title} ({unit}{mark})", xlabel="tile width", ylabel="tile height")


def tiles_figure(results: list[Result]) -> Figure:
    largest = max(results, key=cells)
    groups = by_kernel([result for result in results if cells(result) == cells(largest)], "tuned")
    columns = min(len(groups), 3)
    rows = -(-len(groups) // columns)
    figure = Figure(figsize=(max(4 * columns, 6), 3.2 * rows + 0.6), layout="constrained")
    for number, (title, group) in enumerate(groups.items(), 1):
        draw_tiles(figure.add_subplot(rows, columns, number), title, group)
    figure.supxlabel(f"{largest['nx']} x {largest['ny']} cells", size="medium")
    return figure


def sizes_figure(results: list[Result], nominal: float | None) -> Figure:
    figure = Figure(figsize=(8, 4.5), layout="constrained")
    key, unit = measure_for(results)
    panel = figure.add_subplot(xscale="log", xlabel="cells", ylabel=unit)
    colours = {title: f"C{n}" for n, title in enumerate(by_kernel(results, "tuned"))}
    cached: list[tuple[int, float]] = []
    for variant, style in (("tuned", "o-"), ("plain", "x:")):
        for title, group in by_kernel(results, variant).items():
            sizes = sorted(set(map(cells, group)))
            best = [max((r for r in group if cells(r) == n), key=itemgetter(key)) for n in sizes]
            colour = colours[title]
            panel.plot(sizes, [r[key] for r in best], style, c=colour, label=f"{title}, {variant}")
            cached += [(cells(r), r[key]) for r in best if r.get("fits_in_cache")]
    if cached:
        panel.plot(*np.transpose(cached), "ks", mfc="none", ms=11, mew=0.6, label="fits in cache")
    if nominal and key == "gb_per_s":
        panel.axhline(nominal, c="k", linewidth=0.8, label="nominal")
    panel.set_ylim(bottom=0)
    panel.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("json", type=Path, help="the output of flowinit-bench --json")
    parser.add_argument("-o", "--output", metavar="STEM", help="default: the JSON's name")
    args = parser.parse_args()
    try:
        report = json.loads(args.json.read_bytes())
        device, results = report["device"], report["results"]
        figures = {
            "tiles": tiles_figure(results),
            "sizes": sizes_figure(results, device.get("nominal_gb_per_s")),
        }
        for kind, figure in figures.items():
            figure.suptitle(
                f"{device['name']}, {results[0]['precision']} precision", parse_math=False
            )
            picture = f"{args.output or args.json.with_suffix('')}_{kind}.png"
            figure.savefig(picture)
            print(f"wrote {picture}")
    except OSError as error:
        parser.exit(2, f"{parser.prog}: {error}\n")
    except (ValueError, KeyError, TypeError) as error:
        parser.exit(2, f"{parser.prog}: {args.json} is not flowinit-bench's JSON: {error}\n")


if __name__ == "__main__":
    main()
