"""Spawns must be joined to the largest group of spawns that can walk to each other.

Flights are sampled. So a spawn from which none leads to the others is an error only when no open line joins its area
to theirs either.
"""

from collections.abc import Iterator

import numpy as np
from scipy.spatial import KDTree

from compiler.checks.problem import Problem, Severity, place_name
from compiler.checks.subject import Subject
from engine.arrays import Array
from engine.navigation.regions import cell_centres, leading_to, reach_between, reached_from

_SAMPLES = 2000
_NEIGHBOUR_RANKS = (1, 2, 4, 8, 16, 32, 64, 128)
_MOST_LINES = 3000
_MOST_CELLS = 150
_HEIGHTS = (0.9, 2.5, 6.0)
"""Of the lines that are tried, in hull heights."""


def _open_line_between(subject: Subject, here: Array, there: Array) -> bool:
    centres, height = cell_centres(subject.graph.floors), subject.controller.profile.hull_height
    ours, theirs = (centres[cells] for cells in (here, there))
    ours = ours[:: len(ours) // _SAMPLES + 1]
    ranks = sorted({min(rank, len(theirs)) for rank in _NEIGHBOUR_RANKS})
    distances, nearest = KDTree(theirs).query(ours, ranks)
    chosen = np.argsort(distances, axis=None)[:_MOST_LINES]
    start, end = ours[chosen // len(ranks)], theirs[nearest.ravel()[chosen]]
    lifts = [np.array([0, height * share, 0]) for share in (0.5, *_HEIGHTS)]
    paths = (np.stack([start + lifts[0], start + lift, end + lift, end + lifts[0]], axis=1) for lift in lifts[1:])
    return any(map(subject.controller.any_clear, paths))


def check(subject: Subject) -> Iterator[Problem]:
    def problem(key: int, severity: Severity, text: str) -> Problem:
        position = subject.spawns[key].position
        return Problem("unreachable", severity, f"The spawn at {place_name(position)} {text}", position, (key,))

    cell_of = {key: cell for key, cell in subject.spawn_cells.items() if cell >= 0}
    for key in sorted(subject.spawn_cells.keys() - cell_of.keys()):
        yield problem(key, "error", "has no safe floor under it.")
    if len(cell_of) < 2:
        return
    cells = np.array(list(cell_of.values()))
    reaches = reach_between(subject.graph, cells)
    mutual = reaches & reaches.T
    main = int(np.lexsort((-reaches.sum(axis=0), -mutual.sum(axis=1)))[0])
    open_line: dict[int, bool] = {}
    stranded, home = reached_from(subject.graph, cells[~reaches[:, main]]), cells[main : main + 1]
    can_leave = leading_to(subject.ways_out(stranded, home, _MOST_CELLS), home)[cells]
    for index, key in enumerate(cell_of):
        if mutual[main, index]:
            continue
        if reaches[index, main]:
            yield problem(key, "note", "can be left on foot, but not reached on foot from the other spawns.")
        elif can_leave[index]:
            yield problem(key, "note", "has no way on foot to the other spawns, and needs a leap or an ability.")
        elif reaches[main, index]:
            yield problem(key, "warning", "has no way on foot to the other spawns.")
        else:
            if (group := int(mutual[index].argmax())) not in open_line:
                sides = (reached_from(subject.graph, cells[side]) for side in (mutual[index], ~mutual[index]))
                open_line[group] = _open_line_between(subject, *sides)
            if open_line[group]:
                yield problem(
                    key, "warning", "is not joined to the other spawns on foot. A leap or a warp may get there."
                )
            else:
                yield problem(
                    key, "error", "is cut off from the other spawns: no way on foot, and no opening, was found."
                )
