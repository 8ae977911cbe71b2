"""Several gases, tracers, temperatures and shock states."""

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
    read_table,
    refusal,
    sets,
    snapshots,
    summary,
    write_config,
)
from reference import assert_close, assert_same, centres, mirrored, random_state, sides, transposed

AIR, HELIUM = 287.05, 2077.1
TWO = {"air": {}, "helium": {}}
FOUR = TWO | {"sf6": {}, "mine": {"gamma": 1.2, "gas_constant": 100}}
PERIODIC = sides("periodic", "periodic")
FLUXES = ["hybrid", "low_mach", "hllc", "hll"]
DATA = ROOT / "tests" / "data"


def box(regions, n=32, **groups):
    return {
        "grid": {"nx": n, "ny": n},
        "initial": {"regions": regions},
        "boundary": PERIODIC,
    } | groups


def stirred(gases=FOUR, tracers=("dye", "ink"), **groups):
    """Discs of every gas and tracer, hit by a blast."""
    regions = [
        {
            "pressure": 1e5,
            "temperature": 300,
            "velocity_x": "200 * sin(2 * pi * y)",
            "velocity_y": 90,
        }
    ]
    for n, name in enumerate([*list(gases)[1:], *tracers]):
        inside = {"gas": name} if name in gases else {name: 1}
        regions.append(
            {"where": f"hypot(x - 0.3 - 0.1 * {n}, y - 0.35 - 0.07 * {n}) < 0.2"} | inside
        )
    regions.append({"where": "hypot(x - 0.8, y - 0.2) < 0.1", "pressure": 2e6})
    return box(regions, gases=gases, tracers={name: {} for name in tracers}) | groups


def carried(config):
    return [f"fraction_{name}" for name in config["gases"] if len(config["gases"]) > 1] + list(
        config["tracers"]
    )


def datasets(path):
    with h5py.File(path) as file:
        return {name: file[name][()] for name in file if getattr(file[name], "ndim", 0) == 2}


@pytest.mark.parametrize("flux", FLUXES)
@pytest.mark.parametrize("gases", [TWO, FOUR], ids=["two", "four"])
def test_each_gas_and_tracer_is_conserved_and_stays_in_range(backend, gases, flux):
    config = stirred(gases)
    run = (
        Run(config, solver={"flux": flux}, compute={"backend": backend}).initialize().advance(2e-3)
    )
    initial, final = run.summary()["totals"].values()
    assert list(final)[4:] == [f"mass_{name}" for name in (*gases, "dye", "ink")]
    assert_close([final[name] / initial[name] for name in final if name != "momentum_x"], 1, 1e-13)
    assert_close(run.fields(carried(config)), 0.5, 0.5 + 1e-12)
    assert_close(final["mass_dye"] / (run.get("dye") * run.get("density")).mean(), 1, 1e-13)


@pytest.mark.parametrize("flux", FLUXES)
@pytest.mark.parametrize("gases", [{"air": {}}, TWO], ids=["one", "two"])
def test_a_tracer_changes_no_bit_of_the_flow(compute, gases, flux):
    def ended(tracers):
        return (
            Run(stirred(gases, tracers), solver={"flux": flux}, compute=compute)
            .initialize()
            .advance(5e-4)
            .fields()
        )

    assert_same(ended(["dye"]), ended([]))


@pytest.mark.parametrize("flux", FLUXES)
@pytest.mark.parametrize("hot", [300, 900])
def test_a_moving_interface_leaves_pressure_velocity_and_temperature_uniform(backend, hot, flux):
    air = {"pressure": 1e5, "temperature": 300, "velocity_x": 400, "velocity_y": -250}
    disc = {"where": "hypot(x - 0.5, y - 0.5) < 0.25", "gas": "helium", "temperature": hot}
    run = (
        Run(box([air, disc], gases=TWO), solver={"flux": flux}, compute={"backend": backend})
        .initialize()
        .advance(3e-3)
    )
    density, u, v, pressure, helium = run.fields([*PRIMITIVE, "fraction_helium"])
    assert_close([u / 400, v / -250, pressure / 1e5], 1, 1e-11)
    assert ((helium > 0.1) & (helium < 0.9)).sum() > 20
    if hot == 300:
        assert_close(pressure / density / (AIR + (HELIUM - AIR) * helium) / 300, 1, 1e-11)


