"""What the inspector shows for a selection: each property's value, and the edit that sets it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import msgspec
import numpy as np

from engine.arrays import as_vec
from library.documents.bounds import bounds_of
from library.documents.map import MapDocument
from library.documents.objects import Brush, Launch, Point, Teleport, roles_of
from map_studio import arranging, edits

_PLAIN_FIELDS = {
    "name": "Name",
    "solid": "Solid",
    "seen": "Drawn in game",
    "two_sided": "Two-sided",
    "yaw": "Facing",
    "team": "Team",
    "strength": "Strength",
    "radius": "Radius",
    "speed": "Speed",
    "hidden": "Hidden here",
    "locked": "Locked",
}
_CHOICES = {"team": ("", "red", "blue")}


@dataclass(frozen=True)
class Property:
    label: str
    value: str | bool | float | tuple[float, ...]
    apply: Callable[[Any], MapDocument]
    choices: tuple[str, ...] = ()
    open_ended: bool = False
    """A value that is not among the choices may be typed."""
    mixed: bool = False
    """The selected objects differ, and the value is only the first one's."""


def _of_map(document: MapDocument) -> Iterator[Property]:
    sun = document.settings.sun
    yield Property("Title", document.settings.title, lambda title: document.with_settings(title=title))
    yield Property("Sun bearing", sun.yaw, lambda yaw: document.with_settings(sun=edits.with_field(sun, "yaw", yaw)))
    yield Property(
        "Sun height", sun.elevation, lambda rise: document.with_settings(sun=edits.with_field(sun, "elevation", rise))
    )
    for name, value in msgspec.structs.asdict(document.settings.profile).items():
        yield Property(name.replace("_", " ").capitalize(), float(value), partial(_with_movement, document, name))


def _with_movement(document: MapDocument, name: str, value: float) -> MapDocument:
    return document.with_settings(profile=edits.with_field(document.settings.profile, name, value))


def properties_of(document: MapDocument, selection: frozenset[int]) -> Iterator[Property]:
    if not selection:
        yield from _of_map(document)
        return
    keys = sorted(selection)
    items = [document.objects[key] for key in keys]
    for name, label in _PLAIN_FIELDS.items():
        if all(hasattr(item, name) for item in items):
            values = [getattr(item, name) for item in items]
            value = values[0] if isinstance(values[0], str | bool) else float(values[0])
            setter = arranging.set_flag if name in ("hidden", "locked") else edits.set_field
            yield Property(
                label,
                value,
                partial(setter, document, keys, name),
                _CHOICES.get(name, ()),
                mixed=len(set(values)) > 1,
            )
    if (box := bounds_of(document, keys)) is not None:
        alone = items[0] if len(items) == 1 else None
        anchor = alone.position if isinstance(alone, Point) else as_vec(box[0])
        label = "Position" if isinstance(alone, Point) else "Low corner"
        yield Property(label, anchor, lambda place: edits.move(document, keys, as_vec(np.subtract(place, anchor))))
        if not any(isinstance(item, Point) for item in items):
            yield Property("Size", as_vec(box[1] - box[0]), partial(arranging.scale_to, document, keys))
        if isinstance(alone, Brush) and isinstance(alone.effect, Launch | Teleport):
            yield Property("Target", alone.effect.target, partial(edits.set_target, document, keys))
    if roles := sorted({role for key in document.with_descendants(keys) for role in roles_of(document.objects[key])}):
        names = tuple(sorted((role.name for role in document.roles), key=str.lower))
        yield Property(
            "Role", roles[0], partial(edits.set_role, document, keys), names, open_ended=True, mixed=len(roles) > 1
        )
