"""Routes: a search, pulled straight, measured and timed."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array, Vec
from engine.geometry.vectors import add, along, cross, flat_length, length, load, row, scale, set_row, sub
from engine.kernels import helper, kernel
from engine.movement.profile import Profile
from engine.movement.state import CHI, WARP
from engine.navigation.flights import KINDS, MOVES, cooldowns_of
from engine.navigation.graph import TELEPORT, WALK, Graph, locate
from engine.navigation.search import Search, crossing, find_corridor, new_search

_ELBOW_ROOM = 0.15
"""Kept from a corner, so that a route does not teeter on the very limit of a ledge."""
_ANSWER = np.dtype([("points", "i8"), ("kinds", "i8"), ("length", "f8"), ("seconds", "f8")])


@dataclass(frozen=True)
class Route:
    reachable: bool
    length: float
    """World units along the ground. A flight counts as the straight line, and a teleport as nothing."""
    seconds: float
    """With any wait for a cooldown."""
    uses: tuple[str, ...]
    """The kinds of link on the way."""

    @property
    def moves(self) -> list[str]:
        return [move for move in MOVES if any(move in KINDS[kind].moves for kind in self.uses)]


def snap_reach(profile: Profile) -> Vec:
    """How far a given position may be from the graph."""
    return profile.hull_width, profile.hull_height + profile.step_height, profile.hull_width


class Router:
    def __init__(self, graph: Graph, profile: Profile) -> None:
        self._graph, self._profile, self._search = graph, profile, new_search(graph, cooldowns_of(profile))
        self._corridor = np.empty(len(graph.floors.cells), np.int64)
        self._points = np.empty((2 * len(graph.floors.cells) + 2, 3))

    def routes(self, queries: Array) -> list[Route]:
        """One route for each row of (x, y, z, x, y, z)."""
        return [
            Route(points > 0, distance, seconds, tuple(name for bit, name in enumerate(KINDS) if kinds >> bit & 1))
            for points, kinds, distance, seconds in self._answer(queries).tolist()
        ]

    def path(self, start: Vec, goal: Vec) -> Array:
        """The places that a route passes through; none if there is no route."""
        return self._points[: self._answer(np.array([*start, *goal]))[0]["points"]].copy()

    def _answer(self, queries: Array) -> Array:
        ends = np.array(queries, np.float64).reshape(-1, 2, 3)
        answers, reach, speed = np.zeros(len(ends), _ANSWER), snap_reach(self._profile), self._profile.run_speed
        _answer_all(self._graph, self._search, ends, reach, float(speed), self._corridor, self._points, answers)
        return answers


@helper
def _next_corner(links: Array, corridor: Array, first: int, apex: Vec, goal: Vec) -> tuple[int, Vec]:
    """The funnel: the next place at which a taut line from `apex` bends, and its link, or the corridor's length."""
    left, right, left_at, right_at = apex, apex, first, first
    for index in range(first, len(corridor) + 1):
        new_left, new_right = goal, goal
        if index < len(corridor):
            new_left, new_right = load(links[corridor[index]].end), load(links[corridor[index]].start)
            behind = cross(sub(new_right, apex), sub(new_left, apex))[1] <= 0.02 * flat_length(sub(new_left, new_right))
            if behind and left_at == index and right_at == index:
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
def _straighten(links: Array, corridor: Array, goal: Vec, points: Array, count: int) -> int:
    """Appends where a taut line from the last point crosses each walk link, and then the goal."""
    first = np.int64(0)
    while first <= len(corridor):
        apex = row(points, count - 1)
        corner_at, corner = _next_corner(links, corridor, first, apex, goal)  # type: ignore[arg-type]
        if corner_at < len(corridor):
            link = links[corridor[corner_at]]
            inward = sub(scale(add(load(link.start), load(link.end)), 0.5), corner)
            corner = along(corner, inward, min(_ELBOW_ROOM / max(flat_length(inward), 1e-9), 1.0))
        for index in range(first, corner_at):
            set_row(points, count, crossing(links[corridor[index]], apex, corner))
            count += 1
        set_row(points, count, corner)
        count, first = count + 1, np.int64(corner_at + 1)
    return count


@kernel
def _answer_all(
    graph: Graph, search: Search, ends: Array, reach: Vec, speed: float, corridor: Array, points: Array, answers: Array
) -> None:
    for query in range(len(ends)):
        first, start = locate(graph.floors, row(ends[query], 0), reach)
        last, goal = locate(graph.floors, row(ends[query], 1), reach)
        if min(first, last) < 0 or not find_corridor(graph, search, first, start, last, goal, speed):
            continue
        begin, cell = len(corridor), last
        while cell != first:
            begin -= 1
            corridor[begin] = search.visits[cell].link
            cell = graph.links[corridor[begin]].source
        answer, chi_ready, warp_ready = answers[query], 0.0, 0.0
        answer.kinds, answer.points = 1 << WALK, 1
        set_row(points, 0, start)
        for index in range(begin, len(corridor) + 1):
            leaves = index < len(corridor) and graph.links[corridor[index]].kind != WALK
            if index < len(corridor) and not leaves:
                continue
            walked = answer.points
            stop = load(graph.links[corridor[index]].start) if leaves else goal
            answer.points = _straighten(graph.links, corridor[begin:index], stop, points, walked)
            for point in range(walked, answer.points):
                stride = sub(row(points, point), row(points, point - 1))
                answer.length += length(stride)
                answer.seconds += flat_length(stride) / speed
            if leaves:
                flight = graph.links[corridor[index]]
                set_row(points, answer.points, load(flight.end))
                answer.points += 1
                answer.kinds |= 1 << flight.kind
                button, cooldown = search.cooldowns[flight.kind, 0], search.cooldowns[flight.kind, 1]
                answer.seconds = max(
                    answer.seconds, chi_ready if button == CHI else warp_ready if button == WARP else 0.0
                )
                chi_ready = answer.seconds + cooldown if button == CHI else chi_ready
                warp_ready = answer.seconds + cooldown if button == WARP else warp_ready
                answer.seconds += flight.seconds
                answer.length += 0.0 if flight.kind == TELEPORT else length(sub(load(flight.end), stop))
            begin = index + 1
