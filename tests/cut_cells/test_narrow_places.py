"""Gas in slots and cracks that the cells do not resolve."""

import numpy as np
import pytest

from bodies import BLAST, BOX, MURMUR, assert_conserves, flow
from program import PRIMITIVE, read_table
from reference import assert_close, sides

VISCOSITY, PUSH, SLIDING = 0.02, 1e-4, 0.05
CONDUCTIVITY = VISCOSITY * 3.5 / 0.72
STILL = [{"density": 1, "pressure": 1}]


def in_unit_cells(backend, bodies, boundary, nx=4, ny=8, start=STILL, geometry="planar", **groups):
    grid = {"nx": nx, "ny": ny, "x": [0, nx], "y": [0, ny], "geometry": geometry}
    groups = {"gas": {"viscosity": VISCOSITY}, "compute": {"backend": backend}} | groups
    return flow(bodies, start, boundary, grid, **groups)


def mean_velocity(run):
    totals = run.summary()["totals"]["final"]
    return complex(totals["momentum_x"], totals["momentum_y"]) / totals["mass"]


# The floor, the geometry, and the mean speed over PUSH width^2 / VISCOSITY.
FLOORS = {
    "no-slip side": ("no_slip", "planar", 1 / 12),
    "slip side": ("wall", "planar", 1 / 3),
    "axis": ("wall", "axisymmetric", 1 / 8),
}


@pytest.mark.parametrize("width", [0.1, 0.4, 1.2, 1.9])
@pytest.mark.parametrize("floor", FLOORS)
@pytest.mark.parametrize("drive", [{"gravity": {"x": PUSH}}, {"sources": {"momentum_x": PUSH}}])
def test_a_slot_at_a_side_has_poiseuilles_flow(backend, floor, width, drive):
    kind, geometry, factor = FLOORS[floor]
    lid, boundary = {"a": {"where": f"y > {width}"}}, sides("periodic", "wall") | {"bottom": kind}
    run = in_unit_cells(backend, lid, boundary, geometry=geometry, **drive).initialize()
    speed = mean_velocity(run.advance(10 + 120 * width**2)).real
    assert_close(speed / (factor * PUSH * width**2 / VISCOSITY), 1, 0.01)


@pytest.mark.parametrize("width", [0.02, 0.3, 1.2])
def test_a_sliding_hot_side_has_couettes_friction_and_heat(backend, width):
    floor = {"type": "no_slip", "velocity_x": SLIDING, "temperature": 1.1}
    lid = {"a": {"where": f"y > {width}", "temperature": 1}}
    boundary = sides("periodic", "wall") | {"bottom": floor}
    run = in_unit_cells(backend, lid, boundary, solver={"end_time": 100}).execute()
    assert_close(mean_velocity(run) / SLIDING, 0.5, 0.005)
    assert_close(run.summary()["forces"]["a"]["x"] / (4 * VISCOSITY * SLIDING / width), 1, 0.01)
    heat_flux = read_table("out/flow_a_surface.csv")["heat_flux"]
    assert_close(heat_flux / (CONDUCTIVITY * 0.1 / width), 1, 0.01)


def slanted_slot(backend, rise, width, wall="no_slip", **groups):
    """It rises by so many cells in twelve, and comes round again."""
    where = f"mod(y - x * {rise} / 12 - 0.3, {rise}) > {width * np.hypot(rise, 12) / 12}"
    bodies, boundary = {"a": {"where": where, "wall": wall}}, sides("periodic", "periodic")
    return in_unit_cells(backend, bodies, boundary, 12, rise, **groups).initialize()


@pytest.mark.parametrize("width", [0.05, 0.2, 0.5, 1.2])
@pytest.mark.parametrize("rise", [6, 9, 12])
def test_a_slanting_slot_has_poiseuilles_flow_within_a_seventh(backend, rise, width):
    along = complex(12, rise) / np.hypot(12, rise)
    gravity = {"x": PUSH * along.real, "y": PUSH * along.imag}
    run = slanted_slot(backend, rise, width, gravity=gravity).advance(60)
    assert_close(mean_velocity(run) / (along * PUSH * width**2 / (12 * VISCOSITY)), 1, 1 / 7)


