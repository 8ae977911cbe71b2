"""The default flux at strong shocks, and the one for slow flows."""

import h5py
import numpy as np
import pytest

from library import Run
from program import CASES, CONSERVED, SIDES, flowinit, read_fields, sets, snapshots, summary
from reference import assert_close, assert_same, sides
from still_gas import noise_levels, still_gas


def quirks_measure(compute, flux):
    run = Run("quirk.cfg", solver={"flux": flux}, compute=compute).initialize().advance(0.4)
    return np.ptp(run.get("pressure") / run.get("density") ** (5 / 3), axis=0).max()


@pytest.mark.slow
def test_quirks_shock_stays_flat_with_all_but_hllc(compute):
    assert all(quirks_measure(compute, flux) < 0.05 for flux in ("hybrid", "low_mach", "hll"))
    assert quirks_measure(compute, "hllc") > 1


@pytest.mark.slow
def test_sedovs_front_has_no_dent_on_an_axis(backend):
    run = Run("sedov.cfg", compute={"backend": backend}).initialize().advance(0.1)
    peaks = run.get("density")[194:206].max(1)
    assert np.ptp(peaks) < 0.02 * peaks.min()


@pytest.mark.slow
def test_a_fast_jets_head_has_no_stripes(backend):
    def stripes(flux):
        run = Run(CASES / "fast_jet.cfg", solver={"flux": flux}, compute={"backend": backend})
        front = (
            (run.initialize().advance(0.001).get("pressure")[70:90] > 100).sum(0).nonzero()[0][-1]
        )
        head = run.get("density")[72:88, front - 4 : front + 1]
        return np.abs(np.diff(head, 2, axis=0)).max() / head.max()

    assert stripes("hybrid") < 0.2 * stripes("hllc")


@pytest.mark.parametrize("flux", ["hybrid", "low_mach"])
def test_sod_is_below_athenas_plm(flux):
    for nx, athena in {128: 3.311e-3, 256: 1.630e-3, 512: 1.058e-3, 1024: 6.020e-4}.items():
        run = Run("sod.cfg", grid={"nx": nx, "ny": 1}, solver={"flux": flux})
        assert run.initialize().advance(0.2).summary()["error"]["density"]["l1"] < athena


def test_a_moving_contact_and_shear_layer_are_as_sharp_as_with_hllc(backend):
    def carried(flux):
        band = {"where": "abs(x - 0.5) < 0.25", "density": 4, "velocity_y": 0.5}
        regions = [{"density": 1, "velocity_x": 0.3, "pressure": 1}, band]
        config = {"grid": {"nx": 100, "ny": 4}, "initial": {"regions": regions}}
        config |= {"boundary": sides("periodic", "periodic"), "solver": {"flux": flux}}
        run = Run(config, compute={"backend": backend}).initialize()
        start = run.fields(CONSERVED)
        return np.abs(run.advance(1 / 0.3).fields(CONSERVED) - start).mean()

    assert carried("hybrid") < 1.01 * carried("hllc") < 0.9 * carried("hll")


@pytest.mark.slow
@pytest.mark.parametrize("mach, kept", [(0.2, 0.96), (0.1, 0.96), (0.01, 0.96), (0.001, 0.9)])
def test_a_slow_vortex_keeps_its_kinetic_energy(backend, mach, kept):
    run = Run(
        CASES / "slow_vortex.cfg",
        constants={"mach": mach},
        compute={"backend": backend},
    )

    def kinetic_energy():
        density, u, v = run.fields(["density", "velocity_x", "velocity_y"])
        return (density * (u * u + v * v)).sum()

    run.initialize()
    before = kinetic_energy()
    run.advance(0.4 * np.pi)
    assert kept < kinetic_energy() / before < 1


@pytest.mark.slow
@pytest.mark.parametrize("mach", [0.1, 0.01])
def test_weno_keeps_a_slow_vortex_and_its_pressure(backend, mach):
    run = Run(
        CASES / "slow_vortex.cfg",
        constants={"mach": mach},
        solver={"scheme": "weno5"},
        compute={"backend": backend},
    ).initialize()
    before = (run.fields(["velocity_x", "velocity_y"]) ** 2).sum()
    after = (run.advance(0.4 * np.pi).fields(["velocity_x", "velocity_y"]) ** 2).sum()
    assert 0.93 < after / before < 1
    assert_close(np.ptp(run.get("pressure")) / (4 * np.log(2) - 2), 1, 0.2)


