"""The fifth-order scheme."""

import numpy as np
import pytest

from bodies import assert_conserves
from library import Run
from program import CASES, CONSERVED, PRIMITIVE, ROOT, snapshots
from reference import (
    EPSILON,
    assert_close,
    assert_same,
    centres,
    mirrored,
    random_state,
    sides,
    transposed,
)
from regression import NAMES, STEADY, grid_of, recorded
from stepping import HARD_CASES, tube

FLUXES = ["hybrid", "low_mach", "hllc", "hll"]


def by_weno(config, solver=None, **groups):
    return Run(config, solver={"scheme": "weno5"} | (solver or {}), output={"images": []}, **groups)


@pytest.mark.slow
def test_the_vortex_converges_at_fourth_order(backend):
    def error(cells):
        run = by_weno("vortex.cfg", grid={"nx": cells, "ny": cells}, compute={"backend": backend})
        return run.execute().summary()["error"]["density"]["l1"]

    coarse, fine = error(256), error(512)
    assert coarse <= 5e-7 and np.log2(coarse / fine) >= 3.8


@pytest.mark.slow
@pytest.mark.parametrize("nx", [128, 256, 512, 1024])
def test_sod_is_as_good_as_by_muscl_with_small_ripples(compute, nx):
    groups = {"grid": {"nx": nx, "ny": 1}, "compute": compute}
    runs = [
        Run("sod.cfg", solver={"scheme": s}, name=s, **groups).execute() for s in ("weno5", "muscl")
    ]
    fifth, second = (run.summary()["error"]["density"]["l1"] for run in runs)
    assert fifth <= 1.15 * second
    behind = np.abs(centres(nx, 1)[0] - 0.77) < 0.05
    assert_close(runs[0].get("density")[behind] / 0.26557371, 1, 0.01)


@pytest.mark.slow
def test_shu_osher_is_far_better_than_by_muscl(backend):
    def density(nx, scheme):
        groups = {"grid": {"nx": nx, "ny": 1}, "compute": {"backend": backend}}
        run = by_weno("shu_osher.cfg", {"scheme": scheme}, **groups).execute()
        return run.get("density").reshape(400, -1).mean(1)

    fine = density(6400, "muscl")
    fifth, second = (np.abs(density(400, scheme) - fine).mean() for scheme in ("weno5", "muscl"))
    assert fifth <= 0.6 * second


@pytest.mark.sweep
@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_every_shipped_config_runs(backend, name):
    """In single precision, where the pressure is sooner lost."""
    compute = {"backend": backend, "precision": "single"}
    nx, ny, *_ = recorded()[name]
    grid = {} if "fine =" in (ROOT / "configs" / name).read_text() else {"nx": nx, "ny": ny}
    grid = grid_of(name, nx, ny) if name in STEADY else grid
    run = by_weno(
        name, {"max_steps": 300 if name in STEADY else 1500}, grid=grid, compute=compute
    ).execute()
    assert (run.fields(["density", "pressure"]) > 0).all()


@pytest.mark.sweep
@pytest.mark.slow
@pytest.mark.parametrize("case", sorted(path.name for path in CASES.iterdir()))
def test_every_hard_case_runs(compute, case):
    if (case, compute["precision"]) == ("cold_neighbour.cfg", "single"):
        pytest.skip("single precision cannot hold its initial pressure")
    sizes = {"fast_jet.cfg": (80, 40), "shifted_wing.cfg": (80, 64), "small_rods.cfg": (192, 96)}
    grid = dict(zip(["nx", "ny"], sizes.get(case, []), strict=False))
    run = by_weno(CASES / case, {"max_steps": 400}, grid=grid, compute=compute)
    run.execute()
    assert (run.fields(["density", "pressure"]) > 0).all()


@pytest.mark.parametrize("flux", FLUXES)
@pytest.mark.parametrize("case", HARD_CASES)
def test_hard_flows_stay_positive_and_conserve_between_walls(compute, flux, case):
    left, right, end = HARD_CASES[case]
    config = {"grid": {"nx": 32, "ny": 24}, "initial": tube(left, right, angle=30)}
    run = by_weno(config, {"flux": flux}, boundary=sides("wall", "wall"), compute=compute)
    assert (run.initialize().advance(end).fields(["density", "pressure"]) > 0).all()
    assert_conserves(run, 16 * EPSILON[compute["precision"]])


