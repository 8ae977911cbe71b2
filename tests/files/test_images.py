"""The pictures' pixels, against NumPy."""

from pathlib import Path

import numpy as np
import pytest

from pictures import Picture, centres, runs
from program import SIDES, flowinit, read_fields, sets, snapshots, write_config
from reference import assert_close

SHADE = 1 / 238 + 1 / 300  # a step of the colour map, and a pixel of the bar
UNEVEN = "1 + x + 2 * y * y + 0.5 * (x > 0.5) * (y < 0.25)"
NUMBERS = [f"{n / 10:.1f}".replace("-", "−") for n in range(-20, 61)]


def uneven(x, y):
    return 1 + x + 2 * y * y + 0.5 * (x > 0.5) * (y < 0.25)


def run(output, nx=24, ny=16, state=None, **groups):
    grid = {"nx": nx, "ny": ny, "x": [0, 1.5], "y": [0, 1]} | groups.pop("grid", {})
    config = {"name": "flow", "grid": grid, "output": output}
    config["initial"] = {"regions": [{"density": 1, "pressure": 1} | (state or {})]}
    backend = groups.pop("backend", "cpu")
    flowinit("-q", "--backend", backend, "-c", write_config(config | groups))


def picture(formula=UNEVEN, nx=24, ny=16, keys=None, **groups):
    """Of a derived quantity, which can have any values."""
    run({"images": [{"show": "q"} | (keys or {})]}, nx, ny, derived={"q": formula}, **groups)
    return Picture("out/flow_q_000000.png")


def built_in(show, state, keys=None, **more):
    run({"images": [{"show": show} | (keys or {})]}, state=state, **more)
    return Picture(f"out/flow_{show}_000000.png")


def mesh(nx=24, ny=16):
    return np.meshgrid(1.5 * centres(nx), centres(ny))


def shares(values):
    return (values - values.min()) / np.ptp(values)


def lightness(colours):
    """CIE L*, from sRGB."""
    v = colours / 255
    y = np.where(v < 0.04045, v / 12.92, ((v + 0.055) / 1.055) ** 2.4) @ [0.2126, 0.7152, 0.0722]
    return np.where(y < 216 / 24389, y * 24389 / 27, 116 * np.cbrt(y) - 16)


def test_each_cell_is_a_crisp_square_of_its_colour(backend):
    shown = picture(backend=backend).positions()
    size = len(shown) // 16
    assert size >= 8
    assert_close(shown, np.kron(shares(uneven(*mesh())), np.ones((size, size))), SHADE)


@pytest.mark.parametrize("width", [None, 640])
@pytest.mark.parametrize("nx, ny, aspect", [(20, 20, 3), (7, 90, 1), (30, 10, 0.2), (64, 8, 16)])
def test_the_plot_has_the_proportions_of_the_domain(nx, ny, aspect, width):
    drawn = picture("x", nx, ny, {"width": width} if width else {}, grid={"x": [0, aspect]})
    height, across = drawn.plot.shape[:2]
    assert_close(across, aspect * height, max(aspect, 1))
    assert drawn.width % 2 == drawn.height % 2 == 0 and width in (None, drawn.width)


@pytest.mark.parametrize("length, aspect", [(1e4, 8), (1e-4, 1 / 8)])
def test_a_very_thin_domain_is_stretched(length, aspect):
    height, across = picture("y", grid={"x": [0, length]}).plot.shape[:2]
    assert across == aspect * height and min(height, across) >= 96


@pytest.mark.parametrize("given, width", [(200, 200), (333, 332), (3000, 3000)])
def test_the_width_is_the_whole_pictures(given, width):
    run({"images": [{"show": "density", "width": given}]})
    assert int.from_bytes(Path("out/flow_density_000000.png").read_bytes()[16:20], "big") == width


def test_a_large_grid_is_averaged_down():
    stripes = "2 * mod(floor(x / dx), 2) + x"
    shown = picture(stripes, 8000, 4, {"range": [0, 4]}, grid={"y": [0, 0.1]}).positions()
    assert shown.shape[1] <= 2048
    assert_close(shown[0], (1 + 1.5 * centres(shown.shape[1])) / 4, SHADE)


