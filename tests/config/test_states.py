"""A state as a config gives it: by temperature, gas, tracer or shock."""

import numpy as np
import pytest

from gases import TWO, box, stirred
from library import Run
from program import PRIMITIVE, datasets, flowinit, refusal, snapshots, write_config
from reference import assert_close


def behind_shock(gamma, mach, density, pressure):
    """By the conservation of mass and momentum, from the pressure."""
    speed = mach * np.sqrt(gamma * pressure / density)
    rise = 2 * gamma / (gamma + 1) * (mach**2 - 1) * pressure
    push = rise / (density * speed)
    return density * speed / (speed - push), push, pressure + rise


START = {"density": 2, "pressure": 3, "velocity_x": 0.5}
DENSER, PUSH, HIGHER = behind_shock(1.4, 2, 2, 3)
LIGHT = behind_shock(1.6, 2, 0.5, 3)


@pytest.mark.parametrize(
    "change, density, u, v, pressure, light",
    [
        ({"temperature": 6}, 0.5, 0.5, 0, 3, 0),
        ({"temperature": 6, "density": 1}, 1, 0.5, 0, 6, 0),
        ({"temperature": 6, "pressure": 12}, 2, 0.5, 0, 12, 0),
        ({"gas": "Light"}, 0.5, 0.5, 0, 3, 1),
        ({"gas": "light", "density": 1}, 1, 0.5, 0, 6, 1),
        ({"gas": "light", "density": 1, "pressure": 2}, 1, 0.5, 0, 2, 1),
        ({"fraction_light": "1 / 3"}, 1, 0.5, 0, 3, 1 / 3),
        ({"fraction_heavy": "2 / 3"}, 1, 0.5, 0, 3, 1 / 3),
        ({"density": "2 * density", "pressure": "density * temperature^2"}, 4, 0.5, 0, 4.5, 0),
        ({"where": "mach > 1", "density": 9}, 2, 0.5, 0, 3, 0),
        ({"shock_mach": 2}, DENSER, 0.5 + PUSH, 0, HIGHER, 0),
        (
            {"shock_mach": 2, "shock_angle": -90, "gas": "light"},
            LIGHT[0],
            0.5,
            -LIGHT[1],
            LIGHT[2],
            1,
        ),
    ],
)
def test_a_region_changes_the_state_so_far(backend, change, density, u, v, pressure, light):
    gases = {"heavy": {"gamma": 1.4, "gas_constant": 1}, "light": {"gamma": 1.6, "gas_constant": 4}}
    run = Run(box([START, change], 3, gases=gases), compute={"backend": backend}).initialize()
    assert_close(
        run.fields([*PRIMITIVE, "fraction_light"])[:, 1, 1], [density, u, v, pressure, light], 1e-14
    )


@pytest.mark.parametrize("behind, ahead, sign", [("left", "right", 1), ("right", "left", -1)])
def test_a_tubes_shock_runs_into_the_other_side(behind, ahead, sign):
    tube = {behind: {"shock_mach": 2, "dye": 1}, ahead: {"density": 2, "temperature": 0.75}}
    run = Run(
        {
            "grid": {"nx": 2, "ny": 1},
            "gas": {"gas_constant": 2},
            "tracers": {"dye": {}},
            "initial": {"shock_tube": tube},
        }
    ).initialize()
    assert_close(
        run.fields([*PRIMITIVE, "dye"])[:, 0].T[::sign],
        [[DENSER, sign * PUSH, 0, HIGHER, 1], [2, 0, 0, 3, 0]],
        1e-14,
    )


def test_an_override_replaces_a_state_that_has_a_tracer():
    flowinit(
        "-c",
        write_config(stirred(TWO)),
        "-s",
        "initial.regions=({density=1; pressure=1; ink=0.25})",
    )
    assert_close(datasets(snapshots()[0])["ink"], 0.25, 0)


@pytest.mark.parametrize(
    "change, cause",
    [
        ("initial.regions[1]={fraction_helium=0.7; fraction_sf6=0.6}", "sum past 1"),
        ("initial.regions[1]={fraction_helium=-0.1}", "must not be negative"),
        ("initial.shock_tube.left={fraction_helium=0.7; fraction_sf6=0.6}", "sum past 1"),
        ("initial.regions[1].gas=neon", "an unknown gas; gases has air, helium"),
        ("initial.regions[1].fraction_hellium=1", "fraction_helium"),
        ("initial.regions[1].fraction_sf6=1", "gas twice over"),
        ("initial.regions[0].density=1", "state twice over"),
        ("initial.shock_tube.left={shock_mach=2; density=1}", "state twice over"),
        ("initial.shock_tube={left={shock_mach=2}; right={shock_mach=2}}", "only one side"),
        ("initial.regions[1].shock_mach=0.9", "shock_mach is 0.9"),
        ("initial.shock_tube.left.shock_mach=0.9", "shock_mach must be a number from 1"),
        ("initial.regions[1].shock_angle=5", "no shock_mach"),
        ("initial.regions[0].temperature=-3", "temperature is -3"),
        ("initial.regions[0].dye=log(-x)", "dye is nan"),
        ("initial.regions[1].dye=vorticity", "no derivatives"),
        ("gas.gamma=1.3", "give only one"),
        ("gases.argon={}", "past the limit of 4"),
        ("tracers.mach={}", "built-in"),
        ("tracers.density_dye={}", "a field"),
        ("tracers.helium={}", "that of a gas"),
        ("tracers.where={}", "key of a state"),
        ("constants.dye=1", "that of a constant"),
        ("derived.dye=1", "needs another name"),
    ],
)
def test_bad_input_is_named(change, cause):
    assert cause in refusal("-c", write_config(stirred()), "--check", "-s", change)


def test_an_unknown_gas_needs_its_constants():
    message = refusal("-c", "sod.cfg", "-s", "gases.hellium={}")
    assert "unknown gas" in message and "helium" in message
