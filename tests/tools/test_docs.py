"""The manual is current, and its examples run."""

import re
import sys
import textwrap
from pathlib import Path

import pytest

from program import BUILD, ROOT, call, flowinit, read_fields, sets, snapshots
from reference import assert_close, sod_density_behind_the_fan

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page, language=""):
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / page).read_text(), re.S | re.M)
    return [text for kind, text in blocks if kind == language]


def example(page, language=""):
    return examples(page, language)[0]


def test_the_key_reference_is_current():
    keys = textwrap.indent(flowinit("--help-config").stdout, "    ")
    assert (ROOT / "docs/keys.md").read_text() == "# Config keys\n\n" + keys, "see architecture.md"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_readme_lists_the_page_and_its_links_lead_somewhere(page):
    assert page == PAGES[0] or f"(docs/{page.name})" in PAGES[0].read_text()
    for target in re.findall(r'(?:\]\(|src=")(?!http|#)([^)"#]+)', page.read_text()):
        assert (page.parent / target).exists(), target
    for target, section in re.findall(r"\]\(([\w./-]*)#([\w-]+)\)", page.read_text()):
        titles = re.findall(r"^#+ (.*)", (page.parent / (target or page)).read_text(), re.M)
        assert section in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]


@pytest.mark.parametrize("page", ["docs/first-flow.md", "docs/config.md"])
def test_the_config_runs(page):
    Path("flow.cfg").write_text(example(page))
    flowinit("-c", "flow.cfg", *sets("grid.nx=32", "grid.ny=32", "solver.end_time=0.01"))
    assert len(snapshots()) == 2


def test_the_readme_shows_shipped_configs():
    assert example("README.md") in (ROOT / "configs/naca0012.cfg").read_text()
    for name in re.findall(r"-c (\S+\.cfg)", PAGES[0].read_text()):
        assert (ROOT / "configs" / name).exists()


def test_the_manual_stays_short():
    assert sum(len(page.read_text().split()) for page in PAGES) <= 31_000


def test_the_sides_of_the_config_page_run():
    Path("sides.cfg").write_text(examples("docs/config.md")[1])
    flowinit("-c", "sides.cfg", *sets("grid.nx=32", "grid.ny=32", "solver.end_time=0.01"))
    assert len(snapshots()) == 2


def test_the_pictures_are_drawn():
    Path("pictures.cfg").write_text(example("docs/pictures.md"))
    flowinit("-c", "sod.cfg", "-c", "pictures.cfg", "-s", "solver.end_time=0")
    assert len(list(Path("out").glob("*.png"))) == 3


def test_the_h5py_lines_write_a_start_and_read_a_snapshot():
    call(sys.executable, "-c", example("docs/config.md", "python"))
    flowinit(*sets("grid.nx=128", "grid.ny=64", "initial.file=start.h5"))
    assert 1.49 < read_fields(snapshots()[0])["density"].max() < 1.5
    flowinit("-c", "sod.cfg", "-s", "grid.ny=1")
    printed = call(sys.executable, "-c", example("docs/snapshots.md", "python")).stdout
    assert list(map(float, printed.split())) == pytest.approx([0.2, 0.5, 0.42632], abs=0.01)


@pytest.mark.slow
def test_the_python_examples_print_the_exact_values():
    outputs = []
    for code in examples("docs/python.md", "python"):
        Path("example.py").write_text(code)
        done = call(sys.executable, "example.py", env={"PYTHONPATH": ROOT / "python"})
        outputs.append(list(map(float, done.stdout.split())))
    sweep, wave, heating, view, stored = outputs
    assert sweep[1] > 1.5 * sweep[3] > 1.5**2 * sweep[5] > 0
    assert wave == pytest.approx([0.25, 1.5, (1.5 / 1.4) ** 0.5], abs=2e-3)
    assert view == pytest.approx([1 - 0.30313], abs=0.05)  # Toro's star pressure
    assert heating == pytest.approx([0.2 * 0.01, 0.4 * 0.01], rel=1e-9)  # the heated volume
    assert stored == pytest.approx([sod_density_behind_the_fan(1.4)], abs=2e-3)


@pytest.mark.install
def test_the_library_example_prints_the_exact_density():
    Path("main.c").write_text(example("docs/library.md", "c"))
    call("cc", "main.c", f"-I{BUILD}/include", f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", "-lflowinit")
    assert_close(float(call("./a.out").stdout), sod_density_behind_the_fan(5 / 3), 2e-4)
