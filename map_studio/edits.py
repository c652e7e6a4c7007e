"""Edits: functions from a document to a document. The window, the command line and scripts all use these.

An edit that cannot be made raises StudioError, and since documents are values, changes nothing.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import msgspec
import numpy as np

from engine import limits
from engine.arrays import Vec, as_vec
from engine.errors import StudioError
from library.documents.faces import Faces, box_faces
from library.documents.map import MapDocument
from library.documents.meshes import require_in_range
from library.documents.objects import Brush, Launch, MapObject, Mesh, Patch, Point, Rings, Teleport
from library.documents.soundness import UnsoundError, as_stored, require_sound_objects

DEFAULT_ROLE = "greybox"

_replace = msgspec.structs.replace


def _checked(changes: Mapping[int, MapObject]) -> dict[int, MapObject]:
    """The objects as they would be once saved and read again, so that nothing is accepted that could not be."""
    try:
        require_sound_objects(changes)
        return {key: as_stored(item) for key, item in changes.items()}
    except UnsoundError as error:
        raise StudioError(str(error.cause)) from error


def add(document: MapDocument, *items: MapObject) -> tuple[MapDocument, list[int]]:
    """Returns the new objects' ids as well."""
    items = tuple(_checked(dict(enumerate(items))).values())
    if len(document.objects) + len(items) > limits.BRUSHES:
        brushes = sum(isinstance(item, Brush) for item in (*document.objects.values(), *items))
        limits.require_at_most(brushes, limits.BRUSHES, "brushes")
    return document.added(items)


def box(corner: Vec, opposite: Vec, role: str = DEFAULT_ROLE) -> Brush:
    """A brush between any two opposite corners, for `add`."""
    require_in_range(np.array([corner, opposite], float))
    return Brush(box_faces(as_vec(np.minimum(corner, opposite)), as_vec(np.maximum(corner, opposite)), role))


def delete(document: MapDocument, keys: Iterable[int]) -> MapDocument:
    """A group goes with all that it holds."""
    return document.updated(dict.fromkeys(document.with_descendants(keys)))


def replace_objects(document: MapDocument, changes: Mapping[int, MapObject]) -> MapDocument:
    return document.updated(_checked(changes))


def _moved(item: MapObject, offset: Vec) -> MapObject:
    def shifted(point: Iterable[float]) -> Any:
        x, y, z, *rest = point
        return (*as_vec((x + offset[0], y + offset[1], z + offset[2])), *rest)

    match item:
        case Brush():
            return _replace(item, faces=item.faces.moved(offset))
        case Patch():
            return _replace(item, controls=tuple(tuple(map(shifted, row)) for row in item.controls))
        case Rings():
            return _replace(item, centres=tuple(map(shifted, item.centres)))
        case Point() | Mesh():
            return _replace(item, position=shifted(item.position))
    return item


def move(document: MapDocument, keys: Iterable[int], offset: Vec) -> MapDocument:
    """Textures move with their brushes. A pad or a teleporter keeps its target."""
    require_in_range(np.divide(offset, 2))
    return replace_objects(
        document, {key: _moved(document.objects[key], as_vec(offset)) for key in document.with_descendants(keys)}
    )


def set_role(document: MapDocument, keys: Iterable[int], role: str) -> MapDocument:
    """Gives a role to every face of the objects."""
    if not role.strip():
        raise StudioError("a role needs a name")
    changes: dict[int, MapObject] = {}
    for key in document.with_descendants(keys):
        match item := document.objects[key]:
            case Brush():
                changes[key] = _replace(item, faces=Faces((role,) * len(item.faces.roles), item.faces.packed))
            case Patch():
                changes[key] = _replace(item, role=role)
            case Mesh():
                changes[key] = _replace(item, roles=(role,) * len(item.roles))
    return document.updated(changes)


def with_field(value: Any, name: str, new: object) -> Any:
    """A document value with one field changed, checked as it would be if read from a file."""
    kind = next(field.type for field in msgspec.structs.fields(value) if field.name == name)
    try:
        return _replace(value, **{name: new if isinstance(new, str) and kind is str else msgspec.convert(new, kind)})
    except msgspec.ValidationError as error:
        raise StudioError(f"that is not a possible {name.replace('_', ' ')}: {error}") from error


def set_field(document: MapDocument, keys: Iterable[int], name: str, value: object) -> MapDocument:
    """Sets a field, such as `name`, `yaw`, `team` or `solid`, on those of the objects that have it."""
    items = {key: document.objects[key] for key in keys}
    return document.updated({key: with_field(item, name, value) for key, item in items.items() if hasattr(item, name)})


def set_target(document: MapDocument, keys: Iterable[int], target: Vec) -> MapDocument:
    """Aims pads and teleporters."""
    changes: dict[int, MapObject] = {}
    for key in keys:
        if isinstance(item := document.objects[key], Brush) and isinstance(item.effect, Launch | Teleport):
            changes[key] = _replace(item, effect=with_field(item.effect, "target", target))
    return document.updated(changes)