def test_a_viscous_stream_coasts_between_slip_walls(backend):
    stream = [STILL[0] | {"velocity_x": 0.1, "velocity_y": 0.05}]
    run = slanted_slot(backend, 6, 1.2, "slip", start=stream).advance(100)
    assert_close(mean_velocity(run), 0.1 + 0.05j, 1e-12)


@pytest.mark.parametrize("cfl", [0.8, 0.1])
@pytest.mark.parametrize("width", [0.1, 0.5])
def test_pressure_seeps_along_a_slot_at_the_rate_of_lubrication_theory(backend, width, cfl):
    wall, wavenumber = (
        {"a": {"where": f"y < 1.3 || y > {1.3 + width}", "temperature": 1}},
        np.pi / 12,
    )
    ripple = [{"temperature": 1, "pressure": f"1 + 1e-3 * sin({wavenumber} * x)"}]
    groups = {"start": ripple, "gas": {"viscosity": 0.2}, "solver": {"cfl": cfl}}
    run = in_unit_cells(backend, wall, sides("periodic", "wall"), 24, 4, **groups).initialize()
    early, late = (np.ptp(run.advance(t).get("density")[1]) for t in (20, 120))
    assert_close(np.log(early / late) / 100 / (wavenumber**2 * width**2 / (12 * 0.2)), 1, 0.03)


@pytest.mark.parametrize("wall", ["no_slip", "slip"])
def test_noise_does_not_grow_in_viscous_rings(backend, wall):
    for radius, width, x, y in np.random.default_rng(1).uniform(
        [2, 0.05, 7, 7], [6, 2, 8, 8], (12, 4)
    ):
        ring = {
            "a": {"where": f"abs(hypot(x - {x}, y - {y}) - {radius}) > {width / 2}", "wall": wall}
        }
        run = in_unit_cells(backend, ring, BOX, 16, 16, MURMUR).initialize().advance(40)
        assert_close(run.fields(PRIMITIVE[1:3]), 0, 2e-9)


@pytest.mark.parametrize("centre", [0.52, 0.55, 0.503])
@pytest.mark.parametrize("width", [0.005, 0.02, 0.05, 0.1])
def test_a_slot_narrower_than_a_cell_has_poiseuilles_flow(backend, width, centre):
    ends = {
        "left": [{"type": "reservoir", "density": 1, "pressure": 1.001}],
        "right": [{"type": "outlet", "pressure": 1}],
    }
    run = flow(
        {"a": {"where": f"abs(y - {centre}) > {width / 2}"}},
        [{"density": 1, "pressure": "1.001 - 0.001 * x"}],
        ends,
        {"nx": 10, "ny": 10},
        gas={"viscosity": 0.01},
        compute={"backend": backend},
    )
    passed = run.initialize().advance(10).summary()["totals"]["final"]["momentum_x"]
    assert_close(passed / (0.001 * width**3 / (12 * 0.01)), 1, 0.03)


@pytest.mark.parametrize("gap", [5e-4, 0.025, 0.06, 0.1])
def test_a_narrow_gap_conducts_its_heat(backend, gap):
    plates = {
        "hot": {"where": "y < 0.51", "temperature": 1.1},
        "cold": {"where": f"y > {0.51 + gap}", "temperature": 1},
    }
    groups = {"solver": {"end_time": 2}, "compute": {"backend": backend}}
    still = [{"density": 1, "pressure": 1}]
    grid = {"nx": 20, "ny": 20}
    flow(plates, still, BOX, grid, gas={"viscosity": 0.01}, **groups).execute()
    conductivity = 0.01 * 3.5 / 0.72
    heat_flux = read_table("out/flow_hot_surface.csv")["heat_flux"]
    assert_close(heat_flux / (-conductivity * 0.1 / gap), 1, 0.01)


