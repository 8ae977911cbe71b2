"""Times an action on a live run: setting one constant, and ten steps at 256 x 256."""

import argparse
import statistics
import time
import timeit
from typing import Any

import flowinit

STREAM = {"density": 1.4, "pressure": 1, "velocity_x": 0.3}
BASE = {
    "constants": {"jet": 0},
    "grid": {"nx": 256, "ny": 256, "x": [-4, 12], "y": [-8, 8]},
    "initial": {"regions": [STREAM]},
}
FORCE = {"sources": {"momentum_y": "jet * exp(-4 * ((x - 1.5)^2 + y^2))"}}
JET = {"density": 1.4, "pressure": 1, "velocity_y": "jet"}
INLET = {"type": "inlet", "temperature": 0.7, "velocity_y": "jet"}
FLOWS: dict[str, dict[str, Any]] = {
    "a force": FORCE,
    "a force behind a viscous cylinder": FORCE
    | {"gas": {"viscosity": 0.004}, "bodies": {"rod": {"where": "hypot(x, y) < 0.5"}}},
    "a whole side": {"boundary": {"bottom": JET}},
    "a jet from a wall": {
        "boundary": {"bottom": [{"type": "wall"}, JET | {"where": "abs(x) < 0.5"}]}
    },
    "the same, off the grid's lines": {
        "boundary": {"bottom": [{"type": "wall"}, JET | {"where": "abs(x) < 0.48"}]}
    },
    "the same, as an inlet": {
        "boundary": {"bottom": [{"type": "wall"}, INLET | {"where": "abs(x) < 0.48"}]}
    },
}


def median_times(flow: flowinit.Simulation, actions: int) -> list[float]:
    """Of setting, of stepping, of both, and of going back to a saved flow, in seconds."""
    saved, laps = flow.save(), []
    for n in range(actions):
        start = time.perf_counter()
        flow.set_constants(jet=0.01 + 0.1 * n / actions)
        middle = time.perf_counter()
        flow.advance(steps=10)
        end = time.perf_counter()
        laps.append((middle - start, end - middle, end - start))
    restores = timeit.repeat(lambda: flow.restore(saved), number=1, repeat=actions)
    return [statistics.median(column) for column in (*zip(*laps, strict=True), restores)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", default="auto")
    parser.add_argument("--actions", type=int, default=300)
    options = parser.parse_args()
    print("| ms | set_constants | ten steps | both | restore |\n|---|---|---|---|---|")
    for name, own in FLOWS.items():
        with flowinit.Simulation(BASE | own, {"compute.backend": options.backend}) as flow:
            flow.advance(steps=300)
            row = median_times(flow, options.actions)
        print(f"| {name} | " + " | ".join(f"{1e3 * value:.3f}" for value in row) + " |")


if __name__ == "__main__":
    main()