def test_a_flow_that_slows_down_is_judged_anew_and_restarts_with_its_bits(backend):
    waves = {"velocity_x": "0.5 + 0.1 * sin(2 * pi * y)", "velocity_y": "0.1 * sin(2 * pi * x)"}
    config = {"grid": {"nx": 21, "ny": 21}, "boundary": sides("periodic", "periodic")}
    config |= {"initial": {"regions": {"density": 1, "pressure": 1} | waves}}
    config |= {"sources": {"momentum_x": "-0.5 * momentum_x"}, "solver": {"end_time": 6}}
    config |= {"output": {"interval": 1}, "compute": {"backend": backend}}
    whole = Run(config).execute().fields(CONSERVED)
    were_fast = ["mostly_fast" in h5py.File(path).attrs for path in snapshots()]
    assert were_fast[1] and were_fast[3] and not were_fast[-1]
    again = Run(config, snapshots()[3], output={"directory": "again"})
    assert_same(again.execute().fields(CONSERVED), whole)


@pytest.mark.sweep
@pytest.mark.slow
@pytest.mark.parametrize("seed", range(20))
def test_faint_noise_in_still_gas_does_not_grow(backend, seed):
    config = still_gas(seed)
    levels = noise_levels(config, 2000, backend)
    assert (levels[1:] < levels[0]).all()
    # Gravity waves trade their motion for height and back, so their level need not fall steadily.
    assert config["gravity"]["y"] or levels[-1] < 1.1 * levels[1:-1].max()


def speeds_of_noise(backend, times, **config):
    start = {"density": 1, "pressure": 1, "velocity_x": "1e-6 * (random() - 0.5)"}
    run = Run(config, initial={"regions": start}, compute={"backend": backend}).initialize()
    return [np.abs(run.advance(t).fields(["velocity_x", "velocity_y"])).max() for t in times]


@pytest.mark.slow
@pytest.mark.parametrize("solver", [{}, {"flux": "hllc"}, {"scheme": "weno5"}], ids=str)
def test_no_slip_walls_feed_no_sound_in_a_barely_viscous_gas(backend, solver):
    box = {"grid": {"nx": 12, "ny": 9}, "boundary": sides("no_slip", "no_slip")}
    early, late = speeds_of_noise(backend, [20, 600], **box, gas={"viscosity": 1e-7}, solver=solver)
    assert late < early < 5e-7


@pytest.mark.parametrize("gravity", [-2, 2])
def test_a_stable_atmosphere_does_not_convect_beside_the_axis(backend, gravity):
    pressure = f"((1 + {gravity} * dy / 2) / (1 - {gravity} * dy / 2))^(y / dy)"
    start = {"pressure": pressure, "temperature": 1, "velocity_x": "1e-8 * (random() - 0.5)"}
    config = {
        "grid": {"nx": 12, "ny": 6, "y": [0, 1], "geometry": "axisymmetric"},
        "gravity": {"y": gravity},
        "initial": {"regions": start},
        "boundary": dict.fromkeys(SIDES, "wall"),
    }
    run = Run(config, compute={"backend": backend}).initialize().advance(150)
    assert np.abs(run.fields(["velocity_x", "velocity_y"])).max() < 5e-9


@pytest.mark.slow
def test_weno_is_quiet_beside_the_axis_in_long_cells(backend):
    grid = {"nx": 16, "ny": 16, "y": [0, 0.1], "geometry": "axisymmetric"}
    box = {"grid": grid, "boundary": sides("wall", "wall"), "solver": {"scheme": "weno5"}}
    early, late = speeds_of_noise(backend, [2, 50], **box)
    assert late < early < 1e-6


