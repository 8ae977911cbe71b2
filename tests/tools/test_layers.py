"""The shape of the source, as docs/architecture.md draws it."""

import ast
import collections
import graphlib
import os
import re
from pathlib import Path

import pytest

from program import BUILD, ROOT, call, write
from source_tree import sources

LAYERS = "cli api driver output plot hdf5 verify solver state shares geometry config problem"
LAYERS = [*LAYERS.split(), "formula", "base"]
KERNEL_LAYERS = (
    "march multigrid filter cut_cells boundary fields scheme formula grid gas routine math abi"
)
KERNEL_LAYERS = KERNEL_LAYERS.split()
BACK_ENDS = ("cpu", "cuda")
CONFIG_USERS = ("cli", "api", "driver", "config")
PUBLIC_HEADER = "flowinit.h"
MOST_FILES = 25  # in a folder


def includes(files):
    """Pairs of a file and one that it includes, found as the compiler finds it."""
    for path, code in files.items():
        for bracket, name in re.findall(r'^\s*#\s*include\s*(["<])(.+?)[">]', code, re.M):
            folders = [path.parent] * (bracket == '"') + [Path("src"), Path("kernels")]
            found = [Path(os.path.normpath(folder / name)) for folder in folders]
            found = [other for other in found if other in files]
            assert found or bracket == "<" or name == PUBLIC_HEADER, f"{path}: where is {name}?"
            yield from ((path, other) for other in found[:1])


def calls(objects):
    """Pairs of a source file and one whose function or table it uses."""
    sources_of = {str(built): path for path, built in objects.items()}

    def symbols(option):
        listed = call("nm", "-gA", option, *sources_of).stdout
        return [(sources_of[built], name) for built, name in re.findall(r"(.+):.* (\S+)", listed)]

    home = {name: path for path, name in symbols("--defined-only")}
    return {(path, home[name]) for path, name in symbols("-u") if name in home}


def layer(path):
    return path.parts[1] if len(path.parts) > 2 else None


def may_use(user, used):
    if user.parts[0] == "kernels":
        if layer(user) in KERNEL_LAYERS:
            below = KERNEL_LAYERS[KERNEL_LAYERS.index(layer(user)) :]
        else:
            below = (layer(user), *KERNEL_LAYERS, None)
        return used.parts[0] == "kernels" and layer(used) in below
    if used.name == PUBLIC_HEADER:
        return True
    if layer(user) == "cli":
        return layer(used) == "cli"
    if used.parts[0] == "kernels":
        return layer(used) not in ("march", *BACK_ENDS)
    if layer(used) == "config":
        return layer(user) in CONFIG_USERS
    return layer(user) in LAYERS and layer(used) in LAYERS[LAYERS.index(layer(user)) :]


def dependency_faults(pairs):
    """X.c and X.h are one module."""
    faults, modules = [], graphlib.TopologicalSorter()
    for user, used in sorted(pairs):
        if not may_use(user, used):
            faults.append(f"{user} may not use {used}")
        if user.with_suffix("") != used.with_suffix("") and used.name != PUBLIC_HEADER:
            modules.add(str(used.with_suffix("")), str(user.with_suffix("")))
    try:
        modules.prepare()
    except graphlib.CycleError as error:
        faults.append("a circle: " + " -> ".join(error.args[1]))
    return faults


def source_faults(root):
    files = sources(root)
    faults = dependency_faults(includes(files))
    for path, code in files.items():
        if path.name == PUBLIC_HEADER:
            continue
        if path.parts[0] == "src" and layer(path) not in LAYERS:
            faults.append(f"{path} is in no layer")
        if path.parts[0] == "kernels" and layer(path) not in (*KERNEL_LAYERS, *BACK_ENDS, None):
            faults.append(f"{path} is in no layer")
        # To cli/, as to any user of the library, a run is an opaque handle.
        if re.search(r"\bflowinit_run\b", code) and layer(path) not in ("cli", "api", "driver"):
            faults.append(f"{path} sees a whole run")
    return faults


def test_the_source_keeps_to_its_layers():
    faults = source_faults(ROOT)
    assert not faults, "\n".join(faults)


@pytest.mark.slow
def test_calls_keep_to_the_layers():
    """A shared header can hide a circle from the includes, but not from the linker."""
    objects = {
        Path("src", *path.relative_to(target).parts).with_suffix(""): path
        for target in (BUILD / "src" / "CMakeFiles").glob("*.dir")
        for path in sorted(target.rglob("*.c.o"))
    }
    objects = {path: built for path, built in objects.items() if (ROOT / path).exists()}
    # The program can link to nothing but the header's functions.
    pairs = {pair for pair in calls(objects) if tuple(map(layer, pair)) != ("cli", "api")}
    faults = dependency_faults(pairs)
    assert len(pairs) > 50 and not faults, "\n".join(faults)


