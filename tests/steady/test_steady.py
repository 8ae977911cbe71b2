"""Steady runs, against exact flows and against long runs in real time."""

import json
from pathlib import Path

import numpy as np
import pytest

from library import Failure, Run
from program import CONSERVED, flowinit, read_table, sets, snapshots, write_config
from reference import assert_close, assert_same, sides

STEADY = {"steady": True}
PLATE = {
    "name": "flow",
    "grid": {"x": [-0.5, 2], "y": [-1, 1], "fine": [{"near": "a", "size": 0.04}], "growth": 1.2},
    "bodies": {"a": {"line": [[0, 0], [1, 0]]}},
    "stream": {"mach": 2, "angle": 2},
    "solver": STEADY,
}


def coefficients(summary):
    return np.array([summary["forces"]["a"][name] for name in ("lift", "drag")])


@pytest.mark.slow
@pytest.mark.parametrize("scheme, precision", [("muscl", "double"), ("weno5", "single")])
def test_a_supersonic_plate_has_its_exact_forces(backend, scheme, precision):
    compute = {"backend": backend, "precision": precision}
    summary = Run(PLATE, solver={"scheme": scheme}, compute=compute).execute().summary()
    assert_close(coefficients(summary) / [0.0806, 0.00282], 1, 0.03)
    steady = summary["steady"]
    coarse, own = steady["grids"]
    assert steady["converged"] and steady["residual"] <= 1e-3 and coarse["nx"] < own["nx"]
    assert [own[key] for key in ("nx", "steps", "forces")] == [
        summary[key] for key in ("nx", "steps", "forces")
    ]
    assert_close(coefficients(coarse) / coefficients(own), 1, 0.1)


@pytest.mark.slow
def test_it_prints_the_changes_and_draws_its_pictures():
    text = flowinit("-c", write_config(PLATE)).stdout
    assert "\nconverged" in text and text.count("from the grid of") == 3
    for name in ("convergence", "a_surface"):
        assert f"out/flow_{name}.png" in text and Path(f"out/flow_{name}.png").stat().st_size > 3000


@pytest.mark.slow
def test_a_subsonic_plate_has_its_lift_and_keeps_it(backend):
    fine = [{"near": "a", "size": 0.08}]
    groups = {"stream": {"mach": 0.5, "angle": 1}, "compute": {"backend": backend}}
    config = PLATE | groups | {"grid": PLATE["grid"] | {"fine": fine}}
    first = Run(config).execute().summary()
    assert_close(coefficients(first)[0] / 0.1266, 1, 0.05)
    further = {"tolerance": 1e-12, "max_steps": 2 * first["steps"]}
    later = Run(config, snapshots()[-1], solver=further).execute().summary()
    assert later["steps"] == 2 * first["steps"] and not later["steady"]["converged"]
    assert_close(coefficients(later), coefficients(first), 2e-3 * coefficients(first)[0])


def wing(size, **stream):
    fine = [{"near": "wing", "size": size}]
    return {"grid": {"fine": fine, "growth": 1.15}, "stream": stream}


@pytest.mark.slow
def test_multigrid_finds_the_flow_that_plain_steps_keep(backend):
    """Its shock lies at the trailing edge, where corrections of second order rest 8% away.
    The lift there trembles by 0.3%."""
    groups = wing(0.03, mach=0.85, angle=1) | {"compute": {"backend": backend}}
    steady = Run("naca0012.cfg", solver={"tolerance": 0.01}, **groups).execute().summary()
    assert steady["steady"]["converged"] and steady["steps"] < 5000
    in_time = {"end_time": steady["time"] + 20, "limiter": "van_leer"}
    later = Run("naca0012.cfg", snapshots()[-1], solver=in_time, **groups).execute().summary()
    for name in ("lift", "drag"):
        assert_close(later["forces"]["wing"][name] / steady["forces"]["wing"][name], 1, 0.02)


@pytest.mark.slow
@pytest.mark.parametrize("geometry", ["planar", "axisymmetric"])
def test_multigrid_leaves_a_uniform_stream_as_it_is(compute, geometry):
    grid = {"x": [0, 2], "y": [0, 1], "fine": [{"x": [1, 1], "y": [0.3, 0.3], "size": 0.02}]}
    config = {"grid": grid | {"geometry": geometry, "growth": 1.2}, "stream": {"mach": 0.3}}
    run = Run(config, solver=STEADY, compute=compute).execute()
    rounding = 1e-4 if compute["precision"] == "single" else 1e-12
    assert run.summary()["steady"]["converged"]
    assert_close(run.get("velocity_x"), 0.3, rounding)


