"""Extra planes that round a convex shape off for an upright cylinder.

Pushing each plane of a shape out by the hull's reach along its normal gives the places where the hull's feet cannot
be. Faces alone would leave spikes at edges and corners, so tangent planes are added there, at most 30° apart about
the vertical. Against a face the result is exact; at a corner it is up to 3.5% of the hull's radius too large. The
bevels turn with the shape, so a map collides the same at any angle.
"""

import math

import numpy as np

from engine.arrays import Array, Vec, starts_of
from engine.geometry.brushes import Polyhedra
from engine.geometry.polygons import height_range
from engine.geometry.vectors import (
    DOWN,
    UP,
    along,
    cross,
    dot,
    flat,
    flat_length,
    length,
    normalised,
    row,
    scale,
    set_plane,
    sub,
)
from engine.kernels import helper, kernel

TRIANGLE_PLANES = 56
"""Room enough for any triangle's faces and bevels."""

_ARC = math.pi / 6
_EDGE_TURNS = (
    (1.0, 0.0),
    (math.sqrt(0.75), 0.5),
    (math.sqrt(0.75), -0.5),
    (0.5, math.sqrt(0.75)),
    (0.5, -math.sqrt(0.75)),
)
_SAME_PLACE = 1e-6


@helper
def _add_tangent(points: Array, normal: Vec, planes: Array, count: int) -> int:
    for plane in range(count):
        if dot(row(planes, plane), normal) > 1 - 1e-11:
            return count
    if count == len(planes):
        return count
    set_plane(planes, count, normal, height_range(points, len(points), normal, 0.0)[1])
    return count + 1


@helper
def _next_on_outline(points: Array, here: Vec) -> Vec:
    """Gift wrapping, seen from above."""
    best = here
    for i in range(len(points)):
        offered, held = flat(sub(row(points, i), here)), flat(sub(best, here))
        reach, turn = length(offered), cross(held, offered)[1]
        straight = abs(turn) <= _SAME_PLACE * max(reach, length(held))
        if reach > _SAME_PLACE and (reach > length(held) if straight else turn < 0):
            best = row(points, i)
    return best


@helper
def _add_outline(points: Array, planes: Array, count: int) -> int:
    """Level planes above and below, and upright ones around the shape's shadow."""
    count = _add_tangent(points, DOWN, planes, _add_tangent(points, UP, planes, count))
    start = row(points, 0)
    for i in range(1, len(points)):
        if dot(sub(row(points, i), start), (0.8191, 0.0, 0.5737)) < 0:  # Any direction finds a point on the outline.
            start = row(points, i)
    here = _next_on_outline(points, start)
    outward, first = normalised(cross(sub(here, start), UP)), here
    if length(outward) == 0.0:
        outward = (1.0, 0.0, 0.0)
    for _ in range(len(points)):
        following = _next_on_outline(points, here)
        next_outward = normalised(cross(sub(following, here), UP))
        turn = math.atan2(abs(cross(outward, next_outward)[1]), dot(outward, next_outward))
        if length(next_outward) == 0.0:
            turn = 2 * math.pi
        cuts = max(math.ceil(turn / _ARC - 1e-3), 1)
        cosine, sine = math.cos(turn / cuts), math.sin(turn / cuts)
        for _cut in range(cuts):
            count = _add_tangent(points, outward, planes, count)
            outward = along(scale(outward, cosine), cross(UP, outward), sine)
        here, outward = following, next_outward
        if flat_length(sub(here, first)) <= _SAME_PLACE:
            break
    return count


@helper
def _add_edge(points: Array, start: Vec, end: Vec, planes: Array, count: int) -> int:
    """Planes where the hull's rim meets a sloping edge. Level and upright edges need none."""
    edge = sub(end, start)
    run = flat_length(edge)
    if min(run, abs(edge[1])) < 1e-4:
        return count
    heading = scale(flat(edge), 1.0 / run)
    for cosine, sine in _EDGE_TURNS:
        level = along(scale(heading, cosine), cross(UP, heading), sine)
        normal = normalised(along(level, UP, -cosine * run / edge[1]))
        least, greatest = height_range(points, len(points), normal, dot(normal, start))
        if greatest < _SAME_PLACE:
            count = _add_tangent(points, normal, planes, count)
        if least > -_SAME_PLACE:
            count = _add_tangent(points, scale(normal, -1.0), planes, count)
    return count


@helper
def bevel_triangle(points: Array, planes: Array) -> int:
    """Writes the planes of a two-sided triangle, its upper face first, and returns how many there are."""
    normal = normalised(cross(sub(row(points, 1), row(points, 0)), sub(row(points, 2), row(points, 0))))
    if length(normal) == 0.0:
        normal = UP
    elif normal[1] < 0:
        normal = scale(normal, -1.0)
    count = 0
    for side in (1.0, -1.0):
        count = _add_tangent(points, scale(normal, side), planes, count)
    count = _add_outline(points, planes, count)
    for i in range(3):
        count = _add_edge(points, row(points, i), row(points, (i + 1) % 3), planes, count)
    return count


@kernel
def _bevel_brushes(brushes: Polyhedra, planes: Array, counts: Array) -> None:
    written = 0
    for brush in range(len(counts)):
        first, end = brushes.face_starts[brush], brushes.face_starts[brush + 1]
        points = brushes.corners[brushes.corner_starts[first] : brushes.corner_starts[end]]
        own, count = planes[written:], 0
        if len(points) == 0:
            continue
        for face in range(first, end):
            if brushes.corner_starts[face + 1] > brushes.corner_starts[face]:
                count = _add_tangent(points, row(brushes.planes, face), own, count)
        count = _add_outline(points, own, count)
        for face in range(first, end):
            polygon = brushes.corners[brushes.corner_starts[face] : brushes.corner_starts[face + 1]]
            for i in range(len(polygon)):
                start, finish = row(polygon, i), row(polygon, (i + 1) % len(polygon))
                if start[1] < finish[1]:  # The neighbouring face runs the other way along the same edge.
                    count = _add_edge(points, start, finish, own, count)
        counts[brush] = count
        written += count


def bevel_brushes(brushes: Polyhedra) -> tuple[Array, Array]:
    """The faces and bevels of each brush end to end, and where each brush's run starts."""
    counts = np.zeros(len(brushes.boxes), np.int32)
    planes = np.empty((len(brushes.planes) + 4 * len(brushes.corners) + 16 * len(counts), 4))
    _bevel_brushes(brushes, planes, counts)
    starts = starts_of(counts)
    return planes[: starts[-1]] + 0.0, starts
