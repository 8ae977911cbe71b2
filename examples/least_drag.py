"""Where should a double wedge be thickest, for the least drag at Mach 2?

Linear theory says half way along. Busemann's second-order theory moves that back, to 0.56 here.
"""

import math

import flowinit

THICKNESS = 0.1


def drag(crest: float) -> float:
    config = {
        "grid": {"nx": 150, "ny": 50, "x": [-0.2, 1.3], "y": [0, 0.5]},
        "bodies": {"upper_half": {"points": [[0, 0], [crest, THICKNESS / 2], [1, 0]]}},
        "initial": {"regions": [{"density": 1.4, "velocity_x": 2, "pressure": 1}]},
        "boundary": {"left": "initial", "bottom": "wall"},
    }
    with flowinit.Simulation(config) as flow:
        flow.advance(2)
        coefficient = 2 * float(flow.summary()["forces"]["upper_half"]["x"]) / (1.4 * 2**2 / 2)
    print(f"crest at {crest:.3f}: drag coefficient {coefficient:.5f}")
    return coefficient


# A golden-section search, which needs no derivatives.
low, high, golden = 0.2, 0.9, (math.sqrt(5) - 1) / 2
best = low + golden * (high - low)
least = drag(best)
while high - low > 0.03:
    other = low + high - best
    if (found := drag(other)) < least:
        best, other, least = other, best, found
    low, high = (other, high) if other < best else (low, other)
print(f"least drag with the crest at {best:.3f}")
