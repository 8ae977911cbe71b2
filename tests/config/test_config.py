"""Configs as people type them: each gives the clean file's result, or an error at its line."""

import json

import pytest

from config_files import CLEAN, resolved, saved
from program import ROOT, call, contents, flowinit, refusal, sets, write_config


def edited(old, new):
    assert old in CLEAN
    return CLEAN.replace(old, new)


SAME = {
    "byte order mark": "\ufeff" + CLEAN,
    "CRLF": edited("\n", "\r\n"),
    "CR": edited("\n", "\r"),
    "tabs": edited(" = ", "\t=\t"),
    "no-break spaces": edited(" = ", "\u00a0= "),
    "accented comment": edited("shear", "cisaillée “x”"),
    "Latin-1 comment": edited("shear", "cisaillée").encode("latin-1"),
    "other comments": edited("gas =", '/* "a\n# b */ // c */ "\ngas ='),
    "last comment with no newline": CLEAN + "# end",
    "no semicolons": edited(";", ""),
    "commas and colons": edited("nx = 20;", "nx: 20,"),
    "trailing comma in an array": edited('"density"]', '"density",]'),
    "trailing comma in a list": edited("})", "}, )"),
    "integer for a real": edited("3.0", "3"),
    "real for an integer": edited("nx = 20", "nx = 2e1"),
    "formula for an integer": edited("nx = 20", 'nx = "4 * 5"'),
    "formula for a real": edited("1.25", '"5/4"'),
    "leading zero": edited("ny = 10", "ny = 010"),
    "bare point and plus": edited("0.01", "+.01"),
    "mixed array": edited("[-1.0, 1.0]", "[-1, 1.0]"),
    "list for an array": edited("[-1.0, 1.0]", "(-1, 1)"),
    "d exponent": edited("0.01", "1d-2"),
    "L suffix": edited("nx = 20", "nx = 20L"),
    "typographic minus": edited("-1.0", "\u22121.0"),
    "stray semicolons": ";" + edited(";", ";;"),
    "letter case": edited('flux = "hll"', 'FLUX = "Hll"').replace("grid", "Grid"),
}


@pytest.mark.parametrize("case", SAME)
def test_gives_the_clean_result(case):
    results = []
    for text in (CLEAN, SAME[case]):
        flowinit("-c", saved(text))
        results.append(contents("out"))
    assert results[0] == results[1] and len(results[0]) == 3


