"""Gases and tracers in snapshots, restarts and initial files."""

from pathlib import Path

import h5py
import numpy as np
import pytest

from gases import AIR, FOUR, HELIUM, TWO, box, carried, stirred
from library import Failure, Run
from program import (
    CONSERVED,
    FIELDS,
    PRIMITIVE,
    ROOT,
    datasets,
    flowinit,
    refusal,
    sets,
    snapshots,
    write_config,
)
from reference import assert_close, assert_same, centres, sides

DATA = ROOT / "tests" / "data"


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


@pytest.mark.parametrize("gases", [{"air": {}}, FOUR])
def test_a_restart_has_the_same_bits_and_index(compute, gases):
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
    changed = {"air": {}, "helium": {"gamma": 1.2}}
    for gases in {"gas": {"gamma": 1.4}}, {"gases": changed}, {"gases": FOUR}:
        run = Run(
            {"grid": {"nx": 32, "ny": 32}, "initial": {"file": str(snapshots()[0])}} | gases
        ).initialize()
        assert_same(run.get("pressure"), datasets(snapshots()[0])["pressure"])