def test_values_past_the_range_take_its_ends():
    expected = np.clip((uneven(*mesh()) - 2) / 1.5, 0, 1)
    assert_close(picture(keys={"range": [2, 3.5]}).cells(24, 16), expected, SHADE)


def test_a_log_scale_spaces_the_decades_evenly():
    x, y = mesh()
    drawn = picture("y < 0.25 ? -1 : exp(9 * x - 6)", keys={"scale": "log"})
    assert_close(drawn.cells(24, 16), np.where(y < 0.25, 0, shares(x)), SHADE)
    labels = {f"{10.0**n:g}": n for n in range(-3, 4)}
    ticks = drawn.bar_ticks(labels)
    assert list(ticks) == ["1000", "100", "10", "1", "0.1", "0.01"]
    for label, position in ticks.items():
        assert_close(position, (np.log(float(label)) + 6 - 9 * x.min()) / (9 * np.ptp(x)), 0.005)


def test_the_labels_say_what_is_shown():
    keys = {"range": [0.9, 4.1], "width": 1024}
    drawn = picture(keys=keys, grid={"x": [-0.7, 0.8]})
    for ticks, low, high in (
        (drawn.x_ticks(NUMBERS), -0.7, 0.8),
        (drawn.bar_ticks(NUMBERS), 0.9, 4.1),
    ):
        values = np.array([float(label.replace("−", "-")) for label in ticks])
        assert len(values) >= 4 and set(np.abs(np.diff(values)).round(9)) in ({0.2}, {0.5})
        assert_close(list(ticks.values()), (values - low) / (high - low), 0.005)


def test_the_heading_has_the_name_and_the_time():
    run({"images": ["pressure"]}, solver={"end_time": 0.25})
    headings = [f"{q} at t = {t}" for q in ("density", "pressure") for t in (0, 0.15, 0.25, 0.75)]
    for number, time in enumerate((0, 0.25)):
        drawn = Picture(f"out/flow_pressure_00000{number}.png")
        assert drawn.heading(headings) == f"pressure at t = {time}"


@pytest.mark.parametrize(
    "low, high, title",
    [(0, 5e-7, "q / 10⁻⁷"), (0, 5e6, "q / 10⁶"), (101300, 101305, "q − 101300")],
)
def test_long_numbers_move_into_the_title(low, high, title):
    drawn = picture(keys={"range": [low, high], "width": 1024})
    assert drawn.bar_title(["q", "q / 10⁻⁷", "q / 10⁶", "q − 101300", "q + 101305"]) == title
    ticks = drawn.bar_ticks(list("0123456789"))
    assert len(ticks) == 6
    assert_close(list(ticks.values()), [int(label) / 5 for label in ticks], 0.005)


@pytest.mark.parametrize(
    "window, rows, columns",
    [
        ([0.25, 1, 0.125, 0.5], slice(2, 8), slice(4, 16)),
        ([0.27, 0.98, 0.14, 0.45], slice(2, 8), slice(4, 16)),
        ([0.75, 9, -9, 0.5], slice(0, 8), slice(12, 24)),
    ],
)
def test_a_window_shows_the_cells_that_it_touches(backend, window, rows, columns):
    expected = shares(uneven(*mesh())[rows, columns])
    shown = picture(keys={"window": window}, backend=backend).positions()
    size = len(shown) // len(expected)
    assert_close(shown, np.kron(expected, np.ones((size, size))), SHADE)


def mirrored(values, side, sign):
    axis = int(side in ("left", "right"))
    halves = [sign * np.flip(values, axis), values]
    return np.concatenate(halves if side in ("left", "bottom") else halves[::-1], axis)


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("show", ["density", "velocity_x", "velocity_y"])
def test_a_mirror_turns_the_normal_velocity_round(show, side):
    is_normal = show == ("velocity_x" if side in ("left", "right") else "velocity_y")
    expected = shares(mirrored(uneven(*mesh()), side, -1 if is_normal else 1))
    drawn = built_in(show, {show: UNEVEN}, {"mirror": side})
    assert_close(drawn.cells(*expected.shape[::-1]), expected, SHADE)


