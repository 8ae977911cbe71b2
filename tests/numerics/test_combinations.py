"""Seeded random combinations of all that a flow can have."""

import pytest

from combinations import OPEN_SIDES, STATE, combination
from library import Run
from program import CONSERVED, snapshots
from reference import EPSILON, assert_close, assert_same

OPEN_SIDES += [
    {"type": "reservoir", "pressure": 1.3, "density": 1.2},
    STATE | {"pressure": "1 + t"},
]

QUICK = range(1, 24)


@pytest.mark.sweep
@pytest.mark.parametrize(
    "seed",
    [pytest.param(seed, marks=[pytest.mark.slow] * (seed not in QUICK)) for seed in range(60)],
)
def test_it_conserves_restarts_and_keeps_its_bits(backend, seed):
    config, kept = combination(seed)
    names = [
        *CONSERVED,
        *config["tracers"],
        *(f"density_{gas}" for gas in list(config["gases"])[1:]),
    ]
    whole = Run(config, compute={"backend": backend}).execute()
    totals = whole.summary()["totals"]
    for name in kept:
        ratio = totals["final"][name] / totals["initial"][name]
        assert_close(ratio, 1, 32 * EPSILON[config["compute"]["precision"]])

    tiled = {"backend": backend, "threads": 3, "tiles": {"step": [2 * (seed + 5), seed % 9 + 1]}}
    restarted = Run(config, snapshots()[1], compute=tiled, output={"directory": "again"})
    alone = Run(config, compute={"backend": "cpu", "threads": 1}, output={"directory": "alone"})
    for other in (restarted.execute(), alone.execute()):
        assert_same(other.fields(names), whole.fields(names))
        assert other.summary().get("forces") == whole.summary().get("forces")
