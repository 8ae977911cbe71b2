"""The Euler step against NumPy, and its conservation, symmetry and robustness."""

import numpy as np
import pytest

from library import FAILED, Failure, Run
from program import CONSERVED, PRIMITIVE, read_fields, snapshots
from reference import (
    EPSILON,
    assert_close,
    assert_same,
    mirrored,
    random_state,
    sides,
    stepped,
    transposed,
)
from stepping import FLUXES, HARD_CASES, prepared, tube

LIMITERS = ["mc", "van_leer", "minmod", "first_order"]


@pytest.mark.parametrize("flux", FLUXES)
@pytest.mark.parametrize("limiter", LIMITERS)
@pytest.mark.parametrize(
    "x, y", [("wall", "periodic"), ("periodic", "outflow"), ("outflow", "wall")]
)
def test_one_step_matches_numpy(compute, flux, limiter, x, y):
    state = random_state(131, 37)
    state[1] += np.linspace(-3, 3, 131).round(1) * (x != "periodic")  # supersonic both ways
    run = prepared(compute, state, x, y, (1, 0.7), flux=flux, limiter=limiter, cfl=1).advance(0.02)
    assert run.summary()["steps"] == 1
    expected = stepped(state, 0.02, 0.02 / 0.7, flux, limiter, x, y)
    assert_close(run.fields(CONSERVED), expected, 64 * EPSILON[compute["precision"]])


@pytest.mark.parametrize("flux", FLUXES)
@pytest.mark.parametrize("rough", ["density", "pressure"])
def test_a_cell_whose_faces_would_not_be_positive_shows_its_own_state(compute, flux, rough):
    """A cell of 1/4 between ones of 1/1024 and 1 has a face at 1/1024, which the flow drains."""
    state = random_state(67, 35)
    state[PRIMITIVE.index(rough)] = np.random.default_rng(1).choice([2**-10, 1 / 4, 1], (35, 67))
    state[3] /= 32 if rough == "density" else 1  # or sound in the thin gas would shorten the step
    dt = 0.02
    run = prepared(compute, state, flux=flux, cfl=1).advance(dt)
    assert (run.summary()["steps"], run.summary()["recoveries"]) == (1, 0)
    arguments = (state, dt, dt, flux, "mc", "wall", "wall")
    expected, tolerance = stepped(*arguments), 64 * EPSILON[compute["precision"]]
    assert_close(run.fields(CONSERVED), expected, tolerance)
    with np.errstate(invalid="ignore"):
        unguarded = stepped(*arguments, fallback=False)
    assert (~np.isclose(unguarded, expected, 0, 1e-4)).any(0).sum() > 20


def test_time_step_sums_both_directions_and_the_first_is_halved(compute):
    state = np.reshape([1.4, 2, -3, 1], (4, 1, 1)) * np.ones((4, 5, 6))  # the sound speed is 1
    run = prepared(compute, state, "periodic", "periodic", (0.5, 2), max_steps=3, cfl=0.6).advance()
    assert_close(
        run.summary()["time"], 2.5 * 0.6 / (3 / 0.5 + 4 / 2), 4 * EPSILON[compute["precision"]]
    )


def test_a_direction_one_cell_wide_does_not_limit_the_step(compute):
    state = random_state(50, 1)
    row = prepared(compute, state, cell=(1, 1e-6), max_steps=20).advance()
    square = prepared(compute, state, max_steps=20).advance()
    column = prepared(compute, transposed(state), cell=(1e-6, 1), max_steps=20).advance()
    assert row.summary()["time"] == square.summary()["time"] > 1
    assert_same(column.fields(CONSERVED), transposed(row.fields(CONSERVED)))


@pytest.mark.parametrize("flux", FLUXES)
@pytest.mark.parametrize("limiter", LIMITERS)
def test_symmetry_is_exact(compute, flux, limiter):
    def result(state):
        run = prepared(compute, state, max_steps=12, flux=flux, limiter=limiter)
        return run.advance().fields(CONSERVED)

    state = random_state(67, 35)
    for turn in (mirrored, transposed):
        assert_same(result(turn(state)), turn(result(state)))


@pytest.mark.parametrize("flux", FLUXES[:3])
def test_all_but_hll_keep_a_contact_at_rest(compute, flux):
    state = random_state(30, 20) * np.reshape([1, 0, 0, 0], (4, 1, 1))
    state[3] = 1
    assert_same(
        prepared(compute, state, max_steps=30, flux=flux).advance().get("density"), state[0]
    )


@pytest.mark.parametrize(
    "nx, ny", [(1, 1), (2, 2), (1021, 3), pytest.param(3, 70000, marks=pytest.mark.slow)]
)
def test_any_size_in_small_tiles_has_the_bits_of_the_cpus_own_tile(compute, nx, ny):
    state, tiles = random_state(nx, ny), {"tiles": {"step": [28, 1]}}
    expected = prepared(compute | {"backend": "cpu"}, state, max_steps=3).advance().fields()
    assert_same(prepared(compute | tiles, state, max_steps=3).advance().fields(), expected)


