"""Full disks, file-size limits and kills lose no finished work."""

import itertools
import os
import resource
import shutil
import time
from pathlib import Path

import numpy as np
import pytest

from program import BUILD, contents, flowinit, indexed, sets, snapshots, start

FLOW = ["-q", "-c", "sod.cfg", *sets("grid.nx=40", "grid.ny=9", "output.interval=0.1")]


def faulty(**settings):
    return {"LD_PRELOAD": BUILD / "libfaulty_disk.so", **settings}


def finished(*arguments):
    flowinit(*arguments)
    whole = contents("out")
    shutil.rmtree("out")
    return whole


def assert_only_whole_files(whole):
    for name, data in contents("out").items() if Path("out").exists() else []:
        if name == "sod.xmf2":
            assert all(path.exists() for _, path in indexed("out/sod.xmf2"))
        elif not name.startswith("."):
            assert data == whole[name], name


def assert_failed_cleanly(done, cause, whole):
    assert done.returncode == 1 and done.stderr.count("flowinit:") == 1, done.stderr
    assert "cannot write out/sod" in done.stderr and cause in done.stderr
    assert_only_whole_files(whole)
    assert not list(Path().glob("out/.*"))


def assert_resumes(arguments, whole):
    flowinit(*arguments, *["--restart", "latest"] * bool(snapshots()))
    assert contents("out") == whole
    shutil.rmtree("out")


@pytest.mark.parametrize("compression", [0, 1])
def test_a_full_disk_at_every_write(compression):
    arguments = [*FLOW, *sets(f"output.compression={compression}")]
    whole = finished(*arguments)
    for call in itertools.count(1):
        done = flowinit(*arguments, env=faulty(FULL_AT=call), status=None)
        if done.returncode == 0:
            break
        assert_failed_cleanly(done, "No space left on device", whole)
        shutil.rmtree("out", ignore_errors=True)
    assert call > 50 and contents("out") == whole


@pytest.mark.parametrize("compression", [0, 1])
@pytest.mark.parametrize("share", [0, 0.1, 0.5, 0.999])
def test_a_file_size_limit(compression, share):
    arguments = [*FLOW, *sets(f"output.compression={compression}", "output.images=[]")]
    whole = finished(*arguments)
    limit = int(share * max(map(len, whole.values())))

    def set_limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    done = flowinit(*arguments, preexec_fn=set_limit, status=None)
    assert_failed_cleanly(done, "File too large", whole)
    assert_resumes(arguments, whole)


def test_a_disk_too_small_for_the_first_snapshot_is_found_before_computing():
    forever = sets("filter.passes=1e9")
    done = flowinit(*FLOW, *forever, env=faulty(FREE_BYTES=20000), status=1, timeout=30)
    assert "a snapshot needs" in done.stderr and not os.listdir()


@pytest.mark.slow
def test_a_kill_at_every_write():
    whole = finished(*FLOW)
    for call in itertools.count(1):
        if flowinit(*FLOW, env=faulty(KILL_AT=call), status=None).returncode != -9:
            break
        assert_only_whole_files(whole)
        assert_resumes(FLOW, whole)
    assert call > 50 and contents("out") == whole


def test_a_kill_while_a_rerun_moves_files_keeps_the_run_before():
    for call in range(1, 9):
        flowinit(*FLOW)
        before = contents("out")
        flowinit(*FLOW, *sets("filter.passes=0"), env=faulty(KILL_AT=call), status=-9)
        flowinit(*FLOW, *sets("solver.end_time=0"))
        assert contents("out/previous") == before
        shutil.rmtree("out")


@pytest.mark.slow
def test_kills_at_seeded_moments():
    arguments = [*FLOW, *sets("grid.nx=200", "grid.ny=50", "output.interval=0.01")]
    began = time.monotonic()
    whole = finished(*arguments)
    duration, interrupted = time.monotonic() - began, 0
    for moment in np.random.default_rng(3).uniform(0, duration, 30):
        with start(BUILD / "flowinit", "--backend", "cpu", *arguments) as process:
            time.sleep(moment)
            process.kill()
        interrupted += process.returncode == -9
        assert_only_whole_files(whole)
        assert_resumes(arguments, whole)
    assert interrupted > 0
