"""What an observer is told, and what its answers do."""

import os
from itertools import groupby

import numpy as np
import pytest

from library import GO_ON, SAVE, STOP, STOPPED, Failure, Run, library
from program import attribute, read_fields, snapshots
from reference import assert_same

FLOW = {"name": "flow", "grid": {"nx": 200, "ny": 3}, "solver": {"end_time": 0.2}}
LONG_FILTER = {"passes": 20000}


@pytest.fixture
def flow(backend):
    return lambda **groups: Run(FLOW, compute={"backend": backend}, **groups)


def once(request, stage="stepping"):
    """Answers the stage's first report with `request`."""
    answers = iter([request])
    return lambda progress: next(answers, GO_ON) if progress.stage == stage else GO_ON


def reports(run, stage):
    return [progress for progress in run.heard if progress.stage == stage]


def assert_stops(call, *arguments):
    with pytest.raises(Failure, match="stopped at step") as error:
        call(*arguments)
    assert error.value.status == STOPPED


def test_stages_come_in_order_and_progress_rises_to_one(flow):
    run = flow(filter=LONG_FILTER, output={"interval": 0.1}).observe().execute()
    stages = [stage for stage, _ in groupby(progress.stage for progress in run.heard)]
    assert stages == ["init", "filter", "output", "stepping", "output", "stepping", "output"]
    for stage in ("filter", "stepping"):
        done = [progress.done for progress in reports(run, stage)]
        assert len(done) > 2 and done[0] > 0 and (np.diff(done) > 0).all() and done[-1] == 1
    stepping = reports(run, "stepping")
    assert_same([p.done for p in stepping], [p.time / 0.2 for p in stepping])
    assert (np.diff([p.step for p in stepping]) > 0).all()
    assert stepping[-1].step == run.summary()["steps"] and stepping[-1].cell_updates_per_second > 0
    assert [progress.time for progress in reports(run, "output")] == [0, 0.1, 0.2]


def test_a_note_comes_alone(flow):
    run = flow(solver={"end_time": 0, "max_steps": 5}).observe().execute()
    (told,) = [progress for progress in run.heard if progress.note]
    assert "taking no steps" in told.note and told.stage is None


def test_save_adds_a_snapshot_and_changes_no_bit(flow):
    run = flow().observe(once(SAVE)).execute()
    asked = reports(run, "stepping")[0].step
    assert [attribute(path, "step") for path in snapshots()] == [0, asked, run.summary()["steps"]]
    assert any(f"saved {snapshots()[1]}" in (progress.note or "") for progress in run.heard)
    assert_same(run.fields(), flow().initialize().advance(0.2).fields())


def test_stop_saves_a_snapshot_from_which_a_restart_has_the_same_bits(flow):
    run = flow().observe(once(STOP))
    assert_stops(run.execute)
    (asked,) = reports(run, "stepping")
    assert [attribute(path, "step") for path in snapshots()] == [0, asked.step]
    assert_same(list(read_fields(snapshots()[1]).values()), run.fields())
    resumed = flow(restart=snapshots()[1], output={"directory": "resumed"}).execute()
    assert_same(resumed.fields(), flow().initialize().advance(0.2).fields())


def test_advance_stops_and_can_go_on_but_never_saves(flow):
    run = flow().initialize().observe(once(STOP))
    assert_stops(run.advance, 0.2)
    assert 0 < run.summary()["time"] < 0.2
    run.observe(lambda progress: SAVE).advance(0.2)
    assert_same(run.fields(), flow().initialize().advance(0.2).fields())
    assert not os.listdir()


def test_advance_reports_a_stop_that_comes_with_its_last_step(flow):
    run = flow().initialize().observe(once(STOP))
    assert_stops(run.advance, 1e-9)
    assert run.summary()["time"] == 1e-9


def test_stop_in_the_filter_saves_nothing(flow):
    run = flow(filter=LONG_FILTER).observe(once(STOP, "filter"))
    assert_stops(run.execute)
    assert len(reports(run, "filter")) == 1 and not snapshots()


@pytest.mark.parametrize("stage", ["init", "output"])
def test_answers_in_other_stages_do_not_count(flow, stage):
    run = flow().observe(once(STOP, stage)).execute()
    assert reports(run, stage) and run.summary()["time"] == 0.2


def test_the_observer_can_be_taken_away(flow):
    run = flow().observe().initialize()
    library().flowinit_observe(run.handle, None, None)
    assert [progress.stage for progress in run.advance(0.1).heard] == ["init"]
