"""A stream: its state, the sides that it lies beyond, and the coefficients of bodies in it."""

import json

import numpy as np
import pytest

from library import Failure, Run
from program import PRIMITIVE, flowinit, read_table, snapshots, write_config
from reference import assert_close, assert_same

GRID = {"nx": 21, "ny": 17, "x": [-1, 2], "y": [-1, 1.2]}
WEDGE = {"a": {"points": [[0, 0.03], [1, -0.2], [0.9, 0.35]]}}


def in_stream(stream, **groups):
    return Run({"name": "flow", "grid": GRID, "stream": stream} | groups)


@pytest.mark.parametrize(
    "stream, state",
    [
        ({"mach": 0.8, "angle": 30}, [1.4, 0.4 * 3**0.5, 0.4, 1]),
        ({"mach": 2, "pressure": 7, "temperature": 3.5}, [2, 2 * 4.9**0.5, 0, 7]),
        ({"velocity_y": -3, "density": 5}, [5, 0, -3, 1]),
    ],
)
def test_it_fills_the_grid_and_stays(compute, stream, state):
    run = in_stream(stream, compute=compute).initialize().advance(0.5)
    tolerance = 1e-13 if compute["precision"] == "double" else 1e-5
    assert_close(run.fields(PRIMITIVE) - np.reshape(state, (4, 1, 1)), 0, tolerance)
    assert "error" not in run.summary()


def test_its_gas_has_a_sound_speed_of_1():
    stream = {"mach": 0.5, "gas": "helium", "dye": 3}
    run = in_stream(stream, gases={"air": {}, "helium": {}}, tracers={"dye": {}}).initialize()
    found = run.fields(["sound_speed", "velocity_x", "fraction_helium", "dye"])
    assert_close(found - np.reshape([1, 0.5, 1, 3], (4, 1, 1)), 0, 1e-14)


@pytest.mark.parametrize("side", ["open", {"type": "open"}, {"type": "open", "where": 1}])
def test_it_sweeps_out_regions_that_reach_the_sides(backend, side):
    groups = {"initial": {"regions": [{"density": 3}]}, "boundary": {"left": side}}
    run = in_stream({"mach": 3}, compute={"backend": backend}, **groups).initialize()
    assert_close(run.get("density"), 3, 0)
    assert_close(run.advance(6).get("density"), 1.4, 0.02)


@pytest.mark.parametrize("reynolds", [{}, {"reynolds": 50}])
def test_coefficients_are_the_surfaces_sums(backend, reynolds):
    stream = {"mach": 0.5, "angle": 20, "length": 2, "centre": [0.3, -0.1]} | reynolds
    groups = {"solver": {"end_time": 0.7}, "compute": {"backend": backend}}
    found = in_stream(stream, bodies=WEDGE, **groups).execute().summary()["forces"]["a"]
    wall, q = read_table("out/flow_a_surface.csv"), 0.5 * 1.4 * 0.25
    assert_close(wall["pressure_coefficient"], (wall["pressure"] - 1) / q, 1e-13)
    normal, push = wall["normal_x"] + 1j * wall["normal_y"], wall["pressure_coefficient"]
    if reynolds:
        assert_close(wall["friction_coefficient"], wall["shear_stress"] / q, 1e-13)
        push = push + wall["normal_stress"] / q + 1j * wall["friction_coefficient"]
    forces = -push * normal * wall["area"] / 2
    turned = forces.sum() * np.exp(-1j * np.radians(20))
    moment = -(np.conj(wall["x"] - 0.3 + 1j * (wall["y"] + 0.1)) * forces).imag.sum() / 2
    names = ["lift", "drag", "moment"]
    assert_close([found[name] for name in names], [turned.imag, turned.real, moment], 1e-11)
    history = read_table("out/flow_history.csv")
    assert_same([history[f"a_{name}"][-1] for name in names], [found[name] for name in names])


@pytest.mark.parametrize("geometry", ["planar", "axisymmetric"])
def test_coefficients_count_the_pressure_above_the_streams(backend, geometry):
    """A ramp on the floor, in gas at rest with twice the pressure."""
    groups = {
        "grid": {"nx": 19, "ny": 13, "y": [0, 1], "geometry": geometry},
        "bodies": {"a": {"points": [[0.5, 0], [1, 0], [1, 0.25]]}},
        "initial": {"regions": [{"pressure": 2, "velocity_x": 0}]},
        "compute": {"backend": backend},
    }
    found = in_stream({"mach": 1, "length": 0.5}, **groups).execute().summary()["forces"]["a"]
    expected = [0.5, -1, (0.5 * 0.5 + 0.25 * 0.125) / 0.25] if geometry == "planar" else [1, 0, 0]
    assert_close([0.7 * found[name] for name in ("drag", "lift", "moment")], expected, 1e-12)


def test_reynolds_sets_the_viscosity():
    groups = {"bodies": WEDGE, "solver": {"end_time": 0.2}}
    own = in_stream({"mach": 0.5, "length": 2, "reynolds": 64, "density": 1.4}, **groups)
    given = in_stream({"mach": 0.5}, gas={"viscosity": 1.4 / 64}, **groups)
    assert_close(*(run.initialize().advance(0.2).fields() for run in (own, given)), 1e-13)


def test_the_resolved_config_and_a_restart_give_the_same_flow():
    config = {"grid": GRID, "stream": {"mach": 0.5, "angle": 9, "reynolds": 80}, "bodies": WEDGE}
    path = write_config(config | {"solver": {"end_time": 0.4}, "output": {"interval": 0.2}})
    resolved = json.loads(flowinit("-c", path, "--print-config").stdout)
    assert resolved["boundary"]["left"] == "open" and "shock_tube" not in resolved["initial"]
    whole = Run(resolved).execute()
    again = Run(resolved, snapshots()[1], output={"directory": "again"}).execute()
    assert_same(again.fields(), whole.fields())


@pytest.mark.parametrize(
    "stream, groups, cause",
    [
        ({"angle": 3}, {}, "needs a mach"),
        ({"mach": 1, "velocity_x": 1}, {}, "velocity twice"),
        ({"velocity_x": 0}, {}, "must move"),
        ({"mach": 1, "temperature": 300}, {"gas": {"gas_constant": 287}}, "needs two of"),
        ({"mach": 1, "gas": "xenon"}, {}, "unknown gas"),
        ({"mach": 1, "reynolds": 9}, {"gas": {"viscosity": 1}}, "both set the viscosity"),
        ({"mach": 1}, {"initial": {"shock_tube": {}}}, "both fill the grid"),
        ({"mach": 1, "angle": 2}, {"grid": {"nx": 4, "ny": 4, "geometry": "axisymmetric"}}, "axis"),
        ({"mach": 1}, {"bodies": WEDGE, "output": {"history": {"a_lift": {"max": 1}}}}, "a_lift"),
    ],
)
def test_a_contradiction_is_refused(stream, groups, cause):
    with pytest.raises(Failure, match=cause):
        in_stream(stream, **groups)