@pytest.mark.slow
@pytest.mark.parametrize("flux", ["hybrid", "low_mach"])
@pytest.mark.parametrize("scheme", ["muscl", "weno5"])
def test_a_faint_bump_in_a_box_stays_faint(flux, scheme):
    bump = "1 + 1e-4 * exp(-((x - 0.4)^2 + (y - 0.3)^2) / 0.01)"
    config = {"grid": {"nx": 23, "ny": 23}, "boundary": sides("wall", "wall")}
    config |= {"initial": {"regions": {"density": 1, "pressure": bump}}}
    run = Run(config, solver={"flux": flux, "scheme": scheme}).initialize()
    assert np.ptp(run.advance(40).get("pressure")) < 1e-4


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["muscl", "weno5"])
@pytest.mark.parametrize("side", ["outflow", {"type": "outlet", "pressure": 1}], ids=str)
def test_faint_noise_does_not_grow_where_passable_sides_meet(scheme, side):
    noise = "1e-6 * (random() - 0.5)"
    start = {"density": 1, "pressure": f"1 + {noise}", "velocity_x": noise, "velocity_y": noise}
    config = {"grid": {"nx": 23, "ny": 17, "y": [0, 1]}, "initial": {"regions": start}}
    run = Run(config, boundary=dict.fromkeys(SIDES, side), solver={"scheme": scheme}).initialize()
    early, late = (np.abs(run.advance(t).get("velocity_x")).max() for t in (20, 200))
    assert late < 2 * early < 2e-5


@pytest.mark.slow
@pytest.mark.parametrize("flux", ["hybrid", "low_mach"])
@pytest.mark.parametrize("mach, ny", [(0.03, 16), (0.13, 64), (0.5, 16), (0.8, 64)])
def test_faint_noise_in_a_stream_does_not_grow(flux, mach, ny):
    stream = np.array([0.8 * mach, 0.6 * mach, 1 / 1.4])[:, None, None]
    noise = 1e-6 * np.random.default_rng(1).normal(size=(3, ny, 16))
    config = {"grid": {"nx": 16, "ny": ny, "y": [0, 1]}, "boundary": sides("periodic", "periodic")}
    run = Run(config, solver={"flux": flux}).initialize([1 + 0 * noise[0], *(stream + noise)])
    later = run.advance(30).fields(["velocity_x", "velocity_y", "pressure"])
    assert (later - stream).std() < 0.5 * noise.std()


@pytest.mark.parametrize("flux", ["hybrid", "low_mach"])
@pytest.mark.parametrize("angle", [0, 25, 45])
def test_a_weak_jump_rings_no_more_than_with_hllc(flux, angle):
    def overshoot(flux):
        ahead = f"(x - 0.5) * cos({angle} * pi / 180) + (y - 0.5) * sin({angle} * pi / 180) > 0"
        regions = [{"density": 1, "pressure": 1.001}, {"where": ahead, "pressure": 1}]
        config = {"grid": {"nx": 91, "ny": 91}, "initial": {"regions": regions}}
        run = Run(config, solver={"flux": flux}).initialize().advance(0.1)
        middle = (run.get("pressure")[25:-25, 25:-25] - 1) / 0.001
        return max(middle.max() - 1, -middle.min(), np.diff(middle).max())

    assert overshoot(flux) < overshoot("hllc") + 0.003


@pytest.mark.parametrize("scheme", ["muscl", "weno5"])
def test_a_weak_jump_does_not_overshoot_across_a_shear(backend, scheme):
    start = {
        "density": 1,
        "pressure": "x < 0.5 ? 1.001 : 1",
        "velocity_y": "0.01 * sin(2 * pi * x)",
    }
    config = {"grid": {"nx": 80, "ny": 12}, "boundary": sides("outflow", "periodic")}
    config |= {"initial": {"regions": start}, "solver": {"scheme": scheme}}
    run = Run(config, compute={"backend": backend}).initialize().advance(0.2)
    assert np.ptp(run.get("pressure")) / 0.001 < 1.001


