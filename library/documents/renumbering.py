"""A foreign level's ids follow its file's order, so one brush that is inserted would change all that come after it."""

import itertools
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import replace

import msgspec

from library.documents.map import MapDocument
from library.documents.objects import Dependency, MapObject
from library.documents.table import ObjectTable


def _relinked(item: MapObject, id_of: Callable[[int], int]) -> MapObject:
    links = {name: getattr(item, name) for name in ("parent", *["settlement"] * isinstance(item, Dependency))}
    changes = {name: id_of(own) for name, own in links.items() if own and id_of(own) != own}
    return msgspec.structs.replace(item, **changes) if changes else item


def numbered_like(document: MapDocument, earlier: MapDocument) -> MapDocument:
    """Objects take the ids of equal ones, and then of those of their kind that are left, in order."""
    ids, unclaimed = dict[int, int](), dict(earlier.objects.items())
    likenesses: tuple[Callable[[MapObject], object], ...] = (lambda item: _relinked(item, lambda key: 0), type)
    for likeness in likenesses:
        waiting = defaultdict[object, deque[int]](deque)
        for key, item in unclaimed.items():
            waiting[likeness(item)].append(key)
        for key, item in document.objects.items():
            if key not in ids and (alike := waiting.get(likeness(item))):
                ids[key] = alike.popleft()
                del unclaimed[ids[key]]
    ids |= zip([key for key in document.objects if key not in ids], itertools.count(earlier.objects.last_id() + 1))
    items = {ids[key]: _relinked(item, lambda own: ids.get(own, 0)) for key, item in document.objects.items()}
    changes = {key: item for key, item in items.items() if earlier.objects.get(key) != item}
    objects: ObjectTable = earlier.objects.updated({**dict.fromkeys(unclaimed), **changes})
    return replace(document, objects=objects)
