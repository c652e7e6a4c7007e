"""All of a document's parts, and the chunks that they fall into."""

import bisect
import copy
import functools
import hashlib
from itertools import chain, compress
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from compiler.landscape import Landscape
from compiler.part_list import PartList
from compiler.parts import SUMMARY, Part, parts_of
from engine.arrays import Array, Vec, box_around, joined, rows_at
from engine.collision.world import World
from engine.geometry.boxtree import boxes_touching, build_tree, items_touching
from engine.limits import EXTENT
from engine.package.level import Pass
from library.documents.map import MapDocument

_PASSES = {
    "opaque": Pass.OPAQUE,
    "cutout": Pass.CUTOUT,
    "liquid": Pass.LIQUID,
    "sky": Pass.UNSEEN,
    "unseen": Pass.UNSEEN,
}
_SMALLEST_CHUNK = 4.0
_LEVELS = 15
_FAR = 1e30
_ROOT_CORNER = -1.5 * EXTENT + 1.3
"""Off the grid, so that chunk borders seldom run along what mappers build."""
_HEAVIEST_CHUNK = 4096
_FEW_CHANGES = 64
_INDEX_BITS = (1 << 32) - 1
_QUARTERS = np.array([(0, 0), (0.5, 0), (0, 0.5), (0.5, 0.5)])


class Square(NamedTuple):
    """A chunk's column of the world."""

    x: float
    z: float
    size: float

    @property
    def column(self) -> tuple[Vec, Vec]:
        return (self.x, -_FAR, self.z), (self.x + self.size, _FAR, self.z + self.size)


