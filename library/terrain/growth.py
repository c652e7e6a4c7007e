"""Where a scatter's instances stand. Each follows from the seed and its own place, so an edit moves no other."""

import numpy as np

from engine.arrays import Array, codes_of
from engine.package.ground import PLANT, TILE, TOLERANCES
from library.documents.objects import Scatter
from library.documents.tiles import bytes_in, window_of
from library.terrain.land import Land, bilinear, gradients_of, slopes_of

_JITTER = 0.75
_SUNK = 0.12
"""In metres, and as much again for every ten degrees of slope, so that no root hangs in the air."""


def mask_of(scatter: Scatter, tile: int) -> Array:
    """From 0 to 255. What is stored is how far each sample is from the scatter's start."""
    stored = bytes_in(scatter.mask[tile] if tile < len(scatter.mask) else b"")[..., 0]
    return 255 - stored if scatter.everywhere else stored


def _luck(codes: Array, draw: int) -> Array:
    return np.asarray((codes_of(codes, np.full(len(codes), draw + 1), codes >> 31) >> 11 & 0xFFFFFF) / (1 << 24))


def plants_on(land: Land, tile: int, scatter: Scatter) -> Array:
    """Each one's `model` is its place among the scatter's species."""
    mask, window = mask_of(scatter, tile), window_of(land.size, tile)
    if not (mask.any() and scatter.species and scatter.density):
        return np.zeros(0, PLANT)
    pitch = 100 / scatter.density**0.5 / land.spacing
    columns, rows = (np.arange(low // pitch, (low + TILE) // pitch + 1) for low in window[:2])
    cells = np.column_stack([np.tile(columns, len(rows)), np.repeat(rows, len(columns))])
    codes = codes_of(cells, np.full(len(cells), scatter.seed))
    places = (cells + 0.5 + _JITTER * (np.column_stack([_luck(codes, 0), _luck(codes, 1)]) - 0.5)) * pitch - window[:2]
    x, z = np.floor(places).astype(int).T
    kept = np.flatnonzero((np.minimum(x, z) >= 0) & (np.maximum(x, z) < TILE))
    kept = kept[(mask[z[kept], x[kept]] > 255 * _luck(codes[kept], 2)) & ~land.missing_cells(tile)[z[kept], x[kept]]]
    places, codes, around = places[kept], codes[kept], land.heights(window.grown(2))
    heights, slopes = bilinear(around, places + 2), bilinear(slopes_of(gradients_of(around, land.spacing)), places + 1)
    is_fit = (
        (scatter.least_slope <= slopes)
        & (slopes <= scatter.most_slope)
        & (scatter.lowest <= heights)
        & (heights <= scatter.highest)
    )
    is_fit &= bilinear(land.clearance(window.grown(1)), places + 1) >= scatter.verge
    shares = np.cumsum([own.share for own in scatter.species])
    plants = np.zeros(len(places), PLANT)
    plants["model"] = np.searchsorted(shares, _luck(codes, 3) * shares[-1], "right").clip(0, len(shares) - 1)
    least, most = np.array([(own.smallest, own.largest) for own in scatter.species])[plants["model"]].T
    plants["size"], yaws = least + (most - least) * _luck(codes, 4), 2 * np.pi * _luck(codes, 5)
    plants["position"][:, ::2] = land.corner + (places + window[:2]) * land.spacing
    plants["position"][:, 1] = heights - _SUNK * (1 + slopes / 10) - TOLERANCES[0] * land.spacing / 2
    plants["turn"], plants["shade"] = (
        np.column_stack([np.cos(yaws), np.sin(yaws)]).round(6),
        0.75 + 0.4 * _luck(codes, 6),
    )
    return np.asarray(plants[is_fit])
