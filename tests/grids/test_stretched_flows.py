"""Flows on stretched grids, against exact ones."""

import numpy as np
import pytest

from bodies import BLAST, BOX, DISC, SCHEMES, assert_conserves
from grids import CORNERED, STILL, areas_of, centres_of, edges_of, flow
from library import Run
from program import CONSERVED, PRIMITIVE, read_table
from reference import assert_close, assert_same, sides, transposed

PERIODIC = sides("periodic", "periodic")


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_uniform_stream_keeps_its_bits(compute, scheme):
    stream = [STILL | {"velocity_x": 0.1, "velocity_y": -0.07}]
    run = flow(
        CORNERED, stream, gas={"viscosity": 1e-4}, solver={"scheme": scheme}, compute=compute
    )
    start = run.initialize().fields(CONSERVED)
    assert_same(run.advance(0.1).fields(CONSERVED), start)


@pytest.mark.parametrize("geometry", ["planar", "axisymmetric"])
@pytest.mark.parametrize("bodies", [{}, {"a": DISC}])
def test_the_totals_are_the_sums_by_volume_and_are_kept(backend, geometry, bodies):
    grid = CORNERED | {"geometry": geometry}
    groups = {"gas": {"viscosity": 1e-3}, "filter": {"passes": 3}, "compute": {"backend": backend}}
    run = flow(
        grid, BLAST, BOX, bodies=bodies, solver={"end_time": 0.2}, output={"history": {}}, **groups
    )
    assert_conserves(run.execute(), 1e-14)
    edges = edges_of(grid)
    volumes = areas_of(edges) * (2 * np.pi * centres_of(edges)[1] if geometry != "planar" else 1)
    if not bodies:
        assert_close(
            read_table("out/flow_history.csv")["mass"], (volumes * run.get("density")).sum(), 1e-13
        )


def test_a_transposed_flow_has_the_transposed_bits(compute):
    grid = {"y": [0, 1], "fine": [{"x": [0.1, 0.2], "y": [0.1, 0.2], "size": 0.02}], "growth": 1.1}
    bump = [STILL | {"pressure": "1 + exp(-30 * (x^2 + y^2))"}]
    run = flow(
        grid, bump, {"left": "wall", "bottom": "wall"}, gas={"viscosity": 1e-3}, compute=compute
    )
    fields = run.initialize().advance(0.8).fields(CONSERVED)
    assert_same(fields, transposed(fields))


def order_of(error_on, size=0.04):
    def grid(refinement):
        fine = [{"x": [0.3, 0.4], "y": [0.55, 0.55], "size": size / refinement}]
        return {"y": [0, 1], "fine": fine, "growth": 1.15 ** (1 / refinement)}

    return np.log2(error_on(grid(3)) / error_on(grid(6)))


@pytest.mark.slow
@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_vortex_converges_at_second_order(backend, scheme):
    def vortex(at):
        swirl = f"0.3 * exp(0.5 - ((x - {at})^2 + (y - 0.5)^2) / 0.0128)"
        density = f"(1 - 0.2 * ({swirl})^2)^2.5"
        return {
            "density": density,
            "pressure": f"({density})^gamma / gamma",
            "velocity_x": f"1 - {swirl} * (y - 0.5) / 0.08",
            "velocity_y": f"{swirl} * (x - {at}) / 0.08",
        }

    def error_on(grid):
        groups = {"solver": {"scheme": scheme}, "compute": {"backend": backend}}
        run = flow(grid, [vortex(0.45)], PERIODIC, exact=vortex("0.45 - t"), **groups)
        return np.array(
            [n["l1"] for n in run.initialize().advance(0.1).summary()["error"].values()]
        )

    assert (order_of(error_on) >= 1.9).all()


@pytest.mark.parametrize("along", ["x", "y"])
def test_shear_and_a_dye_diffuse_at_second_order(backend, along):
    across = "velocity_y" if along == "x" else "velocity_x"
    wave = f"sin(2 * pi * {along})"
    groups = {"gas": {"viscosity": 0.004}, "tracers": {"dye": {"diffusivity": 0.004}}}

    def error_on(grid):
        (entry,) = grid["fine"]
        grid |= {
            "fine": [{along: entry[along], "size": entry["size"]}],
            "nx" if along == "y" else "ny": 1,
        }
        start = [STILL | {across: f"1e-4 * {wave}", "dye": wave}]
        run = flow(grid, start, PERIODIC, compute={"backend": backend}, **groups).initialize()
        first = run.fields([across, "dye"])
        change = run.advance(1).fields([across, "dye"]) - first * np.exp(-0.004 * 4 * np.pi**2)
        return np.abs(change).max((1, 2))

    assert (order_of(error_on) >= 1.9).all()


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("bodies", [{}, {"hill": {"where": "y < 0.21 + 0.13 * x"}}])
def test_air_at_rest_under_gravity_stays_so(backend, scheme, bodies):
    groups = {"gravity": {"y": -0.5}, "solver": {"scheme": scheme}, "compute": {"backend": backend}}
    air = [{"density": 1, "pressure": "1 - 0.5 * y"}]
    run = flow(CORNERED, air, {"bottom": "wall", "top": "wall"}, bodies=bodies, **groups)
    assert_close(run.initialize().advance(0.2).fields(PRIMITIVE[1:3]), 0, 1e-12)


