"""The GPU's kernels are compiled when they are needed, and kept. Only a few of these need a GPU."""

import functools
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

from combinations import combination
from program import BUILD, ROOT, call, flowinit, sets, start, summary, write, write_config

pytestmark = pytest.mark.slow

FLOW = {
    "grid": {"nx": 40, "ny": 30},
    "gas": {"gamma": 1.4, "viscosity": 0.001},
    "gravity": {"y": -1},
    "sources": {"momentum_x": "-2 * momentum_x / (3 + density)"},
    "initial": {"regions": {"density": "1 + x", "pressure": 2}},
    "filter": {"passes": 1},
    "solver": {"end_time": 0.01},
}


def compile_for(architecture, *arguments, cache="cache", status=0, **env):
    command = [BUILD / "flowinit", *arguments, "--compile", architecture]
    return call(*command, status=status, env={"FLOWINIT_CACHE": cache} | env)


def compiled_count(done):
    return int(re.search(r"compiled (\d+) kernel", done.stderr)[1])


def entries(cache="cache"):
    return {path.name: path.read_bytes() for path in Path(cache).iterdir()}


@functools.cache
def nvrtc_file():
    """The one that the loader opened, or None."""
    with tempfile.TemporaryDirectory() as cache:
        # No NVRTC knows this architecture, so each that is found is named and nothing is compiled.
        message = compile_for("sm_990", "-c", "sod.cfg", cache=cache, status=2).stderr
    found = re.search(r"(/\S+) cannot compile for sm_990", message)
    return found and Path(found[1]).resolve()


@pytest.fixture
def nvrtc():
    return nvrtc_file() or pytest.skip("there is no NVRTC")


@pytest.fixture
def cached(nvrtc, tmp_path_factory, testrun_uid):
    """The arguments of a flow whose kernels are all in cache/."""
    arguments = ["-c", write_config(FLOW)]
    # The workers share this, but no two runs do, since it must hold no earlier build's kernels.
    original = tmp_path_factory.getbasetemp().parent / f"kernels-{testrun_uid}"
    compile_for("sm_90", *arguments, cache=original)
    shutil.copytree(original, "cache")
    return arguments


def known_architectures(nvrtc):
    code = (
        "import ctypes as c, sys; n = c.CDLL(sys.argv[1]); count = c.c_int(); "
        "n.nvrtcGetNumSupportedArchs(c.byref(count)); known = (c.c_int * count.value)(); "
        "n.nvrtcGetSupportedArchs(known); print(*known)"
    )
    return [int(word) for word in call(sys.executable, "-c", code, nvrtc).stdout.split()]


# Both have bodies, and they differ in precision. The other tests compile for sm_90.
@pytest.mark.parametrize("age, seed", [("oldest", 17), ("newest", 23)])
def test_a_random_mix_compiles(nvrtc, age, seed):
    known = [number for number in known_architectures(nvrtc) if number >= 70]
    architecture = {"oldest": min(known), "newest": max(known)}[age]
    done = compile_for(f"sm_{architecture}", "-c", write_config(combination(seed)[0]))
    assert compiled_count(done) == len(entries()) > 8
    assert all(entry.startswith(b"\x7fELF") for entry in entries().values())
    assert sorted(os.listdir()) == ["cache", "flow.cfg"]


def test_numbers_probes_and_the_grid_compile_nothing(cached):
    before = entries()
    changes = sets("grid.nx=77", "grid.ny=2", "gas.gamma=1.6", "gas.viscosity=0.01", "gravity.y=-2")
    changes += sets("filter.passes=13", "solver.cfl=0.3", "solver.end_time=0")
    more = {
        "sources": {"momentum_x": "-1 * momentum_x / (1 + density)"},
        "initial": {"regions": {"density": "2 + sin(y)", "pressure": 3}},
        "output": {"probes": {"here": {"at": [0.5, 0.001], "show": "mach"}}},
    }
    done = compile_for("sm_90", *cached, "-c", write_config(more, "more.cfg"), *changes)
    assert compiled_count(done) == 0 and entries() == before


def test_another_flux_compiles_only_its_marches(cached):
    before = entries()
    assert compiled_count(compile_for("sm_90", *cached, *sets("solver.flux=hll"))) == 2
    assert all("-march-" in name for name in entries().keys() - before.keys())


def test_damaged_entries_are_made_again(cached):
    good = entries()
    small = [name for name in sorted(good) if "-filter-" in name]
    damages = [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:999] + bytes([data[999] ^ 1]) + data[1000:],
        lambda data: good[small[0]],
    ]
    count = compiled_count(compile_for("sm_90", *cached))
    for name, damage in zip(small * len(damages), damages, strict=False):
        Path("cache", name).write_bytes(damage(good[name]))
    assert count == 0 and compiled_count(compile_for("sm_90", *cached)) >= len(damages)
    assert entries().keys() == good.keys()
    assert compiled_count(compile_for("sm_90", *cached)) == 0


def test_the_cache_is_bounded_and_spares_other_files(cached):
    for path in Path("cache").glob("*-filter-*"):
        path.unlink()
    for name in ["thesis.cubin", *(f"flowinit-old-{n:016}.cubin" for n in range(5))]:
        with open(f"cache/{name}", "wb") as file:
            file.truncate(100 << 20)
        os.utime(f"cache/{name}", (1, 1))
    compile_for("sm_90", *cached)
    assert len(list(Path("cache").glob("flowinit-old-*"))) == 2
    assert Path("cache/thesis.cubin").exists()
    assert compiled_count(compile_for("sm_90", *cached)) == 0


