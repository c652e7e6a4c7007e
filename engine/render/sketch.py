"""Coloured lines and triangles, for markers, outlines and overlays."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from engine.arrays import Array, joined, triangle_normals, unit

Colour = tuple[int, int, int, int]
"""sRGB and opacity, from 0 to 255."""

SKETCH_VERTEX = np.dtype([("position", "<f4", 3), ("colour", "u1", 4)])

_BOX_CORNERS = np.array([(x, y, z) for x in (0, 1) for y in (0, 1) for z in (0, 1)])
_BOX_EDGES = np.array([(a, a | bit) for a in range(8) for bit in (1, 2, 4) if not a & bit])
_BOX_QUADS = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
_BOX_TRIANGLES = np.concatenate([_BOX_QUADS[:, [0, 1, 2]], _BOX_QUADS[:, [0, 2, 3]]])


@dataclass(frozen=True, eq=False)
class Sketch:
    """The renderer keeps a sketch's buffer for as long as the same object is drawn."""

    vertices: Array
    lines: bool
    solid: bool = False
    """Hides what is behind it."""
    through_walls: bool = False
    """Also drawn, faintly, where something is in front of it."""
    culled: bool = False
    """Triangles are drawn only from the front."""
    offset: tuple[float, float, float] = (0.0, 0.0, 0.0)


def coloured(shapes: Array, colour: Colour | Array) -> Array:
    """Vertices for lines shaped (n, 2, 3) or triangles shaped (n, 3, 3), with one colour or one for each."""
    vertices = np.zeros(shapes.shape[:2], SKETCH_VERTEX)
    vertices["position"], vertices["colour"] = shapes, np.reshape(colour, (-1, 1, 4))
    return vertices.ravel()


def shaded(triangles: Array, colour: Colour) -> Array:
    """Like `coloured`, with each triangle lit from a fixed side so that the form reads."""
    light = 0.74 + 0.26 * unit(triangle_normals(triangles)) @ (0.45, 0.8, 0.4)
    return coloured(triangles, np.column_stack([np.outer(light, colour[:3]), np.full(len(light), colour[3])]))


def together(batches: Iterable[Array]) -> Array:
    return joined((batch.tobytes() for batch in batches), SKETCH_VERTEX)  # numpy joins records slowly.


def _corners(boxes: Array) -> Array:
    return np.reshape(boxes, (-1, 2, 3))[:, _BOX_CORNERS, [0, 1, 2]]


def box_edges(boxes: Array) -> Array:
    return _corners(boxes)[:, _BOX_EDGES].reshape(-1, 2, 3)


def box_triangles(boxes: Array) -> Array:
    return _corners(boxes)[:, _BOX_TRIANGLES].reshape(-1, 3, 3)


def triangle_edges(triangles: Array) -> Array:
    return triangles[:, [(0, 1), (1, 2), (2, 0)]].reshape(-1, 2, 3)


def polyline(points: Array) -> Array:
    return np.stack([points[:-1], points[1:]], axis=1)


def circle(centre: Iterable[float], radius: float, axis: int = 1, sides: int = 72) -> Array:
    """A closed run of points round an axis."""
    angles = np.linspace(0, 2 * np.pi, sides + 1)
    flat = np.column_stack([0 * angles, np.cos(angles), np.sin(angles)])
    return np.asarray(np.roll(flat, axis, axis=1) * radius + np.array(list(centre)))


def lathe(outline: Iterable[tuple[float, float]], sides: int = 12) -> Array:
    """Triangles of a (radius, height) outline, bottom first, turned about the Y axis."""
    angles = np.linspace(0, 2 * np.pi, sides + 1)
    rings = np.array(
        [np.column_stack([r * np.sin(angles), np.full(sides + 1, y), r * np.cos(angles)]) for r, y in outline]
    )
    a, b, c, d = (part.reshape(-1, 3) for part in (rings[:-1, :-1], rings[:-1, 1:], rings[1:, 1:], rings[1:, :-1]))
    return np.concatenate([np.stack([a, b, c], axis=1), np.stack([a, c, d], axis=1)])


def placed(vertices: Array, positions: Array, yaws: Array) -> Array:
    """A copy of a model at each position, turned by degrees."""
    copies = joined([vertices.tobytes() * len(positions)], SKETCH_VERTEX, len(vertices))
    cosine, sine = np.cos(np.radians(yaws))[:, None], np.sin(np.radians(yaws))[:, None]
    x, y, z = vertices["position"].T
    turned = np.stack([x * cosine + z * sine, y + 0 * sine, z * cosine - x * sine], axis=2)
    copies["position"] = turned + np.reshape(positions, (-1, 1, 3))
    return copies.ravel()
