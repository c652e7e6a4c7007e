"""The places at which light is worked out: one for each texel that a surface shows, however many charts have it."""

import math
from typing import NamedTuple

import numpy as np

from compiler.light.charts import Atlas, Charts
from compiler.light.scene import Surfaces
from engine.arrays import Array, Vec
from engine.geometry.polygons import normal_of
from engine.geometry.vectors import add, along, dot, length, normalised, row, scale, store, sub
from engine.kernels import helper, inline, kernel

SAMPLE = np.dtype(
    [
        ("position", "<f4", 3),  # Just off the surface.
        ("normal", "<f4", 3),
        ("gap", "<f4"),  # From the texel's middle, in texels, where that is off the surface.
        ("triangle", "<i4"),
        ("phase", "<i4"),  # Its place in a block of four by four. Each has its own rays, and filtering pools them.
        ("texel", "<f4"),
        ("code", "<i8"),
    ]
)
RIGHT, LEFT, DOWN, UP = range(4)
"""The columns of `beside`. Flipping the lowest bit gives the opposite."""
LIFT = 0.008
_SHOWN_WITHIN = 1.0
_INWARD = 0.2
_ROW = 1 << 20


class Samples(NamedTuple):
    rows: Array
    beside: Array
    """The next sample each way, or -1."""
    at_pixel: Array
    pixels: Array
    """For each triangle, where its corners are in the lightmap."""


def samples_of(surfaces: Surfaces, charts: Charts, atlas: Atlas, origin: Array) -> Samples:
    """Their positions are from `origin`."""
    charted = np.flatnonzero(charts.of >= 0)
    matrices, pixels = atlas.matrices[charts.of[charted]], np.zeros((len(charts.of), 3, 3))
    pixels[charted, :, :2] = (
        np.einsum("tcj,taj->tca", surfaces.corners[charted], matrices[..., :3]) + matrices[:, None, :, 3]
    )
    shifts = atlas.lows - atlas.corners
    bases = (charts.planes << 40) + (shifts[:, 1] + _ROW // 2) * _ROW + shifts[:, 0] + _ROW // 2
    room = atlas.size[0] * atlas.size[1]
    rows, at_pixel = np.empty(room, SAMPLE), np.full(atlas.size[::-1], -1, np.int32)
    table = np.full(1 << (room + room // 3).bit_length(), -1, np.int32)
    corners, normals = surfaces.corners - origin, surfaces.normals.astype(np.float32)
    count = _place(
        charted,
        bases[charts.of[charted]],
        pixels,
        corners,
        normals,
        atlas.texel * charts.scales[charts.of[charted]],
        table,
        rows,
        at_pixel,
    )
    beside = np.full((count, 4), -1, np.int32)
    _link(rows[:count], table, beside)
    return Samples(rows[:count], beside, at_pixel, pixels.astype(np.float32))


@inline
def _slot(table: Array, rows: Array, code: int) -> int:
    """Texels that are side by side get slots that are too."""
    slot = ((code >> 3) * 0x2545F4914F6CDD1D >> 28 << 3) + (code & 7) & len(table) - 1
    while table[slot] >= 0 and rows[table[slot]].code != code:
        slot = slot + 9 & len(table) - 1
    return slot


@helper
def _nearest_in(flat: Array, point: Vec) -> tuple[Vec, float]:
    """The weights of a flat triangle's corners at its place nearest to a point, and the longer side of the gap."""
    a, first, second = row(flat, 0), sub(row(flat, 1), row(flat, 0)), sub(row(flat, 2), row(flat, 0))
    area, offset = first[0] * second[1] - first[1] * second[0], sub(point, a)
    if abs(area) > 1e-12:
        u, v = (
            (offset[0] * second[1] - offset[1] * second[0]) / area,
            (first[0] * offset[1] - first[1] * offset[0]) / area,
        )
        if u >= 0.0 and v >= 0.0 and u + v <= 1.0:
            return (1.0 - u - v, u, v), 0.0
    weights, least, gap = (1.0, 0.0, 0.0), 1e30, 1e30
    for i in range(3):
        edge, offset = sub(row(flat, (i + 1) % 3), row(flat, i)), sub(point, row(flat, i))
        share = min(max(dot(offset, edge) / max(dot(edge, edge), 1e-18), 0.0), 1.0)
        away = along(offset, edge, -share)
        if dot(away, away) < least:
            least = dot(away, away)
            # The square round the point reaches furthest toward an edge along its diagonal.
            gap = least / max(abs(away[0]) + abs(away[1]), 1e-12)
            weights = (
                (1 - share, share, 0.0) if i == 0 else (0.0, 1 - share, share) if i == 1 else (share, 0.0, 1 - share)
            )
    return weights, max(gap, 1e-6)


@inline
def _blend(corners: Array, weights: Vec) -> Vec:
    return along(along(scale(row(corners, 0), weights[0]), row(corners, 1), weights[1]), row(corners, 2), weights[2])


@kernel
def _place(
    charted: Array,
    bases: Array,
    pixels: Array,
    corners: Array,
    normals: Array,
    texels: Array,
    table: Array,
    rows: Array,
    at_pixel: Array,
) -> int:
    count = 0
    for index in range(len(charted)):
        triangle, texel = charted[index], texels[index]
        flat, facing = pixels[triangle], normal_of(corners[triangle])
        middle = _blend(corners[triangle], (1 / 3, 1 / 3, 1 / 3))
        left, right = min(flat[0, 0], flat[1, 0], flat[2, 0]), max(flat[0, 0], flat[1, 0], flat[2, 0])
        top, bottom = min(flat[0, 1], flat[1, 1], flat[2, 1]), max(flat[0, 1], flat[1, 1], flat[2, 1])
        for y in range(math.floor(top + 1e-6), min(math.ceil(bottom - 1e-6) + 1, at_pixel.shape[0])):
            for x in range(math.floor(left + 1e-6), min(math.ceil(right - 1e-6) + 1, at_pixel.shape[1])):
                if at_pixel[y, x] >= 0 and rows[at_pixel[y, x]].gap == 0.0:
                    continue
                weights, gap = _nearest_in(flat, (x * 1.0, y * 1.0, 0.0))
                if gap > _SHOWN_WITHIN:
                    continue
                code = bases[index] + y * _ROW + x
                slot = _slot(table, rows, code)
                if table[slot] < 0:
                    table[slot], rows[count].code, rows[count].gap = count, code, 2.0
                    count += 1
                at_pixel[y, x], sample = table[slot], rows[table[slot]]
                if gap < sample.gap:
                    place, normal = _blend(corners[triangle], weights), normalised(_blend(normals[triangle], weights))
                    inward = sub(middle, place)
                    place = along(place, inward, min(_INWARD * texel / max(length(inward), 1e-9), 1.0) if gap else 0.0)
                    store(sample.position, add(place, scale(facing, LIFT)))
                    store(
                        sample.normal, normal if dot(normal, facing) < 0.999 and dot(normal, facing) > 0.0 else facing
                    )
                    sample.texel = texel
                    sample.gap, sample.triangle, sample.phase = gap, triangle, (code >> 18 & 12) + (code & 3)
    return count


@kernel
def _link(rows: Array, table: Array, beside: Array) -> None:
    for index in range(len(rows)):
        for way, stride in ((RIGHT, 1), (DOWN, _ROW)):
            other = table[_slot(table, rows, rows[index].code + stride)]
            if other >= 0:
                beside[index, way], beside[other, way + 1] = other, index
