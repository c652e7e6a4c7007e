"""What differs between two versions of a map, and what that means for play."""

import functools
import math
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from compiler.balance import balance_of
from compiler.checks.pinned_routes import fault_of_recording
from compiler.checks.problem import object_name, sentence
from compiler.layout import Layout
from compiler.pipeline import Compiler
from compiler.questions import Differences, Journey, Retimed
from engine.arrays import Array, fan_triangles, place_name
from engine.collision.outlines import convex_polygons
from engine.movement.controller import Controller
from engine.navigation.following import replay
from engine.navigation.inputs import MOVES
from engine.render.sketch import Colour, Sketch, box_edges, coloured, shaded, together
from library.documents.bounds import bounds_of
from library.documents.entries import Change, Entries, Key, changes_between, read_entries
from library.documents.map import MapDocument
from library.documents.objects import OfTheLand, PinnedRoute, Spawn, Terrain
from library.documents.recordings import decode_commands
from library.documents.text import encode_map
from library.project.map_files import load_map

_GONE: Colour = (240, 70, 60, 130)
_NEW: Colour = (70, 220, 110, 130)
_TOUCHED: Colour = (255, 205, 60, 255)
_MOST_SPAWN_PAIRS, _MOST_BOXES = 8, 2000
_NOTICED_SHARE = 0.03
_PLACING = {"faces", "position", "matrix", "points", "centres"}

Timed = tuple[str, Journey, float | None]


class Side(NamedTuple):
    entries: Entries
    layout: Layout
    times: dict[object, Timed]


def _journeys(document: MapDocument) -> Iterator[tuple[object, str, Journey]]:
    for key, route in document.of_kind(PinnedRoute):
        yield (
            key,
            sentence(object_name(document, key)),
            Journey(route.trail[0], route.trail[-1], route.moves, route.inputs),
        )
    for (first, start), (second, goal) in list(pairwise(document.of_kind(Spawn)))[:_MOST_SPAWN_PAIRS]:
        title = f"From the spawn at {place_name(start.position)} to that at {place_name(goal.position)}, on foot"
        yield (first, second), title, Journey(start.position, goal.position, ("walk",))


def _seconds(compiler: Compiler, document: MapDocument, journey: Journey) -> float | None:
    if journey.inputs:
        controller = Controller(compiler.layout(document).world, document.settings.profile)
        run = replay(controller, journey.start, decode_commands(journey.inputs))
        return round(run.seconds, 2) if run and not fault_of_recording(journey.goal, run) else None
    ends = np.array([*journey.start, *journey.goal])
    route = compiler.prover(document).router(ends, journey.moves).routes(ends)[0]
    return round(route.seconds, 2) if route.reachable else None


def side_of(compiler: Compiler, document: MapDocument) -> Side:
    times = {key: (title, own, _seconds(compiler, document, own)) for key, title, own in _journeys(document)}
    for own in balance_of(compiler, document).access:
        title = own.objective + f", for {own.team}" * (own.team != "any")
        ways = ("on foot", ("walk",), own.on_foot), ("with abilities", MOVES, own.with_abilities)
        for spawn, (how, moves, seconds) in zip(own.spawns, ways):
            times[own.team, own.key, how] = f"{title}, {how}", Journey(spawn, own.position, moves), seconds
    return Side(read_entries(encode_map(document), "the map"), compiler.layout(document), times)


class StoredSides:
    """The latest two that were asked for. Their files are named by their contents."""

    def __init__(self, compiler: Compiler) -> None:
        self._compiler, self.of = compiler, functools.lru_cache(2)(self._read)

    def _read(self, path: Path) -> Side:
        own = self._compiler
        return side_of(Compiler(own.cache, own.threads, own.progress), load_map(path).document)


def _only_in(layout: Layout, other: Layout) -> Array:
    """The triangles of what stops or moves a player."""
    own = np.flatnonzero(layout.tangible & ~np.isin(layout.summary["shape"], other.summary["shape"]))
    corners, starts, _ = convex_polygons(world := layout.world_of(own))
    return np.concatenate([corners[fan_triangles(starts)[0]], world.triangles])


def _without(triangles: Array, others: Array) -> Array:
    codes, other_codes = (
        np.ascontiguousarray(own, "<f4").reshape(-1, 9).view("V36").ravel() for own in (triangles, others)
    )
    return np.asarray(triangles[~np.isin(codes, other_codes)])


def _deed(change: Change, key: int, old: MapDocument, new: MapDocument) -> str:
    if change.how != "changed":
        return change.how
    was, now = bounds_of(old, [key]), bounds_of(new, [key])
    if was is not None and now is not None and set(change.fields) <= _PLACING and not np.allclose(was, now):
        shift = now - was
        return (
            f"moved {round(math.hypot(*shift[0]), 2):g} m" if np.allclose(shift[0], shift[1], atol=1e-3) else "reshaped"
        )
    return f"changed its {', '.join(name.replace('_', ' ') for name in change.fields)}"


def _texts_of(changes: list[Change], old: MapDocument, new: MapDocument) -> dict[Key, str]:
    """In a mapper's words. Twins that have had the same done to them share a line."""
    texts, deeds = dict[Key, str](), dict[int, str]()
    for change in changes[:_MOST_BOXES]:
        if not isinstance(key := change.key, int):
            texts[key] = sentence(str(change))
            continue
        document, deeds[key] = new if key in new.objects else old, _deed(change, key, old, new)
        if deeds.get(twin := document.objects[key].twin) == deeds[key] and twin != key:
            texts[twin] += ", and so was its twin" if change.how != "changed" else ", with its twin"
        else:
            is_placed = not isinstance(document.objects[key], OfTheLand)
            texts[key] = f"{sentence(object_name(document, key, is_placed))}: {deeds[key]}"
    return texts


def differences_between(before: Side, after: Side) -> Differences:
    changes, (old, new) = (
        changes_between(before.entries, after.entries),
        (before.layout.document, after.layout.document),
    )
    gone, added = _only_in(before.layout, after.layout), _only_in(after.layout, before.layout)
    gone, added = _without(gone, added), _without(added, gone)
    boxes: dict[object, Array] = {}
    for key in [own.key for own in changes if isinstance(own.key, int)][:_MOST_BOXES]:
        document = new if key in new.objects else old
        if not isinstance(document.objects[key], Terrain) and (box := bounds_of(document, [key])) is not None:
            boxes[key] = box
    retimed = []
    for route, (title, journey, _) in (before.times | after.times).items():
        was, now = (side.times[route][2] if route in side.times else None for side in (before, after))
        is_shared = route in before.times and route in after.times
        if is_shared and (
            (was is None) != (now is None) or not math.isclose(was or 0, now or 0, rel_tol=_NOTICED_SHARE)
        ):
            retimed.append(Retimed(title, was, now, journey))
    sketches = (
        Sketch(together([shaded(gone, _GONE), shaded(added, _NEW)]), lines=False, through_walls=True, culled=True),
        Sketch(
            coloured(box_edges(np.reshape([*boxes.values()], (-1, 2, 3))), _TOUCHED), lines=True, through_walls=True
        ),
    )
    legend = ("Collision that has gone", _GONE), ("New collision", _NEW), ("A changed object", _TOUCHED)
    timed = len(before.times.keys() & after.times.keys())
    texts = _texts_of(changes, old, new)
    return Differences(
        sketches, legend, None, tuple(changes), texts, boxes, bool(len(gone) + len(added)), tuple(retimed), timed
    )
