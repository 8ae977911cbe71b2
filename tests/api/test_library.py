"""The promises of flowinit.h, and the tests that are written in C and CUDA."""

import ctypes as c
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from library import BAD_INPUT, Failure, Run
from program import BUILD, ROOT, attribute, call, contents, indexed, read_fields, snapshots
from reference import assert_close, assert_same, random_state

FLOW = {"name": "flow", "grid": {"nx": 23, "ny": 9}}
STATE = random_state(23, 9)


@pytest.mark.parametrize(
    "program",
    ["test_functions", "test_riemann", "test_verification", "test_deflate", "test_hdf5_guard"]
    + [
        pytest.param(name, marks=pytest.mark.gpu) for name in ("test_cuda_failure", "test_rounding")
    ],
)
def test_unit_program(program):
    call(BUILD / program)


@pytest.mark.slow
def test_the_cuda_example_reads_the_device_pointer(backend):
    nvcc = shutil.which("nvcc", path=f"{os.environ['PATH']}:/usr/local/cuda/bin")
    if not nvcc:
        pytest.skip("there is no nvcc for the example")
    link = [f"-I{ROOT}/src", f"-L{BUILD}", "-lflowinit", f"-Xlinker=-rpath={BUILD}"]
    call(nvcc, ROOT / "examples/device_mass.cu", *link, "-o", "device_mass")
    if backend == "cuda":
        assert call("./device_mass").stdout == "mean density 0.562500\n"


def test_only_the_headers_functions_are_exported():
    declared = re.findall(
        r"^\w.*?(flowinit_\w+)\(", (ROOT / "src" / "flowinit.h").read_text(), re.M
    )
    exported = call("nm", "-D", "--defined-only", "-j", BUILD / "libflowinit.so").stdout.split()
    assert sorted(exported) == sorted(declared)


def test_only_write_snapshot_writes_and_nothing_prints(backend, capfd):
    run = Run(FLOW, compute={"backend": backend}).initialize(STATE).filter().advance(0.01)
    assert not os.listdir()
    run.do("write_snapshot").advance(0.02).do("write_snapshot")
    assert [time for time, _ in indexed("out/flow.xmf2")] == [0.01, 0.02]
    assert_same(list(read_fields(snapshots()[1]).values()), run.fields())
    assert capfd.readouterr() == ("", "")


def test_runs_in_different_threads_share_nothing():
    def result(gamma):
        run = Run(FLOW, gas={"gamma": gamma}, compute={"backend": "cpu"})
        return run.initialize(STATE).advance(0.5).fields()

    gammas = np.linspace(1.1, 2, 8)
    with ThreadPoolExecutor(4) as pool:
        assert_same(list(pool.map(result, gammas)), list(map(result, gammas)))


@pytest.mark.parametrize(
    "misuse, cause",
    [
        (lambda run: Run(FLOW).advance(1), "flowinit_initialize"),
        (lambda run: run.get("entropy"), "no field"),
        (lambda run: run.set("density", STATE), "23 x 9 values"),
        (lambda run: run.set("sound_speed", STATE[0]), "follows from"),
        (lambda run: run.advance(float("nan")), "cannot advance"),
        (lambda run: run.advance(0.1).advance(0.05), "cannot advance"),
        (lambda run: run.initialize(-STATE).advance(1), r"cell \(0, 0\)"),
        (lambda run: run.do("view_field", b"density", None), "NULL"),
        (lambda run: run.do("get_edges", 0, None, c.c_size_t(0)), "NULL"),
        (lambda run: run.do("get_edges", 2, (c.c_double * 1)(), c.c_size_t(1)), "axis"),
        (lambda run: run.do("get_edges", 1, (c.c_double * 1)(), c.c_size_t(1)), "edges along y"),
    ],
)
def test_misuse_gets_a_status_and_the_run_lives_on(misuse, cause):
    run = Run(FLOW).initialize()
    with pytest.raises(Failure, match=cause) as error:
        misuse(run)
    assert error.value.status == BAD_INPUT
    assert run.initialize().advance(0.01).summary()["time"] == 0.01


def test_the_initial_totals_are_those_of_the_fields_as_set():
    run = Run({"grid": {"nx": 4, "ny": 4}}).initialize(np.full((4, 4, 4), 2.0))
    assert run.advance(0.01).summary()["totals"]["initial"]["mass"] == 2


@pytest.mark.parametrize("name", ["sod.cfg", "vortex.cfg"])
def test_error_norms_and_totals_follow_an_advance(backend, name):
    def prepared(end):
        groups = {"solver": {"end_time": end}, "output": {"interval": 0.05, "images": []}}
        grid, compute = {"nx": 64, "ny": 16}, {"backend": backend}
        return Run(name, grid=grid, compute=compute, **groups)

    def results(run):
        return {key: run.summary().get(key) for key in ("time", "error", "totals")}

    halfway, whole = results(prepared(0.05).execute()), results(prepared(0.1).execute())
    assert halfway["error"] != whole["error"] and whole["error"]["density"]["l1"] > 0
    assert results(prepared(0.05).execute().advance(0.1)) == whole
    files = contents("out")
    run = prepared(0).initialize().filter()
    assert results(run.advance(0.05)) == halfway
    assert results(run.advance(0.1)) == whole
    assert contents("out") == files


def test_error_norms_and_totals_follow_the_fields_that_are_set(backend):
    groups = {"exact": {"density": 1}, "solver": {"end_time": 0.01}}
    run = Run(FLOW, compute={"backend": backend}, **groups).execute()
    result, excess = run.set("density", STATE[0]).summary(), abs(STATE[0] - 1)
    norms = [result["error"]["density"][norm] for norm in ("l1", "l2", "linf")]
    assert_close(norms, [excess.mean(), np.sqrt((excess**2).mean()), excess.max()], 1e-14)
    assert_close(result["totals"]["final"]["mass"], STATE[0].sum() / 23**2, 1e-14)


def test_a_shock_tube_whose_fields_were_set_has_no_exact_solution():
    run = Run(FLOW, solver={"end_time": 0.01}).execute()
    assert "error" in run.summary()
    assert "error" not in run.set("density", STATE[0]).summary()
    assert "error" in run.initialize().execute().summary()


def test_initializing_again_starts_a_fresh_series(backend):
    groups = {"solver": {"end_time": 0.02}, "output": {"interval": 0.01}}
    run = Run(FLOW, compute={"backend": backend}, **groups).execute()
    first = contents("out")
    run.initialize(STATE).execute()
    times = [0, 0.01, 0.02]
    assert [attribute(path, "time") for path in snapshots()] == times
    assert indexed("out/flow.xmf2") == list(zip(times, snapshots(), strict=True))
    assert run.summary()["snapshots"] == 3
    assert_same(read_fields(snapshots()[0])["density"], STATE[0])
    assert contents("out/previous") == {name: first[name] for name in first if name[0] != "."}


def test_a_sweep_on_one_run_keeps_every_series():
    run = Run(FLOW)
    for time in (0.01, 0.02, 0.03, 0.04):
        run.initialize().advance(time).do("write_snapshot")
    times = [attribute(path, "time") for path in Path("out").rglob("*.vtkhdf")]
    assert sorted(times) == [0.01, 0.02, 0.03, 0.04]
