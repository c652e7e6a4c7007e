"""Spawns must be joined, both ways, to the largest group of spawns that can walk to each other."""

from collections.abc import Iterator

from compiler.checks.problem import Problem
from compiler.checks.subject import Subject
from engine.arrays import place_name
from library.documents.map import Severity


def _verdict(subject: Subject, region: int) -> tuple[Severity, str]:
    is_walked_to, walks_home = (regions[region] for regions in subject.on_foot)
    is_reached, gets_home = (regions[region] for regions in subject.by_any_move)
    if not gets_home:
        both = "" if is_reached else ", or from them to it,"
        return "error", f"is cut off: no way from it to the other spawns{both} was found with any move"
    if not is_reached:
        return "note", "can be left, but no way to it from the other spawns was found"
    if walks_home:
        return "note", "can be left on foot, and is reached from the other spawns only with a leap or an ability"
    return "note", f"needs a leap or an ability to get to the other spawns{'' if is_walked_to else ' and back'}"


def check(subject: Subject) -> Iterator[Problem]:
    for key, cell in subject.spawn_cells.items():
        if not subject.home[region := subject.regions.of[cell]]:
            (severity, text), position = _verdict(subject, region), subject.spawns[key].position
            yield Problem("unreachable", severity, f"The spawn at {place_name(position)} {text}.", position, (key,))
