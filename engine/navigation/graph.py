"""The walk graph: convex cells of the places where the hull's feet can rest, and directed links between them.

Cells are exact polygons, not samples. One cell covers any stretch of open, even ground, and a doorway is as wide in
the graph as the hull's play in it, at whatever angle.
"""

from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Record, Vec, starts_of
from engine.geometry.boxtree import build_tree, first_touching, next_touching
from engine.geometry.polygons import bounds_of
from engine.geometry.vectors import add, along, cross, dot, flat, flat_length, row, set_row, sub
from engine.kernels import helper, inline, kernel

CELL = np.dtype([("first", "<i4"), ("end", "<i4"), ("slope_x", "<f8"), ("slope_z", "<f8"), ("base", "<f8")])
"""A run of corners, anticlockwise from above, on the plane y = base + slope_x * x + slope_z * z."""

WALK, DROP, PAD, RING, TELEPORT = range(5)
LINK_NAMES = ("walk", "drop", "pad", "ring", "teleport")

LINK = np.dtype(
    [("source", "<i4"), ("target", "<i4"), ("kind", "<i4"), ("seconds", "<f4"), ("start", "<f4", 3), ("end", "<f4", 3)]
)
"""A WALK link is crossed anywhere between `start`, on the right, and `end`. The others travel from one to the other."""


class Floors(NamedTuple):
    cells: Array
    corners: Array
    tree: Array


class Graph(NamedTuple):
    floors: Floors
    links: Array
    """Sorted by source."""
    link_starts: Array


@kernel
def _fill_boxes(cells: Array, corners: Array, boxes: Array) -> None:
    for index in range(len(cells)):
        low, high = bounds_of(corners[cells[index].first :], cells[index].end - cells[index].first)
        set_row(boxes[index], 0, low)
        set_row(boxes[index], 1, high)


def floors_of(cells: Array, corners: Array) -> Floors:
    boxes = np.empty((len(cells), 2, 3), np.float32)
    _fill_boxes(cells, corners, boxes)
    return Floors(cells, corners, build_tree(boxes))


def graph_of(floors: Floors, sorted_links: Array) -> Graph:
    return Graph(floors, sorted_links, starts_of(np.bincount(sorted_links["source"], minlength=len(floors.cells))))


def corner_starts_of(floors: Floors) -> Array:
    return np.append(floors.cells["first"], len(floors.corners))


@inline
def on_cell(cell: Record, point: Vec) -> Vec:
    """A point moved up or down onto a cell's plane."""
    return point[0], cell.base + cell.slope_x * point[0] + cell.slope_z * point[2], point[2]


@helper
def _nearest_in(cell: Record, corners: Array, point: Vec) -> Vec:
    nearest, least, start = point, 1e30, row(corners, cell.end - 1)
    for corner in range(cell.first, cell.end):
        edge, offset = flat(sub(row(corners, corner), start)), flat(sub(point, start))
        if cross(edge, offset)[1] < 0.0:
            closest = along(start, edge, min(max(dot(edge, offset) / dot(edge, edge), 0.0), 1.0))
            if flat_length(sub(closest, point)) < least:
                nearest, least = closest, flat_length(sub(closest, point))
        start = row(corners, corner)
    return on_cell(cell, nearest)


@helper
def locate(floors: Floors, point: Vec, reach: Vec) -> tuple[int, Vec]:
    """The cell nearest to a point within `reach` along each axis, or -1, and the place on it."""
    found, place, least = -1, point, 1e30
    low, high = sub(point, reach), add(point, reach)
    leaf = first_touching(floors.tree, low, high)
    while leaf >= 0:
        cell = floors.tree[leaf].item + 0
        nearest = _nearest_in(floors.cells[cell], floors.corners, point)
        aside, above = flat_length(sub(nearest, point)), abs(nearest[1] - point[1])
        if aside <= reach[0] and above <= reach[1] and 2 * aside + above < least:
            found, place, least = cell, nearest, 2 * aside + above
        leaf = next_touching(floors.tree, leaf, low, high)
    return found, place


@kernel
def locate_cell(floors: Floors, point: Vec, reach: Vec) -> int:
    return locate(floors, point, reach)[0]
