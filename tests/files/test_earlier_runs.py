"""What becomes of the files that a rerun or a restart displaces."""

import itertools
import re
import shutil
from pathlib import Path

import h5py
import pytest

from library import Run
from program import BUILD, attribute, contents, flowinit, read_fields, sets, snapshots, summary
from reference import assert_same

FLOW = [
    "-c",
    "double_mach.cfg",
    *sets("name=flow", "grid.nx=48", "grid.ny=13", "filter.passes=2", "output.images=[]"),
]
NO_FFMPEG = {"PATH": "/nowhere"}
OWN_OUTPUTS = [
    'output.movies.film={ show = "density"; frames = 2; width = 200; }',
    'output.lines.axis={ from = [0.0, 0.5]; to = [1.0, 0.5]; show = ["mach"]; frames = 2; }',
    "bodies.post.where=hypot(x - 3, y - 0.5) < 0.3",
]


def run(number, *keys, **options):
    """A short run whose files differ from those of any other number. Returns its folder's files."""
    ends = sets(f"solver.end_time={number}e-3", *keys)
    flowinit(*FLOW, *ends, **{"env": NO_FFMPEG} | options)
    return contents("out")


def set_aside():
    """The files of each earlier run, from the last one back."""
    numbered = sorted(Path("out").glob("superseded_*"), key=lambda path: -int(path.name[11:]))
    return [contents(folder) for folder in [*Path("out").glob("previous"), *numbered]]


def test_a_rerun_moves_the_last_run_and_touches_nothing_else():
    flowinit(*FLOW, *sets("output.images=density"))
    others = ["notes.txt", "flow_000001.vtkhdf.bak", "flow_2_000001.vtkhdf", "flow_best.png"]
    for end in (0.1, 0):
        before = {name: data for name, data in contents("out").items() if name not in others}
        for name in others:
            Path("out", name).write_text(name)
        flowinit(*FLOW, *sets(f"solver.end_time={end}"))
        assert contents("out/previous") == before
        assert all(Path("out", name).read_text() == name for name in others)
    assert set(contents("out")) == {*others, "flow.xmf2", "flow_000000.vtkhdf"}


def test_a_snapshot_held_open_stops_nothing():
    flowinit(*FLOW)
    expected = read_fields(snapshots()[1])["density"]
    with h5py.File(snapshots()[1]) as held:
        flowinit(*FLOW, "--restart", snapshots()[1])
        flowinit(*FLOW, *sets("filter.passes=9"))
        assert_same(held["density"][()], expected)


def test_a_picture_left_by_a_kill_does_not_cost_the_run_in_previous():
    run = [*FLOW, *sets("output.images=density")]
    flowinit(*run)
    flowinit(*run)
    kept, whole = contents("out/previous"), contents("out")
    snapshots()[-1].unlink()
    flowinit(*run, "--restart", "latest")
    assert (contents("out/previous"), contents("out")) == (kept, whole)


def test_the_profile_goes_aside_with_the_later_snapshots():
    tube = ["-c", "sod.cfg", *sets("grid.nx=32", "grid.ny=1")]
    flowinit(*tube)
    whole = contents("out")
    flowinit(*tube, "--restart", snapshots()[0], *sets("solver.end_time=0.02"))
    assert contents("out/superseded_1")["sod_profile.csv"] == whole["sod_profile.csv"]


def test_restarts_never_delete_a_snapshot_and_say_what_they_move():
    flowinit(*FLOW, *sets("filter.passes=0"))
    assert "moved 6 files of an earlier run to out/previous/;" in flowinit(*FLOW).stderr
    previous, kept = contents("out/previous"), []
    for cfl, number, moved in [(0.5, 3, "1 file "), (0.6, 1, "3 files ")]:
        kept.append({path.name: path.read_bytes() for path in snapshots()[number + 1 :]})
        said = flowinit(*FLOW, "--restart", snapshots()[number], "-s", f"solver.cfl={cfl}").stderr
        assert re.search(f"moved {moved}.* out/superseded_{len(kept)}/", said)
    kept.append(contents("out"))
    flowinit(*FLOW, "--restart", snapshots("out/previous")[1])
    assert [contents(f"out/superseded_{n}") for n in (1, 2, 3)] == kept
    assert contents("out/previous") == previous
    assert "moved 6 files from previous/ to out/superseded_4/" in flowinit(*FLOW).stderr
    assert contents("out/superseded_4") == previous


