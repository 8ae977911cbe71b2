"""Cells that a region's edge crosses hold each state by its share."""

import re

import h5py
import numpy as np
import pytest

from library import BAD_INPUT, Failure, Run
from program import CASES, CONSERVED, PRIMITIVE, flowinit, refusal, snapshots, write_config
from reference import EPSILON, assert_close, assert_same, centres

STILL = {"density": 1, "pressure": 1}
GRID = {"nx": 10, "ny": 10, "x": [0, 1], "y": [0, 1]}
RING = GRID | {"geometry": "axisymmetric"}
PI = np.pi


def config(*regions, grid=GRID, initial=None, **groups):
    start = {"regions": regions} | (initial or {})
    return {"grid": grid, "initial": start, "tracers": {"dye": {}}} | groups


def started(*regions, **groups):
    return Run(config(*regions, **groups)).initialize()


def volumes(grid):
    """Of each cell, with any solid in it."""
    nx, ny = grid["nx"], grid["ny"]
    y = centres(nx, ny, grid["x"], grid["y"])[1]
    area = np.ptp(grid["x"]) * np.ptp(grid["y"]) / (nx * ny)
    return area * (2 * PI * y if "geometry" in grid else 1)


def dyed_volume(where, grid=GRID, **groups):
    run = started(STILL, {"where": where, "dye": 1}, grid=grid, **groups)
    return run.execute().summary()["totals"]["initial"]["mass_dye"]


@pytest.mark.parametrize("cells", [7, 100, 160, 200])
def test_a_small_charge_has_its_mass_and_energy_on_any_grid(compute, cells):
    run = Run(CASES / "small_charge.cfg", grid={"nx": cells, "ny": cells}, compute=compute)
    charge, pressure = run.initialize().fields(["density_charge", "pressure"])
    volume = volumes({"nx": cells, "ny": cells, "x": [0, 50], "y": [0, 50], "geometry": 1})
    assert_close((charge * volume).sum() / 100, 1, 2e-3)
    assert_close(((pressure - 101325) * volume).sum() / 0.4 / 418.4e6, 1, 2e-3)


@pytest.mark.slow
@pytest.mark.parametrize("grid", [GRID, RING], ids=["planar", "axisymmetric"])
def test_a_disc_of_any_size_in_any_place_has_its_volume(grid):
    random = np.random.default_rng(5)
    places = [
        (0.5, 0.5),
        (0.45, 0.45),
        (0.5, 0.43),
        (0.425, 0.5),
        *random.uniform(0.3, 0.7, (8, 2)),
    ]
    for x, y in places:
        for radius in 0.25 * 10 ** -np.array([0, *random.uniform(0, 2, 3), random.uniform(2, 8)]):
            exact = PI * radius**2 * (2 * PI * y if grid is RING else 1)
            found = dyed_volume(f"hypot(x - {x}, y - {y}) < {radius}", grid)
            assert abs(found / exact - 1) < 2e-3, (x, y, radius)


SHAPES = {
    "x > 0.333 && x < 0.333 + 1e-9": 1e-9,
    "abs(y - 0.3 - 0.37 * x) < 1e-8": 2e-8,
    "abs(x - y) < 1e-7": 2e-7,
    "(hypot(x - 0.5, y - 0.47) - 0.3)^2 < 1e-14": 2 * PI * 0.3 * 2e-7,
    "abs(y - 0.3 - 0.37 * x) < 1e-8 && abs(x - 0.43) < 0.004": 2e-8 * 0.008,
    "((x + y - 0.87) / 1e-6)^2 + ((x - y - 0.01) / 0.03)^2 < 1": PI * 1e-6 * 0.03 / 2,
    "max(abs(x - 0.123), abs(y - 0.456)) < 1e-6": 4e-12,
    "x > 0.41 && y > 0.52 && 3 * (x - 0.41) + (y - 0.52) < 3e-5": 1.5e-10,
    "x*x - 0.86*x + y*y - 0.54*y + 0.2578 < 1e-4": PI * 1e-4,
    "exp(100 * x) + x - x - 1e3 < 0": np.log(1e3) / 100,
    "mod(x + 0.003, 0.03) < 1e-6": 33e-6,
    "mod(floor(7 * x) + floor(7 * y), 2)": 24 / 49,
    "hypot(x - 0.5, y - 0.5) < 0.2 && abs(atan2(y - 0.5, x - 0.5) - 1) < 1e-5": 0.04 * 1e-5,
}


