"""Edits: functions from a document to a document. The window, the command line and scripts all use these.

An edit that cannot be made raises StudioError, and since documents are values, changes nothing.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import msgspec
import numpy as np

from engine import limits
from engine.arrays import Array, Vec, as_vec
from engine.errors import StudioError
from engine.package.sky import sun_at
from library.documents.faces import box_faces, moved_faces
from library.documents.map import MapDocument
from library.documents.materials import DEFAULT_ROLE
from library.documents.meshes import require_in_range
from library.documents.objects import (
    Brush,
    Group,
    Instance,
    MapObject,
    Mesh,
    Patch,
    PinnedRoute,
    Point,
    Rings,
    Settlement,
    Spline,
    Terrain,
    roles_of,
    with_roles_renamed,
)
from library.documents.soundness import UnsoundError, as_stored, require_sound_land, require_sound_objects
from library.documents.values import with_field

_replace = msgspec.structs.replace


def _checked(changes: Mapping[int, MapObject]) -> dict[int, MapObject]:
    """The objects as they would be once saved and read again, so that nothing is accepted that could not be."""
    try:
        require_sound_objects(changes)
        return {key: as_stored(item) for key, item in changes.items()}
    except UnsoundError as error:
        raise StudioError(str(error.cause)) from error


def with_sound_land(document: MapDocument) -> MapDocument:
    try:
        require_sound_land(document.objects.of_the_land)
    except UnsoundError as error:
        raise StudioError(str(error.cause)) from error
    return document


def add(document: MapDocument, *items: MapObject) -> tuple[MapDocument, list[int]]:
    """Returns the new objects' ids as well."""
    items = tuple(_checked(dict(enumerate(items))).values())
    if len(document.objects) + len(items) > limits.BRUSHES:
        brushes = sum(isinstance(item, Brush) for item in (*document.objects.values(), *items))
        limits.require_at_most(brushes, limits.BRUSHES, "brushes")
    document, keys = document.added(items)
    return with_sound_land(document), keys


def box(corner: Vec, opposite: Vec, role: str = DEFAULT_ROLE) -> Brush:
    """A brush between any two opposite corners, for `add`."""
    require_in_range(np.array([corner, opposite], float))
    return Brush(box_faces(as_vec(np.minimum(corner, opposite)), as_vec(np.maximum(corner, opposite)), role))


def delete(document: MapDocument, keys: Iterable[int]) -> MapDocument:
    """A group goes with all that it holds."""
    doomed = document.objects.some(document.with_descendants(keys))
    linked = document.objects.items() if any(type(item) is Settlement for item in doomed.values()) else ()
    unlinked = {key: _replace(item, settlement=0) for key, item in linked if getattr(item, "settlement", 0) in doomed}
    return document.updated({**unlinked, **dict.fromkeys(doomed)})


def replace_objects(document: MapDocument, changes: Mapping[int, MapObject]) -> MapDocument:
    return document.updated(_checked(changes))


def _moved(item: MapObject, offset: Vec) -> MapObject:
    def shifted(point: Iterable[float]) -> Any:
        x, y, z, *rest = point
        return (*as_vec((x + offset[0], y + offset[1], z + offset[2])), *rest)

    match item:
        case Group() if item.unpacked:
            return _replace(item, unpacked=_replace(item.unpacked, position=shifted(item.unpacked.position)))
        case Patch():
            return _replace(item, controls=tuple(tuple(map(shifted, row)) for row in item.controls))
        case Rings():
            return _replace(item, centres=tuple(map(shifted, item.centres)))
        case PinnedRoute():
            return _replace(item, trail=tuple(map(shifted, item.trail)))
        case Spline():
            return _replace(item, points=tuple(map(shifted, item.points)))
        case Point() | Mesh() | Instance() | Terrain():
            return _replace(item, position=shifted(item.position))
    return item


def move(document: MapDocument, keys: Iterable[int], offset: Vec, lock_textures: bool = True) -> MapDocument:
    """A pad or a teleporter keeps its target."""
    require_in_range(np.divide(offset, 2))
    items, offset = document.objects.some(document.with_descendants(keys)), as_vec(offset)
    brushes = {key: item for key, item in items.items() if type(item) is Brush}
    changes = {key: _moved(item, offset) for key, item in items.items() if key not in brushes}
    faces = moved_faces([brush.faces for brush in brushes.values()], offset, lock_textures)
    changes.update((key, _replace(brush, faces=own)) for (key, brush), own in zip(brushes.items(), faces))
    return replace_objects(document, changes)


def move_controls(document: MapDocument, keys: Iterable[int], places: Array, offset: Vec) -> MapDocument:
    """Moves the rings, and the points of patches and paths, that are at the given places."""
    changes: dict[int, MapObject] = {}
    for key, item in document.objects.some(document.with_descendants(keys)).items():
        if isinstance(item, Rings | Patch | Spline):
            field = "centres" if isinstance(item, Rings) else "controls" if isinstance(item, Patch) else "points"
            values = np.array(getattr(item, field))
            gaps = np.abs(values[..., None, :3] - np.reshape(places, (-1, 3))).max(axis=-1).min(axis=-1)
            values[gaps < 1e-3, :3] += offset
            changes[key] = _replace(item, **{field: values.tolist()})
    return replace_objects(document, changes)


def set_role(document: MapDocument, keys: Iterable[int], role: str, only: str | None = None) -> MapDocument:
    """Gives a role to every face of the objects, or only to those that have another."""
    if not role.strip():
        raise StudioError("a role needs a name")
    return document.updated(
        {
            key: with_roles_renamed(item, dict.fromkeys(roles_of(item) if only is None else [only], role))
            for key, item in document.objects.some(document.with_descendants(keys)).items()
        }
    )


def set_field(document: MapDocument, keys: Iterable[int], name: str, value: object) -> MapDocument:
    """Sets a field, such as `name`, `yaw`, `team` or `solid`, on those of the objects that have it."""
    items = {key: document.objects[key] for key in keys}
    changes = {key: with_field(item, name, value) for key, item in items.items() if hasattr(item, name)}
    return with_sound_land(document.updated(changes))


def set_effect_field(document: MapDocument, keys: Iterable[int], name: str, value: object) -> MapDocument:
    """Sets a field of the volumes that have it, such as `target`, `seconds`, `yaw`, `cue` or `gain`."""
    brushes = {key: item for key, item in document.objects.some(keys).items() if isinstance(item, Brush)}
    volumes = {key: item for key, item in brushes.items() if hasattr(item.effect, name)}
    return document.updated(
        {key: _replace(item, effect=with_field(item.effect, name, value)) for key, item in volumes.items()}
    )


def set_target(document: MapDocument, keys: Iterable[int], target: Vec) -> MapDocument:
    """Aims pads and teleporters."""
    return set_effect_field(document, keys, "target", target)


def set_hour(document: MapDocument, hour: float) -> MapDocument:
    """The sky's colours, and the place of the sun or the moon."""
    return document.with_settings(sky=with_field(document.settings.sky, "hour", hour), sun=sun_at(hour))