def nozzle(geometry):
    return {
        "grid": {"nx": 45, "ny": 7, "x": [-1.5, 2], "y": [0, 0.5], "geometry": geometry},
        "bodies": {"a": {"where": "y > 0.45 - 0.1 * exp(-2 * x^2)"}},
        "initial": {"regions": [{"density": 1, "pressure": "x < 0 ? 1 : 0.2"}]},
        "boundary": {
            "left": {"type": "reservoir", "pressure": 1, "density": 1},
            "right": {"type": "outlet", "pressure": 0.1},
            "bottom": "wall",
            "top": "wall",
        },
    }


def ramp(geometry):
    return {
        "grid": {"nx": 31, "ny": 23, "x": [-0.25, 1.25], "y": [0, 1], "geometry": geometry},
        "bodies": {"a": {"where": "y < 0.3 * x"}},
        "initial": {"regions": [{"density": 1.4, "pressure": 1, "velocity_x": 2}]},
        "boundary": {"bottom": "wall"},
    }


@pytest.mark.slow
@pytest.mark.parametrize("geometry", ["planar", "axisymmetric"])
@pytest.mark.parametrize("flow, time", [(nozzle, 60), (ramp, 4)])
def test_it_agrees_with_a_long_run(backend, flow, time, geometry):
    config = flow(geometry) | {"compute": {"backend": backend}}
    steady = Run(config, solver=STEADY).execute().summary()
    long = Run(config, solver={"limiter": "van_leer"}).initialize().advance(time).summary()
    assert steady["steady"]["converged"]
    assert_close(steady["forces"]["a"]["x"] / long["forces"]["a"]["x"], 1, 5e-3)


@pytest.mark.slow
def test_a_heated_cavity_keeps_its_mass_and_agrees_with_a_long_run(backend):
    wall = {"type": "no_slip", "temperature": 1}
    config = {
        "grid": {"nx": 13, "ny": 13},
        "gas": {"viscosity": 0.01},
        "initial": {"regions": [{"density": 1, "pressure": 1}]},
        "boundary": sides(wall, wall) | {"top": wall | {"velocity_x": 0.3, "temperature": 1.2}},
        "compute": {"backend": backend},
    }
    steady = Run(config, solver=STEADY).execute()
    long = Run(config, solver={"limiter": "van_leer"}).initialize().advance(150)
    assert steady.summary()["steady"]["converged"]
    assert_close(steady.summary()["totals"]["final"]["mass"], 1, 1e-12)
    for own, final in zip(steady.fields(CONSERVED), long.fields(CONSERVED), strict=True):
        assert_close(own, final, 1e-3 * np.abs(final).max())


@pytest.mark.slow
def test_a_wake_that_would_shed_is_refused_with_its_snapshot(backend):
    fine = [{"near": "a", "size": 0.08}]
    config = {
        "grid": {"x": [-1.5, 4], "y": [-2, 2], "fine": fine, "growth": 1.15},
        "bodies": {"a": {"where": "hypot(x, y) < 0.5"}},
        "stream": {"mach": 0.4, "reynolds": 100},
        "solver": STEADY,
    }
    done = flowinit("-c", write_config(config), "--backend", backend, status=1)
    assert "would not stay steady" in done.stderr and str(snapshots()[-1]) in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    "groups, word",
    [
        ({"initial": {"regions": [{"density": 1, "pressure": "1 + 1e-2 * x"}]}}, "oscillates"),
        (
            {"initial": {"regions": [{"density": 1, "pressure": 1}]}, "sources": {"density": 1e-4}},
            "drifts",
        ),
    ],
)
def test_one_that_does_not_settle_says_how(groups, word):
    config = {"grid": {"nx": 200, "ny": 1}, "boundary": sides("wall", "wall"), "solver": STEADY}
    done = flowinit("-c", write_config(config | groups), *sets("solver.tolerance=1e-5"), status=1)
    assert word in done.stderr and len(snapshots()) == 2