def _codes_of(boxes: Array) -> Array:
    """Where the boxes' centres come along the quadtree's Z curve."""
    cells = (((boxes[:, 0, ::2] + boxes[:, 1, ::2]) / 2 - _ROOT_CORNER) // _SMALLEST_CHUNK).astype(np.int64)
    for shift, mask in ((8, 0x00FF00FF), (4, 0x0F0F0F0F), (2, 0x33333333), (1, 0x55555555)):
        cells = (cells | cells << shift) & mask
    return np.asarray(cells[:, 0] | cells[:, 1] << 1)


def _summary_of(parts: list[Part]) -> Array:
    summary = joined([part.summary for part in parts], SUMMARY)
    summary["code"] = _codes_of(summary["box"])
    return summary


def _styles_of(document: MapDocument) -> dict[str, tuple[int, Pass]]:
    return {role.name: (index, _PASSES[role.surface]) for index, role in enumerate(document.roles)}


class Layout(PartList):
    """Immutable. Parts are in order of their objects' ids, whatever order the edits came in."""

    def __init__(self, document: MapDocument, earlier: "Layout | None" = None, conceal: bool = False) -> None:
        self.document = document
        self.styles = _styles_of(document)
        # An undo may drop the newest roles, but then it also drops whatever used them.
        if earlier and any(self.styles.get(name, style) != style for name, style in earlier.styles.items()):
            earlier = None
        changes = document.objects.changes_since(earlier.document.objects) if earlier else document.objects
        fresh = parts_of({key: item for key, item in changes.items() if item is not None}, self.styles, conceal)
        self.changed_boxes: Array | None = None
        """Where drawn parts came or went since `earlier`, if that is known and is only a few places."""
        land, old = document.objects.of_the_land, earlier.landscape if earlier else None
        if earlier and not any(key in land or key in earlier.landscape.parts for key in changes):
            self.landscape: Landscape = earlier.landscape
        else:
            self.landscape = Landscape(document, self.styles, old, conceal)
            grown = {key: own for key, own in self.landscape.parts.items() if not (old and own == old.parts.get(key))}
            changes = {key: item for key, item in changes.items() if key not in land} | {
                key: land[key] for key in grown
            }
            fresh |= grown
        if earlier and len(changes) <= _FEW_CHANGES:
            self._splice(earlier, {key: fresh.get(key, []) for key in sorted(changes)})
            return
        for part, owner in zip(earlier.parts, earlier.summary["owner"].tolist()) if earlier else ():
            if owner not in changes:
                fresh.setdefault(owner, []).append(part)
        self.parts = list(chain.from_iterable(map(fresh.__getitem__, sorted(fresh))))
        self.summary = _summary_of(self.parts)

    def index_of(self, role: str) -> int:
        return self.styles[role][0]

    def restyled(self, document: MapDocument) -> "Layout | None":
        """This layout and all that it has worked out, for a document that differs only in looks or settings."""
        if document is self.document:
            return self
        if document.objects.changes_since(self.document.objects) or _styles_of(document) != self.styles:
            return None
        same = copy.copy(self)
        same.document = document
        return same

    def _splice(self, earlier: "Layout", changes: dict[int, list[Part]]) -> None:
        """Puts new parts in the place of old ones, and copies the rest in bulk."""
        owners, rows = earlier.summary["owner"], earlier.summary.view(np.uint8).reshape(-1, SUMMARY.itemsize)
        self.parts, pieces, boxes, done = [], [], [np.zeros((0, 2, 3))], 0
        for key, parts in changes.items():
            first, end, summary = bisect.bisect_left(owners, key), bisect.bisect_right(owners, key), _summary_of(parts)
            self.parts += earlier.parts[done:first] + parts
            pieces += [rows[done:first].ravel(), summary.view(np.uint8)]
            boxes += [own["box"][~own["is_apart"]] for own in (earlier.summary[first:end], summary)]
            done = end
        self.parts += earlier.parts[done:]
        self.summary = np.concatenate([*pieces, rows[done:].ravel()]).view(SUMMARY)
        self.changed_boxes = np.concatenate(boxes) if sum(map(len, boxes)) <= 4 * _FEW_CHANGES else None

    @functools.cached_property
    def tree(self) -> Array:
        return build_tree(self.summary["box"])

    def touching(self, boxes: Array, *, once: bool = False) -> Array:
        """The parts that touch any of some boxes. With `once`, a scan saves building the whole tree."""
        if not len(boxes):
            return np.zeros(0, np.int64)
        if not once:
            return items_touching(self.tree, boxes)
        near = boxes_touching(self.summary["box"], box_around(boxes) + np.array([[-0.1], [0.1]]))
        found: Array = near[items_touching(build_tree(self.summary["box"][near]), boxes)]
        return found

    def around(self, square: Square, margin: float) -> Array:
        """The parts that come within a margin of a chunk."""
        return self.touching(np.add([square.column], [[-margin], [margin]]))

    def collision_changes_since(self, earlier: "Layout") -> Array:
        """The boxes of the tangible shapes that only one of two layouts has."""
        ours, theirs = (rows_at(own.summary, np.flatnonzero(own.tangible)) for own in (self, earlier))
        our_codes, their_codes = (np.ascontiguousarray(own["shape"]).view("<u8")[::2] for own in (ours, theirs))
        return np.concatenate(
            [ours["box"][~np.isin(our_codes, their_codes)], theirs["box"][~np.isin(their_codes, our_codes)]]
        )

    @functools.cached_property
    def _by_code(self) -> Array:
        """Each part's code above its index, sorted."""
        return np.sort(self.summary["code"] << 32 | np.arange(len(self.summary)))

    @functools.cached_property
    def chunks(self) -> dict[Square, range]:
        """A quadtree's leaves: small where the map is dense, large where it is open, and covering the whole world."""
        weights = np.append(0, np.cumsum(self.summary["weight"][self._by_code & _INDEX_BITS]))
        found, codes, corners = {}, np.zeros(1, np.int64), np.full((1, 2), _ROOT_CORNER)
        for level in range(_LEVELS, -1, -1):
            size = _SMALLEST_CHUNK * 2**level
            first, end = (np.searchsorted(self._by_code, (codes + extra) << 32) for extra in (0, 4**level))
            split = (weights[end] - weights[first] > _HEAVIEST_CHUNK) & (level > 0)
            for (x, z), low, high in zip(corners[~split].tolist(), first[~split].tolist(), end[~split].tolist()):
                found[Square(x, z, size)] = range(low, high)
            codes = (codes[split, None] + np.arange(4) * (4**level // 4)).ravel()
            corners = (corners[split, None] + _QUARTERS * size).reshape(-1, 2)
        return found

    def members_of(self, square: Square) -> Array:
        """The parts that are drawn in a chunk: those whose centres are in it."""
        span = self.chunks[square]
        members = np.sort(self._by_code[span.start : span.stop] & _INDEX_BITS)
        return np.asarray(members[~self.summary["is_apart"][members]])

    @functools.cached_property
    def drawn_chunks(self) -> list[Square]:
        counts = np.append(0, np.cumsum(~self.summary["is_apart"][self._by_code & _INDEX_BITS]))
        first, end = (
            counts[list(map(side, self.chunks.values()))] for side in (attrgetter("start"), attrgetter("stop"))
        )
        return list(compress(self.chunks, (end > first).tolist()))

    @functools.cached_property
    def tangible(self) -> Array:
        """Which parts a hull can touch."""
        mask: Array = self.summary["solid"] | self.summary["volume"]
        return mask

    @functools.cached_property
    def world(self) -> World:
        return self.world_of(np.flatnonzero(self.tangible))

    @functools.cached_property
    def owners(self) -> Array:
        """The id of the object that each item of `world` belongs to."""
        return np.asarray(self.summary["owner"][self.parts_in_world(np.flatnonzero(self.tangible))])

    @functools.cached_property
    def geometry_hash(self) -> str:
        """Covers shapes and collision. Ids, order, UVs and roles do not change it."""
        return hashlib.sha256(np.sort(self.summary["shape"]).tobytes()).hexdigest()
