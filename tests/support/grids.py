"""Stretched grids, and the margins beyond open sides."""

import h5py
import numpy as np

from library import Run
from program import snapshots

STILL = {"density": 1, "pressure": 1}
CORNERED = {"y": [0, 1], "fine": [{"x": [0.3, 0.35], "y": [0, 0], "size": 0.011}], "growth": 1.15}


def flow(grid, regions=(STILL,), boundary=None, **groups):
    config = {"name": "flow", "grid": grid, "initial": {"regions": list(regions)}}
    return Run(config | {"boundary": boundary or {}} | groups)


def edges_in(snapshot):
    with h5py.File(snapshot) as file:
        return file["x_edges"][()], file["y_edges"][()]


def edges_of(grid, boundary=None, **groups):
    output = {"directory": "edges", "fields": ["density"], "keep": 0}
    flow(grid, boundary=boundary, output=output, **groups).execute()
    return edges_in(snapshots("edges")[0])


def centres_of(edges):
    return np.meshgrid(*((e[1:] + e[:-1]) / 2 for e in edges))


def areas_of(edges):
    return np.outer(np.diff(edges[1]), np.diff(edges[0]))
