"""Sources: their order, their stiffness, reactions, and their shares of a cell."""

import numpy as np
import pytest

from bodies import BOX, REST, SCHEMES, SHAPES, flow, uniform
from library import Failure
from program import CONSERVED, PRIMITIVE, refusal, sets
from reference import assert_close, assert_same, centres, mirrored, sides, transposed

PERIODIC = sides("periodic", "periodic")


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
    [
        ("sqrt(0.1 - t)", "sources.total_energy is not finite"),
        (-10, "too stiff.*sources.total_energy"),
        ("1e30 * (0.71 - pressure)", "too stiff.*sources.total_energy"),
    ],
)
def test_a_source_that_cannot_go_on_is_named(backend, source, words):
    with pytest.raises(Failure, match=words):
        uniform({"total_energy": source}, compute={"backend": backend}).initialize().advance(1)


@pytest.mark.parametrize(
    "setting, words",
    [
        ('sources.density="1 / (x - x)"', "sources.density is not finite"),
        ('sources.fuel="-1"', "sources.fuel"),
        ('sources.density="vorticity"', "no derivatives"),
    ],
)
def test_bad_input_is_named(setting, words):
    assert words in refusal("-c", "rayleigh_taylor.cfg", *sets(setting))


def test_a_tracer_whose_source_is_not_finite_is_named(backend):
    groups = {"tracers": {"dye": {}, "fuel": {}}, "compute": {"backend": backend}}
    with pytest.raises(Failure, match="sources.fuel is not finite"):
        uniform({"dye": 1, "fuel": "log(0.1 - t)"}, **groups).initialize().advance(1)


@pytest.mark.parametrize(
    "text, exact",
    [
        ("x^3 / (2 + y) * density^-1.5 * cos(t)", lambda x, y, d, u, p: x**3 / (2 + y) / d**1.5),
        (
            "-temperature^0.7 * hypot(speed, mach) + max(x, density) / sound_speed",
            lambda x, y, d, u, p: (
                -((p / d) ** 0.7) * np.hypot(u, u / np.sqrt(1.4 * p / d))
                + np.maximum(x, d) / np.sqrt(1.4 * p / d)
            ),
        ),
        (
            "x > 0.5 && density > 0 || t > 1 ? sqrt(x - 0.5 + density) : y < 0.25 ? pressure : -2",
            lambda x, y, d, u, p: np.where(
                x > 0.5, np.sqrt(x - 0.5 + d), np.where(y < 0.25, p, -2)
            ),
        ),
        (
            "!(t > 1 && y > 0.5) * exp(-x^2 - t^2) * sin(x - t) + (x > 2 ? log(-density) : 0)",
            lambda x, y, d, u, p: np.exp(-(x**2)) * np.sin(x),
        ),
        (
            " + ".join(f"sin({n} * x / 70 + y) * cos({n} * t)" for n in range(1, 71)),
            lambda x, y, d, u, p: sum(np.sin(n * x / 70 + y) for n in range(1, 71)),
        ),
    ],
)
def test_a_formula_keeps_its_meaning(backend, text, exact):
    grid, compute = {"nx": 140, "ny": 40, "y": [0, 1]}, {"backend": backend}
    state = [REST | {"velocity_x": 1, "dye": 0}]
    run = flow(
        {}, state, PERIODIC, grid, tracers={"dye": {}}, sources={"dye": text}, compute=compute
    )
    found = run.initialize().advance(1e-12).get("density_dye") / 1e-12
    assert_close(found, exact(*centres(140, 40), 1.3, 1, 0.7), 1e-8)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_reacting_wave_converges_at_second_order(backend, scheme):
    """s' = -s^2 along the stream, in gas to which mass is added."""

    def error(cells):
        run = flow(
            {},
            [REST | {"velocity_x": 1, "fuel": "0.5 + 0.3 * sin(2 * pi * x)"}],
            PERIODIC,
            {"nx": cells, "ny": 1},
            tracers={"fuel": {}},
            sources={"fuel": "-density * fuel^2"} | {name: name for name in CONSERVED},
            solver={"scheme": scheme},
            compute={"backend": backend},
        )
        start = 0.5 + 0.3 * np.sin(2 * np.pi * centres(cells, 1)[0])
        return np.abs(run.initialize().advance(1).get("fuel") - start / (1 + start)).mean()

    assert np.log2(error(64) / error(128)) > 1.9


RATES = [
    "1e4 * density * fuel * exp(-3 / temperature)",
    "temperature > 1 ? 1e9 * density_fuel : 0",
    "temperature > 1 ? 200 * density * sqrt(fuel) : 0",
    "temperature > 1 && fuel > 0 ? 100 * density : 0",
]