@pytest.mark.parametrize("where", SHAPES)
def test_a_thin_or_tiny_shape_has_its_area(where):
    assert_close(dyed_volume(where) / SHAPES[where], 1, 2e-3)


EXPANDED = [
    "x*x - 2*{a}*x + {a}*{a} + y*y - 2*{b}*y + {b}*{b} < {r}*{r}",
    "(x^2 + y^2 + {a}^2 + {b}^2 - {r}^2) / 2 < {a} * x + {b} * y",
]


@pytest.mark.parametrize("where", EXPANDED)
@pytest.mark.parametrize("cells", [10, 200])
def test_a_speck_whose_terms_nearly_cancel_has_its_area(where, cells):
    a, b = np.random.default_rng(cells).uniform(0.3, 0.7, 2)
    r, grid = 0.005 / cells, GRID | {"nx": cells, "ny": cells}
    run = started(STILL, {"where": where.format(a=a, b=b, r=r), "dye": 1}, grid=grid)
    assert_close(run.get("dye").mean() / (PI * r**2), 1, 2e-3)


@pytest.mark.parametrize("radius", [1e-7, 0.03, 0.14])
def test_a_sphere_and_a_wire_on_the_axis_have_their_volumes(radius):
    sphere = dyed_volume(f"hypot(x - 0.437, y) < {radius}", RING)
    assert_close(sphere / (4 / 3 * PI * radius**3), 1, 2e-3)
    assert_close(dyed_volume(f"y < {radius}", RING) / (PI * radius**2), 1, 2e-3)


def test_a_speck_is_found_in_a_cell_that_another_edge_crosses_and_keeps_its_profile():
    r = "hypot(x - 0.47, y - 0.42) / 1e-5"
    speck = {"where": f"{r} < 1", "dye": f"1 - ({r})^2"}
    run = started(STILL, {"where": "x + y / 9 < 0.5", "density": 2}, speck)
    assert_close(run.get("density_dye").mean() / (PI * 1e-10 / 2), 1, 2e-3)


# Of q = r / R, with their means over the disc.
PROFILES = {
    "exp(-25 * q^2)": 1 / 25,
    "1 + 2500 * exp(-2500 * q^2)": 2,
    "1 - q": 1 / 3,
    "max(0, 1 - 2 * q)": 1 / 12,
    "q^20": 1 / 11,
}


@pytest.mark.slow
@pytest.mark.parametrize("profile", PROFILES)
@pytest.mark.parametrize("name", ["density", "pressure", "dye"])
def test_a_small_charge_with_a_steep_profile_has_its_integral(name, profile):
    random = np.random.default_rng(7)
    for grid in GRID, RING:
        (x, y), radius = random.uniform(0.3, 0.7, 2), 0.05 * 10 ** -random.uniform(0, 2)
        q = f"(hypot(x - {x}, y - {y}) / {radius})"
        charge = {"where": f"{q} < 1", name: f"1 + 1e6 * ({profile.replace('q', q)})"}
        excess = started(STILL | {"dye": 1}, charge, grid=grid).get(name) - 1
        exact = 1e6 * PROFILES[profile] * PI * radius**2 * (2 * PI * y if grid is RING else 1)
        assert_close((excess * volumes(grid)).sum() / exact, 1, 2e-3)


# Of q = r / R, with their means over the disc, beyond which they are 0.
CLIPPED = {
    "max(0, 1 - q^2)": 1 / 2,
    "1 - min(q, 1)": 1 / 3,
    "min(1, max(2 - 2 * q, 0))": 7 / 12,
    "floor(2 / (1 + q^2))": 1,
    "2 / (1 + q^2) - mod(2 / (1 + q^2), 1)": 1,
}


