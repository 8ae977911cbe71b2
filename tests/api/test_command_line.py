"""Options, the summary, progress, and the choice of device."""

import os
import pty
import re
import subprocess
from pathlib import Path

import pytest

from program import BUILD, ROOT, call, environment, flowinit, refusal, sets, snapshots, summary
from reference import assert_close

NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}
BRIEF = ["-c", "sod.cfg", *sets("solver.end_time=0")]
ENDLESS = ["-c", "sod.cfg", *sets("solver.end_time=1e6", "output.interval=1e6")]


def test_sod_runs_from_an_empty_folder(backend):
    done = flowinit("-c", "sod.cfg", "--backend", backend)
    assert str(ROOT / "configs" / "sod.cfg") in done.stderr
    for words in (f"({backend}", "512 x 64", "filter", "GB/s", "mass", "L1", "open out/sod.xmf2"):
        assert words in done.stdout
    assert len(snapshots()) == 11


def test_the_summary_can_show_where_the_steps_time_goes(backend):
    more = sets("grid.nx=60", "grid.ny=40", "solver.max_steps=30", "compute.time_parts=true")
    result = summary("-c", "cylinder.cfg", *more, "--backend", backend)
    used = {part for part, seconds in result["step_seconds"].items() if seconds > 0}
    assert used == {"march", "cut_cells", "sides", "watchers"}
    assert sum(result["step_seconds"].values()) < result["seconds"]["total"]
    assert "  cut_cells " in flowinit("-c", "cylinder.cfg", *more, "--backend", backend).stdout


def test_json_summary():
    result = summary("-c", "sod.cfg", "-o", "my results", *sets("grid.ny=2"))
    expected = {"backend": "cpu", "precision": "double", "nx": 512, "ny": 2, "time": 0.2}
    assert result.items() >= (expected | {"snapshots": 11, "index": "my results/sod.xmf2"}).items()
    seconds = result["seconds"]
    assert seconds.keys() == {"total", "init", "filter", "stepping", "output", "compile"}
    assert result["device"] and "step_seconds" not in result
    assert_close(
        result["cell_updates_per_second"] * seconds["stepping"], 1024 * result["steps"], 1e-6
    )
    area = 0.125
    totals = {"mass": 0.5625, "momentum_x": 0.9 * 0.2, "momentum_y": 0, "energy": 1.375}
    assert_close(
        [result["totals"]["final"][name] / area for name in totals], list(totals.values()), 1e-14
    )
    assert result["totals"]["initial"]["momentum_x"] == 0
    assert list(result["error"]) == ["density", "velocity_x", "velocity_y", "pressure"]


def test_a_config_in_the_working_directory_comes_first():
    Path("sod.cfg").write_text("grid = { nx = 3; ny = 2; };")
    assert summary("-c", "sod.cfg")["nx"] == 3


def test_check_tells_the_needs_and_writes_nothing():
    huge = sets("grid.nx=32768", "grid.ny=32768")
    text = flowinit("-c", "sod.cfg", "--check", "--backend", "auto", *huge).stdout
    # Each open side has a margin of 62 cells.
    assert (
        8 <= int(re.search(r"memory: .*\((\d+) bytes", text)[1]) / 8 / (32768 + 2 * 62) ** 2 < 8.05
    )
    assert "756 GB for 11 snapshots" in text and not os.listdir()


def test_quiet_prints_nothing():
    done = flowinit("-q", *BRIEF)
    assert done.stdout + done.stderr == "" and snapshots()


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["--frobnicate"], "frobnicate"),
        (["sod.cfg"], "follows -c"),
        (["-c", "absent.cfg"], "absent.cfg"),
        ([*BRIEF, "--backend", "opencl"], "cuda"),
        ([*BRIEF, "-o", "/proc/flowinit"], "/proc/flowinit"),
        ([*BRIEF, "-s", "compute.tiles.step=[9999,4]"], "the nearest is 512x4"),
    ],
)
def test_bad_usage(arguments, cause):
    assert cause in refusal(*arguments)


def test_a_grid_that_cannot_fit_is_refused(backend):
    message = refusal(*BRIEF, "--backend", backend, *sets("grid.nx=1e6", "grid.ny=1e6"))
    assert re.search(r"needs 64 TB .* is free; about \d+x\d+ would fit", message)


def test_auto_says_why_it_is_on_the_cpu_and_cuda_never_falls_back():
    message = flowinit(*BRIEF, "--backend", "cuda", env=NO_GPU, status=1).stderr
    reason = re.search("cannot start: (.*)", message)[1]
    assert not os.listdir()
    done = flowinit(*BRIEF, "--backend", "auto", env=NO_GPU)
    assert f"running on the CPU: {reason}\n" in done.stderr and "(cpu" in done.stdout


@pytest.mark.gpu
def test_auto_takes_the_gpu_and_a_bad_device_lists_them():
    result = summary(*BRIEF, "--backend", "auto")
    assert result["backend"] == "cuda"
    assert f"0 ({result['device']})" in refusal(
        *BRIEF, "--backend", "auto", "-s", "compute.device=99"
    )


@pytest.mark.parametrize("on_terminal", [True, False])
def test_progress_is_a_bar_on_a_terminal_and_lines_in_a_log(on_terminal):
    ours, theirs = pty.openpty() if on_terminal else os.pipe()
    command = [BUILD / "flowinit", "--backend", "cpu", *ENDLESS]
    with subprocess.Popen(command, stderr=theirs, env=environment()) as process:
        os.close(theirs)
        shown = b""
        while b" left" not in shown and process.poll() is None:
            shown += os.read(ours, 1000)
        process.kill()
    os.close(ours)
    bar = rb"\[[# ]+\] " if on_terminal else b""
    assert re.search(rb"stepping " + bar + rb" *\d+% t=\S+ step \d+ \S+ Mcell/s [\d:]+ left", shown)


@pytest.mark.parametrize("program", ["flowinit", "flowinit-bench"])
def test_manual_page_and_completion_know_every_option(program):
    assert re.fullmatch(rf"{program} \d+\.\d+\.\d+\n", call(BUILD / program, "--version").stdout)
    options = set(re.findall(r"--[a-z-]+", call(BUILD / program, "--help").stdout))
    page = (ROOT / "packaging" / f"{program}.1").read_text().replace("\\-", "-")
    assert set(re.findall(r"--[a-z-]+", page)) == options
    assert set(completions(program, "--", program)) == options


def completions(program, word, before):
    script = 'source "$0"; _flowinit "$@"; printf "%s\\n" "${COMPREPLY[@]}"'
    source = ROOT / "packaging" / "completion.bash"
    return call("bash", "-c", script, source, BUILD / program, word, before).stdout.split()


def test_completion_of_configs_and_keys():
    Path("solar.cfg").touch()
    assert completions("flowinit", "so", "-c") == ["sod.cfg", "sod_oblique.cfg", "solar.cfg"]
    assert completions("flowinit", "grid.n", "-s") == ["grid.nx=", "grid.ny="]


def test_max_steps_alone_says_why_it_takes_none():
    grid = sets("grid.nx=4", "grid.ny=4")
    assert "taking no steps" in flowinit(*grid, *sets("solver.max_steps=5")).stderr


def test_a_long_column_is_told_to_lie_along_x():
    column = sets("grid.nx=1", "grid.y=0,1", "output.fields=density")
    assert "grid.nx = 1000000 and grid.ny = 1" in refusal(*column, *sets("grid.ny=1e6"))
    assert "laid along x" in flowinit(*column, *sets("grid.ny=1e4")).stderr
