"""Runs every check."""

import msgspec

from compiler.checks import (
    asymmetry,
    mode_incomplete,
    source,
    spawn_in_solid,
    trap,
    unreachable_objective,
    unreachable_spawn,
)
from compiler.checks.problem import Problem
from compiler.checks.subject import Subject
from compiler.pipeline import Compiler
from engine.movement.controller import Controller
from library.documents.map import MapDocument

_CHECKS = (spawn_in_solid, unreachable_spawn, unreachable_objective, trap, mode_incomplete, asymmetry, source)
_ORDER = ("error", "warning", "note")


def find_problems(compiler: Compiler, document: MapDocument, mode: str | None = None) -> list[Problem]:
    """The most severe first. With a mode, what that needs is checked too."""
    graph = compiler.graph(document)
    with compiler.timed("checks"):
        subject = Subject(
            document,
            Controller(compiler.layout(document).world, document.settings.profile),
            graph,
            compiler.prover(document),
            mode,
        )
        found: dict[str, Problem] = {}
        for problem in (problem for module in _CHECKS for problem in module.check(subject)):
            earlier = found[problem.message].objects if problem.message in found else ()  # Spawns are often stacked.
            found[problem.message] = msgspec.structs.replace(problem, objects=earlier + problem.objects)
    return sorted(found.values(), key=lambda problem: _ORDER.index(problem.severity))
