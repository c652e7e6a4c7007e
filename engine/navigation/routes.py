"""Routes: a search, pulled straight, measured and timed."""

import functools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Record, Vec, as_vec, rows_at
from engine.geometry.vectors import along, cross, flat_length, length, load, row, set_row, sub
from engine.kernels import helper, inline, kernel
from engine.movement.profile import Profile
from engine.navigation.graph import LINK, LINK_NAMES, TELEPORT, WALK, Graph, locate
from engine.navigation.inputs import MOVE_NAMES, MOVES
from engine.navigation.search import Search, crossing, find_corridor, link_times, new_search

_ELBOW_ROOM = 0.15
"""Kept from a corner, so that a route does not teeter on the very limit of a ledge."""
_ANSWER = np.dtype([("points", "i8"), ("kinds", "i8"), ("length", "f8"), ("seconds", "f8")])
"""`kinds` has a bit for each of `_USES`."""
_USES = (*LINK_NAMES, *MOVE_NAMES)
_FIRST_MOVE = len(LINK_NAMES)


@dataclass(frozen=True)
class Route:
    reachable: bool
    length: float
    """World units along the ground. A flight counts as the straight line, and a teleport as nothing."""
    seconds: float
    """With any wait for a cooldown."""
    uses: tuple[str, ...]
    """The kinds of link on the way, and for flights their moves."""

    @property
    def moves(self) -> list[str]:
        return [move for move in MOVES if move in self.uses]


class Path(NamedTuple):
    links: Array
    """The one by which it comes to each of its places."""
    places: Array
    seconds: float


class _Work(NamedTuple):
    search: Search
    corridor: Array
    sides: Array
    points: Array
    arrivals: Array
    """The link that leads to each point, or -1."""


@functools.cache
def _uses_of(kinds: int) -> tuple[str, ...]:
    return tuple(name for bit, name in enumerate(_USES) if kinds >> bit & 1 and name != "flight")


def snap_reach(profile: Profile) -> Vec:
    """How far a given position may be from the graph."""
    return as_vec((profile.hull_width, profile.hull_height + profile.step_height, profile.hull_width))


