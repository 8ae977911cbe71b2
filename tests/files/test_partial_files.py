"""An initial file with only some fields, another resolution, or the grid."""

import json
import shutil

import h5py
import numpy as np
import pytest

from initial_files import FLOW, GRID, STATE, save
from library import Run
from program import (
    CONSERVED,
    PRIMITIVE,
    flowinit,
    read_fields,
    refusal,
    sets,
    snapshots,
    summary,
    write_config,
)
from reference import EPSILON, assert_close, assert_same, centres, conserved, random_state

TUBE = {
    "left": {"density": 5, "velocity_y": 2, "pressure": 7},
    "right": {"density": 6, "pressure": 8},
}
X = centres(12, 7)[0]


def test_the_order_is_the_tube_then_the_file_then_the_regions(compute):
    save([STATE[0], STATE[0] * STATE[1]], ["density", "momentum_x"])
    initial = {
        "file": "start.h5",
        "shock_tube": TUBE,
        "regions": [{"where": "x > 0.75", "density": "2 * density"}],
    }
    run = Run({"grid": GRID, "initial": initial}, compute=compute).observe().initialize()
    expected = [STATE[0] * (1 + (X > 0.75)), STATE[1], 2.0 * (X < 0.5), 7.0 + (X > 0.5)]
    assert_same(run.fields(PRIMITIVE), expected)
    assert any("gives no velocity_y, pressure" in (told.note or "") for told in run.heard)


def test_a_file_of_a_tracer_alone_lies_over_a_shipped_tube_and_restarts():
    save([STATE[0]], ["dye"])
    settings = sets("grid.nx=12", "grid.ny=7", "tracers.dye={}", "initial.file=start.h5")
    settings += sets("filter.passes=0")
    flowinit("-c", "sod.cfg", *settings)
    with h5py.File(snapshots()[0]) as file:
        assert_same(file["dye"][()], STATE[0])
        assert_same(file["density"][()], np.where(X < 0.5, 1, 0.125))
    flowinit("--restart", snapshots()[4], "-o", "again")
    assert_same(read_fields(snapshots("again")[-1]), read_fields(snapshots()[-1]))


@pytest.mark.parametrize(
    "names, regions, words",
    [
        (["density"], [], "has no dataset pressure"),
        (["density"], [{"where": "x < 0.5", "pressure": 1}], "gives a pressure at"),
        (["momentum_x"], [{"density": 1, "pressure": 1}], "momentum_x needs density"),
        (["density", "total_energy"], [{"pressure": 1}], "total_energy needs"),
        (["rho"], [{"density": 1, "pressure": 1}], "the file has rho"),
    ],
)
def test_what_is_lacking_is_named(names, regions, words):
    save(names=names)
    config = {"grid": GRID, "initial": {"file": "start.h5", "regions": regions}}
    assert words in refusal("-c", write_config(config), "--check")


def resampled(values, nx, ny):
    """By way of a grid that both divide."""
    fine = values.repeat(ny, -2).repeat(nx, -1)
    return fine.reshape(*values.shape[:-2], ny, values.shape[-2], nx, values.shape[-1]).mean(
        (-3, -1)
    )


@pytest.mark.parametrize("nx, ny", [(24, 14), (6, 7), (5, 3), (31, 30), (1, 1)])
def test_another_resolution_takes_the_means_of_the_conserved_fields(compute, nx, ny):
    save()
    run = Run(FLOW, grid={"nx": nx, "ny": ny}, compute=compute).observe().initialize()
    expected = resampled(conserved(STATE), nx, ny)
    assert_close(run.fields(CONSERVED) / expected, 1, 8 * EPSILON[compute["precision"]])
    assert any("12x7 cells, and is being resampled" in (told.note or "") for told in run.heard)


def test_a_partial_file_is_resampled_too():
    save(STATE[[1, 3]], ["velocity_x", "pressure"])
    run = Run(FLOW, grid={"nx": 5, "ny": 3}, initial={"regions": [{"density": 2}]}).initialize()
    assert_close(run.fields(["velocity_x", "pressure"]), resampled(STATE[[1, 3]], 5, 3), 1e-13)


