"""The walk graph: convex cells of the places where the hull's feet can rest, and directed links between them.

Cells are exact polygons, not samples. One cell covers any stretch of open, even ground, and a doorway is as wide in
the graph as the hull's play in it, at whatever angle.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array, Record, Vec, as_vec, rows_at
from engine.geometry.boxtree import build_tree, first_touching, next_touching
from engine.geometry.polygons import bounds_of, centre_of
from engine.geometry.vectors import add, along, cross, dot, flat, flat_length, row, set_row, sub
from engine.kernels import helper, inline, kernel
from engine.navigation.inputs import INPUT
from engine.navigation.rims import RIM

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

_WORTH_SHARING = 5000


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
    airborne: Array
    """The indices of the links that are not walked, which are few."""

    def links_of_kind(self, first: int, last: int = TELEPORT) -> Array:
        """Of some kinds other than WALK."""
        links = rows_at(self.links, self.airborne)
        return rows_at(links, np.flatnonzero((links["kind"] >= first) & (links["kind"] <= last)))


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


@kernel
def _index_links(links: Array, starts: Array, airborne: Array) -> int:
    count = 0
    for index in range(len(links)):
        starts[links[index].source + 1] = index + 1
        if links[index].kind != WALK:
            airborne[count], count = index, count + 1
    for cell in range(1, len(starts)):
        starts[cell] = max(starts[cell], starts[cell - 1])
    return count


def graph_of(floors: Floors, sorted_links: Array, rims: Array) -> Graph:
    starts, airborne = np.zeros(len(floors.cells) + 1, np.int32), np.empty(len(sorted_links), np.int32)
    count = _index_links(sorted_links, starts, airborne)
    return Graph(floors, sorted_links, starts, rims, airborne[:count].copy())


@kernel
def merge_links(own: Array, first_cell: int, extra: Array, links: Array) -> int:
    """Writes two sorted lists of links as one, with `own` renumbered to begin at a cell, and counts them."""
    taken = 0
    for index in range(len(own) + len(extra)):
        if taken < len(extra) and (
            index - taken == len(own) or extra[taken].source < own[index - taken].source + first_cell
        ):
            links[index], taken = extra[taken], taken + 1
        else:
            links[index] = own[index - taken]
            links[index].source += first_cell
            links[index].target += first_cell
    return len(own) + len(extra)


def empty_graph() -> Graph:
    return graph_of(floors_of(np.zeros(0, CELL), np.zeros((0, 3))), np.zeros(0, LINK), np.zeros(0, RIM))


def with_flights(graph: Graph, flights: Array) -> Graph:
    links, own = np.empty(len(graph.links) + len(flights), LINK), graph.links.view()
    own.flags.writeable = False  # As a chunk's are, so that one copy of the kernel serves both.
    merge_links(own, 0, rows_at(flights, np.argsort(flights["source"], kind="stable")), links)
    return graph_of(graph.floors, links, graph.rims)


def corner_starts_of(floors: Floors) -> Array:
    return np.append(floors.cells["first"], len(floors.corners))


@kernel
def _fill_centres(floors: Floors, centres: Array) -> None:
    for index in range(len(centres)):
        cell = floors.cells[index]
        set_row(centres, index, centre_of(floors.corners[cell.first :], cell.end - cell.first))


def cell_centres(floors: Floors) -> Array:
    _fill_centres(floors, centres := np.empty((len(floors.cells), 3)))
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


def locate_cells(floors: Floors, points: ArrayLike, reach: Vec, threads: int = 1) -> tuple[Array, Array]:
    """As `locate`, for points in an array of any shape."""
    places = np.array(points, np.float64, order="C")
    cells = np.empty(places.shape[:-1], np.int64)
    if threads == 1 or cells.size < _WORTH_SHARING:
        _locate_all(floors, places.reshape(-1, 3), as_vec(reach), cells.reshape(-1))
        return cells, places
    shares = zip(np.array_split(places.reshape(-1, 3), threads), np.array_split(cells.reshape(-1), threads))
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(lambda own: _locate_all(floors, own[0], as_vec(reach), own[1]), shares))
    return cells, places
