"""An immutable table of objects by id, whose versions share all that they have in common."""

import functools
import hashlib
import itertools
import operator
import weakref
from collections.abc import ItemsView, Iterable, Iterator, Mapping, ValuesView
from typing import Any

import msgspec

from library.documents.faces import Faces
from library.documents.objects import AssetContents, MapObject, OfTheLand
from library.storage.blobs import Blob

_PAGES = 256


def _identity(value: Any) -> Any:
    if isinstance(value, msgspec.Struct):
        return (type(value).__name__, *map(_identity, msgspec.structs.astuple(value)))
    if isinstance(value, Faces):
        return value.roles, hashlib.sha256(value.packed).digest()
    if isinstance(value, tuple):
        return tuple(map(_identity, value))
    if isinstance(value, int | float):
        return value + 0.0  # 1 and 1.0 are the same content, and so are 0.0 and -0.0.
    return value.digest if isinstance(value, Blob | AssetContents) else value


def content_digest(*values: Any) -> bytes:
    """A digest of document values, which may hold text that is not valid UTF-8."""
    return hashlib.sha256(ascii([_identity(value) for value in values]).encode()).digest()


class _Page:
    def __init__(self, objects: dict[int, MapObject]) -> None:
        self.objects = objects

    @functools.cached_property
    def digest(self) -> bytes:
        return content_digest(*(part for entry in sorted(self.objects.items()) for part in entry))

    @functools.cached_property
    def of_the_land(self) -> list[tuple[int, OfTheLand]]:
        return [(key, item) for key, item in self.objects.items() if isinstance(item, OfTheLand)]


_EMPTY_PAGES = (_Page({}),) * _PAGES


class ObjectTable(Mapping[int, MapObject]):
    """Iterates in order of id. An edit copies one page in 256, and comparing versions skips the pages they share."""

    def __init__(self, pages: tuple[_Page, ...] = _EMPTY_PAGES) -> None:
        self._pages = pages
        self._compared: tuple[weakref.ref[ObjectTable], dict[int, MapObject | None]] | None = None

    def __reduce__(self) -> tuple[type["ObjectTable"], tuple[object]]:
        return ObjectTable, (self._pages,)

    def __getitem__(self, key: int) -> MapObject:
        return self._pages[key % _PAGES].objects[key]

    def __contains__(self, key: object) -> bool:
        return isinstance(key, int) and key in self._pages[key % _PAGES].objects

    def __iter__(self) -> Iterator[int]:
        return iter(sorted(key for page in self._pages for key in page.objects))

    def __len__(self) -> int:
        return sum(len(page.objects) for page in self._pages)

    def items(self) -> ItemsView[int, MapObject]:
        return self._in_order.items()

    def values(self) -> ValuesView[MapObject]:
        return self._in_order.values()

    def in_any_order(self) -> Iterator[tuple[int, MapObject]]:
        return itertools.chain.from_iterable(page.objects.items() for page in self._pages)

    @property
    def _in_order(self) -> dict[int, MapObject]:
        return dict(sorted(self.in_any_order(), key=operator.itemgetter(0)))

    @functools.cached_property
    def of_the_land(self) -> dict[int, OfTheLand]:
        """The terrain, its scatters and the paths, in order. Every edit asks, so each page remembers its own."""
        return dict(sorted((entry for page in self._pages for entry in page.of_the_land), key=operator.itemgetter(0)))

    def some(self, keys: Iterable[int]) -> dict[int, MapObject]:
        """Those of the objects that exist."""
        pages = self._pages
        return {key: item for key in keys if (item := pages[key % _PAGES].objects.get(key)) is not None}

    def holds_the_same_as(self, other: "ObjectTable") -> bool:
        return all(ours is theirs or ours.objects == theirs.objects for ours, theirs in zip(self._pages, other._pages))

    def last_id(self) -> int:
        return max(max(page.objects, default=0) for page in self._pages)

    def updated(self, changes: Mapping[int, MapObject | None]) -> "ObjectTable":
        """None removes an object."""
        copies = {index: dict(self._pages[index].objects) for index in {key % _PAGES for key in changes}}
        for key, item in changes.items():
            if item is None:
                copies[key % _PAGES].pop(key, None)
            else:
                copies[key % _PAGES][key] = item
        return ObjectTable(tuple(_Page(copies[i]) if i in copies else page for i, page in enumerate(self._pages)))

    def changes_since(self, earlier: "ObjectTable") -> Mapping[int, MapObject | None]:
        """What `earlier.updated` needs to become this table. All who follow an edit ask, so the answer is kept."""
        if (compared := self._compared) and compared[0]() is earlier:
            return compared[1]
        changes: dict[int, MapObject | None] = {}
        for old, new in zip(earlier._pages, self._pages):
            if old is not new:
                changes.update(dict.fromkeys(old.objects.keys() - new.objects.keys()))
                changes.update((key, item) for key, item in new.objects.items() if old.objects.get(key) is not item)
        if len(changes) > _PAGES:
            self._compared = weakref.ref(earlier), changes
        return changes

    def page_digests(self) -> Iterable[bytes]:
        return (page.digest for page in self._pages)