@pytest.mark.parametrize("rows, columns, ny", [(24, 14, 7), (13, 8, 7), (24, 1, 1)])
def test_a_shape_that_is_transposed_at_another_resolution_is_refused(rows, columns, ny):
    save(random_state(columns, rows))
    assert "transposed" in refusal("-c", write_config(FLOW), "-s", f"grid.ny={ny}")


@pytest.mark.parametrize(
    "names, unread",
    [
        (["density", "u", "v", "pressure"], "u"),
        (["density", "velocity_x", "Vy", "pressure"], "Vy"),
        (["density", "x-velocity", "y-velocity", "pressure"], "x-velocity"),
        (["density", "velocity/x", "velocity/y", "pressure"], "velocity"),
        (["density", "flow/rho_u", "flow/rho_v", "pressure"], "flow/rho_u"),
        (["rho", "velocity_x", "velocity_y", "pressure"], "rho"),
        (["density", "velocity_x", "velocity_y", "T"], "T"),
    ],
)
def test_a_field_under_another_name_is_refused(names, unread):
    save(names=names)
    config = {"grid": GRID, "initial": {"file": "start.h5", "shock_tube": {}}}
    message = refusal("-c", write_config(config))
    assert f"holds {unread}, which would go unread" in message


def test_a_partial_file_with_other_datasets_gets_a_warning():
    save(names=["density", "level", "x", "pressure"])
    assert (
        "the file has density, level, pressure, x" in summary("-c", write_config(FLOW))["warning"]
    )


WHOLE = {"density": 1, "pressure": 1}


@pytest.mark.parametrize(
    "names, regions",
    [
        (PRIMITIVE, [WHOLE]),
        (PRIMITIVE, [{"density": 1}, {"pressure": 2}, {"density": "2 * density"}]),
        (PRIMITIVE, [{"pressure": 1, "temperature": 2}]),
        (PRIMITIVE, [WHOLE | {"where": "x < 0.5"}, WHOLE | {"where": "x >= 0.5"}]),
        (["density"], [WHOLE]),
        (["velocity_x"], [WHOLE | {"velocity_x": 0}]),
    ],
)
def test_regions_that_leave_nothing_of_the_file_are_refused(names, regions):
    save(names=names)
    config = write_config({"grid": GRID, "initial": {"file": "start.h5", "regions": regions}})
    assert "initial.regions overwrite the state of" in refusal("-c", config)


@pytest.mark.parametrize(
    "names, regions, kept",
    [
        (PRIMITIVE, [{"pressure": 1}], 0),
        (PRIMITIVE, [WHOLE | {"velocity_x": "velocity_x"}], 1),
        (PRIMITIVE, [WHOLE | {"where": "x < 0.9 || y < 0.5"}], 0),
        (PRIMITIVE, [WHOLE | {"where": "density < 0"}], 0),
        (["velocity_x"], [WHOLE], 0),
    ],
)
def test_regions_may_overwrite_a_part_of_the_file(names, regions, kept):
    save(names=names)
    run = Run({"grid": GRID, "initial": {"file": "start.h5", "regions": regions}}).initialize()
    assert run.get(names[kept])[-1, -1] == STATE[kept, -1, -1]


@pytest.mark.parametrize("name", ["sedov_sphere", "helium_bubble"])
def test_a_snapshot_keeps_its_totals_on_another_grid(name):
    flow = ["-c", name, *sets("solver.max_steps=9", "output.movies={}", "output.images=[]")]
    first = summary(*flow, *sets("grid.nx=64", "grid.ny=20"), "-o", "first")["totals"]["final"]
    file = f"initial.file={snapshots('first')[-1]}"
    second = summary(*flow, *sets("grid.nx=45", "grid.ny=33", file, "initial.regions=()"))
    for total in first.keys() - {"momentum_x", "momentum_y"}:
        assert_close(second["totals"]["initial"][total] / first[total], 1, 1e-13)


