"""What the map lacks, or lost on its way in."""

from collections.abc import Iterator

from compiler.checks.problem import Problem
from compiler.checks.subject import Subject


def check(subject: Subject) -> Iterator[Problem]:
    for entry in subject.document.settings.skipped:
        yield Problem("set-aside", "warning", f"Line {entry.line} of the imported file: {entry.reason}.")
    for note in subject.document.settings.notes:
        yield Problem("import-note", "note", f"On import: {note}.")
    if not len(subject.graph.floors.cells):
        yield Problem("no-floor", "warning", "There is nowhere to stand yet.")
    elif not subject.spawns:
        yield Problem("no-spawn", "note", "The map has no spawn, so players start on its largest walkable area.")
