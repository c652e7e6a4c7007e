"""Takes parts of a map from another version of it."""

from collections.abc import Collection
from dataclasses import replace

import msgspec

from library.documents.entries import Key
from library.documents.map import MapDocument
from library.documents.objects import Group, OfTheLand, roles_of
from library.documents.soundness import require_sound_groups, require_sound_land


def restore(document: MapDocument, other: MapDocument, keys: Collection[Key]) -> MapDocument:
    """Twins come too. An object that the other lacks is removed. One whose group is not here goes to the top."""
    ids = {key for key in keys if isinstance(key, int)}
    ids |= {item.twin for own in (document, other) for item in own.objects.some(ids).values() if item.twin > 0}
    items = {key: other.objects.get(key) for key in ids}
    needed = {name for item in items.values() if item for name in roles_of(item)}
    document = document.with_roles(role for role in other.roles if f"role {role.name}" in keys)
    document = document.with_missing_roles(role for role in other.roles if role.name in needed).updated(items)
    objects = document.objects
    orphans = {
        key: own for key, own in objects.in_any_order() if own.parent and not isinstance(objects.get(own.parent), Group)
    }
    document = document.updated({key: msgspec.structs.replace(own, parent=0) for key, own in orphans.items()})
    require_sound_groups(document.objects)
    require_sound_land({key: own for key, own in document.objects.in_any_order() if isinstance(own, OfTheLand)})
    return replace(document, settings=other.settings) if "settings" in keys else document