SOUND_TREE = {
    "src/flowinit.h": "typedef struct flowinit_run flowinit_run;",
    "src/cli/main.c": '#include "flowinit.h"\nflowinit_run *run;',
    "src/driver/run.h": '#include "output/index.h"\nflowinit_run *run;',
    "src/output/index.h": '#include "abi/types.h" // no flowinit_run here',
    "src/output/index.c": '#include "index.h"\n#include "lock.h"',
    "src/output/lock.h": "#include <stdio.h>",
    "src/config/config.h": "",
    "kernels/abi/types.h": "",
    "kernels/backend.h": '#include "abi/types.h"',
    "kernels/gas/gas.h": '#include "abi/types.h"',
    "kernels/cpu/tiles.h": '#include "gas/gas.h"\n#include "backend.h"',
}


@pytest.mark.parametrize(
    "path, code, fault",
    [
        ("src/state/a.c", '#include "output/index.h"', "may not use src/output/index.h"),
        ("src/output/a.c", '#include "../driver/run.h"', "may not use src/driver/run.h"),
        ("src/output/a.c", "#include <driver/run.h>", "may not use src/driver/run.h"),
        ("src/output/a.c", '#include "cpu/tiles.h"', "may not use kernels/cpu/tiles.h"),
        ("src/output/a.c", '#include "config/config.h"', "may not use src/config/config.h"),
        ("src/cli/a.c", '#include "output/index.h"', "may not use src/output/index.h"),
        ("kernels/cpu/a.c", '#include "output/index.h"', "may not use src/output/index.h"),
        ("kernels/cuda/a.cu", '#include "cpu/tiles.h"', "may not use kernels/cpu/tiles.h"),
        ("kernels/math/a.h", '#include "gas/gas.h"', "may not use kernels/gas/gas.h"),
        ("kernels/gas/a.h", '#include "backend.h"', "may not use kernels/backend.h"),
        ("src/output/lock.c", '#include "index.h"', "a circle"),
        ("src/solver/a.c", "void step(flowinit_run *run);", "sees a whole run"),
        ("src/a.c", "", "in no layer"),
    ],
)
def test_a_planted_fault_is_found(tmp_path, path, code, fault):
    for name, text in (SOUND_TREE | {path: code}).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    (found,) = source_faults(tmp_path)
    assert fault in found


def test_a_planted_circle_of_calls_is_found():
    objects = {}
    for name, other in ("ab", "ba"):
        Path(f"{name}.c").write_text(f"void {other}(void); void {name}(void) {{ {other}(); }}")
        call("cc", "-c", f"{name}.c")
        objects[Path(f"src/output/{name}.c")] = f"{name}.o"
    (found,) = dependency_faults(calls(objects))
    assert "a circle" in found


def crowded_folders(top):
    files = [path for path in top.rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    counts = collections.Counter(path.parent for path in files)
    return [folder for folder, count in counts.items() if count > MOST_FILES]


def imported_names(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            yield from (node.module or "").split(".")
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from (part for alias in node.names for part in alias.name.split("."))


def importers_of_tests(top):
    tests = {path.stem for path in top.rglob("test_*.py")} | {"conftest"}
    return [path for path in sorted(top.rglob("*.py")) if tests & set(imported_names(path))]


@pytest.mark.parametrize("top", ["kernels", "src", "tests"])
def test_no_folder_is_crowded(top):
    assert crowded_folders(ROOT / top) == []


def test_a_planted_crowd_is_found():
    for folder, count in [("full", MOST_FILES), ("full/crowded", MOST_FILES + 1)]:
        for number in range(count):
            write(f"{folder}/{number}.py", "")
    assert crowded_folders(Path()) == [Path("full/crowded")]


def test_no_test_is_imported():
    assert importers_of_tests(ROOT / "tests") == [], "what tests share belongs in tests/support/"


@pytest.mark.parametrize(
    "code",
    [
        "from test_a import A",
        "import os, test_a",
        "from api import test_a",
        "def f(): import api.test_a",
    ],
)
def test_a_planted_import_is_found(code):
    write("api/test_a.py", "from program import ROOT")
    write("mpi/test_b.py", code)
    assert importers_of_tests(Path()) == [Path("mpi/test_b.py")]
