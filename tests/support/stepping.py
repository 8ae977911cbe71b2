"""Runs that step a given state, and flows that are hard to step."""

from library import Run
from reference import sides

PASSING = {
    "left": [
        {"type": "wall"},
        {"type": "reservoir", "where": "y > 4.3", "density": 2, "pressure": 2},
    ],
    "right": [
        {"type": "initial"},
        {"type": "outlet", "where": "y > 7.1 + t / 9", "pressure": "1 + t / 50"},
    ],
    "bottom": "open",
    "top": {"type": "open", "density": 1, "pressure": "1 + t / 40"},
}
FALLING = {
    "grid": {"nx": 20, "ny": 21},
    "gravity": {"y": -100},
    "initial": {"regions": [{"density": "1 + random()", "pressure": 1}]},
    "boundary": dict.fromkeys(["left", "right", "bottom", "top"], "wall"),
    "solver": {"end_time": 0.05, "max_steps": 3},
}
FLUXES = ["hybrid", "low_mach", "hllc", "hll"]
HARD_CASES = {
    "vacuum": ((1, -20, 0.4), (1, 20, 0.4), 0.02),
    "mach_400": ((1, -300, 1), (1, 300, 1), 0.001),
    "collision": ((1, 300, 1), (1, -300, 1), 0.002),
    "leblanc": ((1, 0, 0.0667), (1e-3, 0, 6.67e-11), 0.6),
}


def prepared(compute, state, x="wall", y="wall", cell=(1, 1), **solver):
    _, ny, nx = state.shape
    grid = {"nx": nx, "ny": ny, "x": [0, nx * cell[0]], "y": [0, ny * cell[1]]}
    config = {"grid": grid, "boundary": sides(x, y), "solver": solver}
    return Run(config, compute=compute).initialize(state)


def tube(left, right, **more):
    states = [
        dict(zip(("density", "velocity_x", "pressure"), s, strict=True)) for s in (left, right)
    ]
    return {"shock_tube": {"left": states[0], "right": states[1], **more}}
