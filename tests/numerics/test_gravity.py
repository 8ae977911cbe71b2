"""Gravity."""

import numpy as np
import pytest

from bodies import BLAST, BOX, SCHEMES, flow
from library import Run
from program import CONSERVED, refusal, sets
from reference import assert_close, assert_same, centres, mirrored

LAYERS = [
    {"density": 1, "pressure": "4 + 1.5 * (0.5 - y)"},
    {"where": "y > 0.5", "density": 3, "pressure": "4 + 4.5 * (0.5 - y)"},
]


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("flux", ["hybrid", "low_mach", "hllc"])
def test_layers_stay_at_rest(backend, flux, scheme):
    groups = {"solver": {"flux": flux, "scheme": scheme}, "compute": {"backend": backend}}
    run = flow({}, LAYERS, gravity={"y": -1.5}, **groups).initialize()
    at_start = run.fields()
    assert_close(run.advance(1).fields(), at_start, 1e-13)


@pytest.mark.sweep
@pytest.mark.slow
@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("gravity, potential", [(-3, "3 * y"), ("-6 * y", "3 * y^2")])
def test_an_isothermal_atmosphere_stays_calm(backend, gravity, potential, scheme):
    def greatest_mach(cells, crossings):
        state = dict.fromkeys(["density", "pressure"], f"exp(-{potential})")
        groups = {"solver": {"scheme": scheme}, "compute": {"backend": backend}}
        run = flow(
            {}, [state], BOX, {"nx": 1, "ny": cells, "y": [0, 1]}, gravity={"y": gravity}, **groups
        ).initialize()
        times = np.linspace(0, crossings / 1.4**0.5, 38)[1:]
        return np.max([np.abs(run.advance(t).get("velocity_y")) for t in times]) / 1.4**0.5

    assert greatest_mach(128, 100) < 2e-4
    assert greatest_mach(64, 4) < greatest_mach(32, 4) / 3.5


@pytest.mark.parametrize("scheme", SCHEMES)
def test_total_and_potential_energy_are_conserved_together(backend, scheme):
    x, y = centres(32, 32)
    groups = {"solver": {"scheme": scheme}, "compute": {"backend": backend}}
    run = flow({}, BLAST, gravity={"x": 0.5, "y": -2}, **groups).initialize()

    def energy():
        return (run.get("total_energy") + run.get("density") * (2 * y - 0.5 * x)).mean()

    at_start = energy()
    run.advance(1)
    assert_close(energy(), at_start, 1e-14)


@pytest.mark.slow
@pytest.mark.parametrize("scheme", SCHEMES)
def test_rayleigh_taylor_keeps_its_mirror_symmetry(compute, scheme):
    run = Run(
        "rayleigh_taylor.cfg", grid={"nx": 20, "ny": 60}, solver={"scheme": scheme}, compute=compute
    )
    fields = run.initialize().advance(4).fields(CONSERVED)
    assert_same(fields, mirrored(fields))
    assert np.abs(fields[2]).max() > 0.02


@pytest.mark.slow
def test_rayleigh_taylor_grows_at_the_linear_rate(backend):
    """It starts as the growing mode of a sharp interface, whose pressure is too small to matter."""
    decay = "1e-6 * exp(-6 * pi * abs(y - 0.5))"
    mode = {"velocity_y": f"{decay} * cos(6 * pi * x)"}
    mode |= {"velocity_x": f"{decay} * sin(6 * pi * x) * (y > 0.5 ? 1 : -1)"}
    regions = [
        {"density": 1, "pressure": "1 + 0.1 * (0.5 - y)"} | mode,
        {"where": "y > 0.5", "density": 2, "pressure": "1 + 0.2 * (0.5 - y)"},
    ]
    grid = {"nx": 40, "ny": 144, "x": [0, 1 / 6], "y": [0.2, 0.8]}
    run = flow(
        {}, regions, BOX, grid, gravity={"y": -0.1}, compute={"backend": backend}
    ).initialize()
    early, late = (np.abs(run.advance(t).get("velocity_y")).mean() for t in (3, 5))
    assert_close(np.log(late / early) / 2 / np.sqrt(0.1 * 6 * np.pi / 3), 1, 0.05)


@pytest.mark.parametrize(
    "setting, words",
    [
        ('gravity.y="sqrt(y - 0.5)"', "gravity.y is not finite"),
        ('gravity.y="t"', "gravity.y"),
        ("grid.ny=1", "gravity.y can move nothing"),
    ],
)
def test_bad_input_is_named(setting, words):
    assert words in refusal("-c", "rayleigh_taylor.cfg", *sets(setting))
