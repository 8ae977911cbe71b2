"""The PNGs of output.images."""

import numpy as np
import pytest
from matplotlib.image import imread

from library import Run
from reference import assert_close


def picture(image, nx=96, ny=64, backend="cpu", **region):
    config = {"name": "flow", "grid": {"nx": nx, "ny": ny}, "compute": {"backend": backend}}
    config |= {"initial": {"regions": [{"density": 1, "pressure": 1} | region]}}
    Run(config, output={"images": [image], "fields": ["density"]}).execute()
    return imread(f"out/flow_{image}_000000.png")[..., :3]


def colour(pixels, x, y):
    """At fractions of the whole picture, from its lower left."""
    return pixels[int((1 - y) * len(pixels)), int(x * pixels.shape[1])]


def lightness(colours):
    return 116 * (colours**2.2 @ [0.2126, 0.7152, 0.0722]) ** (1 / 3) - 16


def test_y_is_upward_and_x_to_the_right(backend):
    pixels = picture("density", backend=backend, density="1 + (x > 0.5) + 2 * (y > 1/3)")
    corners = np.array([colour(pixels, x, y) for y in (0.25, 0.85) for x in (0.15, 0.7)])
    assert (np.diff(lightness(corners)) > 10).all()


def test_lightness_rises_evenly_with_the_value():
    pixels = picture("pressure", pressure="1 + x")
    levels = lightness(np.array([colour(pixels, x, 0.6) for x in np.linspace(0.1, 0.8, 8)]))
    assert_close(np.diff(levels) / np.diff(levels).mean(), 1, 0.25)


def test_vorticity_diverges_from_a_neutral_zero():
    pixels = picture("vorticity", velocity_y="max(0, 0.3 - x) + max(0, x - 0.6)")
    falling, level, rising = (colour(pixels, x, 0.6) for x in (0.15, 0.42, 0.75))
    assert falling[2] > falling[0] + 0.2 and rising[0] > rising[2] + 0.2 and np.ptp(level) < 0.05


def test_schlieren_is_grey_and_dark_at_a_jump():
    pixels = picture("schlieren", density="1 + (x > 0.5)")
    assert np.ptp(pixels, axis=2).max() < 0.01
    assert colour(pixels, 0.2, 0.6)[0] > 0.95 and pixels[len(pixels) // 2, 200:600].min() < 0.1


def test_the_colour_bar_shows_the_range():
    low, high = (picture("mach", velocity_x=f"{scale} * x") for scale in (1, 2))
    assert 0 < (low != high).any(2).mean() < 0.01  # only the labels differ


def test_a_large_grid_is_averaged_down():
    stripes = "x < 0.05 ? 1 : x > 0.95 ? 3 : 1 + 2 * mod(floor(x / dx), 2)"
    smooth = "x < 0.05 ? 1 : x > 0.95 ? 3 : 2"
    a, b = (picture("density", 8000, 8, density=formula) for formula in (stripes, smooth))
    assert a.shape[1] < 2400 and (a == b).all()


@pytest.mark.parametrize("nx, ny", [(1, 1), (5000, 1), (1, 5000)])
def test_a_thin_grid_stays_legible(nx, ny):
    assert min(picture("density", nx, ny, density="1 + random()").shape[:2]) > 96
