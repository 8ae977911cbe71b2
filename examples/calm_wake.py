"""Calms the vortex street behind a cylinder: a force in the wake opposes the cross-flow there."""

import sys

import numpy as np

import flowinit

CELLS = int(sys.argv[1]) if len(sys.argv) > 1 else 12  # across the cylinder
SENSOR_X, GAIN = 2.0, 2.0
WAKE = {
    "constants": {"push": 0},
    "stream": {"mach": 0.3, "reynolds": 80},
    "grid": {"nx": 12 * CELLS, "ny": 6 * CELLS, "x": [-3, 9], "y": [-3, 3]},
    "bodies": {"cylinder": {"where": "hypot(x, y) < 0.5"}},
    "initial": {"regions": [{"velocity_y": "0.3 * exp(-(x - 1)^2 - y^2)"}]},
    "sources": {"momentum_y": f"push * exp(-2 * ((x - {SENSOR_X})^2 + y^2))"},
}


def swing_of_lift(flow: flowinit.Simulation, gain: float) -> float:
    """Runs for 40 diameters of travel, and returns the lift's amplitude over the last 10."""
    row, column = np.searchsorted(flow.y, 0), np.searchsorted(flow.x, SENSOR_X)
    start, lifts = flow.time, []
    while (travel := 0.3 * (flow.time - start)) < 40:
        flow.set_constants(push=-gain * flow["velocity_y"][row, column])
        flow.advance(steps=10)
        if travel > 30:
            lifts.append(flow.summary()["forces"]["cylinder"]["lift"])
    return float(np.ptp(lifts)) / 2


with flowinit.Simulation(WAKE) as flow:
    flow.advance(100)
    shedding = flow.save()
    for gain in (0, GAIN):
        flow.restore(shedding)
        print(f"gain {gain}: the lift swings by {swing_of_lift(flow, gain):.4f}")
