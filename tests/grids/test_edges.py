"""From `grid.fine` to the cells' edges."""

import json

import numpy as np
import pytest

from grids import STILL, edges_of, flow
from program import flowinit, refusal, sets, summary, write_config
from reference import assert_close, assert_same, sides


def ratios(sizes):
    return np.maximum(sizes[1:] / sizes[:-1], sizes[:-1] / sizes[1:])


@pytest.mark.parametrize("seed", range(12))
def test_cells_are_as_large_as_the_entries_allow(seed):
    random = np.random.default_rng(seed)
    growth, is_periodic = random.choice([1, 1.01, 1.05, 1.3, 2]), seed % 3 == 0
    starts = random.uniform(-3, 3.5, 1 + seed % 4)
    fine = [
        {"x": [x, x + random.choice([0, 0.4])], "size": 10 ** random.uniform(-3, -1.5)}
        for x in starts
    ]
    grid = {"x": [-3, 4], "ny": 1, "fine": fine, "growth": growth}
    x, _ = edges_of(grid, sides("periodic" if is_periodic else "wall", "wall"))
    sizes = np.diff(x)
    assert (x[0], x[-1]) == (-3, 4)
    assert ratios(np.append(sizes, sizes[:1] if is_periodic else [])).max() <= growth * (1 + 1e-9)
    allowed = np.full(len(sizes), np.inf)
    for entry in fine:
        low, high = entry["x"]
        assert sizes[(x[1:] >= low) & (x[:-1] <= high)].max() <= entry["size"] * (1 + 1e-9)
        for image in [-7, 0, 7] if is_periodic else [0]:
            gap = np.maximum(np.maximum(low + image - x[1:], x[:-1] - high - image), 0)
            allowed = np.minimum(allowed, entry["size"] + (growth - 1) * gap)
    assert (sizes / allowed).min() > 0.85 / growth


def test_a_symmetric_description_has_symmetric_edges():
    fine = [{"y": [-0.2, 0.2], "size": 0.013}] + [{"y": [y, y], "size": 0.003} for y in (1.1, -1.1)]
    _, y = edges_of({"nx": 3, "y": [-3, 3], "fine": fine})
    assert_same(y + 0.0, -y[::-1] + 0.0)


def test_a_size_that_divides_the_domain_gives_that_count():
    x, _ = edges_of({"x": [0, 0.7], "ny": 1, "fine": {"x": [0, 0.7], "size": 0.007}})
    assert_close(x, np.linspace(0, 0.7, 101), 1e-14)


@pytest.mark.parametrize(
    "body",
    [
        {"where": "hypot((x - 0.5) / 0.3, (y - 0.1) / 0.05) < 1"},
        {"points": [[0, 0], [0.6, 0.05], [0.3, 0.1]], "at": [0.2, 0.05]},
        {"line": [[0.2, 0.05], [0.8, 0.15]]},
    ],
)
def test_near_is_the_box_round_a_body(body):
    config = {
        "grid": {"x": [-3, 4], "y": [-3, 3], "fine": [{"near": "wing", "size": 0.01}]},
        "bodies": {"wing": body},
    }
    (entry,) = json.loads(flowinit("-c", write_config(config), "--print-config").stdout)["grid"][
        "fine"
    ]
    assert_close(entry["x"] + entry["y"], [0.16, 0.84, 0.01, 0.19], 0.0051)


def test_dx_and_dy_are_the_least_sizes_and_the_summary_has_the_counts():
    grid = {"y": [0, 2], "fine": [{"x": [0, 0], "size": 0.01}, {"y": [1, 1], "size": 0.003}]}
    x, y = edges_of(grid)
    run = flow(grid, [{"density": "dx", "pressure": "dy"}]).initialize()
    assert_close(run.get("density") / np.diff(x).min(), 1, 1e-12)
    assert_close(run.get("pressure") / np.diff(y).min(), 1, 1e-12)
    assert (run.summary()["nx"], run.summary()["ny"]) == (len(x) - 1, len(y) - 1)


def test_an_entry_can_be_overridden():
    config = write_config({"grid": {"ny": 1, "fine": [{"x": [0, 1], "size": 0.1}]}})
    assert summary("-c", config, *sets("grid.fine[0].size=0.05"))["nx"] == 20


BOTH = {"x": [0, 1], "y": [0, 1], "size": 0.1}
ROD = {"rod": {"where": "hypot(x - 0.5, y - 0.5) < 0.2"}}


@pytest.mark.parametrize(
    "grid, bodies, cause",
    [
        ({"nx": 8, "fine": [BOTH]}, {}, "grid.nx and grid.fine[0] both set"),
        ({"fine": [{"x": [0, 1], "size": 0.1}]}, {}, "grid.ny is required"),
        ({"nx": 8, "ny": 8, "growth": 1.1}, {}, "grid.growth does nothing"),
        ({"fine": [BOTH], "growth": 0.9}, {}, "grid.growth must be"),
        ({"fine": [BOTH, {"size": 0.1}]}, {}, "grid.fine[1] must give x, y or near"),
        ({"fine": [{"x": [0, 1], "y": [0, 1]}]}, {}, "grid.fine[0].size is required"),
        ({"fine": [BOTH | {"x": [1, 0]}]}, {}, "grid.fine[0].x must be"),
        ({"fine": [BOTH | {"y": [2, 3]}]}, {}, "grid.fine[0].y lies outside the domain"),
        ({"fine": [BOTH | {"size": 1e-9}]}, {}, "grid.fine asks for 1e+09 cells"),
        ({"fine": [BOTH | {"size": 1e-300}]}, {}, "grid.fine[0].size is 1e-300"),
        ({"fine": [BOTH | {"size": 4e-6}]}, {}, "grid.fine asks for too many cells"),
        ({"fine": [BOTH | {"near": "rod"}]}, ROD, "near takes the place of x and y"),
        ({"fine": [{"near": "rods", "size": 0.1}]}, ROD, 'there is no body "rods"'),
        ({"fine": [{"near": "a", "size": 0.1}]}, {"a": {"where": "x > 2"}}, "lies outside"),
        ({"fine": [{"near": "a", "size": 0.1}]}, {"a": {"where": "x < 5 * dx"}}, "can use dx"),
    ],
)
def test_a_description_is_refused_by_its_key(grid, bodies, cause):
    config = {"grid": {"y": [0, 1]} | grid, "bodies": bodies, "initial": {"regions": [STILL]}}
    assert cause in refusal("-c", write_config(config))
