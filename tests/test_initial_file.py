"""Fields from HDF5 files: sound ones as h5py writes them, and damaged ones."""

from pathlib import Path

import h5py
import numpy as np
import pytest

from library import Run
from program import (
    CONSERVED,
    PRIMITIVE,
    flowinit,
    read_fields,
    refusal,
    sets,
    snapshots,
    write_config,
)
from reference import EPSILON, all_fields, assert_close, assert_same, centres, conserved, filtered

STATE = np.random.default_rng(0).integers(1, 5, (4, 7, 12)).astype(float)
GRID = {"nx": 12, "ny": 7}
FLOW = {"grid": GRID, "initial": {"file": "start.h5"}}


def save(values=STATE, names=PRIMITIVE, path="start.h5", **options):
    with h5py.File(path, "w") as file:
        for name, field in zip(names, values, strict=False):
            file.create_dataset(name, data=field, **options)


@pytest.mark.parametrize(
    "options",
    [{}, {"dtype": "f4"}, {"dtype": ">f8"}, {"dtype": "f2"}, {"dtype": "i8"}, {"dtype": "u1"}]
    + [{"chunks": (3, 5)}, {"compression": "gzip", "shuffle": True}],
    ids=str,
)
def test_any_type_and_layout(compute, options):
    save(**options)
    fields = Run(FLOW, compute=compute).initialize().fields()
    assert_close(fields / all_fields(STATE), 1, 2 * EPSILON[compute["precision"]])


def test_conserved_fields_then_regions_then_the_filter(backend):
    save(conserved(STATE), CONSERVED)
    groups = {"initial": {"regions": [{"where": "x > 0.5", "pressure": 9}]}}
    groups |= {"filter": {"passes": 2, "variables": "primitive"}, "compute": {"backend": backend}}
    expected = STATE.copy()
    expected[3][centres(12, 7)[0] > 0.5] = 9
    assert_close(
        Run(FLOW, **groups).initialize().filter().fields(PRIMITIVE), filtered(expected, 2), 1e-13
    )


def test_the_file_is_relative_to_the_config_and_may_be_a_snapshot():
    Path("study").mkdir()
    save(path="study/start.h5")
    flowinit("-c", write_config(FLOW, "study/flow.cfg"), *sets("solver.end_time=0.01"))
    flowinit("-c", "study/flow.cfg", "-o", "next", *sets("initial.file=out/flow_000001.vtkhdf"))
    assert_same(read_fields(snapshots("next")[0]), read_fields(snapshots()[1]))


@pytest.mark.parametrize(
    "values, words",
    [
        (STATE.transpose(0, 2, 1), ["(12, 7)", "(7, 12)", "transposed"]),
        (STATE[:, None], ["(1, 7, 12)", "(7, 12)"]),
        (STATE[:3], ["no dataset pressure"]),
        (STATE.astype("S3"), ["neither reals nor integers"]),
    ],
)
def test_wrong_datasets_are_refused(values, words):
    save(values)
    message = refusal("-c", write_config(FLOW))
    assert all(word in message for word in words)


def truncate(path):
    Path(path).write_bytes(Path(path).read_bytes()[:-100])


def replace_with_text(path):
    Path(path).write_text("density, pressure\n")


def with_cell(name, value):
    def edit(path):
        with h5py.File(path, "r+") as file:
            file[name][2, 5] = value

    return edit


def make_newer(path):
    with h5py.File(path, "r+") as file:
        file.attrs["format_version"] = 2


def shrink_a_field(path):
    with h5py.File(path, "r+") as file:
        del file["momentum_y"]
        file["momentum_y"] = np.zeros((7, 11))


@pytest.mark.parametrize("option", ["--restart=", "--set=initial.file="])
@pytest.mark.parametrize(
    "damage, cause",
    [
        (Path.unlink, "No such file"),
        (truncate, "truncated"),
        (replace_with_text, "as HDF5: file signature not found"),
        (make_newer, "version 2"),
        (shrink_a_field, "momentum_y has shape (7, 11)"),
        (with_cell("density", np.nan), "density is nan in cell (5, 2)"),
        (with_cell("total_energy", -1), "total_energy is -1 in cell (5, 2)"),
        (with_cell("pressure", 7), "inconsistent: pressure is 7 in cell (5, 2)"),
    ],
)
def test_a_damaged_snapshot_is_refused(option, damage, cause):
    flowinit("-c", write_config({"grid": GRID}), "-o", "first")
    path = snapshots("first")[0]
    damage(path)
    message = refusal("-c", "flow.cfg", f"{option}{path}")
    assert cause in message and path.name in message


def test_plain_fields_are_no_restart():
    save()
    assert "not a flowinit snapshot" in refusal("--restart", "start.h5")


def test_a_small_edit_to_a_snapshot_is_not_ignored(precision):
    grid = sets("grid.nx=8", "grid.ny=2")
    flowinit(*grid, *sets(f"compute.precision={precision}"), "-o", "first")
    with h5py.File(snapshots("first")[0], "r+") as file:
        file["pressure"][...] *= 1 + {"double": 1e-10, "single": 1e-5}[precision]
    assert "inconsistent: pressure" in refusal(*grid, f"--set=initial.file={snapshots('first')[0]}")


def test_a_snapshot_of_another_domain_is_noted():
    grid = sets("grid.nx=8", "grid.ny=2")
    flowinit(*grid, *sets("grid.x=0,2"), "-o", "first")
    again = [*grid, f"--set=initial.file={snapshots('first')[0]}"]
    assert "covers [0, 2] x [0, 0.5]" in flowinit(*again).stderr
    assert "covers" not in flowinit(*again, *sets("grid.x=0,2")).stderr
