"""What the map lacks, or lost on its way in."""

from collections.abc import Iterator

from compiler.checks.problem import Problem, Subject


def check(subject: Subject) -> Iterator[Problem]:
    for entry in subject.document.settings.skipped:
        yield Problem("set-aside", "warning", f"Line {entry.line} of the imported file: {entry.reason}.")
    if not subject.spawns:
        yield Problem("no-spawn", "note", "The map has no spawn, so players start on its largest walkable area.")
