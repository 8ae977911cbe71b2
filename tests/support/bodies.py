"""Bodies that cut cells in awkward ways, and flows round them."""

from library import Run
from reference import assert_close, sides

SCHEMES = ["muscl", "weno5"]
BOX = sides("wall", "wall")
REST = {"density": 1.3, "pressure": 0.7}
BLAST = [REST | {"velocity_x": 0.4}, {"where": "hypot(x - 0.1, y - 0.8) < 0.2", "pressure": 9}]
MURMUR = [REST | {"velocity_x": "1e-9 * random()", "velocity_y": "1e-9 * random()"}]
DISC = {"where": "hypot(x - 0.52, y - 0.47) < 0.21"}
SHAPES = {
    "disc": {"a": DISC},
    "faces on grid lines": {"a": {"where": "abs(x - 0.5) < 0.25 && abs(y - 0.5) <= 0.125"}},
    "corners on nodes": {"a": {"points": [[0.25, 0.5], [0.5, 0.25], [0.75, 0.5], [0.5, 0.75]]}},
    "slivers": {"a": {"where": "y < 0.25 - 1e-9 * x || x > 0.75 + 1e-13"}},
    "sharp edge": {"a": {"points": [[0.2, 0.4], [0.9, 0.513], [0.2, 0.53]]}},
    "overlapping": {"a": DISC, "b": {"points": [[0.5, 0.5], [1.2, 0.1], [1.2, 0.7]]}},
    "line": {"c": {"line": [[0.1, 0.62], [0.31, 0.9], [0.27, 0.7]]}},
    "across a corner": {"a": {"where": "hypot(x - 0.95, y - 0.1) < 0.3"}},
}


def flow(bodies, regions, boundary=BOX, grid=None, **groups):
    config = {"grid": grid or {"nx": 32, "ny": 32}, "bodies": bodies, "boundary": boundary}
    return Run(config | {"initial": {"regions": regions}, "name": "flow"}, **groups)


def uniform(sources, **groups):
    state = [REST | {"velocity_x": 1}]
    return flow(
        {}, state, sides("periodic", "periodic"), {"nx": 4, "ny": 4}, sources=sources, **groups
    )


def assert_conserves(run, tolerance, names=("mass", "energy")):
    totals = run.summary()["totals"]
    for name in names:
        assert_close(totals["final"][name] / totals["initial"][name], 1, tolerance)
