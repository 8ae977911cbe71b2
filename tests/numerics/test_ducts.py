"""Inlets, outlets and reservoirs, against shock relations and hydrostatics."""

import numpy as np
import pytest

from bodies import SHAPES
from library import FAILED, Failure, Run
from program import CASES, SIDES, refusal, sets
from reference import assert_close

SCHEMES = ["muscl", "weno5"]


def duct(backend, side, end, start, cells=100, far="wall", **groups):
    """A line of cells that ends at `side`. In states, `u` is the velocity toward that side."""
    index = SIDES.index(side)
    axis, sign = "xy"[index // 2], 1 if index % 2 else -1

    def turned(state):
        if "u" not in state:
            return state
        rest = {key: value for key, value in state.items() if key != "u"}
        return rest | {f"velocity_{axis}": f"{sign} * ({state['u']})"}

    config = {
        "grid": {"nx": 1, "ny": 1, "y": [0, 1]} | {f"n{axis}": cells},
        "initial": {"regions": [turned(start)]},
        "boundary": {side: turned(end), SIDES[index ^ 1]: far},
    }
    compute = {"backend": backend} | groups.pop("compute", {})
    run = Run(config, compute=compute, **groups).initialize()
    run.line = lambda name: run.get(name).ravel()[::sign]
    run.u = lambda: sign * run.line(f"velocity_{axis}")
    return run


MACH_2 = {"density": 1.4, "pressure": 1, "u": 2}


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("kind", [{"type": "outlet"}, {"type": "reservoir", "density": 3}])
def test_a_high_pressure_pushes_a_shock_up_a_supersonic_stream(backend, side, scheme, kind):
    end = kind | {"pressure": 8}
    run = duct(backend, side, end, MACH_2, 200, "initial", solver={"scheme": scheme}).advance(1)
    pressure = run.line("pressure")
    assert_close(np.mean(pressure - 1) / 7, 7**0.5 - 2, 0.005)  # the shock's Mach number is sqrt 7
    assert_close(pressure[100:] / 8, 1, 0.01)


@pytest.mark.parametrize("pressure", [4.45, 4.6])
def test_the_pressure_of_a_standing_shock_divides_the_two_cases(backend, pressure):
    end = {"type": "outlet", "pressure": pressure}
    run = duct(backend, "right", end, MACH_2, far="initial").advance(10)
    speed = max(np.sqrt(1 + 6 / 7 * (pressure - 1)) - 2, 0)
    assert_close(
        np.mean(run.line("pressure") - 1) / (pressure - 1), 10 * speed, 0.02 * bool(speed) + 1e-14
    )


@pytest.mark.slow
def test_the_nozzle_has_one_shock_from_any_start(backend):
    def shock(**groups):
        run = Run("nozzle.cfg", grid={"nx": 100, "ny": 10}, compute={"backend": backend}, **groups)
        run.initialize().advance(80)
        mach = (run.get("velocity_x") / run.get("sound_speed"))[0]
        last = np.flatnonzero(mach > 1)[-1]
        return -2 + 0.05 * (last + 0.5 + (mach[last] - 1) / (mach[last] - mach[last + 1]))

    fast = {"where": "x > 0", "density": 0.2, "pressure": 0.1, "velocity_x": 2}
    from_rest = shock()
    assert 0.3 < from_rest < 2
    assert_close(shock(initial={"regions": [{"density": 1, "pressure": 1}, fast]}), from_rest, 0.01)


def fastest_in_still_air(backend, side, end, **groups):
    """10 km of air at one temperature. `side` is its top, unless it has `is_under`."""
    index = SIDES.index(side)
    axis, up = "xy"[index // 2], (1 if index % 2 else -1) * (-1 if groups.pop("is_under", 0) else 1)
    air = {
        "temperature": 288,
        "pressure": f"1e5 * exp(-9.81 * {up} * ({axis} - 5000) / (287.05 * 288))",
    }
    given = {"outlet": {"pressure": air["pressure"]}, "reservoir": air, "wall": {}}
    given["inlet"] = {"temperature": 288, f"velocity_{axis}": 0}
    groups |= {"gas": {"gas_constant": 287.05}, "gravity": {axis: -9.81 * up}}
    run = duct(backend, side, {"type": end} | given[end], air, 50, grid={axis: [0, 1e4]}, **groups)
    return max(np.abs(run.advance(time).u()).max() for time in range(10, 601, 10))


@pytest.mark.slow
@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("is_under", [False, True])
@pytest.mark.parametrize("side", SIDES)
def test_air_rests_under_gravity_as_it_does_between_walls(backend, side, is_under, scheme):
    groups = {"solver": {"scheme": scheme}, "is_under": is_under}
    under_a_wall = fastest_in_still_air(backend, side, "wall", **groups)
    assert under_a_wall < 0.02
    for end in ("outlet", "reservoir", "inlet"):
        assert fastest_in_still_air(backend, side, end, **groups) < 3 * under_a_wall


@pytest.mark.slow
@pytest.mark.parametrize("scheme", SCHEMES)
def test_air_that_flows_back_in_at_the_top_does_not_start_to_sink(backend, scheme):
    stirred = {"temperature": 288, "pressure": "balanced", "velocity_x": "1e-2 * (random() - 0.5)"}
    run = Run(
        CASES / "outlet_under_gravity.cfg",
        grid={"nx": 12, "ny": 25, "x": [0, 6000]},
        initial={"regions": [stirred]},
        boundary={"left": "wall", "right": "wall"},
        solver={"scheme": scheme},
        compute={"backend": backend},
    )
    assert_close(run.initialize().advance(3000).fields(["velocity_x", "velocity_y"]), 0, 0.1)


def test_under_gravity_an_outlet_draws_in_the_gas_that_was_there(backend):
    """Gas is blown out through the top, and then drawn back."""
    air = {"density": 1, "pressure": "2 - y / 10"}
    floor = {"type": "inlet", "velocity_y": "t < 30 ? 0.05 : -0.05", "temperature": 1, "dye": 1}
    top = {"type": "outlet", "pressure": 1.9}
    run = duct(backend, "top", top, air, 20, floor, gravity={"y": -0.1}, tracers={"dye": {}})
    assert run.advance(30).line("dye")[-1] > 0.9
    assert run.advance(45).line("dye")[-1] < 0.1


def test_an_outlet_s_pressure_is_that_on_the_side_itself(compute):
    top = {"type": "outlet", "pressure": 1e5 * np.exp(-9.81e4 / (287.05 * 288))}
    run = Run(CASES / "outlet_under_gravity.cfg", boundary={"top": top}, compute=compute)
    assert_close(run.initialize().advance(600).get("velocity_y"), 0, 0.02)


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("geometry", ["planar", "axisymmetric"])
@pytest.mark.parametrize("kind", [{"type": "outlet"}, {"type": "reservoir", "density": 1}])
def test_a_liquid_like_column_rests_exactly_beside_holes_and_bodies(
    backend, kind, geometry, scheme
):
    """With one density the pressure is linear in height, which the scheme holds exactly. About an
    axis its cut cells do not, even between walls."""
    pressure = {"pressure": "3 - x"}
    end = kind | pressure
    holed = [
        {"type": "wall"},
        end | {"where": "abs(x + y - 1.3) < 0.11 || abs(x - y - 0.8) < 0.01"},
    ]
    config = {
        "grid": {"nx": 20, "ny": 16, "y": [0, 1], "geometry": geometry},
        "gravity": {"x": -1},
        "bodies": {
            "a": {"where": "hypot(x, y - 0.5) < 0.2"},
            "b": {"where": "hypot(x - 1, y - 1) < 0.23"},
        },
        "initial": {"regions": [{"density": 1} | pressure]},
        "boundary": {"left": end, "right": holed, "bottom": "wall", "top": holed},
    }
    if geometry == "axisymmetric":
        del config["bodies"]
    run = Run(config, solver={"scheme": scheme}, compute={"backend": backend}).initialize()
    assert_close(run.advance(1).fields(["momentum_x", "momentum_y"]), 0, 1e-12)


@pytest.mark.slow
@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("side, speed", list(zip(SIDES, [0.02, 0.3, 0.1, 0.7], strict=True)))
def test_an_inlet_fills_a_sealed_tube_at_its_own_velocity(compute, side, speed, scheme):
    end = {"type": "inlet", "u": -speed, "temperature": 1.5, "dye": 1}
    groups = {"solver": {"scheme": scheme}, "compute": compute, "tracers": {"dye": {}}}
    run = duct(compute["backend"], side, end, {"density": 1, "pressure": 1}, **groups)
    # The shock that a piston at this speed drives, by Toro's section 4.2.
    behind = 1 + speed * (0.6 * speed + np.sqrt(0.36 * speed**2 + 1.4))
    run.advance(0.5)
    assert_close(run.u()[60:] / -speed, 1, 0.01)
    assert_close(
        np.mean(run.line("dye") * run.line("density")) / (0.5 * speed * behind / 1.5), 1, 0.01
    )
    times = np.arange(1, 5, 0.05)
    assert_close(np.median([run.advance(time).u()[-1] for time in times]) / -speed, 1, 0.01)
    assert run.line("pressure").mean() > 1 + 5 * speed
    if speed > 0.05:
        assert_close(
            np.median(
                [
                    run.advance(5 + time / 4).line("pressure")[-1] / run.line("density")[-1]
                    for time in times
                ]
            )
            / 1.5,
            1,
            0.01,
        )


def test_an_inlet_follows_time_and_draws_gas_off_when_it_turns(backend):
    end = {"type": "inlet", "u": "-1e-3 * sin(10 * t)^3", "temperature": 1}
    run = duct(backend, "left", end, {"density": 1, "pressure": 1}, 400).advance(0.7)
    delay = (1 - (np.arange(400) + 0.5) / 400) / 1.4**0.5
    assert_close(run.u() / -1e-3, np.sin(10 * np.maximum(0.7 - delay, 0)) ** 3, 0.02)


def test_an_inlet_names_its_gas(backend):
    gases = {"air": {}, "helium": {}}
    end = {"type": "inlet", "u": -30, "temperature": 250, "gas": "helium"}
    run = duct(backend, "top", end, {"temperature": 300, "pressure": 1e5}, 20, "open", gases=gases)
    run.advance(0.2)
    assert_close(run.u() / -30, 1, 0.01)
    assert_close(run.line("pressure") / run.line("density_helium") / (2077.1 * 250), 1, 0.01)


@pytest.mark.slow
def test_schafer_and_tureks_cylinder_has_its_drag(backend):
    """The CPU has half the channel, which still ends nine diameters behind the cylinder."""
    half = {"grid": {"nx": 220, "x": [0, 1.1]}} if backend == "cpu" else {}
    run = Run(CASES / "channel_cylinder.cfg", compute={"backend": backend}, **half).initialize()
    times = np.linspace(8.8, 11, 45)[1:]
    drag = np.mean([run.advance(t).summary()["forces"]["cylinder"]["x"] for t in times]) / 0.002
    assert_close(drag / 5.5795, 1, 0.02)


STILL = {
    "inlet": {"type": "inlet", "velocity_x": 0, "velocity_y": 0, "temperature": 1},
    "outlet": {"type": "outlet", "pressure": 1},
    "reservoir": {"type": "reservoir", "pressure": 1, "density": 1},
    "state": {"pressure": 1, "density": 1},
}


@pytest.mark.sweep
@pytest.mark.slow
@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("layout", ["whole", "slots", "bodies"])
@pytest.mark.parametrize("kind", STILL)
def test_faint_noise_does_not_grow(backend, kind, layout, scheme):
    slots = [{"type": "wall"}, STILL[kind] | {"where": "mod(x + y, 0.31) < 0.13 * x * y + 0.01"}]
    noise = "1e-6 * (random() - 0.5)"
    start = {"density": 1, "pressure": f"1 + {noise}", "velocity_x": noise, "velocity_y": noise}
    config = {
        "grid": {"nx": 16, "ny": 12, "y": [0, 1]},
        "initial": {"regions": [start]},
        "bodies": SHAPES["across a corner"] if layout == "bodies" else {},
        "boundary": dict.fromkeys(SIDES, STILL[kind] if layout == "whole" else slots),
        "solver": {"scheme": scheme, "max_steps": 3000},
    }
    run = Run(config, compute={"backend": backend}).initialize().advance()
    assert_close(run.fields(["momentum_x", "momentum_y"]), 0, 1e-6)


@pytest.mark.parametrize(
    "side, cause",
    [
        ("inlet", "velocity_y = 1; temperature"),
        ('{type="inlet"; velocity_y=1;}', "a velocity and a temperature"),
        ('{type="inlet"; velocity_x=1; temperature=1;}', "needs a velocity_y, which is below 0"),
        ('{type="inlet"; velocity_y=-1; temperature=1; pressure=1;}', "no density, pressure"),
        ('{type="inlet"; velocity_y=-1; temperature="0.5 - x";}', "temperature is -0.0"),
        ('{type="inlet"; velocity_y="log(-x)"; temperature=1;}', "velocity_y is nan"),
        ('{type="inlet"; velocity_y=-1; temperature=-2; where="abs(x - 0.3) < 1e-4";}', "is -2"),
    ],
)
def test_a_bad_inlet_is_named(side, cause):
    message = refusal("-c", "sod.cfg", "--check", *sets("grid.ny=4", f"boundary.top={side}"))
    assert "boundary.top" in message and cause in message


def test_an_inlet_that_goes_bad_is_named_when_it_does(backend):
    end = {"type": "inlet", "u": -0.1, "temperature": "t < 0.1 ? 1 : 0"}
    with pytest.raises(Failure, match=r"left\[0\]: temperature is 0 at .* t = 0.1") as error:
        duct(backend, "left", end, {"density": 1, "pressure": 1}).advance(1)
    assert error.value.status == FAILED
