#!/usr/bin/env python3
"""Times whole jobs, from the command to the answer, against the same runs unwatched."""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from typing import Any

MOVIE = ['output.movies.flow={show="density"; frames=101; width=1024;}']
PROBES = [
    f'output.probes.p{n}={{at=[{(n % 4 + 0.5) / 4}, {(n // 4 + 0.5) / 4}]; show="pressure";}}'
    for n in range(16)
]
HISTORY = ["output.history={}", "output.history_every=10"]


@dataclass
class Jobs:
    options: argparse.Namespace

    def run(self, config: str, size: int, *settings: str) -> dict[str, Any]:
        """The summary, with `wall` for the seconds that the whole process took."""
        settings = (f"grid.nx={size}", f"grid.ny={size}", "output.images=[]", *settings)
        with tempfile.TemporaryDirectory(dir=self.options.folder) as folder:
            command = [self.options.program, "-q", "--json", "-c", config, "-o", folder]
            command += ["--backend", self.options.backend, *(f"--set={s}" for s in settings)]
            start = time.perf_counter()
            summary: dict[str, Any] = json.loads(subprocess.check_output(command))
            summary["seconds"]["wall"] = time.perf_counter() - start
        return summary

    def watching(self) -> None:
        jobs = {
            "unwatched": [],
            "movie": MOVIE,
            "probes": PROBES,
            "probes and history": PROBES + HISTORY,
        }
        seconds: dict[str, list[float]] = {name: [] for name in jobs}
        for _ in range(self.options.repeats):  # in turn, so that a drifting clock favours none
            for name, settings in jobs.items():
                flow = self.run(
                    "kelvin_helmholtz.cfg", self.options.size, "output.snapshots=false", *settings
                )
                seconds[name].append(flow["seconds"]["wall"])
        print(f"Kelvin-Helmholtz at {self.options.size}^2, on {flow['device']}")
        for name, times in seconds.items():
            median = statistics.median(times)
            ratio = median / statistics.median(seconds["unwatched"])
            print(f"  {name:20}{median:8.3f} s ({min(times):.3f} to {max(times):.3f}){ratio:7.3f}")

    def error_norms(self) -> None:
        size = 2 * self.options.size
        settings = ("output.snapshots=false", "solver.max_steps=1")
        runs = [self.run("vortex.cfg", size, *settings) for _ in range(self.options.repeats)]
        median = statistics.median(run["seconds"]["output"] for run in runs)
        print(f"error norms of the vortex at {size}^2: {median:.4f} s")

    def compression(self) -> None:
        size = self.options.size
        settings = ("output.compression=1", "output.interval=9", "solver.max_steps=0")
        noise = (
            'initial.regions=({density="1 + 1e-3 * random()"; velocity_x="x"; pressure="1 + y";})'
        )
        runs = [
            self.run("kelvin_helmholtz.cfg", 2 * size, *settings, noise)
            for _ in range(self.options.repeats)
        ]
        rate = 64 * (2 * size) ** 2 / statistics.median(run["seconds"]["output"] for run in runs)
        print(f"a snapshot of {2 * size}^2 at compression 1: {rate / 1e9:.2f} GB/s uncompressed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="build/flowinit")
    parser.add_argument("--backend", default="auto")
    parser.add_argument("--size", type=int, default=2048, help="cells a side; try 512 on a CPU")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--folder", default=".", help="on the disk to be measured")
    jobs = Jobs(parser.parse_args())
    jobs.watching()
    jobs.error_norms()
    jobs.compression()


if __name__ == "__main__":
    main()