@pytest.mark.parametrize("profile", CLIPPED)
def test_a_clipped_charge_within_a_cell_or_two_has_its_integral(profile):
    random = np.random.default_rng(11)
    for name, grid, radius in ("density", GRID, 0.07), ("pressure", RING, 1e-3):
        x, y = random.uniform(0.3, 0.7, 2)
        shape = profile.replace("q", f"(hypot(x - {x}, y - {y}) / {radius})")
        excess = started(STILL | {name: f"1 + 1e6 * ({shape})"}, grid=grid).get(name) - 1
        exact = 1e6 * CLIPPED[profile] * PI * radius**2 * (2 * PI * y if grid is RING else 1)
        assert_close((excess * volumes(grid)).sum() / exact, 1, 2e-3)


FINE = {"nx": 24, "ny": 24}
# Regions of q = r / R, a radius in cells, and the mean over the disc of what they add to a field.
NARROW = [
    ({"pressure": "1 + 100 * max(0, 1 - q^2)"}, 1.2, "pressure", 50),
    ({"density": "density * (1 + 0.1 * max(0, 1 - q))"}, 2.5, "density", 0.1 / 3),
    ({"density": "q < 1 ? 1 + cos(pi * q / 2)^2 : 1"}, 4, "density", 1 / 2 - 2 / PI**2),
    ({"where": "q < 1", "pressure": "1 + 1e3 * (1 - q^2)"}, 6, "pressure", 500),
    ({"where": "q < 1", "dye": "exp(-400 * q^2)"}, 4, "density_dye", 1 / 400),
    ({"where": "q < 1", "temperature": "temperature / (1 + 3 * q^2)"}, 2, "density", 1.5),
]


@pytest.mark.parametrize(("region", "cells", "name", "mean"), NARROW)
def test_a_profile_a_few_cells_wide_has_its_integral(region, cells, name, mean):
    random = np.random.default_rng(13)
    for grid in GRID | FINE, RING | FINE:
        (x, y), radius = random.uniform(0.4, 0.6, 2), cells / 24
        q = f"(hypot(x - {x}, y - {y}) / {radius})"
        charge = {key: text.replace("q", q) for key, text in region.items()}
        excess = started(STILL, charge, grid=grid).get(name) - (name in STILL)
        exact = mean * PI * radius**2 * (2 * PI * y if "geometry" in grid else 1)
        assert_close((excess * volumes(grid)).sum() / exact, 1, 2e-3)


# Of q = r / R, with their means over the disc. Bounds on them or their slopes fail at its rim.
RIMS = {
    "q < 1 ? exp(-1 / (1 - q^2)) : 0": 0.1484955,
    "sqrt(max(0, 1 - q^2))": 2 / 3,
    "q < 1 ? sqrt(1 - q^2) : 0": 2 / 3,
    "q < 1 ? (1 - q)^1.5 : 0": 8 / 35,
}


def heat_gained(source, cells, time, **groups):
    flow = config(
        STILL, grid={"nx": cells, "ny": cells}, sources={"total_energy": source}, **groups
    )
    flow["boundary"] = dict.fromkeys(["left", "right", "bottom", "top"], "wall")
    totals = Run(flow).initialize().advance(time).summary()["totals"]
    return totals["final"]["energy"] - totals["initial"]["energy"]


@pytest.mark.parametrize("profile", RIMS)
def test_a_profile_with_a_singular_rim_has_its_integral(profile):
    still, moving = (
        re.sub(r"\bq\b", f"(hypot(x - {x}, y - 0.5) / 0.2)", profile) for x in ("0.5", "0.3 - t")
    )
    found = [heat_gained(source, 32, 0.01) / 0.01 for source in (still, moving)]
    dye = started(STILL | {"dye": still}, grid={"nx": 32, "ny": 32}).get("dye")
    assert_close(np.array([*found, dye.mean()]) / (RIMS[profile] * PI * 0.04), 1, 5e-3)
    assert all((dye == image).all() for image in (dye.T, dye[::-1], dye[:, ::-1]))


