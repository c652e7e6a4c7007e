"""Layers: groups at the top of the map, which a click never selects."""

from collections.abc import Iterable

import msgspec

from engine.errors import StudioError
from library.documents.map import MapDocument
from library.documents.objects import Group
from map_studio import edits
from map_studio.arranging import Result, outermost


def layers_of(document: MapDocument) -> dict[int, Group]:
    return {key: group for key, group in document.of_kind(Group) if group.layer}


def move_to_layer(document: MapDocument, keys: Iterable[int], layer: int) -> MapDocument:
    """Layer 0 is the top of the map."""
    layers = layers_of(document)
    if layer and layer not in layers:
        raise StudioError("there is no such layer")
    return edits.set_field(document, [key for key in outermost(document, keys) if key not in layers], "parent", layer)


def add_layer(document: MapDocument, keys: Iterable[int], name: str) -> Result:
    """A new layer that holds the given objects. Its id is returned."""
    if not name.strip():
        raise StudioError("a layer needs a name")
    document, made = edits.add(document, Group(layer=True, name=name.strip()))
    return move_to_layer(document, keys, made[0]), made


def file_new_objects(before: MapDocument, after: MapDocument, layer: int) -> MapDocument:
    """Puts what an edit made from nothing into a layer, if that layer is there, shown and unlocked."""
    holder = after.objects.get(layer)
    if not isinstance(holder, Group) or holder.hidden or holder.locked:
        return after
    changes = after.objects.changes_since(before.objects)
    if any(key in before.objects for key in changes):
        return after  # Pieces and groups of old objects stay where those were.
    loose = {key: item for key, item in changes.items() if item and not item.parent and not getattr(item, "layer", 0)}
    return after.updated({key: msgspec.structs.replace(item, parent=layer) for key, item in loose.items()})
