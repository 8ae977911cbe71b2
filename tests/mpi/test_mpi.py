"""Any number of ranks gives one process's files. These run the build named BUILD-mpi."""

import json
import os
import shutil
import signal
import sys
import time
from pathlib import Path

import h5py
import pytest

from combinations import combination
from gases import stirred
from library import BAD_INPUT
from program import (
    BUILD,
    PRIMITIVE,
    ROOT,
    attribute,
    call,
    contents,
    flowinit,
    read_fields,
    sets,
    snapshots,
    start,
    write_config,
)
from reference import assert_same, random_state, sides
from stepping import FALLING, PASSING

pytestmark = pytest.mark.mpi
PROGRAM = Path(f"{BUILD}-mpi") / "flowinit"
FOR_SCRIPTS = {"FLOWINIT_BUILD": PROGRAM.parent, "PYTHONPATH": ROOT / "tests" / "support"}
# It ends a hung run's ranks before call() gives up. The heaviest mixes need two minutes of a core
# to compile their kernels.
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--quiet", "--timeout", "280"]
MPIRUN += ["--mca", "pml", "ob1", "--mca", "btl", "self,vader", "--mca", "mpi_yield_when_idle", "1"]
MPIRUN += ["--mca", "btl_vader_single_copy_mechanism", "none"]  # containers forbid it

NOISE = {"density": "1 + random()", "velocity_x": "y", "velocity_y": "x - random()", "pressure": 1}
INFLOW = {"where": "abs(y - 0.2) < 0.1 + t", "density": 2, "velocity_x": 3, "pressure": 2}
COLD = {"density": 1, "pressure": 1e-4}
COLD |= {"velocity_x": "1 + sin(4 * pi * (x + y))", "velocity_y": "cos(2 * pi * (x - 4 * y))"}
CASES = {
    "segments": {
        "grid": {"nx": 37, "ny": 23},
        "initial": {"regions": [NOISE], "samples": 2},
        "filter": {"passes": 29},
        "boundary": {"left": [{"type": "wall"}, INFLOW], "bottom": "wall"},
        "solver": {"end_time": 0.1},
        "exact": {"density": "1 + x * y"},
        "output": {
            "interval": 0.04,
            "images": ["density", "vorticity"],
            "probes": {"p": {"at": [0.3, 0.31], "show": ["pressure", "vorticity"]}},
            "lines": {"l": {"from": [0, 0], "to": [1, 0.6], "show": "schlieren", "frames": 5}},
            "history": {"a": {"integral": "divergence * y"}, "b": {"max": "mach"}},
            "history_every": 3,
            "movies": {"m": {"show": "speed", "frames": 4}},
        },
    },
    "thin periodic subdomains": {
        "grid": {"nx": 131, "ny": 11},
        "initial": {"regions": [NOISE]},
        "filter": {"passes": 13, "variables": "primitive", "stencil": "binomial"},
        "boundary": sides("periodic", "periodic"),
        "solver": {"end_time": 0.02},
        "compute": {"precision": "single"},
    },
    "open sides": {
        "grid": {"nx": 33, "ny": 17, "x": [0, 33]},
        "initial": {"regions": [NOISE | {"velocity_x": 0.3, "velocity_y": "random() - 0.5"}]},
        "boundary": PASSING,
        "solver": {"end_time": 9, "flux": "low_mach"},
    },
    "repairs": {
        "grid": {"nx": 70, "ny": 35},
        "initial": {"regions": [COLD]},
        "boundary": sides("periodic", "periodic"),
        "solver": {"end_time": 0.02},
    },
    "recoveries": FALLING,
    "gases": stirred(
        solver={"end_time": 3e-4}, filter={"passes": 2}, boundary=sides("open", "periodic")
    ),
    "weights": {
        "grid": {"nx": 41, "ny": 37},
        "initial": {"regions": [NOISE]},
        "filter": {"passes": 11, "weights": list(range(1, 26))},
        "boundary": sides("periodic", "wall"),
    },
    "thin and crowded bodies, with a tracer": {
        "grid": {"nx": 24, "ny": 24},
        "tracers": {"dye": {}},
        "bodies": {
            "plate": {"line": [[0.1, -0.2], [0.45, 0.52], [0.9, 0.48]]},
            "sliver": {"where": "abs(x - 0.7 - 0.1 * y) / 0.004 + abs(y - 0.6) / 0.5 < 1"},
            "disc": {"where": "hypot(x - 0.2, y - 0.51) < 0.15"},
        },
        "initial": {"regions": [NOISE | {"dye": "y"}]},
        "filter": {"passes": 2},
        "boundary": sides("wall", "periodic"),
        "solver": {"end_time": 0.1},
    },
    "bodies in a viscous gas, under gravity": {
        "grid": {"nx": 32, "ny": 32},
        "gas": {"viscosity": 0.002},
        "gravity": {"y": "-sin(2 * pi * y)"},
        "bodies": {"a": {"where": "hypot(x - 0.4, y - 0.1) < 0.27", "temperature": 1}},
        "initial": {"regions": [NOISE]},
        "filter": {"passes": 2},
        "boundary": sides("wall", "periodic"),
        "solver": {"end_time": 0.05},
        "output": {"images": ["vorticity"]},
    },
    "weno5 about an axis, with sources": {
        "grid": {"nx": 32, "ny": 32, "geometry": "axisymmetric"},
        "sources": {"total_energy": "t - pressure"},
        "bodies": {"a": {"points": [[0.2, 0], [0.9, 0], [0.9, 0.7]]}},
        "initial": {"regions": [NOISE]},
        "solver": {"end_time": 0.05, "scheme": "weno5"},
    },
    "tube along y": {
        "grid": {"nx": 3, "ny": 101, "y": [0, 1]},
        "initial": {"shock_tube": {"angle": 90}},
        "solver": {"end_time": 0.1},
    },
    "file": {
        "grid": {"nx": 19, "ny": 13},
        "initial": {"file": "start.h5"},
        "solver": {"end_time": 0.05},
    },
}
COMBINED = {f"combination {seed}": combination(seed)[0] for seed in range(16)}
RANKS = [("cpu", 1), ("cpu", 2), ("cpu", 3), ("cpu", 5), ("cuda", 2), ("cuda", 4)]