@pytest.mark.parametrize(
    "solid, viscosity",
    [("y > 0.001", 0.03), ("y > 0.005", 0.03), ("y > 0.001", 0.003), ("abs(y - 1/3) > 0.0116", 0)],
)
def test_noise_does_not_grow_in_a_narrow_channel(backend, solid, viscosity):
    groups = {"gas": {"viscosity": viscosity}, "compute": {"backend": backend}}
    grid = {"nx": 24, "ny": 72, "y": [0, 1]}
    run = flow({"a": {"where": solid}}, MURMUR, sides("periodic", "wall"), grid, **groups)
    run.initialize().advance(0.1 if viscosity else 4)
    assert_close(run.fields(PRIMITIVE[1:3]), 0, 1e-9)


WEDGE = [[-1, -0.2], [1, -0.2], [0.3, 0.7]]
BLOCK = [[-1, -0.4], [1, -0.4], [1, 0.4], [-1, 0.4]]
POCKETS = {
    "blind bore": {"a": {"line": [[0.41, 0], [0.38, 0.06], [0.9, 0.06]]}},
    "sleeve round a block": {
        "a": {"points": BLOCK, "scale": 0.126, "angle": 240, "at": [0.301, 0.071]},
        "b": {"line": [[0.031, 0.05], [0.619, 0.05]]},
    },
    "slivers astride a grid line": {
        "a": {"points": WEDGE, "scale": 0.103, "angle": 180, "at": [0.488, 0.045]},
        "b": {"line": [[0.297, 0.071], [0.585, 0.071]]},
    },
}


@pytest.mark.parametrize("pocket", POCKETS)
def test_noise_does_not_grow_in_a_pocket_on_the_axis(backend, pocket):
    grid = {"nx": 15, "ny": 15, "geometry": "axisymmetric"}
    noise = [{"density": 1, "pressure": "1 + 1e-6 * random()"}]
    run = flow(POCKETS[pocket], noise, grid=grid, compute={"backend": backend})
    assert_close(run.initialize().advance(30).fields(PRIMITIVE[1:3]), 0, 1e-6)


def test_a_blast_within_a_fine_viscous_crack_needs_no_retakes(backend):
    folded = [[0.6213, 0.8351], [0.4074, 0.621157], [0.1397, 0.621157], [0.3598, 0.621319]]
    grid = {"nx": 24, "ny": 72, "y": [0, 1]}
    groups = {"gas": {"viscosity": 1e-4}, "compute": {"backend": backend}}
    run = flow({"a": {"line": folded}}, BLAST, sides("periodic", "wall"), grid, **groups)
    assert run.initialize().advance(0.2).summary()["recoveries"] == 0
    assert_conserves(run, 1e-14)


@pytest.mark.parametrize("tip", [0.2225, 0.205])
def test_the_tip_of_a_viscous_wedge_is_not_drained(backend, tip):
    wedge = {"a": {"where": f"y > 0.2 * (x - {tip}) && x < 0.6 && y < 0.5"}}
    charge = [*STILL, {"where": "x < 0.25", "pressure": 3, "density": 3}]
    groups = {"gas": {"viscosity": 0.01}, "compute": {"backend": backend}}
    run = flow(wedge, charge, grid={"nx": 40, "ny": 40}, **groups).initialize().advance(0.5)
    assert run.get("density").min() > 0.9


def test_a_hot_disc_on_a_side_keeps_gas_in_its_cusps_and_feels_no_side_force(backend):
    disc = {"a": {"where": "hypot(x, y - 0.25) < 0.25", "temperature": 20}}
    grid = {"nx": 24, "ny": 24, "x": [-0.5, 0.5]}
    groups = {"gas": {"viscosity": 0.001}, "compute": {"backend": backend}}
    run = flow(disc, STILL, grid=grid, **groups).initialize().advance(0.3)
    assert run.get("density").min() > 0.9 / 20
    assert_close(run.summary()["forces"]["a"]["x"], 0, 1e-9)
