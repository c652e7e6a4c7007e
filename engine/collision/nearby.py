"""Gathers the shapes around a hull, grown by the hull, so that the hull becomes the point at its feet."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Vec
from engine.collision.bevels import TRIANGLE_PLANES, bevel_triangle
from engine.collision.effects import SOLID
from engine.collision.world import World
from engine.geometry.boxtree import first_touching, next_touching
from engine.geometry.vectors import add, dot, flat_length, plane_offset, row, scale, set_plane, set_row, sub
from engine.kernels import helper, inline

SKIN = 1 / 512
"""The gap at which a hull rests from what it touches."""

_SHAPE = np.dtype([("first", "i8"), ("end", "i8"), ("effect", "i8"), ("item", "i8"), ("top", "f8")])
_END = -1
_MOST_SHAPES = 1 << 17
_MOST_PLANES = 1 << 21


class Nearby(NamedTuple):
    """Working memory for one thread. The list of shapes ends at one whose `item` is negative."""

    shapes: Array
    planes: Array


def new_nearby() -> Nearby:
    return Nearby(np.empty(_MOST_SHAPES, _SHAPE), np.empty((_MOST_PLANES, 4)))


@inline
def hull_reach(normal: Vec, radius: float, height: float) -> float:
    """How far a hull sticks out from its feet toward a plane with this normal."""
    return radius * flat_length(normal) + height * max(-normal[1], 0.0)


@helper
def planes_of(world: World, item: int, spare: Array) -> tuple[int, int]:
    """Finds an item's run of planes: in the world's table for a convex, or written to `spare` for a triangle."""
    if item < len(world.convexes):
        return world.convexes[item].first + 0, world.convexes[item].end + 0
    points = spare[TRIANGLE_PLANES : TRIANGLE_PLANES + 3]
    for corner in range(3):
        set_row(points, corner, row(world.triangles[item - len(world.convexes)], corner))
    return 0, bevel_triangle(points, spare[:TRIANGLE_PLANES])


@helper
def gather(world: World, low: Vec, high: Vec, radius: float, height: float, near: Nearby) -> None:
    """Prepares `near` for feet that stay inside a box. Planes that cannot matter there are left out."""
    centre, half = scale(add(low, high), 0.5), scale(sub(high, low), 0.5)
    wide = 1.04 * radius + 4 * SKIN
    query_low, query_high = sub(low, (wide, 4 * SKIN, wide)), add(high, (wide, height + 4 * SKIN, wide))
    shapes, written = 0, 0
    leaf = first_touching(world.tree, query_low, query_high)
    while leaf >= 0:
        item = world.tree[leaf].item + 0
        is_convex = item < len(world.convexes)
        needed = world.convexes[item].end - world.convexes[item].first if is_convex else TRIANGLE_PLANES + 3
        shape = near.shapes[shapes]
        shape.first, shape.end, shape.item, shape.top = written, written, item, world.tree[leaf].high[1]
        shape.effect = world.convexes[item].effect if is_convex else SOLID
        if written + needed > len(near.planes) or shapes + 2 >= len(near.shapes):
            shape.effect = SOLID  # A shape with no planes fills space: too dense a place blocks, and never leaks.
            shapes += 1
            break
        spare = near.planes[written:]
        first, end = planes_of(world, item, spare)
        source = world.planes if is_convex else spare
        kept, apart = written, False
        for plane in range(first, end):
            normal = row(source, plane)
            offset = plane_offset(source, plane) + hull_reach(normal, radius, height)
            spread = abs(normal[0]) * half[0] + abs(normal[1]) * half[1] + abs(normal[2]) * half[2] + 2 * SKIN
            gap = dot(normal, centre) - offset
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
