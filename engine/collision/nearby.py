"""Gathers the shapes around a hull, grown by the hull, so that the hull becomes the point at its feet."""

import threading
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Record, Vec
from engine.collision.bevels import PLANE_COLUMNS, TRIANGLE_PLANES, add_plane, bevel_triangle, grown_offset
from engine.collision.effects import SOLID
from engine.collision.world import World
from engine.geometry.boxtree import first_touching, next_touching
from engine.geometry.polygons import normal_of
from engine.geometry.vectors import (
    UP,
    add,
    along,
    cross,
    dot,
    flat_length,
    length,
    normalised,
    row,
    scale,
    set_plane,
    set_row,
    sub,
)
from engine.kernels import helper, inline

SKIN = 1 / 512
"""The gap at which a hull rests from what it touches."""

_SHAPE = np.dtype([("first", "i8"), ("end", "i8"), ("effect", "i8"), ("item", "i8"), ("top", "f8")])
_BEVELLED = np.dtype([("corners", "f8", (3, 3)), ("count", "i8"), ("planes", "f8", (TRIANGLE_PLANES, PLANE_COLUMNS))])
_RECENT = 251
_END = -1
_APART, _FACE_ONLY, _NEAR_EDGE = range(3)
_MOST_SHAPES = 1 << 17
_MOST_PLANES = 1 << 21


class Nearby(NamedTuple):
    """Working memory for one thread. The list of shapes ends at one whose `item` is negative."""

    shapes: Array
    planes: Array
    recent: Array
    """Triangles that were lately bevelled, which a hull tends to meet again."""


def new_nearby() -> Nearby:
    return Nearby(np.empty(_MOST_SHAPES, _SHAPE), np.empty((_MOST_PLANES, PLANE_COLUMNS)), np.zeros(_RECENT, _BEVELLED))


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.near = new_nearby()


_per_thread = _PerThread()


def thread_nearby() -> Nearby:
    return _per_thread.near


@helper
def _bevelled(world: World, item: int, near: Nearby) -> Record:
    triangle, entry = world.triangles[item - len(world.convexes)], near.recent[item % _RECENT]
    for i in range(3):
        if entry.count == 0 or row(entry.corners, i) != row(triangle, i):
            entry.count = bevel_triangle(triangle, entry.planes)
            for corner in range(3):
                set_row(entry.corners, corner, row(triangle, corner))
    return entry


@inline
def _half_width(half: Vec, direction: Vec) -> float:
    return abs(direction[0]) * half[0] + abs(direction[1]) * half[1] + abs(direction[2]) * half[2]


@helper
def _bearing(triangle: Array, centre: Vec, half: Vec, radius: float, height: float) -> tuple[int, Vec]:
    """How a triangle lies to every hull in a box, and its normal. This spares most triangles their bevels."""
    normal = normal_of(triangle)
    middle, half = along(centre, UP, height / 2), add(half, (2 * SKIN, height / 2 + 2 * SKIN, 2 * SKIN))
    if abs(dot(normal, sub(middle, row(triangle, 0)))) > _half_width(half, normal) + radius * flat_length(normal):
        return _APART, normal
    bearing = _FACE_ONLY if length(normal) > 0.0 else _NEAR_EDGE
    for i in range(3):
        outward = normalised(cross(sub(row(triangle, (i + 1) % 3), row(triangle, i)), normal))
        gap = dot(outward, sub(middle, row(triangle, i)))
        spread = _half_width(half, outward) + radius * flat_length(outward)
        if gap > spread:
            return _APART, normal
        if gap > -spread:
            bearing = _NEAR_EDGE
    return bearing, normal


@helper
def gather(world: World, low: Vec, high: Vec, radius: float, height: float, near: Nearby) -> None:
    """Prepares `near` for feet that stay inside a box. Planes that cannot matter there are left out."""
    centre, half = scale(add(low, high), 0.5), scale(sub(high, low), 0.5)
    wide = radius + 4 * SKIN
    query_low, query_high = sub(low, (wide, 4 * SKIN, wide)), add(high, (wide, height + 4 * SKIN, wide))
    shapes, written = 0, 0
    leaf = first_touching(world.tree, query_low, query_high)
    while leaf >= 0:
        item = world.tree[leaf].item + 0
        is_convex = item < len(world.convexes)
        needed = world.convexes[item].end - world.convexes[item].first if is_convex else TRIANGLE_PLANES
        shape = near.shapes[shapes]
        shape.first, shape.end, shape.item, shape.top = written, written, item, world.tree[leaf].high[1]
        shape.effect = world.convexes[item].effect if is_convex else SOLID
        if written + needed > len(near.planes) or shapes + 2 >= len(near.shapes):
            shape.effect = SOLID  # A shape with no planes fills space: too dense a place blocks, and never leaks.
            shapes += 1
            break
        spare, bearing, first, end = near.planes[written:], _NEAR_EDGE, 0, 0
        if not is_convex:
            triangle = world.triangles[item - len(world.convexes)]
            bearing, normal = _bearing(triangle, centre, half, radius, height)
            for side in range(2 if bearing == _FACE_ONLY else 0):
                end = add_plane(triangle, scale(normal, 1.0 - 2 * side), 1.0, spare, end)
        source = spare
        if is_convex:
            source, first, end = world.planes, world.convexes[item].first + 0, world.convexes[item].end + 0
        elif bearing == _NEAR_EDGE:
            bevelled = _bevelled(world, item, near)
            source, end = bevelled.planes[:], bevelled.count
        kept, apart = written, bearing == _APART
        for plane in range(first, first if apart else end):
            normal, offset = row(source, plane), grown_offset(source, plane, radius, height)
            gap, spread = dot(normal, centre) - offset, _half_width(half, normal) + 2 * SKIN
            if gap > spread:
                apart = True
                break
            if gap > -spread:
                set_plane(near.planes, kept, normal, offset)
                kept += 1
        if not apart:
            shape.end, written, shapes = kept, kept, shapes + 1
        leaf = next_touching(world.tree, leaf, query_low, query_high)
    near.shapes[shapes].item = _END
