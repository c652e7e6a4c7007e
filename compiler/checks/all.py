"""Runs every check."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice

import msgspec

from compiler.checks import (
    aids,
    assets,
    asymmetry,
    cracks,
    escape,
    lips,
    mode_incomplete,
    nav_mismatch,
    overlaps,
    passages,
    pinned_routes,
    solidity,
    source,
    spawns,
    trap,
    unreachable_goal,
    unreachable_spawn,
)
from compiler.checks.problem import SEVERITIES, Problem, in_order
from compiler.checks.subject import Subject
from compiler.pipeline import Compiler
from library.documents.map import MapDocument

_QUICK = (spawns, unreachable_spawn, unreachable_goal, pinned_routes, mode_incomplete, asymmetry, source)
"""All that can be an error is among these."""
_THOROUGH = (trap, escape, aids, nav_mismatch, passages, lips, cracks, solidity, overlaps, assets)
_SURVEYS = tuple(survey for module in _THOROUGH for survey in getattr(module, "SURVEYS", ()))
_FEW, _MOST_LISTED = 3, 200

_replace = msgspec.structs.replace


def _reported(problems: Iterable[Problem], document: MapDocument) -> list[Problem]:
    found: dict[str, Problem] = {}
    for problem in problems:
        earlier = found[problem.message].objects if problem.message in found else ()  # Spawns are often stacked.
        found[problem.message] = _replace(problem, objects=tuple(dict.fromkeys(earlier + problem.objects)))
    marked = [
        _replace(problem, waiver=next(filter(problem.is_covered_by, document.settings.waivers), None))
        for problem in found.values()
    ]

    def kind(problem: Problem) -> tuple[bool, int, str]:
        return problem.waiver is not None, SEVERITIES.index(problem.severity), problem.code

    return [own for _, alike in groupby(sorted(marked, key=kind), kind) for own in _gathered(list(alike))]


def _gathered(alike: list[Problem]) -> list[Problem]:
    """Many notes of one kind take one line, so that they cannot bury what matters."""
    if len(alike) <= _FEW or alike[0].severity != "note":
        return alike
    message = f"{alike[0].message} There are {len(alike) - 1:,} more like it."
    return [_replace(alike[0], message=message, fix=None, more=tuple(alike[:_MOST_LISTED]))]


def check_in_stages(compiler: Compiler, document: MapDocument, mode: str | None = None) -> Iterator[list[Problem]]:
    """The problems of short pinned routes, of the quick checks, and of the others. Those that are waived are marked."""
    modes = tuple(dict.fromkeys([*document.settings.modes, *([mode] if mode else [])]))
    short = pinned_routes.check_short_ones(compiler, document)
    yield _reported(filter(None, short.values()), document)
    subject = Subject(compiler, document, modes, _SURVEYS)
    subject.settled = short.keys()
    for modules in (_QUICK, _THOROUGH):
        with compiler.timed("checks"):
            found: list[Problem] = []
            for done, module in enumerate(modules):
                subject.report_progress(done, len(modules))
                found += module.check(subject)
        yield _reported(found, document)


def find_problems(compiler: Compiler, document: MapDocument, mode: str | None = None) -> list[Problem]:
    """Those that are not waived, the most severe first. `mode` is checked for besides the map's own."""
    return in_order(own for stage in check_in_stages(compiler, document, mode) for own in stage if not own.waiver)


def find_errors(compiler: Compiler, document: MapDocument) -> list[Problem]:
    quick = chain.from_iterable(islice(check_in_stages(compiler, document), 2))
    return [problem for problem in quick if problem.severity == "error" and not problem.waiver]