def mpirun(ranks, *arguments, **options):
    return call(*MPIRUN, "-n", ranks, PROGRAM, "--backend", "cpu", *arguments, **options)


@pytest.mark.sweep
@pytest.mark.parametrize(
    "case, backend, ranks",
    [
        pytest.param(case, backend, ranks, marks=[pytest.mark.gpu] * (backend == "cuda"))
        for case in CASES | COMBINED
        for backend, ranks in (RANKS if case in CASES else [("cpu", 3), ("cuda", 2)])
    ],
)
def test_same_files_and_summary_as_one_process(case, backend, ranks):
    with h5py.File("start.h5", "w") as file:
        file.update(zip(PRIMITIVE, random_state(19, 13), strict=True))
    arguments = ["-c", write_config((CASES | COMBINED)[case]), "--json", "--backend", "auto"]
    alone = json.loads(flowinit(*arguments, env={"CUDA_VISIBLE_DEVICES": ""}).stdout)
    hidden = {"CUDA_VISIBLE_DEVICES": ""} if backend == "cpu" else {}
    together = json.loads(mpirun(ranks, *arguments, env=hidden).stdout)
    assert (together["backend"], together["ranks"]) == (backend, ranks)
    assert contents("out") == contents("out/previous")
    for key in ("steps", "repairs", "recoveries", "totals", "error", "forces"):
        assert together.get(key) == alone.get(key)
    assert alone["recoveries"] > 0 or case != "recoveries"


def test_compressed_snapshots_and_restart_on_other_rank_counts():
    arguments = ["-c", write_config(CASES["segments"]), *sets("output.compression=2")]
    flowinit(*arguments, "-o", "alone")
    mpirun(3, *arguments, *sets("solver.end_time=0.04"))
    mpirun(2, *arguments, "--restart", "latest")
    for path, expected in zip(snapshots(), snapshots("alone"), strict=True):
        assert_same(read_fields(path), read_fields(expected))


@pytest.mark.parametrize("passes", [0, 2])
def test_margins_that_start_from_a_snapshot_and_without_noise(passes):
    stream = {"density": 1, "pressure": "1 + exp(-30 * (x^2 + y^2))", "velocity_x": 0.3}
    config = {"grid": {"nx": 12, "ny": 11}, "solver": {"end_time": 0.3}}
    flowinit("-c", write_config(config | {"initial": {"regions": [stream]}}), "-o", "first")
    noise = {"velocity_y": "velocity_y + 0.01 * random()"}
    config |= {"initial": {"file": str(snapshots("first")[-1]), "regions": [noise]}}
    config |= {"grid": {"fine": [{"x": [0, 0], "y": [0, 0], "size": 0.05}]}}
    arguments = ["-c", write_config(config | {"filter": {"passes": passes}})]
    flowinit(*arguments)
    mpirun(3, *arguments)
    assert contents("out") == contents("out/previous")


