"""Run on two ranks by test_mpi.py. In each call that the arguments name, one rank does what the
other does not: first rank 0, then rank 1. Each writes what it got to rankN.json."""

import ctypes as c
import json
import sys
from pathlib import Path

import numpy as np

from library import Failure, Run, library

NX, ROWS = 16, 4
VALUES = np.full((ROWS, NX), 2.0)


def get_field(run, alone):
    values = np.empty_like(VALUES)
    address = c.c_void_p(None if alone else values.ctypes.data)
    run.do("get_field", b"density", address, c.c_size_t(values.size))


CALLS = {
    "wrong count": lambda run, alone: run.set("density", VALUES[1:] if alone else VALUES),
    "set_state": lambda run, alone: run.set_state(
        ("density", VALUES), ("density" if alone else "pressure", VALUES)
    ),
    "get_field": get_field,
    "view_field": lambda run, alone: run.view("colour" if alone else "density"),
    "advance": lambda run, alone: run.advance(-1 if alone else 1),
    "advance_steps": lambda run, alone: run.do("advance_steps", c.c_int64(1 + alone)),
    "set_constants": lambda run, alone: run.set_constant("heat", 1 + alone),
    "describe": lambda run, alone: alone and run.summary(),
}


def outcome(name, run, alone):
    try:
        CALLS[name](run, alone)
    except Failure as failure:
        return failure.status, failure.message
    return 0, ""


def prepared():
    """Stepped and then edited, so that all that is computed from the fields is out of date."""
    config = {"grid": {"nx": NX, "ny": 2 * ROWS}, "exact": {"density": 1}}
    config |= {"constants": {"heat": 0}, "sources": {"total_energy": "heat"}}
    run = Run(config, compute={"backend": "cpu", "threads": 1})
    return run.initialize().advance(0.01).set("velocity_y", VALUES)


def main(rank):
    run = prepared()
    outcomes = {name: [outcome(name, run, rank == n) for n in range(2)] for name in sys.argv[1:]}
    fields, expected = run.advance(0.02).fields(), prepared().advance(0.02).fields()
    outcomes["state is untouched"] = np.array_equal(fields, expected)
    Path(f"rank{rank}.json").write_text(json.dumps(outcomes))


if __name__ == "__main__":
    main(library().flowinit_join_ranks())
    library().flowinit_leave_ranks()
