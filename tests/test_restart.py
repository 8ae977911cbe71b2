"""Restarts, reruns and signals."""

import os
import shutil
import signal
import time
from pathlib import Path

import h5py
import pytest

from library import Run
from program import (
    BUILD,
    ROOT,
    attribute,
    contents,
    flowinit,
    indexed,
    read_fields,
    refusal,
    sets,
    snapshots,
    start,
    summary,
)
from reference import assert_same

FLOW = [
    "-c",
    "double_mach.cfg",
    *sets("name=flow", "grid.nx=48", "grid.ny=13", "filter.passes=2", "output.images=[]"),
]
ENDLESS = [*FLOW, *sets("solver.end_time=1e6", "output.interval=1e6", "output.fields=pressure")]


def wait_for(path, process):
    while not Path(path).exists():
        assert process.poll() is None, process.communicate()
        time.sleep(0.005)


@pytest.fixture
def endless(request):
    backend = request.getfixturevalue("backend") if "backend" in request.fixturenames else "cpu"
    with start(BUILD / "flowinit", "--backend", backend, *ENDLESS) as process:
        try:
            wait_for("out/flow.xmf2", process)
            yield process
        finally:
            process.kill()


def test_a_restart_changes_no_bit_and_sets_later_snapshots_aside(compute):
    groups = {
        "name": "flow",
        "grid": {"nx": 48, "ny": 13},
        "filter": {"passes": 2},
        "compute": compute,
    }
    Run("double_mach.cfg", **groups).execute()
    whole = contents("out")
    Run("double_mach.cfg", restart="out/flow_000002.vtkhdf", **groups).execute()
    assert contents("out") == whole
    assert [path.name for path in snapshots("out/previous")] == [
        "flow_000003.vtkhdf",
        "flow_000004.vtkhdf",
    ]


def test_latest_extends_a_moved_run_under_its_own_config():
    flowinit(*FLOW, "-o", "whole")
    flowinit(*FLOW, *sets("solver.end_time=0.1"))
    os.rename("out", "moved")
    result = summary("--restart", "latest", "-o", "moved", *sets("solver.end_time=0.2"))
    assert result["snapshots"] == 5 and result["steps"] == attribute(snapshots("whole")[-1], "step")
    assert_same(read_fields(snapshots("moved")[-1]), read_fields(snapshots("whole")[-1]))
    assert contents("moved")["flow.xmf2"] == contents("whole")["flow.xmf2"]


def test_a_finished_run_is_left_as_it_is():
    flowinit(*FLOW)
    before = contents("out")
    assert "already at the end" in flowinit(*FLOW, "--restart", "latest").stderr
    assert contents("out") == before


def test_a_stored_snapshot_of_format_1_goes_on():
    config = {"grid": {"nx": 12, "ny": 3}, "solver": {"end_time": 0.1}}
    stored = shutil.copy(ROOT / "tests" / "data" / "format1_000001.vtkhdf", ".")
    assert_same(
        Run({}, restart=stored, **config).initialize().get("density"),
        read_fields(stored)["density"],
    )
    result = summary("--restart", stored, *sets("solver.end_time=0.2"))
    assert result["time"] == 0.2 and result["error"]["density"]["l1"] < 0.03


@pytest.mark.parametrize(
    "written_with, restarted_with, cause",
    [
        ([], ["grid.nx=50"], "another grid: 48x13"),
        ([], ["grid.x=[0,5]"], "another grid"),
        ([], ["gas.gamma=1.3"], "gamma"),
        ([], ["solver.end_time=0.1"], "past solver.end_time"),
        ([], ["name=other"], "no snapshot other_NNNNNN"),
        (["output.fields=[density,pressure]"], [], "needs the conserved fields"),
    ],
)
def test_a_snapshot_that_does_not_fit_is_refused(written_with, restarted_with, cause):
    flowinit(*FLOW, *sets(*written_with))
    assert cause in refusal(*FLOW, "--restart", "latest", *sets(*restarted_with))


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


def test_a_second_run_of_a_live_name_is_refused(endless):
    assert "another run named" in refusal(*FLOW)
    flowinit(*FLOW, *sets("name=other"))
    assert endless.poll() is None


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_stopping_signal_saves_and_says_how_to_resume(backend, endless, number):
    endless.send_signal(number)
    assert "--restart latest" in endless.communicate(timeout=60)[1]
    assert endless.returncode == 128 + number
    last = sets(f"solver.max_steps={attribute(snapshots()[-1], 'step') + 5}")
    flowinit(*ENDLESS, *last, "--restart", "latest")
    flowinit(*ENDLESS, *last, "-o", "whole")
    assert_same(read_fields(snapshots()[-1]), read_fields(snapshots("whole")[-1]))


def test_sigusr1_saves_and_goes_on(endless):
    for number in (1, 2):
        endless.send_signal(signal.SIGUSR1)
        wait_for(f"out/flow_00000{number}.vtkhdf", endless)
    endless.terminate()
    assert "and going on" in endless.communicate(timeout=60)[1]
    times = [time for time, _ in indexed("out/flow.xmf2")]
    assert times[0] < times[1] < times[2]


def test_the_hint_names_the_snapshot_where_latest_could_mean_another_run():
    flowinit(*FLOW, "-o", "away")
    command = [BUILD / "flowinit", *sets("solver.end_time=1e6", "output.interval=1e6")]
    with start(*command, "--restart", snapshots("away")[-1]) as process:
        assert any("restarting from" in line for line in process.stderr)
        process.terminate()
        assert "--restart away/flow_" in process.stderr.read()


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
    flowinit(*tube, "--restart", snapshots()[0], *sets("solver.end_time=0"))
    assert list(Path().rglob("*.csv")) == [Path("out/previous/sod_profile.csv")]
