"""Convex polygons, each the first rows of a table of corners, wound anticlockwise about its normal."""

from engine.arrays import Array, Vec
from engine.geometry.vectors import (
    UP,
    ZERO,
    add,
    along,
    cross,
    dot,
    highest,
    length,
    lowest,
    normalised,
    plane_offset,
    row,
    scale,
    set_row,
    sub,
)
from engine.kernels import helper
from engine.limits import BRUSH_FACES, EXTENT

MAX_CORNERS = BRUSH_FACES + 64
ON_PLANE = 1e-8


@helper
def height_range(corners: Array, count: int, normal: Vec, offset: float) -> tuple[float, float]:
    """The least and the greatest height of the corners above a plane."""
    least, greatest = 1e30, -1e30
    for i in range(count):
        height = dot(row(corners, i), normal) - offset
        least, greatest = min(least, height), max(greatest, height)
    return least, greatest


@helper
def clip(corners: Array, count: int, normal: Vec, offset: float, kept: Array) -> int:
    """Writes the part below a plane to `kept`, which may be `corners` itself, and returns its corner count."""
    if count == 0:
        return 0
    first, here = row(corners, 0), row(corners, 0)
    following = row(corners, 1)
    height = dot(here, normal) - offset
    written = 0
    for i in range(count):
        # Reading two corners ahead makes writing in place safe: a convex polygon gains at most one corner.
        after = row(corners, i + 2) if i + 2 < count else first
        next_height = dot(following, normal) - offset
        if height <= ON_PLANE and written < MAX_CORNERS:
            set_row(kept, written, here)
            written += 1
        if min(height, next_height) < -ON_PLANE and max(height, next_height) > ON_PLANE and written < MAX_CORNERS:
            set_row(kept, written, along(here, sub(following, here), height / (height - next_height)))
            written += 1
        here, following, height = following, after, next_height
    return written if written >= 3 else 0


@helper
def copy_corners(corners: Array, count: int, target: Array) -> None:
    for i in range(count):
        set_row(target, i, row(corners, i))


@helper
def bounds_of(corners: Array, count: int) -> tuple[Vec, Vec]:
    low, high = row(corners, 0), row(corners, 0)
    for i in range(1, count):
        low, high = lowest(low, row(corners, i)), highest(high, row(corners, i))
    return low, high


@helper
def centre_of(corners: Array, count: int) -> Vec:
    total = ZERO
    for i in range(count):
        total = add(total, row(corners, i))
    return scale(total, 1.0 / count)


@helper
def normal_of(triangle: Array) -> Vec:
    return normalised(cross(sub(row(triangle, 1), row(triangle, 0)), sub(row(triangle, 2), row(triangle, 0))))


@helper
def area_of(corners: Array, count: int) -> float:
    doubled, origin = ZERO, row(corners, 0)
    for i in range(2, count):
        doubled = add(doubled, cross(sub(row(corners, i - 1), origin), sub(row(corners, i), origin)))
    return length(doubled) / 2


@helper
def is_thinner(corners: Array, count: int, width: float) -> bool:
    """Whether a polygon is a sliver: its area over its diagonal is under `width`."""
    if count < 3:
        return True
    low, high = bounds_of(corners, count)
    return area_of(corners, count) <= width * length(sub(high, low))


@helper
def face_of(planes: Array, first: int, end: int, face: int, corners: Array) -> int:
    """The polygon that planes first..end leave of one of them. Where they leave it open, it runs past EXTENT."""
    normal = row(planes, face)
    across = normalised(cross(UP if abs(normal[1]) < 0.9 else (1.0, 0.0, 0.0), normal))
    upward = cross(normal, across)
    centre, reach = scale(normal, plane_offset(planes, face)), 4.0 * EXTENT
    for i in range(4):
        sideways = along(centre, across, reach if i == 1 or i == 2 else -reach)
        set_row(corners, i, along(sideways, upward, reach if i >= 2 else -reach))
    count = 4
    for other in range(first, end):
        if other != face and count > 0:
            count = clip(corners, count, row(planes, other), plane_offset(planes, other), corners)
    return count
