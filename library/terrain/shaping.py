"""What roads, rivers, bridges and walls do to one tile of ground."""

import functools
import math
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Vec
from engine.kernels import kernel
from engine.package.ground import TILE
from library.documents.objects import AnyPath, River, Road, Tile
from library.documents.tiles import heights_in
from library.terrain.curves import curve_through

CLEARED_WITHIN = 8.0
"""How far from a path's edge its distance is known."""
_BANK = 0.35
"""How far a river's banks stand above its water."""


class Shaped(NamedTuple):
    heights: Array
    clearance: Array
    """The distance to the edge of the nearest path."""
    paint: tuple[tuple[str, Array], ...] = ()
    """Roles, each with how much of each sample it covers."""


_NO_PATHS = np.full((TILE, TILE), CLEARED_WITHIN, np.float32)


def curve_of(path: AnyPath, spacing: float) -> Array:
    return curve_through(path.points, max(1.5 * spacing, path.width / 3))


def reach_of(path: AnyPath, spacing: float) -> float:
    """From its middle."""
    return path.width / 2 + max(getattr(path, "shoulder", 0.0), CLEARED_WITHIN) + 3 * spacing


@kernel
def _find_nearest(curve: Array, reach: float, distances: Array, heights: Array) -> None:
    """For each sample, the distance to a curve that is given in samples, and the curve's height there."""
    for index in range(len(curve) - 1):
        x, y, z = curve[index, 0], curve[index, 1], curve[index, 2]
        east, up, south = curve[index + 1, 0] - x, curve[index + 1, 1] - y, curve[index + 1, 2] - z
        for row in range(max(int(z + min(south, 0.0) - reach), 0), min(int(z + max(south, 0.0) + reach) + 1, TILE)):
            for column in range(
                max(int(x + min(east, 0.0) - reach), 0), min(int(x + max(east, 0.0) + reach) + 1, TILE)
            ):
                share = ((column - x) * east + (row - z) * south) / max(east * east + south * south, 1e-12)
                share = min(max(share, 0.0), 1.0)
                distance = math.sqrt((column - x - share * east) ** 2 + (row - z - share * south) ** 2)
                if distance < distances[row, column]:
                    distances[row, column], heights[row, column] = distance, y + share * up


def _leeway(path: Road | River, beyond: Array) -> Array:
    """How far the ground may be from the path's height. It grows without limit toward the end of the shoulder."""
    beyond = beyond.clip(0)
    return np.asarray(math.tan(math.radians(path.bank)) * beyond / (1 - (beyond / path.shoulder) ** 4).clip(1e-6))


def _graded(road: Road, heights: Array, beyond: Array, level: Array, spacing: float) -> Array:
    leeway = _leeway(road, beyond - spacing / 2)
    return np.asarray(np.clip(heights, level - leeway, level + leeway))


def _cut(river: River, heights: Array, beyond: Array, level: Array, spacing: float) -> Array:
    """Where the ground is lower than the water, it gets a dyke."""
    bed = level - river.depth * (1 - (1 + 2 * beyond / river.width) ** 4)
    bank = level + _BANK * np.minimum(2 * beyond / spacing, 1)
    banks = np.clip(heights, bank - _leeway(river, beyond - 2 * spacing), bank + _leeway(river, beyond))
    return np.where(beyond < 0, bed, banks)


@functools.lru_cache(4096)
def shaped(tile: Tile, corner: Vec, spacing: float, paths: tuple[AnyPath, ...]) -> Shaped:
    """`corner` is where the tile's first sample would be at a height of 0. Later paths go over earlier ones."""
    heights, clearance, paint = heights_in(tile.base) + heights_in(tile.sculpt) + np.float32(corner[1]), _NO_PATHS, []
    for path in paths:
        curve = (curve_of(path, spacing) - (corner[0], 0, corner[2])) / (spacing, 1, spacing)
        distances, level = np.full((TILE, TILE), 1e6), np.zeros((TILE, TILE))
        _find_nearest(curve, reach_of(path, spacing) / spacing, distances, level)
        beyond = distances * spacing - path.width / 2
        clearance = np.minimum(clearance, beyond, dtype=np.float32)
        if isinstance(path, Road):
            heights = _graded(path, heights, beyond, level, spacing)
            paint.append((path.role, (0.5 - beyond / spacing).clip(0, 1).astype(np.float16)))
        elif isinstance(path, River):
            heights = _cut(path, heights, beyond, level, spacing)
            paint.append((path.bed, (1 - beyond / spacing).clip(0, 1).astype(np.float16)))
    return Shaped(heights.astype(np.float32), clearance, tuple(paint))
