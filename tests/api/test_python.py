"""The Python package, from the checkout. tests/tools/test_install.py installs it."""

import ctypes
import gc
import json
import os
import signal
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import flowinit
from program import ROOT, attribute, call, read_fields, sets, snapshots, start, summary
from reference import assert_close, assert_same, random_state

CPU = {"compute.backend": "cpu"}
SMALL = CPU | {"grid.nx": 40, "grid.ny": 3}
PACKAGE = {
    "PYTHONPATH": ROOT / "python",
    "LD_PRELOAD": os.environ.get("LD_PRELOAD", ""),
    "ASAN_OPTIONS": "detect_leaks=0",
}


def python(*arguments, **options):
    return call(sys.executable, *arguments, env=PACKAGE, **options)


@pytest.mark.parametrize("config", ["sod.cfg", "sod", ROOT / "configs" / "sod.cfg"])
def test_a_run_gives_the_programs_summary_and_files(config):
    found = flowinit.run(config, SMALL | {"grid.nx": np.int64(40)})
    expected = summary("-c", "sod.cfg", *sets("grid.nx=40", "grid.ny=3"), "-o", "program")
    assert found.keys() == expected.keys() and found["error"] == expected["error"]
    assert_same(read_fields(snapshots()[-1]), read_fields(snapshots("program")[-1]))


@pytest.mark.parametrize(
    "text", ['a"; grid = { nx = 2; }; b = "', "\\n \\", 'é # /* \n@include "x"', "“1,5”", "'"]
)
def test_values_stay_data(text):
    text = text.replace("\n", " ")  # a folder's name may hold no control character
    for arguments in (
        ({"grid": {"nx": 4, "ny": 4}, "output": {"directory": text}}, CPU),
        ("sod", SMALL | {"output.directory": text}),
    ):
        assert flowinit.Simulation(*arguments).config["output"]["directory"] == text


@pytest.mark.parametrize(
    "overrides, words",
    [
        ({"gas.gama": 2}, "did you mean gamma"),
        ({"grid.nx=3; x": 2}, "is not a key"),
        ({"gas": {"gamma = 2; prandtl": 1}}, "is not a key"),
        ({"gas.gamma": float("nan")}, "gas.gamma cannot be nan"),
        ({"gas.gamma": None}, "gas.gamma cannot be None"),
        ({"name": "a\0b"}, "NUL"),
        ({"name": "a\nb"}, "control character"),
    ],
)
def test_bad_input_raises_with_its_cause(overrides, words):
    with pytest.raises(flowinit.InputError, match=words):
        flowinit.run("sod.cfg", overrides)


def test_a_flow_that_fails_raises_a_run_error_and_frees_its_folder():
    with pytest.raises(flowinit.RunError, match="sources") as caught:
        flowinit.run("sod", SMALL | {"sources.density": "sqrt(0.01 - t)"})
    assert flowinit.run("sod", SMALL)["time"] == 0.2 and caught.traceback


def test_any_quantity_and_a_state_that_was_set(compute):
    config = {"grid": {"nx": 9, "ny": 5}, "derived": {"twice": "2 * mach"}, "compute": compute}
    density, u, v, pressure = random_state(9, 5)
    with flowinit.Simulation(config) as flow:
        flow.set_state(density=density, velocity_x=u.T.copy().T, velocity_y=v, pressure=pressure)
        assert_same(flow["density"], density)
        assert_close(flow["twice"], 2 * np.hypot(u, v) / np.sqrt(1.4 * pressure / density), 1e-6)
        flow.set_state(velocity_x=0, velocity_y=np.arange(9) / 9)
        assert_close(flow["vorticity"][:, 1:-1], 1, 1e-5)
        flow.advance(0.01)
        assert flow.time == 0.01 and flow.step > 0
        with pytest.raises(flowinit.InputError, match="did you mean mach"):
            flow["mahc"]
        with pytest.raises(flowinit.InputError, match=r"\(5, 9\)"):
            flow.set_state(density=density.T)
    with pytest.raises(flowinit.InputError, match="closed"):
        flow.advance(1)


def test_a_view_is_no_copy_and_outlives_its_simulation(precision):
    with flowinit.Simulation("sod", CPU | {"compute.precision": precision}) as flow:
        flow.write_snapshot()
        view, copy = flow.view("density"), flow["density"]
        assert np.shares_memory(view, flow.view("density")) and not view.flags.writeable
    del flow
    gc.collect()
    other = flowinit.Simulation("toro3", CPU)
    flowinit.run("sod", SMALL)  # the folder is free
    assert_same(view, copy)
    assert other.time == 0 and view.dtype == {"single": "f4", "double": "f8"}[precision]


@pytest.mark.gpu
@pytest.mark.parametrize("ny", [1, 5])
@pytest.mark.parametrize("module", ["torch", "cupy", "jax.numpy"])
def test_a_view_on_the_gpu(monkeypatch, module, ny, precision):
    monkeypatch.setenv("JAX_ENABLE_X64", "true")
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    library = pytest.importorskip(module)
    with flowinit.Simulation(
        "sod", {"grid.ny": ny, "compute": {"backend": "cuda", "precision": precision}}
    ) as flow:
        flow.advance(0.1)
        view, copy = flow.view("pressure"), flow["pressure"]
        array = library.as_tensor(view) if module == "torch" else library.asarray(view)
        own, theirs = (each.__cuda_array_interface__["data"][0] for each in (view, array))
        assert (own == theirs) == (module != "jax.numpy")
    del flow, view
    gc.collect()
    flowinit.Simulation("toro3").advance(1e-3)
    assert_same(np.array(array.tolist()), copy)


