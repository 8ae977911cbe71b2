#!/usr/bin/env python3
"""Plot the JSON of flowinit-bench, from one machine or several: rates, a roofline, and sweeps."""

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
Report = dict[str, Any]

MARKERS = "osD^vP*X<>phH8d.1234"


def cells(result: Result) -> int:
    return int(result["nx"] * result["ny"])


def title_of(result: Result) -> str:
    stencil = result.get("stencil", "neighbors")
    name = f"{len(stencil)} weights" if isinstance(stencil, list) else stencil
    passes = f", {result['passes']} passes" * (result["passes"] > 1)
    return f"{result['kernel']}{f', {name}' * (name != 'neighbors')}{passes}"


def by_kernel(results: list[Result], variant: str) -> dict[str, list[Result]]:
    groups = defaultdict(list)
    for result in results:
        if result["variant"] == variant:
            groups[title_of(result)].append(result)
    return groups


def fastest(results: list[Result]) -> dict[str, Result]:
    """Each kernel with its best tile, on its largest grid."""
    return {
        title: max(group, key=lambda result: (cells(result), result["gcell_per_s"]))
        for title, group in by_kernel(results, "tuned").items()
    }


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


def tiles_figure(results: list[Result]) -> Figure | None:
    groups = {}
    for title, best in fastest(results).items():
        group = [r for r in by_kernel(results, "tuned")[title] if cells(r) == cells(best)]
        if len({tuple(result["tile"]) for result in group}) > 1:
            groups[f"{title}, {best['nx']} x {best['ny']}"] = group
    if not groups:
        return None
    columns = min(len(groups), 3)
    rows = -(-len(groups) // columns)
    figure = Figure(figsize=(max(4 * columns, 6), 3.2 * rows + 0.6), layout="constrained")
    for number, (title, group) in enumerate(groups.items(), 1):
        draw_tiles(figure.add_subplot(rows, columns, number), title, group)
    return figure


def sizes_figure(results: list[Result], nominal: float | None) -> Figure | None:
    if all(len(set(map(cells, group))) == 1 for group in by_kernel(results, "tuned").values()):
        return None
    figure = Figure(figsize=(8, 4.5), layout="constrained")
    key, unit = measure_for(results)
    panel = figure.add_subplot(xscale="log", xlabel="cells", ylabel=unit)
    colours = {title: f"C{n}" for n, title in enumerate(by_kernel(results, "tuned"))}
    cached: list[tuple[int, float]] = []
    for variant, style in (("tuned", "o-"), ("plain", "x:")):
        for title, group in by_kernel(results, variant).items():
            sizes = sorted(set(map(cells, group)))
            best = [max((r for r in group if cells(r) == n), key=itemgetter(key)) for n in sizes]
            colour = colours.get(title, "gray")
            panel.plot(sizes, [r[key] for r in best], style, c=colour, label=f"{title}, {variant}")
            cached += [(cells(r), r[key]) for r in best if r.get("fits_in_cache")]
    if cached:
        panel.plot(*np.transpose(cached), "ks", mfc="none", ms=11, mew=0.6, label="fits in cache")
    if nominal and key == "gb_per_s":
        panel.axhline(nominal, c="k", linewidth=0.8, label="nominal")
    panel.set_ylim(bottom=0)
    panel.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def rates_figure(reports: dict[str, Report]) -> Figure:
    best = {label: fastest(report["results"]) for label, report in reports.items()}
    titles = list(dict.fromkeys(title for kernels in best.values() for title in kernels))
    height = 1.6 + 0.25 * (len(titles) + 1) * len(reports)
    figure = Figure(figsize=(8, height), layout="constrained")
    panel = figure.add_subplot(xlabel="Gcell/s")
    for number, (label, kernels) in enumerate(best.items()):
        places = [titles.index(title) + 0.8 * (number + 0.5) / len(best) - 0.4 for title in kernels]
        rates = [result["gcell_per_s"] for result in kernels.values()]
        panel.bar_label(panel.barh(places, rates, 0.8 / len(best), label=label), fmt=" %.4g")
    every = [result["gcell_per_s"] for kernels in best.values() for result in kernels.values()]
    panel.set_xscale("log" if max(every) > 30 * min(every) else "linear")
    panel.set_yticks(range(len(titles)), titles)
    panel.margins(x=0.12)
    panel.invert_yaxis()
    panel.legend(loc="lower center", bbox_to_anchor=(0.5, 1))
    return figure


def on_roofline(result: Result) -> tuple[float, float]:
    """Operations per byte, and 1e9 of them a second. A kernel with none counts one per cell."""
    operations = max(result["operations_per_cell"], 1)
    moved = result["bytes"] * result["sweeps"] / cells(result)
    return operations * result["passes"] / moved, operations * result["gcell_per_s"]


def roofline_figure(reports: dict[str, Report]) -> Figure | None:
    """The first release measured no arithmetic, so its runs have no roof."""
    reports = {k: r for k, r in reports.items() if "giga_operations_per_s" in r["device"]}
    if not reports:
        return None
    figure = Figure(figsize=(10, 5.5), layout="constrained")
    panel = figure.add_subplot(xscale="log", yscale="log", xlabel="operations per byte moved")
    panel.set_ylabel("10$^9$ operations a second; a multiply-add is one")
    markers: dict[str, str] = {}
    for number, (label, report) in enumerate(reports.items()):
        best, colour = fastest(report["results"]), f"C{number}"
        largest = max(report["results"], key=cells)
        copy = largest["gb_per_s"] / largest["fraction_of_copy"]
        peak = (report["device"] | largest)["giga_operations_per_s"]
        across = [on_roofline(result)[0] for result in best.values()] + [peak / copy]
        roof = np.array([min(across) / 2, peak / copy, 2 * max(across)])
        panel.plot(roof, np.minimum(copy * roof, peak), c=colour, label=label)
        for title, result in best.items():
            markers.setdefault(title, MARKERS[len(markers) % len(MARKERS)])
            panel.plot(*on_roofline(result), markers[title], c=colour, mfc="none", ms=8, gid=title)
    for title, marker in markers.items():
        panel.plot([], [], marker, c="k", mfc="none", label=title)
    panel.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize="small")
    return figure