@pytest.mark.parametrize("flux", ["hybrid", "low_mach"])
def test_slanting_sound_is_of_second_order(flux):
    def error(n):
        wave = "1e-6 * sin(2 * pi * (x + 2 * y - sqrt(5) * t))"
        state = {"density": f"1 + {wave}", "pressure": f"1 / 1.4 + {wave}"}
        state |= {"velocity_x": f"{wave} / sqrt(5)", "velocity_y": f"2 * {wave} / sqrt(5)"}
        start = {name: text.replace("* t", "* 0") for name, text in state.items()}
        config = {"grid": {"nx": n, "ny": n}, "boundary": sides("periodic", "periodic")}
        run = Run(config, initial={"regions": start}, exact=state, solver={"flux": flux})
        return run.initialize().advance(0.5).summary()["error"]["pressure"]["l1"]

    assert np.log2(error(47) / error(94)) > 1.85


def test_slow_flow_round_a_body_is_closer_to_potential_flow_than_with_hllc(backend):
    def error(flux):
        u, v = "(1 - (x^2 - y^2) / 4 / r2^2)", "(-x * y / 2 / r2^2)"
        state = {"density": 1, "velocity_x": u, "velocity_y": v}
        state["pressure"] = f"286 - ({u}^2 + {v}^2) / 2"
        config = {"constants": {"r2": "x^2 + y^2"}, "bodies": {"disc": {"where": "r2 < 0.25"}}}
        config |= {"grid": {"nx": 48, "ny": 48, "x": [-1.51, 1.49], "y": [-1.52, 1.48]}}
        config |= {"initial": {"regions": state}, "boundary": dict.fromkeys(SIDES, state)}
        run = Run(config, solver={"flux": flux}, compute={"backend": backend}).initialize()
        exact = run.get("velocity_x")
        return (run.advance(0.3).get("velocity_x") - exact).std()

    assert error("hybrid") < 0.6 * error("hllc")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["lax", "toro2", "toro3", "toro4", "toro5"])
def test_shock_tubes_converge_with_low_mach_as_with_hllc(name):
    def error(nx, flux):
        given = sets(f"grid.nx={nx}", "grid.ny=1", f"solver.flux={flux}", "output.images=[]")
        return summary("-c", f"{name}.cfg", *given)["error"]["density"]["l1"]

    assert all(error(nx, "low_mach") < 1.25 * error(nx, "hllc") for nx in (400, 1600))


def test_a_restart_takes_the_snapshots_flux_unless_its_config_names_one():
    def last(folder, *arguments):
        flowinit("-c", "quirk.cfg", "-o", folder, *sets("output.images=[]"), *arguments)
        return read_fields(snapshots(folder)[-1])

    whole = last("whole", *sets("solver.flux=hllc", "output.interval=0.2"))
    middle = ["--restart", snapshots("whole")[1]]
    assert_same(last("kept", *middle), whole)
    changed = last("changed", *middle, *sets("solver.flux=hybrid"))
    assert np.abs(changed["density"] - whole["density"]).max() > 0.01


def small_jet(precision, speed):
    jet = sets(f"boundary.left[1].velocity_x={speed}", f"solver.end_time={0.3 / speed}")
    small = sets("grid.nx=80", "grid.ny=40", f"compute.precision={precision}")
    return flowinit("-q", "--json", "-c", CASES / "fast_jet.cfg", *jet, *small)


def test_a_pressure_lost_in_rounding_is_warned_of():
    lost = small_jet("single", 400)
    assert "fewer than two good digits" in lost.stderr and '"double"' in lost.stderr
    assert lost.stderr.count("warning") == 1 and '"warning"' in lost.stdout
    assert small_jet("double", 400).stderr == small_jet("single", 50).stderr == ""


@pytest.mark.slow
def test_single_precision_keeps_two_digits_of_the_pressure_where_it_does_not_warn():
    def pressure(precision):
        jet = {"where": "abs(y) < 0.05", "density": 5, "velocity_x": 55, "pressure": 0.4127}
        run = Run(
            CASES / "fast_jet.cfg",
            boundary={"left": [{"type": "outflow"}, jet]},
            grid={"nx": 160, "ny": 80},
            compute={"precision": precision},
        )
        assert "warning" not in run.initialize().advance(0.01).summary()
        return run.get("pressure")[36:44, :40]

    assert_close(pressure("single") / pressure("double"), 1, 0.01)
