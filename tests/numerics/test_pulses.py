"""A pulse of any width, in a source or at a side, delivers its integral."""

import numpy as np
import pytest

from bodies import REST, SCHEMES, flow, uniform
from reference import assert_close, sides

U = "((t - when) / width)"
PULSES = {  # a shape, and its integral in widths
    f"exp(-{U}^2)": np.sqrt(np.pi),
    f"(abs({U}) < 1)": 2,
    "(t > when && t <= when + width ? 1 : 0)": 1,
    f"max(0, 1 - abs({U}))": 1,
    f"(abs({U}) < 1 ? 1 - {U}^2 : 0)": 4 / 3,
    f"(abs({U}) < 1 ? cos(pi * {U} / 2)^2 : 0)": 1,
    f"(tanh(20 * {U}) - tanh(20 * ({U} - 1))) / 2": 1,
    f"1 / cosh({U})^2": 2,
    f"1 / (1 + {U}^2)^2": np.pi / 2,
    f"(t > when ? {U} * exp(-{U}) : 0)": 1,
    f"exp(-{U}^2) * sin(9 * {U})^2": np.sqrt(np.pi) / 2,
    "(mod(t - when, 0.1) < width)": 4,
}


def times(seed):
    random = np.random.default_rng(seed)
    return {"when": random.uniform(0.15, 0.18), "width": 10 ** random.uniform(-10, -2)}


@pytest.mark.sweep
@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("shape", PULSES)
def test_a_pulse_of_heat_on_a_steady_source(backend, shape, scheme):
    for seed in range(8):
        run = uniform(
            {"total_energy": f"0.5 + 1e-3 / width * {shape}"},
            constants=times(seed),
            solver={"scheme": scheme},
            compute={"backend": backend},
        )
        gain = (run.initialize().advance(0.4).get("pressure") - 0.7) / 0.4 - 0.2
        assert_close(gain / (1e-3 * PULSES[shape]), 1, 0.005)
        assert run.summary()["steps"] < 1000


ELUSIVE = {  # at the ends of the run, or among other terms
    "exp(-t / width)": 1,
    "t / width * exp(-t / width)": 1,
    "exp(-t / width) - exp(-10 * t / width)": 0.9,
    "max(0, 1 - t / width)": 0.5,
    "(1 - t / width) * exp(-t / width) * (t < width)": np.exp(-1),
    "1 - tanh(t / width)": np.log(2),
    "sin(min(t / width, 1) * pi)": 2 / np.pi,
    "exp((t - 0.4) / width)": 1,
    "2 + tanh((t - 0.1) / width) - 2 - tanh((t - 0.1) / width - 3)": 6,
    "exp(-((mod(t, 0.1) - 0.05) / width)^2)": 4 * np.sqrt(np.pi),
    "exp(-((t - 0.3) / width)^2 - 1 / temperature)": np.sqrt(np.pi) * np.exp(-1.3 / 0.7),
}


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("shape", ELUSIVE)
def test_pulses_that_are_harder_to_see(backend, shape, scheme):
    for width in (1e-2, 1e-4, 1e-7):
        groups = {"solver": {"scheme": scheme}, "compute": {"backend": backend}}
        run = uniform({"dye": shape}, constants={"width": width}, tracers={"dye": {}}, **groups)
        gain = run.initialize().advance(0.4).get("density_dye")
        assert_close(gain / (width * ELUSIVE[shape]), 1, 0.005)
        assert run.summary()["steps"] < 400


@pytest.mark.parametrize(
    "shape, mean", [("mod(t, 0.002)", 0.001), ("abs(sin(3000 * t))", 2 / np.pi)]
)
def test_a_fast_train_has_its_mean(backend, shape, mean):
    run = uniform({"dye": shape}, tracers={"dye": {}}, compute={"backend": backend})
    assert_close(run.initialize().advance(0.4).get("density_dye") / (0.4 * mean), 1, 0.005)


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("shape", list(PULSES)[:6])
@pytest.mark.parametrize("where", ["1", "abs(y - 0.513) < 0.02"])
def test_a_pulse_of_dye_or_of_gas_at_an_inlet(backend, where, shape, scheme):
    for seed, pulsed in enumerate(["velocity_x", "dye"]):
        inlet = {"type": "inlet", "where": where, "temperature": 0.7 / 1.3}
        inlet |= {"velocity_x": 1e-3, "dye": 1}
        inlet[pulsed] = f"{inlet[pulsed]} * {shape}"
        constants = times(seed)
        run = flow(
            {},
            [REST | {"dye": 0}],
            sides("wall", "wall") | {"left": [{"type": "wall"}, inlet]},
            {"nx": 8, "ny": 5, "y": [0, 1]},
            constants=constants,
            tracers={"dye": {}},
            solver={"scheme": scheme},
            compute={"backend": backend},
        )
        exact = 1.3e-3 * PULSES[shape] * constants["width"] * (1 if where == "1" else 0.04)
        totals = run.initialize().advance(0.4).summary()["totals"]
        assert_close(totals["final"]["mass_dye"] / exact, 1, 0.01)


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("width", [1e-7, 0.003, 0.05])
@pytest.mark.parametrize("height", [0.013, 0.3, 2])
def test_a_burst_of_a_supersonic_jet(backend, height, width, scheme):
    where = f"abs(y - 0.513) < {height / 2} && t > 0.1 && t < 0.1 + {width}"
    jet = {"where": where, "density": 2, "velocity_x": 3, "pressure": 0.7}
    run = flow(
        {},
        [REST],
        sides("wall", "wall") | {"left": [{"type": "wall"}, jet]},
        {"nx": 16, "ny": 9, "y": [0, 1]},
        solver={"scheme": scheme},
        compute={"backend": backend},
    )
    gain = run.initialize().advance(0.2).get("density").mean() - 1.3
    assert_close(gain / (6 * width * min(height, 1)), 1, 0.01)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_stiff_source_that_is_switched_on_within_a_step(backend, scheme):
    groups = {"solver": {"scheme": scheme}, "compute": {"backend": backend}}
    run = uniform({"momentum_x": "-(t > 0.1) * 1000 * momentum_x"}, **groups).initialize()
    assert_close(run.advance(0.103).get("velocity_x"), np.exp(-3), 0.002)


def test_a_slow_change_costs_no_steps(backend):
    def steps(text):
        groups = {"solver": {"max_dt": 1e-3}, "compute": {"backend": backend}}
        return uniform({"total_energy": text}, **groups).initialize().advance(1).summary()["steps"]

    assert steps("sin(20 * t)^2 + t^2 + cos(9 * t) * sin(x - t) + exp(-t)") == steps("1")
