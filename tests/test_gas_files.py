"""Gases and tracers in snapshots, restarts and initial files."""

import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest

from library import Failure, Run
from program import (
    CONSERVED,
    FIELDS,
    PRIMITIVE,
    ROOT,
    attribute,
    flowinit,
    refusal,
    sets,
    snapshots,
    summary,
    write_config,
)
from reference import assert_close, assert_same, centres, sides
from test_gases import AIR, FOUR, HELIUM, TWO, box, carried, stirred

DATA = ROOT / "tests" / "data"


def datasets(path):
    with h5py.File(path) as file:
        return {name: file[name][()] for name in file if getattr(file[name], "ndim", 0) == 2}


def test_temperature_and_entropy_are_the_mixtures():
    flowinit(
        "-c",
        write_config(stirred(TWO, [])),
        *sets(
            "initial.samples=3",
            "output.fields=temperature,entropy,density,pressure,fraction_helium",
        ),
    )
    found = datasets(snapshots()[0])
    density, pressure, helium = found["density"], found["pressure"], found["fraction_helium"]
    constant = AIR + (HELIUM - AIR) * helium
    gamma = 1 + constant / (2.5 * AIR * (1 - helium) + 1.5 * HELIUM * helium)
    assert_close(found["temperature"] * density * constant / pressure, 1, 1e-13)
    assert_close(found["entropy"], np.log(pressure / density**gamma), 1e-12)


@pytest.mark.parametrize("gases, version", [({"air": {}}, 1), (FOUR, 2)])
def test_a_restart_has_the_same_bits_and_index(compute, gases, version):
    config = stirred(
        gases,
        solver={"end_time": 4e-4},
        output={"interval": 2e-4},
        boundary=sides("open", "wall"),
        compute=compute,
    )
    backend = "--backend", compute["backend"]
    flowinit("-c", write_config(config), *backend)
    whole, index = datasets(snapshots()[-1]), Path("out/flow.xmf2").read_text()
    assert set(carried(config)) < set(whole) and 'Name="dye"' in index
    assert attribute(snapshots()[-1], "format_version") == version
    flowinit("--restart", snapshots()[1], *backend)
    assert_same(datasets(snapshots()[-1]), whole)
    assert Path("out/flow.xmf2").read_text() == index
    flowinit("--render", "out/flow.xmf2", "-s", "output.images=dye,temperature", *backend)
    assert len(list(Path("out").glob("*.png"))) == 6


@pytest.mark.parametrize("change", ["gases.helium.gamma=1.5", "gases.argon={}", "tracers.more={}"])
def test_a_restart_with_other_gases_is_refused(change):
    flowinit("-c", write_config(stirred(TWO)))
    message = refusal("--restart", snapshots()[0], "-s", change)
    assert "has the gases air (1.4, 287.05) helium" in message and "but the config has" in message


def test_a_stored_snapshot_of_version_2_goes_on():
    stored = shutil.copy(DATA / "format2_000001.vtkhdf", ".")
    assert attribute(stored, "format_version") == 2
    resumed = summary("--restart", stored, "-s", "solver.end_time=2e-3")
    assert_close(
        resumed["totals"]["final"]["mass_helium"], 1e6 / (HELIUM * 295) * 1.5 * 0.003, 1e-14
    )
    assert resumed["steps"] > attribute(stored, "step") > 0


@pytest.mark.parametrize("name", ["shu_osher", "shock_bubble"])
def test_a_first_release_run_that_spelled_out_its_shock_resumes(name):
    small = sets(
        "grid.nx=64",
        f"grid.ny={1 if name == 'shu_osher' else 16}",
        f"name={name}",
        "output.images=[]",
    )
    flowinit("-c", DATA / f"first_release_{name}.cfg", *small, "-s", "solver.max_steps=1")
    with h5py.File(snapshots()[-1], "r+") as file:
        text = file["config"].asstr()[()]
        del file["config"]
        file["config"] = text.partition("\n")[2]  # that release did not name itself
    resume = "-c", f"{name}.cfg", *small, "--restart", "latest", "-s", "solver.max_steps=2"
    last = 1 if name == "shu_osher" else 2
    assert "started otherwise" in refusal(*resume, "-s", f"initial.regions[{last}].shock_mach=2.1")
    assert summary(*resume)["steps"] == 2


@pytest.mark.parametrize("names", [PRIMITIVE, CONSERVED])
@pytest.mark.parametrize("given", ["fraction_helium", "fraction_air"])
def test_fractions_alone_imply_one_temperature_in_a_file_and_the_library(names, given):
    config = box(
        [
            {
                "pressure": 1e5,
                "temperature": 300,
                "velocity_x": 30,
                "fraction_helium": "x * y",
                "dye": "x",
            }
        ],
        gases=TWO,
        tracers={"dye": {}},
    )
    source = Run(config).initialize()
    every = [*FIELDS, *carried(config)]
    expected = source.fields(every)
    with h5py.File("start.h5", "w") as file:
        for name in (*names, given, "dye"):
            file[name] = source.get(name)
    bare = {key: config[key] for key in ("grid", "gases", "tracers")}
    pairs = [(name, source.get(name)) for name in (*PRIMITIVE, given, "dye")]
    for run in (
        Run(bare, initial={"file": "start.h5"}).initialize(),
        Run(bare).initialize().set_state(*pairs),
    ):
        assert_close((run.fields(every) - expected) / (1 + np.abs(expected)), 0, 1e-12)
    with pytest.raises(Failure, match="sum past 1"):
        source.set(given, 1 + centres(32, 32)[0])


def test_a_mixtures_snapshot_starts_other_gases_at_its_pressure():
    flowinit("-c", write_config(stirred(TWO)))
    for gases in {}, {"gases": {"air": {}, "helium": {"gamma": 1.2}}}, {"gases": FOUR}:
        run = Run(
            {"grid": {"nx": 32, "ny": 32}, "initial": {"file": str(snapshots()[0])}} | gases
        ).initialize()
        assert_same(run.get("pressure"), datasets(snapshots()[0])["pressure"])