@pytest.mark.slow
def test_a_restart_ends_at_the_same_step_with_the_same_bits(backend):
    compute = {"backend": backend}
    whole = Run(PLATE, compute=compute, output={"directory": "whole"}).execute()
    short = PLATE | {"compute": compute}
    Run(short, solver={"max_steps": 0}).execute()
    for steps in (100, 128):  # within a cycle of multigrid, and as one is due
        part = Run(short, snapshots()[-1], solver={"max_steps": steps}).execute().summary()
        assert part["steps"] == steps and not part["steady"]["converged"]
    again = Run(short, snapshots()[-1]).execute()
    assert_same(again.fields(CONSERVED), whole.fields(CONSERVED))
    assert again.summary()["steady"] == whole.summary()["steady"]
    assert_same(*(read_table(f"{f}/flow_history.csv")["a_lift"][1:] for f in ("out", "whole")))


@pytest.mark.slow
def test_the_bits_are_the_cpus_on_any_tile(compute):
    def fields(**own):
        run = Run(PLATE, solver={"max_steps": 200, "tolerance": 0.1}, compute=compute | own)
        return run.execute().fields(CONSERVED)

    assert_same(fields(), fields(backend="cpu", threads=2, tiles={"step": [16, 5]}))


@pytest.mark.slow
def test_max_seconds_ends_it_unconverged_even_on_a_coarser_grid():
    arguments = ["-c", write_config(PLATE), "--json"]
    cut = json.loads(flowinit(*arguments, *sets("solver.max_seconds=1e-9")).stdout)
    assert not cut["steady"]["converged"] and cut["stopped_by"] == "max_seconds"
    assert "before it converged" in cut["warning"]
    whole = json.loads(flowinit(*arguments, "--restart", "latest").stdout)
    assert whole["steady"]["converged"]
    assert_close(coefficients(whole)[0] / 0.0806, 1, 0.03)


def test_the_later_of_steady_and_end_time_wins():
    def solver(config, setting):
        done = flowinit("-c", write_config(PLATE | config), *sets(setting), "--print-config")
        return [
            json.loads(done.stdout)["solver"].get(key) for key in ("steady", "end_time", "limiter")
        ]

    assert solver({}, "solver.end_time=2") == [None, 2, "mc"]
    assert solver({"solver": {"end_time": 2}}, "solver.steady=true") == [True, 0, "van_leer"]


@pytest.mark.parametrize(
    "groups, name",
    [
        ({"solver": STEADY | {"end_time": 1}}, "solver.end_time"),
        ({"output": {"interval": 1}}, "output.interval"),
        ({"output": {"movies": {"m": {}}}}, "output.movies"),
        ({"output": {"history": {"h": {"max": "t"}}}}, "output.history.h"),
        ({"sources": {"density": "t"}}, "sources.density"),
        ({"boundary": {"left": {"density": "1 + t", "pressure": 1}}}, "boundary.left"),
    ],
)
def test_what_needs_real_time_is_refused(groups, name):
    with pytest.raises(Failure, match=f"{name} (needs real time|depends on t)"):
        Run(PLATE | groups)


def test_it_has_no_time_to_advance_to():
    with pytest.raises(Failure, match="solver.steady"):
        Run(PLATE).initialize().advance(1)


def gap(viscosity, top):
    floor = {"type": "no_slip", "temperature": 1}
    return {
        "name": "flow",
        "grid": {"nx": 1, "ny": 8, "y": [0, 1]},
        "gas": {"viscosity": viscosity},
        "initial": {"regions": [{"density": 1, "pressure": 1}]},
        "boundary": sides("periodic", floor) | {"top": floor | top},
        "solver": STEADY,
    }


def test_a_slight_difference_in_temperature_settles_too(backend):
    Run(gap(0.01, {"temperature": 1.001}), compute={"backend": backend}).execute()
    fluxes = [read_table(f"out/flow_{side}_surface.csv")["heat_flux"] for side in ("bottom", "top")]
    assert_close(np.abs(fluxes) / (0.01 * 3.5 / 0.72 * 0.001), 1, 2e-3)


@pytest.mark.parametrize("solver", [STEADY, {"steady": False, "end_time": 99, "max_steps": 1500}])
def test_the_walls_take_all_the_heat_of_friction(backend, solver):
    Run(gap(0.05, {"velocity_x": 0.3}), solver=solver, compute={"backend": backend}).execute()
    fluxes = [read_table(f"out/flow_{side}_surface.csv")["heat_flux"] for side in ("bottom", "top")]
    assert_close(np.array(fluxes) / (0.05 * 0.3**2 / 2), 1, 2e-3)


