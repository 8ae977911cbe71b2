"""The MP4 that ffmpeg makes of a movie's frames, and what is said when there is none."""

import json
import os
import shutil
from pathlib import Path

import pytest

from program import call, contents, flowinit, sets, snapshots, summary

FLOW = ["-c", "sod.cfg", *sets("grid.nx=16", "grid.ny=4", "output.images=[]", "output.history={}")]
FLOW += sets('output.movies.film={ show = "density"; frames = 7; width = 200; }')
MP4 = "out/sod_film.mp4"
NO_FFMPEG = {"PATH": "/nowhere"}
FFMPEG = shutil.which("ffmpeg")
needs_ffmpeg = pytest.mark.skipif(not FFMPEG, reason="needs ffmpeg")


def probed(entry, path=MP4):
    options = ["-v", "error", "-count_frames", "-show_entries", f"stream={entry}", "-of", "csv=p=0"]
    return call("ffprobe", *options, path).stdout.strip()


def as_ffmpeg(script):
    """The environment in which this shell script is ffmpeg."""
    Path("ffmpeg").write_text(f"#!/bin/sh\n{script}\n")
    Path("ffmpeg").chmod(0o755)
    return {"PATH": Path.cwd()}


def lacking(*encoders):
    """The real ffmpeg, as if built without these: its default for an MP4 is then MPEG-4 part 2."""
    unknown = "|".join(f'*" {name} "*' for name in encoders)
    return as_ffmpeg(f"""
        case "$*" in
          {unknown}) echo "Unknown encoder" >&2; exit 1;;
          *" -c:v "*) exec {FFMPEG} "$@";;
        esac
        for word; do shift; [ "$word" = -f ] && set -- "$@" -c:v mpeg4; set -- "$@" "$word"; done
        exec {FFMPEG} "$@"
    """)


@needs_ffmpeg
def test_ffmpeg_gets_every_frame_whatever_the_name():
    name = "-a 50%d; $(touch b) 'é'"
    result = summary(*FLOW, *sets(f"name={name}"), "-o", "pipe:x")
    assert result["movies"] == {"film": f"pipe:x/{name}_film.mp4"} and "warning" not in result
    assert probed("codec_name,nb_read_frames", f"./pipe:x/{name}_film.mp4") == "h264,7"
    assert not Path("b").exists()


@needs_ffmpeg
def test_without_h264_the_codec_is_still_one_for_browsers():
    said = flowinit(*FLOW, env=lacking("libx264", "libopenh264")).stderr
    assert probed("codec_name,nb_read_frames") == "vp9,7" and "with libvpx-vp9" in said


@needs_ffmpeg
def test_without_any_such_codec_there_is_no_mp4():
    result = summary(*FLOW, env=lacking("libx264", "libopenh264", "libvpx-vp9"))
    assert "needs libx264" in result["warning"] and not Path(MP4).exists()


@pytest.mark.parametrize(
    "script, said", [(None, "not found"), (r"printf 'no codec \377'; exit 3", "no codec")]
)
def test_a_missing_mp4_is_reported_even_when_quiet(script, said):
    env = as_ffmpeg(script) if script else NO_FFMPEG
    done = flowinit(*FLOW, "-q", "--json", env=env)
    result = json.loads(done.stdout)
    assert [said in line for line in done.stderr.splitlines()] == [True]
    assert MP4 in result["warning"] and result["movies"] == {"film": None}
    assert len(list(Path("out").glob("*film*"))) == 7
    redrawn = ["--render", "out/sod.xmf2", *sets("output.movies.film.show=mach")]
    assert said in flowinit(*redrawn, "-q", env=env).stderr


@needs_ffmpeg
@pytest.mark.parametrize("killed", ["$$", "$PPID $$"], ids=["ffmpeg", "both"])
@pytest.mark.parametrize("is_extended", [False, True])
def test_latest_makes_the_mp4_that_a_kill_cut_short(killed, is_extended):
    arguments = FLOW
    if is_extended:
        flowinit(*FLOW, *sets("solver.end_time=0.1"))
        arguments = [*FLOW, "--restart", "latest"]
    cut_short = as_ffmpeg(f'for last; do :; done; echo half > "$last"; kill -9 {killed}')
    flowinit(*arguments, env=cut_short, status=None)
    before = {name: data for name, data in contents("out").items() if name[0] != "."}
    assert summary(*FLOW, "--restart", "latest")["movies"] == {"film": MP4}
    assert probed("nb_read_frames") == ("13" if is_extended else "7")
    assert before.items() <= contents("out").items()


def test_latest_warns_again_and_an_earlier_snapshot_makes_no_short_movie():
    flowinit(*FLOW, env=NO_FFMPEG)
    before = sorted(os.listdir("out"))
    assert MP4 in summary(*FLOW, "--restart", "latest", env=NO_FFMPEG)["warning"]
    flowinit(*FLOW, "--restart", snapshots()[0], *sets("solver.end_time=0"))
    assert sorted(os.listdir("out")) == before