@pytest.mark.slow
@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("rate", RATES)
def test_a_fast_reaction_conserves_and_keeps_its_fuel_within_bounds(backend, rate, scheme):
    regions = [
        {"density": 1, "pressure": 0.3, "velocity_x": 0.3, "fuel": "x < 0.7", "ash": "x >= 0.7"},
        {"where": "hypot(x - 0.15, y - 0.3) < 0.15", "pressure": 4},
    ]
    run = flow(
        SHAPES["disc"],
        regions,
        BOX,
        {"nx": 19, "ny": 16},
        tracers={"fuel": {}, "ash": {}},
        derived={"rate": rate},
        sources={"fuel": "-rate", "ash": "rate", "total_energy": "5 * rate"},
        solver={"scheme": scheme},
        compute={"backend": backend},
    ).initialize()
    for time in np.linspace(0.002, 0.02, 10):
        scalars = run.advance(time).fields(["fuel", "ash"])
        assert scalars.min() >= -1e-12 and scalars.max() <= 1 + 1e-12
    first, last = (run.summary()["totals"][when] for when in ("initial", "final"))
    burnt = first["mass_fuel"] - last["mass_fuel"]
    assert burnt > 0.03
    assert_close(last["energy"] - first["energy"], 5 * burnt, 1e-11)
    assert_close(last["mass_ash"] - first["mass_ash"], burnt, 1e-11)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_trace_decays_at_its_rate_and_then_frees_the_step(backend, scheme):
    run = flow(
        {},
        [REST | {"dye": 1e-6}],
        PERIODIC,
        {"nx": 4, "ny": 4},
        tracers={"dye": {}},
        sources={"dye": "-1e9 * density * dye"},
        solver={"scheme": scheme},
        compute={"backend": backend},
    ).initialize()
    assert_close(run.advance(2e-9).get("dye") / 1e-6 / np.exp(-2), 1, 0.02)
    assert_close(run.advance(1).get("dye"), 0, 1e-18)
    assert run.summary()["steps"] < 300


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_steady_rate_stops_with_its_fuel(backend, scheme):
    groups = {
        "tracers": {"fuel": {}},
        "solver": {"scheme": scheme},
        "compute": {"backend": backend},
    }
    sources = {"fuel": "-1000 * (fuel > 0)", "total_energy": "1e4 * (fuel > 0)"}
    run = flow({}, [REST | {"fuel": "x"}], BOX, {"nx": 9, "ny": 1}, sources=sources, **groups)
    assert_close(run.initialize().advance(0.3).get("fuel"), 0, 1e-12)
    assert_close(run.get("total_energy").mean(), 1.75 + 6.5, 1e-12)
    assert run.summary()["steps"] < 600


RING = 2 * np.pi * 0.513
PLACES = {  # a formula, and its integral over the plane
    "abs(x - 0.513) < 0.003": 0.006,
    "mod(x, 0.1) < 0.004": 0.04,
    "x < 0.511 ? 0 : x < 0.514 ? 1 + 0 * t + (t > 9) : t > 9": 0.003,
    "(x > 0.511) * (t < 9) * (x < 0.514) * density / 1.3": 0.003,
    "hypot(x - 0.4, y - 0.513) < 0.004 && t < 9 || t > 9 && x < 0.1": np.pi * 0.004**2,
    "exp(-((x - 0.4)^2 + (y - 0.513)^2) / 0.005^2 - (t / 99)^2)": np.pi * 0.005**2,
    "max(0, 1 - ((x - 0.4)^2 + (y - 0.513)^2) / 0.01^2)": np.pi * 0.01**2 / 2,
    "hypot(x - 0.3 - 0.7 * t, y - 0.513) < 0.01": np.pi * 0.01**2,
    "exp(-((x - 0.3 - 0.7 * t)^2 + (y - 0.513)^2) / 0.008^2)": np.pi * 0.008**2,
}


@pytest.mark.parametrize("geometry", ["planar", "axisymmetric"])
@pytest.mark.parametrize("text", PLACES)
def test_a_source_acts_by_its_share_of_a_cell(backend, text, geometry):
    grid = {"nx": 23, "ny": 17, "y": [0, 1], "geometry": geometry}
    groups = {"tracers": {"dye": {}}, "sources": {"dye": text}, "compute": {"backend": backend}}
    run = flow({}, [REST | {"dye": 0}], BOX, grid, **groups).initialize().advance(0.3)
    depth = 1 if geometry == "planar" else RING if "y" in text.replace("density", "") else np.pi
    assert_close(
        run.summary()["totals"]["final"]["mass_dye"] / (0.3 * PLACES[text] * depth), 1, 0.005
    )


def test_a_source_takes_no_share_of_a_body(backend):
    body = {"a": {"where": "y < 0.4 + 0.1 * x"}}
    groups = {"sources": {"total_energy": "y < 0.48 && x < 0.5"}, "compute": {"backend": backend}}
    totals = flow(body, [REST], **groups).initialize().advance(0.1).summary()["totals"]
    assert_close((totals["final"]["energy"] - totals["initial"]["energy"]) / 0.00275, 1, 0.002)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_sources_keep_symmetry_and_seal_walls(backend, scheme):
    pull = "-density * ({} - 0.5) * (hypot(x - 0.5, y - 0.5) < 0.6) * (2 + sin(9 * t))"
    sources = {"momentum_x": pull.format("x"), "momentum_y": pull.format("y")}
    groups = {"sources": sources, "solver": {"scheme": scheme}, "compute": {"backend": backend}}
    run = flow({}, [REST], **groups).initialize().advance(0.5)
    fields = run.fields(CONSERVED)
    assert_same(fields, mirrored(fields))
    assert_same(fields, transposed(fields))
    assert_close(fields[0].mean(), 1.3, 1e-14)
    assert fields[0].max() > 1.5
