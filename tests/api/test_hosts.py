"""Terminals, cgroups, launchers, toolkits and Pythons. Files and variables stand in for them."""

import ctypes as c
import os
import pty
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from library import Run
from program import (
    BUILD,
    ROOT,
    attribute,
    call,
    contents,
    environment,
    flowinit,
    sets,
    snapshots,
    write,
)

SOD = ["-c", "sod.cfg", *sets("grid.nx=32", "grid.ny=1")]
ENDLESS = [BUILD / "flowinit", "--backend", "cpu", *SOD]
ENDLESS += sets("solver.end_time=1e9", "output.interval=1e9")
LARGE = ["-c", "sod.cfg", *sets("grid.nx=4000", "grid.ny=3000")]
MB = 10**6


def await_snapshots(count, process):
    while len(snapshots()) < count:
        assert process.poll() is None
        time.sleep(0.01)


def test_a_hangup_saves_though_the_terminal_has_gone():
    ours, theirs = pty.openpty()
    command = ["env", "--default-signal=HUP", "setsid", "--ctty", *ENDLESS]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen(command, env=environment(), **streams) as process:
        try:
            await_snapshots(1, process)
            os.close(theirs)
            os.close(ours)
            assert process.wait(60) == 128 + signal.SIGHUP
        finally:
            process.kill()
    assert attribute(snapshots()[1], "step") > 0


def test_nohup_keeps_a_hangup_ignored():
    with subprocess.Popen(["nohup", *ENDLESS], env=environment()) as process:
        try:
            await_snapshots(1, process)
            process.send_signal(signal.SIGHUP)
            process.send_signal(signal.SIGUSR1)
            await_snapshots(2, process)
            process.terminate()
            assert process.wait(60) == 128 + signal.SIGTERM
        finally:
            process.kill()


CGROUPS = {
    "0::": ("", "memory.max", "memory.current", "", "max"),
    "4:memory:": ("/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_", 2**63),
}


@pytest.mark.parametrize("line", CGROUPS)
@pytest.mark.parametrize("tightest", ["", "/job", "/job/step"])
@pytest.mark.parametrize("usage, free", [(450, "120 MB"), (600, "0 bytes")])
def test_free_memory_is_the_least_room_in_any_cgroup(line, tightest, usage, free):
    mount, limit_file, usage_file, prefix, no_limit = CGROUPS[line]
    write("root/proc/self/cgroup", f"7:cpu,cpuacct:/other\n{line}/job/step/task")
    for group in ("", "/job", "/job/step", "/job/step/task"):
        folder = f"root/sys/fs/cgroup{mount}{group}"
        limit = 500 * MB if group == tightest else no_limit if "step" in group else 300 * MB
        write(f"{folder}/{limit_file}", limit)
        write(f"{folder}/{usage_file}", (usage if group == tightest else 80) * MB)
        cache = f"{prefix}inactive_file {40 * MB}\n{prefix}active_file {30 * MB}"
        write(f"{folder}/memory.stat", f"file {400 * MB}\n{cache}")
    env = {"LD_PRELOAD": BUILD / "libshort_memory.so", "CGROUP_ROOT": "root"}
    assert f"but {free} is free" in flowinit(*LARGE, env=env, status=2).stderr


@pytest.mark.slow  # a sanitizer cannot start under the limit
def test_an_allocation_that_fails_has_the_status_of_one_foreseen():
    limited = ["prlimit", f"--data={200 * MB}", BUILD / "flowinit", "--backend", "cpu"]
    assert "cannot allocate" in call(*limited, *LARGE, status=2).stderr


LAUNCHERS = [
    ("SLURM_STEP_NUM_TASKS", "SLURM_PROCID", "SLURM_STEP_ID"),
    ("OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK", "PMIX_NAMESPACE"),
    ("PMI_SIZE", "PMI_RANK", "PMI_JOBID"),
]


@pytest.mark.parametrize("variables", LAUNCHERS)
def test_copies_of_one_launch_never_share_an_output(variables):
    def copy(number, *more, launch=1, status=0):
        env = dict(zip(variables, (3, number, launch), strict=True))
        return flowinit(*SOD, *more, env=env, status=status).stderr

    assert "one of 3 copies" in copy(0)
    before = contents("out")
    for same in ([], ["-o", "./out/"], ["--restart", "latest"]):
        message = copy(1, *same, status=2)
        assert "its own -o or name" in message and "FLOWINIT_MPI=ON" in message
    assert contents("out") == before and not Path("out/previous").exists()
    copy(1, "-o", "runs/1")
    copy(2, *sets("name=other"))
    assert snapshots("runs/1") and Path("out/other_000000.vtkhdf").exists()
    copy(0, "--restart", "latest")
    copy(1, launch=2)
    assert snapshots("out/previous")


@pytest.mark.slow  # a sanitized library does not load into a plain Python
def test_joining_among_several_without_mpi_gives_minus_one():
    code = f"import ctypes; print(ctypes.CDLL('{BUILD}/libflowinit.so').flowinit_join_ranks())"
    assert call(sys.executable, "-c", code, env={"SLURM_STEP_NUM_TASKS": 2}).stdout == "-1\n"


@pytest.mark.gpu
def test_each_call_leaves_the_callers_cuda_context():
    driver = c.CDLL("libcuda.so.1")
    own, found = c.c_void_p(), c.c_void_p()

    def current():
        assert driver.cuCtxGetCurrent(c.byref(found)) == 0
        return found.value

    assert driver.cuInit(0) == 0 and driver.cuCtxCreate_v2(c.byref(own), 0, 0) == 0
    for context in (own, c.c_void_p()):
        assert driver.cuCtxSetCurrent(context) == 0
        run = Run("sod.cfg", compute={"backend": "cuda"}).initialize()
        assert current() == context.value
        run.advance(0.01).fields()
        assert current() == context.value
        del run
        assert current() == context.value
    assert driver.cuCtxDestroy_v2(own) == 0


@pytest.mark.parametrize("script", sorted(ROOT.glob("tools/flowinit_*.py")), ids=lambda p: p.stem)
def test_a_script_without_its_packages_says_what_to_install(script):
    bare = [sys.executable, "-I", "-S", script]
    assert "usage:" in call(*bare, "--help").stdout
    message = call(*bare, "input", status=1).stderr
    assert "install " in message and "Traceback" not in message
