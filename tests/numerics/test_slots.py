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


def dye_from(compute, segments, cells, start=REST, time=0.2):
    """In unit time, into a box with an open right side."""
    groups = {"tracers": {"dye": {}}, "boundary": {"right": "open"}}
    return gained(boxed(compute, "left", segments, cells, start, **groups), time, "mass_dye") / time


@pytest.mark.parametrize("cells", [16, 33, 55, 64])
@pytest.mark.parametrize(
    "state, speed, stream", [(REST, 3, 0), (REST, 0.3, 0.1), (INLET, 0.3, 0), (INLET, 0.3, 0.1)]
)
def test_a_jump_in_a_value_is_an_edge(backend, cells, state, speed, stream):
    slot = "abs(y - 0.5) < 0.004"
    jump = state | {"velocity_x": f"{slot} ? {speed} : {stream}", "dye": slot}
    dye = dye_from({"backend": backend}, jump, cells, REST | {"velocity_x": stream})
    assert_close(dye / (0.008 * speed), 1, 0.05)


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize(
    "dye, width",
    [
        ("2 * (abs(@ - 0.3) < 0.004)", 0.016),
        ("@ < 0.29 ? 0 : @ < 0.295 ? 1 : @ < 0.3 ? 3 : 0", 0.02),
        ("(@ > 0.29) * (@ < 0.3)", 0.01),
        ("!(@ < 0.26 || @ > 0.27 && @ < 0.29 || @ > 0.3)", 0.02),
        ("max(0, 0.004 - abs(@ - 0.3)) ? 1 : 0", 0.008),
        ("mod(@, 0.01) < 1e-3", 0.1),
        ("abs(@ - 0.2 - t) < 5e-3 ? 1 : 0", 0.01),
    ],
    ids=["factor", "chain", "product", "logic", "number", "many", "moving"],
)
def test_any_condition_makes_a_jump_even_in_an_inherited_value(backend, side, dye, width):
    stream = jet(side, 1, 5) | {"dye": dye.replace("@", "yx"[SIDES.index(side) // 2])}
    start = {k: v for k, v in stream.items() if k not in ("where", "dye")}
    groups = {"tracers": {"dye": {}}}
    run = boxed({"backend": backend}, side, [stream, {"density": 1}], start=start, **groups)
    assert_close(gained(run, 0.05, "mass_dye") / (0.25 * width), 1, 0.01)


@pytest.mark.parametrize("state", [REST, INLET], ids=["state", "inlet"])
def test_a_jump_gives_the_bits_of_a_segment_on_every_side(compute, state):
    def result(side, segments):
        return boxed(compute, side, segments).advance(0.2).fields(CONSERVED)

    def jump(side):
        segment = jet(side, 1, f"{slot} ? 0.8 : 0.1", state)
        return result(side, {k: v for k, v in segment.items() if k != "where"})

    slot = "hypot(@ - 0.5, min(x, y, 1 - x, 1 - y)) < 0.04"
    left = result("left", [jet("left", 1, 0.1, state), jet("left", slot, 0.8, state)])
    assert_same(jump("left"), left)
    assert_same(jump("top"), transposed(mirrored(left)))


@pytest.mark.parametrize("width", [0.5, 1, 1.6, 2])
@pytest.mark.parametrize("centre", [32, 32.5])
def test_an_inlet_about_a_cell_wide_admits_its_own_mass(backend, centre, width):
    """Sound crosses the slot many times, so the pressure in front of it is nearly the box's."""
    slot = jet("left", f"abs(64 * y - {centre}) < {width / 2}", 0.4, INLET | {"dye": 1})
    dye = dye_from({"backend": backend}, [WALL, slot], 64, time=0.6)
    assert_close(dye / (0.4 * width / 64), 1, 0.05)


def test_far_from_its_edges_an_inlet_is_a_plain_one(compute):
    def middle(segments):
        run = boxed(compute, "left", segments, 128, solver={"max_dt": 1e-3})
        return run.advance(0.02).fields(CONSERVED)[:, 64]

    plain = middle([INLET | {"velocity_x": 1}])
    assert_same(middle([WALL, jet("left", "abs(y - 0.5) < 0.45", 1, INLET)]), plain)


GAUSSIAN, GAUSSIAN_AREA = "exp(-((@ - 0.513) / 0.005)^2)", 0.005 * np.pi**0.5
PROFILES = {
    "gaussian": (GAUSSIAN, GAUSSIAN_AREA),
    "hair": ("1 / cosh((@ - 0.3) / 1e-5)^2", 2e-5),
    "astride two faces": ("1 / cosh((@ - 0.502) / 0.003)^2", 0.006),
    "top hat": ("(tanh((@ - 0.26) / 1e-3) - tanh((@ - 0.27) / 1e-3)) / 2", 0.01),
    "clipped": ("max(0, 1 - ((@ - 0.513) / 0.01)^2)", 0.04 / 3),
    "plug": ("abs(@ - 0.52) < 0.01 ? 1 - ((@ - 0.52) / 0.01)^8 : 0", 0.16 / 9),
    "split": (f"abs(@ - 0.523) < 0.002 ? 0 : {GAUSSIAN.replace('0.513', '0.52')}", 0.006128),
    "unequal": ("exp(-((@ - 0.3) / 1e-3)^2) + exp(-((@ - 0.7) / 1e-3)^2) / 4", GAUSSIAN_AREA / 4),
    "ramped": ("10 * t / cosh((@ - 0.3) / 0.002)^2", 0.004),
    "pulsed": (f"t < 0.05 ? 0 : t < 0.15 ? 2 * {GAUSSIAN} : 0", GAUSSIAN_AREA),
}


def inflow(backend, side, segments, cells=24, **groups):
    run = boxed({"backend": backend}, side, segments, cells, tracers={"dye": {}}, **groups)
    for switch in (0.05, 0.1, 0.15):  # so that no step straddles one
        run.advance(switch)
    return gained(run, 0.2, "mass_dye") / 0.2


@pytest.mark.parametrize("side, cells", [("left", 24), ("top", 7), ("right", 53)])
@pytest.mark.parametrize("profile, area", PROFILES.values(), ids=PROFILES)
def test_a_narrow_profile_admits_its_own_mass(backend, side, cells, profile, area):
    inlet = jet(side, 1, f"0.05 * ({profile})", INLET | {"dye": 1})
    assert_close(inflow(backend, side, inlet, cells) / (0.05 * area), 1, 0.01)


@pytest.mark.parametrize(
    "where, groups, factor",
    [
        ("abs(y - 0.513) < 0.015", {}, 1),
        ("abs(y - 0.513) < 0.015 && t > 0.1", {}, 0.5),
        ("1", {"grid": {"geometry": "axisymmetric"}}, 2 * np.pi * 0.513),
        ("1", {"bodies": {"roof": {"where": "y > 0.53"}}}, 1),
    ],
    ids=["in a slot", "late", "about an axis", "on a cut face"],
)
def test_a_narrow_profile_does_so_on_any_face(backend, where, groups, factor):
    inlet = jet("left", where, f"0.05 * {GAUSSIAN}", INLET | {"dye": 1})
    dye = inflow(backend, "left", [WALL, inlet], **groups)
    assert_close(dye / (0.05 * factor * GAUSSIAN_AREA), 1, 0.01)


def test_a_state_with_no_edges_has_its_narrow_profile(backend):
    stream = REST | {"velocity_x": 3}
    dye = inflow(backend, "left", stream | {"dye": GAUSSIAN.replace("@", "y")}, start=stream)
    assert_close(dye / (3 * GAUSSIAN_AREA), 1, 0.01)


@pytest.mark.parametrize("state", [REST, INLET], ids=["state", "inlet"])
def test_a_narrow_profile_gives_the_same_bits_on_every_side(compute, state):
    def result(compute, side):
        pair = jet(side, 1, "(1 + t) * exp(-((abs(@) - 0.04) / 0.01)^2)", state)
        grid = {"x": [-0.5, 0.5], "y": [-0.5, 0.5]}  # so that mirrored points round alike
        return boxed(compute, side, pair, grid=grid).advance(0.1).fields(CONSERVED)

    left = result(compute | {"backend": "cpu"}, "left")
    assert_same(left[0], left[0, ::-1])
    assert_same(result(compute, "top"), transposed(mirrored(left)))
