"""Setting fields."""

import ctypes as c
from itertools import permutations

import numpy as np
import pytest

from library import BAD_INPUT, Failure, Run
from program import CONSERVED, FIELDS, PRIMITIVE, snapshots
from reference import all_fields, assert_close, assert_same, primitive, random_state

FLOW = {
    "grid": {"nx": 23, "ny": 9},
    "exact": {"density": 1, "pressure": 1},
    "filter": {"passes": 2},
    "solver": {"end_time": 0.02},
}
NEW = dict(zip(FIELDS, all_fields(random_state(23, 9, seed=1)), strict=True))
SEQUENCES = {
    "pairs": list(permutations(FIELDS[:-1], 2)),
    "mixed": list(permutations(["density", "momentum_x", "pressure"])),
}
READS = {
    "get": lambda run: run.fields(),
    "view": lambda run: run.view("sound_speed"),
    "describe": lambda run: run.summary(),
}


@pytest.fixture
def run(backend):
    return Run(FLOW, compute={"backend": backend})


def started(run):
    return run.initialize(random_state(23, 9)).advance(0.001)


def pairs(names):
    return [(name, NEW[name]) for name in names]


def expected_after(names, start):
    """The rules of docs/library.md, in NumPy."""
    kept = PRIMITIVE if set(names) <= set(PRIMITIVE) else CONSERVED
    fields = dict(zip(FIELDS, start, strict=True)) | dict(pairs(names))
    values = np.stack([fields[name] for name in kept])
    with np.errstate(invalid="ignore"):
        return all_fields(primitive(values) if kept == CONSERVED else values)


@pytest.mark.parametrize("kind", SEQUENCES)
def test_a_call_depends_on_the_fields_before_it_and_not_on_the_calls(run, kind):
    for names in SEQUENCES[kind]:
        fields = started(run).fields()
        for name in names:
            before, fields = fields, run.set(name, NEW[name]).fields()
            assert_close(fields, expected_after([name], before), 1e-14)


@pytest.mark.parametrize("read", READS)
@pytest.mark.parametrize("kind", SEQUENCES)
def test_a_read_between_sets_changes_no_bit(run, kind, read):
    def result(names, read):
        started(run)
        for name in names:
            read(run.set(name, NEW[name]))
        return [run.fields(), run.advance(0.002).fields()]

    for names in SEQUENCES[kind]:
        assert_same(result(names, READS[read]), result(names, lambda run: None))


@pytest.mark.parametrize("read", READS)
def test_a_read_of_a_state_that_is_unphysical_does_no_harm(run, read):
    READS[read](started(run).set("density", 0 * NEW["density"]))
    assert_close(run.set_state(*pairs(CONSERVED)).fields(), list(NEW.values()), 1e-14)


@pytest.mark.parametrize(
    "names, lacking",
    [
        (["density", "velocity_x"], "pressure"),
        (["pressure"], "density"),
        (["velocity_y"], "density and pressure"),
        (["density", "momentum_x"], "total_energy"),
    ],
)
def test_a_first_state_may_not_leave_a_part_of_the_default_tube(run, names, lacking):
    before = run.initialize().filter().fields()
    with pytest.raises(Failure, match=f"lacks {lacking}, and the config has no `initial`"):
        run.set_state(*pairs(names))
    assert_same(run.fields(), before)
    run.set_state(*pairs(["density", "pressure"])).set_state(*pairs(names))
    Run(FLOW, initial={"shock_tube": {}}).initialize().set_state(*pairs(names))


@pytest.mark.parametrize("family", [PRIMITIVE, CONSERVED], ids=["primitive", "conserved"])
@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_set_state_takes_any_order_and_keeps_the_rest_of_the_family(run, family, count):
    start = started(run).fields()
    for names in permutations(family, count):
        fields = started(run).set_state(*pairs(names)).fields()
        assert_close(fields, expected_after(names, start), 1e-14)
        assert_same(run.fields(names), [NEW[name] for name in names])


def test_set_state_of_the_density_alone_keeps_the_primitives_whatever_came_before(run):
    before = started(run).set_state(*pairs(["momentum_x"])).fields(PRIMITIVE[1:])
    assert_same(run.set_state(*pairs(["density"])).fields(PRIMITIVE[1:]), before)


def raw_set_state(run, names=True, values=True, fields=1):
    names = (c.c_char_p * 1)(b"density") if names else None
    values = (c.c_void_p * 1)(NEW["density"].ctypes.data) if values else None
    run.do("set_state", names, values, c.c_size_t(fields), c.c_size_t(23 * 9))


def after_density(name, values=NEW["pressure"]):
    """The first field is sound, so that a check made too late shows."""
    return lambda run: run.set_state(*pairs(["density"]), (name, values))


REFUSALS = {
    "null names": (lambda run: raw_set_state(run, names=None), "NULL"),
    "null values": (lambda run: raw_set_state(run, values=None), "NULL"),
    "a null name": (after_density(None), "NULL"),
    "a null array": (after_density("pressure", None), "NULL"),
    "no fields": (lambda run: raw_set_state(run, fields=0), "field"),
    "unknown name": (after_density("colour"), "no field"),
    "sound speed": (after_density("sound_speed"), "follows from"),
    "a name twice": (after_density("density"), "twice"),
    "wrong count": (lambda run: run.set_state(("density", NEW["density"][1:])), "23 x 9 values"),
    "both families": (lambda run: run.set_state(*pairs(["momentum_x", "pressure"])), "primitive"),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_set_state_refuses_and_leaves_the_state_untouched(run, case):
    misuse, cause = REFUSALS[case]
    expected = [started(run).fields(), run.advance(0.002).fields()]
    with pytest.raises(Failure, match=cause) as error:
        misuse(started(run))
    assert error.value.status == BAD_INPUT
    assert_same([run.fields(), run.advance(0.002).fields()], expected)


def test_set_state_needs_an_initialized_run(run):
    with pytest.raises(Failure, match="flowinit_initialize"):
        run.set_state(*pairs(PRIMITIVE))


NEEDS_A_SOUND_STATE = {
    "advance": lambda run: run.advance(0.002),
    "filter": Run.filter,
    "write_snapshot": lambda run: run.do("write_snapshot"),
    "execute": Run.execute,
}


@pytest.mark.parametrize("call", NEEDS_A_SOUND_STATE)
@pytest.mark.parametrize(
    "name, value", [("pressure", -0.01), ("total_energy", 0), ("velocity_x", np.nan)]
)
def test_an_unphysical_cell_is_named_when_needed_and_can_be_mended(run, call, name, value):
    """The filter would smooth the first two away, were it to run before the check."""
    sound = started(run).get(name)
    unphysical = sound.copy()
    unphysical[4, 17] = value
    run.set(name, unphysical)
    with pytest.raises(Failure, match=r"cell \(17, 4\)") as error:
        NEEDS_A_SOUND_STATE[call](run)
    assert error.value.status == BAD_INPUT and not snapshots()
    run.set(name, sound)
    assert_close(run.fields(), started(Run(FLOW)).fields(), 1e-14)
    NEEDS_A_SOUND_STATE[call](run)
