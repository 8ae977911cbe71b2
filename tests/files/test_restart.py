"""Restarts and signals."""

import os
import re
import signal
import time
from pathlib import Path

import pytest

from library import Run
from program import (
    BUILD,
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
    write_config,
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
    assert [path.name for path in snapshots("out/superseded_1")] == [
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


def tree():
    """Every file's and folder's identity and time of change."""
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in Path().rglob("*")}


@pytest.mark.parametrize("key", ["solver.end_time=0.1", "solver.max_steps=1"])
def test_a_restart_that_takes_no_step_touches_no_file(key):
    flowinit(*FLOW)
    flowinit(*FLOW)
    before = tree()
    for path in (snapshots()[2], snapshots("out/previous")[2]):
        assert summary(*FLOW, "--restart", path, "-s", key)["time"] == 0.1
    assert summary(*FLOW, "--restart", "latest")["snapshots"] == 5
    assert tree() == before


@pytest.mark.parametrize("config", [FLOW, ["-s", "name=flow"]], ids=["given", "stored"])
@pytest.mark.parametrize(
    "change, keys",
    [
        ("filter.passes=3", ["filter.passes"]),
        ("initial.samples=2", ["initial.samples"]),
        ("initial.regions[0].density=1.5", ["initial.regions[0].density"]),
    ],
)
def test_latest_refuses_a_run_that_started_otherwise(config, change, keys):
    flowinit(*FLOW)
    later = [*config, *sets("solver.end_time=0.21", change)]
    message = refusal(*later, "--restart", "latest")
    assert re.findall(r"(?:initial|filter)\.[\w\[\].]*\w", message) == keys
    assert keys[0] in flowinit(*later, "--restart", snapshots()[-1]).stderr


def test_latest_compares_with_the_constants_put_in():
    def config(constants, density):
        regions = [{"density": density, "pressure": 1}]
        whole = {"constants": constants, "grid": {"nx": 8, "ny": 2}}
        return ["-c", write_config(whole | {"initial": {"regions": regions}})]

    more = ["--restart", "latest", *sets("solver.end_time=0.1", "solver.flux=hll")]
    flowinit(*config({"a": 2}, "a + x"))
    assert "regions[0].density" in refusal(*config({"a": 3}, "a + x"), *more)
    assert summary(*config({"b": "1 + 1", "unused": 5}, "b+x"), *more)["time"] == 0.1


def test_errors_are_never_those_of_another_configs_solution():
    grid = sets("name=tube", "grid.nx=64", "grid.ny=1", "grid.y=0,1")
    flowinit("-c", "sod.cfg", *grid, *sets("solver.end_time=0.02"))
    for start_from, end in [(snapshots()[-1], 0.03), ("latest", 0.04)]:
        result = summary(
            "-c", "lax.cfg", *grid, "--restart", start_from, f"-ssolver.end_time={end}"
        )
        assert "error" not in result and "another initial state" in result["error_note"]


def test_nor_of_a_tube_whose_fields_were_set_before_the_snapshot():
    run = Run("lax.cfg", grid={"nx": 8}).initialize().set("density", [[1.0] * 8])
    run.do("write_snapshot")
    del run
    assert "error" not in summary("--restart", "latest")


def test_max_seconds_stops_with_a_snapshot_status_0_and_the_way_to_resume(backend):
    limited = [*FLOW, "--backend", backend, *sets("solver.max_seconds=1e-9")]
    done = flowinit(*limited, "--json")
    assert "--restart latest" in done.stderr and '"stopped_by": "max_seconds"' in done.stdout
    assert 0 < attribute(snapshots()[-1], "time") < 0.05
    assert "stopped_by" not in summary(*FLOW, "--restart", "latest", "-ssolver.max_seconds=1e9")
    flowinit(*FLOW, "-o", "whole")
    assert_same(read_fields(snapshots()[-1]), read_fields(snapshots("whole")[-1]))


def test_a_long_initialization_shows_progress_and_obeys_a_signal():
    slow = sets("grid.nx=4000", "grid.ny=4000", "initial.samples=64", "compute.precision=single")
    with start(BUILD / "flowinit", "--backend", "cpu", "-c", "sedov.cfg", *slow) as process:
        assert any(re.match(r"init +\d+%", line) for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60) == ("", "flowinit: stopped at step 0, time 0\n")
    assert process.returncode == 128 + signal.SIGINT and not os.listdir()


def test_a_restart_path_may_start_in_the_home_folder():
    flowinit(*FLOW)
    assert summary("--restart=~/out/flow_000003.vtkhdf", env={"HOME": Path.cwd()})["time"] == 0.2
