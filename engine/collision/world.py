"""Everything that a hull can touch."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Array, box_around
from engine.collision.effects import SOLID
from engine.geometry.boxtree import build_tree, triangle_boxes

CONVEX = np.dtype([("box", "<f8", (2, 3)), ("first", "<i4"), ("end", "<i4"), ("effect", "<i8")])
"""A brush or a volume: its run of bevelled planes, and its effect's index or SOLID."""


class World(NamedTuple):
    """The tree's items are the convex shapes and then the triangles, which block from both sides."""

    convexes: Array
    planes: Array
    triangles: Array
    effects: Array
    tree: Array


def world_of(convexes: Array, planes: Array, triangles: Array, effects: Array) -> World:
    tree = build_tree(np.concatenate([convexes["box"], triangle_boxes(triangles)], dtype=np.float32))
    return World(convexes, planes, triangles, effects, tree)


def solid_bounds(world: World) -> Array | None:
    points = np.concatenate(
        [world.convexes["box"][world.convexes["effect"] == SOLID].reshape(-1, 3), world.triangles.reshape(-1, 3)]
    )
    return box_around(points) if len(points) else None