@pytest.mark.parametrize("seed", range(16))
def test_random_cases_keep_totals_and_positivity_with_any_tile(compute, seed):
    random = np.random.default_rng(seed)
    nx, ny, width, height = random.integers(2, [200, 70, 100, 40]).tolist()
    x, y = random.choice(["wall", "periodic"], 2)
    solver = {"flux": FLUXES[seed % 4], "limiter": LIMITERS[seed // 4], "max_steps": 20}
    state = random_state(nx, ny, seed) ** np.reshape([8, 1, 1, 8], (4, 1, 1))  # ratios of 6,000
    tiles = {"tiles": {"step": [2 * width, height]}} if seed % 3 else {}
    run = prepared(compute | tiles | {"threads": 3}, state, x, y, (1, 1.3), **solver)
    before, after = run.fields(CONSERVED), run.advance().fields(CONSERVED)

    kept = [True, x == "periodic", y == "periodic", True]
    rounding = 8 * EPSILON[compute["precision"]] * before[3].mean()
    assert_close(after.mean((1, 2))[kept], before.mean((1, 2))[kept], rounding)
    assert (run.fields(["density", "pressure"]) > 0).all()
    totals = run.summary()["totals"]["final"]
    assert_close(np.array(list(totals.values())) / (nx * ny * 1.3), after.mean((1, 2)), 1e-13)
    plain = prepared(compute | {"backend": "cpu", "threads": 1}, state, x, y, (1, 1.3), **solver)
    assert_same(after, plain.advance().fields(CONSERVED))
    assert totals == plain.summary()["totals"]["final"]


def hard_flow(compute, flux, case):
    left, right, end = HARD_CASES[case]
    config = {"grid": {"nx": 48, "ny": 40}, "initial": tube(left, right, angle=30)}
    config |= {"boundary": sides("wall", "wall"), "solver": {"flux": flux}}
    return Run(config, compute=compute).initialize().advance(end)


@pytest.mark.parametrize("flux", FLUXES)
@pytest.mark.parametrize("case", HARD_CASES)
def test_hard_flows_stay_positive_and_conserve_between_walls(compute, flux, case):
    run = hard_flow(compute, flux, case)
    assert (run.fields(["density", "pressure"]) > 0).all()
    totals = run.summary()["totals"]
    for name in ("mass", "energy"):
        ratio = totals["final"][name] / totals["initial"][name]
        assert_close(ratio, 1, 16 * EPSILON[compute["precision"]])
    assert run.summary()["repairs"] > 0 or (case, flux) != ("mach_400", "hll")


@pytest.mark.gpu
@pytest.mark.parametrize("flux", FLUXES)
@pytest.mark.parametrize("case", HARD_CASES)
def test_hard_flows_on_the_gpu_have_the_cpus_bits(precision, flux, case):
    on_gpu, on_cpu = (
        hard_flow({"backend": backend, "precision": precision}, flux, case)
        for backend in ("cuda", "cpu")
    )
    assert_same(on_gpu.fields(), on_cpu.fields())
    for count in ("repairs", "recoveries"):
        assert on_gpu.summary()[count] == on_cpu.summary()[count]


def test_a_flow_past_saving_names_its_cell_and_leaves_the_last_good_state(backend):
    """Gas streams away from a wall until its density leaves single precision's range."""
    config = {"grid": {"nx": 40, "ny": 1}, "initial": tube((1e-28, 9, 1e-28), (1e-28, 9, 1e-28))}
    config |= {"boundary": {"left": "wall"}, "solver": {"end_time": 5}}
    run = Run(config, compute={"backend": backend, "precision": "single"})
    with pytest.raises(
        Failure, match=r"step \d+, from time 0\.\d+, leaves cell \(\d+, 0\)"
    ) as error:
        run.execute()
    assert error.value.status == FAILED and str(snapshots()[1]) in error.value.message
    saved = read_fields(snapshots()[1])
    assert_same([saved[name] for name in PRIMITIVE], run.fields(PRIMITIVE))
    assert (saved["density"] > 0).all() and saved["density"].min() < 1e-29


@pytest.mark.slow
def test_a_tall_thin_grid_repeats_a_single_column(backend):
    ny = 600000 if backend == "cuda" else 70000  # only a GPU's launches have a limit on their rows

    def density(nx):
        config = {"grid": {"nx": nx, "ny": ny, "y": [0, ny / 6e11]}, "filter": {"passes": 3}}
        config |= {"initial": {"shock_tube": {"angle": 90}}}
        run = Run(config, compute={"backend": backend, "precision": "single"})
        return run.initialize().filter().advance(2e-12).get("density")

    wide = density(8)
    assert_close(wide, density(1).repeat(8, 1), 1e-6)
    assert len(np.unique(wide)) > 6
