"""noise(k0, k1), against its spectrum."""

import numpy as np
import pytest

from library import Failure, Run
from program import CONSERVED
from reference import assert_close, assert_same, sides

PERIODIC = sides("periodic", "periodic")


def noisy(nx, ny, formula="noise(2, 5)", seed=0, **groups):
    config = {
        "grid": {"nx": nx, "ny": ny, "x": [-1, 2], "y": [3, 5]},
        "initial": {
            "regions": [{"density": 1, "pressure": 1, "velocity_x": formula}],
            "seed": seed,
        },
        "boundary": PERIODIC,
    }
    return Run(config, **groups).initialize()


def spectrum(run):
    values = run.get("velocity_x")
    ny, nx = values.shape
    m, n = np.meshgrid(np.fft.fftfreq(nx, 1 / nx), np.fft.fftfreq(ny, 1 / ny))
    at_corner = np.exp(-1j * np.pi * (m / nx + n / ny))
    return m, n, np.fft.fft2(values) / values.size * at_corner


@pytest.mark.parametrize("nx, ny", [(33, 27), (50, 1), (1, 31)])
def test_it_has_just_its_waves_and_a_variance_of_one(backend, nx, ny):
    run = noisy(nx, ny, compute={"backend": backend})
    m, n, waves = spectrum(run)
    is_wanted = (np.hypot(m, n) > 1.999) & (np.hypot(m, n) < 5.001)
    assert_close(np.abs(waves), is_wanted / is_wanted.sum() ** 0.5, 1e-13)
    assert_close([run.get("velocity_x").mean(), run.get("velocity_x").var()], [0, 1], 1e-13)


def test_it_depends_on_the_seed_and_the_call_but_not_on_the_grid():
    def low_waves(*arguments, **options):
        return spectrum(noisy(*arguments, **options))[2][:6, :6]

    first = low_waves(16, 20)
    assert_close(low_waves(45, 31), first, 1e-13)
    assert np.abs(low_waves(16, 20, seed=1) - first).max() > 0.1
    assert np.abs(low_waves(16, 20, "noise(2, 5) - noise(2, 5)")).max() > 0.1


@pytest.mark.slow
def test_it_works_in_conditions_sources_and_sides_with_the_same_bits(compute):
    def fields(**own):
        config = {
            "constants": {"blob": "noise(1, 3)"},
            "grid": {"nx": 41, "ny": 23},
            "initial": {
                "regions": [{"density": 1, "pressure": 1}, {"where": "blob > 0.3", "density": 2}]
            },
            "sources": {"momentum_x": "0.1 * noise(1, 2) * cos(t)"},
            "boundary": {"left": {"density": "1 + 0.1 * blob", "pressure": 1}},
        }
        run = Run(config, compute=compute | own).initialize()
        return run.get("density"), run.advance(0.05).fields(CONSERVED)

    start, end = fields()
    assert_same(end, fields(backend="cpu", threads=2)[1])
    assert start.min() == 1 and start.max() == 2 and ((start > 1) & (start < 2)).any()


def test_a_cell_takes_its_share_of_a_noisy_region():
    def mass(cells):
        regions = [{"density": 1, "pressure": 1}, {"where": "noise(1, 3) > 0", "density": 2}]
        run = Run({"grid": {"nx": cells, "ny": cells}, "initial": {"regions": regions}})
        return run.initialize().get("density").mean()

    assert_close(mass(23), mass(160), 1e-3)


@pytest.mark.parametrize(
    "formula, words",
    [
        ("noise(3)", "takes 2 arguments"),
        ("noise(3, 2)", "k0 <= k1"),
        ("noise(1, 1000)", "<= 128"),
        ("noise(1, x)", "fixed numbers"),
        ("noise(1.1, 1.2)", "no wave"),
        ("noise(1, 5)", "needs two cells"),
    ],
)
def test_bad_arguments_are_refused(formula, words):
    with pytest.raises(Failure, match=words):
        noisy(8, 8, formula)


def test_a_constant_may_still_be_called_noise():
    assert_close(noisy(4, 4, "noise", constants={"noise": 0.25}).get("velocity_x"), 0.25, 0)
