"""Edits that make and aim volumes, and lay rings."""

import math
from collections.abc import Iterable
from typing import Literal

import msgspec

from engine.arrays import Vec
from engine.errors import StudioError
from library.documents.faces import solids_of
from library.documents.map import MapDocument
from library.documents.objects import Brush, Kill, Launch, MapObject, Rings, Teleport
from map_studio import edits
from map_studio.brush_edits import brushes_in

Purpose = Literal["solid", "clip", "kill volume", "launch pad", "teleporter"]
PURPOSES: tuple[Purpose, ...] = ("solid", "clip", "kill volume", "launch pad", "teleporter")

_LEAST_CLEARANCE = 2.0
_FIRST_THROW = 10.0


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
        effects = {
            "kill volume": Kill(),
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
