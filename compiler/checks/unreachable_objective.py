"""Players must be able to get to each objective from a spawn, and back. In Shogun they must do so on foot."""

from collections.abc import Iterator

import numpy as np

from compiler.checks.problem import Problem, Severity, place_name
from compiler.checks.subject import Subject
from engine.arrays import Array
from engine.navigation.graph import Graph
from engine.navigation.regions import leading_to, reached_from
from library.documents.objects import Camp, Objective, kind_of


def _both_ways(graph: Graph, homes: Array) -> Array:
    return np.asarray(reached_from(graph, homes) & leading_to(graph, homes))


def check(subject: Subject) -> Iterator[Problem]:
    objectives = {key: item for key, item in subject.document.objects.items() if isinstance(item, Objective)}
    cells = {key: subject.cell_under(item.position) for key, item in objectives.items()}
    starts = [*subject.spawn_cells.values()] or [cells[key] for key in cells if isinstance(objectives[key], Camp)][:1]
    if not objectives or not len(homes := np.array([cell for cell in starts if cell >= 0], int)):
        return

    def doubts(graph: Graph) -> Array:
        joined = _both_ways(graph, homes)
        return np.array([objectives[key].position for key, cell in cells.items() if cell >= 0 and not joined[cell]])

    on_foot = _both_ways(subject.graph, homes)
    by_any_move = _both_ways(subject.prover.settled(doubts), homes) if len(doubts(subject.graph)) else on_foot
    for key, item in objectives.items():
        severity: Severity = "error"
        if cells[key] < 0:
            text = "has no floor under it that a player can stand on"
        elif on_foot[cells[key]]:
            continue
        elif by_any_move[cells[key]]:
            text, severity = (
                "needs more than walking, to get there or back",
                "error" if subject.mode == "shogun" else "note",
            )
        else:
            text = "is cut off: no way there and back from a spawn was found with any move"
        message = f"The {kind_of(item).lower()} at {place_name(item.position)} {text}."
        yield Problem("unreachable", severity, message, item.position, (key,))
