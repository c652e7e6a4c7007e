"""Fields that tile, and the surface that a material makes of them. Places run from 0 to 1, rightward and downward."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from engine.arrays import Array

Field = Array | float


class Surface(NamedTuple):
    colour: Array
    """sRGB, from 0 to 1."""
    height: Field
    """Metres."""
    roughness: Field = 0.85
    alpha: Array | None = None
    glow: Array | None = None


class Pieces(NamedTuple):
    """For each texel, the stone, plank or leaf that it is in."""

    number: Array
    inside: Array
    """How far it is from that piece's edge."""
    across: Array
    """With `down`, its offset from the piece's middle."""
    down: Array


def rgb(name: str) -> Array:
    return np.array(ImageColor.getrgb(name), np.float32) / 255


def ramp(field: Field, start: float, end: float) -> Array:
    """Rises smoothly from 0 at `start` to 1 at `end`, which may be the lower."""
    share = np.clip((field - start) / (end - start), 0, 1, dtype=np.float32)
    return np.asarray(share * share * (3 - 2 * share))


def mix(colour: Array | str, other: Array | str, share: Field) -> Array:
    first, second = (rgb(own) if isinstance(own, str) else own for own in (colour, other))
    return np.asarray(first + (second - first) * np.asarray(share, np.float32)[..., None])


def shade(colour: Array | str, change: Field) -> Array:
    return np.asarray(
        (rgb(colour) if isinstance(colour, str) else colour) * (1 + np.asarray(change, np.float32))[..., None]
    )


def stripes(place: Array, count: float) -> Array:
    """From 0 on each of `count` lines to 1 midway between them."""
    return np.asarray(1 - np.abs(place * count % 1 * 2 - 1))


def dome(share: Array) -> Array:
    """A round profile, from 0 at an edge to 1 where `share` reaches 1."""
    return np.asarray(np.sqrt(1 - (1 - np.clip(share, 0, 1)) ** 2))