def test_a_steady_run_has_the_same_files_on_several_ranks():
    grid = {"x": [-0.5, 2], "y": [-1, 1], "fine": [{"near": "a", "size": 0.04}], "growth": 1.2}
    config = {"grid": grid, "bodies": {"a": {"line": [[0, 0], [1, 0]]}}, "solver": {"steady": True}}
    arguments = ["-c", write_config(config | {"stream": {"mach": 2, "angle": 2}}), "--json"]
    alone, together = (
        json.loads(done.stdout) for done in (flowinit(*arguments), mpirun(2, *arguments))
    )
    assert together["steady"] == alone["steady"] and contents("out") == contents("out/previous")


@pytest.mark.parametrize("ensemble", [{}, {"ensemble": {"constants": {"push": [1, 2, -1, 3, 4]}}}])
def test_ensembles_data_sets_and_maps_have_the_same_files_on_several_ranks(ensemble):
    config = {
        "constants": {"push": 1},
        "grid": {"nx": 24, "ny": 20},
        "initial": {"regions": [{"density": "2 + 0.3 * noise(1, 3)", "pressure": "push + x * y"}]},
        "solver": {"end_time": 0.1},
        "output": {
            "maps": {"swirl": {"mean": "vorticity", "from": 0.03}, "peak": {"max": "pressure"}},
            "dataset": {"show": ["peak", "vorticity"], "frames": 3, "coarsen": 4},
        },
        "compute": {"precision": "single"},
    }
    arguments = ["-c", write_config(config | ensemble)]
    flowinit(*arguments, status=len(ensemble))
    mpirun(3, *arguments, status=len(ensemble))
    assert "flow_dataset.h5" in contents("out") and contents("out") == contents("out/previous")


def test_earlier_runs_are_limited_and_a_missing_mp4_is_made():
    arguments = ["-c", write_config(CASES["segments"]), "--json", *sets("output.keep=1")]
    Path("ffmpeg").symlink_to(shutil.which("false"))
    failing = {"PATH": f"{Path.cwd()}:{os.environ['PATH']}"}
    for _ in range(3):
        result = json.loads(mpirun(2, *arguments, env=failing).stdout)
    assert "ffmpeg failed" in result["warning"] and not list(Path("out").glob("superseded_*"))
    assert result["earlier_runs_bytes"] == sum(map(len, contents("out/previous").values()))
    result = json.loads(mpirun(3, *arguments, "--restart", "latest").stdout)
    assert bool(result["movies"]["m"]) == bool(shutil.which("ffmpeg"))


def test_a_signal_to_one_rank_stops_all_with_a_snapshot():
    arguments = ["-c", write_config(CASES["tube along y"]), *sets("solver.end_time=1e9")]
    noting = ["sh", "-c", 'echo $$ > pid$OMPI_COMM_WORLD_RANK; exec "$@"', "sh"]
    with start(*MPIRUN, "-n", 3, *noting, PROGRAM, "--backend", "cpu", *arguments) as process:
        while not snapshots() and process.poll() is None:
            time.sleep(0.01)
        os.kill(int(Path("pid2").read_text()), signal.SIGTERM)
        assert process.communicate()[1].count("--restart latest") == 1
    assert process.returncode == 128 + signal.SIGTERM
    flowinit(
        *arguments, "-o", "alone", *sets(f"solver.max_steps={attribute(snapshots()[-1], 'step')}")
    )
    assert_same(read_fields(snapshots()[-1]), read_fields(snapshots("alone")[-1]))


def with_last_rank(wrapper, *arguments, status):
    command = [PROGRAM, "--backend", "cpu", "-q", *arguments]
    done = call(*MPIRUN, "-n", 2, *command, ":", "-n", 1, *wrapper, *command, status=status)
    left_behind = [path for path in Path().glob("out/.*") if path.suffix != ".outputs"]
    assert done.stderr.count("flowinit:") == 1 and not left_behind, done.stderr
    return done.stderr


def test_a_bad_cell_on_one_rank():
    region = {"density": "y > 0.9 ? -1 : 1", "pressure": 1}
    write_config({"grid": {"nx": 10, "ny": 10}, "initial": {"regions": [region]}})
    assert "cell (0, 9)" in with_last_rank([], "-c", "flow.cfg", status=2) and not snapshots()


