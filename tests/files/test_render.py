"""--render draws from stored snapshots what the run itself would have drawn."""

import shutil
from pathlib import Path

import pytest

from program import ROOT, contents, flowinit, refusal, sets, snapshots

FLOW = ["-c", "quadrants3.cfg", *sets("grid.nx=24", "grid.ny=24", "solver.end_time=0.3")]
FLOW += sets("output.interval=0.1", "output.images=[]")
RENDER = ["--render", "out/quadrants3.xmf2"]
NO_FFMPEG = {"PATH": "/nowhere"}


def pictures(folder):
    return {name: data for name, data in contents(folder).items() if name.endswith(".png")}


def frames(folder="out"):
    return [data for name, data in sorted(pictures(folder).items()) if "_film_" in name]


@pytest.mark.parametrize(
    "fields, shown",
    [
        (None, "mach,vorticity"),
        ("density", "density,schlieren"),
        ("density,mach,pressure", "mach,pressure"),
    ],
)
def test_images_are_those_of_the_run_and_nothing_else_changes(fields, shown, backend):
    flowinit(*FLOW, *sets(f"output.images={shown}"), "-o", "direct")
    flowinit(*FLOW, *sets(f"output.fields={fields}") * bool(fields), "-o", "moved")
    Path("moved").rename("out")
    before = contents("out")
    flowinit(*RENDER, *sets(f"output.images={shown}"), "--backend", backend)
    assert len(pictures("direct")) == 8
    assert contents("out") == before | pictures("direct")


def test_a_movie_takes_each_snapshot_or_the_first_after_each_frames_time():
    flowinit(*FLOW)
    movie = sets("output.movies.film.range=[0, 2]")
    flowinit(*RENDER, *movie, "-o", "each", env=NO_FFMPEG)
    flowinit(*RENDER, *movie, *sets("output.movies.film.frames=6"), "-o", "six", env=NO_FFMPEG)
    assert len(set(frames("each"))) == len(snapshots()) == 4
    assert frames("six") == [frames("each")[n] for n in (0, 1, 2, 2, 3, 3)]


def test_the_runs_own_movie_is_never_lost():
    flowinit(*FLOW, *sets("output.movies.film.frames=9"), env=NO_FFMPEG)
    own = frames()
    assert "keeping output.movies.film" in flowinit(*RENDER, *sets("output.images=mach")).stderr
    assert frames() == own
    flowinit(*RENDER, *sets("output.movies.film.show=mach"), env=NO_FFMPEG)
    assert frames("out/superseded_1") == own and not set(frames()) & set(own)


def test_a_run_of_the_first_release():
    Path("out").mkdir()
    for suffix in (".xmf2", "_000001.vtkhdf"):
        shutil.copy(ROOT / f"tests/data/format1{suffix}", "out")
    before = contents("out")
    flowinit("--render", "out/format1.xmf2", *sets("output.images=mach"))
    assert contents("out").keys() - before.keys() == {"format1_mach_000001.png"}
    assert before.items() <= contents("out").items()


def test_mistakes():
    flowinit(*FLOW, *sets("output.fields=density"))
    assert "nothing to draw" in refusal(*RENDER)
    assert "neither mach nor" in refusal(*RENDER, *sets("output.images=mach"))
    assert "another grid" in refusal(*RENDER, *sets("output.images=density", "grid.nx=12"))
    assert "is no index" in refusal("--render", snapshots()[0])
    assert "cannot read none.xmf2" in refusal("--render", "none.xmf2")
    snapshots()[0].unlink()
    assert "quadrants3_000000.vtkhdf" in refusal(*RENDER, *sets("output.images=density"))


def test_nor_are_the_runs_own_images():
    flowinit(*FLOW, *sets("output.images=density,mach"))
    own = pictures("out")
    flowinit(*RENDER, *sets('output.images=({ show = "mach"; colormap = "gray"; })'))
    assert contents("out/superseded_1") == {name: own[name] for name in own if "mach" in name}
    assert {name for name in own if pictures("out")[name] != own[name]} == set(
        contents("out/superseded_1")
    )
