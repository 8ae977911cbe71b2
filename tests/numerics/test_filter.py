"""The filter against NumPy, and its properties on seeded random cases."""

import numpy as np
import pytest

from filtering import prepared
from program import CONSERVED, PRIMITIVE
from reference import (
    EPSILON,
    WEIGHTS,
    all_fields,
    assert_close,
    assert_same,
    conserved,
    filtered,
    mirrored,
    primitive,
    random_state,
    transposed,
)


@pytest.mark.parametrize("stencil", WEIGHTS)
@pytest.mark.parametrize("variables", ["conserved", "primitive"])
@pytest.mark.parametrize("x, y", [("outflow", "periodic"), ("periodic", "wall")])
def test_stencils_variables_and_sides(compute, stencil, variables, x, y):
    state = random_state(133, 41)
    run = prepared(compute, state, x, y, passes=19, stencil=stencil, variables=variables).filter()
    if variables == "conserved":
        expected = primitive(filtered(conserved(state), 19, stencil, x, y))
    else:
        expected = filtered(state, 19, stencil, x, y)
    assert_close(run.fields(), all_fields(expected), 50 * EPSILON[compute["precision"]])


@pytest.mark.parametrize("side", ["outflow", "periodic"])
@pytest.mark.parametrize(
    "nx, ny, passes",
    [(1, 1, 3), (1, 30, 27), (30, 1, 5), (2, 2, 5), (3, 40, 27), (33, 17, 1), (1021, 3, 7)]
    + [(4200, 26, 13), (2, 70000, 3)],
)
def test_any_size(compute, side, nx, ny, passes):
    state = random_state(nx, ny)
    run = prepared(compute, state, side, side, passes=passes, variables="primitive").filter()
    expected = filtered(state, passes, "neighbors", side, side)
    assert_close(run.fields(PRIMITIVE), expected, 20 * EPSILON[compute["precision"]])


def test_every_pass_count_has_the_bits_of_pass_after_pass(compute):
    state = random_state(250, 37)
    singly = prepared(compute | {"backend": "cpu"}, state, passes=1)
    for passes in range(1, 28):
        blocked = prepared(compute, state, passes=passes).filter()
        assert_same(blocked.fields(), singly.filter().fields())


@pytest.mark.slow
@pytest.mark.parametrize("width", [4, 104, 108, 232, 236, 488, 832])
@pytest.mark.parametrize("stencil, side", [("neighbors", "periodic"), ("box", "outflow")])
def test_temporal_blocking_keeps_its_bits_across_warps_and_tiles(compute, width, stencil, side):
    def result(where):
        keys = {"passes": 18, "stencil": stencil}
        return prepared(where, state, side, side, **keys).filter().fields(CONSERVED)

    state = random_state(1703, 83)
    tiled = compute | {"tiles": {"filter_chain": [width, 37]}}
    assert_same(result(tiled), result(compute | {"backend": "cpu"}))


@pytest.mark.parametrize("stencil", WEIGHTS)
def test_symmetry_is_exact(compute, stencil):
    def result(state):
        return prepared(compute, state, passes=15, stencil=stencil).filter().fields(CONSERVED)

    state = random_state(70, 45)
    for turn in (mirrored, transposed):
        assert_same(result(turn(state)), turn(result(state)))


@pytest.mark.parametrize("stencil", WEIGHTS)
def test_primitive_variables_keep_a_uniform_pressure(compute, stencil):
    state = random_state(40, 23)
    state[3] = np.float32(0.7)
    run = prepared(compute, state, passes=30, stencil=stencil, variables="primitive").filter()
    assert_same(run.get("pressure"), state[3])


@pytest.mark.parametrize("seed", range(12))
def test_random_cases_keep_totals_and_bounds_with_any_tile(compute, seed):
    random = np.random.default_rng(seed)
    nx, ny, passes, width, height = random.integers(1, [400, 90, 40, 100, 50]).tolist()
    x, y = random.choice(["outflow", "wall", "periodic"], 2)
    keys = {"passes": passes, "stencil": random.choice(list(WEIGHTS))}
    tiles = dict.fromkeys(["filter", "filter_chain"], [4 * width, height])
    state = random_state(nx, ny, seed)
    run = prepared(compute | {"tiles": tiles, "threads": 3}, state, x, y, **keys)
    before, after = run.fields(CONSERVED), run.filter().fields(CONSERVED)

    rounding = 8 * EPSILON[compute["precision"]]
    assert_close(after.mean((1, 2)), before.mean((1, 2)), rounding)
    assert (after.min((1, 2)) >= before.min((1, 2)) - rounding).all()
    assert (after.max((1, 2)) <= before.max((1, 2)) + rounding).all()
    plain = prepared(compute | {"backend": "cpu", "threads": 1}, state, x, y, **keys)
    assert_same(after, plain.filter().fields(CONSERVED))
