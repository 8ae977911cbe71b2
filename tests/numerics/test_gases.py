"""How a flow carries several gases and tracers."""

import numpy as np
import pytest

from gases import AIR, FOUR, HELIUM, TWO, box, carried, stirred
from library import Run
from program import CASES, PRIMITIVE, read_table
from reference import assert_close, assert_same, mirrored, random_state, sides, transposed

FLUXES = ["hybrid", "low_mach", "hllc", "hll"]


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.slow
@pytest.mark.parametrize("scheme, ny", [("muscl", 1), ("weno5", 1), ("muscl", 4)])
def test_gases_that_conduct_reach_the_temperature_of_their_masses_and_energy(backend, scheme, ny):
    floor = {"floor": {"where": "y < 1.3 * dy", "wall": "slip"}} if ny > 1 else {}
    groups = {"solver": {"scheme": scheme}, "compute": {"backend": backend}, "bodies": floor}
    groups["boundary"] = {"top": "wall"}
    run = Run(
        CASES / "mixed_temperature.cfg", grid={"nx": 16 if ny == 1 else 8, "ny": ny}, **groups
    ).initialize()
    density, pressure, helium = run.advance(5e-3).fields(["density", "pressure", "fraction_helium"])
    temperature = pressure / (density * (56.93 + (2077.1 - 56.93) * helium))
    capacities = np.array([1 / 0.094, 1.5]) / [300, 900]  # of equal volumes at one pressure
    rows = temperature[ny // 4 :].mean(1)  # over what is left of the sound that the heat made
    assert_close(rows / np.average([300, 900], weights=capacities), 1, 1e-3)


def test_an_interface_grows_as_quiet_as_an_inviscid_one_as_conduction_fades():
    def noise(viscosity):
        gases = {name: {"viscosity": viscosity} for name in ("sf6", "helium")}
        run = Run(CASES / "mixed_temperature.cfg", gases=gases)
        return np.abs(run.initialize().advance(1e-5).get("pressure") / 1e5 - 1).max()

    assert noise(0) < 1e-12 and noise(1e-14) < 1e-7
