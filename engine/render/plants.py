"""Chooses the plants that a view shows, and each one's level of detail."""

import math
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Vec, as_vec
from engine.geometry.vectors import dot, length, row, sub
from engine.kernels import kernel
from engine.package.ground import LEVELS
from engine.render.camera import Camera, Size


class Forest(NamedTuple):
    plants: Array
    """As rows of eight numbers."""
    models: Array
    starts: Array
    """Of each tile's plants."""
    balls: Array
    """For each model."""


class _View(NamedTuple):
    eye: Vec
    sides: Array
    focus: float
    """The pixels to a metre: at a metre's distance or, if it is flat, at any."""
    is_flat: bool
    least_pixels: Vec


@kernel
def _choose(forest: Forest, tiles: Array, view: _View, kinds: Array, counts: Array, chosen: Array) -> None:
    """Sorts them by model and level, by counting first. `counts` is left holding where each kind ends."""
    for tile in tiles:
        for index in range(forest.starts[tile], forest.starts[tile + 1]):
            plant, ball = forest.plants[index], forest.balls[forest.models[index]]
            middle, radius = (
                sub((plant[0] * 1.0, plant[1] + ball[0] * plant[3], plant[2] * 1.0), view.eye),
                ball[1] * plant[3],
            )
            pixels, level = 2 * radius * view.focus / (1.0 if view.is_flat else max(length(middle), 0.1)), 0
            while level < LEVELS and pixels < view.least_pixels[level]:
                level += 1
            for side in range(4):
                level = LEVELS if dot(row(view.sides, side), middle) + view.sides[side, 3] < -radius else level
            kinds[index] = forest.models[index] * LEVELS + level if level < LEVELS else -1
            counts[kinds[index] + 1] += level < LEVELS
    for kind in range(1, len(counts)):
        counts[kind] += counts[kind - 1]
    for tile in tiles:
        for index in range(forest.starts[tile], forest.starts[tile + 1]):
            if kinds[index] >= 0:
                for column in range(8):
                    chosen[counts[kinds[index]], column] = forest.plants[index, column]
                counts[kinds[index]] += 1


def choose_plants(forest: Forest, tiles: Array, camera: Camera, size: Size, least_pixels: Vec, chosen: Array) -> Array:
    """Fills in `chosen`, and returns where each level of each model starts in it. A level needs its `least_pixels`."""
    x, y, _, w = camera.projection(size)
    sides = np.array([w + x, w - x, w + y, w - y])
    sides /= np.linalg.norm(sides[:, :3], axis=1, keepdims=True)
    focus = size[1] / (camera.span or 2 * math.tan(math.radians(camera.field_of_view) / 2))
    view = _View(as_vec(camera.position), sides, float(focus), bool(camera.span), as_vec(least_pixels))
    counts = np.zeros(len(forest.balls) * LEVELS + 1, np.int64)
    _choose(forest, tiles, view, np.empty(len(forest.plants), np.int32), counts, chosen)
    return np.append(0, counts[:-1])