@pytest.mark.parametrize("slope", [0, 0.37])
def test_a_source_that_moves_along_a_wall_heats_by_its_part_in_the_gas(slope):
    depth = f"(x - 0.513 - {slope} * y)"
    source = f"abs({depth}) < 0.005 && abs(y - 0.2 - t) < 0.1"
    gain = heat_gained(source, 33, 0.05, bodies={"wall": {"where": f"{depth} > 0"}})
    assert_close(gain / (0.005 * 0.2 * 0.05), 1, 5e-3)


def test_only_the_narrow_piece_of_a_region_leaves_its_centres():
    wide, narrow = (f"hypot(x - {x}, y - 0.5) / {r}" for x, r in [(0.3, 0.27), (0.8, 0.1)])
    regions = [
        {"density": "1 + exp(-900 * (x - 0.6)^2)", "pressure": 1},
        {"where": f"{wide} < 1", "density": f"3 - ({wide})^2", "pressure": "1 + 9 * x"},
        {"where": f"{narrow} < 1", "dye": f"1 - ({narrow})^2"},
    ]
    shared, centred = (
        started(*regions, grid=GRID | FINE, initial={"samples": n}).fields() for n in (0, 1)
    )
    x, y = centres(24, 24)
    assert_same(*(f[:, abs(np.hypot(x - 0.3, y - 0.5) - 0.27) > 0.03] for f in (shared, centred)))


@pytest.mark.parametrize("cells", [23, 24])
def test_narrow_regions_that_mirror_each_other_do_so_exactly(cells):
    spots = [f"hypot(x - {x}, y - {y})" for x, y in [(0.5, 0), (-0.5, 0), (0, 0.5), (0, -0.5)]]
    regions = [{"where": f"{r} < 0.3", "pressure": f"1 + 99 * exp(-300 * {r}^2)"} for r in spots]
    grid = {"nx": cells, "ny": cells, "x": [-1, 1], "y": [-1, 1]}
    field = started(STILL, *regions, grid=grid).get("pressure")
    assert all((field == image).all() for image in (field.T, field[::-1], field[:, ::-1]))


@pytest.mark.parametrize(
    ("density", "columns"),
    [
        ("exp(x * y) + max(0, x - 0.43)", [4]),
        ("exp(x * y) + floor(5 * x) + mod(x, 0.65)", [6]),
        ("exp(x * y) + max(2, min(x, 0.43)) + max(random(), 0.5) + floor(3 * random())", []),
        ("1 + mod(43758.5 * sin(x + y / 3 - 0.7), 1)", []),
    ],
)
def test_only_cells_that_a_clip_crosses_leave_their_centres_bits(density, columns):
    shared, centred = (
        started(STILL | {"density": density}, initial={"samples": n}).get("density") for n in (0, 1)
    )
    assert np.flatnonzero((shared != centred).any(0)).tolist() == columns


def test_mass_momentum_and_internal_energy_go_by_shares(compute):
    air = {"density": 1, "velocity_y": 900, "pressure": 1e5}
    helium = {"where": "x < 0.43", "gas": "helium", "density": 0.2, "velocity_y": -700, "dye": 2}
    groups = {"gases": {"air": {}, "helium": {}}, "compute": compute}
    assert (started(air, helium | {"pressure": 1e5}, **groups).get("pressure") == 1e5).all()
    run = started(air, helium | {"pressure": 3e5}, **groups)
    names = ["density", "momentum_y", "density_helium", "density_dye", "energy_per_pressure"]
    expected = np.array([0.76, 588, 0.06, 0.12, 2.2, (0.45 * 3e5 + 1.75e5) / 2.2])
    assert_close(run.fields([*names, "pressure"])[:, 3, 4] / expected, 1, 1e-5)


