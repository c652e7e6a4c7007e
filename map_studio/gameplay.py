"""Edits that make and aim volumes, and lay rings."""

import math
import string
from collections.abc import Iterable
from typing import Literal, get_args

import msgspec
import numpy as np

from engine.arrays import Vec, as_vec
from engine.errors import StudioError
from library.documents.faces import solids_of
from library.documents.map import MapDocument
from library.documents.objects import (
    Ambience,
    AnyEffect,
    BombSite,
    Bounds,
    Brush,
    Camp,
    Kill,
    Launch,
    MapObject,
    Outpost,
    Rings,
    Settlement,
    Teleport,
)
from map_studio import edits
from map_studio.brush_edits import brushes_in

Purpose = Literal["solid", "clip", "kill volume", "bounds volume", "ambience zone", "launch pad", "teleporter"]
PURPOSES: tuple[Purpose, ...] = get_args(Purpose)
RING_SPACING = 20.0

_LEAST_CLEARANCE = 2.0
_FIRST_THROW = 10.0
_MOST_RINGS = 500


def _base_of(brush: Brush) -> Vec:
    low, high = solids_of([brush.faces]).boxes[0].tolist()
    return (low[0] + high[0]) / 2, low[1], (low[2] + high[2]) / 2


def _launch(brush: Brush, target: Vec, gravity: float) -> Launch:
    """An arc that clears the higher end by a quarter of the distance, so that it comes down onto a ledge."""
    start = _base_of(brush)
    peak = max(start[1], target[1]) + max(math.dist(start[::2], target[::2]) / 4, _LEAST_CLEARANCE)
    return Launch(target, round(sum(math.sqrt(2 * (peak - end[1]) / gravity) for end in (start, target)), 3))


def set_purpose(document: MapDocument, keys: Iterable[int], purpose: Purpose) -> MapDocument:
    """Makes brushes solid, unseen and solid, or volumes. A new pad or teleporter leads a little way along -Z."""
    changes = {}
    for key, brush in brushes_in(document, keys).items():
        x, y, z = _base_of(brush)
        ahead = (x, y, z - _FIRST_THROW)
        effects: dict[str, AnyEffect] = {
            "kill volume": Kill(),
            "bounds volume": Bounds(),
            "ambience zone": Ambience(),
            "launch pad": _launch(brush, ahead, document.settings.profile.gravity),
            "teleporter": Teleport(ahead),
        }
        effect, seen = effects.get(purpose), purpose in ("solid", "launch pad", "teleporter")
        effect = brush.effect if type(brush.effect) is type(effect) else effect
        changes[key] = msgspec.structs.replace(brush, solid=effect is None, seen=seen, effect=effect)
    return edits.replace_objects(document, changes)


def aim(document: MapDocument, keys: Iterable[int], target: Vec, yaw: float = 0.0) -> MapDocument:
    """Gives pads a landing point and an arc to suit it, and teleporters an exit that faces `yaw`."""
    changes: dict[int, MapObject] = {}
    for key, brush in brushes_in(document, keys).items():
        if isinstance(brush.effect, Launch):
            changes[key] = msgspec.structs.replace(
                brush, effect=_launch(brush, target, document.settings.profile.gravity)
            )
        elif isinstance(brush.effect, Teleport):
            changes[key] = msgspec.structs.replace(brush, effect=Teleport(target, yaw))
    if not changes:
        raise StudioError("select a launch pad or a teleporter first")
    return edits.replace_objects(document, changes)


def add_ring(document: MapDocument, keys: Iterable[int], place: Vec, behind: Vec) -> tuple[MapDocument, list[int]]:
    """Adds a ring to the end of the chain among `keys`. If there is none, it starts one from `behind`."""
    for key in keys:
        if isinstance(chain := document.objects[key], Rings):
            if math.dist(chain.centres[-1], place) < 2 * chain.radius:
                raise StudioError("that is too close to the last ring")
            return edits.replace_objects(
                document, {key: msgspec.structs.replace(chain, centres=(*chain.centres, place))}
            ), [key]
    return edits.add(document, Rings((behind, place)))


def lay_rings(
    document: MapDocument, path: Iterable[Vec], spacing: float = RING_SPACING
) -> tuple[MapDocument, list[int]]:
    """A chain of evenly spaced rings from one end of a line of points to the other, at most `spacing` apart."""
    points = np.array(list(path), float).reshape(-1, 3)
    reached = np.append(0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1)))
    if not (reached[-1] >= 4 and spacing > 0 and reached[-1] / spacing < _MOST_RINGS):
        raise StudioError(f"a chain is at least 4 m long, and has at most {_MOST_RINGS} rings")
    stops = np.linspace(0, reached[-1], math.ceil(reached[-1] / spacing) + 1)
    centres = np.column_stack([np.interp(stops, reached, column) for column in points.T]).round(3)
    return edits.add(document, Rings(tuple(map(as_vec, centres))))


def add_marker(document: MapDocument, marker: MapObject) -> tuple[MapDocument, list[int]]:
    """An outpost or a camp is linked to the nearest settlement, and a bomb site gets the next free letter."""
    if isinstance(marker, Outpost | Camp) and not marker.settlement:
        distances = {key: math.dist(item.position, marker.position) for key, item in document.of_kind(Settlement)}
        marker = msgspec.structs.replace(marker, settlement=min(distances, key=distances.__getitem__, default=0))
    elif isinstance(marker, BombSite) and not marker.name:
        free = sorted(set(string.ascii_uppercase) - {site.name for _, site in document.of_kind(BombSite)})
        marker = msgspec.structs.replace(marker, name="".join(free[:1]))
    return edits.add(document, marker)


def link(document: MapDocument, keys: Iterable[int], settlement: int | None = None) -> MapDocument:
    """Links outposts and camps to a settlement: by default, the one among them. 0 takes their links away."""
    items = document.objects.some(document.with_descendants(keys))
    if settlement is None:
        among = [key for key, item in items.items() if isinstance(item, Settlement)]
        settlement = among[0] if len(among) == 1 else -1
    members = [key for key, item in items.items() if isinstance(item, Outpost | Camp)]
    if not members or (settlement and not isinstance(document.objects.get(settlement), Settlement)):
        raise StudioError("select one settlement, and its outposts or camps")
    return edits.set_field(document, members, "settlement", settlement)