@pytest.mark.slow
def test_a_hot_wire_in_still_gas_settles_though_it_feels_no_force():
    config = gap(0.005, {}) | {"bodies": {"wire": {"where": "y < 0.21", "temperature": 7 / 6}}}
    config["boundary"] = config["boundary"] | {"bottom": "wall"}
    Run(config, grid={"nx": 4, "ny": 16, "geometry": "axisymmetric"}).execute()
    exact = 0.005 * 3.5 / 0.72 / 6 / np.log(1 / 0.21)
    assert_close(read_table("out/flow_top_surface.csv")["heat_flux"] / exact, 1, 0.01)


@pytest.mark.slow
def test_a_cone_that_multigrid_holds_too_still_gets_a_verdict():
    """It does so on the coarser grid."""
    config = {
        "stream": {"mach": 2, "length": 0.728},
        "grid": {"nx": 60, "ny": 40, "x": [-0.2, 1], "y": [0, 0.8], "geometry": "axisymmetric"},
        "bodies": {"a": {"points": [[0, 0], [1, 0], [1, 0.364]]}},
    }
    summary = Run(config, solver=STEADY | {"max_seconds": 300}).execute().summary()
    assert summary["steady"]["converged"]
    assert_close(summary["forces"]["a"]["drag"] / 0.3256, 1, 0.005)  # Taylor and Maccoll's flow


@pytest.mark.slow
def test_a_long_viscous_start_is_not_taken_for_a_drift():
    run = Run(gap(1e-4, {"velocity_x": 0.01})).execute()
    assert_close(run.get("velocity_x")[:, 0], 0.01 * (np.arange(8) + 0.5) / 8, 1e-5)


@pytest.mark.slow
def test_a_restart_refuses_another_stream_and_judges_other_physics_afresh():
    steps = Run(PLATE).execute().summary()["steps"]
    with pytest.raises(Failure, match="another state beyond boundary.left"):
        Run(PLATE, snapshots()[-1], stream={"angle": 4})
    assert Run(PLATE, snapshots()[-1]).execute().summary()["steps"] == steps
    later = Run(PLATE, snapshots()[-1], solver={"limiter": "minmod"}).execute().summary()
    assert later["steps"] > steps and later["steady"]["converged"]


@pytest.mark.slow
def test_gas_that_a_body_seals_off_keeps_its_mass():
    floor = {"type": "no_slip", "temperature": "abs(x - 1) < 0.3 ? 1.5 : 1"}
    config = {
        "grid": {"nx": 20, "ny": 10, "x": [0, 2], "y": [0, 1]},
        "gas": {"viscosity": 0.03},
        "bodies": {"lid": {"line": [[0.7, 0], [0.7, 0.3], [1.3, 0.3], [1.3, 0]]}},
        "initial": {"regions": [{"density": 1, "pressure": 1}]},
        "boundary": {
            "left": {"type": "inlet", "velocity_x": 0.2, "temperature": 1},
            "right": {"type": "outlet", "pressure": 1},
            "bottom": floor,
            "top": "no_slip",
        },
    }
    run = Run(config, solver=STEADY).execute()
    assert_close(run.get("density")[:3, 7:13].mean(), 1, 1e-9)
    assert_close(run.get("pressure")[:3, 7:13], 1.5, 0.01)


@pytest.mark.slow
def test_single_precision_converges_as_double_does(backend):
    def solved(precision):
        groups = {
            "stream": {"mach": 2, "pressure": 1e5, "density": 1.2},
            "solver": {"max_steps": 2000},
        }
        return (
            Run(PLATE, compute={"backend": backend, "precision": precision}, **groups)
            .execute()
            .summary()
        )

    single, double = solved("single"), solved("double")
    assert single["steps"] == double["steps"] and single["steady"]["residual"] < 2e-4
    assert_close(coefficients(single) / coefficients(double), 1, 1e-4)


def test_the_axis_is_a_wall_in_a_viscous_stream_too():
    grid = {"nx": 12, "ny": 6, "geometry": "axisymmetric"}
    config = {"grid": grid, "stream": {"mach": 0.3, "reynolds": 100}, "solver": {"end_time": 0.1}}
    Run(config).execute()
    later = Run(config, snapshots()[-1], solver={"end_time": 0.2}).execute()
    assert_close(later.get("velocity_x"), 0.3, 1e-13)