@pytest.mark.parametrize("density", ["x < 0.43 ? 3 : 1", "1 + 2 * (x < 0.43)", "x >= 0.43 ? 1 : 3"])
def test_a_jump_in_a_formula_is_an_edge(density):
    assert_close(started(STILL | {"density": density}).get("density")[0, 3:6], [3, 1.6, 1], 1e-5)


def test_only_cells_that_an_edge_crosses_leave_their_centres_bits(compute):
    smooth = {"density": "2 + sin(9 * x * y)", "pressure": "exp(x - y)"}
    regions = [
        smooth,
        {"where": "hypot(x - 0.85, y - 0.85) < 0.1", "density": 7},  # hidden by the next
        {"where": "x > 0.7 && y > 0.1 + 0.2", **smooth},  # along faces, to rounding
        {"where": "x < 0.25 && y < 0.2", "velocity_x": "x > 0.55 ? 1 : x^2"},
        {"where": "x == 0.4321 || x - x > 0", "density": 9},
    ]
    shared, centred = (
        started(*regions, initial={"samples": n}, compute=compute).fields() for n in (0, 1)
    )
    assert np.argwhere((shared != centred).any(0)).tolist() == [[0, 2], [1, 2]]


@pytest.mark.parametrize("cells", [15, 16, 50])
@pytest.mark.parametrize("centre", [0, 0.5])
def test_symmetry_is_exact(cells, centre):
    grid = {"nx": cells, "ny": cells} | dict.fromkeys("xy", [centre - 0.5, centre + 0.5])
    x, y = f"(x - {centre})", f"(y - {centre})"
    regions = [
        STILL,
        {"where": f"abs({x}) + abs({y}) < 0.45", "density": 2},
        {"where": f"hypot({x}, {y}) < 0.3", "pressure": 9},
        {"where": f"abs({x}) < 0.25 && abs({y}) < 0.25", "density": "density + 0.1"},
        {"where": f"hypot({x}, {y}) < 0.04", "pressure": f"1 + exp(5 - 9e3 * ({x}^2 + {y}^2))"},
        {"where": f"hypot({x}, {y}) < 0.011", "velocity_x": f"{x} > 0 ? 1 : -1"},
        {"where": f"hypot({x}, {y}) < 0.011", "velocity_y": f"{y} > 0 ? 1 : -1"},
    ]
    density, u, v, energy = started(*regions, grid=grid).fields(CONSERVED)
    for field in density, energy:
        assert all((field == image).all() for image in (field.T, field[::-1], field[:, ::-1]))
    assert (u == v.T).all() and (u == u[::-1]).all() and (u == -u[:, ::-1]).all()


def test_clips_keep_symmetry_exact():
    pyramid = "1 + max(0, 0.17 - max(abs(x - 0.5), abs(y - 0.5)))"
    density = started(STILL | {"density": pyramid}).get("density")
    assert all((density == image).all() for image in (density.T, density[::-1], density[:, ::-1]))


def test_regions_that_read_the_state_see_it_unmixed():
    gases = {"air": {}, "helium": {}}
    air = {"pressure": 1e5, "temperature": "300 + 100 * y"}
    bubble = {"where": "hypot(x - 0.52, y - 0.41) < 0.01", "gas": "helium"}
    run = started(air, bubble, {"where": "fraction_helium > 0.5", "dye": 1}, gases=gases)
    assert_close(run.get("density_dye").sum() / run.get("density_helium").sum(), 1, 1e-5)
    layer = {"where": "abs(temperature - 343) < 1e-4", "dye": "1 / density"}
    assert_close(started(air, layer, gases=gases).get("density_dye").mean() / 2e-6, 1, 2e-3)


def test_the_edge_of_a_tracer_changes_no_bit_of_the_flow(compute):
    flow = [{"density": "exp(x)", "pressure": "exp(y)"}, {"where": "x + y < 0.77", "velocity_x": 1}]
    dye = {"where": "hypot(x - 0.4, y - 0.4) < 0.17", "dye": 1}
    assert_same(*(started(*r, compute=compute).fields() for r in (flow, [*flow, dye])))


