"""The shipped configs, and what their problems are known to show."""

from pathlib import Path

import numpy as np
import pytest

from library import Run
from program import CONSERVED, flowinit
from reference import assert_close, assert_same, centres, sedov_constants, transposed
from regression import NAMES, SHIPPED, STEADY, grid_of, measured, recorded


@pytest.mark.parametrize("name", NAMES)
def test_each_runs_and_draws_a_picture(backend, name):
    grid = grid_of(name, 0, 0) if name in STEADY else {}
    run = Run(name, grid=grid, solver={"max_steps": 3}, compute={"backend": backend}).execute()
    assert run.summary()["steps"] == 3 and np.isfinite(run.fields()).all()
    assert list(Path("out").glob("*_000001.png"))


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_each_ends_at_its_recorded_values(backend, name):
    """The table has 13 digits."""
    nx, ny, steps, *norms = recorded()[name]
    steps_now, *norms_now = measured(name, nx, ny, compute={"backend": backend})
    assert steps_now == steps
    assert_close(norms_now, norms, 1e-12 * max(norms))


@pytest.mark.gpu
@pytest.mark.parametrize("name", NAMES)
def test_each_has_the_cpus_bits_on_the_gpu(precision, name):
    nx, ny, *_ = recorded()[name]

    def ended(backend):
        run = Run(
            name,
            grid=grid_of(name, nx, ny),
            solver={"max_steps": 10},
            output={"directory": backend, "images": []},
            compute={"backend": backend, "precision": precision},
        ).execute()
        return run.fields(), run.summary()

    (on_gpu, gpu_summary), (on_cpu, cpu_summary) = ended("cuda"), ended("cpu")
    assert_same(on_gpu, on_cpu)
    assert gpu_summary["time"] == cpu_summary["time"] > 0
    assert gpu_summary.get("error") == cpu_summary.get("error")


def test_list_describes_each():
    described = dict(line.split(None, 1) for line in flowinit("--list").stdout.splitlines()[1:])
    assert list(described) == list(SHIPPED) and min(map(len, described.values())) > 20


def test_the_vortex_converges_at_second_order(compute):
    def errors(cells):
        groups = {"grid": {"nx": cells, "ny": cells}, "solver": {"end_time": 1}}
        run = Run("vortex.cfg", **groups, output={"images": []}, compute=compute).execute()
        x, y = centres(4 * cells, 4 * cells, (-11, 9), (-11, 9))
        temperature = 1 - 0.4 * 25 / (8 * 1.4 * np.pi**2) * np.exp(1 - x * x - y * y)
        exact = (temperature**2.5).reshape(cells, 4, cells, 4).mean((1, 3))
        reported = run.summary()["error"]
        assert_close(reported["density"]["l1"] / np.abs(run.get("density") - exact).mean(), 1, 0.02)
        return np.array([norms["l1"] for norms in reported.values()])

    assert (np.log2(errors(80) / errors(160)) >= 1.8).all()


@pytest.mark.slow
def test_the_implosion_equals_its_transpose(compute):
    run = Run("implosion.cfg", grid={"nx": 64, "ny": 64}, compute=compute).initialize().advance(2.5)
    fields = run.fields(CONSERVED)
    assert_same(fields, transposed(fields))
    assert np.ptp(fields[0]) > 0.2


@pytest.mark.slow
def test_the_double_mach_reflections_incident_shock_is_in_place(compute):
    run = Run("double_mach.cfg", grid={"nx": 240, "ny": 60}, compute=compute)
    density = run.initialize().advance(0.2).get("density")
    x, y = centres(240, 60, (0, 4))
    near = x > 2.7  # here, in the upper rows, the incident shock is the only wave
    front = 2.7 + (near * (density - 1.4) / (8 - 1.4)).sum(1) / 60
    assert_close(front[45:], 1 / 6 + (y[45:, 0] + 20 * 0.2) / np.sqrt(3), 1 / 60)


@pytest.mark.slow
def test_the_sedov_shock_has_the_similarity_solutions_radius(backend):
    run = Run("sedov.cfg", grid={"nx": 160, "ny": 160}, compute={"backend": backend}).initialize()
    energy = run.summary()["totals"]["initial"]["energy"]
    density = run.advance(0.1).get("density")
    assert_same(density, density[::-1].T)
    radius = np.hypot(*centres(160, 160, (-0.5, 0.5), (-0.5, 0.5)))
    constant, moment = sedov_constants(1.4)
    assert_close(constant, 1.004, 1e-4)
    exact = constant * (energy * 0.1**2) ** 0.25
    # The shock is smeared over cells, but the mass that it has moved outward tells its radius.
    assert_close((((density - 1) * radius**2).mean() / moment) ** 0.25, exact, 0.5 / 160)
    assert_close(radius[density > 0.9 * density.max()].mean(), exact, 1 / 160)
