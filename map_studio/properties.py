"""What the inspector shows for a selection: each property's value, and the edit that sets it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import msgspec
import numpy as np

from engine.arrays import Array, as_vec
from engine.errors import StudioError
from engine.navigation.inputs import MOVES
from library.documents.bounds import bounds_of
from library.documents.map import MapDocument
from library.documents.objects import (
    AnyPath,
    Dependency,
    Instance,
    MapObject,
    OfTheLand,
    PinnedRoute,
    Point,
    Scatter,
    Settlement,
    Terrain,
    roles_of,
)
from library.documents.transforms import rotation
from library.documents.values import with_field
from map_studio import arranging, edits, gameplay, surfaces, symmetry
from map_studio.fields import Property, role_property, shared
from map_studio.surfaces import Face
from map_studio.terrain.properties import of_paths, of_scatter, of_terrain

_PLAIN_FIELDS = {
    "name": "Name",
    "solid": "Solid",
    "seen": "Drawn in game",
    "two_sided": "Two-sided",
    "yaw": "Facing",
    "pitch": "Pitch",
    "team": "Team",
    "colour": "Colour",
    "strength": "Strength",
    "radius": "Radius",
    "reach": "Reach (0: by strength)",
    "falloff": "Falloff",
    "cone": "Spot angle",
    "speed": "Speed",
    "hidden": "Hidden here",
    "locked": "Locked",
}
_EFFECT_FIELDS = {"target": "Target", "seconds": "Flight time", "yaw": "Exit facing", "cue": "Cue", "gain": "Volume"}
_CHOICES = {"team": ("", "red", "blue"), "falloff": ("square", "linear")}
_SKY_FIELDS = {
    "sun_strength": "Sun strength",
    "sun_tint": "Sun tint",
    "sky_strength": "Sky strength",
    "sky_tint": "Sky tint",
    "ambient": "Ambient light",
    "exposure": "Exposure (0: auto)",
    "visibility": "Fog distance",
}


def _of_map(document: MapDocument) -> Iterator[Property]:
    sun, mirror = document.settings.sun, document.settings.symmetry
    yield Property("Title", document.settings.title, lambda title: document.with_settings(title=title))
    yield Property("Time of day", document.settings.sky.hour, partial(edits.set_hour, document))
    yield Property("Sun bearing", sun.yaw, lambda yaw: document.with_settings(sun=with_field(sun, "yaw", yaw)))
    yield Property(
        "Sun height", sun.elevation, lambda rise: document.with_settings(sun=with_field(sun, "elevation", rise))
    )
    for name, label in _SKY_FIELDS.items():
        value = getattr(document.settings.sky, name)
        yield Property(label, value, partial(_with_sky, document, name), is_colour=isinstance(value, tuple))
    for name in "xz" if mirror else ():
        yield Property(f"Middle {name.upper()}", getattr(mirror, name), partial(symmetry.move_middle, document, name))
    for name, value in msgspec.structs.asdict(document.settings.profile).items():
        yield Property(name.replace("_", " ").capitalize(), float(value), partial(_with_movement, document, name))


def _with_sky(document: MapDocument, name: str, value: object) -> MapDocument:
    return document.with_settings(sky=with_field(document.settings.sky, name, value))


def _with_movement(document: MapDocument, name: str, value: float) -> MapDocument:
    return document.with_settings(profile=with_field(document.settings.profile, name, value))


def face_properties(document: MapDocument, faces: Sequence[Face]) -> Iterator[Property]:
    def set_half(name: str, index: int, value: float) -> MapDocument:
        pair: Any = (None, value) if index else (value, None)
        return surfaces.set_projection(document, faces, **{name: pair})

    rows = [surfaces.projection_of(document, face) for face in faces]
    yield role_property(
        document, {surfaces.role_of(document, face) for face in faces}, partial(surfaces.paint, document, faces)
    )
    for name in ("offset", "scale"):
        for index, way in enumerate(("across", "down")):
            values = [round(row[name][index], 6) for row in rows]
            yield shared(f"{name.capitalize()} {way}", values, partial(set_half, name, index))
    turns = [round(row["rotation"], 6) for row in rows]
    yield shared("Turn", turns, lambda turn: surfaces.set_projection(document, faces, turn=turn))


def _link(document: MapDocument, keys: list[int], items: list[Any]) -> Property:
    names = {0: ""}
    for number, (key, item) in enumerate(document.of_kind(Settlement), start=1):
        name = item.name or f"Settlement {number}"
        names[key] = f"{name} ({number})" if name in names.values() else name
    ids = {name: key for key, name in names.items()}
    values = [names.get(item.settlement, "") for item in items]
    return shared("Settlement", values, lambda name: gameplay.link(document, keys, ids[name]), choices=tuple(ids))


def _of_instances(document: MapDocument, items: dict[int, Any]) -> Iterator[Property]:
    """Each turns and grows about its own origin."""
    yaws = {
        key: round(float(np.degrees(np.arctan2(item.matrix[0][2], item.matrix[2][2]))), 6) % 360
        for key, item in items.items()
    }
    sizes = {key: round(float(np.linalg.norm(np.array(item.matrix)[:, 1])), 6) for key, item in items.items()}

    def each(linear_of: Callable[[int], Array]) -> MapDocument:
        changed = document
        for key, item in items.items():
            changed = arranging.transform(changed, [key], linear_of(key), item.position)
        return changed

    def resize(size: float) -> MapDocument:
        if not size > 0:
            raise StudioError("a scale must be above zero")
        return each(lambda key: np.eye(3) * size / sizes[key])

    yield shared("Facing", list(yaws.values()), lambda yaw: each(lambda key: rotation(1, yaw - yaws[key])))
    yield shared("Scale", list(sizes.values()), resize)


def _of_pinned_routes(document: MapDocument, items: dict[int, Any]) -> Iterator[Property]:
    def allow(move: str, allowed: bool) -> MapDocument:
        lists = {
            key: [own for own in MOVES if (allowed if own == move else own in item.moves)]
            for key, item in items.items()
        }
        return document.updated({key: with_field(items[key], "moves", moves) for key, moves in lists.items()})

    yield shared(
        "Time limit", [item.seconds for item in items.values()], partial(edits.set_field, document, items, "seconds")
    )
    for move in MOVES[1:]:
        yield shared(
            f"May {move.replace('-', ' ')}", [move in item.moves for item in items.values()], partial(allow, move)
        )


def _of_fields(document: MapDocument, keys: list[int], items: list[MapObject]) -> Iterator[Property]:
    kinds: set[Any] = set(map(type, items))
    for name, label in _PLAIN_FIELDS.items():
        if all(name in kind.__struct_fields__ for kind in kinds):
            setter = arranging.set_flag if name in ("hidden", "locked") else edits.set_field
            values, apply = [getattr(item, name) for item in items], partial(setter, document, keys, name)
            yield shared(label, values, apply, choices=_CHOICES.get(name, ()), is_colour=name == "colour")
    for name, label in _EFFECT_FIELDS.items():
        if all(hasattr(getattr(item, "effect", None), name) for item in items):
            values = [getattr(item.effect, name) for item in items]  # type: ignore[union-attr]
            yield shared(label, values, partial(edits.set_effect_field, document, keys, name))
    if all(issubclass(kind, Dependency) for kind in kinds):
        yield _link(document, keys, items)
    if all(isinstance(item, PinnedRoute) and not item.inputs for item in items):
        yield from _of_pinned_routes(document, dict(zip(keys, items)))
    if all(issubclass(kind, AnyPath) for kind in kinds):
        yield from of_paths(document, dict(zip(keys, items)))  # type: ignore[arg-type]
    if len(items) == 1 and isinstance(items[0], Terrain):
        yield from of_terrain(document, items[0])
    if len(items) == 1 and isinstance(items[0], Scatter):
        yield from of_scatter(document, keys[0], items[0])
    if kinds == {Instance}:
        yield from _of_instances(document, dict(zip(keys, items)))


def properties_of(document: MapDocument, selection: frozenset[int], box: Array | None = None) -> Iterator[Property]:
    """`box` is the selection's bounds, if they are at hand."""
    if not selection:
        yield from _of_map(document)
        return
    keys = sorted(selection)
    items = list(document.objects.some(keys).values())
    yield from _of_fields(document, keys, items)
    if (box := bounds_of(document, keys) if box is None else box) is not None:
        alone = items[0] if len(items) == 1 and isinstance(items[0], Point | Instance | Terrain) else None
        anchor = alone.position if alone else as_vec(box[0])
        label = "Position" if alone else "Low corner"
        yield Property(label, anchor, lambda place: edits.move(document, keys, as_vec(np.subtract(place, anchor))))
        if not any(isinstance(item, Point | PinnedRoute | OfTheLand) for item in items):
            yield Property("Size", as_vec(box[1] - box[0]), partial(arranging.scale_to, document, keys))
    inside = document.objects.some(document.with_descendants(keys)).values()
    if not any(isinstance(item, OfTheLand) for item in inside) and (
        roles := {role for own in set(map(roles_of, inside)) for role in own}
    ):
        yield role_property(document, roles, partial(edits.set_role, document, keys))
