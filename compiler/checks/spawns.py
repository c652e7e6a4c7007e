"""A player must fit at every spawn, and live to stand on a floor."""

from collections.abc import Iterator

import numpy as np

from compiler.checks.problem import Fix, Problem, object_name
from compiler.checks.subject import Subject
from engine.arrays import Vec, as_vec, place_name
from engine.movement.profile import STEPS_PER_SECOND
from engine.movement.state import COMMAND
from engine.navigation.graph import locate_cells
from library.documents.objects import Spawn

_WATCHED = 3 * STEPS_PER_SECOND


def _move_to_floor(subject: Subject, key: int, place: Vec, label: str, reach: float) -> Fix | None:
    cell, floor = locate_cells(subject.graph.floors, place, (reach, reach, reach))
    offset = floor - subject.spawns[key].position
    offset[::2] *= 1 + 0.05 / max(float(np.hypot(*offset[::2])), 0.01)  # Clear of the edge that it was found at.
    return Fix(label, "move", (key,), as_vec(offset.round(3))) if cell >= 0 else None


def _problem_at(subject: Subject, key: int, spawn: Spawn) -> Problem | None:
    place, landing, height = spawn.position, subject.landings[key], subject.profile.hull_height
    what, nearby = f"spawn at {place_name(place)}", "Move it to the nearest floor"
    if landing is None:
        solid = [own for own in [int(subject.owners_met(np.add(place, (0, 0.05, 0)), (0, 0, 0)))] if own]
        name = object_name(subject.document, solid[0]) if solid else "a solid"
        message = f"A player does not fit at the {what}: the hull is inside {name}."
        return Problem(
            "spawn-in-solid",
            "error",
            message,
            place,
            (key, *solid),
            _move_to_floor(subject, key, place, nearby, 2 * height),
        )
    if key not in subject.spawn_cells or landing[0][1] < place[1] - subject.profile.step_height:
        states = subject.controller.run(subject.controller.place(place), np.zeros(_WATCHED, COMMAND))  # type: ignore[arg-type]
        for first in states[states["touching"] > 0][:1]:
            volume = int(subject.layout.owners[subject.world.convexes["effect"].tolist().index(first["touching"] - 1)])
            name, fix = object_name(subject.document, volume), _move_to_floor(subject, key, place, nearby, 2 * height)
            if first["dead"]:
                return Problem(
                    "spawn-in-kill-volume",
                    "error",
                    f"A player at the {what} dies in {name}.",
                    place,
                    (key, volume),
                    fix,
                )
            if key not in subject.spawn_cells:
                return Problem(
                    "spawn-in-volume",
                    "note",
                    f"A player at the {what} is carried off by {name}.",
                    place,
                    (key, volume),
                    fix,
                )
    if key not in subject.spawn_cells:
        fix = _move_to_floor(subject, key, place, nearby, 4 * height)
        return Problem("unreachable", "error", f"The {what} has no safe floor under it.", place, (key,), fix)
    if (fall := place[1] - landing[0][1]) > height:
        fix = Fix("Put it on the floor", "move", (key,), (0.0, round(-fall, 3), 0.0))
        return Problem("spawn-in-air", "warning", f"The {what} is {fall:.1f} m above the floor.", place, (key,), fix)
    return None


def check(subject: Subject) -> Iterator[Problem]:
    return filter(None, (_problem_at(subject, key, spawn) for key, spawn in subject.spawns.items()))
