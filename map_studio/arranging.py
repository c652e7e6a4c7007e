"""Edits that turn, copy and organise whole objects. A group always takes its contents with it."""

from collections.abc import Iterable, Mapping

import msgspec
import numpy as np

from engine.arrays import Array, Vec, as_vec
from engine.errors import StudioError
from library.documents.bounds import bounds_of
from library.documents.map import MapDocument, Symmetry
from library.documents.objects import Dependency, Group, MapObject
from library.documents.transforms import Transform, rotation
from map_studio import edits
from map_studio.symmetry import Opposite, centred_axes

Result = tuple[MapDocument, list[int]]

_MOST_COPIES = 1000


def _box(document: MapDocument, keys: Iterable[int]) -> Array:
    if (box := bounds_of(document, keys)) is None:
        raise StudioError("select something that has a place first")
    return box


def transform(
    document: MapDocument, keys: Iterable[int], linear: Array, about: Vec | None = None, lock_textures: bool = True
) -> MapDocument:
    """Applies a 3×3 matrix about a point, by default the middle of the objects."""
    keys = document.with_descendants(keys)
    if not (np.isfinite(linear).all() and abs(np.linalg.det(linear)) > 1e-12):
        raise StudioError("that would flatten the objects")
    change = Transform(np.asarray(linear, float), about or as_vec(_box(document, keys).mean(axis=0)), lock_textures)
    return edits.replace_objects(document, {key: change(document.objects[key]) for key in keys})


def rotate(
    document: MapDocument,
    keys: Iterable[int],
    degrees: float,
    axis: int = 1,
    about: Vec | None = None,
    lock_textures: bool = True,
) -> MapDocument:
    """Axes are 0, 1 and 2 for X, Y and Z. About Y, a positive angle turns to the left."""
    return transform(document, keys, rotation(axis, degrees), about, lock_textures)


def flip(
    document: MapDocument, keys: Iterable[int], axis: int, about: Vec | None = None, lock_textures: bool = True
) -> MapDocument:
    return transform(document, keys, np.diag(1.0 - 2 * (np.arange(3) == axis)), about, lock_textures)


def scale_to(document: MapDocument, keys: Iterable[int], size: Vec) -> MapDocument:
    """Stretches objects from their lowest corner, or a symmetric map's middle, to a size. Textures do not stretch."""
    box = _box(document, keys := list(keys))
    if not min(size) > 0:
        raise StudioError("a size must be above zero")
    about = as_vec(np.where(centred_axes(document, box), box.mean(axis=0), box[0]))
    return transform(document, keys, np.diag(size / np.maximum(box[1] - box[0], 1e-9)), about, lock_textures=False)


def insert(document: MapDocument, items: Mapping[int, MapObject], outer_parent: int | None = None) -> Result:
    """Adds objects that have ids of their own under new ids, and returns those of the outermost.

    Groups among them keep their contents. The outermost go to `outer_parent`, or else keep the parents they have.
    """
    document, ids = edits.add(document, *items.values())
    new_id = dict(zip(items, ids))
    parents = {
        new_id[key]: new_id.get(item.parent, item.parent if outer_parent is None else outer_parent)
        for key, item in items.items()
    }
    changes = {
        key: msgspec.structs.replace(item, parent=parents[key], twin=min(item.twin, 0))
        for key, item in document.objects.some(ids).items()
    }
    for key, item in changes.items():
        if isinstance(item, Dependency):
            kept = item.settlement if outer_parent is None else 0
            changes[key] = msgspec.structs.replace(item, settlement=new_id.get(item.settlement, kept))
    return document.updated(changes), [new_id[key] for key, item in items.items() if item.parent not in items]


def duplicate(
    document: MapDocument, keys: Iterable[int], offset: Vec = (0.0, 0.0, 0.0), lock_textures: bool = True
) -> Result:
    document, copies = insert(document, {key: document.objects[key] for key in sorted(document.with_descendants(keys))})
    return edits.move(document, copies, offset, lock_textures), copies


def array(document: MapDocument, keys: Iterable[int], copies: int, offset: Vec) -> Result:
    """Copies in a row, each `offset` from the last."""
    if not 1 <= copies <= _MOST_COPIES:
        raise StudioError(f"an array has from 1 to {_MOST_COPIES:,} copies")
    latest, made = list(keys), []
    for _ in range(copies):
        document, latest = duplicate(document, latest, offset)
        made += latest
    return document, made


def opposite_copy(document: MapDocument, keys: Iterable[int], mirror_axis: int | None = None) -> Result:
    """A copy for the other team: mirrored across the origin along an axis or, with None, turned half way round it."""
    if document.settings.symmetry:
        raise StudioError("live symmetry has made that copy already")
    if mirror_axis not in (None, 0, 2):
        raise StudioError("the other team's half is mirrored along X or Z")
    document, copies = duplicate(document, keys)
    opposite = Opposite(
        document, Symmetry("turn" if mirror_axis is None else "mirror-z" if mirror_axis else "mirror-x")
    )
    items = document.objects.some(document.with_descendants(copies))
    return edits.replace_objects(document, {key: opposite(item) for key, item in items.items()}), copies


def outermost(document: MapDocument, keys: Iterable[int]) -> list[int]:
    inside = document.with_descendants(keys)
    return sorted(key for key in inside if document.objects[key].parent not in inside)


def group(document: MapDocument, keys: Iterable[int], name: str = "") -> Result:
    if not (members := outermost(document, keys)):
        raise StudioError("select something to group first")
    parents = {document.objects[key].parent for key in members}
    document, ids = edits.add(document, Group(name=name, parent=parents.pop() if len(parents) == 1 else 0))
    return edits.set_field(document, members, "parent", ids[0]), ids


def ungroup(document: MapDocument, keys: Iterable[int]) -> Result:
    groups = {key: item for key in outermost(document, keys) if isinstance(item := document.objects[key], Group)}
    if not groups:
        raise StudioError("select a group first")
    freed = {
        key: msgspec.structs.replace(item, parent=groups[item.parent].parent)
        for key, item in document.objects.items()
        if item.parent in groups
    }
    return document.updated({**freed, **dict.fromkeys(groups)}), list(freed)


def set_flag(document: MapDocument, keys: Iterable[int], flag: str, value: bool) -> MapDocument:
    """Sets `hidden` or `locked`. Neither changes what is compiled."""
    items = {key: document.objects[key] for key in document.with_descendants(keys)}
    return document.updated(
        {
            key: msgspec.structs.replace(item, **{flag: value})
            for key, item in items.items()
            if getattr(item, flag) != value
        }
    )


def isolate(document: MapDocument, keys: Iterable[int]) -> MapDocument:
    """Hides everything else."""
    kept = document.with_descendants(keys)
    return set_flag(
        document,
        [key for key, item in document.objects.items() if key not in kept and not isinstance(item, Group)],
        "hidden",
        True,
    )
