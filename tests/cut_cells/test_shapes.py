"""Bodies that are sharp, thin or close together keep their shapes wherever the grid lies."""

import re

import h5py
import numpy as np
import pytest

from awkward_bodies import random_bodies
from bodies import BLAST, MURMUR, REST, SCHEMES, assert_conserves, flow
from library import Failure, Run
from program import CASES, PRIMITIVE, read_table, snapshots
from reference import assert_close, centres, sides


def case(name, backend="cpu", **groups):
    groups |= {"output": {"images": []}, "compute": {"backend": backend}}
    return Run(CASES / f"{name}.cfg", **groups)


def force_on(run, body):
    force = run.summary()["forces"][body]
    return complex(force["x"], force["y"])


def coefficients_at_mach_2(body, turn, backend):
    """Drag + i lift, with the stream and the body both turned against the grid."""
    along = np.exp(1j * np.radians(turn))
    at = complex(*np.random.default_rng(turn).uniform(0, 1 / 80, 2)) - along / 2
    stream = {"velocity_x": 2 * along.real, "velocity_y": 2 * along.imag}
    run = flow(
        {"wing": body | {"angle": body.get("angle", 0) + turn, "at": [at.real, at.imag]}},
        [stream | {"density": 1.4, "pressure": 1}],
        {"left": "initial", "bottom": "initial"},
        {"nx": 96, "ny": 96, "x": [-0.6, 0.6], "y": [-0.6, 0.6]},
        compute={"backend": backend},
    )
    return force_on(run.initialize().advance(1), "wing") / along / 2.8


@pytest.mark.slow
@pytest.mark.parametrize("turn", [0, 7, 45])
def test_a_diamond_has_the_drag_of_shock_expansion_theory(backend, turn):
    diamond = {"points": [[0, 0], [0.5, 0.025], [1, 0], [0.5, -0.025]]}
    assert_close(coefficients_at_mach_2(diamond, turn, backend).real / 0.00578, 1, 0.01)


PLATES = {
    "sliver": {"points": [[0, 0], [0.5, -0.0005], [1, 0], [0.5, 0.0005]]},
    "line": {"line": [[0, 0], [1, 0]]},
}


@pytest.mark.slow
@pytest.mark.parametrize("turn", [2, 33])
@pytest.mark.parametrize("plate", PLATES)
def test_a_plate_has_the_lift_and_drag_of_that_theory(backend, plate, turn):
    found = coefficients_at_mach_2(PLATES[plate] | {"angle": -2}, turn, backend)
    assert_close([found.real / 0.00282, found.imag / 0.0806], 1, 0.02)


@pytest.mark.gpu
def test_a_wings_lift_does_not_follow_the_grid():
    def lift(shift, degrees):
        run = case("shifted_wing", "cuda", constants={"shift": shift, "turn": np.radians(degrees)})
        return force_on(run.initialize().advance(15), "wing").imag / 0.175

    lifts = [lift(shift, 2) for shift in (0, 0.25, 0.5, 0.75)]
    assert np.ptp(lifts) < 0.06 * np.mean(lifts)
    assert_close([lift(shift, 0) for shift in (0.1, 0.25, 0.4)], 0, 0.007)


def test_crowded_bodies_in_still_air_feel_no_false_force(backend):
    run = case("crowded_bodies", backend).execute()
    forces = [force_on(run, body) for body in "abcd"]
    assert_close(np.abs(np.subtract(forces, [0, 0, 41000, -41000])) / 1e5, 0, 1e-14)


@pytest.mark.slow
def test_the_heat_flux_on_oblong_cells_converges(backend):
    for cells, bound in (16, 0.05), (32, 0.025):
        case("oblong_cells", backend, grid={"nx": 8 * cells, "ny": cells}).execute()
        heat_flux = read_table("out/oblong_cells_inner_surface.csv")["heat_flux"]
        assert_close(heat_flux / -0.07493, 1, bound)


@pytest.mark.parametrize("rows", [8, 12])
def test_the_heat_flux_on_oblong_cells_is_right_where_pools_crowd(backend, rows):
    case("oblong_cells", backend, grid={"nx": 8 * rows, "ny": rows}).execute()
    heat_flux = read_table("out/oblong_cells_outer_surface.csv")["heat_flux"]
    assert_close(heat_flux / (0.07493 * 0.4 / 0.9), 1, 0.1)


def test_a_mirrored_flow_has_mirrored_forces(backend):
    def forces(sign):
        bodies = {
            "wedge": {"points": [[0.2, sign * 0.11], [0.83, sign * -0.07], [0.3, sign * 0.16]]},
            "plate": {"line": [[0.31, sign * -0.2], [0.6, sign * -0.33], [0.77, sign * -0.3]]},
            "rod": {"where": f"hypot(x - 0.6, y - {sign * 0.3}) < 0.11"},
        }
        stream = [REST | {"velocity_x": 1.1, "velocity_y": sign * 0.2}]
        grid = {"nx": 37, "ny": 29, "y": [-0.5, 0.5]}
        run = flow(bodies, stream, {"left": "initial"}, grid, compute={"backend": backend})
        run.initialize().advance(0.5)
        return np.array([force_on(run, body) for body in bodies])

    assert_close(np.abs(forces(1) - forces(-1).conj()), 0, 1e-11)


