"""Open sides, beyond which the world goes on."""

import h5py
import numpy as np
import pytest

from bodies import MURMUR, REST, SCHEMES
from grids import STILL, flow
from library import Failure, Run
from program import CASES, CONSERVED, PRIMITIVE, read_table, snapshots
from reference import assert_close, assert_same, sides

LOCAL = [{"type": "open", "where": 1}]


def case(name, backend, **groups):
    return Run(CASES / f"{name}.cfg", compute={"backend": backend}, **groups)


@pytest.mark.slow
def test_air_in_a_duct_stays_at_rest(backend):
    run = case("still_duct", backend).initialize().advance(0.02)
    assert_close(run.fields(PRIMITIVE[1:3]), 0, 1e-10)


@pytest.mark.slow
def test_a_stream_past_a_cylinder_lives_on(backend):
    case("stream_dies", backend, grid={"nx": 48, "ny": 32}).execute()
    probe = read_table("out/stream_dies_probes.csv")
    assert_close(probe["ahead_velocity_x"][probe["time"] > 15], 0.2875, 0.0125)


def test_a_vortex_leaves(backend):
    case("vortex_leaves", backend).execute()
    peak = read_table("out/vortex_leaves_history.csv")["peak"]
    assert peak.max() < 1.05 * peak[0] and peak[-1] < 0.15 * peak[0]


@pytest.mark.parametrize("side", ["open", LOCAL])
def test_no_cold_layer_forms(backend, side):
    run = case("cold_exit", backend, boundary={"right": side}).initialize().advance(5)
    assert_close((run.get("pressure") / run.get("density"))[0, -20:], 1 + 0.0035e-3, 0.0005e-3)


@pytest.mark.slow
@pytest.mark.parametrize("side, bound", [("open", 0.05), (LOCAL, 0.1)])
def test_a_boundary_layer_leaves_with_its_friction(backend, side, bound):
    grid = {"nx": 25, "ny": 24, "y": [0, 0.3]}
    case("layer_leaves", backend, grid=grid, boundary={"right": side}).execute()
    table = read_table("out/layer_leaves_bottom_surface.csv")
    blasius = 0.332 * 0.3**2 / np.sqrt(2000 * table["x"])
    assert_close((table["shear_stress"] / blasius)[table["x"] > 0.5], 1.04, bound)


def greatest_rms_error(start, cells, times, backend):
    """Against a grid with twice the unit square's width round it."""
    wide = [-2, 3] if cells[1] > 1 else [0, 1]
    grids = (
        {"nx": cells[0], "ny": cells[1], "y": [0, 1]},
        {"nx": 5 * cells[0], "x": [-2, 3], "ny": cells[1] * (wide[1] - wide[0]), "y": wide},
    )
    own, far = (flow(grid, start, compute={"backend": backend}).initialize() for grid in grids)
    inside = np.s_[-wide[0] * cells[1] : (1 - wide[0]) * cells[1], 2 * cells[0] : 3 * cells[0]]
    differences = [
        own.advance(t).get("pressure") - far.advance(t).get("pressure")[inside] for t in times
    ]
    return np.sqrt(np.square(differences).mean((1, 2))).max()


SOD = [STILL, {"where": "x > 0.5", "density": 0.125, "pressure": 0.1}]
CHARGE = [STILL, {"where": "hypot(x - 0.5, y - 0.5) < 0.05", "density": 10, "pressure": 100}]
QUADRANTS = [
    {"density": 0.8, "pressure": 1},
    {"where": "x > 0.5 && y > 0.5", "density": 0.5313, "pressure": 0.4},
    {"where": "x < 0.5 && y > 0.5", "density": 1, "velocity_x": 0.7276},
    {"where": "x > 0.5 && y < 0.5", "density": 1, "velocity_y": 0.7276},
]


@pytest.mark.slow
@pytest.mark.parametrize(
    "start, cells, end, bound",
    [(SOD, (128, 1), 2, 0.002), (CHARGE, (50, 50), 1.5, 0.01), (QUADRANTS, (64, 64), 1, 0.002)],
)
def test_waves_leave_as_on_a_far_larger_grid(backend, start, cells, end, bound):
    assert greatest_rms_error(start, cells, np.linspace(0, end, 16)[1:], backend) < bound