class Router:
    def __init__(self, graph: Graph, profile: Profile) -> None:
        self.graph, self.profile, self._record = graph, profile, profile.record()
        room = 2 * len(graph.floors.cells) + 2
        self._work = _Work(
            new_search(graph),
            np.empty(room // 2, np.int64),
            np.empty((room, 3)),
            np.empty((room, 3)),
            np.empty(room, np.int64),
        )

    def routes(self, queries: Array) -> list[Route]:
        """One route for each row of (x, y, z, x, y, z)."""
        return [
            Route(points > 0, distance, seconds, _uses_of(kinds))
            for points, kinds, distance, seconds in self._answer(queries).tolist()
        ]

    def path(self, start: Vec, goal: Vec) -> Path:
        """It is empty if there is no route."""
        self._work.arrivals[0] = -1
        count, _, _, seconds = self._answer(np.array([*start, *goal]))[0].tolist()
        links, linked = np.zeros(count, LINK), np.flatnonzero(self._work.arrivals[:count] >= 0)
        links[linked] = rows_at(self.graph.links, self._work.arrivals[linked])
        return Path(links, self._work.points[:count].copy(), seconds)

    def arrivals(self, start: Vec) -> tuple[Array, Array]:
        """For each cell, the seconds until it is first entered, or infinity, and the place."""
        visits, serial = self._work.search.visits, self._work.search.serial[0] + 1
        self._answer(np.array([*start, *start]), everywhere=True)
        return np.where(visits["search"] == -serial, visits["cost"] / self.profile.run_speed, np.inf), visits[
            "entry"
        ].copy()

    def _answer(self, queries: Array, everywhere: bool = False) -> Array:
        ends = np.array(queries, np.float64).reshape(-1, 2, 3)
        answers = np.zeros(len(ends), _ANSWER)
        _answer_all(self.graph, ends, everywhere, snap_reach(self.profile), self._record, self._work, answers)
        return answers


@inline
def roomy_ends(link: Record, elbow_room: float) -> tuple[Vec, Vec]:
    """The left and the right of a walk link, less elbow room."""
    left, right = load(link.end), load(link.start)
    share = min(elbow_room / max(flat_length(sub(right, left)), 1e-9), 0.45)
    return along(left, sub(right, left), share), along(right, sub(left, right), share)


@inline
def _is_behind(left: Vec, right: Vec, apex: Vec) -> bool:
    return cross(sub(right, apex), sub(left, apex))[1] <= 0.02 * flat_length(sub(left, right))


@helper
def next_corner(links: Array, corridor: Array, sides: Array, first: int, apex: Vec, goal: Vec) -> tuple[int, Vec]:
    """The funnel: the next place at which a taut line from `apex` bends, and its link, or the corridor's length."""
    left, right, left_at, right_at = apex, apex, first, first
    for index in range(first, len(corridor) + 1):
        new_left, new_right = goal, goal
        if index < len(corridor):
            new_left, new_right = row(sides, 2 * index), row(sides, 2 * index + 1)
            if left_at == index and right_at == index and _is_behind(new_left, new_right, apex):
                # Cells may overlap a little, so a link beside the apex may seem to be behind it.
                place = crossing(links[corridor[index]], apex, apex)
                if flat_length(sub(place, apex)) > 0.05:
                    return index, place
                left_at = right_at = index + 1
                continue
        opening = left_at == index and right_at == index
        if opening or cross(sub(right, apex), sub(new_right, apex))[1] >= 0.0:
            if not opening and cross(sub(left, apex), sub(new_right, apex))[1] > 0.0:
                return left_at, left
            right, right_at = new_right, index
        if opening or cross(sub(left, apex), sub(new_left, apex))[1] <= 0.0:
            if not opening and cross(sub(right, apex), sub(new_left, apex))[1] < 0.0:
                return right_at, right
            left, left_at = new_left, index
    return len(corridor), goal


@helper
def _straighten(links: Array, corridor: Array, goal: Vec, work: _Work, count: int) -> int:
    """Appends where a taut line from the last point crosses each walk link, and then the goal."""
    points, first = work.points, np.int64(0)
    for index in range(len(corridor)):
        work.arrivals[count + index], (left, right) = corridor[index], roomy_ends(links[corridor[index]], _ELBOW_ROOM)
        set_row(work.sides, 2 * index, left)
        set_row(work.sides, 2 * index + 1, right)
    work.arrivals[count + len(corridor)] = -1
    while first <= len(corridor):
        apex = row(points, count - 1)
        corner_at, corner = next_corner(links, corridor, work.sides, first, apex, goal)  # type: ignore[arg-type]
        for index in range(first, corner_at):
            set_row(points, count, crossing(links[corridor[index]], apex, corner))
            count += 1
        set_row(points, count, corner)
        count, first = count + 1, np.int64(corner_at + 1)
    return count


@helper
def _measure(links: Array, corridor: Array, goal: Vec, profile: Record, work: _Work, answer: Record) -> None:
    """Straightens each stretch of walking between the other links."""
    points, begin, chi_at, warp_at = work.points, 0, 0.0, 0.0
    for index in range(len(corridor) + 1):
        leaves = index < len(corridor) and links[corridor[index]].kind != WALK
        if index < len(corridor) and not leaves:
            continue
        walked, stop = answer.points + 0, load(links[corridor[index]].start) if leaves else goal
        answer.points = _straighten(links, corridor[begin:index], stop, work, walked)
        for point in range(walked, answer.points):
            stride = sub(row(points, point), row(points, point - 1))
            answer.length += length(stride)
            answer.seconds += flat_length(stride) / profile.run_speed
        if leaves:
            link = links[corridor[index]]
            set_row(points, answer.points, load(link.end))
            work.arrivals[answer.points] = corridor[index]
            answer.points += 1
            answer.kinds |= 1 << np.int64(link.kind) | np.int64(link.moves) << _FIRST_MOVE
            answer.seconds, chi_at, warp_at = link_times(link, answer.seconds * 1.0, chi_at, warp_at, profile)
            answer.length += 0.0 if link.kind == TELEPORT else length(sub(load(link.end), stop))
        begin = index + 1


@kernel
def _answer_all(
    graph: Graph, ends: Array, everywhere: bool, reach: Vec, profile: Record, work: _Work, answers: Array
) -> None:
    for query in range(len(ends)):
        first, start = locate(graph.floors, row(ends[query], 0), reach)
        last, goal = locate(graph.floors, row(ends[query], 1), reach)
        if min(first, last) < 0 or not find_corridor(
            graph, work.search, first, start, -1 if everywhere else last, goal, profile
        ):
            continue
        begin, cell = len(work.corridor), last
        while cell != first:
            begin -= 1
            work.corridor[begin] = work.search.visits[cell].link
            cell = graph.links[work.corridor[begin]].source
        answers[query].kinds, answers[query].points = 1 << WALK, 1
        set_row(work.points, 0, start)
        _measure(graph.links, work.corridor[begin:], goal, profile, work, answers[query])
