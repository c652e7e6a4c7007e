"""Sweeps of rays and hulls in bulk, for questions about a map's shape."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array, Vec
from engine.collision.effects import SOLID
from engine.collision.nearby import Nearby, gather, thread_nearby
from engine.collision.sweep import Hit, sweep
from engine.collision.world import World
from engine.geometry.vectors import ZERO, add, along, highest, length, lowest, row, scale, store
from engine.kernels import helper, kernel

HIT = np.dtype([("fraction", "<f8"), ("normal", "<f8", 3), ("item", "<i8")])
"""`item` is -1 where nothing was hit. A sweep that starts inside a solid hits it at once."""
_STRIDE = 2.5
"""A long sweep is cut into pieces, since a slanting one's box would gather half the map."""


class Hull(NamedTuple):
    radius: float = 0.0
    height: float = 0.0


RAY = Hull()


@helper
def trace(world: World, start: Vec, move: Vec, hull: Hull, owners: Array, ignored: int, near: Nearby) -> Hit:
    """If there are `owners`, one for each item, those that are `ignored`'s let it through."""
    pieces = max(math.ceil(length(move) / _STRIDE), 1)
    stride = scale(move, 1 / pieces)
    for piece in range(pieces):
        here = along(start, stride, piece * 1.0)
        gather(world, lowest(here, add(here, stride)), highest(here, add(here, stride)), hull.radius, hull.height, near)
        index = 0
        while len(owners) and near.shapes[index].item >= 0:
            if owners[near.shapes[index].item] == ignored:
                near.shapes[index].effect = SOLID - 1
            index += 1
        hit = sweep(near, here, stride)
        if hit.item >= 0:
            return Hit((piece + hit.fraction) / pieces, hit.normal, hit.top, hit.item)
    return Hit(1.0, ZERO, 0.0, -1)


@kernel
def _probe(world: World, ends: Array, hull: Hull, owners: Array, ignored: Array, near: Nearby, hits: Array) -> None:
    for index in range(len(hits)):
        hit = trace(world, row(ends[index], 0), row(ends[index], 1), hull, owners, ignored[index], near)
        hits[index].fraction, hits[index].item = hit.fraction, hit.item
        store(hits[index].normal, hit.normal)


def probe(
    world: World, starts: ArrayLike, moves: ArrayLike, hull: Hull = RAY, owners: ArrayLike = (), ignored: ArrayLike = 0
) -> Array:
    """The first solid that each move meets. Starts, moves and ignored owners are broadcast together."""
    ends = np.stack(np.broadcast_arrays(np.asarray(starts, float), np.asarray(moves, float)), axis=-2)
    hits = np.empty(ends.shape[:-2], HIT)
    passed = np.array(np.broadcast_to(ignored, hits.shape), np.int64).ravel()
    sized, table = Hull(*map(float, hull)), np.array(owners, np.int64)
    _probe(world, np.ascontiguousarray(ends).reshape(-1, 2, 3), sized, table, passed, thread_nearby(), hits.reshape(-1))
    return hits