@pytest.mark.parametrize("shape", [{"where": "y > 0.263"}, {"line": [[-1, 0.263], [2, 0.263]]}])
def test_a_duct_goes_on_and_returns_no_echo(backend, shape):
    pulse = [STILL | {"pressure": "1 + 0.01 * exp(-100 * (x - 0.5)^2) * (y < 0.263)"}]
    grid = {"nx": 50, "ny": 20}
    run = flow(grid, pulse, {"bottom": "wall"}, bodies={"a": shape}, compute={"backend": backend})
    assert_close(run.initialize().advance(1.5).get("pressure")[:13], 1, 2e-4)


def test_forces_and_surfaces_count_only_the_domain(backend):
    ramp = {"a": {"points": [[0.5, 0], [1, 0], [1, 0.25]]}}
    groups = {"bodies": ramp, "solver": {"end_time": 0.1}, "compute": {"backend": backend}}
    run = flow({"nx": 21, "ny": 21}, [REST], **groups).execute()
    force, table = run.summary()["forces"]["a"], read_table("out/flow_a_surface.csv")
    assert_close([force["x"], force["y"]], [0.7 * 0.25, -0.7 * 0.5], 1e-13)
    assert_close(table["area"].sum(), np.hypot(0.5, 0.25), 1e-13)
    assert_close(run.summary()["totals"]["final"]["mass"], 1.3 * (1 - 0.0625), 1e-13)


def test_gas_beyond_starts_in_the_given_state(backend):
    """It is then the other half of Sod's tube."""
    groups = {"compute": {"backend": backend}}
    far = {"right": {"type": "open", "density": 0.125, "pressure": 0.1}}
    half = flow({"nx": 100, "ny": 3, "x": [0, 0.5]}, boundary=far, **groups).initialize()
    whole = flow({"nx": 200, "ny": 1}, SOD, **groups).initialize()
    assert_close(
        half.advance(0.2).get("density")[1], whole.advance(0.2).get("density")[0, :100], 0.01
    )


def test_a_bad_state_beyond_is_refused_by_its_side():
    far = {"top": {"type": "open", "density": "0.5 - x", "pressure": 1}}
    with pytest.raises(Failure, match="boundary.top"):
        flow({"nx": 8, "ny": 8}, boundary=far).initialize()


def test_sources_go_on_as_they_are_at_the_side(backend):
    """A heating that fills the domain fills the margins too, so no gas flows out."""
    sources = {"total_energy": "x >= 0 && x <= 1 && y >= 0 && y <= 1 ? 2 : 0"}
    run = flow({"nx": 12, "ny": 9, "y": [0, 1]}, sources=sources, compute={"backend": backend})
    assert_close(run.initialize().advance(0.5).get("pressure"), 1.4, 1e-13)


def test_idle_margins_change_no_bit_and_wake_with_the_state(backend):
    groups = {"solver": {"end_time": 0.4}, "compute": {"backend": backend}}
    grid = {"nx": 24, "ny": 10}
    idle = flow(grid, SOD, **groups).execute()
    with h5py.File(snapshots()[-1]) as file:
        assert set(file["open_margins"]) == {"left", "right"}
    awake = flow(grid, SOD, sources={"density": "y > 5"}, **groups).initialize().advance(0.4)
    assert_same(idle.fields(), awake.fields())
    for run in (idle, awake):
        pressure = run.get("pressure")
        pressure[3:5, 10:12] *= 3
        run.set("pressure", pressure).advance(1)
    # Setting a field rounds the edge cells, and only margins that wake start from those.
    assert_close(idle.fields(), awake.fields(), 1e-13)


def test_a_long_strip_has_no_idle_margins_and_refuses_a_state_that_needs_them():
    run = Run({"grid": {"nx": 50000, "ny": 2}}).initialize()
    with pytest.raises(Failure, match="varies along y"):
        run.set_state(
            ("density", np.ones((2, 50000)) + [[0], [1]]), ("pressure", np.ones((2, 50000)))
        ).advance(1e-4)


