"""What stands on the ground rises and sinks with it."""

import functools
from typing import NamedTuple

import msgspec
import numpy as np

from engine.arrays import Array, as_vec, box_around
from library.documents.bounds import box_of
from library.documents.faces import solids_of
from library.documents.map import MapDocument
from library.documents.objects import (
    Bookmark,
    Bridge,
    Brush,
    Group,
    Instance,
    Launch,
    Mesh,
    Patch,
    PinnedRoute,
    Point,
    Rings,
    Spline,
)
from library.terrain.curves import distances_along
from library.terrain.land import Land, land_of
from map_studio import edits

_TOUCH = 0.6
_LEAST_RISE = 0.002
_box_of = functools.lru_cache(1 << 14)(box_of)
"""Each stroke asks about all that stands on the land, of which the last moved little."""


class _Seat(NamedTuple):
    spot: Array
    keys: list[int]
    """What stands there, and all that stands on that."""


def _footprints(document: MapDocument) -> dict[int, tuple[Array, list[int]]]:
    """A group counts as one thing. Each has its box, with an instance's origin as its base, and its members."""
    items = dict(document.objects.in_any_order())
    kinds = (Instance, Mesh, Patch, Point)
    boxes = {
        key: _box_of(item) for key, item in items.items() if isinstance(item, kinds) and not isinstance(item, Bookmark)
    }
    brushes = {key: item.faces for key, item in items.items() if isinstance(item, Brush) and item.seen}
    boxes |= dict(zip(brushes, solids_of(list(brushes.values())).boxes))
    found: dict[int, list[int]] = {}
    for key in sorted(boxes):
        holder = key
        while (
            not isinstance(getattr(items[key], "effect", None), Launch)
            and isinstance(group := items.get(items[holder].parent), Group)
            and not group.layer
        ):
            holder = items[holder].parent
        found.setdefault(holder, []).append(key)
    return {
        holder: (box_around(np.concatenate([boxes[key] for key in keys])) if keys[1:] else boxes[keys[0]], keys)
        for holder, keys in found.items()
    }


@functools.lru_cache(1)
def _seats(document: MapDocument) -> list[_Seat]:
    """A drag asks about the same document again and again."""
    land, things = land_of(document), _footprints(document)
    if not (land and things):
        return []
    boxes = np.array([box for box, _ in things.values()])
    origins = [
        getattr(document.objects[key], "position", None) if not isinstance(document.objects[key], Mesh) else None
        for key in things
    ]
    spots = np.array([origin[::2] if origin else box.mean(axis=0)[::2] for origin, box in zip(origins, boxes)])
    heights = land.height_at(spots)
    is_seated = land.holds(spots) & (boxes[:, 0, 1] < heights + _TOUCH) & (boxes[:, 1, 1] > heights - _TOUCH)
    base_of = np.where(is_seated, np.arange(len(boxes)), -1)
    aloft = np.flatnonzero(boxes[:, 0, 1] > heights + 0.2)
    for index in aloft[np.argsort(boxes[aloft, 0, 1], kind="stable")].tolist():
        is_under = (
            (base_of >= 0)
            & (boxes[:, 0, 1] < boxes[index, 0, 1] - 0.05)
            & (boxes[:, 1, 1] + _TOUCH > boxes[index, 0, 1])
        )
        is_under &= ((boxes[:, 0, ::2] <= spots[index]) & (spots[index] <= boxes[:, 1, ::2])).all(axis=1)
        if is_under.any():
            base_of[index] = base_of[np.flatnonzero(is_under)[boxes[is_under, 1, 1].argmax()]]
    seats: dict[int, _Seat] = {}
    for base, (_, keys) in zip(base_of.tolist(), things.values()):
        if base >= 0:
            seats.setdefault(base, _Seat(spots[base], [])).keys.extend(keys)
    return list(seats.values())


def _rises(old: Land, new: Land, tiles: list[int], spots: Array) -> Array:
    rises, corners = (
        np.zeros(len(spots)),
        old.tiles_at(spots[:, None] + old.spacing * np.array([(0, 0), (0, 1), (1, 0), (1, 1)])),
    )
    near = np.isin(corners, tiles).any(axis=1)
    rises[near] = (new.height_at(spots[near]) - old.height_at(spots[near])).round(4)
    return rises


def _with_ends_seated(document: MapDocument, key: int, bridge: Bridge, old: Land, rises: Array) -> MapDocument:
    points = np.array(bridge.points)
    rises = rises * (np.abs(points[[0, -1], 1] - old.height_at(points[[0, -1], ::2])) < _TOUCH)
    if np.abs(rises).max() <= _LEAST_RISE:
        return document
    along = distances_along(points)
    points[:, 1] += np.interp(along, along[[0, -1]], rises)
    return document.updated({key: msgspec.structs.replace(bridge, points=tuple(map(as_vec, points.round(4))))})


def follow_ground(before: MapDocument, after: MapDocument) -> MapDocument:
    """Completes an edit of the ground. What the edit itself changed, and what is locked, stay as they are."""
    if before.objects.of_the_land == after.objects.of_the_land:
        return after
    old, new = land_of(before), land_of(after)
    if not (old and new and (tiles := new.tiles_changed_since(old))):
        return after
    edited, seats = after.objects.changes_since(before.objects), _seats(before)
    if old.terrain.position != new.terrain.position and old.spacing == new.spacing:
        paths = [key for key, item in before.objects.items() if isinstance(item, Spline | PinnedRoute | Rings)]
        riders = [key for key in paths + [key for seat in seats for key in seat.keys] if key not in edited]
        shift = as_vec(np.subtract(new.terrain.position, old.terrain.position))
        return edits.move(after, [key for key in riders if not after.objects[key].locked], shift)
    for key, bridge in before.objects.of_the_land.items():
        if isinstance(bridge, Bridge) and key not in edited and not bridge.locked:
            after = _with_ends_seated(
                after, key, bridge, old, _rises(old, new, tiles, np.array(bridge.points)[[0, -1], ::2])
            )
    for seat, rise in zip(seats, _rises(old, new, tiles, np.reshape([seat.spot for seat in seats], (-1, 2))).tolist()):
        if abs(rise) > _LEAST_RISE:
            after = edits.move(
                after, [key for key in seat.keys if key not in edited and not after.objects[key].locked], (0, rise, 0)
            )
    for key, route in before.of_kind(PinnedRoute):
        trail = np.array(route.trail)
        if key not in edited and not route.locked and (rises := _rises(old, new, tiles, trail[:, ::2])).any():
            trail[:, 1] += rises * (np.abs(trail[:, 1] - old.height_at(trail[:, ::2])) < _TOUCH)
            after = after.updated({key: msgspec.structs.replace(route, trail=tuple(map(as_vec, trail)))})
    return after