def test_random_is_one_draw_a_cell():
    noise = STILL | {"velocity_x": "random()"}
    regions = [noise, {"where": "random() < 0.5", "pressure": 2}, {"where": "x < 0.43", "dye": 1}]
    shared, centred = (started(*regions, initial={"samples": n}).fields(PRIMITIVE) for n in (0, 1))
    assert_same(shared, centred)


def test_shares_lie_over_the_cells_of_a_file_or_a_shock_tube(backend):
    x, y = centres(10, 10)
    with h5py.File("start.h5", "w") as file:
        file["density"] = 1 + x + y
    for initial in {"file": "start.h5", "shock_tube": {}}, {"shock_tube": {"position": 0.41}}:
        groups = {"initial": initial, "compute": {"backend": backend}}
        base = started(**groups).get("density")
        run = started({"where": "x < 0.43", "density": "2 * density"}, **groups)
        assert_close(run.get("density") / base, 1 + np.clip(4.8 - 10 * x, 0, 1), 1e-5)


BALL = {"ball": {"where": "hypot(x - 0.5, y - 0.5) < 0.27"}}


@pytest.mark.parametrize("grid", [GRID, RING], ids=["planar", "axisymmetric"])
def test_a_charge_in_a_cut_cell_has_its_volume(backend, grid):
    groups = {"grid": grid, "compute": {"backend": backend}}
    whole = dyed_volume("hypot(x - 0.785, y - 0.56) < 0.005", bodies=BALL, **groups)
    assert_close(whole / (PI * 25e-6 * (2 * PI * 0.56 if grid is RING else 1)), 1, 2e-3)
    ramp = {"ramp": {"points": [[-1, -1], [2, -1], [2, 0.83], [-1, 0.23]]}}
    half = dyed_volume("hypot(x - 0.55, y - 0.54) < 1e-4", bodies=ramp, **groups)
    assert_close(half / (PI * 5e-9 * (2 * PI * 0.54 if grid is RING else 1)), 1, 2e-3)


@pytest.mark.parametrize("radius", [0.25, 0.27])
def test_no_share_is_taken_across_a_wall(radius):
    assert dyed_volume(f"hypot(x - 0.5, y - 0.5) < {radius}", bodies=BALL) == 0


def dye_in_pieces(run):
    """The values of the cells that no wall splits, and of the others' pieces."""
    dye = run.get("dye")
    run.execute()
    with h5py.File(snapshots()[0]) as file:
        pieces = file["split_cells"]
        dye[tuple(pieces["cell"][()].astype(int).T)] = 0
        return {*dye.flat, *(pieces["density_dye"][()] / pieces["density"][()])}


@pytest.mark.parametrize("slope", [0, 0.37])
def test_a_thin_plate_keeps_two_states_apart(slope):
    height = f"(y - 0.43 - {slope} * x)"
    plate = {"plate": {"where": f"abs({height}) < 1e-3"}}
    run = started(STILL, {"where": f"{height} < 0", "dye": 1}, bodies=plate)
    assert dye_in_pieces(run) == {0, 1}


@pytest.mark.parametrize("grid", [GRID, RING], ids=["planar", "axisymmetric"])
@pytest.mark.parametrize("thickness", [0.008, -0.001], ids=["round a ball", "in a vessel"])
def test_a_thin_layer_on_a_curved_wall_has_its_volume(grid, thickness):
    y, power, unit = (0, 3, 4 / 3 * PI) if grid is RING else (0.5, 2, PI)
    r, within = f"hypot(x - 0.5, y - {y})", "<" if thickness > 0 else ">"
    body = {"wall": {"where": f"{r} {within} 0.29"}}
    found = dyed_volume(f"{r} {within} {0.29 + thickness}", grid, bodies=body)
    assert_close(found / (unit * abs((0.29 + thickness) ** power - 0.29**power)), 1, 2e-3)