def test_a_set_state_starts_the_gas_beyond_anew_only_if_it_changes_the_edge(compute):
    def later(change):
        run = flow({"nx": 20, "ny": 20}, CHARGE, compute=compute).initialize().advance(0.3)
        return change(run).advance(0.6).fields(PRIMITIVE)

    def calm(run):
        return run.set_state(
            *((name, np.full((20, 20), v)) for name, v in zip(PRIMITIVE, (2, 0, 0, 3), strict=True))
        )

    assert_close(
        later(lambda run: run.set("pressure", run.get("pressure"))), later(lambda run: run), 1e-4
    )
    assert_close(later(calm) - np.reshape([2, 0, 0, 3], (4, 1, 1)), 0, 1e-6)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_restart_keeps_the_bits_of_a_plate_that_goes_on(compute, scheme):
    plate = {"a": {"line": [[-0.2, 0.3], [0.6, 0.52], [0.57, 1.3]]}}
    groups = {"solver": {"end_time": 0.4, "scheme": scheme}, "output": {"interval": 0.2}}
    whole = flow({"nx": 14, "ny": 13}, CHARGE, bodies=plate, compute=compute, **groups).execute()
    with h5py.File(snapshots()[1]) as file:
        cells = file["split_cells/cell"][()]
        assert cells.min() >= 0 and cells.max() < 14 and "split_cells" in file["open_margins"]
    config = {"grid": {"nx": 14, "ny": 13}, "initial": {"regions": CHARGE}, "bodies": plate}
    again = Run(config | groups, snapshots()[1], compute=compute, output={"directory": "again"})
    assert_same(again.execute().fields(CONSERVED), whole.fields(CONSERVED))


def test_gases_on_the_two_faces_of_a_plate_go_on_apart(backend):
    halves = [STILL, {"where": "y > 0.3 + 0.2 * x", "pressure": 3, "density": 2}]
    plate = {"a": {"line": [[0, 0.3], [1, 0.5]]}}
    run = flow({"nx": 13, "ny": 13}, halves, bodies=plate, compute={"backend": backend})
    assert_close(run.initialize().advance(1).fields(PRIMITIVE[1:3]), 0, 1e-9)


@pytest.mark.slow
@pytest.mark.parametrize("speed", [0, 0.1])
def test_noise_fades(backend, speed):
    start = [MURMUR[0] | {"velocity_x": f"{speed} + 1e-9 * (random() - 0.5)"}]
    run = flow({"nx": 16, "ny": 16}, start, compute={"backend": backend}).initialize().advance(60)
    assert_close(run.get("velocity_x"), speed, 1e-9)


@pytest.mark.slow
@pytest.mark.parametrize("passes", [0, 3])
def test_noise_at_the_edge_becomes_no_wind(compute, passes):
    noise = "0.02 * (random() - 0.5)"
    start = [STILL | {"velocity_x": f"0.5 + {noise}", "velocity_y": noise}]
    run = flow({"nx": 23, "ny": 12}, start, filter={"passes": passes}, compute=compute)
    assert run.initialize().filter().get("velocity_y").max() > 1e-3
    assert_close(run.advance(20).fields(PRIMITIVE) - np.reshape([1, 0.5, 0, 1], (4, 1, 1)), 0, 2e-5)


def test_a_noisy_layer_comes_in_as_the_filter_left_it(backend):
    def inflow(noise):
        start = [STILL | {"velocity_x": f"(y > 0.3 ? 3 : 2) + {noise} * (random() - 0.5)"}]
        run = flow({"nx": 16, "ny": 9}, start, filter={"passes": 4}, compute={"backend": backend})
        return run.initialize().filter().advance(2).get("velocity_x")

    assert_close(inflow(0.1), inflow(0), 1e-6)


@pytest.mark.parametrize("bodies", [{}, {"a": {"line": [[-0.2, 0.3], [0.6, 0.52]]}}])
def test_a_restart_from_a_noisy_start_keeps_its_bits(compute, bodies):
    start = {"regions": [STILL | {"velocity_x": "0.3 + 0.1 * random()"}]}
    config = {"grid": {"nx": 11, "ny": 9}, "initial": start, "bodies": bodies, "compute": compute}
    whole = Run(config, solver={"end_time": 0.3}).execute()
    again = Run(config, snapshots()[0], solver={"end_time": 0.3}, output={"directory": "again"})
    assert_same(again.execute().fields(CONSERVED), whole.fields(CONSERVED))


STREAM = [{"density": 1.4, "pressure": 1, "velocity_x": 0.4}]
ROD = {"bodies": {"a": {"where": "hypot(x - 0.5, y - 0.5) < 0.2"}}, "gas": {"viscosity": 0.02}}


