"""Sides made of states and segments."""

import numpy as np
import pytest

from library import BAD_INPUT, FAILED, Failure, Run
from program import CONSERVED, SIDES
from reference import EPSILON, assert_close, assert_same, centres, random_state, transposed


def uniform(**state):
    return {"regions": [{"density": 1, "pressure": 1} | state]}


def test_supersonic_inflow_carries_in_a_formula_of_place_and_time(compute):
    """A density wave moves with the gas, so it has an exact solution."""
    wave = "1 + y * max(0, 5 * t - x)^2"
    inflow = {"density": wave, "velocity_x": 5, "pressure": 1}
    config = {"grid": {"nx": 100, "ny": 7, "y": [0, 1]}, "initial": uniform(velocity_x=5)}
    run = Run(config, boundary={"left": inflow}, compute=compute).initialize().advance(0.15)
    x, y = centres(100, 7)
    assert_close(run.get("density"), 1 + y * np.maximum(0, 0.75 - x) ** 2, 5e-3)


def test_a_fast_inflow_counts_in_the_time_step(compute):
    inflow = {"density": 1.4, "velocity_x": 9, "pressure": 1}
    config = {"grid": {"nx": 10, "ny": 1}, "initial": uniform(), "solver": {"max_steps": 1}}
    run = Run(config, boundary={"left": inflow}, compute=compute).initialize().advance()
    assert_close(run.summary()["time"] / (0.4 * 0.1 / 10), 1, 4 * EPSILON[compute["precision"]])


@pytest.mark.parametrize("kind", ["wall", "outflow"])
def test_the_last_segment_that_covers_a_cell_decides(compute, kind):
    def result(side):
        config = {"grid": {"nx": 33, "ny": 17}, "solver": {"max_steps": 9}}
        run = Run(config, boundary=dict.fromkeys(SIDES, side), compute=compute)
        return run.initialize(random_state(33, 17)).advance().fields()

    segments = [{"density": 9, "pressure": 9}, {"type": kind}, {"where": "x > 5", "density": 3}]
    assert_same(result(segments), result(kind))


@pytest.mark.parametrize("kind", ["state", "inlet"])
def test_a_side_too_long_to_store_its_states_gives_the_same_bits(compute, kind):
    def middle_rows(half):
        jet = {"where": "abs(y - 0.3) < 3.4", "velocity_x": "0.3 + y / 90", "temperature": 2}
        jet |= {"type": "inlet"} if kind == "inlet" else {"pressure": 1.2}
        boundary = dict.fromkeys(SIDES, "wall") | {"left": [{"type": "wall"}, jet | {"dye": "y"}]}
        config = {"grid": {"nx": 8, "ny": 2 * half, "x": [0, 8], "y": [-half, half]}}
        config |= {"tracers": {"dye": {}}, "solver": {"max_steps": 3, "flux": "hllc"}}
        run = Run(config, initial=uniform(), boundary=boundary, compute=compute).initialize()
        return run.advance().fields([*CONSERVED, "dye"])[:, half - 12 : half + 12]

    stored = middle_rows(16)
    assert stored[1, 12, 0] > 0.05
    assert_same(middle_rows(1 << 13), stored)


def test_a_jet_through_a_wall_is_the_same_along_x_and_y(compute):
    def result(compute, side, along, across):
        jet = {"where": f"abs({across} - 0.4) < 0.1 + t", "density": 2, "pressure": 3}
        boundary = {side: [{"type": "wall"}, jet | {f"velocity_{along}": 4}]}
        config = {"grid": {"nx": 40, "ny": 40}, "initial": uniform(), "boundary": boundary}
        return Run(config, compute=compute).initialize().advance(0.05).fields(CONSERVED)

    along_x = result(compute, "left", "x", "y")
    assert along_x[1, 16, 0] > 6 and abs(along_x[1, -1, 0]) < 1e-6
    assert_same(result(compute | {"backend": "cpu"}, "bottom", "y", "x"), transposed(along_x))


@pytest.mark.parametrize("pressure, status", [("-1", BAD_INPUT), ("t < 0.1 ? 1 : -1", FAILED)])
def test_a_bad_boundary_state_is_named(backend, pressure, status):
    config = {"grid": {"nx": 20, "ny": 9}, "solver": {"end_time": 1}}
    boundary = {"top": {"density": 1, "pressure": pressure}}
    with pytest.raises(Failure, match=r"boundary.top\[0\]: pressure is -1 at .* t = 0") as error:
        Run(config, boundary=boundary, compute={"backend": backend}).execute()
    assert error.value.status == status


@pytest.mark.parametrize("where, status", [("log(-y)", BAD_INPUT), ("sqrt(0.1 - t)", FAILED)])
@pytest.mark.parametrize(
    "segment",
    [{"type": "wall"}, {"type": "outflow"}, {"density": 1, "pressure": 1}],
    ids=["wall", "outflow", "state"],
)
def test_a_where_that_is_nan_names_its_segment(backend, segment, where, status):
    config = {"grid": {"nx": 20, "ny": 9}, "solver": {"end_time": 1}}
    boundary = {"top": [{"type": "wall"}, segment | {"where": where}]}
    with pytest.raises(Failure, match=r"boundary.top\[1\]: where is NaN") as error:
        Run(config, boundary=boundary, compute={"backend": backend}).execute()
    assert error.value.status == status
