"""Shock tubes against their exact solutions."""

import sys
from pathlib import Path

import numpy as np
import pytest

from library import Run
from program import CONSERVED, PRIMITIVE, ROOT, call
from reference import assert_close, assert_same, sod_density, transposed

ATHENA_PLM_ERRORS = {128: 3.311e-3, 256: 1.630e-3, 512: 1.058e-3, 1024: 6.020e-4}
TORO = [  # left, right, interface, end time
    ((1, 0, 1), (0.125, 0, 0.1), 0.5, 0.2),
    ((1, -2, 0.4), (1, 2, 0.4), 0.5, 0.15),
    ((1, 0, 1000), (1, 0, 0.01), 0.5, 0.012),
    ((1, 0, 0.01), (1, 0, 100), 0.5, 0.035),
    ((5.99924, 19.5975, 460.894), (5.99242, -6.19633, 46.0950), 0.4, 0.035),
]


def toro(compute, number, cells, axis="x", **groups):
    left, right, position, end = TORO[number]
    names = ("density", f"velocity_{axis}", "pressure")
    tube = {
        "left": dict(zip(names, left, strict=True)),
        "right": dict(zip(names, right, strict=True)),
    }
    tube |= {"position": position, "angle": 0 if axis == "x" else 90}
    grid = {"nx": 1, "ny": 1, "x": [0, 1], "y": [0, 1], f"n{axis}": cells}
    config = {"grid": grid, "initial": {"shock_tube": tube}, "solver": {"end_time": end}}
    return Run(config, compute=compute, **groups).execute()


@pytest.mark.parametrize("cells", ATHENA_PLM_ERRORS)
def test_sod_beats_athenas_plm_and_reports_its_true_error(compute, cells):
    run = toro(compute, 0, cells)
    points = (np.arange(cells * 2000) + 0.5) / (cells * 2000)
    exact = sod_density((points - 0.5) / 0.2).reshape(cells, -1).mean(1)
    error = np.abs(run.get("density")[0] - exact)
    assert error.mean() < ATHENA_PLM_ERRORS[cells]
    reported = run.summary()["error"]["density"]
    norms = np.array([error.mean(), np.sqrt((error**2).mean()), error.max()])
    assert_close([reported[norm] for norm in ("l1", "l2", "linf")] / norms, 1, 1e-3)

    profile = np.genfromtxt(run.summary()["profile"], delimiter=",", names=True)
    assert_close(profile["x"], (np.arange(cells) + 0.5) / cells, 1e-15)
    assert_close(profile["density_exact"], exact, 1e-4)
    assert_same([profile[name] for name in PRIMITIVE], run.fields(PRIMITIVE)[:, 0])


@pytest.mark.slow
@pytest.mark.parametrize("number", range(5))
def test_toros_tests_converge_with_equal_bits_along_x_and_y(compute, number):
    errors = [toro(compute, number, cells).summary()["error"] for cells in (100, 200, 400, 800)]
    l1 = np.array(
        [[e[name]["l1"] for e in errors] for name in ("density", "velocity_x", "pressure")]
    )
    assert (np.diff(l1) < 0).all()
    assert l1[0, -1] < l1[0, 0] / np.sqrt(8)  # theory promises order 1/2 across discontinuities
    fine, fields = errors[-1], toro(compute, number, 800).fields(CONSERVED)
    along_y = toro(compute, number, 800, "y")
    assert_same(along_y.fields(CONSERVED), transposed(fields))
    assert_close(
        along_y.summary()["error"]["velocity_y"]["l1"] / fine["velocity_x"]["l1"], 1, 1e-12
    )


@pytest.mark.parametrize(
    "groups, reason",
    [
        ({"solver": {"end_time": 0.3}}, "reached a side"),
        ({"initial": {"shock_tube": {"angle": 20}}, "grid": {"ny": 8}}, "oblique"),
        ({"boundary": {"left": "periodic", "right": "periodic"}}, "waves of its own"),
    ],
)
def test_says_where_the_exact_solution_does_not_apply(groups, reason):
    result = toro({"backend": "cpu"}, 0, 50, **groups).summary()
    assert "error" not in result and reason in result["error_note"]


def test_the_profile_has_no_exact_values_once_waves_reach_a_side():
    run = Run({"grid": {"nx": 32, "ny": 1}, "solver": {"end_time": 1}}).execute()
    profile = Path(run.summary()["profile"])
    cells = np.array([line.split(",") for line in profile.read_text().splitlines()[1:]])
    assert cells.shape == (32, 9) and (cells[:, 2::2] == "").all()
    assert_same(cells[:, 1::2].astype(float).T, run.fields(PRIMITIVE)[:, 0])
    call(sys.executable, ROOT / "tools/flowinit_plot_profile.py", profile)
    assert profile.with_suffix(".png").exists()


@pytest.mark.parametrize("scheme", ["muscl", "weno5"])
@pytest.mark.parametrize("mach", [1.05, 1.15, 1.4, 1.8, 6])
def test_a_slow_shock_does_not_pile_up(backend, mach, scheme):
    ahead = {"density": 1, "pressure": 1, "velocity_x": 0.02 - mach * 1.4**0.5}
    config = {"grid": {"nx": 80, "ny": 1, "x": [-3, 1]}, "solver": {"scheme": scheme}}
    config["initial"] = {"regions": [ahead, {"where": "x < 0", "shock_mach": mach}]}
    run = Run(config, compute={"backend": backend}).initialize()
    peak = np.max([run.advance(t).get("pressure") for t in np.linspace(0.5, 3, 40)])
    assert peak < 1.1 * (7 * mach**2 - 1) / 6
