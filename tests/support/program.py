"""The programs as users run them, and the files that they read and write."""

import csv
import json
import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import h5py
import numpy as np

ROOT = Path(__file__).parents[2]
CASES = ROOT / "tests" / "cases"
BUILD = Path(os.environ.get("FLOWINIT_BUILD", ROOT / "build")).resolve()
CONSERVED = ("density", "momentum_x", "momentum_y", "total_energy")
PRIMITIVE = ("density", "velocity_x", "velocity_y", "pressure")
FIELDS = (*CONSERVED, *PRIMITIVE[1:], "sound_speed")
SIDES = ("left", "right", "bottom", "top")


def environment(**more):
    """A sanitized library needs its runtime preloaded into Python, whose leaks are not ours."""
    own = {"LD_PRELOAD": "", "ASAN_OPTIONS": "detect_leaks=1:verify_asan_link_order=0:exitcode=99"}
    return os.environ | own | {key: str(value) for key, value in more.items()}


def spelled(value):
    if isinstance(value, dict):
        return "{\n" + config_text(value) + "}"
    if isinstance(value, (list, tuple)):
        return "(" + ", ".join(map(spelled, value)) + ")"
    return json.dumps(value, ensure_ascii=False)


def config_text(config):
    return "".join(f"{key} = {spelled(value)};\n" for key, value in config.items())


def write_config(config, path="flow.cfg"):
    Path(path).write_text(config_text(config), encoding="utf-8")
    return path


def sets(*assignments):
    return [word for assignment in assignments for word in ("-s", assignment)]


def call(*command, status=0, env=None, timeout=300, **options):
    done = subprocess.run(
        list(map(str, command)),
        capture_output=True,
        errors="replace",
        env=environment(**env or {}),
        timeout=timeout,
        **options,
    )
    assert status is None or done.returncode == status, done.stdout + done.stderr
    assert "Sanitizer" not in done.stderr and "HDF5-DIAG" not in done.stderr, done.stderr
    return done


def flowinit(*arguments, **options):
    """On the CPU, unless the arguments say otherwise."""
    return call(BUILD / "flowinit", "--backend", "cpu", *arguments, **options)


def summary(*arguments, **options):
    return json.loads(flowinit("--json", *arguments, **options).stdout)


def refusal(*arguments):
    """The message of a run that must be refused and write nothing."""
    before = set(Path().rglob("*"))
    message = flowinit("-q", *arguments, status=2).stderr
    assert set(Path().rglob("*")) == before
    return message


def start(*command):
    words = list(map(str, command))
    pipe = subprocess.PIPE
    return subprocess.Popen(words, stdout=pipe, stderr=pipe, text=True, env=environment())


def snapshots(folder="out"):
    return sorted(Path(folder).glob("*.vtkhdf"))


def read_fields(path):
    with h5py.File(path) as file:
        return {name: file[name][()] for name in FIELDS if name in file}


def read_table(path):
    """The columns of a CSV file, by name."""
    with open(path) as file:
        names = file.readline().strip().split(",")
        return dict(zip(names, np.loadtxt(file, delimiter=",", ndmin=2).T, strict=True))


def read_members(path):
    """The rows of an ensemble's table."""
    with open(path) as file:
        return list(csv.DictReader(file))


def read_arrays(path):
    with h5py.File(path) as file:
        return {name: file[name][()] for name in file if isinstance(file[name], h5py.Dataset)}


def attribute(path, name):
    with h5py.File(path) as file:
        return file.attrs[name]


def indexed(index):
    """The time and file of each entry of an index."""
    return [
        (
            float(grid.find("Time").get("Value")),
            Path(index).parent / grid.find("Attribute/DataItem").text.split(":")[0].strip(),
        )
        for grid in ElementTree.parse(index).findall(".//Grid[Time]")
    ]


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


def datasets(path):
    with h5py.File(path) as file:
        return {name: file[name][()] for name in file if getattr(file[name], "ndim", 0) == 2}


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(f"{text}\n")
