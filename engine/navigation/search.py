"""A* over the graph. Costs are level distance, which at a run is time."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Record, Vec
from engine.geometry.vectors import along, cross, dot, flat, flat_length, load, store, sub
from engine.kernels import helper, inline, prefetch
from engine.navigation.graph import FLIGHT, WALK, Graph
from engine.navigation.inputs import PRESS_CHI, PRESS_WARP, USES_CHI, USES_WARP

_VISIT = np.dtype(
    [("search", "i4"), ("link", "i4"), ("cost", "f4"), ("entry", "f4", 3), ("chi_at", "f4"), ("warp_at", "f4")]
)
"""`search` is negated once the cell is closed. The last two are the seconds at which those abilities are ready."""
OPEN = np.dtype([("estimate", "f4"), ("cell", "i4")])
_GREED, _FAR = 1.12, 150.0
"""Trusting the distance to a far goal this much more keeps a search of open ground to one line of cells."""
_NARROW, _SQUEEZE_COST = 0.6, 3.0
"""A link with less play than this costs up to so much more, which keeps routes off trims and the corners of steps."""
STOP_SECONDS = 0.12
"""What slowing for a link, and getting back to a run, costs."""


class Search(NamedTuple):
    visits: Array
    heap: Array
    serial: Array
    shortcuts: Array
    """The links that far outrun a runner."""


def new_search(graph: Graph) -> Search:
    shortcuts = graph.airborne[graph.links["kind"][graph.airborne] > FLIGHT]
    visits, heap = np.zeros(len(graph.floors.cells), _VISIT), np.empty(len(graph.links) + 1, OPEN)
    return Search(visits, heap, np.zeros(1, np.int32), shortcuts)


@inline
def push(heap: Array, size: int, estimate: float, cell: int) -> None:
    while size > 0 and heap[(size - 1) // 2].estimate > estimate:
        heap[size] = heap[(size - 1) // 2]
        size = (size - 1) // 2
    heap[size].estimate, heap[size].cell = estimate, cell


@inline
def drop_first(heap: Array, last: int) -> None:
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


@inline
def squeeze(link: Record) -> float:
    span = flat(sub(load(link.end), load(link.start)))
    return 0.0 if dot(span, span) >= _NARROW**2 else _SQUEEZE_COST * (1.0 - flat_length(span) / _NARROW) ** 3


@inline
def crossing(link: Record, start: Vec, goal: Vec) -> Vec:
    """The place on a walk link that makes the way from `start` to `goal` shortest."""
    right = load(link.start)
    span = sub(load(link.end), right)
    before, after = abs(cross(span, sub(start, right))[1]), abs(cross(span, sub(goal, right))[1])
    meeting = sub(along(start, sub(goal, start), before / max(before + after, 1e-12)), right)
    fraction = (meeting[0] * span[0] + meeting[2] * span[2]) / max(span[0] ** 2 + span[2] ** 2, 1e-12)
    return along(right, span, min(max(fraction, 0.0), 1.0))


@helper
def link_times(link: Record, now: float, chi_at: float, warp_at: float, profile: Record) -> Vec:
    """For a player who comes to a link's start: when they are at its end, and when chi and the warp are next ready."""
    now = max(now + STOP_SECONDS, chi_at if link.moves & USES_CHI else 0.0, warp_at if link.moves & USES_WARP else 0.0)
    first, end = link.input.presses & 3, now + link.seconds
    if link.moves & USES_CHI:
        chi_at = (now if first == PRESS_CHI else end) + profile.chi_cooldown
    if link.moves & USES_WARP:
        warp_at = (now if first == PRESS_WARP else end) + profile.grenade_recharge
    return end, chi_at, warp_at


@inline
def _look_ahead(graph: Graph, visits: Array, cell: int) -> None:
    """On a landscape, a search mostly waits for memory."""
    prefetch(visits, cell)
    for ahead in range(3):
        prefetch(graph.links, graph.link_starts[cell] + ahead)


@helper
def find_corridor(graph: Graph, search: Search, first: int, start: Vec, last: int, goal: Vec, profile: Record) -> bool:
    """Whether cell `last` can be reached. If so, each visit on the way holds the link that led to it.

    With -1 for `last` it visits all that it can reach, each cell by the quickest way.
    """
    visits, heap, speed = search.visits, search.heap, profile.run_speed
    search.serial[0] += 1
    serial, after_shortcut = search.serial[0], 1e30 if last >= 0 else 0.0
    for shortcut in search.shortcuts:
        link = graph.links[shortcut]
        after_shortcut = min(after_shortcut, link.seconds * speed + flat_length(sub(goal, load(link.end))))
    visit, greed = visits[first], _GREED if flat_length(sub(goal, start)) > _FAR else 1.0
    visit.search, visit.link, visit.cost, visit.chi_at, visit.warp_at = serial, -1, 0.0, 0.0, 0.0
    store(visit.entry, start)
    heap[0].estimate, heap[0].cell, size = 0.0, first, 1
    while size > 0:
        cell, size = heap[0].cell, size - 1
        drop_first(heap, size)
        if cell == last:
            return True
        here = visits[cell]
        if here.search < 0:
            continue
        here.search, entry = -serial, load(here.entry)
        for index in range(graph.link_starts[cell], graph.link_starts[cell + 1]):
            _look_ahead(graph, visits, graph.links[index].target)
        for index in range(graph.link_starts[cell], graph.link_starts[cell + 1]):
            link, chi_at, warp_at = graph.links[index], here.chi_at * 1.0, here.warp_at * 1.0
            visit = visits[link.target]
            if visit.search == -serial:
                continue
            if link.kind == WALK:
                arrival = crossing(link, entry, goal if last >= 0 else entry)
                cost = here.cost + flat_length(sub(arrival, entry)) + (squeeze(link) if last >= 0 else 0.0)
            else:
                arrival, now = load(link.end), (here.cost + flat_length(sub(load(link.start), entry))) / speed
                now, chi_at, warp_at = link_times(link, now, chi_at, warp_at, profile)
                cost = now * speed
            left = min(flat_length(sub(goal, arrival)), after_shortcut)
            if visit.search == serial:
                known = visit.cost + min(flat_length(sub(goal, load(visit.entry))), after_shortcut)
                if known <= cost + left:
                    continue
            visit.search, visit.link, visit.cost, visit.chi_at, visit.warp_at = serial, index, cost, chi_at, warp_at
            store(visit.entry, arrival)
            push(heap, size, cost + greed * left, link.target + 0)
            size += 1
    return False
