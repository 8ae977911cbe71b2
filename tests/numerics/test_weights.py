"""The filter with any weights, against NumPy."""

import json

import numpy as np
import pytest

from filtering import prepared, smoothed
from program import CONSERVED, PRIMITIVE, flowinit, read_fields, refusal, sets, snapshots
from reference import EPSILON, WEIGHTS, assert_close, assert_same, filtered, random_state

WIDTHS = [3, 5, 7]
KINDS = ["dense", "star", "mirrored"]


def weights_of(width, kind="dense"):
    """Some are negative, but too few to make a pass unstable."""
    weights = np.random.default_rng(width).uniform(0.2, 1, (width, width))
    weights[0, width // 2] = -0.1
    if kind == "star":
        off_centre = np.arange(width) != width // 2
        weights[np.outer(off_centre, off_centre)] = 0
    if kind == "mirrored":
        weights = weights + weights[::-1]
        weights = weights + weights[:, ::-1]
    return weights


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("width", WIDTHS)
@pytest.mark.parametrize("x, y", [("outflow", "periodic"), ("periodic", "wall")])
def test_every_kind_is_numpys_sum(compute, width, kind, x, y):
    state, weights = random_state(533, 41), weights_of(width, kind)
    result = smoothed(compute, state, weights, 29, x, y).fields(PRIMITIVE)
    assert_close(result, filtered(state, 29, weights, x, y), 50 * EPSILON[compute["precision"]])
    singly = smoothed(compute | {"backend": "cpu"}, state, weights, 1, x, y)
    for _ in range(28):
        singly.filter()
    assert_same(result, singly.fields(PRIMITIVE))


@pytest.mark.parametrize("side", ["outflow", "periodic"])
@pytest.mark.parametrize("width", WIDTHS)
def test_grids_narrower_than_the_stencil_or_its_reach(compute, width, side):
    for nx, ny in [(1, 1), (1, 30), (30, 1), (2, 2), (3, 40), (12, 13), (7, 8), (1300, 6)]:
        state, weights = random_state(nx, ny), weights_of(width)
        result = smoothed(compute, state, weights, 16, side, side).fields(PRIMITIVE)
        expected = filtered(state, 16, weights, side, side)
        assert_close(result, expected, 50 * EPSILON[compute["precision"]])


@pytest.mark.parametrize("seed", range(9))
def test_any_tile_gives_the_same_bits(compute, seed):
    random = np.random.default_rng(seed)
    nx, ny, passes, width, height = random.integers(1, [1500, 90, 40, 150, 50]).tolist()
    x, y = random.choice(["wall", "periodic"], 2)
    tiles = dict.fromkeys(["filter", "filter_chain"], [4 * width, height])
    case = random_state(nx, ny, seed), weights_of(WIDTHS[seed % 3], KINDS[seed // 3]), passes, x, y
    tiled = smoothed(compute | {"tiles": tiles, "threads": 3}, *case)
    assert_same(tiled.fields(), smoothed(compute | {"backend": "cpu"}, *case).fields())


def test_a_weight_takes_the_cell_that_the_manual_says(compute):
    state, weights = random_state(20, 20), np.zeros((5, 5))
    weights.flat[(-1 + 2) * 5 + (2 + 2)] = 3
    result = smoothed(compute, state, weights, 1, "periodic", "periodic").fields(PRIMITIVE)
    assert_same(result, np.roll(state, (1, -2), (1, 2)))


@pytest.mark.parametrize("name", WEIGHTS)
def test_a_named_stencil_is_found_within_rings_of_zeros(precision, name):
    state, compute = random_state(40, 30), {"backend": "cpu", "precision": precision}
    weights = np.pad(np.round(144 * WEIGHTS[name]), 2).ravel().tolist()
    given = prepared(compute, state, passes=5, weights=weights).filter()
    named = prepared(compute, state, passes=5, stencil=name).filter()
    assert_same(given.fields(CONSERVED), named.fields(CONSERVED))


def test_the_later_of_a_name_and_weights_holds_and_a_snapshot_keeps_it():
    sod = ["-c", "sod.cfg", *sets("grid.nx=32", "grid.ny=4", "filter.passes=2")]
    name, weights = "filter.stencil=box", "filter.weights=[0,0,0, 1,2.5,-0.1, 0,0,0]"
    assert "weights" not in flowinit(*sod, *sets(weights, name), "--check").stdout
    assert "stencil" not in flowinit(*sod, *sets(name, weights), "--check").stdout
    flowinit(*sod, *sets(name, weights, "output.interval=0.1"))
    again = flowinit("--restart", snapshots()[1], "-o", "again")
    assert "filter" not in again.stderr
    assert_same(read_fields(snapshots("again")[-1]), read_fields(snapshots()[-1]))


@pytest.mark.parametrize(
    "group, words",
    [
        ("weights = [1, 2, 3];", "filter.weights must be 9, 25 or 49 numbers"),
        ("weights = [];", "filter.weights must be 9, 25 or 49 numbers"),
        ("weights = 4;", "filter.weights must be a list of numbers"),
        ("weights = [0, 1, 0, 1, -4, 1, 0, 1, 0];", "filter.weights sum to zero"),
        ("weights = [0.1, 0.2, -0.3, 0, 0, 0, 0, 0, 0];", "filter.weights sum to zero"),
        ('weights = (1, 1, 1, 1, "1/0", 1, 1, 1, 1);', "filter.weights is not finite"),
        ('stencil = "box"; weights = [1, 1, 1, 1, 1, 1, 1, 1, 1];', "give only one"),
    ],
)
def test_bad_weights_are_named(group, words):
    assert words in refusal("-c", "sod.cfg", "-s", f"filter={{{group}}}")


def test_an_unphysical_result_is_named():
    sharpening = sets("filter.passes=1", "filter.weights=[0,0,0, -1,3,-1, 0,0,0]")
    message = flowinit("-c", "sod.cfg", *sharpening, status=2).stderr
    assert "filter.weights leave cell (" in message and not snapshots()


@pytest.mark.parametrize("text", ["1,2,3,4,5,6,7,8,9", "([1,2,3], [4,5,6], [7,8,9])"])
def test_weights_as_users_type_them(text):
    printed = flowinit("-c", "sod", "--print-config", "-s", f"filter.weights={text}").stdout
    assert json.loads(printed)["filter"]["weights"] == list(range(1, 10))