def test_a_region_within_a_body_gives_no_share():
    square = {"points": [[0.22, 0.22], [0.87, 0.22], [0.87, 0.87], [0.22, 0.87]]}
    assert dyed_volume("max(abs(x - 0.545), abs(y - 0.545)) < 0.325", bodies={"b": square}) == 0
    # It bulges through faces between two nodes of gas, and across the periodic sides.
    r = "hypot(mod(x + 0.45, 1) - 0.5, y - 0.45)"
    groups = {"boundary": dict.fromkeys(["left", "right"], "periodic")}
    ball = {"where": "hypot(x - 0.05, y - 0.45) < 0.253"}
    assert dyed_volume(f"{r} < 0.25", bodies={"b": ball}, **groups) == 0


@pytest.mark.parametrize("seed", range(4))
def test_a_thin_wall_keeps_two_states_apart_at_its_corner(seed):
    random = np.random.default_rng(seed)
    (x, y), angle = random.uniform(0.4, 0.6, 2), random.uniform(0, 2 * PI)
    cos, sin = np.cos(angle), np.sin(angle)
    bend = [(0, 0), (2, 0), (2, 0.01), (0.01, 0.01), (0.01, 2), (0, 2)]
    wall = {"points": [[x + cos * a - sin * b, y + sin * a + cos * b] for a, b in bend]}
    along, across = (f"({a}) * (x - {x}) + ({b}) * (y - {y})" for a, b in [(cos, sin), (-sin, cos)])
    inside = {"where": f"{along} > 0.005 && {across} > 0.005", "dye": 1}
    assert dye_in_pieces(started(STILL, inside, bodies={"wall": wall})) == {0, 1}


def test_a_charge_in_a_corner_that_the_straight_wall_cuts_off_has_its_area():
    room = {"points": [[-1, -1], [2, -1], [2, 0.22], [0.22, 0.22], [0.22, 2], [-1, 2]]}
    quarter = dyed_volume("hypot(x - 0.22, y - 0.22) < 0.01", bodies={"room": room})
    assert_close(quarter / (PI * 1e-4 / 4), 1, 2e-3)


def test_regions_that_meet_leave_no_gap():
    run = started(STILL | {"where": "x < y"}, STILL | {"where": "x > y", "density": 3})
    assert_close(np.diag(run.get("density")), 2, 1e-5)
    flowinit("--check", "-c", write_config(config(*(STILL | {"where": f"x {s} y"} for s in "<>"))))


@pytest.mark.parametrize(
    "speck",
    [
        {"where": "hypot(x - 0.33, y - 0.72) < 1e-4", "pressure": -1},
        {"where": "x > 0.2", "pressure": "1 - 99 * exp(-(hypot(x - 0.33, y - 0.72) / 0.008)^2)"},
    ],
)
def test_a_bad_speck_is_named_alike_by_a_run_and_by_check(compute, speck):
    flow = config(STILL, speck)
    with pytest.raises(Failure, match=r"regions\[1\].*pressure is -.*cell \(3, 7\)") as error:
        Run(flow, compute=compute).initialize()
    assert error.value.status == BAD_INPUT
    checked = refusal("--check", "-c", write_config(flow))
    assert error.value.message[error.value.message.index("pressure is") :] in checked


def test_the_back_end_and_the_threads_change_no_bit(compute):
    regions = STILL, {"where": "y < 0.5 + 0.2 * sin(9 * x)", "density": "2 + x", "dye": 1}
    regions += ({"where": "abs(y - 256 / 300) < 0.01", "pressure": "2 + cos(300 * y - 256)"},)
    grid = GRID | {"nx": 70, "ny": 300}
    one, other = compute | {"backend": "cpu", "threads": 1}, compute | {"threads": 3}
    assert_same(*(started(*regions, grid=grid, compute=c).fields() for c in (one, other)))


def test_samples_weigh_by_the_radius(compute):
    run = started(STILL | {"density": "y"}, grid=RING, initial={"samples": 4}, compute=compute)
    y = ((np.arange(40) + 0.5) / 40).reshape(10, 4)
    expected = (y * y).sum(1) / y.sum(1)
    assert_close(run.get("density")[:, 0], expected, 8 * EPSILON[compute["precision"]])