def test_a_window_reaches_its_mirror_and_the_axis_goes_on():
    drawn = picture(keys={"mirror": "left", "window": [0.25, 1, 0, 1], "width": 1024})
    assert_close(drawn.cells(32, 16), shares(mirrored(uneven(*mesh())[:, :16], "left", 1)), SHADE)
    ticks = drawn.x_ticks(NUMBERS)
    assert list(ticks) == ["−1.0", "−0.5", "0.0", "0.5", "1.0"]
    assert_close(list(ticks.values()), np.linspace(0, 1, 5), 0.005)


@pytest.mark.parametrize("name", ["sequential", "gray", "heat", "schlieren", "diverging"])
def test_lightness_changes_evenly_along_the_bar(name):
    levels = lightness(picture(keys={"colormap": name}).bar())
    middle = len(levels) // 2
    ramps = {"schlieren": [levels[::-1]], "diverging": [levels[:middle], levels[middle:][::-1]]}
    for ramp in ramps.get(name, [levels]):
        assert (np.maximum.accumulate(ramp) - ramp).max() < 0.3  # the rounding to 8 bits
        steps = np.diff(ramp[np.linspace(0.2 * len(ramp), len(ramp) - 1, 9).astype(int)])
        assert ramp[-1] - ramp[0] > 55 and steps.min() > 0
        assert_close(steps / steps.mean(), 1, 0.2)


def test_vorticity_diverges_from_a_neutral_zero():
    drawn = built_in("vorticity", {"velocity_y": "max(0, 0.5 - x) + 2 * max(0, x - 1)"})
    assert_close(drawn.cells(24, 16)[8, [3, 12, 20]], [0.25, 0.5, 1], SHADE)
    falling, level, rising = drawn.plot[0, (centres(3) * drawn.plot.shape[1]).astype(int)]
    assert falling[2] > falling[0] + 50 and rising[0] > rising[2] + 50 and np.ptp(level) < 3


def test_schlieren_is_grey_and_brings_out_weak_waves():
    drawn = built_in("schlieren", {"density": "1 + 0.02 * (x > 0.5) + (x > 1)"})
    assert np.ptp(drawn.plot, axis=2).max() == 0 and drawn.plot[0, 0, 0] == 255
    assert_close(drawn.cells(24, 16)[8, [3, 8]], [0, 1 - np.exp(-15 * 0.02)], SHADE)
    assert drawn.plot.min() == 0


@pytest.mark.parametrize("value", ["0", "0.1", "-1e300", "1e-320"])
def test_a_constant_has_one_colour_in_the_middle_of_the_bar(value):
    assert_close(picture(value, 701, 450, {"width": 640}).positions(), 0.5, SHADE)


def test_nan_is_magenta_and_infinities_take_the_ends():
    drawn = picture(
        "x < 0.25 ? sqrt(x - 2) : x < 0.5 ? exp(9000 * x) : x < 0.75 ? -exp(9000 * x) : y"
    )
    sixth = drawn.plot.shape[1] // 6
    assert (drawn.plot[:, :sixth] == [255, 0, 255]).all()
    drawn.plot = drawn.plot[:, sixth:]
    y = shares(centres(16))
    assert_close(drawn.cells(5, 16).T, [0 * y + 1, 0 * y, y, y, y], SHADE)


def test_the_widest_values_and_none_at_all_are_drawn():
    assert_close(picture("y > 0.5 ? 1.7e308 : -1.7e308").cells(1, 2), [[0], [1]], SHADE)
    assert (picture("sqrt(x - 2)").plot == [255, 0, 255]).all()


def test_a_movie_holds_still_as_its_labels_grow():
    movie = {"show": "q", "frames": 4, "width": 500}
    run({"movies": {"m": movie}}, derived={"q": "(x - 1) * exp(60 * t)"}, solver={"end_time": 0.3})
    frames = [Picture(path) for path in Path("out").glob("flow_m_*.png")]
    assert len(frames) == 4
    assert len({str((f.width, f.height, f.rows, f.columns)) for f in frames}) == 1


@pytest.mark.parametrize("nx, ny, along", [(50, 1, "x / 1.5"), (1, 50, "y"), (5000, 1, "x / 1.5")])
def test_a_grid_one_cell_thick_gives_a_curve(backend, nx, ny, along):
    drawn = picture(f"sin(4 * {along})", nx, ny, {"range": [-1, 1.5]}, backend=backend)
    computed, exact = drawn.curves()
    assert_close(computed[12:-12], (np.sin(4 * centres(len(computed)))[12:-12] + 1) / 2.5, 0.005)
    assert np.isnan(exact).all()


