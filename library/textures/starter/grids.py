"""Measured grids for blocking out."""

import numpy as np

from library.textures.starter.tile import Surface, Tile, mix, ramp, shade, stripes


def _grid(tile: Tile, colour: str, ink: str) -> Surface:
    """Two metres a side, with lines at every metre and quarter, and each square metre labelled."""
    metres, quarters = (np.minimum(stripes(tile.x, count), stripes(tile.y, count)) / count / 2 for count in (2, 8))
    x, y = tile.x * 2 % 1, tile.y * 2 % 1
    strokes = [(0.06, 0.05, 0.073, 0.15), (0.045, 0.062, 0.06, 0.075), (0.105, 0.09, 0.19, 0.102)]
    strokes += [(left, 0.09, left + 0.012, 0.15) for left in (0.105, 0.142, 0.179)]
    label = sum((x > left) & (x < right) & (y > top) & (y < bottom) for left, top, right, bottom in strokes) > 0
    lines = np.maximum(0.7 * np.maximum(ramp(metres, 0.005, 0.002), label), 0.26 * ramp(quarters, 0.003, 0.001))
    return Surface(mix(shade(colour, -0.04 * ((tile.x < 0.5) ^ (tile.y < 0.5))), ink, lines), 0.0)


def grey_grid(tile: Tile) -> Surface:
    return _grid(tile, "#9b9da2", "#55585f")


def dark_grid(tile: Tile) -> Surface:
    return _grid(tile, "#54585f", "#b4b8c0")


def orange_grid(tile: Tile) -> Surface:
    return _grid(tile, "#dd8a3a", "#fbe6cb")
