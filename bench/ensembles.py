#!/usr/bin/env python3
"""Times the ensembles and the maps of docs/performance.md, from the command to the last file."""

import argparse
import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

QUADRANTS = Path(__file__).parents[1] / "configs" / "random_quadrants.cfg"
SMALL = ["solver.end_time=2.4"]
LARGE = ["grid.nx=512", "grid.ny=512", "output.dataset.coarsen=4"]


def timed(options: argparse.Namespace, config: str, *settings: str) -> tuple[float, Any]:
    """The seconds, and the summary."""
    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        command = [options.program, "-q", "--json", "-c", config, "-o", folder]
        command += [word for setting in (*settings, *options.set) for word in ("-s", setting)]
        start = time.perf_counter()
        done = subprocess.run(command, stdout=subprocess.PIPE, check=True)
        return time.perf_counter() - start, json.loads(done.stdout)


def print_rate(seconds: float, summary: Any) -> None:
    rate = summary["nx"] * summary["ny"] * summary["steps"] / seconds / 1e9
    print(
        f"{summary['members']} members, {summary['steps'] / summary['members']:.0f} steps each,",
        f"{summary['at_once']} at once: {seconds:.2f} s, {rate:.3g} Gcell/s on {summary['device']}",
    )


def small(options: argparse.Namespace) -> None:
    with tempfile.NamedTemporaryFile("w", suffix=".cfg") as config:
        config.write(QUADRANTS.read_text().partition("output =")[0])
        config.flush()
        print_rate(*timed(options, config.name, "ensemble.members=4096", *SMALL))


def large(options: argparse.Namespace) -> None:
    print_rate(*timed(options, str(QUADRANTS), "ensemble.members=1000", *LARGE))


def polar(options: argparse.Namespace) -> None:
    one = timed(options, "polar", "ensemble.constants.alpha=[2]")[0]
    twelve = timed(options, "polar")[0]
    print(f"one angle {one:.2f} s, twelve {twelve:.2f} s: {twelve / one:.2f} times as long")


def maps(options: argparse.Namespace) -> None:
    plain = ["grid.nx=2048", "grid.ny=2048", "solver.max_steps=3000", "output.snapshots=false"]
    plain += ["output.images=[]", "output.movies={}"]
    two = 'output.maps={peak={max="pressure";};impulse={integral="pressure-1";};}'
    unwatched, mapped = (
        timed(options, "kelvin_helmholtz", *plain, *more)[1]["cell_updates_per_second"]
        for more in ([], [two])
    )
    print(f"{mapped / 1e9:.3g} of {unwatched / 1e9:.3g} Gcell/s, or {mapped / unwatched:.2f}")


JOBS: dict[str, Callable[[argparse.Namespace], None]] = {
    job.__name__: job for job in (small, large, polar, maps)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="+", choices=JOBS)
    parser.add_argument("--program", default="flowinit")
    parser.add_argument("--folder", help="to write in; default: the system's temporary one")
    parser.add_argument("-s", "--set", action="append", default=[], metavar="KEY=VALUE")
    arguments = parser.parse_args()
    for name in arguments.jobs:
        print(f"{name}: ", end="", flush=True)
        JOBS[name](arguments)
