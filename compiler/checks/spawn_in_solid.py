"""A player must fit at every spawn."""

from collections.abc import Iterator

from compiler.checks.problem import Problem, place_name
from compiler.checks.subject import Subject


def check(subject: Subject) -> Iterator[Problem]:
    for key, spawn in subject.spawns.items():
        if subject.landings[key] is None:
            message = f"A player does not fit at the spawn at {place_name(spawn.position)}: the hull is inside a solid."
            yield Problem("spawn-in-solid", "error", message, spawn.position, (key,))
