"""Run on several ranks by test_mpi.py: a jet is turned up, takes a detour, and is restored."""

import ctypes as c

from library import Run, library

STILL = {"density": 1, "pressure": 1}
JET = STILL | {"where": "abs(y - 0.3) < 0.11", "velocity_x": "jet"}
CONFIG = {
    "constants": {"jet": 0},
    "grid": {"nx": 37, "ny": 23},
    "initial": {"regions": [STILL]},
    "boundary": {"left": [{"type": "wall"}, JET]},
    "sources": {"momentum_y": "jet * (hypot(x - 0.4, y - 0.3) < 0.2)"},
    "output": {"probes": {"a": {"at": [0.05, 0.4], "show": "velocity_y"}}},
    "compute": {"backend": "cpu", "threads": 1},
}


def main():
    run, saved = Run(CONFIG).initialize(), c.c_int64()
    run.set_constant("jet", 0.3).do("advance_steps", c.c_int64(5)).do("save", c.byref(saved))
    run.set_constant("jet", 0.6).do("advance_steps", c.c_int64(9)).do("restore", saved)
    run.do("advance_steps", c.c_int64(8)).do("write_snapshot")


if __name__ == "__main__":
    library().flowinit_join_ranks()
    main()
    library().flowinit_leave_ranks()
