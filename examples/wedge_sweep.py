"""The pressure on a wedge at Mach 2, against the oblique shock relations."""

import numpy as np

import flowinit

GAMMA, MACH = 1.4, 2.0
shock_angles = np.linspace(np.arcsin(1 / MACH), np.radians(64), 2000)  # the weak solution
squared = (MACH * np.sin(shock_angles)) ** 2
slopes = (
    2 / np.tan(shock_angles) * (squared - 1) / (MACH**2 * (GAMMA + np.cos(2 * shock_angles)) + 2)
)
pressures = 1 + 2 * GAMMA / (GAMMA + 1) * (squared - 1)

print("degrees  computed  exact")
for angle in (4, 8, 12, 16):
    settings = {"constants.angle": angle, "grid.nx": 90, "grid.ny": 90}
    with flowinit.Simulation("wedge.cfg", settings) as flow:
        flow.advance(3.5)
        pressure = -flow.summary()["forces"]["wedge"]["y"] / 1.25  # over the wedge's length
    exact = np.interp(np.tan(np.radians(angle)), slopes, pressures)
    print(f"{angle:7}{pressure:10.4f}{exact:7.4f}")
