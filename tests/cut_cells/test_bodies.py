"""Flow round bodies, against exact solutions and what must be conserved."""

import h5py
import numpy as np
import pytest

from bodies import BLAST, DISC, REST, SCHEMES, SHAPES, assert_conserves, flow
from library import Failure, Run
from program import CONSERVED, PRIMITIVE, attribute, read_table, snapshots
from reference import EPSILON, assert_close, assert_same, centres, sides


def solid_of(run):
    run.execute()
    with h5py.File(snapshots()[-1]) as file:
        return file["solid"][()]


@pytest.mark.slow
@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("shape", SHAPES)
def test_gas_at_rest_stays_so(compute, shape, scheme):
    run = flow(SHAPES[shape], [REST], solver={"scheme": scheme}, compute=compute)
    at_start = run.initialize().fields()
    assert_close(run.advance(2).fields(), at_start, 64 * EPSILON[compute["precision"]])


@pytest.mark.sweep
@pytest.mark.slow
@pytest.mark.parametrize("kind", ["wall", "periodic"])
@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("shape", SHAPES)
def test_a_blast_keeps_its_mass_and_energy_at_the_full_step(compute, shape, scheme, kind):
    groups = {"solver": {"scheme": scheme}, "compute": compute}
    run = flow(SHAPES[shape], BLAST, sides(kind, kind), **groups).initialize().advance(0.5)
    assert_conserves(run, 64 * EPSILON[compute["precision"]])
    without = flow({}, BLAST, sides(kind, kind), **groups).initialize().advance(0.5)
    assert run.summary()["recoveries"] == 0
    assert run.summary()["steps"] < 1.4 * without.summary()["steps"]


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("speed", [0.5, 3])
def test_a_stream_along_a_slanted_wall_stays_uniform(backend, speed, scheme):
    stream = [REST | {"velocity_x": speed, "velocity_y": 0.37 * speed}]
    groups = {"solver": {"scheme": scheme}, "compute": {"backend": backend}}
    ramp = {"ramp": {"where": "y < 0.11 + 0.37 * x"}}
    run = flow(ramp, stream, sides("initial", "initial"), **groups).initialize()
    at_start = run.fields()
    assert_close(run.advance(1).fields(), at_start, 1e-11)


def test_the_solid_share_totals_and_buoyancy_are_those_of_the_shape(backend):
    triangle = {"a": {"points": [[0.25, 0.25], [0.75, 0.25], [0.25, 0.625]]}}
    layer = [{"density": 2, "pressure": "9 - 2 * 1.5 * y"}]
    groups = {"gravity": {"y": -1.5}, "solver": {"end_time": 0.2}, "compute": {"backend": backend}}
    run = flow(triangle, layer, **groups)
    area = 0.5 * 0.5 * 0.375
    assert_close(solid_of(run).mean(), area, 1e-13)
    assert_close(run.summary()["totals"]["final"]["mass"], 2 * (1 - area), 1e-13)
    assert_close(list(run.summary()["forces"]["a"].values()), [0, 2 * 1.5 * area], 1e-11)
    assert_close(read_table("out/flow_history.csv")["a_force_y"], 2 * 1.5 * area, 1e-11)
    assert_close(run.fields(PRIMITIVE[1:3]), 0, 1e-12)
    assert attribute(snapshots()[-1], "format_version") == 3


def test_the_filter_and_the_norms_leave_solid_cells_out(backend):
    regions = [REST, {"where": "hypot(x - 0.52, y - 0.47) < 0.15", "density": 50}]
    groups = {"filter": {"passes": 9}, "exact": {"density": 1.3}, "compute": {"backend": backend}}
    run = flow(SHAPES["disc"], regions, **groups).execute()
    assert_close(run.summary()["error"]["density"]["linf"], 0, 1e-15)
    run = flow(SHAPES["disc"], [REST | {"density": "1 + random()"}], **groups).initialize()
    mass = run.summary()["totals"]["initial"]["mass"]
    assert_close(run.filter().summary()["totals"]["final"]["mass"], mass, 1e-14)


def supersonic_vortex(cells, scheme, backend):
    density = "(1 + 0.2 * 2.25^2 * (1 - 1 / max(0.8, x^2 + y^2)))^2.5"
    state = {"density": density, "pressure": f"({density})^gamma / gamma"}
    state |= {"velocity_x": "2.25 * y / (x^2 + y^2)", "velocity_y": "-2.25 * x / (x^2 + y^2)"}
    run = flow(
        {"inner": {"where": "hypot(x, y) < 1"}, "outer": {"where": "hypot(x, y) > 1.384"}},
        [state],
        {"left": [state], "bottom": [state], "right": "wall", "top": "wall"},
        {"nx": cells, "ny": cells, "x": [0, 1.43], "y": [0, 1.43]},
        exact={"density": density},
        solver={"end_time": 3, "scheme": scheme},
        compute={"backend": backend},
    )
    return run.execute().summary()["error"]["density"]["l1"]