def read_reports(path: Path) -> list[tuple[str, Report]]:
    """One for each precision."""
    try:
        whole = json.loads(path.read_bytes())
        device, groups = whole["device"], defaultdict(list)
        for result in whole["results"]:
            groups[f"{device['name']}, {result['precision']}"].append(result)
        fastest(whole["results"] or [{}])
    except (ValueError, LookupError, TypeError) as error:
        raise OSError(f"{path} is not flowinit-bench's JSON: {error}") from None
    return [(label, {"device": device, "results": own}) for label, own in groups.items()]


def figures_of(paths: list[Path]) -> dict[str, Figure | None]:
    reports, figures = {}, {}
    runs = [(path, *run) for path in paths for run in read_reports(path)]
    for number, (path, label, report) in enumerate(runs, 1):
        label = (label + f" ({number}: {path.stem})" * (len(paths) > 1)).replace("$", r"\$")
        reports[label] = report
        nominal = report["device"].get("nominal_gb_per_s")
        sweeps = {
            "tiles": tiles_figure(report["results"]),
            "sizes": sizes_figure(report["results"], nominal),
        }
        for kind, figure in sweeps.items():
            figures[kind + f"_{number}" * (number > 1)] = figure
            if figure:
                figure.suptitle(label)
    return figures | {"rates": rates_figure(reports), "roofline": roofline_figure(reports)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("json", type=Path, nargs="+", help="the output of flowinit-bench --json")
    parser.add_argument("-o", "--output", metavar="STEM", help="default: the first JSON's name")
    args = parser.parse_args()
    try:
        for kind, figure in figures_of(args.json).items():
            picture = f"{args.output or args.json[0].with_suffix('')}_{kind}.png"
            if figure:
                figure.savefig(picture)
                print(f"wrote {picture}")
    except OSError as error:
        parser.exit(2, f"{parser.prog}: {error}\n")
    except (ValueError, KeyError, TypeError) as error:
        names = " or ".join(map(str, args.json))
        parser.exit(2, f"{parser.prog}: {names} is not flowinit-bench's JSON: {error}\n")


if __name__ == "__main__":
    main()