def test_a_snapshot_gives_the_grid_or_what_is_left_out_of_it():
    grid = sets(
        "grid.nx=16", "grid.ny=6", "grid.x=-1,2", "grid.y=0,1/3", "grid.geometry=axisymmetric"
    )
    first = summary(*grid, "-o", "first")
    start = sets(f"initial.file={snapshots('first')[0]}")
    assert summary(*start)["totals"] == first["totals"]
    assert_same(read_fields(snapshots()[0]), read_fields(snapshots("first")[0]))
    assert summary(*start, *sets("grid.nx=32"))["domain"] == first["domain"]
    assert read_fields(snapshots()[0])["density"].shape == (12, 32)
    sized = summary(*start, *sets("grid.nx=8", "grid.ny=8"))
    assert sized["domain"] == first["domain"]
    assert_close(sized["totals"]["initial"]["mass"], first["totals"]["final"]["mass"], 1e-14)
    assert summary(*start, *sets("grid.nx=2*24"))["ny"] == 18
    assert summary(*start, *sets("grid.x=0,5"))["domain"] == first["domain"] | {"x": [0, 5]}


def resolved(*arguments):
    return json.loads(flowinit("--print-config", *arguments).stdout)


@pytest.mark.parametrize(
    "gases",
    [
        ["gas={gamma=1.2; gas_constant=3; viscosity=0.01}"],
        ["gases={air={}; mine={gamma=1.2; gas_constant=3}}", "tracers.dye={}"],
    ],
)
def test_a_snapshot_gives_its_gases(gases):
    flow = sets("grid.nx=16", "grid.ny=2", *gases)
    first = summary(*flow, "-o", "first")
    start = sets(f"initial.file={snapshots('first')[0]}", "grid.nx=16", "grid.ny=2")
    assert summary(*start)["totals"] == first["totals"]
    for key in ("gas", "gases", "tracers"):
        assert resolved(*start).get(key) == resolved(*flow).get(key)


def test_a_config_that_gives_part_of_a_gas_is_lent_its_gamma_and_no_transport():
    flowinit(*sets("grid.nx=4", "grid.ny=2", "gas={gamma=1.2; gas_constant=3; viscosity=0.01}"))
    start = sets(f"initial.file={snapshots()[0]}")
    kept = {"gamma": 1.2, "gas_constant": 3, "viscosity": 0, "prandtl": 0.72}
    assert resolved(*start, "-s", "gas.prandtl=1")["gas"] == kept | {"prandtl": 1}
    assert resolved(*start, "-s", "gas.gamma=1.5")["gas"] == kept | {"gamma": 1.5}
    flowinit(*sets("grid.nx=4", "grid.ny=2", "gases={air={}; helium={gamma=1.5}}"))
    assert resolved(*start, "-s", "gases={air={}; helium={}}")["gases"]["helium"]["gamma"] == 1.5
    assert "named gases of initial.file" in refusal(*start, "-s", "gas.viscosity=1")


def test_a_run_from_a_snapshot_restarts_under_its_command_once_that_file_is_gone():
    flowinit(*sets("grid.nx=16", "grid.ny=2", "grid.x=-1,2", "gas.gamma=1.2"), "-o", "first")
    flow = ["-c", write_config({"initial": {"file": str(snapshots("first")[0])}})]
    flowinit(*flow, "-s", "solver.end_time=0.1")
    shutil.rmtree("first")
    resumed = summary(*flow, "-s", "solver.end_time=0.2", "--restart", "latest")
    assert (resumed["time"], resumed["domain"]["x"]) == (0.2, [-1, 2])


def test_a_run_that_would_lose_the_file_is_refused_and_one_that_loses_its_body_is_warned():
    small = sets("grid.nx=20", "grid.ny=20", "solver.end_time=0")
    flowinit("-c", "wedge", *small, "-o", "first")
    start = sets(f"initial.file={snapshots('first')[0]}")
    assert "set initial.regions=()" in refusal("-c", "wedge", *small, *start)
    assert "warning" not in summary("-c", "wedge", *small, *start, *sets("initial.regions=()"))
    assert "bodies that this config lacks" in summary(*start)["warning"]