@pytest.mark.slow
def test_nohs_implosion_has_the_exact_density(compute):
    inward = {f"velocity_{a}": f"-{a} / hypot(x, y)" for a in "xy"} | {"pressure": 1e-4}
    far = [inward | {"density": "1 + t / hypot(x, y)"}]
    config = {"grid": {"nx": 64, "ny": 64}, "gas": {"gamma": 5 / 3}}
    config |= {"initial": {"regions": [inward | {"density": 1}]}}
    config |= {"boundary": {"left": "wall", "bottom": "wall", "right": far, "top": far}}
    density = by_weno(config, compute=compute).initialize().advance(1.5).get("density")
    assert_close(density[np.abs(np.hypot(*centres(64, 64)) - 0.35) < 0.08].mean() / 16, 1, 0.05)


def stirred(compute, state, flux="hybrid", length=1):
    _, ny, nx = state.shape
    config = {"grid": {"nx": nx, "ny": ny, "x": [0, length * nx], "y": [0, length * ny]}}
    run = by_weno(
        config, {"max_steps": 8, "flux": flux}, boundary=sides("wall", "wall"), compute=compute
    )
    return run.initialize().set_state(*zip(PRIMITIVE, state, strict=True)).advance()


@pytest.mark.parametrize("flux", FLUXES)
def test_the_symmetries_hold_exactly(compute, flux):
    state = random_state(70, 13)
    after = stirred(compute, state, flux).fields(CONSERVED)
    for turned in (transposed, mirrored):
        assert_same(stirred(compute, turned(state), flux).fields(CONSERVED), turned(after))


@pytest.mark.parametrize("density, speed", [(2.0**-30, 2.0**8), (2.0**20, 2.0**-12)])
def test_any_units_give_the_same_flow(compute, density, speed):
    state, units = (
        random_state(20, 13),
        np.reshape([density, speed, speed, density * speed**2], (4, 1, 1)),
    )
    scaled = stirred(compute, state * units, length=2.0**-9).fields(PRIMITIVE)
    assert_same(scaled / units, stirred(compute, state).fields(PRIMITIVE))


@pytest.mark.slow
def test_an_interface_between_gases_leaves_the_pressure_and_velocity_uniform(backend):
    stream = {"pressure": 1e5, "temperature": 300, "velocity_x": 100, "velocity_y": 40}
    disc = {"where": "hypot(x - 0.5, y - 0.5) < 0.2", "gas": "helium", "dye": 1}
    config = {"grid": {"nx": 40, "ny": 40}, "initial": {"regions": [stream, disc]}}
    config |= {"gases": {"air": {}, "helium": {}}, "tracers": {"dye": {}}}
    run = by_weno(config, boundary=sides("periodic", "periodic"), compute={"backend": backend})
    run.initialize().advance(0.004)
    assert_close(run.fields(PRIMITIVE[1:]) / np.reshape([100, 40, 1e5], (3, 1, 1)), 1, 1e-11)
    assert_close(run.fields(["fraction_helium", "dye"]), 0.5, 0.501)
    assert_conserves(run, 1e-14, ["mass_helium", "mass_dye", "energy"])


def test_a_restart_may_change_the_scheme():
    groups = {"grid": {"nx": 64, "ny": 64}, "output": {"interval": 2, "images": []}}
    first = Run("vortex.cfg", **groups).execute().summary()["error"]["density"]["l1"]
    run = Run("vortex.cfg", restart=snapshots()[1], solver={"scheme": "weno5"}, **groups).execute()
    assert run.summary()["error"]["density"]["l1"] < first


def test_a_restart_that_names_no_scheme_keeps_the_snapshots():
    groups = {"grid": {"nx": 32, "ny": 32}, "output": {"interval": 2, "images": []}}
    whole = Run("vortex.cfg", solver={"scheme": "weno5"}, **groups).execute().fields()
    assert_same(Run("vortex.cfg", restart=snapshots()[1], **groups).execute().fields(), whole)


@pytest.mark.parametrize("flux", FLUXES)
def test_a_thin_viscous_cell_is_not_drained(backend, flux):
    """The time step falls with the least density, so a cell that empties would stall the run."""
    run = Run(CASES / "thin_viscous_cell.cfg", solver={"flux": flux}, compute={"backend": backend})
    assert run.initialize().advance(0.3).summary()["time"] == 0.3
    assert run.summary()["steps"] < 200
