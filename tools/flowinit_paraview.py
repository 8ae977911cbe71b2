#!/usr/bin/env pvpython
"""Open a run in ParaView, ready coloured, or render its frames. Run this with pvpython."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

try:
    from paraview import servermanager, simple
except ImportError as error:
    if not {"-h", "--help"} & set(sys.argv):
        sys.exit(f"{sys.argv[0]}: {error}; install ParaView, and run this with its pvpython")

STRIP_ASPECT = 8  # a run that is one cell across is drawn this many times longer than wide
BODY_GREY = [0.75, 0.75, 0.75]


def times_of(reader: Any) -> list[float]:
    values = reader.TimestepValues  # a bare number if there is only one
    return [values] if isinstance(values, float) else list(values) or [0.0]


def viridis() -> str:
    presets = servermanager.vtkSMTransferFunctionPresets.GetInstance()
    return "Viridis" if presets.HasPreset("Viridis") else "Viridis (matplotlib)"  # before 6.0


def stretch_of(reader: Any) -> tuple[float, float]:
    """The factors for x and y that keep a single row or column of cells from being a hairline."""
    information = reader.GetDataInformation()
    left, right, bottom, top, _, _ = information.GetBounds()
    _, nx, _, ny, _, _ = information.GetExtent()
    aspect = (right - left) / (top - bottom)
    if ny == 1:
        return 1, aspect / STRIP_ASPECT
    return 1 / (aspect * STRIP_ASPECT) if nx == 1 else 1, 1


def gas_and_bodies(reader: Any) -> tuple[Any, Any]:
    """The cells that are mostly gas, and the others. A solid cell's fields mean nothing."""
    gas, bodies = (
        simple.Threshold(Input=reader, registrationName=name, Scalars=["CELLS", "solid"])
        for name in ("gas", "bodies")
    )
    for part in (gas, bodies):
        part.LowerThreshold, part.UpperThreshold = 0, 0.5
    bodies.Invert = True
    return gas, bodies


def show_flat(source: Any, view: Any, scale: list[float]) -> Any:
    display = simple.Show(source, view)
    display.SetRepresentationType("Surface")
    display.Scale = scale
    display.Ambient, display.Diffuse = 1, 0
    return display


def show(reader: Any, field: str, width: int) -> Any:
    """A view of the whole domain, with one colour range for all times."""
    left, right, bottom, top, _, _ = reader.GetDataInformation().GetBounds()
    wider, taller = stretch_of(reader)
    left, right, bottom, top = wider * left, wider * right, taller * bottom, taller * top
    across, up = right - left, top - bottom
    view = simple.GetActiveViewOrCreate("RenderView")
    view.ViewSize = [width, round(width * (min(up / across, 1.5) / 1.1 + 0.2))]
    view.OrientationAxesVisibility = False
    scale = [wider, taller, min(wider, taller)]
    coloured = reader
    if "solid" in reader.CellData.keys() and field != "solid":  # noqa: SIM118 (it is no dict)
        coloured, bodies = gas_and_bodies(reader)
        grey = show_flat(bodies, view, scale)
        grey.ColorArrayName, grey.AmbientColor = ["CELLS", ""], BODY_GREY
    display = show_flat(coloured, view, scale)
    simple.ColorBy(display, ("CELLS", field))
    display.SetScalarBarVisibility(view, True)

    limits: list[float] = []
    for time in times_of(reader):
        coloured.UpdatePipeline(time)
        array = coloured.CellData[field]
        limits += array.GetRange(-1 if array.GetNumberOfComponents() > 1 else 0)
    colours = simple.GetColorTransferFunction(field)
    colours.ApplyPreset(viridis(), True)
    colours.RescaleTransferFunction(min(limits), max(limits))
    colours.AutomaticRescaleRangeMode = "Never"
    bar = simple.GetScalarBar(colours, view)
    bar.AutoOrient, bar.Orientation, bar.WindowLocation = False, "Horizontal", "Lower Center"

    simple.Render(view)
    unit = max(1.1 * across / width, up / (view.ViewSize[1] - 0.2 * width))  # of one pixel
    centre = [(left + right) / 2, (bottom + top) / 2 - 0.05 * width * unit]
    view.InteractionMode, view.CameraParallelProjection = "2D", True
    view.CameraFocalPoint, view.CameraPosition = [*centre, 0], [*centre, across + up]
    view.CameraParallelScale = unit * view.ViewSize[1] / 2
    return view


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", type=Path, help="a run's NAME.xmf2")
    parser.add_argument("--field", default="density", help="default: %(default)s")
    parser.add_argument("--frames", type=Path, metavar="DIR", help="render PNGs to this folder")
    parser.add_argument("--width", type=int, default=1200, help="in pixels; default: %(default)s")
    args = parser.parse_args()
    if args.index.suffix != ".xmf2" or not args.index.is_file():
        parser.error(f"{args.index} is not a run's .xmf2 index")
    if args.width < 100:
        parser.error("--width must be at least 100")
    if not args.frames and not os.environ.get("DISPLAY"):
        parser.error(
            "there is no display to open ParaView on; try --frames under xvfb-run -a -s -noreset"
        )
    reader = simple.OpenDataFile(str(args.index.resolve()))
    reader.UpdatePipeline()
    fields = list(reader.CellData.keys())
    if args.field not in fields:
        parser.error(f"no field {args.field}; the run has {', '.join(fields) or 'none'}")
    view = show(reader, args.field, args.width)

    if args.frames:
        args.frames.mkdir(parents=True, exist_ok=True)
        for number, time in enumerate(times_of(reader)):
            view.ViewTime = time
            picture = args.frames / f"{args.index.stem}_frame_{number:06d}.png"
            if not simple.SaveScreenshot(str(picture), view):
                parser.exit(1, f"{parser.prog}: cannot write {picture}\n")
            print(f"wrote {picture}")
        return
    simple.GetAnimationScene().UpdateAnimationUsingDataTimeSteps()
    with tempfile.TemporaryDirectory() as folder:
        state = f"{folder}/run.pvsm"
        simple.SaveState(state)
        simple.Delete(view)
        parser.exit(subprocess.call(["paraview", f"--state={state}"]))


if __name__ == "__main__":
    main()
