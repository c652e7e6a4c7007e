"""Edits that place assets, make them from objects and upgrade them."""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec
import numpy as np

from compiler.layout import Layout
from engine.arrays import Vec, as_vec, triangle_normals
from engine.collision.outlines import solid_triangles
from engine.errors import StudioError
from library.documents.bounds import bounds_of
from library.documents.instances import expanded
from library.documents.map import MapDocument
from library.documents.objects import DETACHED, UNTURNED, Group, Instance, MapObject, Pin, Unpacked, roles_of
from library.documents.soundness import as_stored
from library.documents.text import ASSET_KINDS
from library.documents.transforms import Transform, rotation
from map_studio import arranging, edits
from map_studio.arranging import Result
from map_studio.symmetry import twin_of

_replace = msgspec.structs.replace


class Packing(NamedTuple):
    """Objects on their way to being an asset."""

    asset: MapDocument
    keys: frozenset[int]
    place: Unpacked


class Difference(NamedTuple):
    collision: bool
    before: Vec
    """The size."""
    after: Vec


def place(document: MapDocument, pin: Pin, position: Vec = (0.0, 0.0, 0.0), yaw: float = 0.0) -> Result:
    """Roles that the map already has keep their looks."""
    instance = Transform(rotation(1, yaw), shift=as_vec(position))(Instance(pin))
    return edits.add(document.with_missing_roles(pin.contents.roles), instance)


def instances_in(document: MapDocument, keys: Iterable[int]) -> dict[int, Instance]:
    items = document.objects.some(sorted(document.with_descendants(keys)))
    return {key: item for key, item in items.items() if isinstance(item, Instance)}


def _opened_around(document: MapDocument, key: int) -> int:
    while key in document.objects:
        for own in (key, twin_of(document.objects, key)):
            if getattr(document.objects.get(own), "unpacked", None):
                return own
        key = document.objects[key].parent
    return 0


def pack(document: MapDocument, keys: Iterable[int], grid: float = 0.5) -> Packing:
    """The surfaces and lights among some objects, about a grid point near the middle of their base.

    Any part of a group that `unpack` made stands for all of it, which keeps the asset's own origin and axes.
    """
    keys = document.with_descendants(_opened_around(document, key) or key for key in keys)
    items = {key: item for key, item in document.objects.some(sorted(keys)).items() if not isinstance(item, Group)}
    items = {key: item for key, item in items.items() if isinstance(item, (*ASSET_KINDS, Instance))}
    if (box := bounds_of(document, [key for key, item in items.items() if roles_of(item)])) is None:
        raise StudioError("select some brushes, patches or models first")
    opened = [group.unpacked for key in keys if isinstance(group := document.objects[key], Group) and group.unpacked]
    x, _, z = np.round(box.mean(axis=0) / grid) * grid
    where = opened[0] if len(opened) == 1 else Unpacked("", as_vec((x, box[0, 1], z)), UNTURNED)
    inverse = np.linalg.inv(where.matrix)
    back = Transform(inverse, shift=as_vec(-inverse @ where.position))
    parts: list[MapObject] = [
        as_stored(_replace(back(own), parent=0, hidden=False, locked=False, twin=0))
        for item in items.values()
        for own in (expanded(item) if isinstance(item, Instance) else [item])
    ]
    used = {name for item in parts for name in roles_of(item)}
    asset = MapDocument().with_roles(role for role in document.roles if role.name in used).added(parts)[0]
    return Packing(asset, frozenset(items), where)


def replace_with_instance(document: MapDocument, packing: Packing, pin: Pin) -> Result:
    """Puts the asset where the objects that it was made from are. Groups that this empties go too."""
    items = document.objects.some(sorted(packing.keys)).values()
    parents, twin = {item.parent for item in items}, DETACHED if all(item.twin == DETACHED for item in items) else 0
    document = document.updated(dict.fromkeys(packing.keys))
    while emptied := {
        key
        for key in parents - {item.parent for item in document.objects.values()}
        if isinstance(group := document.objects.get(key), Group) and not group.layer
    }:
        parents = parents - emptied | {document.objects[key].parent for key in emptied}
        document = document.updated(dict.fromkeys(emptied))
    parent = parents.pop() if len(parents) == 1 else 0
    return edits.add(document, Instance(pin, packing.place.position, packing.place.matrix, parent=parent, twin=twin))


def unpack(document: MapDocument, keys: Iterable[int]) -> Result:
    """Turns each instance into a group of ordinary objects."""
    if not (instances := instances_in(document, keys)):
        raise StudioError("select a placed asset first")
    groups: list[int] = []
    for key, item in instances.items():
        parts = [_replace(own, twin=min(item.twin, 0)) for own in expanded(item)]
        document, (group,) = arranging.group(*edits.add(edits.delete(document, [key]), *parts), item.asset.name)
        unpacked = Unpacked(item.asset.name, item.position, item.matrix)
        document = document.updated({group: _replace(document.objects[group], unpacked=unpacked)})
        groups.append(group)
    return document, groups


def upgrade(document: MapDocument, keys: Iterable[int], pin: Pin) -> MapDocument:
    """Pins another revision in those of the objects that are instances of its asset."""
    names = {role.name for role in pin.contents.roles}
    changes = {
        key: _replace(item, asset=pin, swaps=tuple(swap for swap in item.swaps if swap[0] in names))
        for key, item in instances_in(document, keys).items()
        if item.asset.name == pin.name
    }
    if not changes:
        raise StudioError(f"select an instance of {pin.name} first")
    return edits.replace_objects(document.with_missing_roles(pin.contents.roles), changes)


def _measured(pin: Pin) -> tuple[object, Vec]:
    document, keys = place(MapDocument(), pin)
    layout, box = Layout(document), bounds_of(document, keys)
    assert box is not None
    triangles = solid_triangles(layout.world)
    corners = np.unique(np.floor(triangles.reshape(-1, 3) * 1000 + 0.37), axis=0)
    area = round(float(np.linalg.norm(triangle_normals(triangles), axis=1).sum()), 2)
    volumes = sorted(layout.summary["shape"][layout.summary["volume"]].tolist())
    return (corners.tobytes(), area, volumes), as_vec((box[1] - box[0]).round(3))


def difference(old: Pin, new: Pin) -> Difference:
    """Collision is compared to the millimetre."""
    (old_collision, old_size), (new_collision, new_size) = _measured(old), _measured(new)
    return Difference(old_collision != new_collision, old_size, new_size)
