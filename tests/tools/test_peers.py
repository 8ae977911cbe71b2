"""What the comparison with other programs times and checks, with NumPy in a peer's place."""

import importlib
from types import SimpleNamespace

import numpy as np
import pytest

from program import ROOT
from reference import assert_close, filtered, random_state

NUMPY_PEER = SimpleNamespace(download=np.asarray)


@pytest.fixture
def load(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "bench" / "peers")
    return importlib.import_module


def field_and_result(nx, ny):
    state = random_state(nx, ny)
    return state[0], filtered(state, 1, "neighbors", "outflow", "outflow")[0]


@pytest.mark.parametrize("nx, ny", [(1, 1), (7, 65), (200, 150)])
def test_both_spellings_are_the_filter(load, nx, ny):
    field, expected = field_and_result(nx, ny)
    spellings = load("spellings")
    for result in (
        spellings.sum_of_views(np.pad(field, 1, "edge"), spellings.NEIGHBORS),
        spellings.mean_of_column_sums(field, np.concatenate),
    ):
        assert_close(result, expected, 1e-15)
        load("compare").check_corners(NUMPY_PEER, field, result, spellings.NEIGHBORS)


@pytest.mark.parametrize("width", [3, 5, 7])
def test_the_spelling_for_any_weights(load, width):
    state, given = random_state(90, 70), np.arange(width**2) - 2.0
    weights, spellings = load("compare").weights(",".join(map(str, given))), load("spellings")
    padded = spellings.mirrored(state[0], width // 2, np.concatenate)
    result = spellings.sum_of_views(padded, weights)
    assert_close(result, filtered(state, 1, given.reshape(width, width))[0], 2e-15)
    load("compare").check_corners(NUMPY_PEER, state[0], result, weights)


@pytest.mark.parametrize("cell", [(0, 0), (0, -1), (-1, 0), (-30, -30)])
@pytest.mark.parametrize("error", [1e-12, np.nan])
def test_a_wrong_peer_is_caught(load, cell, error):
    field, result = field_and_result(200, 150)
    result[cell] += error
    with pytest.raises(ValueError, match="off by"):
        load("compare").check_corners(NUMPY_PEER, field, result, load("spellings").NEIGHBORS)