AREAS = {
    "abs(x - 0.513) / 0.3 + abs(y - 0.477) / 0.004 < 1": 2 * 0.3 * 0.004,
    "abs(x - 0.51 - 0.3 * y) < 1e-4 && abs(y - 0.5) < 0.33": 2e-4 * 0.66,
    "x > 0.21 && y > 0.33 && y < 0.33 + 0.1 * (0.8 - x)": 0.1 * 0.59**2 / 2,
    "(x < 0.53 && y < 0.21) || (x > 0.53 && y < 0.43)": 0.53 * 0.21 + 0.47 * 0.43,
}


@pytest.mark.parametrize("cells", [(23, 23), (160, 20)])
@pytest.mark.parametrize("where", AREAS)
def test_a_formula_keeps_its_corners(where, cells):
    grid = {"nx": cells[0], "ny": cells[1], "y": [0, 1]}
    run = flow({"a": {"where": where}}, [REST | {"density": 1}], grid=grid).initialize()
    assert_close((1 - run.summary()["totals"]["initial"]["mass"]) / AREAS[where], 1, 1e-6)
    assert "warning" not in run.summary()


def partition(kind, slope):
    """A wall across the box, and how far a point lies to the right of it."""
    beyond = f"(x - 0.51 - {slope} * (y - 0.5))"
    line = {"line": [[0.51 + slope * (y - 0.5), y] for y in (-0.1, 1.1)]}
    return {"wall": line if kind == "line" else {"where": f"abs({beyond}) < 0.002"}}, beyond


@pytest.mark.parametrize("slope", [0, 0.24, 0.8])
@pytest.mark.parametrize("kind", ["line", "formula"])
def test_no_blast_passes_a_thin_wall(backend, kind, slope):
    wall, beyond = partition(kind, slope)
    regions = [REST, {"where": f"{beyond} < -0.1", "pressure": 20}]
    run = flow(wall, regions, compute={"backend": backend}).initialize().advance(0.5)
    x, y = centres(32, 32)
    assert_close(run.get("pressure")[x > 0.545 + slope * (y - 0.5)], 0.7, 1e-14)
    assert_conserves(run, 1e-14)


def chambers(**groups):
    wall, beyond = partition("line", 0.37)
    return flow(wall, [REST, {"where": f"{beyond} < 0", "density": 3, "pressure": 10}], **groups)


def test_a_probe_on_a_wall_reads_its_own_side(backend):
    case("probe_on_wall", backend).execute()
    assert_close(read_table("out/probe_on_wall_probes.csv")["face_pressure"], 10, 1e-13)
    probes = {
        name: {"at": [0.51 + gap, 0.5], "show": ["pressure"]}
        for name, gap in (("west", -1e-5), ("east", 1e-5))
    }
    groups = {"solver": {"end_time": 0.05}, "compute": {"backend": backend}}
    chambers(output={"probes": probes}, **groups).execute()
    table = read_table("out/flow_probes.csv")
    assert_close(table["west_pressure"], 10, 1e-13)
    assert_close(table["east_pressure"], 0.7, 1e-13)


def test_no_derivative_reads_through_a_wall(backend):
    plate = {"plate": {"line": [[-1, 0.51], [2, 0.51]]}}
    layers = [REST | {"velocity_x": "y < 0.51 ? 1 : -2"}]
    run = flow(
        plate,
        layers,
        sides("periodic", "wall"),
        output={"history": {"spin": {"max": "abs(vorticity)"}}},
        solver={"end_time": 0.05},
        compute={"backend": backend},
    )
    run.execute()
    assert_close(read_table("out/flow_history.csv")["spin"], 0, 1e-11)


TIGHT_PLACES = {
    "acute corner": "abs(y - 0.51) > 0.3 * (x - 0.22)",
    "viscous slot": "abs(y - 0.5) > 0.02",
}


@pytest.mark.parametrize("place", TIGHT_PLACES)
def test_a_tight_place_has_its_derivatives(backend, place):
    extremes = {name: {name: "divergence"} for name in ("min", "max")}
    flow(
        {"a": {"where": TIGHT_PLACES[place]}},
        [REST | {"velocity_x": "0.3 * x"}],
        gas={"viscosity": 0.01},
        output={"history": extremes},
        solver={"end_time": 0},
        compute={"backend": backend},
    ).execute()
    history = read_table("out/flow_history.csv")
    assert_close([history["min"], history["max"]], 0.3, 0.003)


