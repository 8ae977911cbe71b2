"""Nothing that differs between C libraries or processors reaches a number that a run gives."""

import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from filtering import smoothed
from program import BUILD, ROOT, call, read_table, summary, write_config
from source_tree import sources

# IEEE 754 fixes every bit of these.
EXACT = "ceil copysign fabs floor fma fmax fmin fmod frexp ldexp llround lround nearbyint"
EXACT += " nextafter remainder rint round sqrt trunc"
PICTURES = "plot"  # whose colours and ticks are no result


def inexact_calls(objects):
    libm = call("cc", "-print-file-name=libm.so.6").stdout.strip()
    offered = set(re.findall(r"^\w+", call("nm", "-D", "-j", "--defined-only", libm).stdout, re.M))
    inexact = offered - {name + suffix for name in EXACT.split() for suffix in ("", "f")}
    calls = {}
    for path, name in re.findall(r"^(.+): +U (\w+)$", call("nm", "-uA", *objects).stdout, re.M):
        if name in inexact:
            calls.setdefault(Path(path).name, set()).add(name)
    return calls


@pytest.mark.slow
def test_only_pictures_call_what_libm_rounds_in_its_own_way():
    objects = [
        path
        for top in ("src", "kernels")
        for target in (BUILD / top / "CMakeFiles").glob("*.dir")
        for path in target.rglob("*.o")
        if (ROOT / top / path.relative_to(target)).with_suffix("").exists()
    ]
    assert len(objects) > 100
    assert inexact_calls(path for path in objects if path.parent.name != PICTURES) == {}


def test_a_planted_call_is_found():
    code = "double f(double x) { return hypot(x, floor(x)) + powf(x, x) + sqrtl(x); }"
    Path("a.c").write_text(f"#include <math.h>\n{code}")
    call("cc", "-c", "a.c")
    assert inexact_calls([Path("a.o")]) == {"a.o": {"hypot", "powf", "sqrtl"}}


def test_no_number_is_a_long_double():
    spellings = r"\blong\s+double\b|\bdouble\s+long\b|\d(\.\d*|[ep][-+]?\d+)L\b|\bM_\w+l\b"
    assert [str(path) for path, code in sources(ROOT).items() if re.search(spellings, code)] == []


def test_totals_keep_what_cancelling_rows_would_round_off():
    """The rows are 1, 2^80, 1 and -2^80. The 64 bits of x86's long double lose both ones."""
    rows = "(y < 1) + (y > 2) * (y < 3) + 2^80 * ((y > 1) * (y < 2) - (y > 3))"
    config = {
        "grid": {"nx": 1, "ny": 4, "x": [0, 1], "y": [0, 4]},
        "initial": {"regions": [{"density": 1, "velocity_x": rows, "pressure": "2^160"}]},
        "solver": {"end_time": 0},
        "output": {"history": {"sum": {"integral": "momentum_x"}}},
    }
    found = summary("-c", write_config(config))
    assert found["totals"]["initial"]["momentum_x"] == 2
    assert read_table(next(Path("out").glob("*history.csv")))["sum"].tolist() == [2]


@pytest.mark.parametrize("scale", [1, 2.0**1023, 2.0**-1040])
def test_each_weight_is_its_exact_share_rounded_once(scale):
    """With this seed, x86's long double rounds one of them the other way."""
    weights = np.random.default_rng(6).uniform(0.2, 1, (7, 7)) * scale
    total = sum(map(Fraction, weights.ravel()))
    impulse = np.zeros((4, 15, 15)) + np.reshape([1, 0, 0, 1], (4, 1, 1))
    impulse[1, 7, 7] = 1
    run = smoothed({"backend": "cpu"}, impulse, weights, 1)
    shares = [float(Fraction(weight) / total) for weight in weights.ravel()]
    assert sorted(run.get("velocity_x")[4:11, 4:11].ravel()) == sorted(shares)
