"""Seeded random bodies that are sharp, thin, close together, or just off the grid's lines."""

import numpy as np


def _pairs(points):
    return np.stack([points.real, points.imag], 1).tolist()


def _near_nodes(rng, points, cells):
    """Half of all outlines have their corners on nodes, or a hair off them."""
    if rng.random() < 0.5:
        return points
    return np.round(cells * points) / cells + rng.choice([0, 1e-14, 1e-10, 1e-7]) * (1 + 1j)


def _direction(rng):
    return np.exp(2j * np.pi * rng.choice([rng.random(), rng.integers(8) / 8, 1e-3 * rng.random()]))


def polygon(rng, centre, cells):
    count = rng.integers(3, 7)
    turns = (np.arange(count) + rng.uniform(0, 0.4, count)) / count + rng.random()
    points = np.exp(2j * np.pi * turns) * rng.uniform(0.15, 0.35, count) + centre
    return [{"points": _pairs(_near_nodes(rng, points, cells))}]


def disc(rng, centre, _cells):
    return [{"where": f"hypot(x - {centre.real}, y - {centre.imag}) < {rng.uniform(0.04, 0.3)}"}]


def line(rng, centre, cells):
    steps = [rng.uniform(0.15, 0.4) * _direction(rng) for _ in range(rng.integers(1, 4))]
    return [{"line": _pairs(_near_nodes(rng, centre + np.cumsum([0, *steps]), cells))}]


def sliver(rng, centre, _cells):
    """A thin diamond or rectangle, as points or as a formula."""
    along, half, length = _direction(rng), 10 ** rng.uniform(-5, -1.5), rng.uniform(0.1, 0.3)
    is_sharp = rng.random() < 0.5
    if rng.random() < 0.5:
        unit = np.array([1, 1j, -1, -1j]) * (1 if is_sharp else 1 + 1j)
        return [{"points": _pairs(centre + along * (length * unit.real + 1j * half * unit.imag))}]
    x, y = f"(x - {centre.real})", f"(y - {centre.imag})"
    u = f"abs({x} * {along.real} + {y} * {along.imag}) / {length}"
    v = f"abs({y} * {along.real} - {x} * {along.imag}) / {half}"
    return [{"where": f"{u} + {v} < 1" if is_sharp else f"{u} < 1 && {v} < 1"}]


def gap(rng, centre, cells):
    """Two discs or two blocks that touch, or are less than a cell apart."""
    along, width = _direction(rng), rng.choice([0, rng.random(), 10 ** rng.uniform(-6, 0)]) / cells
    centre = _near_nodes(rng, np.array(centre), cells)
    if rng.random() < 0.3:
        centres = [centre + sign * along * (0.15 + width / 2) for sign in (-1, 1)]
        return [{"where": f"hypot(x - {c.real}, y - {c.imag}) < 0.15"} for c in centres]
    block = np.array([-0.2j, 0.1 - 0.2j, 0.1 + 0.2j, 0.2j]) + width / 2
    return [{"points": _pairs(centre + sign * along * block)} for sign in (-1, 1)]


def random_bodies(rng, cells=24):
    """Within a unit square of that many cells each way."""
    kinds = rng.choice([polygon, disc, line, sliver, gap], rng.integers(1, 4))
    bodies = [b for kind in kinds for b in kind(rng, complex(*rng.uniform(0.05, 0.95, 2)), cells)]
    return dict(zip("abcdef", bodies, strict=False))
