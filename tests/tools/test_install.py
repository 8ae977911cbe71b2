"""Installs, packages, and programs built on them. Each lies outside the checkout."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from program import BUILD, ROOT, call

pytestmark = pytest.mark.install
EXAMPLES = ROOT / "examples"


def build(source, folder, *options):
    call("cmake", "-S", source, "-B", folder, *options)
    call("cmake", "--build", folder, "--parallel", os.cpu_count())


def assert_runs_sod(prefix, data="."):
    prefix = Path(prefix).resolve()
    Path("empty").mkdir()
    done = call(prefix / "bin" / "flowinit", "-c", "sod.cfg", cwd="empty")
    assert str(prefix / data / "share" / "flowinit" / "sod.cfg") in done.stderr
    assert Path("empty/out/sod_000010.vtkhdf").exists()
    call(prefix / "bin" / "flowinit-bench", "--kernel", "copy", "--size", "64x64")


def assert_finds_the_shock(program, **options):
    assert call(program, **options).stdout.endswith("the shock is at x = 0.85\n")


def test_a_moved_install_serves_users_cmake_and_pkg_config():
    call("cmake", "--install", BUILD, "--prefix", Path.cwd() / "first")
    prefix = Path(shutil.move("first", "moved")).resolve()
    assert_runs_sod(prefix)
    assert (
        "cholla" in call("/usr/bin/python3", prefix / "bin" / "flowinit_export.py", "--help").stdout
    )
    for program in ("flowinit", "flowinit-bench"):
        page = call("man", "--warnings", "-M", prefix / "share" / "man", program)
        assert "EXIT STATUS" in page.stdout and "warning" not in page.stderr
        assert (prefix / "share" / "bash-completion" / "completions" / program).exists()

    build(EXAMPLES, "found", f"-DCMAKE_PREFIX_PATH={prefix}")
    assert_finds_the_shock("found/shock_position")
    (folder,) = prefix.glob("**/pkgconfig")
    flags = call("pkg-config", "--cflags", "--libs", "flowinit", env={"PKG_CONFIG_PATH": folder})
    for compiler in (["cc", "-std=c99"], ["c++", "-xc++"]):
        call(
            *compiler,
            "-Wall",
            "-pedantic",
            "-Werror",
            EXAMPLES / "shock_position.c",
            *flags.stdout.split(),
        )
        assert_finds_the_shock("./a.out", env={"LD_LIBRARY_PATH": folder.parent})


def package(generator, pattern):
    call("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", Path.cwd())
    (made,) = Path.cwd().glob(pattern)
    return made


def test_the_deb():
    deb = package("DEB", "*.deb")
    depends = call("dpkg-deb", "--field", deb, "Depends").stdout
    assert all(
        name in depends for name in ("libhdf5", "libconfig", "libjansson", "libdeflate", "libgomp")
    )
    assert "cuda" not in depends and "nvidia" not in depends
    call("apt-get", "install", "--simulate", "--no-install-recommends", deb)
    call("dpkg-deb", "--extract", deb, "root")
    assert_runs_sod("root/usr")


def test_the_tarball():
    call(
        "tar", "xf", package("TGZ", "*.tar.gz"), "--one-top-level=unpacked", "--strip-components=1"
    )
    assert_runs_sod("unpacked")


def test_pip_gives_the_package_the_programs_and_the_scripts():
    """It builds a wheel from a clone, with Clang, and installs that. The system lends NumPy."""
    call(sys.executable, "-m", "venv", "--system-site-packages", "environment")
    programs, unset = Path("environment/bin").resolve(), {"FLOWINIT_BUILD": "", "PYTHONPATH": ""}
    options = ["-q", "--no-deps", "--config-settings=cmake.define.CMAKE_C_FLAGS_RELEASE=-O0"]
    options += ["--config-settings=cmake.define.FLOWINIT_WERROR=ON", f"git+{ROOT.as_uri()}"]
    call(programs / "pip", "install", *options, env={"CC": "clang"}, timeout=900)
    (package,) = programs.parent.glob("lib/*/site-packages/flowinit")
    assert_runs_sod("environment", package)
    call(BUILD / "flowinit", "-c", "sod.cfg")
    last = Path("out/sod_000010.vtkhdf")
    assert last.read_bytes() == ("empty" / last).read_bytes()
    small = "run('sod', {'grid.nx': 32, 'grid.ny': 4})['time']"  # since it is not optimized
    code = f"import flowinit as f; print(f.has_cuda(), f.__version__, f.{small}, "
    code += "f.open('out/sod.xmf2').density.shape[0], len(f.shipped_configs()), f.__file__)"
    *facts, place = call(programs / "python", "-c", code, env=unset).stdout.split()
    version = call(BUILD / "flowinit", "--version").stdout.split()[1]
    assert facts == ["True", version, "0.2", "11", str(len(list(ROOT.glob("configs/*.cfg"))))]
    assert place.startswith(str(programs.parent))
    call(programs / "flowinit_export.py", "athena", "out/sod_000010.vtkhdf")
    code = "import xarray; print(*xarray.open_dataset('out/sod.xmf2', engine='flowinit', "
    code += "drop_variables='pressure'))"
    names = call(programs / "python", "-c", code, env=unset).stdout.split()
    assert "density" in names and "pressure" not in names

    shutil.copytree(package, "target/flowinit")  # as `pip install --target` lays it out
    code = f"import flowinit; print(flowinit.{small})"
    assert call(sys.executable, "-c", code, env=unset | {"PYTHONPATH": "target"}).stdout == "0.2\n"


def test_a_build_names_every_missing_package():
    without = ["-DCMAKE_DISABLE_FIND_PACKAGE_HDF5=ON", "-DCMAKE_IGNORE_PATH=/usr/include/stb"]
    done = call("cmake", "-S", ROOT, *without, env={"PKG_CONFIG_LIBDIR": "none"}, status=1)
    missing = "libhdf5-dev libconfig-dev libjansson-dev libisal-dev libdeflate-dev libstb-dev"
    assert f"apt-get install {missing}\n" in done.stderr


def test_fetch_content():
    """With the checkout's own files and options, the compiler's cache has the objects."""
    quickly = [
        f"-DFETCHCONTENT_SOURCE_DIR_FLOWINIT={ROOT}",
        "-DCMAKE_BUILD_TYPE=Release",
        "-DFLOWINIT_WERROR=ON",
    ]
    build(EXAMPLES, "fetched", f"-DFLOWINIT_URL={ROOT.as_uri()}", *quickly)
    assert_finds_the_shock("fetched/shock_position")


def test_the_package_serves_programs_written_for_its_major_version():
    call("cmake", "--install", BUILD, "--prefix", Path.cwd() / "prefix")
    assert list(Path("prefix").glob("**/libflowinit.so.2"))
    for version, status in (("2.0", 0), ("1.1", 1), ("99", 1)):
        Path("CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.22)\nproject(user C)\n"
            f"find_package(flowinit {version} REQUIRED)\n"
        )
        call("cmake", "-B", "user", f"-DCMAKE_PREFIX_PATH={Path.cwd()}/prefix", status=status)
