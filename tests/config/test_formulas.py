"""Formulas, regions, samples and random()."""

import numpy as np
import pytest

from library import BAD_INPUT, Failure, Run
from program import CONSERVED, PRIMITIVE
from reference import EPSILON, all_fields, assert_close, assert_same, centres, conserved

GRID = {"nx": 768, "ny": 4, "x": [-1, 2], "y": [0.5, 1]}  # its centres need no rounding
X, Y = centres(768, 4, GRID["x"], GRID["y"])
STILL = {"density": 1, "pressure": 1}

# Each keeps its arguments in range, and is smooth enough that rounding is not magnified.
SMOOTH = {
    "({} + {})": np.add,
    "({} - {})": np.subtract,
    "({} * {})": np.multiply,
    "({} / (2 + {}^2))": lambda a, b: a / (2 + b * b),
    "(-{})": np.negative,
    "sin({})": np.sin,
    "cos({})": np.cos,
    "tan(tanh({}))": lambda a: np.tan(np.tanh(a)),
    "asin(sin({}) / 2)": lambda a: np.arcsin(np.sin(a) / 2),
    "acos(cos({}) / 2)": lambda a: np.arccos(np.cos(a) / 2),
    "sinh(atan({}))": lambda a: np.sinh(np.arctan(a)),
    "cosh(atan({}))": lambda a: np.cosh(np.arctan(a)),
    "atan2({}, 1 + abs({}))": lambda a, b: np.arctan2(a, 1 + abs(b)),
    "exp(-{}^2)": lambda a: np.exp(-(a**2)),
    "log(1 + abs({}))": lambda a: np.log(1 + abs(a)),
    "sqrt(1 + abs({}))": lambda a: np.sqrt(1 + abs(a)),
    "pow(1 + abs({}), sin({}))": lambda a, b: (1 + abs(a)) ** np.sin(b),
    "min({}, {})": np.minimum,
    "max({}, {})": np.maximum,
    "hypot({}, {})": np.hypot,
    "(x < 0.3 || !(y >= 0.7) && x > 1 ? {} : {})": lambda a, b: np.where(
        (X < 0.3) | (Y < 0.7) & (X > 1), a, b
    ),
}
LEAVES = {"x": X, "y": Y, "pi": np.pi, "gamma": 1.4, "dx": 1 / 256, "dy": 1 / 8, "0.37": 0.37}
LEAVES |= {"floor(3 * x)": np.floor(3 * X), "mod(x, 0.4321)": np.mod(X, 0.4321)}


def random_formula(random, depth):
    if depth == 0 or random.random() < 0.1:
        text = random.choice(list(LEAVES))
        return text, LEAVES[text]
    form = random.choice(list(SMOOTH))
    texts, values = zip(
        *(random_formula(random, depth - 1) for _ in range(form.count("{}"))), strict=True
    )
    return form.format(*texts), SMOOTH[form](*values)


def initialized(compute, *regions, grid=GRID, constants=None, **initial):
    config = {
        "constants": constants or {},
        "grid": grid,
        "initial": {"regions": regions, **initial},
    }
    return Run(config, compute=compute).initialize()


def evaluated(backend, formula, **more):
    region = {"density": 1, "pressure": 1e9, "velocity_x": formula}
    return initialized({"backend": backend}, region, **more).get("velocity_x")


def test_random_expressions_agree_with_numpy(backend):
    random = np.random.default_rng(5)
    for _ in range(100):
        text, expected = random_formula(random, 5)
        assert_close(evaluated(backend, text, samples=1), expected + 0 * X, 1e-12)