def test_a_region_smaller_than_a_coarse_cell_has_its_volume(backend):
    spot = [STILL, {"where": "hypot(x - 0.9, y - 0.8) < 0.013", "density": 101}]
    totals = flow(CORNERED, spot, compute={"backend": backend}).initialize().summary()["totals"]
    assert_close((totals["initial"]["mass"] - 1) / (100 * np.pi * 0.013**2), 1, 1e-3)


def test_a_narrow_source_in_coarse_cells_adds_its_integral(backend):
    sources = {"density": "exp(-((x - 0.83)^2 + (y - 0.71)^2) / 0.01^2)"}
    run = flow(CORNERED, boundary=BOX, sources=sources, compute={"backend": backend})
    mass = run.initialize().advance(0.1).summary()["totals"]["final"]["mass"]
    assert_close((mass - 1) / (0.1 * np.pi * 0.01**2), 1, 1e-3)


def test_sods_tube_is_compared_with_each_cells_own_mean(backend):
    grid = {"ny": 1, "fine": [{"x": [0.6, 0.9], "size": 0.001}], "growth": 1.02}
    run = Run(
        {"name": "flow", "grid": grid, "solver": {"end_time": 0.2}}, compute={"backend": backend}
    )
    reported = run.execute().summary()["error"]["density"]["l1"]
    table, widths = read_table("out/flow_profile.csv"), np.diff(edges_of(grid)[0])
    assert_close(reported, widths @ abs(table["density"] - table["density_exact"]), 1e-12)


@pytest.mark.parametrize("side", ["bottom", "top", "left", "right"])
def test_a_no_slip_sides_table_has_couettes_friction_and_heat(backend, side):
    """The gas drags the wall along, and heats it."""
    opposite = {"bottom": "top", "top": "bottom", "left": "right", "right": "left"}[side]
    across, along = ("y", "x") if side in ("bottom", "top") else ("x", "y")
    grid = {f"n{along}": 3, "y": [0, 1], "fine": [{across: [0, 0], "size": 0.05}], "growth": 1.2}
    boundary = PERIODIC | {
        side: {"type": "no_slip", "temperature": 1},
        opposite: {"type": "no_slip", "temperature": 1.01, f"velocity_{along}": 1e-3},
    }
    groups = {
        "gas": {"viscosity": 0.1},
        "solver": {"end_time": 10},
        "compute": {"backend": backend},
    }
    flow(grid, boundary=boundary, **groups).execute()
    table = read_table(f"out/flow_{side}_surface.csv")
    clockwise = 1 if side in ("bottom", "right") else -1
    assert_close(table["shear_stress"] / (0.1 * 1e-3), clockwise, 1e-3)
    assert_close(table["heat_flux"] / (0.1 * 3.5 / 0.72 * 0.01), 1, 2e-3)
    assert_close(table[along], [1 / 6, 1 / 2, 5 / 6], 1e-15)
    assert_close(table[across], side in ("top", "right"), 0)
    assert_close(table[f"normal_{across}"], -1 if side in ("top", "right") else 1, 0)
    assert_close(table["area"], 1 / 3, 1e-15)


@pytest.mark.gpu
def test_blasius_has_its_friction():
    run = Run("blasius.cfg", compute={"backend": "cuda"}).execute()
    table = read_table("out/blasius_bottom_surface.csv")
    reynolds = 1e4
    friction = table["shear_stress"] / (0.332 * 0.3**2 / np.sqrt(reynolds * table["x"]))
    assert run.get("density").size <= 20000
    assert_close(friction[table["x"] > 0.3], 1, 0.02)


@pytest.mark.gpu
def test_hakkinens_layer_separates_under_the_shock():
    Run("hakkinen.cfg", compute={"backend": "cuda"}).execute()
    table = read_table("out/hakkinen_bottom_surface.csv")
    assert_close(table["pressure"][-1] / 6205, 1.40, 0.01)
    reversed_at = table["x"][table["shear_stress"] < 0]
    assert reversed_at.min() < 0.0495 < reversed_at.max()