def test_a_curve_takes_a_window_a_mirror_and_a_log_scale():
    keys = {"window": [0, 0.75, 0, 1], "mirror": "left", "scale": "log", "range": [0.1, 1e4]}
    computed, _ = picture("pow(10, 4 * x)", 600, 1, keys).curves()
    x = 1.5 * centres(len(computed)) - 0.75
    assert_close(computed, (4 * np.abs(x) + 1) / 5, 0.005)


def test_a_curve_has_a_gap_at_nan():
    computed, _ = picture("sqrt(abs(x - 0.75) - 0.375)", 600, 1).curves()
    assert_close(runs(np.isnan(computed)) / len(computed), [[0.25, 0.75]], 0.005)


def test_one_cell_is_a_dot():
    computed, _ = picture("3", 1, 1).curves()
    assert_close(runs(~np.isnan(computed)) / len(computed), [[0.5, 0.5]], 0.01)
    assert_close(np.nanmean(computed), 0.5, 0.005)


def test_a_tube_is_drawn_with_its_exact_solution():
    images = 'output.images=({ show = "density"; range = [0.0, 1.25]; })'
    flowinit("-c", "sod.cfg", *sets("grid.nx=200", "grid.ny=1", "output.interval=0.2", images))
    computed, exact = Picture("out/sod_density_000001.png").curves()
    columns = (centres(200) * len(exact)).astype(int)
    density = read_fields(snapshots()[-1])["density"][0]
    gentle = np.abs(np.gradient(density)) < 0.01
    assert_close(1.25 * computed[columns][gentle], density[gentle], 0.01)
    # Sod's plateaus (Toro, table 4.3), up to where the computed contact and shock are smeared
    places = (np.array([0.1, 0.55, 0.675, 0.695, 0.84, 0.86]) * len(exact)).astype(int)
    assert_close(1.25 * exact[places], [1, 0.42632, 0.42632, 0.26557, 0.26557, 0.125], 0.005)


@pytest.mark.parametrize("points", [8, 3000])
def test_an_xt_diagram_puts_each_row_at_its_time(backend, points):
    """A blast that fades makes the steps grow, until several frames share one."""
    line = {"from": [0.25, 0.5], "to": [1.25, 0.5], "show": ["q"], "frames": 90, "points": points}
    run(
        {"lines": {"cut": line}},
        state={"pressure": "1 + 200 * (hypot(x - 0.75, y - 0.5) < 0.07)"},
        derived={"q": "x + sin(60 * t)"},
        solver={"end_time": 0.1},
        backend=backend,
    )
    times = np.loadtxt("out/flow_cut_q.csv", delimiter=",", skiprows=1, usecols=0)
    gaps = np.diff(times)
    assert gaps.min() == 0 and gaps.max() > 1.5 * gaps[gaps > 0].min()
    shown = Picture("out/flow_cut_q.png").positions()
    nearest = np.abs(0.1 * centres(len(shown))[:, None] - times).argmin(1)
    distance = np.round(centres(shown.shape[1]) * (points - 1)) / (points - 1)
    swing = np.sin(60 * times)
    expected = (distance + swing[nearest, None] - swing.min()) / (1 + np.ptp(swing))
    assert_close(shown, expected, SHADE)


def test_the_same_values_give_the_same_pixels_on_any_thread():
    movies = {name: {"show": "q", "frames": 12} for name in "ab"}
    run({"movies": movies}, derived={"q": UNEVEN}, solver={"end_time": 0.3})
    for number in range(12):
        a, b = (Path(f"out/flow_{name}_{number:06d}.png").read_bytes() for name in "ab")
        assert a == b


def test_the_last_lines_name_the_pictures():
    settings = sets("grid.nx=16", "grid.ny=4", "output.images=[mach,density]")
    lines = flowinit("-c", "sod.cfg", *settings).stdout.splitlines()[-2:]
    named = [line.split()[1].rstrip(",") for line in lines]
    assert named == ["out/sod_mach_000010.png", "out/sod_density_000010.png"]
    assert all(Path(name).exists() for name in named)