@pytest.mark.parametrize("name", ["dye", "fraction_helium"])
def test_a_smooth_wave_of_it_converges_at_second_order(backend, name):
    def error(n):
        wave = {
            "pressure": 1e5,
            "temperature": 300,
            "velocity_x": 1000,
            "velocity_y": 1000,
            name: "0.5 + 0.2 * sin(2 * pi * (x + y))",
        }
        run = Run(
            box([wave], n, gases=TWO, tracers={"dye": {}}), compute={"backend": backend}
        ).initialize()
        start = run.get(name)
        return np.abs(run.advance(5e-4).get(name) - start).mean()

    assert np.log2(error(48) / error(96)) > 1.8


@pytest.mark.parametrize("gases, tracers", [(1, 1), (2, 0), (4, 4)])
def test_every_back_end_tile_and_symmetry_gives_the_same_bits(compute, gases, tracers):
    config = {
        "gases": {f"g{n}": {"gamma": 1.2 + n / 7, "gas_constant": 1 + n} for n in range(gases)},
        "tracers": {f"d{n}": {} for n in range(tracers)},
    }
    names = [*PRIMITIVE, *carried(config)[gases > 1 :]]
    state = np.concatenate(
        [random_state(71, 19), np.random.default_rng(1).random((len(names) - 4, 19, 71)) / 3]
    )

    def ended(state, compute, boundary):
        _, ny, nx = state.shape
        run = Run(
            config, grid={"nx": nx, "ny": ny, "x": [0, nx]}, boundary=boundary, compute=compute
        )
        return run.initialize().set_state(*zip(names, state, strict=True)).advance(3).fields(names)

    def flow_only(change, state):
        geometry = (
            (lambda a: a.transpose(0, 2, 1)) if change is transposed else (lambda a: a[:, :, ::-1])
        )
        return np.concatenate([change(state[:4]), geometry(state[4:])])

    expected = ended(state, compute | {"backend": "cpu"}, sides("wall", "open"))
    assert_same(
        ended(state, compute | {"tiles": {"step": [20, 3]}}, sides("wall", "open")), expected
    )
    assert_same(
        ended(flow_only(mirrored, state), compute, sides("wall", "open")),
        flow_only(mirrored, expected),
    )
    assert_same(
        ended(flow_only(transposed, state), compute, sides("open", "wall")),
        flow_only(transposed, expected),
    )


def test_repairs_keep_each_gas(backend):
    cold = {
        "density": 1,
        "pressure": 1e-9,
        "velocity_x": "20 * sin(2 * pi * x)",
        "velocity_y": "15 * cos(2 * pi * (x + y))",
        "dye": "y > 0.5",
    }
    config = box(
        [cold, {"where": "x > y", "gas": "helium", "density": 0.2, "pressure": 1e-9}],
        gases=TWO,
        tracers={"dye": {}},
    )
    run = Run(config, compute={"backend": backend}).initialize().advance(0.02)
    found = run.summary()
    initial, final = found["totals"].values()
    assert found["repairs"] > 0
    assert_close([final[name] / initial[name] for name in list(final)[3:]], 1, 1e-13)
    assert_close(run.fields(carried(config)), 0.5, 0.501)


