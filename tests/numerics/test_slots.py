"""A segment acts by its share of a face."""

import numpy as np
import pytest

from library import Run
from program import CASES, CONSERVED, SIDES
from reference import assert_close, assert_same, mirrored, transposed

REST = {"density": 1, "pressure": 1}
WALL = {"type": "wall"}
INLET = {"type": "inlet", "temperature": 1}


def boxed(compute, side, segments, cells=16, start=REST, **groups):
    config = {
        "grid": {"nx": cells, "ny": cells},
        "initial": {"regions": [start]},
        "boundary": dict.fromkeys(SIDES, "wall") | {side: segments},
    }
    return Run(config, compute=compute, **groups).initialize()


def gained(run, time, name="mass"):
    totals = run.advance(time).summary()["totals"]
    return totals["final"][name] - totals["initial"][name]


def jet(side, where, speed=3, state=REST):
    """`where` is a formula of @, the place along the side, as `speed` may be."""
    index = SIDES.index(side)
    velocity = {f"velocity_{'xy'[index // 2]}": f"{-1 if index % 2 else 1} * ({speed})"}
    along = "yx"[index // 2]
    return {
        k: str(v).replace("@", along) if k == "where" or "velocity" in k else v
        for k, v in (state | velocity | {"where": where}).items()
    }


@pytest.mark.parametrize("scheme", ["muscl", "weno5"])
@pytest.mark.parametrize("cells", [5, 16, 32, 33, 49, 51, 75, 100, 125])
def test_a_slot_admits_its_own_mass_on_any_grid(backend, cells, scheme):
    groups = {"grid": {"nx": cells, "ny": cells}, "solver": {"scheme": scheme}}
    run = Run(CASES / "narrow_slot.cfg", compute={"backend": backend}, **groups).initialize()
    assert_close(gained(run, 0.2) / 0.012, 1, 0.05)


@pytest.mark.parametrize("wall", ["wall", "no_slip"])
@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize(
    "where, speed, flow",
    [
        ("abs(@ - 0.3) < 1e-3", 3, 6e-3),
        ("@ < 2e-3", 3, 6e-3),
        ("mod(@, 0.01) < 1e-3", 3, 0.3),
        ("abs(@ - 0.2 - t) < 5e-3", 3, 0.03),
        ("abs(@ - 0.3) < 5e-3 && t > 0.1", 3, 0.015),
        ("abs(@ - 0.28) < 0.02", "6 - 3 * ((@ - 0.28) / 0.02)^2", 0.2),
    ],
    ids=["narrow", "in a corner", "many", "moving", "late", "with a profile"],
)
def test_slots_within_a_cell_carry_their_gas_and_tracer(compute, side, wall, where, speed, flow):
    gas = {"gamma": 1.4, "gas_constant": 1, "viscosity": 1e-4 * (wall == "no_slip")}
    groups = {"gases": {"a": gas, "b": gas | {"gamma": 1.6}}, "tracers": {"dye": {}}}
    slot = jet(side, where, speed, REST | {"gas": "b", "dye": 0.5})
    run = boxed(compute, side, [{"type": wall}, slot], **groups)
    for name, share in (("mass", 1), ("mass_b", 1), ("mass_dye", 0.5)):
        assert_close(
            gained(run, 0.2, name) / (0.2 * flow * share), 1, 0.05 if "t >" in where else 0.01
        )


@pytest.mark.parametrize("inner, outer", [(0, 0.01), (0, 0.08), (0.01, 0.03), (0.49, 0.51)])
def test_about_an_axis_a_slot_has_the_area_of_its_ring(backend, inner, outer):
    slot = jet("left", f"y > {inner} && y < {outer}", 5)
    run = boxed({"backend": backend}, "left", [WALL, slot], grid={"geometry": "axisymmetric"})
    assert_close(gained(run, 0.2) / (np.pi * (outer**2 - inner**2)), 1, 0.05)


@pytest.mark.parametrize("scheme", ["muscl", "weno5"])
@pytest.mark.parametrize("floor, width", [(0.2, 0.02), (0.26, 0.02), (0.28, 0.01), (0.295, 0)])
def test_a_body_may_cut_the_slot_s_face_or_cover_the_slot(backend, floor, width, scheme):
    groups = {"bodies": {"floor": {"where": f"y < {floor}"}}, "solver": {"scheme": scheme}}
    run = boxed({"backend": backend}, "left", [WALL, jet("left", "abs(y - 0.28) < 0.01")], **groups)
    assert_close(gained(run, 0.2), 0.6 * width, 1e-5)


@pytest.mark.parametrize(
    "state, width", [(REST, 1e-3), (REST, 0.02), (INLET, 1e-3), (INLET, 0.02), (INLET, 0.05)]
)
def test_a_slow_slot_admits_its_own_mass(backend, state, width):
    """A slow state does so only where it is too narrow to raise the pressure in front of it."""
    slot = jet("left", f"abs(y - 0.47) < {width / 2}", 0.1, state)
    run = boxed({"backend": backend}, "left", [WALL, slot], 32, boundary={"right": "open"})
    assert_close(gained(run, 0.5) / (0.05 * width), 1, 0.05)


def nozzle_flow(ratio):
    """The mass flux of gas that expands from rest, at a density and pressure of 1."""
    ratio = max(ratio, 1.2**-3.5)
    return np.sqrt(7 * (ratio ** (2 / 1.4) - ratio ** (2.4 / 1.4)))


@pytest.mark.parametrize("ratio", [0.99, 0.8, 0.1])
def test_a_pinhole_is_a_nozzle_either_way(backend, ratio):
    hole = {"where": "abs(x - 0.4) < 1e-4"}
    leak = [WALL, hole | {"type": "outlet", "pressure": ratio}]
    expected = 2e-4 * 0.3 * nozzle_flow(ratio)
    assert_close(gained(boxed({"backend": backend}, "top", leak), 0.3) / -expected, 1, 0.05)
    feed = [WALL, hole | {"type": "reservoir"} | REST]
    run = boxed({"backend": backend}, "top", feed, start={"density": ratio, "pressure": ratio})
    assert_close(gained(run, 0.3) / expected, 1, 0.05)


def test_a_where_is_taken_on_the_side(backend):
    run = boxed({"backend": backend}, "left", [WALL, jet("left", "hypot(x, y - 0.5) < 0.01")])
    assert_close(gained(run, 0.2) / 0.012, 1, 0.01)


@pytest.mark.parametrize(
    "state", [REST, {"type": "inlet", "temperature": 2}], ids=["state", "inlet"]
)
def test_every_side_and_back_end_gives_the_same_bits(compute, state):
    def result(compute, side):
        slot = jet(side, "abs(@ - 0.5) < 0.07", "1 + t", state)
        return boxed(compute, side, [WALL, slot]).advance(0.3).fields(CONSERVED)

    left = result(compute | {"backend": "cpu"}, "left")
    assert_same(left[0], left[0, ::-1])
    assert_same(result(compute, "right"), mirrored(left))
    assert_same(result(compute, "bottom"), transposed(left))
    assert_same(result(compute, "top"), transposed(mirrored(left)))
