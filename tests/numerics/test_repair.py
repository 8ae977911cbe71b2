"""Cells that a step leaves unphysical are repaired where they are."""

import numpy as np
import pytest

from library import Failure, Run
from program import CASES, CONSERVED, PRIMITIVE
from reference import (
    assert_close,
    assert_same,
    mirrored,
    primitive,
    random_state,
    sides,
    stepped,
    transposed,
)
from stepping import FALLING, FLUXES, prepared


def cold_swirl(nx=70, ny=37):
    """Gas so cold that the error of its kinetic energy outweighs its pressure, here and there."""
    state = random_state(nx, ny)
    x, y = np.meshgrid(np.arange(nx) * 2 * np.pi / nx, np.arange(ny) * 2 * np.pi / ny)
    state[0] = 1 + 0.1 * state[0]
    state[1:3] = 1 + np.sin(2 * x + y), np.cos(x - 2 * y)
    state[3] *= 2.0**-13
    return state.astype("f4").astype(float)


@pytest.mark.parametrize("flux", FLUXES)
@pytest.mark.parametrize("x, y", [("periodic", "periodic"), ("wall", "outflow")])
def test_a_repaired_step_matches_numpy(backend, flux, x, y):
    state, dt = cold_swirl(), 0.06
    marks, rounds = np.zeros(state[0].shape, bool), 0
    while True:
        expected = stepped(state, dt, dt, flux, "mc", x, y, marks=marks)
        bad = ~(primitive(expected)[[0, 3]] > 0).all(0)
        if not bad.any():
            break
        assert (bad & ~marks).any()
        marks, rounds = marks | bad, rounds + 1
    run = prepared({"backend": backend}, state, x, y, flux=flux, cfl=1).advance(dt)
    counts = [run.summary()[name] for name in ("steps", "repairs", "recoveries")]
    assert counts == [1, marks.sum(), 0] and rounds > 1 and not marks.all()
    assert_close(run.fields(CONSERVED), expected, 1e-13)


def test_repairs_conserve_and_keep_their_bits_in_any_tile_and_orientation(compute):
    def result(state, more):
        run = prepared(compute | more, state, "periodic", "periodic", max_steps=10)
        totals = run.advance().summary()["totals"]
        assert run.summary()["repairs"] > 50
        assert_close(
            totals["final"]["energy"] / totals["initial"]["energy"],
            1,
            1e-14 if compute["precision"] == "double" else 1e-6,
        )
        return run.fields(PRIMITIVE)

    state = cold_swirl()
    expected = result(state, {"backend": "cpu", "threads": 1})
    assert_same(result(state, {"tiles": {"step": [14, 3]}, "threads": 3}), expected)
    for turn in (mirrored, transposed):
        assert_same(result(turn(state), {}), turn(expected))


def test_repairs_among_sources_keep_their_bits_in_any_tile(backend):
    def result(compute):
        config = {"grid": {"nx": 70, "ny": 37}, "boundary": sides("periodic", "periodic")}
        sources = {"total_energy": "-pressure * sqrt(density) * (1 + sin(9 * x) * cos(t))"}
        run = Run(config, sources=sources, solver={"max_steps": 10}, compute=compute)
        summary = run.initialize(cold_swirl()).advance().summary()
        assert summary["repairs"] > 50 and summary["recoveries"] == 0
        return run.fields(CONSERVED)

    tiled = {"backend": backend, "tiles": {"step": [14, 3]}, "threads": 3}
    assert_same(result(tiled), result({"backend": "cpu", "threads": 1}))


def test_a_far_wave_is_as_accurate_beside_cold_gas_as_beside_warm(backend):
    def wave(cold):
        run = Run(
            CASES / "cold_neighbour.cfg", constants={"cold": cold}, compute={"backend": backend}
        )
        x = (np.arange(800) + 0.5) / 200 - 0.1
        exact = 1 + 0.2 * np.sin(np.pi * (x - 2.5)) ** 4 * (abs(x - 3) < 0.5)
        density = run.initialize().advance(0.1).get("density")[0]
        return np.abs(density - exact)[480:].mean(), run.summary()

    (beside_cold, cold), (beside_warm, warm) = wave(1e-12), wave(1)
    assert beside_cold < 2 * beside_warm
    assert cold["repairs"] > 0 and cold["recoveries"] == warm["repairs"] == 0


def test_a_step_that_no_repair_saves_is_taken_again(backend):
    """The scale height is a quarter of a cell, which soon ends the run."""
    summary = Run(FALLING, compute={"backend": backend}).execute().summary()
    assert summary["recoveries"] > 0 and summary["steps"] == 3
    assert_close(summary["totals"]["final"]["mass"], summary["totals"]["initial"]["mass"], 1e-15)
    with pytest.raises(Failure, match="scale height"):
        Run(FALLING, solver={"max_steps": 99}, compute={"backend": backend}).execute()