@pytest.mark.slow
@pytest.mark.parametrize("scheme", SCHEMES)
def test_the_supersonic_vortex_converges(backend, scheme):
    errors = [supersonic_vortex(cells, scheme, backend) for cells in (27, 54, 108)]
    orders = -np.diff(np.log2(errors))
    assert orders.min() >= 1.7 and orders.mean() >= 1.8


def shipped(name, nx, ny, backend, **groups):
    groups |= {"output": {"images": []}, "compute": {"backend": backend}}
    return Run(f"{name}.cfg", grid={"nx": nx, "ny": ny}, **groups).execute()


@pytest.mark.slow
@pytest.mark.parametrize(
    "name, pressure, angle", [("wedge", 2.19465, 45.344), ("cone", 1.91153, 37.796)]
)
def test_the_wedge_and_the_cone(backend, name, pressure, angle):
    run = shipped(name, 150, {"wedge": 150, "cone": 100}[name], backend)
    surface = read_table(f"out/{name}_{name}_surface.csv")
    assert_close(surface["pressure"][surface["x"] > 0.4] / pressure, 1, 0.01)
    x, y = centres(150, 100, (-0.25, 1.25))
    behind = 1 + 2.8 / 2.4 * (4 * np.sin(np.radians(angle)) ** 2 - 1)
    rows = slice(40, 85)
    halfway, fronts = (1 + behind) / 2, []
    for row in run.get("pressure")[rows]:
        first = np.argmax(row > halfway)
        fronts.append(np.interp(halfway, row[first - 1 : first + 1], x[0, first - 1 : first + 1]))
    slope = np.polyfit(y[rows, 0], fronts, 1)[0]
    assert_close(np.degrees(np.arctan2(1, slope)), angle, 0.5)


@pytest.mark.slow
def test_the_cylinder_at_mach_6(backend):
    run = shipped("cylinder", 120, 120, backend)
    assert_close(
        read_table("out/cylinder_cylinder_surface.csv")["pressure"].max() / 46.815, 1, 0.02
    )
    behind = 1 + 2.8 / 2.4 * 35
    shocked = np.clip((run.get("pressure")[0, :30] - 1) / (behind - 1), 0, 1)
    assert_close(shocked.sum() / 30 / 0.4395, 1, 0.05)


def test_a_body_comes_in_again_at_a_periodic_side(backend):
    def ended(shift):
        disc = {"a": {"where": f"hypot(x - {0.5 + shift}, y - {0.5 + shift}) < 0.2"}}
        stream = [REST | {"velocity_x": 1, "velocity_y": 0.3}]
        run = flow(disc, stream, sides("periodic", "periodic"), compute={"backend": backend})
        return run.initialize().advance(0.3).fields(CONSERVED)

    assert_close(ended(0.5), np.roll(ended(0), 16, (1, 2)), 1e-10)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_restart_has_the_same_bits(compute, scheme):
    bodies = SHAPES["overlapping"] | SHAPES["line"]
    groups = {"solver": {"scheme": scheme, "end_time": 0.2}, "compute": compute}
    whole = flow(bodies, BLAST, output={"interval": 0.1}, **groups).execute()
    again = flow(
        bodies,
        BLAST,
        restart=snapshots()[1],
        output={"directory": "again", "interval": 0.1},
        **groups,
    ).execute()
    assert_same(again.fields(), whole.fields())
    assert again.summary()["forces"] == whole.summary()["forces"]


def test_the_surface_table_follows_a_hollow_outline():
    bean = {"a": {"where": "hypot(x - 0.5, y - 0.5) < 0.35 && hypot(x - 0.7, y - 0.5) > 0.25"}}
    run = flow(bean, [REST], grid={"nx": 64, "ny": 64})
    area = solid_of(run).mean()
    x, y = (read_table("out/flow_a_surface.csv")[axis] for axis in "xy")
    assert np.hypot(np.diff(x), np.diff(y)).max() < 2.5 / 64
    assert_close((x * np.roll(y, -1) - y * np.roll(x, -1)).sum() / 2 / area, 1, 0.01)


@pytest.mark.parametrize("weights", [[1] * 9, [1] * 49])
@pytest.mark.parametrize("kind", ["wall", "periodic"])
def test_the_filter_passes_through_no_wall(backend, kind, weights):
    plate = {"plate": {"where": "abs(x - 0.5) < 0.02"}}
    groups = {"filter": {"passes": 5, "weights": weights}, "compute": {"backend": backend}}
    regions = [REST, {"where": "x < 0.5", "pressure": 10}]
    run = flow(plate, regions, sides("wall", kind), {"nx": 32, "ny": 8}, **groups).initialize()
    at_start = run.fields()
    assert_same(run.filter().fields(), at_start)


def test_a_restart_may_change_a_wall_but_no_shape():
    groups = {"gas": {"viscosity": 0.01}, "solver": {"end_time": 0.01}}
    flow(SHAPES["disc"], BLAST, **groups).execute()
    flow({"a": DISC | {"temperature": 2}}, BLAST, restart=snapshots()[0], **groups)
    with pytest.raises(Failure, match="other bodies; it differs in bodies.a.where"):
        flow({"a": {"where": "x < 0.2"}}, BLAST, restart=snapshots()[0], **groups)