@pytest.mark.slow
def test_helium_drives_the_exact_incident_and_reflected_shocks(compute):
    Run("helium_driver.cfg", solver={"end_time": 7.1e-3}, compute=compute).execute()
    probes = read_table("out/helium_driver_probes.csv")
    time = probes["time"]
    incident, reflected = (time > 3.8e-3) & (time < 4.5e-3), time > 6.7e-3
    for name, during, exact in [
        ("middle_pressure", incident, 458982),
        ("middle_velocity_x", incident, 437.25),
        ("end_pressure", reflected, 15.48e5),
    ]:
        assert_close(probes[name][during] / exact, 1, 0.005)
    arrival = time[probes["middle_pressure"] > 2.8e5][0]
    assert_close(2.5 / arrival / np.sqrt(1.4 * AIR * 295) / 2.019, 1, 0.005)


@pytest.mark.slow
def test_the_reflected_shocks_temperature_and_the_error_norms_have_two_gammas(compute):
    run = Run("helium_driver.cfg", compute=compute).initialize().advance(1e-3)
    assert run.summary()["error"]["pressure"]["l1"] < 5e-4 * 1e6
    run.advance(7e-3)
    assert_close((run.get("pressure") / run.get("density"))[0, -40:-10] / AIR / 748, 1, 0.005)


def behind_shock(gamma, mach, density, pressure):
    """By the conservation of mass and momentum, from the pressure."""
    speed = mach * np.sqrt(gamma * pressure / density)
    rise = 2 * gamma / (gamma + 1) * (mach**2 - 1) * pressure
    push = rise / (density * speed)
    return density * speed / (speed - push), push, pressure + rise


START = {"density": 2, "pressure": 3, "velocity_x": 0.5}
DENSER, PUSH, HIGHER = behind_shock(1.4, 2, 2, 3)
LIGHT = behind_shock(1.6, 2, 0.5, 3)


@pytest.mark.parametrize(
    "change, density, u, v, pressure, light",
    [
        ({"temperature": 6}, 0.5, 0.5, 0, 3, 0),
        ({"temperature": 6, "density": 1}, 1, 0.5, 0, 6, 0),
        ({"temperature": 6, "pressure": 12}, 2, 0.5, 0, 12, 0),
        ({"gas": "Light"}, 0.5, 0.5, 0, 3, 1),
        ({"gas": "light", "density": 1}, 1, 0.5, 0, 6, 1),
        ({"gas": "light", "density": 1, "pressure": 2}, 1, 0.5, 0, 2, 1),
        ({"fraction_light": "1 / 3"}, 1, 0.5, 0, 3, 1 / 3),
        ({"fraction_heavy": "2 / 3"}, 1, 0.5, 0, 3, 1 / 3),
        ({"density": "2 * density", "pressure": "density * temperature^2"}, 4, 0.5, 0, 4.5, 0),
        ({"where": "mach > 1", "density": 9}, 2, 0.5, 0, 3, 0),
        ({"shock_mach": 2}, DENSER, 0.5 + PUSH, 0, HIGHER, 0),
        (
            {"shock_mach": 2, "shock_angle": -90, "gas": "light"},
            LIGHT[0],
            0.5,
            -LIGHT[1],
            LIGHT[2],
            1,
        ),
    ],
)
def test_a_region_changes_the_state_so_far(backend, change, density, u, v, pressure, light):
    gases = {"heavy": {"gamma": 1.4, "gas_constant": 1}, "light": {"gamma": 1.6, "gas_constant": 4}}
    run = Run(box([START, change], 3, gases=gases), compute={"backend": backend}).initialize()
    assert_close(
        run.fields([*PRIMITIVE, "fraction_light"])[:, 1, 1], [density, u, v, pressure, light], 1e-14
    )


@pytest.mark.parametrize("behind, ahead, sign", [("left", "right", 1), ("right", "left", -1)])
def test_a_tubes_shock_runs_into_the_other_side(behind, ahead, sign):
    tube = {behind: {"shock_mach": 2, "dye": 1}, ahead: {"density": 2, "temperature": 0.75}}
    run = Run(
        {
            "grid": {"nx": 2, "ny": 1},
            "gas": {"gas_constant": 2},
            "tracers": {"dye": {}},
            "initial": {"shock_tube": tube},
        }
    ).initialize()
    assert_close(
        run.fields([*PRIMITIVE, "dye"])[:, 0].T[::sign],
        [[DENSER, sign * PUSH, 0, HIGHER, 1], [2, 0, 0, 3, 0]],
        1e-14,
    )


