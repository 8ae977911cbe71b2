"""Snapshots that released versions wrote, and what a restart keeps of a snapshot's config."""

import json
import shutil

import pytest

from library import Run
from program import (
    ROOT,
    attribute,
    datasets,
    flowinit,
    read_fields,
    sets,
    snapshots,
    summary,
    write_config,
)
from reference import assert_close, assert_same

DATA = ROOT / "tests" / "data"
STORED = sorted(path.name for path in DATA.glob("*_000001.vtkhdf"))
# Release 1.1.0 wrote both snapshots of each of these runs. Its plain flows had version 1.
# Two name hllc: the default flux of that release damped slow eddies, and held slow shocks back.
CONTINUED = {"release1.1_gases": 2, "release1.1_open": 1}


def resolved(*arguments):
    return json.loads(flowinit("--print-config", *arguments).stdout)


@pytest.mark.parametrize("name", STORED)
def test_each_opens_whole_as_a_restart_and_as_an_initial_file(name):
    stored = shutil.copy(DATA / name, ".")
    flowinit(
        "--restart", stored, "-o", "again", "-s", f"solver.max_steps={attribute(stored, 'step')}"
    )
    now, then = datasets(snapshots("again")[0]), datasets(stored)
    assert now.keys() == then.keys()
    for field in then.keys() - {"solid"}:  # the bodies are cut anew
        assert_same(now[field], then[field])
    assert attribute(snapshots("again")[0], "format_version") == 3
    flowinit("-s", f"initial.file={stored}")
    assert_same(read_fields(snapshots()[0]), read_fields(stored))


@pytest.mark.parametrize("name", CONTINUED)
def test_a_run_goes_on_as_its_own_release_took_it(backend, name):
    stored = shutil.copy(DATA / f"{name}_000001.vtkhdf", ".")
    assert attribute(stored, "format_version") == CONTINUED[name]
    flowinit("--restart", stored, "--backend", backend)
    now, then = datasets(f"{name}_000002.vtkhdf"), datasets(DATA / f"{name}_000002.vtkhdf")
    assert now.keys() == then.keys()
    for field, values in then.items():
        assert_close(now[field], values, 1e-13 * abs(values).max())


def test_a_body_of_release_1_1_gets_its_true_shape_and_a_note_of_the_totals(backend):
    stored = shutil.copy(DATA / "release1.1_body_000001.vtkhdf", ".")
    result = flowinit("--restart", stored, "--backend", backend, "--json")
    then, now = datasets(stored), datasets("release1.1_body_000002.vtkhdf")
    assert_close(now["solid"].sum() / 14**2, 0.0905, 1e-13)
    before, after = ((then["density"] * (1 - f["solid"])).sum() / 14**2 for f in (then, now))
    assert f"mass from {before:.9g} to {after:.9g}" in result.stderr
    assert_close(json.loads(result.stdout)["totals"]["initial"]["mass"], after, 1e-13)


def test_a_stored_partition_keeps_its_chambers_apart(backend):
    stored = shutil.copy(DATA / "format3_000001.vtkhdf", ".")
    assert attribute(stored, "format_version") == 3
    resumed = summary("--restart", stored, "--backend", backend, "-s", "solver.end_time=0.3")
    assert_close(list(resumed["forces"]["wall"].values()), [9, -9 * 0.3], 1e-12)


def test_a_shock_tube_of_release_1_0_goes_on_toward_its_exact_solution():
    stored = shutil.copy(DATA / "format1_000001.vtkhdf", ".")
    result = summary("--restart", stored, *sets("solver.end_time=0.2"))
    assert result["time"] == 0.2 and result["error"]["density"]["l1"] < 0.03


def test_a_run_of_release_1_0_keeps_its_flux_and_scheme_under_todays_config():
    stored = DATA / "format1_sod_000001.vtkhdf"
    grid = sets("grid.nx=16", "grid.ny=1", "grid.y=0,1/16")
    solver = resolved("-c", "sod.cfg", *grid, "--restart", stored)["solver"]
    assert (solver["flux"], solver["scheme"]) == ("hllc", "muscl")


def test_a_mixture_keeps_its_helium():
    stored = shutil.copy(DATA / "format2_000001.vtkhdf", ".")
    resumed = summary("--restart", stored, "-s", "solver.end_time=2e-3")
    assert_close(
        resumed["totals"]["final"]["mass_helium"], 1e6 / (2077.1 * 295) * 1.5 * 0.003, 1e-14
    )
    assert resumed["steps"] > attribute(stored, "step") > 0


def test_the_history_that_a_stored_body_brought_is_not_taken_as_named():
    stored = DATA / "release1.1_body_000001.vtkhdf"
    assert "history" not in resolved("--restart", stored)["output"]
    flowinit("--restart", stored, "-o", "out")
    assert (snapshots()[0].parent / "release1.1_body_history.csv").exists()


CHOICES = {
    "solver.flux": ["solver.flux=hll"],
    "solver.scheme": ["solver.scheme=weno5"],
    "initial.samples": ["initial.samples=3"],
    "boundary.right": ["boundary.right=wall"],
    "boundary.top": ["constants.p=2", 'boundary.top={density=1; pressure="p + t"}'],
}


@pytest.mark.parametrize("key", CHOICES)
def test_a_restart_keeps_each_choice_that_its_config_does_not_name(key):
    flow = {"grid": {"nx": 12, "ny": 5}, "solver": {"end_time": 0.4}, "output": {"interval": 0.2}}
    command = ["-c", write_config(flow)]
    flowinit(*command, *sets(*CHOICES[key]), "-o", "whole")
    flowinit(*command, *sets(*CHOICES[key], "solver.end_time=0.2"))
    group, member = key.split(".")
    default = resolved(*command)[group][member]
    named = resolved(*command, "--restart", snapshots()[-1], "-s", f"{key}={default}")
    assert named[group][member] == default
    flowinit(*command, "--restart", "latest")
    assert_same(read_fields(snapshots()[-1]), read_fields(snapshots("whole")[-1]))
    assert Run(flow, restart=snapshots()[-1]).initialize().summary()["time"] == 0.4
