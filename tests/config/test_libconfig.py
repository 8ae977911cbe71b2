"""Why syntax/lexer.c respells each case: what libconfig alone makes of the text, and what
flowinit does. Each case is one that some version of libconfig gets wrong.
"""

import json
import subprocess
from pathlib import Path

import h5py
import pytest

from program import call, flowinit, refusal, sets, snapshots

# Prints the number or text at a path, as libconfig reads it from a file.
PROBE = r"""
#include <libconfig.h>
#include <stdio.h>
int main(int count, char **words) {
  config_t c;
  config_init(&c);
  config_set_auto_convert(&c, 1);
  const char *text;
  double number;
  if (!config_read_file(&c, words[1]))
    printf("refused at line %d", config_error_line(&c));
  else if (config_lookup_string(&c, words[2], &text))
    printf("%s", text);
  else if (config_lookup_float(&c, words[2], &number))
    printf("%.17g", number);
  else
    printf("absent");
}
"""
REFUSED = "refused at line 1"
DIRECTORY = "output.directory"
GRID = sets("grid.nx=4", "grid.ny=4")

MENDED = {  # text, key, what libconfig 1.5 gives, the right value
    "large integer": ("constants = { a = 4294967316; };", "constants.a", "20", 4294967316),
    "d exponent": ("constants = { a = 1d3; };", "constants.a", REFUSED, 1000),
    "L after a real": ("constants = { a = 1.5L; };", "constants.a", REFUSED, 1.5),
    "typographic minus": ("constants = { a = \u22122; };", "constants.a", REFUSED, -2),
    "mixed array": ("grid = { x = [0, 1.5]; };", "grid.x", REFUSED, [0, 1.5]),
    "trailing comma": ("grid = { x = [0, 2,]; };", "grid.x", REFUSED, [0, 2]),
    "spare semicolon": ("constants = { a = 2;; };", "constants.a", REFUSED, 2),
    "byte order mark": ("\ufeffconstants = { a = 2; };", "constants.a", REFUSED, 2),
    "no-break space": ("constants = { a =\u00a02; };", "constants.a", REFUSED, 2),
    "comment with no newline": ("constants = { a = 2; }; # end", "constants.a", REFUSED, 2),
    "comment ended by CR": ("# a\rconstants = { a = 2; };\n", "constants.a", "absent", 2),
    "capitals": ("constants = { A = 2; };", "constants.a", "absent", 2),
    "a constant called true": ("constants = { true = 2; };", "constants.true", REFUSED, 2),
    "formula over two lines": ('constants = { a = "1\n+2"; };', "constants.a", "1\n+2", "1 +2"),
    "backslashes": (r'output = { directory = "a\b\v\a"; };', DIRECTORY, r"a\b\v\a", r"a\b\v\a"),
    "escaped zero": (r'output = { directory = "a\x00b"; };', DIRECTORY, "ab", r"a\x00b"),
    "include beside its file": ('@include "part.cfg"\n', "constants.a", REFUSED, 2),
    "include in mid-line": ('name = "n"; @include "{part}"\n', "constants.a", REFUSED, 2),
    "include with a semicolon": ('@include "{part}";\n', "constants.a", REFUSED, 2),
}

EXPLAINED = {  # text, key, what libconfig 1.5 gives, the cause on line 1
    "lone point": ("constants = { a = .; };", "constants.a", "0", "not a number"),
    "overflow": ("solver = { end_time = 1e999; };", "solver.end_time", "inf", "not finite"),
    "unclosed comment": ('/* a\nname = "n";\n', "name", "absent", "not closed"),
    "comment closed by the next": ('/* a\nname = "n"; /* b */\n', "name", "absent", "not closed"),
    "unclosed quote": ('gas = {}; "\nconstants = { a = 2; };\n', "constants.a", "absent", "quote"),
    "unclosed bracket": ('gas = {\nname = "n";\n\n', "name", "refused at line 4", "never closed"),
    "twice in two cases": ('name = "a"; NAME = "b";', "name", "a", "twice"),
    "decimal comma": ("gas = { gamma = 1,4; };", "gas.gamma", REFUSED, "decimal comma"),
    "unquoted word": ("name = sod;", "name", REFUSED, "double quotes"),
    "include of a folder": ('@include "."\n', "name", "ends the process", "directory"),
}

CHANGED = {  # the first version known to give something else, and what it gives
    "large integer": ((1, 7), "4294967316"),
    "trailing comma": ((1, 7), "absent"),  # it is taken, and the probe prints no array
    "comment with no newline": ((1, 7), "2"),
    "escaped zero": ((1, 7), "a"),
    "backslashes": ((1, 8), "a\b\v\a"),
}


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    folder = tmp_path_factory.mktemp("probe")
    (folder / "probe.c").write_text(PROBE)
    flags = call("pkg-config", "--cflags", "--libs", "libconfig").stdout.split()
    call("cc", "probe.c", *flags, cwd=folder)
    return folder / "a.out"


def saved(text):
    part = Path("study/part.cfg").resolve()
    part.parent.mkdir()
    part.write_text("constants = { a = 2; };\n")
    Path("study/flow.cfg").write_bytes(text.replace("{part}", str(part)).encode())
    return "study/flow.cfg"


@pytest.mark.parametrize("case", MENDED | EXPLAINED)
def test_what_libconfig_alone_gives(probe, case):
    text, key, expected, _ = (MENDED | EXPLAINED)[case]
    version = call("pkg-config", "--modversion", "libconfig").stdout
    if case in CHANGED and tuple(map(int, version.split("."))) >= CHANGED[case][0]:
        expected = CHANGED[case][1]
    done = subprocess.run([probe, saved(text), key], capture_output=True, text=True)
    assert (done.stdout if done.returncode == 0 else "ends the process") == expected


def test_the_probe_reads_clean_text(probe):
    assert call(probe, saved('@include "{part}"\n'), "constants.a").stdout == "2"


@pytest.mark.parametrize("case", MENDED)
def test_flowinit_gives_the_right_value(case):
    text, key, _, right = MENDED[case]
    group, name = key.split(".")
    config = json.loads(flowinit("--print-config", "-c", saved(text), *GRID).stdout)
    assert config[group][name] == right


@pytest.mark.parametrize(
    "typed, meant",
    [
        (r"C:\data\airfoils\b737\v2", r"C:\data\airfoils\b737\v2"),
        (r"\\a\\\b\"\\", '\\a\\\\b"\\'),
        (r"\x41\X42\x4\xyz", r"AB\x4\xyz"),
    ],
)
def test_backslashes_mean_the_same_when_the_config_is_stored_and_read_back(typed, meant):
    Path("flow.cfg").write_text(f'output = {{ directory = "{typed}"; }};')
    flowinit("-c", "flow.cfg", *GRID, *sets("solver.end_time=0"))
    with h5py.File(snapshots(meant)[0]) as file:
        Path("stored.cfg").write_bytes(file["config"][()])
    config = json.loads(flowinit("--print-config", "-c", "stored.cfg").stdout)
    assert config["output"]["directory"] == meant


@pytest.mark.parametrize("case", EXPLAINED)
def test_flowinit_names_the_line_and_cause(case):
    text, _, _, cause = EXPLAINED[case]
    message = refusal("-c", saved(text), *GRID)
    assert "flow.cfg:1:" in message and cause in message