@pytest.mark.slow
@pytest.mark.parametrize("cells, bound", [(15, 2e-3), (22, 0.02)])
def test_a_snapshot_as_the_start_brings_its_free_stream(backend, cells, bound):
    def drag(cells, initial, end, folder):
        groups = {"solver": {"end_time": end}, "output": {"directory": folder}}
        config = ROD | {"grid": {"nx": cells, "ny": cells}, "initial": initial} | groups
        return Run(config, compute={"backend": backend}).execute().summary()["forces"]["a"]["x"]

    drag(15, {"regions": STREAM}, 10, "out")
    continued = drag(cells, {"file": str(snapshots()[-1])}, 10, "later")
    assert_close(continued / drag(cells, {"regions": STREAM}, 20, "whole"), 1, bound)


def test_regions_act_on_the_gas_beyond_a_snapshot(backend):
    """Sod's shock has left, but the gas far to the right is still at rest, with its own dye."""
    groups = {"grid": {"nx": 50, "ny": 1}, "compute": {"backend": backend}}
    start = {"regions": [SOD[0], SOD[1] | {"dye": 2}]}
    Run(groups | {"tracers": {"dye": {}}, "initial": start, "solver": {"end_time": 0.8}}).execute()
    start = {"file": str(snapshots()[-1]), "regions": [{"velocity_x": "velocity_x + 1", "ink": 3}]}
    Run(groups | {"tracers": {"ink": {}, "dye": {}}, "initial": start, "name": "next"}).execute()
    with h5py.File("out/next_000000.vtkhdf") as file:
        farthest = file["open_margins/right"][:, 0, -1]
    assert_close(farthest, 0.125 * np.array([1, 1, 0, 2.5, 3, 2]), 1e-13)


def test_a_set_state_at_the_start_replaces_the_gas_beyond_a_noisy_one(backend):
    start = [STILL | {"velocity_x": "random()"}]
    run = flow({"nx": 9, "ny": 8}, start, compute={"backend": backend})
    calm = np.reshape([2, 0, 0, 3], (4, 1, 1)) * np.ones((8, 9))
    assert_close(run.initialize(calm).advance(1).fields(PRIMITIVE), calm, 1e-13)


def test_what_no_segment_covers_is_open(backend):
    jet = {"where": "abs(y - 0.5) < 0.1", "density": 1, "pressure": 1, "velocity_x": 0.5}
    run = flow({"nx": 24, "ny": 24}, boundary={"left": jet}, compute={"backend": backend})
    assert_close(run.initialize().advance(10).get("pressure"), 1, 0.05)


@pytest.mark.parametrize("speed, warns", [(0.3, True), (3, False)])
def test_a_named_outflow_warns_of_slow_gas(speed, warns):
    stream = [{"density": 1, "pressure": "1 / gamma", "velocity_x": speed}]
    rod = {"a": {"where": "hypot(x - 0.25, y - 0.5) < 0.06"}}
    boundary = sides("outflow", "wall") | {"left": "initial"}
    grid = {"nx": 60, "ny": 24, "x": [0, 2.5], "y": [0, 1]}
    run = flow(grid, stream, boundary, bodies=rod, solver={"end_time": 2}).execute()
    assert ('boundary.right is "outflow"' in run.summary().get("warning", "")) == warns


@pytest.mark.parametrize(
    "right, warns", [("open", True), ({"type": "outlet", "pressure": 1}, False)]
)
def test_a_duct_that_goes_on_warns_of_its_pressure(right, warns):
    tank = {"type": "reservoir", "pressure": 1.05, "density": 1.04}
    boundary = sides("open", "wall") | {"left": tank, "right": right}
    run = flow({"nx": 16, "ny": 4}, boundary=boundary, solver={"end_time": 5}).execute()
    assert ("the duct goes on" in run.summary().get("warning", "")) == warns


@pytest.mark.parametrize("field", ["dye", "total_energy"])
@pytest.mark.parametrize("reach, warns", [("1", True), ("(x > 0.01)", False)])
def test_a_source_that_goes_on_warns_of_the_inflow(field, reach, warns):
    groups = {"tracers": {"dye": {}}, "sources": {field: f"0.1 * exp(-9 * (x - 0.5)^2) * {reach}"}}
    run = flow({"nx": 16, "ny": 1}, STREAM, solver={"end_time": 20}, **groups).execute()
    assert ('left is "open", so a source' in run.summary().get("warning", "")) == warns
