"""How many threads a run takes. Files stand in for cgroups, and a preloaded library for cores."""

import json
import os
import re
from pathlib import Path

import pytest

from program import BUILD, call, flowinit, sets, write

SOD = ["-c", "sod.cfg", *sets("solver.end_time=0", "output.images=[]", "output.fields=[density]")]


def grid(nx, ny):
    return sets(f"grid.nx={nx}", f"grid.ny={ny}")


LARGE = [*SOD, *grid(512, 512)]  # with work for 16 threads


@pytest.fixture(autouse=True)
def nothing_asked(monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS")


def host(cores, **more):
    mocks = f"{BUILD}/libmany_cores.so {BUILD}/libshort_memory.so"
    return {"LD_PRELOAD": mocks, "CORES": cores, "CGROUP_ROOT": "root", **more}


def threads_in(done):
    return int(re.search(r"(\d+) threads?\)", done.stdout)[1])


def threads(*arguments, cores=12, **env):
    return threads_in(flowinit(*arguments, env=host(cores, **env)))


def limit_version_2(group, cores):
    write(f"root/sys/fs/cgroup{group}/cpu.max", f"{int(cores * 50000) if cores else 'max'} 50000")


def limit_version_1(group, cores):
    write(f"root/sys/fs/cgroup/cpu{group}/cpu.cfs_quota_us", int(cores * 50000) if cores else -1)
    write(f"root/sys/fs/cgroup/cpu{group}/cpu.cfs_period_us", 50000)


def container(cores):
    write("root/proc/self/cgroup", "0::/")
    limit_version_2("", cores)


CGROUPS = {"0::": limit_version_2, "3:cpu,cpuacct:": limit_version_1, "3:cpu:": limit_version_1}


@pytest.mark.parametrize("line", CGROUPS)
@pytest.mark.parametrize("tightest", ["", "/job", "/job/step"])
def test_the_least_quota_of_any_cgroup_holds(line, tightest):
    write("root/proc/self/cgroup", f"5:cpuset:/other\n{line}/job/step")
    limit_version_1("/other", 1)
    for group, cores in ({"": None, "/job": 7, "/job/step": None} | {tightest: 3}).items():
        CGROUPS[line](group, cores)
    assert threads(*LARGE) == 3


@pytest.mark.parametrize(
    "quota, cores, expected", [(None, 12, 12), (0.2, 12, 1), (2.5, 12, 3), (8, 5, 5)]
)
def test_the_lesser_of_the_quota_and_the_cores(quota, cores, expected):
    container(quota)
    assert threads(*LARGE, cores=cores) == expected


def test_the_affinity_mask_holds():
    pinned = ["taskset", "-c", min(os.sched_getaffinity(0)), BUILD / "flowinit"]
    assert threads_in(call(*pinned, "--backend", "cpu", *LARGE)) == 1


@pytest.mark.parametrize(
    "nx, ny, expected", [(400, 1, 1), (128, 128, 1), (256, 128, 2), (256, 256, 4), (50000, 1, 3)]
)
def test_a_small_grid_takes_few(nx, ny, expected):
    assert threads(*SOD, *grid(nx, ny)) == expected


def test_a_number_that_is_asked_for_wins():
    container(1)
    tiny = [*SOD, *grid(8, 8)]
    assert threads(*tiny, OMP_NUM_THREADS=5) == 5
    assert threads(*tiny, *sets("compute.threads=3"), OMP_NUM_THREADS=5) == 3
    assert threads(*LARGE, OMP_NUM_THREADS="") == 1


@pytest.mark.parametrize("quota, expected", [(None, 4), (6, 2)])
def test_the_copies_of_an_ensemble_share_their_node(quota, expected):
    container(quota)
    assert threads(*LARGE, OMPI_COMM_WORLD_LOCAL_SIZE=3) == expected


def most_threads(*command):
    """That ran at once beside the first, under a quota of one core."""
    container(1)
    done = call(*command, "--backend", "cpu", env=host(12, THREAD_LOG="threads.log"))
    log = Path("threads.log")
    return max(map(int, log.read_text().split())) if log.exists() else 0, done


@pytest.mark.parametrize("action", [["--check"], sets("output.compression=1")])
def test_checks_and_compression_keep_to_the_quota(action):
    command = [BUILD / "flowinit", *SOD, *grid(1024, 1024), *action]
    assert most_threads(*command)[0] <= 1  # which writes the snapshot
    assert most_threads(*command, *sets("compute.threads=3"))[0] >= 2


def test_pictures_keep_to_the_quota():
    shown = "output.images=[density, pressure, velocity_x, mach, sound_speed, speed]"
    assert most_threads(BUILD / "flowinit", *LARGE, *sets(shown))[0] in (1, 2)  # and a snapshot


def test_the_benchmark_keeps_to_the_quota():
    what = ["--kernel", "copy,filter,step", "--size", "512x512", "--json"]
    most, done = most_threads(BUILD / "flowinit-bench", *what)
    assert most == 0 and json.loads(done.stdout)["device"]["threads"] == 1


def launched(*options, build=f"{BUILD}-mpi", wrapper=(), env=None):
    mpirun = ["mpirun", "--allow-run-as-root", "--timeout", 120, "--mca", "pml", "ob1"]
    program = [*wrapper, Path(build) / "flowinit", "--backend", "cpu", *LARGE]
    return threads_in(call(*mpirun, "--mca", "btl", "self,vader", *options, *program, env=env))


def launchers_cores():
    """What a process that no launcher has bound takes here."""
    count = threads_in(flowinit(*LARGE))
    if count == 1:
        pytest.skip("one core cannot show a binding")
    return count


@pytest.mark.mpi
@pytest.mark.parametrize("build", [BUILD, f"{BUILD}-mpi"], ids=["default", "mpi"])
def test_open_mpis_default_binding_leaves_no_core_idle(build):
    assert launched("-n", 1, build=build) == launchers_cores()


@pytest.mark.mpi
@pytest.mark.parametrize(
    "options, more",
    [
        (["--bind-to", "hwthread"], {}),
        (["--map-by", "slot:PE=1"], {}),
        ([], {"env": {"SLURM_JOB_ID": 1, "OMPI_MCA_ras": "^slurm", "OMPI_MCA_plm": "^slurm"}}),
        ([], {"env": {"OMP_PROC_BIND": "close"}}),
        ([], {"wrapper": ["taskset", "-c", max(os.sched_getaffinity(0))]}),
    ],
    ids=["bind-to", "map-by", "batch job", "OpenMP", "taskset"],
)
def test_a_binding_that_is_asked_for_stays(options, more):
    launchers_cores()
    assert launched("--use-hwthread-cpus", "-n", 1, *options, **more) == 1


@pytest.mark.mpi
@pytest.mark.parametrize("quota, expected", [(None, 6), (6, 3), (1, 1)])
def test_ranks_share_their_nodes_cores_and_quota(quota, expected):
    container(quota)
    mocked = ["env", *(f"{name}={value}" for name, value in host(12).items())]
    assert launched("--oversubscribe", "--bind-to", "none", "-n", 2, wrapper=mocked) == expected