def test_no_memory_on_one_rank():
    limited = ["prlimit", f"--data={200 << 20}"]
    large = ["-c", "sod.cfg", *sets("grid.nx=4000", "grid.ny=3000")]
    assert "cannot allocate" in with_last_rank(limited, *large, status=2) and not snapshots()


@pytest.mark.parametrize("call_number, kept", [(1, 0), (13, 1)])
def test_a_failed_write_on_one_rank(call_number, kept):
    write_config(CASES["segments"])
    flowinit("-c", "flow.cfg")
    whole = contents("out")
    shutil.rmtree("out")
    failing = ["env", f"LD_PRELOAD={BUILD}/libfaulty_disk.so", f"FULL_AT={call_number}"]
    assert "No space left" in with_last_rank(failing, "-c", "flow.cfg", status=1)
    assert [path.read_bytes() == whole[path.name] for path in snapshots()] == [True] * kept


def test_a_steered_run_has_the_same_files_on_several_ranks():
    script = [sys.executable, Path(__file__).with_name("steered.py")]
    for ranks in (1, 3):
        call(*MPIRUN, "-n", ranks, *script, env=FOR_SCRIPTS)
    assert contents("out") == contents("out/previous") and attribute(snapshots()[-1], "step") == 13


def on_two_ranks(*calls):
    script = [sys.executable, Path(__file__).with_name("lone_rank.py"), *calls]
    call(*MPIRUN, "-n", 2, *script, env=FOR_SCRIPTS)
    return [json.loads(Path(f"rank{rank}.json").read_text()) for rank in range(2)]


def test_a_bad_argument_on_one_rank_is_refused_on_all():
    causes = {"wrong count": "values", "set_state": "twice", "advance": "cannot advance"}
    causes |= {"advance_steps": "different numbers", "set_constants": "different constants"}
    for outcomes in on_two_ranks(*causes):
        for name, cause in causes.items():
            assert len(outcomes[name]) == 2, name
            assert all(status == BAD_INPUT and cause in text for status, text in outcomes[name])
        assert outcomes["state is untouched"]


def test_reading_a_field_involves_no_other_rank():
    for rank, outcomes in enumerate(on_two_ranks("get_field", "view_field")):
        for name in ("get_field", "view_field"):
            assert [status for status, _ in outcomes[name]] == [
                BAD_INPUT * (n == rank) for n in (0, 1)
            ]


def test_one_rank_alone_may_ask_for_the_summary():
    for outcomes in on_two_ranks("describe"):
        assert outcomes["describe"] == [[0, ""]] * 2 and outcomes["state is untouched"]


def test_too_many_ranks():
    assert "use at most 2" in mpirun(3, "-c", "sod.cfg", "-s", "grid.ny=5", status=2).stderr


def test_ranks_of_the_default_build_do_not_write_over_each_other():
    done = call(*MPIRUN, "-n", 2, BUILD / "flowinit", "-c", "sod.cfg", status=2)
    assert "its own -o or name" in done.stderr and "FLOWINIT_MPI" in done.stderr
    assert not Path("out/previous").exists()


def test_a_rank_that_is_alone_among_several_says_so_and_keeps_its_output():
    def copy(number, status):
        env = {"SLURM_STEP_NUM_TASKS": 2, "SLURM_PROCID": number}
        return call(
            PROGRAM,
            "--backend",
            "cpu",
            "-c",
            "sod.cfg",
            *sets("grid.nx=16"),
            env=env,
            status=status,
        ).stderr

    assert "running alone, as one of 2 copies" in copy(0, status=0)
    assert "--mpi=pmix" in copy(1, status=2) and not Path("out/previous").exists()


def test_a_run_is_destroyed_after_mpi_has_ended():
    code = """if True:
        from library import Run, library
        library().flowinit_join_ranks()
        run = Run("sod.cfg", grid={"nx": 16, "ny": 8}, compute={"backend": "cpu"})
        run.do("execute")
        library().flowinit_leave_ranks()
        del run
        print("destroyed")"""
    done = call(*MPIRUN, "-n", 2, sys.executable, "-c", code, env=FOR_SCRIPTS)
    assert done.stdout.count("destroyed") == 2


def test_rendering_on_several_ranks():
    flowinit("-c", write_config(CASES["segments"]))
    render = ["--render", "out/flow.xmf2"]
    flowinit(*render, "-o", "alone")
    mpirun(3, *render, "-o", "together")
    assert contents("alone") and contents("together") == contents("alone")
