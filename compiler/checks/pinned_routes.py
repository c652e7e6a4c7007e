"""Each pinned route and recorded run must still be made by the controller."""

import math
from collections.abc import Iterator

import msgspec
import numpy as np

from compiler.checks.problem import Fix, Problem, object_name, place_name, sentence
from compiler.checks.subject import Subject
from compiler.trails import trail_of
from engine.arrays import Array, as_vec, ranges
from engine.collision.effects import SOLID
from engine.collision.probes import RAY, Hull, probe
from engine.navigation.following import follow, replay
from library.documents.bounds import bounds_of
from library.documents.objects import JUMPED, THROWN, Brush, PinnedRoute, Rings
from library.documents.recordings import decode_commands

_NEAR_THE_END = 1.5


def _obstacles(subject: Subject, route: PinnedRoute) -> Iterator[tuple[int, str, int]]:
    """For each solid or new volume across the trail: its place along the trail, what to say, and its id."""
    points, supports, owners = np.array(route.trail), np.array(route.supports[1:]), subject.layout.owners
    convexes, lift = subject.world.convexes.copy(), np.array([0, subject.profile.step_height, 0])
    convexes["effect"][~np.isin(owners[: len(convexes)], route.supports)] = SOLID
    world, body = (
        subject.world._replace(convexes=convexes),
        Hull(subject.hull.radius * 0.8, subject.hull.height - lift[1] - 0.1),
    )
    hits = probe(world, points[:-1] + lift, np.diff(points, axis=0), body)
    hits[supports == THROWN] = probe(world, points[:-1] + lift / 10, np.diff(points, axis=0), RAY)[supports == THROWN]
    is_throw = (supports == THROWN) & (np.array(route.supports[:-1]) != THROWN)
    for index in np.flatnonzero((hits["item"] >= 0) & (supports != JUMPED) & ~is_throw).tolist():
        key = int(owners[hits["item"][index]])
        yield index, f"{object_name(subject.document, key, placed=True)} is in the way", key


def _is_aid(item: object) -> bool:
    return isinstance(item, Rings) or (isinstance(item, Brush) and item.effect is not None)


def _missing_floors(subject: Subject, route: PinnedRoute) -> Iterator[tuple[int, str, int]]:
    points, supports, objects = np.array(route.trail), np.array(route.supports), subject.document.objects
    spans = np.flatnonzero((supports[1:] > 0) & (supports[1:] == supports[:-1]))
    counts = np.ceil(np.linalg.norm(points[spans + 1] - points[spans], axis=1) / subject.hull.radius).astype(int) + 1
    span_of, shares = np.repeat(spans, counts), (ranges(0 * counts, counts) + 0.5) / np.repeat(counts, counts)
    places = points[span_of] + (points[span_of + 1] - points[span_of]) * shares[:, None]
    step = subject.profile.step_height
    under = subject.owners_met(places + (0, step / 2, 0), (0, -1.5 * step, 0), Hull(subject.hull.radius + 0.06, step))
    for index in np.flatnonzero(under == 0).tolist():
        key, place = int(supports[span_of[index]]), place_name(places[index])
        if key not in objects:
            yield span_of[index], f"what it stood on at {place} has been deleted", 0
        elif not _is_aid(objects[key]):
            yield span_of[index], f"{object_name(subject.document, key, True)} is no longer under it at {place}", key


def _cause(subject: Subject, route: PinnedRoute) -> tuple[str, tuple[int, ...]]:
    """What has changed along the way that it took when it was made."""
    objects, then, now = subject.document.objects, *map(msgspec.structs.asdict, (route.profile, subject.profile))
    changes = [
        f"{name.replace('_', ' ')} from {then[name]:g} to {now[name]:g}" for name in now if now[name] != then[name]
    ]
    causes = [f"the movement profile has changed: {', '.join(changes[:3])}"] * bool(changes)
    found = sorted([*_obstacles(subject, route), *_missing_floors(subject, route)], key=lambda cause: cause[0])
    if not found and not changes:
        used = [
            key for key in dict.fromkeys(route.supports) if key > 0 and (key not in objects or _is_aid(objects[key]))
        ]
        found = [
            (0, f"{object_name(subject.document, key, True)} no longer carries it as it did", key)
            if key in objects
            else (0, "something that it used has been deleted", 0)
            for key in used
        ]
    causes = [text for _, text, _ in found[:1]] + causes
    return " " + sentence(", and ".join(causes)) + "." if causes else "", tuple(
        dict.fromkeys(key for *_, key in found if key)
    )


def _failure(subject: Subject, key: int, route: PinnedRoute) -> tuple[str, Array | None, Fix | None] | None:
    """What is wrong, what the controller did instead, and a fix."""
    start, goal = route.trail[0], route.trail[-1]
    if route.inputs:
        run = replay(subject.controller, start, decode_commands(route.inputs))
        if run and run.arrived and math.dist(run.feet[-1], goal) < _NEAR_THE_END:
            return None
        text = (
            f"now ends at {place_name(run.feet[-1])}"
            if run and run.arrived
            else "now ends in death"
            if run
            else "has no room to start"
        )
        return text, run.states if run else None, None
    run = follow(subject.controller, subject.prover.router(np.array([*start, *goal]), route.moves), start, goal)
    if run is None or not run.arrived:
        return f"is broken: no way was found with {', '.join(route.moves) or 'walk'}", None, None
    if run.seconds <= route.seconds:
        return None
    allowed = math.ceil(run.seconds * 10.5) / 10
    fix = Fix(f"Allow {allowed:g} s", "set", (key,), ("seconds", allowed))
    return f"takes {run.seconds:.2f} s, and its limit is {route.seconds:g} s", run.states, fix


def check(subject: Subject) -> Iterator[Problem]:
    for key, route in subject.document.of_kind(PinnedRoute):
        if failure := _failure(subject, key, route):
            (text, states, fix), (cause, culprits) = failure, _cause(subject, route)
            trail = () if states is None else tuple(map(as_vec, trail_of(states, subject.layout)[0].round(2)))
            message = sentence(f"{object_name(subject.document, key)} from {place_name(route.trail[0])} {text}.{cause}")
            box = bounds_of(subject.document, culprits[:1])
            nearest = 0 if box is None else np.linalg.norm(np.clip(route.trail, *box) - route.trail, axis=1).argmin()
            place = route.trail[0] if box is None else as_vec(np.clip(route.trail[nearest], *box))
            yield Problem("broken-route", "error", message, place, (*culprits, key), fix, trail)
