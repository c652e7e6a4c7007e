"""Finds what has changed along the way that a pinned route or a recorded run took when it was made."""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec
import numpy as np

from compiler.checks.problem import object_name
from compiler.checks.subject import Subject
from engine.arrays import Array, Vec, as_vec, place_name, ranges
from engine.collision.effects import SOLID
from engine.collision.probes import RAY, Hull, probe
from engine.navigation.routes import Router
from library.documents.objects import JUMPED, THROWN, Brush, PinnedRoute, Rings


class Culprit(NamedTuple):
    text: str
    key: int
    """0 if it is gone, or is no object."""
    place: Vec


class _Trail(NamedTuple):
    """In short strides."""

    places: Array
    supports: Array
    """That of the stride which ends at each place, where both of its corners agree."""
    is_corner: Array


def _strides(route: PinnedRoute, stride: float) -> _Trail:
    corners, supports = np.array(route.trail), np.array(route.supports)
    lengths = np.linalg.norm(np.diff(corners, axis=0, prepend=corners[:1]), axis=1)
    counts = np.where(supports == JUMPED, 1, np.ceil(lengths / stride)).clip(1).astype(int)
    end = np.repeat(np.arange(len(corners)), counts)
    left, start = (counts[end] - 1 - ranges(0 * counts, counts)) / counts[end], (end - 1).clip(0)
    own = np.where(supports[start] == supports[end], supports[end], 0)
    own = np.where((supports[end] == JUMPED) | ((supports[end] == THROWN) & (own == 0)), JUMPED, own)
    return _Trail(corners[end] + (corners[start] - corners[end]) * left[:, None], own, left == 0)


def _is_aid(item: object) -> bool:
    return isinstance(item, Rings) or (isinstance(item, Brush) and item.effect is not None)


def _obstacles(subject: Subject, route: PinnedRoute, trail: _Trail) -> Iterator[tuple[int, int, str]]:
    """Each is a place along the trail, an id, and what to say. Volumes that the route did not use count as solid."""
    owners, convexes, lift = (
        subject.layout.owners,
        subject.world.convexes.copy(),
        np.array([0, subject.profile.step_height, 0]),
    )
    convexes["effect"][~np.isin(owners[: len(convexes)], route.supports)] = SOLID
    world, body = (
        subject.world._replace(convexes=convexes),
        Hull(subject.hull.radius * 0.8, subject.hull.height - lift[1] - 0.1),
    )
    starts, moves, supports = trail.places[:-1], np.diff(trail.places, axis=0), trail.supports[1:]
    items = np.where(
        supports == THROWN,
        probe(world, starts + lift / 10, moves, RAY)["item"],
        probe(world, starts + lift, moves, body)["item"],
    )
    for index in np.flatnonzero((items >= 0) & (supports != JUMPED)).tolist():
        yield index, int(owners[items[index]]), "is in the way"


def _changed_floors(subject: Subject, trail: _Trail) -> Iterator[tuple[int, int, str]]:
    step, objects = subject.profile.step_height, subject.document.objects
    under = subject.owners_met(
        trail.places + (0, step / 2, 0), (0, -1.5 * step, 0), Hull(subject.hull.radius + 0.06, step)
    )
    around = subject.owners_met(trail.places + (0, 0.05, 0), 0, Hull(subject.hull.radius * 0.8, step))
    for index in np.flatnonzero(trail.supports > 0).tolist():
        key = int(trail.supports[index])
        if not under[index] and not _is_aid(objects.get(key)):
            yield index, key, f"is no longer under it at {place_name(trail.places[index])}"
        elif around[index] == key and trail.is_corner[index]:
            yield index, key, "is higher than it was"


def _delays(subject: Subject, trail: _Trail, router: Router) -> Array:
    """For each place, how much longer it now takes to get to the next floor along the trail than to the last."""
    seconds, entries = router.arrivals(as_vec(trail.places[0]))
    cells = subject.cells_at(trail.places, (0.05, subject.profile.step_height, 0.05))
    if not len(floored := np.flatnonzero(cells >= 0)):
        return np.zeros(len(cells))
    times = (
        seconds[cells[floored]]
        + np.linalg.norm(entries[cells[floored]] - trail.places[floored], axis=1) / subject.profile.run_speed
    )
    times = np.append(np.minimum(times, 1e6), 1e6)
    following = np.searchsorted(floored, np.arange(len(cells)) + 2)
    return np.asarray(times[following] - times[(np.searchsorted(floored, np.arange(len(cells)) - 1) - 1).clip(0)])


def culprits_of(subject: Subject, route: PinnedRoute, router: Router | None) -> list[Culprit]:
    """The likeliest first: with a router, the one that costs the most time, and without, the first that is met."""
    trail, objects = _strides(route, subject.hull.radius), subject.document.objects
    found = sorted([*_obstacles(subject, route, trail), *_changed_floors(subject, trail)])
    if router and len({key for _, key, _ in found}) > 1:
        delays = _delays(subject, trail, router)
        found.sort(key=lambda own: -delays[own[0]])
    then, now = map(msgspec.structs.asdict, (route.profile, subject.profile))
    changes = [
        f"{name.replace('_', ' ')} from {then[name]:g} to {now[name]:g}" for name in now if now[name] != then[name]
    ]
    culprits = [(trail.places[index], key, text) for index, key, text in found]
    if not found and not changes:
        used = ((place, key) for place, key in zip(route.trail, route.supports) if key > 0)
        culprits = [
            (place, key, "no longer carries it as it did")
            for place, key in used
            if key not in objects or _is_aid(objects[key])
        ]
    named = {}
    for place, key, text in culprits:
        if key not in named:
            gone = Culprit(f"what it used at {place_name(place)} has been deleted", 0, as_vec(place))
            named[key] = (
                Culprit(f"{object_name(subject.document, key, True)} {text}", key, gone.place)
                if key in objects
                else gone
            )
    profile = Culprit(f"the movement profile has changed: {', '.join(changes[:3])}", 0, route.trail[0])
    return [profile] * bool(changes) + list(named.values())