UNARY = ["sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "exp", "log", "sqrt"]
CALLS = [f"{name}(a)" for name in UNARY]
CALLS += [f"{name}(a, b)" for name in ("atan2", "pow", "hypot", "mod")]
# From subnormal numbers to infinite ones, then those that formulas usually meet.
ARGUMENT = (
    "(2 * random() - 1) * (y < 0.625 ? 2^floor(2200 * random() - 1100)"
    " : y < 0.75 ? 800 : y < 0.875 ? 4 : 1)"
)


@pytest.mark.gpu
@pytest.mark.parametrize("call", [*CALLS, "pow(a, floor(b))"])
def test_each_function_has_the_cpus_bits_on_the_gpu(call):
    """A state must be finite, so other values get a code, and large ones are scaled exactly."""
    huge = "v * 2^-400 * (abs(v) > 2^700 ? 2^-400 : 1)"
    coded = f"v != v ? 7 : v - v != 0 ? (v > 0 ? 8 : 9) : abs(v) > 2^300 ? {huge} : v"
    region = {"density": 1, "pressure": 1e200, "velocity_x": coded}
    constants = {"a": ARGUMENT, "b": ARGUMENT, "v": call}
    grid = GRID | {"ny": 64}
    on_gpu, on_cpu = (
        initialized({"backend": backend}, region, grid=grid, constants=constants).get("velocity_x")
        for backend in ("cuda", "cpu")
    )
    assert len(np.unique(on_cpu)) > 5000
    assert_same(on_gpu.view(np.uint32), on_cpu.view(np.uint32))


@pytest.mark.parametrize("call", CALLS)
def test_a_folded_constant_has_the_kernels_bits(backend, call):
    folded, computed = (
        evaluated(backend, call, constants={"a": a, "b": 1.7}) for a in (0.37, "0.37 + 0 * x")
    )
    assert_same(folded, computed)


@pytest.mark.parametrize(
    "text, expected",
    [
        ("1/2", 0.5),
        ("2^3^2", 512),
        ("-x^2", -(X**2)),
        ("2^-x", 2.0**-X),
        ("1 - x - y", 1 - X - Y),
        ("1 / y / 2 * 3", 1.5 / Y),
        ("1 + 2 * x^3", 1 + 2 * X**3),
        ("x < 0 ? 1 : x < 1 ? 2 : 3", 2.0 - (X < 0) + (X >= 1)),
        (
            "(floor(x) == 1) + 2 * (floor(x) != 0) + 4 * (floor(x) <= 0)",
            np.choose((X + 1).astype(int), [6, 4, 3]),
        ),
        ("x > 0 ? sqrt(x) : 0", np.sqrt(np.maximum(X, 0))),
        ("SIN(Pi * X)", np.sin(np.pi * X)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_precedence_and_meaning(backend, text, expected):
    assert_close(evaluated(backend, text), expected + 0 * X, 1e-13)


def test_constants_may_use_each_other_and_the_place(backend):
    constants = {"a": 2, "b": "a * gamma", "r": "hypot(x, y) / b"}
    assert_close(evaluated(backend, "r + a", constants=constants), np.hypot(X, Y) / 2.8 + 2, 1e-14)


def test_formulas_are_double_in_a_single_precision_run(backend):
    run = initialized(
        {"backend": backend, "precision": "single"}, STILL | {"velocity_x": "x + 1e6 - 1e6"}
    )
    assert_close(run.get("velocity_x"), X, EPSILON["single"])


def test_regions_apply_in_order_and_set_only_what_they_name(compute):
    run = initialized(
        compute,
        {"where": "x > 0", "density": 2, "velocity_y": "x * y"},
        {"where": "x > 1 && y > 0.7", "density": 3, "pressure": "1 + y"},
        shock_tube={},
        samples=1,
    )
    last = (X > 1) & (Y > 0.7)
    density = np.select([last, X > 0], [3, 2], 1)
    pressure = np.select([last, X < 0.5], [1 + Y, 1], 0.1)
    expected = all_fields(np.stack([density, 0 * X, (X > 0) * X * Y, pressure]))
    assert_close(run.fields(), expected, 16 * EPSILON[compute["precision"]])


def test_samples_average_the_conserved_variables(compute):
    grid = {"nx": 21, "ny": 13, "y": [0, 1]}
    inside = {"where": "hypot(x, y) < 0.7", "density": 3, "velocity_x": "y"}
    run = initialized(compute, STILL, inside, grid=grid, samples=5)
    x, y = centres(105, 65)
    within = np.hypot(x, y) < 0.7
    fine = conserved(np.stack([1 + 2 * within, within * y, 0 * x, 1 + 0 * x]))
    expected = fine.reshape(4, 13, 5, 21, 5).mean((2, 4))
    assert_close(run.fields(CONSERVED), expected, 16 * EPSILON[compute["precision"]])


def drawn(backend, seed, threads=1):
    region = STILL | {"velocity_x": "random()", "velocity_y": "random()"}
    compute = {"backend": backend, "threads": threads}
    run = initialized(compute, region, grid={"nx": 600, "ny": 100}, seed=seed)
    return run.fields(PRIMITIVE[1:3])


@pytest.mark.gpu
def test_the_gpu_draws_the_cpus_random_numbers():
    assert_same(drawn("cuda", 1), drawn("cpu", 1))


def test_the_thread_count_changes_no_random_number():
    assert_same(drawn("cpu", 1, threads=3), drawn("cpu", 1))


def test_random_is_uniform_and_differs_by_seed_cell_and_call(backend):
    u, v = values = drawn(backend, 1)
    assert 0 <= values.min() <= values.max() < 1
    assert_close(np.histogram(u, 10, (0, 1))[0] / u.size, 0.1, 0.005)
    others = [v, np.roll(u, 1, 0), np.roll(u, 1, 1), drawn(backend, 2)[0]]
    assert_close([np.corrcoef(u.ravel(), other.ravel())[0, 1] for other in others], 0, 0.02)


@pytest.mark.parametrize("samples", [1, 2])
@pytest.mark.parametrize(
    "region, words",
    [
        ({"where": "x > 2", "pressure": "-7"}, ["regions[1]", "pressure is -7", "(x, y) = (2."]),
        ({"density": "sqrt(2 - x)"}, ["regions[1]", "density is nan", "cell (2, 0)"]),
        ({"where": "y > 1", "velocity_y": "1 / (x - x)"}, ["velocity_y is inf", "cell (0, 1)"]),
        ({"where": "log(-x)", "density": 2}, ["where is NaN"]),
    ],
)
def test_a_bad_cell_names_its_region_value_and_place(compute, samples, region, words):
    with pytest.raises(Failure) as error:
        initialized(compute, STILL, region, grid={"nx": 4, "ny": 3, "x": [0, 4]}, samples=samples)
    assert error.value.status == BAD_INPUT
    assert all(word in error.value.message for word in words), error.value.message


def test_a_cell_that_no_region_covers_is_an_error(backend):
    with pytest.raises(Failure, match="no region of initial.regions gives a density at"):
        initialized({"backend": backend}, STILL | {"where": "x < 1"})


@pytest.mark.parametrize("nx, ny", [(5000, 1), (70, 70)])
def test_an_initial_state_made_in_pieces_misses_no_cell(backend, nx, ny):
    region = STILL | {"density": "1 + x + 2 * y"}
    grid = {"nx": nx, "ny": ny, "y": [0, 1]}
    run = initialized({"backend": backend}, region, grid=grid, samples=64)
    x, y = centres(nx, ny)
    assert_close(run.get("density"), 1 + x + 2 * y, 1e-14)
