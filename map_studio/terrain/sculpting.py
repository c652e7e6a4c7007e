"""Brushes that shape the ground. Paths keep their own heights, and their banks."""

from typing import Literal, get_args

import msgspec
import numpy as np

from engine.arrays import Array, Vec
from engine.limits import EXTENT
from library.documents.map import MapDocument
from library.documents.tiles import HEIGHT_STEP, Window, bytes_in, gathered, heights_in, packed_bytes, packed_heights
from library.terrain.land import Land, required_land
from library.terrain.relief import blurred, eroded, noise
from map_studio.terrain.brushes import Dab, Spot, Tip, dab_of, rewritten

Shaping = Literal["raise", "lower", "smooth", "flatten", "terrace", "noise", "erode"]
SHAPINGS: tuple[Shaping, ...] = get_args(Shaping)
_RISE = 0.06
"""Of the radius, in one dab at full strength."""
_MOST_DROPS = 2500
_UNSEEN = 0.05
"""Where a path holds the ground back by more than this, a brush piles up no more behind it."""

_replace = msgspec.structs.replace


def _natural(land: Land, window: Window) -> Array:
    tiles = land.terrain.tiles
    return gathered(
        land.size, window, lambda own: heights_in(tiles[own].base) + heights_in(tiles[own].sculpt)
    ) + np.float64(land.terrain.position[1])


def _moved_toward(document: MapDocument, land: Land, dab: Dab, wanted: Array | float, share: float) -> MapDocument:
    tiles = list(land.terrain.tiles)

    def read(tile: int) -> Array:
        return heights_in(tiles[tile].sculpt)

    natural = _natural(land, dab.window)
    rises, held_back = (
        (np.clip(wanted, -EXTENT, EXTENT) - natural) * dab.weights * share,
        natural - land.heights(dab.window),
    )
    rises *= held_back * np.sign(rises) < _UNSEEN
    values = gathered(land.size, dab.window, read) + np.rint(rises / HEIGHT_STEP) * HEIGHT_STEP
    for tile, heights in rewritten(land, dab.window, values, read):
        tiles[tile] = _replace(tiles[tile], sculpt=packed_heights(heights))
    return document.updated({land.key: _replace(land.terrain, tiles=tuple(tiles))})


def sculpt(
    document: MapDocument, kind: Shaping, tip: Tip, spot: Spot, level: float = 0.0, step: float = 3.0
) -> MapDocument:
    """One dab. Flatten goes toward `level`, and terraces are `step` apart, with one at that level."""
    land = required_land(document)
    dab = dab_of(land, tip, spot)
    heights, rise = _natural(land, dab.window), _RISE * max(tip.radius, land.spacing)
    match kind:
        case "raise" | "lower":
            wanted = heights + (rise if kind == "raise" else -rise)
        case "smooth":
            reach = max(round(tip.radius / land.spacing / 7), 1)
            wanted = blurred(_natural(land, dab.window.grown(reach)), reach)
        case "flatten":
            wanted = 0 * heights + level
        case "terrace":
            steps = (heights - level) / step
            wanted = level + step * (np.floor(steps) + (4 * (steps % 1) - 1.5).clip(0, 1))
        case "noise":
            wanted = heights + rise * noise(*land.places_in(dab.window), max(tip.radius / 2, 3 * land.spacing))
        case "erode":
            seed = int(abs(heights.sum()) / HEIGHT_STEP)
            wanted = eroded(heights, land.spacing, min(0.5, _MOST_DROPS / heights.size), seed)
    return _moved_toward(document, land, dab, wanted, tip.strength)


def ramp(document: MapDocument, tip: Tip, start: Vec, end: Vec) -> MapDocument:
    """An even slope between two places, as wide as the brush."""
    land = required_land(document)
    dab = dab_of(land, tip, start[::2], end[::2])
    return _moved_toward(document, land, dab, start[1] + (end[1] - start[1]) * dab.along, 1.0)


def set_holes(document: MapDocument, radius: float, spot: Spot, is_hole: bool = True) -> MapDocument:
    """Takes away the cells whose middles are under the brush, or puts them back."""
    land = required_land(document)
    dab, tiles = dab_of(land, Tip(radius, falloff=0), spot, offset=0.5), list(land.terrain.tiles)

    def read(tile: int) -> Array:
        return bytes_in(tiles[tile].holes)

    values = np.where(dab.weights[..., None] > 0, is_hole, gathered(land.size, dab.window, read))
    for tile, holes in rewritten(land, dab.window, values, read):
        tiles[tile] = _replace(tiles[tile], holes=packed_bytes(holes))
    return document.updated({land.key: _replace(land.terrain, tiles=tuple(tiles))})
