"""Each pinned route and recorded run must still be made by the controller."""

import math
from collections.abc import Iterator

import numpy as np

from compiler.checks.culprits import culprits_of
from compiler.checks.problem import Fix, Problem, object_name, sentence
from compiler.checks.subject import Subject
from compiler.pipeline import Compiler
from compiler.trails import trail_of
from engine.arrays import Array, Vec, as_vec, place_name
from engine.geometry.boxtree import boxes_touching
from engine.movement.profile import Profile
from engine.navigation.following import Run, follow, replay
from library.documents.map import MapDocument
from library.documents.objects import PinnedRoute
from library.documents.recordings import decode_commands

_NEAR_THE_END = 1.5
_DOWNHILL = 1.5


def fault_of_recording(goal: Vec, run: Run | None) -> str:
    if run is None or not run.arrived:
        return "now ends in death" if run else "has no room to start"
    return f"now ends at {place_name(run.feet[-1])}" * (math.dist(run.feet[-1], goal) > _NEAR_THE_END)


def _fault_of_pin(route: PinnedRoute, run: Run | None, step_height: float) -> str:
    if run is None or not run.arrived:
        return f"is broken: no way was found {'with its moves' if set(route.moves) - {'walk'} else 'on foot'}"
    for name, end in (("start", 0), ("end", -1)):
        if abs(run.feet[end, 1] - route.trail[end][1]) > step_height + 0.05:
            return f"is broken: there is no floor at its {name}"
    return f"takes {run.seconds:.2f} s, and its limit is {route.seconds:g} s" * (run.seconds > route.seconds)


def _check(subject: Subject, key: int, route: PinnedRoute, proviso: str = "") -> Problem | None:
    start, goal, router, fix = route.trail[0], route.trail[-1], None, None
    if route.inputs:
        fault = fault_of_recording(goal, run := replay(subject.controller, start, decode_commands(route.inputs)))
    else:
        router = subject.prover.router(np.array([*start, *goal]), route.moves)
        fault = _fault_of_pin(
            route, run := follow(subject.controller, router, start, goal), subject.profile.step_height
        )
    fault += proviso * ("no way" in fault)
    if not fault:
        return None
    if run and "limit" in fault:
        allowed = math.ceil(run.seconds * 10.5) / 10
        fix = Fix(f"Allow {allowed:g} s", "set", (key,), ("seconds", allowed))
    culprits = culprits_of(subject, route, router)
    what = f"{object_name(subject.document, key)} from {place_name(start)} {fault}."
    message = " ".join([sentence(what), *(sentence(own.text) + "." for own in culprits[:1])])
    trail = tuple(map(as_vec, trail_of(run.states, subject.layout)[0].round(2))) if run else ()
    objects = (*(own.key for own in culprits if own.key), key)
    return Problem("broken-route", "error", message, culprits[0].place if culprits else start, objects, fix, trail)


def _reach_of(route: PinnedRoute, profile: Profile) -> Array:
    """A box that nobody can leave and still be in time, unless a pad, a ring or a teleporter takes them."""
    speed = profile.speed_cap + profile.grenade_speed * ("warp" in route.moves or bool(route.inputs))
    speed = speed if route.inputs or set(route.moves) - {"walk"} else _DOWNHILL * profile.run_speed
    return np.asarray(
        np.add(route.trail[0], route.trail[-1]) / 2
        + np.array([[-1], [1]]) * (speed * route.seconds / 2 + _NEAR_THE_END)
    )


def check_short_ones(compiler: Compiler, document: MapDocument) -> dict[int, Problem | None]:
    """Those that a small part of a large map decides. They need not wait for the whole graph."""
    found, summary = {}, compiler.layout(document).summary
    for key, route in document.of_kind(PinnedRoute):
        reach = _reach_of(route, document.settings.profile)
        if not len(boxes_touching(summary["box"][summary["volume"]], reach)) and (
            prover := compiler.prover_within(document, reach)
        ):
            found[key] = _check(Subject(compiler, document, (), (), prover), key, route, " that could be in time")
    return found


def check(subject: Subject) -> Iterator[Problem]:
    routes = subject.document.of_kind(PinnedRoute)
    return filter(None, (_check(subject, key, route) for key, route in routes if key not in subject.settled))