def test_every_run_stays_and_the_disk_that_they_hold_is_told():
    runs = [run(number) for number in range(1, 12)]
    assert set_aside() == runs[-2::-1]
    held = sum(len(data) for files in runs for data in files.values())
    result = flowinit(*FLOW, "--json")
    assert f"earlier runs now hold {held / 1e6:.3g} MB" in result.stderr
    assert f'"earlier_runs_bytes": {held}' in result.stdout
    assert f"earlier runs hold {held / 1e6:.3g} MB" in flowinit(*FLOW, "--restart=latest").stdout
    assert "earlier_runs_bytes" not in summary(*FLOW, "-o", "new")


@pytest.mark.parametrize("keep", [0, 1, 2, 3, 9])
def test_keep_leaves_the_last_runs(keep):
    runs = [run(number) for number in (1, 2, 3)]
    for number in (4, 5, 6):
        runs.append(run(number, f"output.keep={keep}"))
        assert set_aside() == runs[-2::-1][:keep]


def test_keep_counts_and_deletes_only_the_runs_of_its_name():
    for number in (1, 2, 3):
        run(number)
        run(number, "name=flow_2", "output.images=density")
    shutil.copytree("out/superseded_1", "out/superseded_1_best")
    for folder in ("previous", "superseded_1"):
        Path("out", folder, "flow_notes.csv").write_text(folder)

    def everything():
        return {path: path.read_bytes() for path in Path("out").rglob("*") if path.is_file()}

    own = re.compile(r"flow(_\d{6}\.vtkhdf|\.xmf2)")
    others = {
        path: data
        for path, data in everything().items()
        if not own.fullmatch(path.name) or "best" in path.parent.name
    }
    for keep, ends in [(2, [2, 3, 4]), (0, [4])]:
        run(4, f"output.keep={keep}")
        assert others.items() <= everything().items()
        last = set(Path("out").rglob("flow_000001.vtkhdf")) - set(others)
        assert sorted(attribute(path, "time") for path in last) == [n / 1000 for n in ends]


def test_what_a_restart_sets_aside_counts_as_no_run_and_a_restart_deletes_nothing():
    first = run(1)
    run(2, "output.keep=1")
    shutil.copytree("out", "away")
    for folder, count in [("out", 2), ("away", 3)]:
        flowinit("--restart", snapshots(folder)[0], "-o", "out")
        assert len(set_aside()) == count and first in set_aside()
    assert set_aside()[0] == contents("away")  # the last run, though a restart displaced it
    flowinit("--restart", snapshots()[0])
    run(3, "output.keep=3")
    assert first in set_aside()
    last = run(4)
    run(5, "output.keep=1")
    assert set_aside() == [last]


@pytest.mark.parametrize("folder", ["out", "out/previous", "out/superseded_1"])
def test_keep_spares_the_run_that_holds_the_initial_file(folder):
    for number in (1, 2, 3):
        run(number)
    source = contents(folder)
    again = sets("name=flow", f"initial.file={snapshots(folder)[-1]}", "output.keep=0")
    assert "initial.file is among its files" in flowinit(*again).stderr
    assert set_aside() == [source]


@pytest.mark.parametrize("has_snapshots", ["true", "false"])
def test_a_run_moves_and_is_deleted_whole_whatever_the_later_configs(has_snapshots):
    first = run(1, *OWN_OUTPUTS, f"output.snapshots={has_snapshots}")
    assert {"flow_film_000001.png", "flow_axis_mach.png", "flow_post_surface.csv"} <= set(first)
    second = run(2)
    third = run(3, "output.keep=2")
    assert set_aside() == [second, first] and len(second) == 3
    run(4, "output.keep=2")
    assert set_aside() == [third, second]


