"""Runs that filter a given state."""

from library import Run
from reference import sides


def prepared(compute, state, x="outflow", y="outflow", **filter_keys):
    grid = {"nx": state.shape[2], "ny": state.shape[1]}
    config = {"grid": grid, "boundary": sides(x, y), "filter": filter_keys}
    return Run(config, compute=compute).initialize(state)


def smoothed(compute, state, weights, passes, x="outflow", y="outflow"):
    keys = {"weights": weights.ravel().tolist(), "passes": passes, "variables": "primitive"}
    return prepared(compute, state, x, y, **keys).filter()
