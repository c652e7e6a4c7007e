"""Somewhere that a player can walk or fall into from a spawn, and from which no way back to one is found."""

from collections.abc import Iterator

import numpy as np

from compiler.checks.problem import Problem, place_name
from compiler.checks.subject import Subject
from engine.arrays import as_vec
from engine.navigation.regions import cell_areas, cell_centres, leading_to, reached_from, regions_of


def check(subject: Subject) -> Iterator[Problem]:
    graph, spawns = subject.graph, np.array([cell for cell in subject.spawn_cells.values() if cell >= 0], int)
    entered = reached_from(graph, spawns)
    if not (stranded := entered & ~leading_to(graph, spawns)).any():
        return
    trapped = np.flatnonzero(stranded & ~leading_to(subject.ways_out(stranded, spawns), spawns))
    regions, areas, centres = regions_of(graph), cell_areas(graph.floors), cell_centres(graph.floors)
    ends = regions[graph.links["source"]], regions[graph.links["target"]]
    for region in np.setdiff1d(
        regions[trapped], ends[0][ends[0] != ends[1]]
    ):  # A ledge on the way down is the same trap.
        cells = np.flatnonzero(regions == region)
        if areas[cells].sum() >= (subject.controller.profile.hull_width / 2) ** 2:
            place = as_vec(centres[cells[areas[cells].argmax()]])
            message = f"A player can get to {place_name(place)} and survive, and no way out was found with any move."
            yield Problem("trap", "warning", f"{message} Add one, or a kill volume.", place)