REFUSED = {  # old, new, line, cause
    "misspelt key": ("gamma", "gama", 3, "gamma"),
    "misspelt group": ("solver", "sovler", 8, "solver"),
    "key in the wrong group": ("gamma = 1.25", "cfl = 0.5", 3, "solver.cfl"),
    "misspelt word": ('"wall"', '"wal"', 7, "wall"),
    "twice": ("nx = 20;", "nx = 20; NX = 20;", 2, "twice"),
    "twice, spelt alike": ("nx = 20;", "nx = 20; nx = 20;", 2, "nx is given twice"),
    "missing =": ("gamma =", "gamma", 3, "expected = after gamma"),
    "semicolon before =": ("gamma =", "gamma; =", 3, "expected = after gamma"),
    "missing value": ("1.25", "", 3, "value is missing"),
    "dotted key": ("gas = { gamma = 1.25; }", "gas.gamma = 1.25", 3, "dotted key"),
    "digit first in a key": ("gas =", "constants = { 2a = 1; }; gas =", 3, "2a is no key"),
    "star in a key": ("gas =", "constants = { a*b = 1; }; gas =", 3, "a*b is no key"),
    "unclosed brace": ("1.25; };", "1.25;", 3, "never closed"),
    "wrong bracket": ("1.0];", "1.0);", 2, "expected the ]"),
    "unquoted formula": ("1.25", "5 / 4", 3, "double quotes"),
    "decimal comma": ("1.25", "1,25", 3, "decimal"),
    "decimal commas in an array": ("[-1.0, 1.0]", "[-1,0, 1,0]", 2, "decimal"),
    "no-break space in a formula": ("1.25", '"5 /\u00a04"', 3, "no-break space"),
    "lone point": ("1.25", ".", 3, "not a number"),
    "integer that wraps": ("nx = 20", "nx = 4294967316", 2, "grid.nx"),
    "fractional size": ("ny = 10", "ny = 10.5", 2, "whole"),
    "zero size": ("ny = 10", "ny = 0", 2, "grid.ny"),
    "missing size": ("ny = 10;", "", 2, "grid.ny is required"),
    "unclosed comment": ("gas =", "/* gas =", 3, "comment"),
    "unclosed quote": ('"hll"', '"hll', 8, "quote"),
    "typographic quotes": ('"wall"', "“wall”", 7, "quote"),
    "single quotes": ('"wall"', "'wall'", 7, "quote"),
    "quoted key": ("gamma =", '"gamma" =', 3, "key in quotes"),
    "missing comma": ("[-1.0, 1.0]", "[-1.0 1.0]", 2, "comma"),
    "unquoted word": ('"hll"', "hll", 8, "quote"),
    "infinite": ("0.01", "1e999", 8, "end_time"),
    "out of range": ("1.25", "1", 3, "above 1"),
    "wrong kind": ("{ gamma = 1.25; }", "1.25", 3, "group"),
    "reversed range": ("[-1.0, 1.0]", "[1.0, -1.0]", 2, "grid.x"),
    "half periodic": ('"wall"', '"periodic"', 7, "boundary.bottom must be periodic"),
    "time in a region": ("tanh(y)", "tanh(t)", 5, " t "),
    "misspelt function": ("tanh(y)", "tnah(y)", 5, "tanh"),
    "unclosed bracket in a formula": ("tanh(y)", "tanh(y", 5, ")"),
    "too many samples": ("initial = {", "initial = { samples = 65;", 4, "64"),
    "too many snapshots": ("fields =", "interval = 1e-9; fields =", 9, "limit"),
    "slash in the name": ("gas =", 'name = "a/b"; gas =', 3, "/"),
    "colon in the name": ("gas =", 'name = "a:b"; gas =', 3, "XDMF"),
    "include of a folder": ("gas = { gamma = 1.25; };", '@include "."', 3, "directory"),
    "include of itself": ("gas = { gamma = 1.25; };", '@include "flow.cfg"', 3, "limit"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_is_refused_with_file_line_text_and_cause(case):
    old, new, line, cause = REFUSED[case]
    text = edited(old, new)
    message = refusal("-c", saved(text))
    quoted = text.splitlines()[line - 1].strip()
    assert f"flow.cfg:{line}:" in message and quoted in message
    assert cause in message.replace(quoted, "")


@pytest.mark.parametrize("text, cause", [(b"", "grid.nx"), (CLEAN.encode("utf-16"), "UTF-8")])
def test_a_file_that_is_empty_or_not_utf8(text, cause):
    message = refusal("-c", saved(text))
    assert "flow.cfg:1:" in message and cause in message


def test_several_mistakes_are_reported_together():
    text = edited("gamma", "gama").replace('"hll"', "hll").replace("ny = 10", "ny = -1")
    message = refusal("-c", saved(text))
    assert all(f"flow.cfg:{line}:" in message for line in (2, 3, 8))


def test_a_formula_error_has_a_caret_under_its_place():
    *_, formula, caret = refusal("-c", saved(edited("tanh(y)", "1 + gama * y"))).splitlines()
    assert formula[caret.index("^") :] == "gama * y"


def test_later_sources_override_key_by_key_and_replace_lists_whole():
    write_config({"Grid": {"NY": 5}, "output": {"fields": ["velocity_x"]}}, "later.cfg")
    merged = resolved(
        "-s", "GAS.gamma=5/4", "-c", saved(CLEAN), "-c", "later.cfg", "-s", "solver.flux=HLLC"
    )
    text = edited("ny = 10", "ny = 5").replace('"pressure", "density"', '"velocity_x"')
    assert merged == resolved("-c", saved(text.replace('"hll"', '"hllc"')))


@pytest.mark.parametrize(
    "assignment, cause",
    [
        ("grid.nz=4", "did you mean nx"),
        ("solver.dt=1", "the keys here are end_time, max_steps, max_seconds, max_dt, cfl, scheme"),
        ("boundary.top=reflecting", 'not "reflecting"\n'),
        ("gas.gamma=1,4", "decimal"),
        ("grid.nx=4294967316", "grid.nx"),
        ("grid.nx", "KEY=VALUE"),
        ("initial.shock_tube.left.pressure=-1", "above 0"),
        ("constants.unheard_of=1", "no config defines or uses"),
    ],
)
def test_set_follows_the_same_rules(assignment, cause):
    message = refusal("-c", saved(CLEAN), "-s", assignment)
    assert assignment in message and cause in message.replace(assignment, "")


def test_set_overrides_a_constant_for_all_that_use_it():
    write_config({"constants": {"n": 8, "m": "n / 2"}, "grid": {"nx": "n", "ny": "m"}})
    assert "nx = 64;\n  ny = 32;" in resolved("-c", "flow.cfg", "-s", "constants.n=64")


def test_include_is_relative_to_the_including_file():
    saved("gas = { gamma = 1.25; };", "study/parts/gas.cfg")
    saved('@include "gas.cfg"', "study/parts/all.cfg")
    saved(edited("gas = { gamma = 1.25; };", '@include "parts/all.cfg"'), "study/flow.cfg")
    assert resolved("-c", "study/flow.cfg") == resolved("-c", saved(CLEAN))
    saved("\ngas = { gama = 1; };", "study/parts/gas.cfg")
    assert "parts/gas.cfg:2:" in refusal("-c", "study/flow.cfg")


def test_the_resolved_config_as_json():
    keys = sets('constants.a="2 * x"', "exact.density=a", "compute.tiles.step=32,4", 'name=a"b')
    text = flowinit("--check", "--json", "-c", saved(CLEAN), *keys).stdout
    assert text == flowinit("--print-config", "-c", "flow.cfg", *keys).stdout
    config = json.loads(text)
    assert config["name"] == 'a"b' and config["constants"] == {"a": "2 * x"}
    assert config["grid"] == {"nx": 20, "ny": 10, "x": [-1, 1], "y": [0, 1], "geometry": "planar"}
    assert config["initial"]["regions"] == [{"density": 3, "velocity_x": "tanh(y)", "pressure": 1}]
    assert config["solver"] == {
        "end_time": 0.01,
        "cfl": 0.8,
        "scheme": "muscl",
        "flux": "hll",
        "limiter": "mc",
    }
    assert config["boundary"]["top"] == "wall" and config["compute"]["tiles"] == {"step": [32, 4]}
    assert config["output"]["fields"] == ["density", "pressure"]


@pytest.mark.parametrize("path", sorted((ROOT / "configs").glob("*.cfg")), ids=lambda p: p.stem)
def test_the_json_holds_the_whole_config(path):
    write_config(json.loads(flowinit("--print-config", "-c", path).stdout))
    assert resolved("-c", "flow.cfg") == resolved("-c", path)


def test_print_config_needs_a_right_config_but_no_input_file():
    gone = ["-c", saved(CLEAN), "-s", "initial.file=/gone.h5"]
    assert json.loads(flowinit("--print-config", *gone).stdout)["initial"]["file"] == "/gone.h5"
    assert "gone.h5" in refusal("--check", "--json", *gone)
    assert "did you mean gamma" in refusal("--print-config", *gone, "-s", "gas.gama=2")


READ_GAMMA = """\
#include "config/config.h"
int main(void) {
  static report problems;
  config c;
  const flowinit_source text = {FLOWINIT_TEXT, "grid = { nx = 4; ny = 4; }; added_299 = 7;"};
  const bool good = read_config(&c, NULL, &text, 1, &problems);
  printf("%g%s", c.problem.gas.gamma, problems.message);
  free_config(&c);
  return !good;
}
"""


@pytest.mark.slow
@pytest.mark.slow
def test_the_table_of_keys_can_grow():
    table, end = (ROOT / "src/config/keys.c").read_text().rsplit("{0}};", 1)
    added = "".join(
        f'{{"added_{n}", KEY_REAL, AT(problem.gas.gamma), "", "2", ANY}},' for n in range(300)
    )
    sources = [saved(table + added + "{0}};" + end, "keys.c"), saved(READ_GAMMA, "main.c")]
    sources += [path for path in (ROOT / "src/config").rglob("*.c") if path.name != "keys.c"]
    sources += [*(ROOT / "src/formula").glob("*.c"), *(ROOT / "src/problem").glob("*.c")]
    sources += [ROOT / f"src/base/{name}.c" for name in ("files", "pool", "report", "suggestions")]
    flags = ["-D_GNU_SOURCE", "-fsanitize=address", f"-iquote{ROOT}/src/config"]
    flags += ['-DFLOWINIT_VERSION="0"', f"-I{ROOT}/src", f"-I{ROOT}/kernels", "-lm"]
    flags += call("pkg-config", "--cflags", "--libs", "libconfig", "jansson").stdout.split()
    call("cc", *sources, *flags)
    assert call("./a.out").stdout == "7"


PAST_LIMITS = {
    "file size": "#" * (9 << 20),
    "nesting": "exact = " + "(" * 50 + ")" * 50,
    "constants": "constants = {" + "".join(f"c{n} = 1;" for n in range(50000)) + "}",
    "regions": "initial = { regions = (" + "{ density = 1 }," * 10001 + ") }",
    "formula length": 'exact = { density = "' + "x + " * 3000 + 'x" }',
    "formula nesting": 'exact = { density = "' + "(" * 200 + "x" + ")" * 200 + '" }',
    "doubling constants": 'constants = { c0 = "x";'
    + "".join(f'c{n + 1} = "c{n} + c{n}";' for n in range(60))
    + "}",
}


@pytest.mark.parametrize("case", PAST_LIMITS)
def test_limits(case):
    message = refusal("-c", saved("grid = { nx = 4; ny = 4; };\n" + PAST_LIMITS[case]))
    assert ("limit" in message or "10000" in message) and len(message) < 8000


@pytest.mark.parametrize("value", ["1e39", "1e-46"])
def test_values_that_single_precision_cannot_hold(value):
    keys = sets("compute.precision=single", f"initial.shock_tube.left.density={value}")
    assert "single precision" in refusal("-c", "sod.cfg", *keys)


def test_single_precision_takes_its_stated_limit_and_nothing_past_it():
    single = ["--check", *sets("grid.nx=4", "grid.ny=1", "compute.precision=single")]
    flowinit(*single, *sets("initial.shock_tube.left.density=1e30"))
    past = sets("initial.shock_tube.left.density=1.0000000000000002e30")
    assert "single precision holds only" in refusal(*single, *past)
