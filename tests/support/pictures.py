"""Reads a PNG as a person would: finds its frames and ticks, and looks colours up on its bar."""

import numpy as np
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont

INK = [20, 20, 20]


def runs(flags):
    """The start and end of each stretch that is true."""
    return np.flatnonzero(np.diff(np.r_[0, flags, 0])).reshape(-1, 2)


def first_frame(ink):
    """The rows and columns inside the highest frame, which is then rubbed out."""
    for y, a, b in ((y, a, b) for y, row in enumerate(ink) for a, b in runs(row) if b - a > 10):
        uprights = a + runs(ink[y : y + 12, a:b].all(0))
        if len(uprights) == 2:
            (edge, left), (right, _) = uprights
            top = y + left - edge
            bottom = top + ink[top:, left:right].all(1).argmax()
            if max(bottom - top, right - left) > 60:  # so not a letter
                ink[: bottom + 8, : right + 8] = False
                return slice(top, bottom), slice(left, right)
    raise AssertionError("there is no frame")


def cropped(darkness):
    rows, columns = (np.flatnonzero((darkness > 0.3).any(axis)) for axis in (1, 0))
    return darkness[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]


def reading(pixels, candidates):
    """The candidate that looks most like these pixels, when FreeType sets it."""
    seen = cropped(1 - pixels[..., 0] / 255)
    font = ImageFont.truetype(findfont("DejaVu Sans"), 80, layout_engine=ImageFont.Layout.BASIC)

    def likeness(text):
        sheet = Image.new("F", (80 * len(text), 120))
        ImageDraw.Draw(sheet).text((0, 0), text, 1.0, font)
        expected = Image.fromarray(cropped(np.array(sheet))).resize(seen.shape[::-1], Image.BOX)
        return np.corrcoef(np.ravel(expected), seen.ravel())[0, 1]

    best = max(candidates, key=likeness)
    assert likeness(best) > 0.6
    return best


class Picture:
    def __init__(self, path):
        with Image.open(path) as image:
            image.verify()  # the checksums
        with Image.open(path) as image:
            self.width, self.height = image.size
            self.pixels = np.array(image.convert("RGB")).astype(int)
            self.ink = np.array(image) == np.reshape(image.getpalette(), (-1, 3)).tolist().index(
                INK
            )
        self._rest = self.ink.copy()
        self.rows, self.columns = first_frame(self._rest)
        self.plot = self.pixels[self.rows, self.columns][::-1]  # bottom row first

    def bar(self):
        """Its colours from low to high."""
        colours = self.pixels[first_frame(self._rest.copy())]
        return colours[::-1, 0] if len(colours) > colours.shape[1] else colours[0]

    def positions(self):
        """Where on the bar each of the plot's pixels is, from 0 to 1."""
        bar = self.bar()
        codes, which = np.unique(self.plot @ [1 << 16, 1 << 8, 1], return_inverse=True)
        colours = codes[:, None] >> [16, 8, 0] & 255
        distance = np.abs(colours[:, None] - bar).sum(2)
        assert distance.min(1).max() < 8, "a colour is not on the bar"
        nearest = distance == distance.min(1, keepdims=True)
        places = nearest @ centres(len(bar)) / nearest.sum(1)
        return places[which].reshape(self.plot.shape[:2])

    def cells(self, nx, ny):
        """The positions at the cells' centres."""
        height, width = self.plot.shape[:2]
        rows, columns = (centres(ny) * height).astype(int), (centres(nx) * width).astype(int)
        return self.positions()[np.ix_(rows, columns)]

    def x_ticks(self, candidates):
        """Each label's position along the plot."""
        below, left, right = self.rows.stop, self.columns.start, self.columns.stop
        top, bottom = below + 10 + runs((self.pixels[below + 10 :, left:right, 0] < 200).any(1))[0]
        ticks = left - 2 + runs(self.ink[below + 5, left - 2 : right + 2]).mean(1).astype(int)
        labels = [reading(self.pixels[top:bottom, x - 35 : x + 35], candidates) for x in ticks]
        return dict(zip(labels, (ticks - left) / (right - left), strict=True))

    def bar_ticks(self, candidates):
        """Each label's position along an upright bar. Minor ticks are too short to count."""
        rows, columns = first_frame(self._rest.copy())
        x = columns.stop
        title = x + runs((self.pixels[rows, x:, 0] < 200).any(0))[-1, 0]
        return {
            reading(self.pixels[y - 14 : y + 14, x + 10 : title], candidates): (rows.stop - y)
            / (rows.stop - rows.start)
            for y in runs(self.ink[:, x + 6]).mean(1).astype(int)
        }

    def bar_title(self, candidates):
        x = runs((self.pixels[..., 0] < 200).any(0))[-1, 0]
        return reading(np.rot90(self.pixels[:, x:], -1), candidates)

    def heading(self, candidates):
        return reading(self.pixels[: self.rows.start - 12], candidates)

    def curves(self):
        """The mean height of the blue line and of the black one in each column, or NaN."""
        red, blue = self.plot[..., 0], self.plot[..., 2]
        black = np.maximum(200 - blue, 0)  # the blue line alone leaves that much blue
        with np.errstate(invalid="ignore"):
            return [centres(len(w)) @ w / w.sum(0) for w in ((blue - red) ** 2, black)]


def centres(count):
    return (np.arange(count) + 0.5) / count
