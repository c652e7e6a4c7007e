"""Players must be able to get to each objective and pickup from a spawn, and back. In Shogun, on foot."""

from collections.abc import Iterator

import numpy as np

from compiler.checks.problem import Problem, object_name, sentence
from compiler.checks.subject import Subject
from engine.collision.probes import RAY
from library.documents.map import Severity
from library.documents.objects import Armor, Site


def _verdict(subject: Subject, cell: int, is_pickup: bool) -> tuple[Severity, str] | None:
    if cell < 0:
        return "note" if is_pickup else "error", "has no floor under it that a player can stand on"
    region = subject.regions.of[cell]
    if all(regions[region] for regions in subject.on_foot):
        return None
    is_reached, gets_home = (regions[region] for regions in subject.by_any_move)
    if not (is_reached and gets_home):
        way = "from it back to a spawn" if is_reached else "to it from a spawn"
        return "warning" if is_pickup else "error", f"is cut off: no way {way} was found with any move"
    if is_pickup:
        return None
    severity: Severity = "error" if "shogun" in subject.modes else "warning" if subject.modes else "note"
    return severity, "needs more than walking, to get there or back"


def check(subject: Subject) -> Iterator[Problem]:
    for key, item in subject.goals.items() if subject.starts else ():
        is_pickup, solid = isinstance(item, Armor), int(subject.owners_met(np.add(item.position, (0, 0.5, 0)), 0, RAY))
        verdict = _verdict(subject, subject.goal_cells[key], is_pickup)
        if solid and not isinstance(item, Site):  # A court may have a shrine at its middle.
            verdict = "warning" if is_pickup else "error", f"is inside {object_name(subject.document, solid)}"
        if verdict:
            message = sentence(f"{object_name(subject.document, key, placed=True)} {verdict[1]}.")
            yield Problem("unreachable", verdict[0], message, item.position, (key,))
