"""A later source changes what it names, and neither hides a mistake nor discards anything else."""

import json

import pytest

from program import flowinit, refusal, sets, write_config

STILL = {"density": 1, "pressure": 1}
JET = {"where": "y < 0.5", "density": 2, "velocity_x": 3, "pressure": 4}
WALL = {"type": "wall"}
STATE = ["boundary.left.density=1", "boundary.left.pressure=1"]


def regions(value):
    return {"initial": {"regions": value}}


def left(value):
    return {"boundary": {"left": value}}


def arguments(config, later):
    """`later` is a list of overrides, or a second config."""
    first = ["-c", write_config({"name": "flow", "grid": {"nx": 4, "ny": 4}} | config)]
    is_config = isinstance(later, dict)
    return first + (["-c", write_config(later, "later.cfg")] if is_config else sets(*later))


def resolved(config, later=()):
    return json.loads(flowinit("--print-config", *arguments(config, later)).stdout)


ACCEPTED = {  # the config, what follows it, and one config that says the same
    "value of an entry": (
        regions([STILL, JET]),
        ["initial.regions[1].density=3"],
        regions([STILL, JET | {"density": 3}]),
    ),
    "two values": (
        regions([STILL, JET]),
        ["initial.regions[0].velocity_y=x + 1", "Initial.Regions[0].Density=3"],
        regions([STILL | {"density": 3, "velocity_y": "x + 1"}, JET]),
    ),
    "whole entry": (
        regions([JET, JET, JET]),
        ["initial.regions[1]={density=1; pressure=1}"],
        regions([JET, STILL, JET]),
    ),
    "lone group": (regions(JET), ["initial.regions[0].density=3"], regions(JET | {"density": 3})),
    "whole lone group": (left(JET), ["boundary.left[0]={type=wall}"], left(WALL)),
    "segment": (
        left([WALL, JET]),
        ["boundary.left[1].pressure=5"],
        left([WALL, JET | {"pressure": 5}]),
    ),
    "list of one": (left([JET]), STATE, left(JET | STILL)),
    "state for a word": (left("wall"), STATE, left(STILL)),
    "jet in an outflow": (
        left("outflow"),
        [*STATE, "boundary.left.where=y"],
        left(STILL | {"where": "y"}),
    ),
    "word for segments": (left([WALL, JET]), ["boundary.left=wall"], left("wall")),
    "group for a list": (regions([JET, JET]), regions(STILL), regions(STILL)),
    "wrong value that is named": ({"gas": {"gamma": 0}}, ["gas.gamma=2"], {"gas": {"gamma": 2}}),
    "tube for a file": (
        {"initial": {"file": "a.h5"}},
        ["initial.shock_tube={}", "initial.shock_tube.angle=9"],
        {"initial": {"shock_tube": {"angle": 9}}},
    ),
}


@pytest.mark.parametrize("case", ACCEPTED)
def test_changes_only_what_it_names(case):
    config, later, same = ACCEPTED[case]
    assert resolved(config, later) == resolved(same)


MISSPELT = [STILL, {"densty": 2}]
REFUSED = {  # the config, what follows it, the cause
    "word for a group": (
        {"boundary": "wall"},
        ["boundary.top=wall"],
        "flow.cfg:6: boundary must be a group",
    ),
    "under a later config": ({"gas": 1.2}, {"gas": {"gamma": 2}}, "gas must be a group"),
    "in an earlier override": ({}, ["boundary=wall", "boundary.top=wall"], "must be a group"),
    "list of constants": ({"constants": [1]}, ["constants.a=1"], "constants must be a group"),
    "group for a number": ({"gas": {"gamma": {"air": 2}}}, ["gas.gamma=2"], "must be a number"),
    "key in a replaced list": (regions(MISSPELT), regions([STILL]), "densty"),
    "key in a replaced entry": (regions(MISSPELT), ["initial.regions[1]={density=1}"], "densty"),
    "key in a replaced side": (left({"densty": 2}), ["boundary.left=wall"], "densty"),
    "misspelt word": (left("wal"), STATE, '"wal"'),
    "half a state": (left("wall"), STATE[:1], "both a density and a pressure"),
    "part of a wall": (left("wall"), [*STATE, "boundary.left.where=y"], '"wall" to open'),
    "which segment": (left([WALL, JET]), STATE, "left[0] to left[1]"),
    "which region": (regions([STILL, JET]), ["initial.regions.density=2"], "has 2 entries"),
    "past the end": (regions([STILL, JET]), ["initial.regions[2].density=2"], "has 2 entries"),
    "far past it": (regions(JET), [f"initial.regions[{2**64}].density=2"], "has 1 entry"),
    "no list": ({}, ["initial.regions[0].density=2"], "has 0 entries"),
    "negative index": (regions(JET), ["initial.regions[-1].density=2"], "KEY=VALUE"),
    "number for an entry": (regions(JET), ["initial.regions[0]=2"], "must be a group"),
    "index of a range": ({}, ["grid.x[1]=2"], "no list of groups"),
    "misspelt list": (regions(JET), ["initial.region[0].density=2"], "did you mean regions"),
    "tube's value over a file": (
        {"initial": {"file": "a.h5"}},
        ["initial.shock_tube.angle=9"],
        "discard initial.file",
    ),
}


@pytest.mark.parametrize("case", REFUSED)
def test_is_refused(case):
    config, later, cause = REFUSED[case]
    assert cause in refusal("--print-config", *arguments(config, later))
