"""Edits that answer a problem: its fix, or a waiver."""

from typing import Any

from compiler.checks.problem import Fix, Problem
from engine.errors import StudioError
from engine.package.rules import MODES
from library.documents.map import MapDocument
from map_studio import edits


def apply_fix(document: MapDocument, fix: Fix) -> tuple[MapDocument, list[int]]:
    """Returns the ids of what was changed or added as well."""
    value: Any = fix.value
    match fix.kind:
        case "add":
            return edits.add(document, value)
        case "delete":
            return edits.delete(document, fix.keys), []
        case "move":
            return edits.move(document, fix.keys, value), list(fix.keys)
        case "set":
            return edits.set_field(document, fix.keys, *value), list(fix.keys)


def waive(document: MapDocument, problem: Problem, reason: str) -> MapDocument:
    if not reason.strip():
        raise StudioError("a waiver needs a reason")
    return document.with_settings(
        waivers=(*unwaive(document, problem).settings.waivers, problem.waived(reason.strip()))
    )


def unwaive(document: MapDocument, problem: Problem) -> MapDocument:
    waivers = {own.waiver for own in (problem, *problem.more)}
    return document.with_settings(waivers=tuple(own for own in document.settings.waivers if own not in waivers))


def set_modes(document: MapDocument, modes: set[str]) -> MapDocument:
    """Says which modes the map is meant for, and so is checked for."""
    for mode in sorted(modes - MODES.keys()):
        raise StudioError(f"{mode!r} is not one of {', '.join(MODES)}")
    return document.with_settings(modes=tuple(mode for mode in MODES if mode in modes))
