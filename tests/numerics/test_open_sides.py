"""Sides that change in time, and sides that gas passes through."""

import h5py
import numpy as np
import pytest

from library import Run
from program import (
    CASES,
    CONSERVED,
    PRIMITIVE,
    SIDES,
    flowinit,
    read_fields,
    refusal,
    sets,
    snapshots,
    write_config,
)
from reference import assert_close, assert_same, centres, mirrored, random_state, sides, transposed
from stepping import PASSING

REST = {"density": 1, "pressure": 1}


def tube(backend, regions, left="outflow", right="outflow", nx=200, **groups):
    config = {"grid": {"nx": nx, "ny": 1}, "initial": {"regions": regions}}
    config["boundary"] = {"left": left, "right": right}
    return Run(config, compute={"backend": backend}, **groups).initialize()


def mass_gained(backend, when, **solver):
    valve = [{"type": "wall"}, {"where": when, "density": 1, "velocity_x": 4, "pressure": 0.01}]
    run = Run(
        CASES / "late_inflow.cfg",
        boundary={"left": valve},
        solver=solver,
        compute={"backend": backend},
    )
    return run.initialize().advance(0.2).get("density").mean() - 1


@pytest.mark.parametrize("opens", [0.1, 0.0371, 0.15])
def test_a_late_inflow_is_not_stepped_over(backend, opens):
    assert_close(mass_gained(backend, f"t > {opens}") / (4 * (0.2 - opens)), 1, 0.01)


def test_a_pulse_of_any_length_is_found(backend):
    assert_close(mass_gained(backend, "t > 0.11 && t < 0.16") / 0.2, 1, 0.02)
    assert_close(mass_gained(backend, "t > 0.1001 && t < 0.1003") / 8e-4, 1, 1e-9)


@pytest.mark.parametrize("phase", ["t", "t - x / 5"])
def test_a_pulsing_inflow_converges_at_second_order(backend, phase):
    inflow = {"density": f"1 + 0.2 * sin(10 * max({phase}, 0))^3"}

    def error(nx):
        run = Run(
            CASES / "pulsing_inflow.cfg",
            grid={"nx": nx},
            boundary={"left": inflow},
            compute={"backend": backend},
        )
        return run.initialize().advance(0.3).summary()["error"]["density"]["l1"]

    assert np.log2(error(200) / error(400)) > 1.9


@pytest.mark.slow
def test_an_oblique_wave_given_on_every_side_converges_at_second_order(backend):
    def error(n):
        wave = {
            "density": "1 + 0.2 * sin(4 * (x + y - 5 * t))",
            "velocity_x": 3,
            "velocity_y": 2,
            "pressure": 1,
        }
        start = wave | {"density": "1 + 0.2 * sin(4 * (x + y))"}
        config = {"grid": {"nx": n, "ny": n}, "initial": {"regions": [start]}, "exact": wave}
        run = Run(config, boundary=sides(wave, wave), compute={"backend": backend})
        return run.initialize().advance(0.3).summary()["error"]["density"]["l1"]

    assert np.log2(error(64) / error(128)) > 1.8


@pytest.mark.slow
@pytest.mark.parametrize("side", ["open", {"type": "open", **REST}])
def test_a_blast_leaves_the_pressure_as_it_was(backend, side):
    run = Run(CASES / "blast_leaves.cfg", boundary=sides(side, side), compute={"backend": backend})
    assert_close(run.initialize().advance(3).get("pressure").mean(), 1, 0.02)


@pytest.mark.parametrize("stream", [0, 0.5, -0.5])
def test_sound_leaves_an_open_side_and_turns_over_at_an_outlet(backend, stream):
    bump = "1e-3 * exp(-((x - 0.5) / 0.05)^2)"
    pulse = {
        "density": f"1.4 + {bump}",
        "velocity_x": f"{stream} + {bump} / 1.4",
        "pressure": f"1 + {bump}",
    }

    def echo(right):
        run = tube(backend, [pulse], "open", right, 400).advance(0.7 / (1 + stream))
        return (run.get("pressure")[0] - 1) / 1e-3

    assert np.abs(echo("open")).max() < 0.01
    if stream == 0:
        assert_close(echo({"type": "outlet", "pressure": 1}).min(), -1, 0.05)


@pytest.mark.parametrize("back, mach", [(0.9, 0.391), (0.6, 0.8864)])
def test_a_duct_settles_at_its_isentropic_mach_number(backend, back, mach):
    ends = {"type": "reservoir", **REST}, {"type": "outlet", "pressure": back}
    run = tube(backend, [REST], *ends, nx=40).advance(150)
    assert_close(run.get("velocity_x") / run.get("sound_speed"), mach, 5e-4)
    assert_close(run.get("pressure"), back, 1e-5)


@pytest.mark.slow
def test_a_reservoir_chokes(backend):
    run = tube(
        backend,
        [{"density": 0.01, "pressure": 0.01}],
        {"type": "reservoir", **REST},
        {"type": "outlet", "pressure": 0.01},
    )
    assert_close(run.advance(30).get("momentum_x") / (1.4**0.5 * 1.2**-3), 1, 0.005)


