#!/usr/bin/env python3
"""Plot a shock tube's NAME_profile.csv: the computed cells beside the exact solution."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

try:
    import numpy as np
    from matplotlib.figure import Figure
except ImportError as error:
    if not {"-h", "--help"} & set(sys.argv):
        sys.exit(f"{sys.argv[0]}: {error}; install it with: pip install matplotlib numpy")


def draw(profile: Path) -> Figure:
    table = np.genfromtxt(profile, delimiter=",", names=True, encoding="utf-8-sig", ndmin=1)
    axis = (table.dtype.names or "?")[0]
    figure = Figure(figsize=(11, 3.2), layout="constrained")
    for number, name in enumerate(("density", f"velocity_{axis}", "pressure"), 1):
        panel = figure.add_subplot(1, 3, number, xlabel=axis, title=name)
        exact = table[f"{name}_exact"]
        if np.isfinite(exact).any():  # the column is empty once the solution stops applying
            panel.plot(table[axis], exact, "k", linewidth=0.8, label="exact")
        panel.plot(table[axis], table[name], ".", markersize=4, label=f"{len(table)} cells")
    figure.axes[0].legend()
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("profile", type=Path)
    parser.add_argument("-o", "--output", type=Path, help="default: the profile's name, as .png")
    args = parser.parse_args()
    picture = args.output or args.profile.with_suffix(".png")
    try:
        draw(args.profile).savefig(picture)
    except OSError as error:
        parser.exit(2, f"{parser.prog}: {error}\n")
    except (ValueError, IndexError) as error:
        parser.exit(2, f"{parser.prog}: cannot plot {args.profile} as a profile: {error}\n")
    print(f"wrote {picture}")


if __name__ == "__main__":
    main()
