"""What becomes of the files that a rerun or a restart displaces."""

import re
from pathlib import Path

import h5py

from program import contents, flowinit, read_fields, sets, snapshots
from reference import assert_same

FLOW = [
    "-c",
    "double_mach.cfg",
    *sets("name=flow", "grid.nx=48", "grid.ny=13", "filter.passes=2", "output.images=[]"),
]


def test_a_rerun_keeps_one_run_before_it_and_touches_nothing_else():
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
    assert "moved 6 files of an earlier run to out/previous/\n" in flowinit(*FLOW).stderr
    previous, kept = contents("out/previous"), []
    for cfl, number, moved in [(0.5, 3, "1 file "), (0.6, 1, "3 files ")]:
        kept.append({path.name: path.read_bytes() for path in snapshots()[number + 1 :]})
        said = flowinit(*FLOW, "--restart", snapshots()[number], "-s", f"solver.cfl={cfl}").stderr
        assert re.search(f"moved {moved}.* out/superseded_{len(kept)}/", said)
    kept.append(contents("out"))
    flowinit(*FLOW, "--restart", snapshots("out/previous")[1])
    assert [contents(f"out/superseded_{n}") for n in (1, 2, 3)] == kept
    assert contents("out/previous") == previous
    assert "removed the 6 that were there" in flowinit(*FLOW).stderr
