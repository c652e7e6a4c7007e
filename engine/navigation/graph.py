"""The walk graph: convex cells of the places where the hull's feet can rest, and directed links between them.

Cells are exact polygons, not samples. One cell covers any stretch of open, even ground, and a doorway is as wide in
the graph as the hull's play in it, at whatever angle.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array, Record, Vec, as_vec, joined_rows, rows_at, starts_of
from engine.geometry.boxtree import build_tree, first_touching, next_touching
from engine.geometry.polygons import bounds_of
from engine.geometry.vectors import add, along, cross, dot, flat, flat_length, row, set_row, sub
from engine.kernels import helper, inline, kernel
from engine.navigation.inputs import INPUT

CELL = np.dtype([("first", "<i4"), ("end", "<i4"), ("slope_x", "<f8"), ("slope_z", "<f8"), ("base", "<f8")])
"""A run of corners, anticlockwise from above, on the plane y = base + slope_x * x + slope_z * z."""

WALK, DROP, FLIGHT, PAD, RING, TELEPORT = range(6)
LINK_NAMES = ("walk", "drop", "flight", "pad", "ring", "teleport")

LINK = np.dtype(
    [
        ("source", "<i4"),
        ("target", "<i4"),
        ("seconds", "<f4"),
        ("start", "<f4", 3),
        ("end", "<f4", 3),
        ("input", INPUT),
        ("kind", "u1"),
        ("moves", "u1"),  # A bit for each of MOVE_NAMES that it needs.
    ]
)
"""A WALK link is crossed anywhere between `start`, on the right, and `end`. The others go from one to the other."""


class Floors(NamedTuple):
    cells: Array
    corners: Array
    tree: Array


class Graph(NamedTuple):
    floors: Floors
    links: Array
    """Sorted by source."""
    link_starts: Array
    rims: Array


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


def graph_of(floors: Floors, sorted_links: Array, rims: Array) -> Graph:
    counts = np.bincount(sorted_links["source"], minlength=len(floors.cells))
    return Graph(floors, sorted_links, starts_of(counts), rims)


def with_flights(graph: Graph, flights: Array) -> Graph:
    links = joined_rows(graph.links, flights)
    return graph_of(graph.floors, rows_at(links, np.argsort(links["source"], kind="stable")), graph.rims)


def corner_starts_of(floors: Floors) -> Array:
    return np.append(floors.cells["first"], len(floors.corners))


def cell_centres(floors: Floors) -> Array:
    corner_counts = floors.cells["end"] - floors.cells["first"]
    centres: Array = np.add.reduceat(floors.corners, floors.cells["first"]) / corner_counts[:, None]
    return centres


@kernel
def _fill_areas(floors: Floors, areas: Array) -> None:
    for index in range(len(areas)):
        cell, first = floors.cells[index], row(floors.corners, floors.cells[index].first + 0)
        for corner in range(cell.first + 2, cell.end):
            areas[index] += (
                cross(sub(row(floors.corners, corner - 1), first), sub(row(floors.corners, corner), first))[1] / 2
            )


def cell_areas(floors: Floors) -> Array:
    _fill_areas(floors, areas := np.zeros(len(floors.cells)))
    return areas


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
def _locate_all(floors: Floors, points: Array, reach: Vec, cells: Array) -> None:
    for index in range(len(cells)):
        cells[index], place = locate(floors, row(points, index), reach)
        set_row(points, index, place)


def locate_cells(floors: Floors, points: ArrayLike, reach: Vec) -> tuple[Array, Array]:
    """As `locate`, for points in an array of any shape."""
    places = np.array(points, np.float64, order="C")
    cells = np.empty(places.shape[:-1], np.int64)
    _locate_all(floors, places.reshape(-1, 3), as_vec(reach), cells.reshape(-1))
    return cells, places