def test_a_state_that_is_set_keeps_the_sides_of_a_wall_apart(backend):
    run = chambers(compute={"backend": backend}).initialize()
    run.set("pressure", 1.01 * run.get("pressure")).advance(0.05)
    assert_close(run.fields(PRIMITIVE[1:3]), 0, 1e-12)
    assert_close(force_on(run, "wall").real, 1.01 * 9.3, 1e-11)


def test_a_snapshot_holds_each_piece_of_a_split_cell():
    chambers().execute()
    with h5py.File(snapshots()[0]) as file:
        pieces = {name: values[()] for name, values in file["split_cells"].items()}
        mean = file["density"][()].reshape(32, 32)
    share, x, y = pieces["share_x_y"].T
    assert len(share) >= 64
    assert_close(pieces["density"], np.where(x < 0.51 + 0.37 * (y - 0.5), 3, 1.3), 1e-14)
    mass = np.zeros((32, 32))
    np.add.at(mass, tuple(pieces["cell"].astype(int).T), share * pieces["density"])
    assert_close(mass[mass > 0], mean[mass > 0], 1e-14)


def test_a_speck_is_refused_by_its_place_with_a_grid_that_would_do():
    with pytest.raises(Failure, match=r"bodies\.screen.*\(1\.0") as refusal:
        case("small_rods").initialize()
    nx, ny = map(int, re.search(r"(\d+) x (\d+) cells", str(refusal.value)).groups())
    run = case("small_rods", grid={"nx": nx, "ny": ny}).initialize()
    gas = 2 - np.pi * (16 * 0.012**2 + 0.05**2)
    assert_close(run.summary()["totals"]["initial"]["mass"] / 1.4, gas, 1e-3)


def test_a_tracer_is_of_second_order_in_cut_cells(backend):
    def errors(cells):
        wave = "0.5 + 0.3 * sin(3 * (x + 0.37 * y - 1.1369 * t))"
        stream = [REST | {"velocity_x": 1, "velocity_y": 0.37, "dye": wave}]
        run = flow(
            {"ramp": {"where": "y < 0.11 + 0.37 * x"}},
            [stream[0] | {"dye": wave.replace("* t)", "* 0)")}],
            {"left": stream},
            {"nx": cells, "ny": cells},
            tracers={"dye": {}},
            solver={"end_time": 0.5},
            compute={"backend": backend},
        )
        x, y = centres(16 * cells, 16 * cells)
        is_gas = y > 0.11 + 0.37 * x
        exact = is_gas * (0.5 + 0.3 * np.sin(3 * (x + 0.37 * y - 1.1369 * 0.5)))
        share, dye = (a.reshape(cells, 16, cells, 16).mean((1, 3)) for a in (is_gas, exact))
        error = np.abs(run.execute().get("dye") * share - dye)
        error, share = (a[: 4 * cells // 5, : 3 * cells // 5] for a in (error, share))  # no outflow
        return np.array([error.mean(), error[(share > 0) & (share < 1)].mean()])

    overall, at_wall = np.log2(errors(20) / errors(80)) / 2
    assert overall > 1.8 and at_wall > 1.25  # cut cells with no slopes give 1


@pytest.mark.slow
@pytest.mark.parametrize("scheme, radius", [("weno5", 1.5), ("muscl", 0.9)])
def test_noise_does_not_grow_beside_a_small_body(backend, scheme, radius):
    disc = {"a": {"where": f"hypot(16 * x - 8.2, 16 * y - 7.9) < {radius}"}}
    noise = [REST | dict.fromkeys(["velocity_x", "velocity_y"], "1e-4 * (random() - 0.5)")]
    groups = {"solver": {"scheme": scheme}, "compute": {"backend": backend}}
    run = flow(disc, noise, sides("periodic", "wall"), {"nx": 16, "ny": 16}, **groups).initialize()
    early, late = (np.linalg.norm(run.advance(t).fields(PRIMITIVE[1:3])) for t in (100, 500))
    assert late < 1.1 * early


@pytest.mark.sweep
@pytest.mark.slow
@pytest.mark.parametrize("batch", range(4))
def test_random_placements(backend, batch):
    for seed in range(50 * batch, 50 * (batch + 1)):
        rng = np.random.default_rng(seed)
        bodies, boundary = random_bodies(rng), sides(*rng.choice(["wall", "periodic"], 2))
        grid = {"nx": 24, "ny": int(rng.choice([24, 24, 72])), "y": [0, 1]}
        groups = {"solver": {"scheme": SCHEMES[seed % 4 == 0]}, "compute": {"backend": backend}}
        run = flow(bodies, BLAST, boundary, grid, **groups).initialize().advance(0.15)
        assert_conserves(run, 1e-14)
        assert run.summary()["recoveries"] == 0, seed
        run = flow(bodies, MURMUR, boundary, grid, **groups).initialize()
        at_start = np.linalg.norm(run.fields(PRIMITIVE[1:3]))
        assert np.linalg.norm(run.advance(1.5).fields(PRIMITIVE[1:3])) < at_start, seed