def test_so_does_one_whose_outputs_changed_on_the_way():
    run(1, *OWN_OUTPUTS[:2])
    flowinit(*FLOW, "--restart", "latest")
    flowinit("--render", "out/flow.xmf2", *sets("output.images=entropy"))
    whole = contents("out")
    assert {"flow_film_000001.png", "flow_entropy_000001.png"} <= set(whole)
    assert len(run(2)) == 3 and contents("out/previous") == whole


def test_and_one_with_no_record_as_release_1_left_them():
    runs = []
    for number in (1, 2):
        run(number, *OWN_OUTPUTS)
        Path("out/.flow.outputs").unlink()
        runs.insert(0, contents("out"))
    last = run(3)
    assert set_aside() == runs
    run(4, "output.keep=1")
    assert set_aside() == [last]


@pytest.mark.parametrize("keys", [[], [OWN_OUTPUTS[0], "output.snapshots=false"]])
def test_a_kill_at_any_move_splits_and_loses_no_run(keys):
    runs = [run(number, *keys) for number in (1, 2)][::-1]
    Path("out").rename("two_runs")
    for call in itertools.count(1):
        shutil.copytree("two_runs", "out")
        run(3, env={"LD_PRELOAD": BUILD / "libfaulty_disk.so", "KILL_AT": call}, status=-9)
        has_moved = [files for files in set_aside() if files] == runs
        run(4)
        assert [files for files in set_aside() if files] == runs
        shutil.rmtree("out")
        if has_moved:
            break
    assert call > 12


@pytest.mark.parametrize("output, kept", [({}, [3, 2, 1]), ({"keep": 2}, [3, 2])])
def test_each_initialization_of_a_library_run_is_a_run(output, kept):
    sweep = Run("sod.cfg", grid={"nx": 8, "ny": 1}, output=output | {"images": []})
    for number in (1, 2, 3, 4):
        sweep.initialize().advance(number / 100).do("write_snapshot")
    folders = ["out/previous", *sorted(Path("out").glob("superseded_*"), reverse=True)]
    assert [attribute(snapshots(each)[0], "time") for each in folders] == [n / 100 for n in kept]


TUBE = {"grid": {"nx": 8, "ny": 1}, "solver": {"end_time": 0.1}, "name": "tube"}


@pytest.mark.parametrize("path", ["out/tube_000001.vtkhdf", "link.h5"])
@pytest.mark.parametrize("output", [{}, {"keep": 0}])
def test_a_library_run_starts_again_from_the_initial_file_that_it_set_aside(path, output):
    start = Run(TUBE).execute().get("density")
    Path("link.h5").symlink_to("out/tube_000001.vtkhdf")
    again = Run(TUBE, initial={"file": path}, output=output)
    for _ in range(4):
        assert_same(again.initialize().get("density"), start)
        again.execute().do("check")


def test_and_from_the_restart_snapshot_that_another_run_set_aside():
    start = Run(TUBE).execute().get("density")
    again = Run(TUBE, restart="out/tube_000001.vtkhdf", solver={"end_time": 0.2})
    for _ in range(3):
        Run(TUBE, solver={"cfl": 0.3}).execute()
        assert_same(again.initialize().get("density"), start)
        again.execute().do("close_output")


def test_but_it_reads_an_initial_file_that_the_caller_has_replaced():
    Run(TUBE).execute()
    shutil.copy(snapshots()[0], "start.h5")
    again = Run(TUBE, initial={"file": "start.h5"}).initialize()
    expected = read_fields(snapshots()[1])["density"]
    snapshots()[1].replace("start.h5")
    assert_same(again.initialize().get("density"), expected)
