"""Moves a point through gathered shapes. Distances are world units."""

from typing import NamedTuple

from engine.arrays import Array, Record, Vec
from engine.collision.effects import SOLID
from engine.collision.nearby import SKIN, Nearby
from engine.geometry.vectors import UP, ZERO, dot, height_above, row
from engine.kernels import helper

MARGIN = SKIN / 2
"""A move is stopped only if it would come this close. Resting further out is what lets a hull pass over seams."""
_SKEW = (0.3119, 0.8573, 0.4096)


class Hit(NamedTuple):
    fraction: float
    """How much of the move is free; 1 when nothing was hit."""
    normal: Vec
    top: float
    """The height of the top of what was hit."""
    item: int
    """-1 when nothing was hit."""


@helper
def _outermost_plane(planes: Array, shape: Record, point: Vec) -> tuple[float, Vec]:
    """A point's distance outside a shape, negative inside, and the way out."""
    gap, normal = -1e30, UP
    for plane in range(shape.first, shape.end):
        height = height_above(planes, plane, point)
        if height > gap:
            gap, normal = height, row(planes, plane)
    return gap, normal


@helper
def _entry(planes: Array, shape: Record, start: Vec, move: Vec) -> tuple[float, float, Vec]:
    """When a move comes within the margin of a shape (2 for never), when to stop short of that, and the normal."""
    enter, leave, stop, normal, escaping = -1.0, 1.0, 0.0, ZERO, False
    for plane in range(shape.first, shape.end):
        gap, closing = height_above(planes, plane, start), -dot(row(planes, plane), move)
        stays_out = gap >= MARGIN and gap - closing >= MARGIN
        if stays_out or (gap > 0.0 and closing < 1e-9 and gap - closing < MARGIN):  # The second skims the surface.
            return 2.0, 1.0, ZERO
        if gap >= MARGIN:
            if (gap - MARGIN) / closing > enter:
                enter, stop, normal = (gap - MARGIN) / closing, max((gap - SKIN) / closing, 0.0), row(planes, plane)
        elif closing < 0.0:
            leave, escaping = min(leave, (gap - MARGIN) / closing), escaping or gap > 0.0
    if enter < 0.0:
        return (2.0, 1.0, ZERO) if escaping else (0.0, 0.0, _outermost_plane(planes, shape, start)[1])
    return (enter, stop, normal) if enter <= leave else (2.0, 1.0, ZERO)


@helper
def _outranks(top: float, normal: Vec, other_top: float, other_normal: Vec) -> bool:
    if top != other_top:
        return top > other_top
    return dot(normal, _SKEW) > dot(other_normal, _SKEW)


@helper
def sweep(near: Nearby, start: Vec, move: Vec) -> Hit:
    """The first solid in the way of a move. A tie goes by shape, so that the tree's order changes nothing."""
    earliest, hit, index = 1.5, Hit(1.0, ZERO, 0.0, -1), 0
    while near.shapes[index].item >= 0:
        shape = near.shapes[index]
        if shape.effect == SOLID:
            enter, stop, normal = _entry(near.planes, shape, start, move)
            if enter < earliest or (enter == earliest and _outranks(shape.top, normal, hit.top, hit.normal)):
                earliest, hit = enter, Hit(stop, normal, shape.top, shape.item)
        index += 1
    return hit


@helper
def touched_effect(near: Nearby, start: Vec, move: Vec, ignored: int) -> int:
    """The effect of the first volume that a move starts in or passes through, or SOLID if there is none.

    The effect `ignored` is returned only when no other is touched.
    """
    earliest, effect, index = 1.75, SOLID, 0
    while near.shapes[index].item >= 0:
        shape = near.shapes[index]
        if shape.effect != SOLID:
            enter = _entry(near.planes, shape, start, move)[0]
            if shape.effect == ignored:
                enter = max(enter, 1.5)
            if enter < earliest or (enter == earliest and shape.effect < effect):
                earliest, effect = enter, shape.effect
        index += 1
    return effect


@helper
def clearance(near: Nearby, point: Vec, steeper_than: float) -> tuple[float, Vec]:
    """The gap to the nearest solid, negative inside one, and the way out of it.

    Only surfaces whose normal's height is under `steeper_than` count; 2 takes them all.
    """
    least, way_out, index = 1e30, UP, 0
    while near.shapes[index].item >= 0:
        if near.shapes[index].effect == SOLID:
            gap, normal = _outermost_plane(near.planes, near.shapes[index], point)
            if _outranks(-gap, normal, -least, way_out) and abs(normal[1]) < steeper_than:
                least, way_out = gap, normal
        index += 1
    return least, way_out


@helper
def fits(near: Nearby, point: Vec) -> bool:
    return clearance(near, point, 2.0)[0] > MARGIN
