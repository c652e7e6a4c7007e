"""Extra planes that round a convex shape off for an upright cylinder.

Pushing each plane of a shape out by the hull's reach along its normal gives the places where the hull's feet cannot
be. Faces alone would leave spikes at edges and corners, so the hull's circle is followed round them in chords of at
most 30°. Against a face the result is exact, and a corner lets the hull in by up to 3.5% of its radius. Chords never
stick out, so a corner that is flush with a wall cannot snag. They turn with the shape, so a map collides the same at
any angle.

A hull plane is a row of five: the normal, the distance, and the share of the hull's radius by which it moves out.
"""

import math

import numpy as np

from engine.arrays import Array, Vec, starts_of
from engine.geometry.brushes import Polyhedra
from engine.geometry.polygons import height_range, normal_of
from engine.geometry.vectors import (
    DOWN,
    UP,
    along,
    cross,
    dot,
    flat,
    flat_length,
    height_above,
    length,
    normalised,
    plane_offset,
    row,
    scale,
    set_plane,
    sub,
)
from engine.kernels import helper, inline, kernel

PLANE_COLUMNS = 5
TRIANGLE_PLANES = 48
"""Room enough for any triangle's faces and bevels."""

_RADIUS_SHARE = 4
_LONGEST_ARC = math.pi / 6
_SAME_PLACE = 5e-4
"""Above the noise of single precision a few kilometres out, which would give an upright triangle a false side."""
_CHORD_RECESS = 0.0005
"""Keeps the corner between two chords behind a flush wall, even with the sweep's margin around both."""


@inline
def grown_offset(planes: Array, plane: int, radius: float, height: float) -> float:
    """A hull plane's distance once it is pushed out by a hull that stands on the origin."""
    share: float = planes[plane, _RADIUS_SHARE]
    return plane_offset(planes, plane) + radius * share + height * max(-row(planes, plane)[1], 0.0)


@inline
def add_plane(points: Array, normal: Vec, inset: float, planes: Array, count: int) -> int:
    """Appends the plane that touches some points. `inset` is 1 for a face, and less for a chord."""
    if count == len(planes):
        return count
    set_plane(planes, count, normal, height_range(points, len(points), normal, 0.0)[1])
    planes[count, _RADIUS_SHARE] = inset * flat_length(normal)
    return count + 1


@helper
def _add_unless_known(points: Array, normal: Vec, planes: Array, count: int, known: int) -> int:
    for plane in range(known):
        if dot(row(planes, plane), normal) > 1 - 1e-11:
            return count
    return add_plane(points, normal, 1.0, planes, count)


@helper
def _add_chords(points: Array, first: Vec, last: Vec, sense: float, edge: Vec, planes: Array, count: int) -> int:
    """Planes along an edge, whose normals seen from above turn from `first` to `last`: to the left if `sense` is 1."""
    turn = math.atan2(abs(cross(first, last)[1]), dot(first, last))
    if turn < 1e-4:
        return count
    cuts = math.ceil(turn / _LONGEST_ARC - 1e-5)
    cosine, sine = math.cos(turn / cuts / 2), sense * math.sin(turn / cuts / 2)
    level = normalised(flat(first))
    for half_step in range(2 * cuts - 1):
        level = along(scale(level, cosine), cross(UP, level), sine)
        if half_step % 2 == 0:
            is_inner = 0 < half_step < 2 * cuts - 2  # Those at the ends must meet their faces, or seams get grooves.
            normal = normalised(along(level, UP, -dot(level, edge) / edge[1]))
            count = add_plane(points, normal, cosine - _CHORD_RECESS * is_inner, planes, count)
    return count


@helper
def _next_on_outline(points: Array, here: Vec) -> Vec:
    """Gift wrapping, seen from above."""
    best, best_reach = here, 0.0
    for i in range(len(points)):
        offered = sub(row(points, i), here)
        reach, turn = flat_length(offered), cross(sub(best, here), offered)[1]
        straight = abs(turn) <= _SAME_PLACE * max(reach, best_reach)
        if reach > _SAME_PLACE and (reach > best_reach if straight else turn < 0):
            best, best_reach = row(points, i), reach
    return best


