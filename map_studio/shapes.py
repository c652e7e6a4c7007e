"""Brushes that fill a box in a chosen form."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine.arrays import Array, Vec
from engine.errors import StudioError
from library.documents.faces import faces_through
from library.documents.materials import DEFAULT_ROLE
from library.documents.objects import Brush
from library.documents.solids import bounded_by, hull_points
from map_studio.edits import box

_MOST_PIECES = 200
_POINT_GRID = 1024
"""Curves land on 1/1024 of a metre, which other editors' grids and file formats hold exactly."""


@dataclass(frozen=True)
class Shape:
    kind: str = "box"
    sides: int = 12
    """Of a cylinder or a cone, and the segments of an arch."""
    thickness: float = 0.5
    """Of an arch."""
    rise: float = 0.25
    """The most that one stair may climb."""
    axis: int = 1
    """What a cylinder or a cone stands along: 0, 1 and 2 for X, Y and Z."""


def _prism(outline: Array, axis: int, length: float) -> Array:
    return np.concatenate([np.insert(outline, axis, end, axis=1) for end in (0.0, length)])


def _circle(shape: Shape, size: Array) -> Array:
    """Seen from above, with a flat side toward each wall where the count allows."""
    angles = (np.arange(shape.sides) + 0.5) * 2 * np.pi / shape.sides
    points = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray((points - points.min(axis=0)) / np.ptp(points, axis=0) * size[::2])


def _wedge(shape: Shape, size: Array) -> Iterator[Array]:
    yield _prism(np.array([(0, 0), (0, size[2]), (size[1], size[2])]), 0, size[0])


def _cylinder(shape: Shape, size: Array) -> Iterator[Array]:
    yield _prism(_circle(shape, size), 1, size[1])


def _cone(shape: Shape, size: Array) -> Iterator[Array]:
    yield np.vstack([np.insert(_circle(shape, size), 1, 0, axis=1), size * (0.5, 1, 0.5)])


def _arch(shape: Shape, size: Array) -> Iterator[Array]:
    outer = np.array([size[2] / 2, size[1]])
    inner = np.maximum(outer - shape.thickness, outer / 8)
    for ends in pairwise(np.linspace(0, np.pi, shape.sides + 1)):
        along, up = np.array([radii * (np.cos(angle), np.sin(angle)) for angle in ends for radii in (inner, outer)]).T
        yield _prism(np.column_stack([up, along + outer[0]]), 0, size[0])


def _stairs(shape: Shape, size: Array) -> Iterator[Array]:
    count = int(np.clip(np.ceil(size[1] / shape.rise - 1e-6), 1, _MOST_PIECES))
    for step in range(count):
        top, front, back = size[1] * (step + 1) / count, size[2] * step / count, size[2] * (step + 1) / count
        yield _prism(np.array([(0, front), (0, back), (top, front), (top, back)]), 0, size[0])


_FORMS: dict[str, Callable[[Shape, Array], Iterator[Array]]] = {
    "wedge": _wedge,
    "cylinder": _cylinder,
    "cone": _cone,
    "arch": _arch,
    "stairs": _stairs,
}
"""Each gives the corners of its pieces, in a box from the origin whose length runs along Z."""
KINDS = ("box", *_FORMS)


def shape_brushes(shape: Shape, start: Vec, end: Vec, role: str = DEFAULT_ROLE) -> list[Brush]:
    """Wedges and stairs climb from `start` toward `end` along the longer side, and an arch spans it."""
    if shape.kind == "box":
        return [box(start, end, role)]
    if shape.kind not in _FORMS or not (3 <= shape.sides <= _MOST_PIECES and shape.thickness > 0 and shape.rise > 0):
        raise StudioError(f"a shape is one of {', '.join(KINDS)}, with 3 to {_MOST_PIECES} sides and sizes above zero")
    extent = np.subtract(end, start)
    order = [2, 1, 0] if abs(extent[0]) > abs(extent[2]) else [0, 1, 2]
    if shape.kind in ("cylinder", "cone"):
        order = [[1, 0, 2], [0, 1, 2], [0, 2, 1]][shape.axis]
    origin, signs = np.array([start[0], min(start[1], end[1]), start[2]]), np.sign([extent[0], 1, extent[2]])
    brushes = []
    for corners in _FORMS[shape.kind](shape, np.abs(extent)[order]) if extent.all() else [np.zeros((1, 3))]:
        planes = hull_points(origin + np.rint(corners[:, order] * _POINT_GRID) / _POINT_GRID * signs)
        if planes is None or (faces := bounded_by(faces_through(planes, role))) is None:
            raise StudioError(f"that is too small for a {shape.kind}")
        brushes.append(Brush(faces))
    return brushes