@pytest.mark.parametrize("kind", [{"velocity_x": 1500}, {"type": "reservoir"}])
def test_a_side_lets_in_its_own_gas_and_tracer(backend, kind):
    inflow = {"gas": "helium", "pressure": 2e5, "temperature": 300, "dye": 0.7} | kind
    config = box([{"pressure": 1e5, "temperature": 300}], gases=TWO, tracers={"dye": {}})
    run = Run(
        config,
        grid={"ny": 1},
        boundary={"left": inflow, "right": {"type": "outlet", "pressure": 1e5}},
        compute={"backend": backend},
    )
    assert_close(
        run.initialize().advance(0.02).fields(["fraction_helium", "dye"]).T - [1, 0.7], 0, 1e-9
    )


@pytest.mark.parametrize("variables", ["conserved", "primitive"])
def test_the_filter_mixes_gases_at_one_pressure(backend, variables):
    regions = [{"pressure": 1e5, "temperature": 300}, {"where": "x > 0.5", "gas": "helium"}]
    run = (
        Run(
            box(regions, gases=TWO),
            filter={"passes": 5, "variables": variables},
            compute={"backend": backend},
        )
        .initialize()
        .filter()
    )
    assert_close(run.get("pressure") / 1e5, 1, 1e-14)
    assert 0.05 < run.get("fraction_helium")[0, 15] < 0.5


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


def test_an_override_replaces_a_state_that_has_a_tracer():
    flowinit(
        "-c",
        write_config(stirred(TWO)),
        "-s",
        "initial.regions=({density=1; pressure=1; ink=0.25})",
    )
    assert_close(datasets(snapshots()[0])["ink"], 0.25, 0)


@pytest.mark.parametrize(
    "change, cause",
    [
        ("initial.regions[1]={fraction_helium=0.7; fraction_sf6=0.6}", "sum past 1"),
        ("initial.regions[1]={fraction_helium=-0.1}", "must not be negative"),
        ("initial.shock_tube.left={fraction_helium=0.7; fraction_sf6=0.6}", "sum past 1"),
        ("initial.regions[1].gas=neon", "an unknown gas; gases has air, helium"),
        ("initial.regions[1].fraction_hellium=1", "fraction_helium"),
        ("initial.regions[1].fraction_sf6=1", "gas twice over"),
        ("initial.regions[0].density=1", "state twice over"),
        ("initial.shock_tube.left={shock_mach=2; density=1}", "state twice over"),
        ("initial.shock_tube={left={shock_mach=2}; right={shock_mach=2}}", "only one side"),
        ("initial.regions[1].shock_mach=0.9", "shock_mach is 0.9"),
        ("initial.shock_tube.left.shock_mach=0.9", "shock_mach must be a number from 1"),
        ("initial.regions[1].shock_angle=5", "no shock_mach"),
        ("initial.regions[0].temperature=-3", "temperature is -3"),
        ("initial.regions[0].dye=log(-x)", "dye is nan"),
        ("initial.regions[1].dye=vorticity", "no derivatives"),
        ("gas.gamma=1.3", "give only one"),
        ("gases.argon={}", "past the limit of 4"),
        ("tracers.mach={}", "built-in"),
        ("tracers.density_dye={}", "a field"),
        ("tracers.helium={}", "that of a gas"),
        ("tracers.where={}", "key of a state"),
        ("constants.dye=1", "that of a constant"),
        ("derived.dye=1", "needs another name"),
    ],
)
def test_bad_input_is_named(change, cause):
    assert cause in refusal("-c", write_config(stirred()), "--check", "-s", change)


def test_an_unknown_gas_needs_its_constants():
    message = refusal("-c", "sod.cfg", "-s", "gases.hellium={}")
    assert "unknown gas" in message and "helium" in message