def test_an_index_opens_lazily_and_survives_a_change_of_fields():
    flowinit.run("sod", SMALL | {"solver.end_time": 0.1, "name": "a & b"})
    flowinit.run(
        None, CPU | {"solver.end_time": 0.2, "output.fields": ["density", "mach"]}, restart="latest"
    )
    data = flowinit.open("out/a & b.xmf2")
    assert dict(data.sizes) == {"time": 11, "y": 3, "x": 40}
    assert list(data.time) == [attribute(path, "time") for path in snapshots()]
    assert_close(data.x.values, (np.arange(40) + 0.5) / 40, 1e-15)
    assert_same(
        data.density[-1, ::-2, 3:9].values, read_fields(snapshots()[-1])["density"][::-2, 3:9]
    )
    assert data.density.sel(time=0).isel(x=0, y=0).item() == 1
    assert np.isnan(data.mach[0]).all() and data.mach[-1].max() > 0.8
    snapshots()[2].unlink()
    assert data.pressure[1].max() == 1
    with pytest.raises(flowinit.InputError, match="000002"):
        data.pressure[2].load()


@pytest.mark.parametrize("name", ["format1_000001.vtkhdf", "format2_000001.vtkhdf"])
@pytest.mark.parametrize("imports", ["h5py, flowinit", "flowinit, h5py"])
def test_stored_snapshots_open_beside_h5py(name, imports):
    path = ROOT / "tests" / "data" / name
    code = f"import {imports}, sys; flowinit.run('toro3', {CPU})\n"
    code += "print(flowinit.open(sys.argv[1]).density.values.tolist())"
    assert_same(json.loads(python("-c", code, path).stdout), [read_fields(path)["density"]])


@pytest.mark.parametrize("name", ["absent.xmf2", "absent.vtkhdf", ROOT / "README.md"])
def test_what_is_no_snapshot_is_named(name):
    with pytest.raises(flowinit.InputError, match=Path(name).name):
        flowinit.open(name)


def test_a_long_call_lets_other_threads_run_and_its_progress_can_stop_it():
    class Enough(Exception):
        pass

    def watch(progress):
        if progress.stage == "stepping" and refusals:
            raise Enough

    def meddle():
        while not refusals:
            try:
                assert flow.time == 0
            except flowinit.InputError as error:
                refusals.append(str(error))

    refusals = []
    flow = flowinit.Simulation("kelvin_helmholtz", SMALL, progress=watch)
    other = threading.Timer(0.2, meddle)
    other.start()
    with pytest.raises(Enough):
        flow.advance(1e9)
    other.join()
    assert "in use" in refusals[0] and 0 < flow.time < 1e9


@pytest.mark.slow
def test_ctrl_c_raises_and_leaves_a_snapshot(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "python"))
    code = "import flowinit, signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    settings = SMALL | {"solver.end_time": 1e9, "output.interval": 1e9}
    with start(
        sys.executable, "-c", f"{code}flowinit.run('kelvin_helmholtz', {settings})"
    ) as child:
        while "stepping" not in child.stderr.readline():
            assert child.poll() is None
        child.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in child.stderr.read()
    assert len(snapshots()) == 2


@pytest.mark.slow
def test_many_runs_leak_nothing(backend):
    def held_after(runs):
        settings = {
            "grid.nx": 32,
            "grid.ny": 4,
            "compute.backend": backend,
            "output.snapshots": False,
        }
        for _ in range(runs):
            flowinit.run("sod", settings | {"output.images": []})
            flowinit.Simulation("wedge", settings | {"grid.ny": 32})["mach"]
        gc.collect()
        ctypes.CDLL(None).malloc_trim(0)  # or the heap's free pages would count as held
        pages = int(Path("/proc/self/statm").read_text().split()[1])
        return np.array(
            [pages, *(len(os.listdir(f"/proc/self/{kind}")) for kind in ("fd", "task"))]
        )

    before = held_after(50)
    assert (held_after(300) - before <= [100, 0, 0]).all()


@pytest.mark.slow
def test_the_wedge_sweep_follows_the_exact_curve():
    _, found, exact = np.loadtxt(python(ROOT / "examples/wedge_sweep.py").stdout.splitlines()[1:]).T
    assert_close(found / exact, np.ones(4), 0.01)


@pytest.mark.slow
def test_the_optimiser_finds_busemanns_crest():
    assert_close(float(python(ROOT / "examples/least_drag.py").stdout.split()[-1]), 0.56, 0.04)


@pytest.mark.slow
def test_fields_go_into_pytorch():
    pytest.importorskip("torch")
    shape, masses = python(ROOT / "examples/into_pytorch.py").stdout.splitlines()
    assert shape.startswith("(8, 4, 128, 128)")
    assert_close(float(masses.split()[-1]), float(masses.split()[1].strip(",")), 1e-11)
