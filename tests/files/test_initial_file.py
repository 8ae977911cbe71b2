"""Fields from HDF5 files: sound ones as h5py writes them, and damaged ones."""

from pathlib import Path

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
    write_config,
)
from reference import EPSILON, all_fields, assert_close, assert_same, centres, conserved, filtered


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
        (STATE[:, :, None], ["(7, 1, 12)", "(7, 12)"]),
        (STATE.reshape(4, -1), ["(84)", "(7, 12)"]),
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
        file.attrs["format_version"] = 4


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
        (make_newer, "version 4"),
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
    assert "covers [0, 2] x [0, 0.5]" in flowinit(*again, *sets("grid.x=0,1")).stderr
    assert "covers" not in flowinit(*again).stderr


def imported(**groups):
    return Run(FLOW, **groups).initialize().fields(PRIMITIVE)


@pytest.mark.parametrize(
    "nx, ny, shape",
    [(12, 7, (1, 7, 12)), (12, 7, (7, 12, 1)), (84, 1, (84,)), (1, 84, (84,)), (84, 1, (1, 84, 1))],
)
def test_other_shapes_and_letter_cases(nx, ny, shape):
    save(STATE.reshape(4, *shape), ["Density", "VELOCITY_X", "velocity_Y", "pressure"])
    assert_same(imported(grid={"nx": nx, "ny": ny}), STATE.reshape(4, ny, nx))


def test_an_exact_name_settles_an_ambiguous_one():
    save([*STATE, STATE[0] + 1], [*PRIMITIVE, "Density"])
    assert_same(imported(), STATE)
    save([*STATE, STATE[0]], ["DENSITY", *PRIMITIVE[1:], "Density"])
    assert "both DENSITY and Density" in refusal("-c", write_config(FLOW))


def test_a_missing_dataset_lists_what_there_is():
    save(names=["rho", "flow/u"])
    assert "the file has flow/, flow/u, rho" in refusal("-c", write_config(FLOW))


def test_a_missing_filter_is_named():
    save(compression="lzf")
    done = flowinit("-c", write_config(FLOW), env={"HDF5_PLUGIN_PRELOAD": "::"}, status=2)
    assert "(lzf)" in done.stderr and "gzip" in done.stderr


@pytest.mark.parametrize("part", ["superblock", "layout"])
def test_a_newer_layout_is_named(part):
    save()
    data = bytearray(Path("start.h5").read_bytes())
    with h5py.File("start.h5") as file:
        contiguous = b"\3\1" + file["density"].id.get_offset().to_bytes(8, "little")
    data[8 if part == "superblock" else data.index(contiguous)] = 9
    Path("start.h5").write_bytes(data)
    message = refusal("-c", write_config(FLOW))
    assert "newer layout" in message and "libver" in message


@pytest.mark.parametrize("mode", ["r", "r+"])
def test_a_file_that_the_caller_has_open(mode):
    save()
    with h5py.File("start.h5", mode) as file:
        assert_same(imported(), STATE)
        assert_same(file["density"][()], STATE[0])


def add_virtual(file, name, *sources):
    """Each source is a file and the rows that its dataset `values` gives."""
    layout = h5py.VirtualLayout((7, 12), float)
    for path, rows in sources:
        layout[rows] = h5py.VirtualSource(path, "values", (7, 12))[rows]
    file.create_virtual_dataset(name, layout)


def move_out(path, name, how):
    """Moves a dataset's values to part.h5, which lies beside the file."""
    part, other = Path(path).with_name("part.h5"), Path(path).with_name("other.h5")
    with h5py.File(path, "r+") as file:
        values = file.pop(name)[()]
        save([values], ["values"], part)
        save([values], ["values"], other)
        if how == "link":
            file[name] = h5py.ExternalLink("part.h5", "values")
        elif how == "storage":
            values.tofile(part)
            file.create_dataset(name, (7, 12), float, external=[(str(part), 0, values.nbytes)])
        elif how == "nested":
            with h5py.File(other, "w") as middle:
                add_virtual(middle, "values", ("part.h5", ...))
            add_virtual(file, name, ("other.h5", ...))
        elif how == "halves":
            add_virtual(file, name, ("other.h5", slice(3)), ("part.h5", slice(3, 7)))
        else:
            add_virtual(file, name, ("part.h5", ...))
    return part


@pytest.mark.parametrize("option", ["--restart=", "--set=initial.file="])
@pytest.mark.parametrize("how", ["virtual", "nested", "halves", "link", "storage"])
def test_values_in_another_file_are_read_or_missed(option, how):
    save()
    flowinit("-c", write_config(FLOW), "-o", "first")
    path = snapshots("first")[0]
    expected = read_fields(path)["momentum_x"]
    part = move_out(path, "momentum_x", how)
    again = ["-c", "flow.cfg", f"{option}{path}"]
    flowinit(*again, "--check")
    assert_same(Run(FLOW, initial={"file": str(path)}).initialize().get("momentum_x"), expected)
    if how == "storage":
        truncate(part)
    else:
        save(names=["renamed"], path=part)
    assert "part.h5" in refusal(*again)
    part.unlink()
    assert "part.h5" in refusal(*again)


@pytest.mark.parametrize(
    "sources, cause",
    [
        ([("part.h5", slice(4)), ("part.h5", slice(3))], "only 48 of its 84"),
        ([("small.h5", ...)], "fewer values"),
        ([("circle.h5", ...)], "circle"),
    ],
)
def test_a_virtual_dataset_with_gaps_is_refused(sources, cause):
    save(STATE[:3], ["density", "pressure", "velocity_x"])
    save(names=["values"], path="part.h5")
    save(STATE[:, :2], ["values"], "small.h5")
    with h5py.File("circle.h5", "w") as file:
        add_virtual(file, "values", (".", ...))
    with h5py.File("start.h5", "r+") as file:
        add_virtual(file, "velocity_y", *sources)
    assert cause in refusal("-c", write_config(FLOW))


@pytest.mark.parametrize("how", ["virtual", "link"])
@pytest.mark.parametrize("held", ["start.h5", "part.h5"])
def test_a_source_that_the_caller_has_open(how, held):
    save()
    move_out("start.h5", "velocity_x", how)
    with h5py.File(held):
        assert_same(imported(), STATE)