def test_a_supersonic_outflow_ignores_its_outlet(backend):
    stream = REST | {"velocity_x": 3}
    run = tube(backend, [stream], "initial", {"type": "outlet", "pressure": 4}).advance(1)
    assert_close(run.get("pressure"), 1, 1e-14)


def test_flow_the_wrong_way_through_an_outlet_and_a_reservoir_settles(backend):
    ends = {"type": "reservoir", "density": 1, "pressure": 0.9}, {"type": "outlet", "pressure": 1}
    run = tube(backend, [REST], *ends, nx=40).advance(150)
    assert_close(run.get("velocity_x") / run.get("sound_speed"), -0.391, 5e-4)


@pytest.mark.slow
@pytest.mark.parametrize(
    "mach, shock", [(2, 45.344), (2.9, 29), (3, 37.764), (5, 24.322), (1.6, 51.12)]
)
def test_a_steady_shock_leaves_an_open_side_obliquely(backend, mach, shock):
    """A stream runs into the floor, which turns it as a wedge would."""
    beta = np.radians(shock)
    normal = (mach * np.sin(beta)) ** 2
    turn = np.arctan(2 / np.tan(beta) * (normal - 1) / (mach**2 * (1.4 + np.cos(2 * beta)) + 2))
    behind, compression = 1 + 7 / 6 * (normal - 1), 6 * normal / (normal + 5)
    along, across = mach * np.cos(beta), mach * np.sin(beta) / compression
    speed = np.hypot(along, across)
    turned = {"density": 1.4 * compression, "pressure": behind}
    turned |= {"velocity_x": speed * np.cos(turn), "velocity_y": speed * np.sin(turn)}
    length = 2.5 / np.tan(beta)
    config = {"grid": {"nx": 150, "ny": 60, "x": [0, length], "y": [0, 1]}}
    config["initial"] = {"regions": [{"density": 1.4, "velocity_x": mach, "pressure": 1}]}
    config["boundary"] = {"left": "initial", "right": "open", "top": "open", "bottom": turned}
    run = Run(config, compute={"backend": backend}).initialize().advance(8 * length / mach)
    x, y = centres(150, 60, (0, length))
    assert_close(run.get("pressure")[x * np.tan(beta) - y > 0.2] / behind, 1, 0.03)


def passed(compute, state, boundary):
    _, ny, nx = state.shape
    config = {"grid": {"nx": nx, "ny": ny, "x": [0, nx]}, "boundary": boundary}
    return Run(config, compute=compute).initialize(state).advance(9).fields(PRIMITIVE)


def test_every_kind_works_alike_on_every_side_and_back_end(compute):
    state = random_state(33, 17)
    expected = passed(compute | {"backend": "cpu"}, state, PASSING)
    swapped = PASSING | {"left": PASSING["right"], "right": PASSING["left"]}
    assert_same(passed(compute, mirrored(state), swapped), mirrored(expected))
    upright = {
        s: [g | {"where": "x" + g["where"][1:]} if "where" in g else g for g in PASSING[s]]
        for s in SIDES[:2]
    }
    turned = dict(zip(SIDES, [PASSING["bottom"], PASSING["top"], *upright.values()], strict=True))
    assert_same(passed(compute, transposed(state), turned), transposed(expected))


def test_initial_holds_the_state_before_the_filter_through_a_restart(backend):
    flow = {"density": "1 + random()", "velocity_x": 4, "velocity_y": 0.2, "pressure": 1}
    config = {"grid": {"nx": 20, "ny": 12}, "initial": {"regions": [flow]}, "filter": {"passes": 3}}
    config |= {
        "boundary": sides("initial", "open") | {"top": {"type": "open", "where": "x > 0.4"}},
        "solver": {"end_time": 0.4},
        "output": {"interval": 0.2},
    }
    flowinit("-c", write_config(config), "--backend", backend)
    with h5py.File(snapshots()[1]) as file:
        start = Run(config).initialize().fields(CONSERVED)
        assert_same(file["initial_edges/left"][()], start[:, :, 0])
        assert_same(file["initial_edges/top"][()], start[:, -1])
    flowinit("--restart", snapshots()[1], "-o", "again", "--backend", backend)
    assert_same(read_fields(snapshots("again")[-1]), read_fields(snapshots()[-1]))


@pytest.mark.parametrize(
    "side, cause",
    [
        ("outlet", "needs its values"),
        ('{type="outlet";}', "a pressure and nothing else"),
        ('{type="outlet"; pressure=1; density=1;}', "a pressure and nothing else"),
        ('{type="outlet"; pressure=-1;}', "pressure is -1"),
        ('{type="reservoir"; pressure=1;}', "a pressure and a density"),
        ('{type="reservoir"; pressure=1; density=1; velocity_x=1;}', "no velocity"),
        ('{type="open"; pressure=1;}', "both a density and a pressure"),
        ('{type="initial"; pressure=1;}', "either a type or"),
    ],
)
def test_a_side_without_what_it_needs_is_named(side, cause):
    message = refusal("-c", "sod.cfg", "--check", *sets(f"boundary.left={side}"))
    assert "boundary.left" in message and cause in message
