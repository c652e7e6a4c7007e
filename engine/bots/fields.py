"""A field gives, for every cell, the link to take toward one goal.

So a bot that is knocked aside, or steps out to fight, is never off its route. A search can stop and go on.
"""

from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Record, Vec, starts_of
from engine.geometry.vectors import flat_length, load, store, sub
from engine.kernels import inline, kernel
from engine.navigation.graph import WALK, Graph
from engine.navigation.inputs import ON_FOOT, USES_CHI, USES_WARP
from engine.navigation.search import OPEN, STOP_SECONDS, crossing, drop_first, push, squeeze

WAY = np.dtype([("link", "<i2"), ("tenths", "<u2")])
"""`link` is one more than its place among the cell's links, or UNKNOWN or AT_GOAL. `tenths` are seconds to go."""
UNKNOWN, AT_GOAL = 0, -1
_VISIT = np.dtype([("search", "i4"), ("link", "i4"), ("cost", "f4"), ("exit", "f4", 3)])
_PROGRESS = np.dtype([(name, "i8") for name in ("search", "size", "asker", "low", "high")] + [("limit", "f8")])
_SETTLING_SECONDS = 0.5
"""What it costs to come to rest on the very spot that a played link starts from."""
_MARGIN, _MARGIN_METRES = 1.2, 12.0


class Inlets(NamedTuple):
    """The links that lead into each cell."""

    links: Array
    starts: Array


@kernel
def _fill_inlets(links: Array, ends: Array, inlets: Array) -> None:
    for index in range(len(links)):
        inlets[ends[links[index].target]] = index
        ends[links[index].target] += 1


def inlets_of(graph: Graph) -> Inlets:
    starts = starts_of(np.bincount(graph.links["target"], minlength=len(graph.floors.cells)))
    _fill_inlets(graph.links, starts.copy(), inlets := np.empty(len(graph.links), np.int32))
    return Inlets(inlets, starts)


@inline
def _seconds_of(link: Record, profile: Record) -> float:
    """With a share of the cooldowns that it needs, for which a bot may have to wait."""
    waits = (link.moves & USES_CHI > 0) * profile.chi_cooldown + (link.moves & USES_WARP > 0) * profile.grenade_recharge
    seconds: float = link.seconds + STOP_SECONDS + _SETTLING_SECONDS * (link.input.style != ON_FOOT) + waits / 3
    return seconds


@kernel
def _spread(
    graph: Graph, inlets: Inlets, visits: Array, heap: Array, progress: Record, ways: Array, profile: Record, most: int
) -> int:
    """Dijkstra's search, backward from the goal, for at most `most` cells. Returns how many it took."""
    for done in range(most):
        if progress.size == 0 or heap[0].estimate > progress.limit:
            return done
        cell, progress.size = heap[0].cell, progress.size - 1
        drop_first(heap, progress.size)
        if ways[cell].link != UNKNOWN:
            continue
        here = visits[cell]
        ways[cell].link = here.link - graph.link_starts[cell] + 1 if here.link >= 0 else AT_GOAL
        ways[cell].tenths = min(10 * here.cost / profile.run_speed, 65535)
        progress.low, progress.high = min(progress.low, cell), max(progress.high, cell + 1)
        if cell == progress.asker:
            progress.limit = here.cost * _MARGIN + _MARGIN_METRES
        onward = load(here.exit)
        for index in inlets.links[inlets.starts[cell] : inlets.starts[cell + 1]]:
            link = graph.links[index]
            if ways[link.source].link != UNKNOWN or index - graph.link_starts[link.source] >= 32767:
                continue
            if link.kind == WALK:
                place = crossing(link, onward, onward)
                cost = here.cost + flat_length(sub(place, onward)) + squeeze(link) + 1e-3
            else:
                place, flight = load(link.start), _seconds_of(link, profile) * profile.run_speed
                cost = here.cost + flat_length(sub(load(link.end), onward)) + flight
            visit = visits[link.source]
            if visit.search != progress.search or cost < visit.cost:
                visit.search, visit.link, visit.cost = progress.search, index, cost
                store(visit.exit, place)
                push(heap, progress.size, cost, link.source + 0)
                progress.size += 1
    return most


class Searcher:
    """Fills in one field at a time."""

    def __init__(self, graph: Graph, inlets: Inlets, profile: Record) -> None:
        self._graph, self._inlets, self._profile = graph, inlets, profile
        self._visits, self._heap = np.zeros(len(graph.floors.cells), _VISIT), np.empty(len(graph.links) + 1, OPEN)
        self._progress = np.zeros(1, _PROGRESS)[0]

    def begin(self, ways: Array, cell: int, goal: Vec, asker: int = -1) -> None:
        """`ways` must be blank. With an asker's cell, the search ends a little beyond that."""
        self._ways, progress = ways, self._progress
        progress["search"] += 1
        progress["size"], progress["asker"], progress["limit"] = 1, asker, np.inf
        progress["low"], progress["high"] = cell, cell
        self._visits[cell], self._heap[0] = (progress["search"], -1, 0, goal), (0, cell)

    def go_on(self, most: int = 2**62) -> bool:
        """Whether it has finished."""
        work = self._visits, self._heap, self._progress, self._ways
        return _spread(self._graph, self._inlets, *work, self._profile, most) < most

    @property
    def written(self) -> slice:
        return slice(int(self._progress["low"]), int(self._progress["high"]))

    @property
    def is_exhausted(self) -> bool:
        """Whether every cell that can reach the goal has been given its way."""
        return not self._progress["size"]