@helper
def _add_outline(points: Array, planes: Array, faces: int) -> int:
    """Level planes above and below, and upright ones around the shape's shadow."""
    count = _add_unless_known(points, DOWN, planes, _add_unless_known(points, UP, planes, faces, faces), faces)
    start = row(points, 0)
    for i in range(1, len(points)):
        if dot(sub(row(points, i), start), (0.8191, 0.0, 0.5737)) < 0:  # Any direction finds a point on the outline.
            start = row(points, i)
    first = here = _next_on_outline(points, start)
    outward = normalised(cross(sub(here, start), UP))
    if length(outward) == 0.0:  # An upright line.
        count = _add_chords(points, (1.0, 0.0, 0.0), (-1.0, 0.0, 0.0), 1.0, UP, planes, count)
        return _add_chords(points, (1.0, 0.0, 0.0), (-1.0, 0.0, 0.0), -1.0, UP, planes, count)
    for _ in range(len(points)):
        following = _next_on_outline(points, here)
        next_outward = normalised(cross(sub(following, here), UP))
        count = _add_unless_known(points, outward, planes, count, faces)
        count = _add_chords(points, outward, next_outward, 1.0, UP, planes, count)
        here, outward = following, next_outward
        if flat_length(sub(here, first)) <= _SAME_PLACE:
            break
    return count


@helper
def _add_edge(points: Array, edge: Vec, normal: Vec, beyond: Vec, planes: Array, count: int) -> int:
    """Rounds an edge that runs anticlockwise about a face, as far as the face `beyond` it.

    Level edges need nothing, and the outline has the upright ones.
    """
    if min(flat_length(edge), abs(edge[1])) < 1e-4:
        return count
    sense = 1.0 if cross(normal, cross(edge, normal))[1] > 0 else -1.0
    return _add_chords(points, flat(normal), flat(beyond), sense, edge, planes, count)


@helper
def bevel_triangle(points: Array, planes: Array) -> int:
    """Writes the hull planes of a two-sided triangle, its two faces first, and returns how many there are."""
    normal = normal_of(points)
    if length(normal) == 0.0:
        normal = UP
    count = 0
    for side in (1.0, -1.0):
        count = add_plane(points, scale(normal, side), 1.0, planes, count)
    count = _add_outline(points, planes, count)
    for i in range(3):
        count = _add_edge(
            points, sub(row(points, (i + 1) % 3), row(points, i)), normal, scale(normal, -1.0), planes, count
        )
    return count


@helper
def _face_beyond(planes: Array, faces: int, normal: Vec, start: Vec, end: Vec) -> Vec:
    """The normal of the other face that an edge lies on."""
    nearest, beyond = 1e30, normal
    for face in range(faces):
        gap = abs(height_above(planes, face, start)) + abs(height_above(planes, face, end))
        if gap < nearest and row(planes, face) != normal:
            nearest, beyond = gap, row(planes, face)
    return beyond


@kernel
def _bevel_brushes(brushes: Polyhedra, planes: Array, counts: Array) -> None:
    written = 0
    for brush in range(len(counts)):
        first, end = brushes.face_starts[brush], brushes.face_starts[brush + 1]
        points = brushes.corners[brushes.corner_starts[first] : brushes.corner_starts[end]]
        own, faces = planes[written:], 0
        if len(points) == 0:
            continue
        for face in range(first, end):
            if brushes.corner_starts[face + 1] > brushes.corner_starts[face]:
                faces = add_plane(points, row(brushes.planes, face), 1.0, own, faces)
        count = _add_outline(points, own, faces)
        for face in range(first, end):
            polygon, normal = (
                brushes.corners[brushes.corner_starts[face] : brushes.corner_starts[face + 1]],
                row(brushes.planes, face),
            )
            for i in range(len(polygon)):
                start, finish = row(polygon, i), row(polygon, (i + 1) % len(polygon))
                if start[1] < finish[1]:  # The neighbouring face runs the other way along the same edge.
                    count = _add_edge(
                        points, sub(finish, start), normal, _face_beyond(own, faces, normal, start, finish), own, count
                    )
        counts[brush] = count
        written += count


def bevel_brushes(brushes: Polyhedra) -> tuple[Array, Array]:
    """The hull planes of each brush end to end, and where each brush's run starts."""
    counts = np.zeros(len(brushes.boxes), np.int32)
    planes = np.empty((len(brushes.planes) + 4 * len(brushes.corners) + 16 * len(counts), PLANE_COLUMNS))
    _bevel_brushes(brushes, planes, counts)
    starts = starts_of(counts)
    return planes[: starts[-1]] + 0.0, starts
