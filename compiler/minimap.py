"""The map from above, as the floor that players walk on, shaded by height. It needs no GPU, and no materials."""

import io
import math
import zlib
from collections.abc import Collection

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from engine.arrays import Array, Vec, firsts_of
from engine.geometry.polygons import bounds_of
from engine.geometry.vectors import cross, highest, lowest, row, sub
from engine.kernels import kernel
from engine.navigation.graph import PAD, Floors, Graph, on_cell
from engine.package.level import MOST_RIDES, Minimap
from library.documents.objects import Bridge, River, Road
from library.terrain.curves import curve_through

_PIXELS_PER_METRE, _SIDES = 4, (128, 1024)
_LOW, _HIGH, _EDGE = np.array([58, 74, 98]), np.array([214, 224, 236]), (18, 22, 30)
_WATER, _ROAD = (60, 130, 210), (226, 190, 120)
_SHADES = 64
_CLIFF, _SAME_RIDE = 0.7, 12.0
_THUMBNAIL = 320, 240


@kernel
def _bounds(floors: Floors, chosen: Array) -> tuple[Vec, Vec]:
    least = most = row(floors.corners, floors.cells[chosen[0]].first + 0)
    for index in chosen:
        cell = floors.cells[index]
        low, high = bounds_of(floors.corners[cell.first :], cell.end - cell.first)
        least, most = lowest(least, low), highest(most, high)
    return least, most


@kernel
def _fill_heights(floors: Floors, chosen: Array, left: float, top: float, pixel: float, heights: Array) -> None:
    for index in chosen:
        cell = floors.cells[index]
        low, high = bounds_of(floors.corners[cell.first :], cell.end - cell.first)
        for y in range(math.ceil((low[2] - top) / pixel - 0.5), math.ceil((high[2] - top) / pixel - 0.5)):
            for x in range(math.ceil((low[0] - left) / pixel - 0.5), math.ceil((high[0] - left) / pixel - 0.5)):
                place, previous, inside = (
                    on_cell(cell, (left + (x + 0.5) * pixel, 0.0, top + (y + 0.5) * pixel)),
                    row(floors.corners, cell.end - 1),
                    True,
                )
                for corner in range(cell.first, cell.end):
                    inside &= cross(sub(row(floors.corners, corner), previous), sub(place, previous))[1] >= -0.003
                    previous = row(floors.corners, corner)
                if inside:
                    heights[y, x] = max(heights[y, x], place[1])


def _rides_of(graph: Graph) -> tuple[tuple[float, float, float, float], ...]:
    links = graph.links_of_kind(PAD)
    ends = np.hstack([links["start"][:, ::2], links["end"][:, ::2]]).astype(float).round(1)
    return tuple(map(tuple, ends[firsts_of(ends // _SAME_RIDE)[:MOST_RIDES]].tolist()))


def minimap_of(graph: Graph, cells: Array, paths: Collection[object] = ()) -> Minimap | None:
    """Of a mask of cells."""
    if not cells.any():
        return None
    floors, chosen = graph.floors, np.flatnonzero(cells)
    low, high = map(np.array, _bounds(floors, chosen))
    span = 1.04 * float((high - low)[::2].max()) + 2
    pixel = span / np.clip(span * _PIXELS_PER_METRE, *_SIDES)
    width, height = np.ceil(((high - low)[::2] + span - (high - low)[::2].max()) / pixel).astype(int).tolist()
    left, top = ((low + high)[::2] / 2 - np.multiply((width, height), pixel / 2)).tolist()
    heights = np.full((height, width), -1e9, np.float32)
    _fill_heights(floors, chosen, left, top, float(pixel), heights)
    shades = 2 + ((heights - low[1]) / max(high[1] - low[1], 4.0)).clip(0, 1) * (_SHADES - 1)
    around = np.maximum.reduce([np.roll(heights, way, axis) for way in (1, -1) for axis in (0, 1)])
    picture = Image.fromarray(
        np.select([around - heights > max(_CLIFF, 1.5 * pixel), heights < -1e8], [1, 0], shades).astype(np.uint8)
    )
    for kind, shade in ((River, _SHADES + 3), (Road, _SHADES + 4), (Bridge, _SHADES + 4)):
        for path in (own for own in paths if isinstance(own, kind)):
            line = (curve_through(path.points, 4 * float(pixel))[:, ::2] - (left, top)) / pixel
            ImageDraw.Draw(picture).line(line.ravel().tolist(), shade, max(round(path.width / pixel), 4), "curve")
    picture.putpalette(
        np.vstack([_EDGE, _EDGE, np.linspace(_LOW, _HIGH, _SHADES + 1), _WATER, _ROAD]).astype(np.uint8).tobytes()
    )
    picture.save(encoded := io.BytesIO(), "PNG", transparency=0, compress_level=1, compress_type=zlib.Z_RLE)
    area = left, top, left + width * float(pixel), top + height * float(pixel)
    return Minimap(encoded.getvalue(), area, _rides_of(graph))


def thumbnail_of(minimap: Minimap) -> bytes:
    """For the catalog, as a PNG."""
    picture = Image.open(io.BytesIO(minimap.png), formats=["PNG"]).convert("RGBA")
    flat = Image.alpha_composite(Image.new("RGBA", picture.size, _EDGE), picture).convert("RGB")
    ImageOps.pad(flat, _THUMBNAIL, color=_EDGE).save(encoded := io.BytesIO(), "PNG")
    return encoded.getvalue()
