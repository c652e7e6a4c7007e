"""A* over the walk graph. Costs are level distance, which at a run is time."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Record, Vec
from engine.geometry.vectors import along, cross, flat_length, load, store, sub
from engine.kernels import helper, inline
from engine.navigation.graph import DROP, WALK, Graph

_VISIT = np.dtype([("search", "i4"), ("link", "i4"), ("cost", "f8"), ("entry", "f8", 3), ("closed", "i8")])
_OPEN = np.dtype([("estimate", "f8"), ("cell", "i8")])
_GREED = 1.08
"""Trusting the distance to the goal this much more keeps a search of open ground to one line of cells."""


class Search(NamedTuple):
    visits: Array
    heap: Array
    serial: Array
    shortcuts: Array
    """The links that outrun a runner."""
    cooldowns: Array
    """Each is added to its link's cost, so that an ability is used only where it would be worth waiting for."""


def new_search(graph: Graph, cooldowns: Array) -> Search:
    shortcuts = np.flatnonzero(graph.links["kind"] > DROP)
    visits, heap = np.zeros(len(graph.floors.cells), _VISIT), np.empty(len(graph.links) + 1, _OPEN)
    return Search(visits, heap, np.zeros(1, np.int32), shortcuts, cooldowns)


@inline
def _push(heap: Array, size: int, estimate: float, cell: int) -> None:
    while size > 0 and heap[(size - 1) // 2].estimate > estimate:
        heap[size] = heap[(size - 1) // 2]
        size = (size - 1) // 2
    heap[size].estimate, heap[size].cell = estimate, cell


@inline
def _drop_first(heap: Array, last: int) -> None:
    hole = 0
    while 2 * hole + 1 < last:
        child = 2 * hole + 1
        if child + 1 < last and heap[child + 1].estimate < heap[child].estimate:
            child += 1
        if heap[child].estimate >= heap[last].estimate:
            break
        heap[hole] = heap[child]
        hole = child
    heap[hole] = heap[last]


@helper
def crossing(link: Record, start: Vec, goal: Vec) -> Vec:
    """The place on a walk link that makes the way from `start` to `goal` shortest."""
    right = load(link.start)
    span = sub(load(link.end), right)
    before, after = abs(cross(span, sub(start, right))[1]), abs(cross(span, sub(goal, right))[1])
    meeting = sub(along(start, sub(goal, start), before / max(before + after, 1e-12)), right)
    fraction = (meeting[0] * span[0] + meeting[2] * span[2]) / max(span[0] ** 2 + span[2] ** 2, 1e-12)
    return along(right, span, min(max(fraction, 0.0), 1.0))


@helper
def find_corridor(graph: Graph, search: Search, first: int, start: Vec, last: int, goal: Vec, run_speed: float) -> bool:
    """Whether cell `last` can be reached. If so, each visit on the way holds the link that led to it."""
    visits, heap = search.visits, search.heap
    search.serial[0] += 1
    serial = search.serial[0]
    after_shortcut = 1e30
    for shortcut in search.shortcuts:
        link = graph.links[shortcut]
        after_shortcut = min(after_shortcut, link.seconds * run_speed + flat_length(sub(goal, load(link.end))))
    visit = visits[first]
    visit.search, visit.link, visit.cost, visit.closed = serial, -1, 0.0, 0
    store(visit.entry, start)
    heap[0].estimate, heap[0].cell, size = 0.0, first, 1
    while size > 0:
        cell, size = heap[0].cell, size - 1
        _drop_first(heap, size)
        if cell == last:
            return True
        if visits[cell].closed:
            continue
        visits[cell].closed = 1
        entry, spent = load(visits[cell].entry), visits[cell].cost
        for index in range(graph.link_starts[cell], graph.link_starts[cell + 1]):
            link = graph.links[index]
            visit = visits[link.target]
            if visit.search == serial and visit.closed:
                continue
            if link.kind == WALK:
                arrival = crossing(link, entry, goal)
                cost = spent + flat_length(sub(arrival, entry))
            else:
                arrival = load(link.end)
                seconds = link.seconds + search.cooldowns[link.kind, 1]
                cost = spent + flat_length(sub(load(link.start), entry)) + seconds * run_speed
            left = min(flat_length(sub(goal, arrival)), after_shortcut)
            if visit.search == serial:
                known = visit.cost + min(flat_length(sub(goal, load(visit.entry))), after_shortcut)
                if known <= cost + left:
                    continue
            visit.search, visit.link, visit.cost, visit.closed = serial, index, cost, 0
            store(visit.entry, arrival)
            _push(heap, size, cost + _GREED * left, link.target + 0)
            size += 1
    return False