def test_many_processes_share_the_cache(cached, monkeypatch):
    for path in Path("cache").glob("*-filter-*"):
        path.unlink()
    monkeypatch.setenv("FLOWINIT_CACHE", "cache")
    crowd = [start(BUILD / "flowinit", *cached, "--compile", "sm_90") for _ in range(4)]
    assert [process.communicate() and process.returncode for process in crowd] == [0] * 4
    assert all(name.endswith(".cubin") for name in entries())
    assert compiled_count(compile_for("sm_90", *cached)) == 0


def test_the_cache_is_in_the_users_folder_by_default(cached):
    os.makedirs("home/.cache")
    os.rename("cache", "home/.cache/flowinit")
    home = Path("home").resolve()
    for env in [{"HOME": home, "XDG_CACHE_HOME": ""}, {"XDG_CACHE_HOME": home / ".cache"}]:
        assert compiled_count(compile_for("sm_90", *cached, cache="", **env)) == 0


def test_compiling_for_a_cache_that_cannot_be_written_fails(cached):
    blocked = next(Path("cache").glob("*-filter-*"))
    blocked.unlink()
    blocked.mkdir()
    assert "cannot write to the cache" in compile_for("sm_90", *cached, status=1).stderr
    assert all(path.suffix == ".cubin" for path in Path("cache").iterdir())


@pytest.mark.parametrize("name", ["hopper", "sm_", "sm_90x", "sm_60"])
def test_a_bad_architecture_is_refused(name):
    assert name in compile_for(name, "-c", "sod.cfg", status=2).stderr


@pytest.mark.parametrize(
    "variable, folder",
    [
        ("CONDA_PREFIX", "lib"),
        ("CUDA_HOME", "lib64"),
        ("VIRTUAL_ENV", "lib/python3.12/site-packages/nvidia/cu13/lib"),
        ("VIRTUAL_ENV", "lib/python3.9/site-packages/nvidia/cuda_nvrtc/lib"),
    ],
)
def test_nvrtc_is_found_where_it_is_installed(variable, folder):
    """The stand-in is not NVRTC, but leaves a mark when it is opened."""
    prefix = Path("my [env]").resolve()
    (prefix / folder).mkdir(parents=True)
    write("mark.c", '__attribute__((constructor)) void mark(void) { creat("opened", 0644); }')
    call("cc", "-include", "fcntl.h", "-shared", "mark.c", "-o", prefix / folder / "libnvrtc.so.12")
    compile_for("sm_990", "-c", "sod.cfg", status=2, **{variable: prefix})
    assert Path("opened").exists()


@pytest.mark.parametrize(
    "driver, card, advice",
    [
        (11080, 80, "driver is too old; install version 525"),
        (12040, 61, "sm_61 is too old"),
        (12040, 80, "pip install nvidia-cuda-nvrtc-cu12`"),
        (13000, 70, "pip install nvidia-cuda-nvrtc-cu12`"),
        (13000, 90, "pip install nvidia-cuda-nvrtc`"),
    ],
)
def test_a_gpu_that_cannot_be_used_is_a_warning(driver, card, advice):
    shutil.copy(BUILD / "libfake_driver.so", "libcuda.so.1")
    path = os.pathsep.join([str(Path.cwd()), os.environ.get("LD_LIBRARY_PATH", "/")])
    env = {"LD_LIBRARY_PATH": path, "FLOWINIT_NVRTC": "/none"}
    env |= {"FAKE_DRIVER": driver, "FAKE_CARD": card}
    quiet = call(BUILD / "flowinit", "-q", "-c", write_config(FLOW), env=env).stderr
    assert "warning: running on the CPU" in quiet and advice in quiet
    assert advice in flowinit("-c", "flow.cfg", "--backend", "cuda", env=env, status=1).stderr


def test_the_declared_calls_are_the_toolkits():
    folders = [
        Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"), "include"),
        Path("/usr/include"),
    ]
    folders = [folder for folder in folders if (folder / "nvrtc.h").exists()]
    if not folders:
        pytest.skip("there are no CUDA headers")
    check = ROOT / "tests/unit/driver_calls.c.in"
    call("cc", "-xc", "-std=c11", "-fsyntax-only", f"-I{folders[0]}", f"-I{ROOT}/kernels", check)


@pytest.mark.gpu
def test_a_run_finds_what_was_compiled_for_it():
    env = {"FLOWINIT_CACHE": "cache"}
    arguments = ["-c", write_config(FLOW), "--backend", "cuda"]
    first = summary(*arguments, env=env)["seconds"]
    names = entries().keys()
    card = re.search(rb"for (sm_\d+)", next(iter(entries().values())))[1].decode()
    assert first["compile"] > first["stepping"] > 0
    compile_for(card, *arguments, cache="ahead")
    assert names < entries("ahead").keys()


@pytest.mark.gpu
def test_a_cache_that_cannot_be_written_only_costs_time():
    write("file", "")
    arguments = ["-c", "sod.cfg", "--backend", "cuda"]
    assert summary(*arguments, env={"FLOWINIT_CACHE": "file/cache"})["seconds"]["compile"] > 0