def blurred(field: Array, reach: int) -> Array:
    for axis in (0, 1):
        for step in (max(reach // 3, 1), max(reach, 1)):
            field = (np.roll(field, step, axis) + field + np.roll(field, -step, axis)) / 3
    return field


def _wrapped(offset: Array) -> Array:
    return np.asarray(offset - np.rint(offset))


class Tile:
    def __init__(self, name: str, side: int) -> None:
        self.side, self._random = side, np.random.default_rng(zlib.crc32(name.encode()))
        self.x, self.y = np.meshgrid(*[(np.arange(side, dtype=np.float32) + 0.5) / side] * 2)

    def _uniform(self, *shape: int) -> Array:
        return self._random.random(shape, np.float32)

    def noise(self, across: int, down: int | None = None) -> Array:
        """Between -1 and 1, with so many bumps each way."""
        values = self._uniform(down or across, across) * 2 - 1
        for axis in (1, 0):
            cells = values.shape[axis]
            place = (self.x[0] + self._uniform(1)) * cells
            index, blend = place.astype(np.int32), np.expand_dims(ramp(place % 1, 0, 1), 1 - axis)
            low = values.take(index, axis, mode="wrap")
            values = low + (values.take(index + 1, axis, mode="wrap") - low) * blend
        return np.asarray(values)

    def clouds(self, across: int, down: int | None = None, octaves: int = 4) -> Array:
        layers = [self.noise(round(across * 2.2**n), round((down or across) * 2.2**n)) * 0.6**n for n in range(octaves)]
        return np.asarray(sum(layers) * 0.7)

    def each(self, pieces: Pieces) -> Array:
        """A number from -1 to 1 for each piece."""
        return np.asarray((self._uniform(8192) * 2 - 1).take(pieces.number, mode="wrap"))

    def colours(self, pieces: Pieces, *names: str) -> Array:
        """For each piece, a blend of two neighbours in a list of colours."""
        places, stops = self._uniform(8192) * (len(names) - 1), np.array([rgb(name) for name in names])
        table = np.column_stack([np.interp(places, np.arange(len(names)), band) for band in stops.T])
        return np.asarray(table.astype(np.float32).take(pieces.number, 0, mode="wrap"))

    def shuffled(self, field: Array, pieces: Pieces) -> Array:
        """Another part of a field in each piece, so that grain stops at a joint."""
        down, across = ((place + self.each(pieces)) * self.side for place in (self.y, self.x))
        return np.asarray(field[down.astype(np.int32) % self.side, across.astype(np.int32) % self.side])

    def courses(self, rows: int, in_row: int, uneven: float = 0.0, stagger: float = 0.5, wobble: float = 0.0) -> Pieces:
        """Blocks in rows. `uneven` varies their lengths, and `stagger` shifts each row by a share of a block."""
        x, y = (
            (self.x + wobble * self.clouds(12, octaves=3), self.y + wobble * self.clouds(12, octaves=3))
            if wobble
            else (self.x, self.y)
        )
        row = np.floor(y * rows).astype(np.int32)
        down, row = y - (row + np.float32(0.5)) / rows, row % rows
        edges = np.cumsum(np.pad(1 + uneven * (self._uniform(rows, in_row) * 2 - 1), ((0, 0), (1, 0))), axis=1)
        edges /= edges[:, -1:]
        shifts = (np.arange(rows, dtype=np.float32) * stagger + uneven * self._uniform(rows)) / in_row
        x = (x + shifts[row]) % 1
        column = sum((x >= edges[:, number][row] for number in range(1, in_row)), np.zeros_like(row))
        low, high = edges[row, column], edges[row, column + 1]
        inside = np.minimum(np.minimum(x - low, high - x), 0.5 / rows - np.abs(down))
        return Pieces(row * in_row + column, inside, x - (low + high) / 2, down)

    def stones(
        self, across: int, down: int, uneven: float = 0.8, rounding: float = 0.08, wobble: float = 0.0
    ) -> Pieces:
        """Cells round scattered points. `rounding` is the radius of their corners, as a share of a cell."""
        x, y = (place + wobble * self.clouds(2 * across, octaves=2) for place in (self.x, self.y))
        points = 0.5 + uneven * (self._uniform(2, down, across) - 0.5)
        points[0] += 0.25 * np.where(np.arange(down) % 2, 1, -1)[:, None]
        column, row = np.floor(x * across).astype(np.int32), np.floor(y * down).astype(np.int32)
        x, y, cell = (
            x * across - column.astype(np.float32),
            y * down - row.astype(np.float32),
            row % down * across + column % across,
        )
        steps = [(right, below) for right in (-1, 0, 1) for below in (-1, 0, 1)]
        shifted = [
            np.roll(points, (-below, -right), (1, 2)) + np.array([[[right]], [[below]]], np.float32)
            for right, below in steps
        ]
        gaps = np.array([np.sqrt((own[0].take(cell) - x) ** 2 + (own[1].take(cell) - y) ** 2) for own in shifted])
        nearest, least = gaps.argmin(axis=0), gaps.min(axis=0)
        others = np.maximum(np.exp((least - gaps) / np.float32(rounding)).sum(axis=0) - 1, 1e-6)
        numbers = np.array([np.roll(np.arange(down * across).reshape(down, -1), (-b, -r), (0, 1)) for r, b in steps])
        chosen = nearest * (down * across) + cell
        offsets = (
            (place - np.array(shifted)[:, axis].take(chosen)) / count
            for axis, (place, count) in enumerate(((x, across), (y, down)))
        )
        return Pieces(numbers.take(chosen), -np.log(others) * np.float32(rounding / (across + down)), *offsets)

    def scatter(self, count: int, length: float, outline: Sequence[tuple[float, float]], spread: float = 1.0) -> Pieces:
        """Copies of an outline, later ones on top, each turned by up to `spread` of a half turn.

        Offsets are in each copy's own frame and in half lengths. `inside` rises from 0 with height in the pile, and is
        -1 where there is none.
        """
        centres, sizes = self._uniform(count, 2), length / 2 * (0.6 + 0.7 * self._uniform(count))
        turns = np.exp(1j * np.pi * spread * (self._uniform(count) * 2 - 1)).astype(np.complex64) * sizes
        shapes = np.array(outline) @ (1, 1j) * turns[:, None]
        corners = np.stack([shapes.real, shapes.imag], axis=2) + centres[:, None]
        canvas = Image.new("I", (self.side, self.side), -1)
        pen, wraps = (
            ImageDraw.Draw(canvas),
            np.where(centres < 0.5, 1, -1) * (np.abs(centres - 0.5) > 0.5 - 2 * sizes[:, None]),
        )
        for number, (own, (right, below)) in enumerate(zip(corners * self.side, (wraps * self.side).tolist())):
            for shift in {(0, 0), (right, 0), (0, below), (right, below)}:
                pen.polygon(np.floor(own + shift).ravel().tolist(), fill=number)
        index = np.asarray(canvas)
        local = (_wrapped(self.x - centres[:, 0][index]) + 1j * _wrapped(self.y - centres[:, 1][index])) / turns[index]
        return Pieces(index, np.where(index < 0, -1, index / count).astype(np.float32), local.real, local.imag)

    def pebbles(self, count: int, length: float) -> tuple[Pieces, Array]:
        """Also their height, from 0 to 1."""
        angles = np.linspace(0, 2 * np.pi, 9, endpoint=False)
        found = self.scatter(count, length, list(zip(np.cos(angles), 0.72 * np.sin(angles))))
        return found, np.sqrt(np.clip(1.1 - found.across**2 - (found.down / 0.72) ** 2, 0, 1)) * (found.inside >= 0)

    def cracks(self, cells: int, width: float = 0.0025) -> Array:
        """1 along broken, wandering lines."""
        lines = self.stones(cells, cells, 1.0, 0.01, 0.02).inside
        return np.asarray(ramp(lines, width, 0) * ramp(self.clouds(cells + 1, octaves=2), 0.1, 0.45))

    def grain(self, rings: float = 14.0) -> Array:
        """Of wood that runs across, from 0 to 1."""
        figure = stripes(self.noise(2, 9) + 0.12 * self.noise(7, 26) + self.y * 4, rings / 4 // 1 or 1)
        return np.asarray(0.55 * figure**2 + 0.25 * self.noise(6, 220) + 0.12 * self.noise(40, 256) + 0.25)
