"""Runs every check."""

import msgspec

from compiler.checks import asymmetry, source, spawn_in_solid, unreachable_spawn
from compiler.checks.problem import Problem, Subject
from compiler.pipeline import Compiler
from engine.movement.controller import Controller
from library.documents.map import MapDocument

_CHECKS = (spawn_in_solid.check, unreachable_spawn.check, asymmetry.check, source.check)
_ORDER = ("error", "warning", "note")


def find_problems(compiler: Compiler, document: MapDocument) -> list[Problem]:
    """The most severe first."""
    graph = compiler.graph(document)
    with compiler.timed("checks"):
        subject = Subject(document, Controller(compiler.layout(document).world, document.settings.profile), graph)
        found: dict[str, Problem] = {}
        for problem in (problem for check in _CHECKS for problem in check(subject)):
            earlier = found[problem.message].objects if problem.message in found else ()  # Spawns are often stacked.
            found[problem.message] = msgspec.structs.replace(problem, objects=earlier + problem.objects)
    return sorted(found.values(), key=lambda problem: _ORDER.index(problem.severity))
