"""What a mode needs of a map, and the map lacks."""

from collections.abc import Iterator

from compiler.checks.problem import Problem
from compiler.checks.subject import Subject
from compiler.markers import markers_of
from engine.match.needs import lacks
from engine.package.rules import MODES


def check(subject: Subject) -> Iterator[Problem]:
    markers = markers_of(subject.document) if subject.modes else {}
    for mode in subject.modes:
        for lack, keys in lacks(markers, mode):
            place = markers[keys[0]].position if keys else None
            yield Problem("mode-incomplete", "error", f"{MODES[mode]} needs {lack}.", place, keys)
