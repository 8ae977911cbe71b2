"""The shock tube's eight pitched fields."""

import ctypes

import numpy as np
import pytest

from library import Run
from program import FIELDS, PRIMITIVE
from reference import EPSILON, all_fields, assert_close, assert_same, centres, sides

LEFT, RIGHT = (2, 0.3, -0.7, 3), (0.4, -0.2, 0.5, 0.6)
TUBE = {
    "left": dict(zip(PRIMITIVE, LEFT, strict=True)),
    "right": dict(zip(PRIMITIVE, RIGHT, strict=True)),
}


def two_states(is_left, left=LEFT, right=RIGHT):
    return np.where(is_left, np.reshape(left, (4, 1, 1)), np.reshape(right, (4, 1, 1)))


def test_a_grid_alone_gives_sods_states(compute):
    fields = Run({"grid": {"nx": 32, "ny": 32}}, compute=compute).initialize().fields()
    expected = two_states(centres(32, 32)[0] < 0.5, (1, 0, 0, 1), (0.125, 0, 0, 0.1))
    assert_close(fields, all_fields(expected), 4 * EPSILON[compute["precision"]])


@pytest.mark.parametrize("nx, ny", [(1, 1), (33, 17), (1021, 3), (2050, 5), (2, 70000)])
def test_oblique_tube_on_any_grid(compute, nx, ny):
    config = {
        "grid": {"nx": nx, "ny": ny, "x": [-1, 2], "y": [3, 4]},
        "gas": {"gamma": "5/3"},
        "initial": {"shock_tube": TUBE | {"angle": 30, "position": 2.1}},
    }
    x, y = centres(nx, ny, (-1, 2), (3, 4))
    expected = all_fields(two_states(x * np.sqrt(0.75) + y / 2 < 2.1), 5 / 3)
    fields = Run(config, compute=compute).initialize().fields()
    assert_close(fields, expected, 8 * EPSILON[compute["precision"]])


@pytest.mark.parametrize("angle, axis, sign", [(0, 0, 1), (90, 1, 1), (180, 0, -1), (-90, 1, -1)])
def test_right_angles_are_exact(backend, angle, axis, sign):
    """Cell centres lie on the interface, where any tilt would show."""
    grid = {"nx": 9, "ny": 7, "x": [-4.5, 4.5], "y": [-3.5, 3.5]}
    run = Run(
        {"grid": grid, "initial": {"shock_tube": {"angle": angle}}}, compute={"backend": backend}
    )
    place = centres(9, 7, grid["x"], grid["y"])[axis]
    assert_same(run.initialize().get("density"), np.where(sign * place < 0, 1, 0.125))


def oblique_tube(compute):
    config = {"grid": {"nx": 301, "ny": 70}, "initial": {"shock_tube": TUBE | {"angle": 70}}}
    return Run(config, compute=compute).initialize().fields()


@pytest.mark.gpu
def test_the_gpu_has_the_cpus_bits(precision):
    on_gpu, on_cpu = (oblique_tube({"backend": b, "precision": precision}) for b in ("cuda", "cpu"))
    assert_same(on_gpu, on_cpu)


@pytest.mark.parametrize("tile", [[4, 1], [36, 7], [256, 64], [2048, 3]])
def test_the_tile_changes_no_bit(compute, tile):
    assert_same(oblique_tube(compute | {"tiles": {"init": tile}}), oblique_tube(compute))


def test_fields_are_eight_pitched_planes(compute):
    run = Run(
        {"grid": {"nx": 1021, "ny": 3}, "boundary": sides("wall", "wall")}, compute=compute
    ).initialize()
    views = [run.view(name) for name in FIELDS]
    assert len({view.data for view in views}) == 8
    for view in views:
        assert view.value_size == {"single": 4, "double": 8}[compute["precision"]]
        assert view.pitch % 256 == 0 and 0 < view.pitch - 1021 * view.value_size < 1024
        assert view.cuda_device == {"cpu": -1, "cuda": 0}[compute["backend"]]


def test_padding_is_nan_so_that_a_stray_read_shows():
    run = Run(
        {
            "grid": {"nx": 5, "ny": 3},
            "boundary": sides("wall", "wall"),
            "compute": {"backend": "cpu"},
        }
    ).initialize()
    view = run.view("density")
    rows = np.frombuffer(ctypes.string_at(view.data, 3 * view.pitch)).reshape(3, -1)
    assert_same(rows[:, :5], run.get("density"))
    assert np.isnan(rows[:, 5:]).all()
