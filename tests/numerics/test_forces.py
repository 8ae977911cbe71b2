"""Gravity and sources."""

import numpy as np
import pytest

from bodies import BLAST, BOX, REST, SCHEMES, flow
from library import Failure, Run
from program import CONSERVED, PRIMITIVE, refusal, sets
from reference import assert_close, assert_same, centres, mirrored, sides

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


def uniform(sources, **groups):
    state = [REST | {"velocity_x": 1}]
    return flow(
        {}, state, sides("periodic", "periodic"), {"nx": 4, "ny": 4}, sources=sources, **groups
    )


@pytest.mark.parametrize("scheme", SCHEMES)
def test_drag_and_cooling_are_of_second_order_in_time(backend, scheme):
    """u' = -2 t u, and p' = -p^2."""
    drag = "-2 * t * momentum_x"
    sources = {"momentum_x": drag, "total_energy": f"{drag} * velocity_x - 2.5 * pressure^2"}

    def errors(dt):
        run = uniform(
            sources, solver={"scheme": scheme, "max_dt": dt}, compute={"backend": backend}
        )
        _, u, _, p = run.initialize().advance(1).fields(PRIMITIVE)
        return np.abs([u - np.exp(-1), p - 0.7 / 1.7]).max((1, 2))

    assert (np.log2(errors(0.01) / errors(0.005)) >= 1.9).all()


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_stiff_source_shortens_the_step_and_says_so(backend, scheme):
    groups = {"solver": {"scheme": scheme}, "compute": {"backend": backend}}
    run = uniform({"total_energy": "2.5e3 * (0.71 - pressure)"}, **groups).observe().initialize()
    assert_close(run.advance(0.002).get("pressure"), 0.71 - 0.01 * np.exp(-2), 3e-5)
    assert sum("sources are stiff" in (told.note or "") for told in run.heard) == 1


@pytest.mark.parametrize(
    "source, words",
    [("sqrt(0.1 - t)", "sources.total_energy is not finite"), (-10, "sources are too stiff")],
)
def test_a_source_that_cannot_go_on_is_named(backend, source, words):
    with pytest.raises(Failure, match=words):
        uniform({"total_energy": source}, compute={"backend": backend}).initialize().advance(1)


@pytest.mark.parametrize(
    "setting, words",
    [
        ('gravity.y="sqrt(y - 0.5)"', "gravity.y is not finite"),
        ('gravity.y="t"', "gravity.y"),
        ("grid.ny=1", "gravity.y can move nothing"),
        ('sources.density="1 / (x - x)"', "sources.density is not finite"),
    ],
)
def test_bad_input_is_named(setting, words):
    assert words in refusal("-c", "rayleigh_taylor.cfg", *sets(setting))


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_source_that_comes_within_a_step_is_not_missed(backend, scheme):
    groups = {"solver": {"scheme": scheme}, "compute": {"backend": backend}}
    run = uniform({"total_energy": "1000 * exp(-((t - 0.2) / 0.005)^2)"}, **groups).initialize()
    gain = (run.advance(0.4).get("pressure") - 0.7) / 0.4
    assert_close(gain / (5 * np.sqrt(np.pi)), 1, 0.1)
    run = uniform({"momentum_x": "-(t > 0.1) * 1000 * momentum_x"}, **groups).initialize()
    assert_close(run.advance(0.095).advance(0.103).get("velocity_x"), np.exp(-3), 0.01)
