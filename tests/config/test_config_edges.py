"""A config's edge cases: values at their limits, names, paths and the caller's locale."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

from config_files import CLEAN, resolved, saved
from library import Run
from program import (
    BUILD,
    ROOT,
    call,
    contents,
    flowinit,
    read_fields,
    refusal,
    sets,
    snapshots,
    summary,
    write_config,
)

SMALL = sets("grid.nx=4", "grid.ny=1")


@pytest.mark.parametrize(
    "precision, assignment, words",
    [
        ("single", "shock_tube.left.density=1e-30", ["is 1e-30,", "more than 1e-30"]),
        ("single", "shock_tube.left.density=1.00000001e-30", ["1.00000001e-30,", "round to more"]),
        ("single", "shock_tube.left.velocity_x=-1.0000001e30", ["is -1.0000001e+30", "up to 1e30"]),
        ("single", "regions={density=1e-30; pressure=1}", ["is 1e-30 at", "be above 1e-30"]),
        ("single", "regions={density=1; pressure=1e39}", ["is 1e+39 at", "below 1e30"]),
        ("double", "regions={density=1e-280; pressure=1}", ["is 1e-280 at", "be above 1e-280"]),
    ],
)
def test_a_value_out_of_range_is_told_the_limit_that_it_breaks(precision, assignment, words):
    message = refusal(*SMALL, *sets(f"compute.precision={precision}", f"initial.{assignment}"))
    assert all(word in message for word in words), message


@pytest.mark.parametrize(
    "precision, cfl", [("double", 1e-300), ("double", 1e-17), ("single", 1e-8)]
)
def test_a_cfl_that_is_lost_in_rounding(precision, cfl):
    keys = [*SMALL, "-s", f"compute.precision={precision}"]
    assert "cannot advance" in refusal(*keys, "-s", f"solver.cfl={cfl}")
    resolved(*keys, "-s", "solver.cfl=1e-6")


@pytest.mark.parametrize(
    "setting, cause",
    [
        (b'output = { directory = "a\\tb"; };', "control character"),
        (b'output = { directory = "a\\x01b"; };', "control character"),
        (b'name = "a\\x1bb";', "control character"),
        ('name = "a\ufffe";'.encode(), "XML"),
        ('name = "a\uffff";'.encode(), "XML"),
        (b'name = "a\xed\xa0\x80";', "UTF-8"),
        (b'name = "a\xf4\x90\x80\x80";', "name"),
    ],
)
def test_characters_that_xml_cannot_hold(setting, cause):
    assert cause in refusal("-c", saved(setting), *SMALL).splitlines()[0]


def test_a_constant_called_t_is_not_the_time():
    constants = {"T": 300, "twice": "2 * T"}
    region = {"density": 1, "pressure": "twice / 100"}
    config = {"constants": constants, "initial": {"regions": region}, "exact": {"density": "T + t"}}
    write_config(config | {"solver": {"end_time": 0.25}})
    saved(resolved("-c", "flow.cfg", *SMALL, "-s", "Constants.T=50"), "again.cfg")
    assert summary("-c", "again.cfg")["error"]["density"]["l1"] == pytest.approx(49.25, rel=1e-14)
    assert (read_fields(snapshots()[0])["pressure"] == 1).all()
    resumed = summary("--restart", snapshots()[-1], "-s", "solver.end_time=0.5")
    assert resumed["error"]["density"]["l1"] == pytest.approx(49.5, rel=1e-14)


def test_a_capital_t_is_otherwise_the_time():
    keys = [*SMALL, *sets("initial.regions={density=1; pressure=1}", "solver.end_time=0.25")]
    assert summary(*keys, "-s", "exact.density=1+T")["error"]["density"]["l1"] == pytest.approx(
        0.25, rel=1e-14
    )
    assert "another name" in refusal(*keys, "-s", "constants.t=1")


def chain(count):
    return "".join(f"x < {n + 1} ? {n} * (x + 1) : " for n in range(count)) + "-x"


@pytest.mark.parametrize("count", [1, 2, 13, 100])
def test_a_chain_of_conditions(backend, count):
    region = {"density": 1, "pressure": 1, "velocity_x": f"(1 + x) * ({chain(count)})"}
    config = {"grid": {"nx": 102, "ny": 1, "x": [0, 102]}, "initial": {"regions": region}}
    x = np.arange(102) + 0.5
    expected = (1 + x) * np.where(x < count, np.floor(x) * (x + 1), -x)
    run = Run(config, compute={"backend": backend}).initialize()
    assert (run.get("velocity_x") == expected).all()


def test_the_limits_of_conditions():
    assert "100 conditions" in refusal(*SMALL, "-s", f"exact.density={chain(101)}")
    resolved(*SMALL, "-s", "exact.density=" + "x ? " * 23 + "1" + " : 2" * 23)


def test_paths_may_start_at_home():
    home = {"HOME": Path("home").resolve()}
    saved("grid = { nx = 4; ny = 1; };", "home/grid.cfg")
    saved('@include "~/grid.cfg"\noutput = { directory = "~/first"; };', "home/study/flow.cfg")
    flowinit("--config=~/study/flow.cfg", env=home)
    (first,) = snapshots("home/first")
    saved(f'initial = {{ file = "~/first/{first.name}"; }};', "study/file.cfg")
    flowinit("-c", "study/file.cfg", *SMALL, "--output=~/second", env=home)
    assert len(snapshots("home/second")) == 1
    again = ["--restart=latest", "-s", "name=flow", "--output=~/first"]
    flowinit(*again, "-s", "solver.end_time=0.01", env=home)
    assert len(snapshots("home/first")) == 2 and not Path("~").exists()
    assert "HOME" in flowinit(*SMALL, "--output=~/x", env={"HOME": ""}, status=2).stderr


UNIFORM = [p for p in sorted((ROOT / "configs").glob("*.cfg")) if "fine = (" not in p.read_text()]


@pytest.mark.parametrize("path", UNIFORM, ids=lambda p: p.stem)
def test_a_shipped_config_keeps_its_domain_at_another_size(path):
    own, finer = (
        json.loads(flowinit("--print-config", "-c", path, *keys).stdout)["grid"]
        for keys in ([], sets("grid.nx=2048"))
    )
    assert own | {"nx": 2048} == finer
    assert own["y"][1] - own["y"][0] == (own["x"][1] - own["x"][0]) * (own["ny"] / own["nx"])


IN_GERMAN = """\
#include <flowinit.h>
#include <locale.h>
#include <stdio.h>
int main(int count, char **words) {
  if (*words[1] == 's')
    setlocale(LC_ALL, "de_DE");
  else
    uselocale(newlocale(LC_ALL_MASK, "de_DE", 0));
  const locale_t before = uselocale(0);
  const flowinit_source sources[] = {{FLOWINIT_FILE, "flow.cfg"}, {FLOWINIT_OVERRIDE, words[2]},
                                     {FLOWINIT_OVERRIDE, "compute.backend=cpu"}};
  flowinit_run *run;
  const int failed = flowinit_create(&run, sources, 3) || flowinit_execute(run);
  fputs(flowinit_message(run), stderr);
  flowinit_destroy(run);
  printf("%g", 1.5);
  return failed || uselocale(0) != before;
}
"""


def test_the_library_under_a_decimal_comma():
    Path("locales").mkdir()
    call("localedef", "-i", "de_DE", "-f", "ISO-8859-1", "locales/de_DE")
    flags = ["-D_GNU_SOURCE", f"-I{BUILD}/include", f"-L{BUILD}", f"-Wl,-rpath,{BUILD}"]
    call("cc", saved(IN_GERMAN, "main.c"), *flags, "-lflowinit")
    flowinit("-c", saved(CLEAN), "-s", "solver.cfl=0.25 + 0.5")
    expected = contents("out")
    env = {"LOCPATH": Path("locales").resolve(), "ASAN_OPTIONS": "detect_leaks=0"}
    env["LD_PRELOAD"] = os.environ.get("LD_PRELOAD", "")
    for way in ("setlocale", "uselocale"):
        assert call("./a.out", way, "solver.cfl=0.25 + 0.5", env=env).stdout == "1,5"
        assert contents("out") == expected
