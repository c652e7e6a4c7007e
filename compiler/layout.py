"""All of a document's parts, and the chunks that they fall into."""

import bisect
import functools
import hashlib
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from compiler.parts import SUMMARY, Part, parts_of
from engine.arrays import Array, joined, starts_of
from engine.collision.bevels import PLANE_COLUMNS
from engine.collision.effects import EFFECT, SOLID
from engine.collision.world import World, build_world
from engine.geometry.boxtree import build_tree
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
_ROOT_CORNER = -1.5 * EXTENT + 1.3
"""Off the grid, so that chunk borders seldom run along what mappers build."""
_HEAVIEST_CHUNK = 4096


class Chunk(NamedTuple):
    """A square column of the world, and the parts whose centres are in it."""

    x: float
    z: float
    size: float
    members: Array


class Layout:
    """Immutable. Parts are in order of their objects' ids, whatever order the edits came in."""

    def __init__(self, document: MapDocument, earlier: "Layout | None" = None, conceal: bool = False) -> None:
        self.document = document
        self._styles = {role.name: (index, _PASSES[role.surface]) for index, role in enumerate(document.roles)}
        # An undo may drop the newest roles, but then it also drops whatever used them.
        reusable = earlier is not None and all(
            self._styles.get(name, style) == style for name, style in earlier._styles.items()
        )
        self._by_object: dict[int, list[Part]] = dict(earlier._by_object) if earlier and reusable else {}
        changes = document.objects.changes_since(earlier.document.objects) if earlier and reusable else document.objects
        for key in changes:
            self._by_object.pop(key, None)
        self._by_object |= parts_of(
            {key: item for key, item in changes.items() if item is not None}, self._styles, conceal
        )
        self.parts = list(chain.from_iterable(map(self._by_object.__getitem__, sorted(self._by_object))))
        self.summary = joined([part.summary for part in self.parts], SUMMARY)

    @functools.cached_property
    def tree(self) -> Array:
        return build_tree(self.summary["box"])

    @functools.cached_property
    def chunks(self) -> list[Chunk]:
        """A quadtree's leaves: small where the map is dense, large where it is open, and covering the whole world."""
        cells = ((self.summary["box"].mean(axis=1)[:, ::2] - _ROOT_CORNER) // _SMALLEST_CHUNK).astype(np.int64)
        for shift, mask in ((8, 0x00FF00FF), (4, 0x0F0F0F0F), (2, 0x33333333), (1, 0x55555555)):
            cells = (cells | cells << shift) & mask
        codes = cells[:, 0] | cells[:, 1] << 1
        order = np.argsort(codes, kind="stable")
        sorted_codes, weights = codes[order].tolist(), np.append(0, np.cumsum(self.summary["weight"][order]))

        def leaves(code: int, level: int, x: float, z: float) -> Iterator[Chunk]:
            first, end = bisect.bisect_left(sorted_codes, code), bisect.bisect_left(sorted_codes, code + 4**level)
            size = _SMALLEST_CHUNK * 2**level
            if level == 0 or weights[end] - weights[first] <= _HEAVIEST_CHUNK:
                yield Chunk(x, z, size, np.sort(order[first:end]))
                return
            for child in range(4):
                yield from leaves(
                    code + child * 4 ** (level - 1), level - 1, x + child % 2 * size / 2, z + child // 2 * size / 2
                )

        return list(leaves(0, _LEVELS, _ROOT_CORNER, _ROOT_CORNER))

    @functools.cached_property
    def tangible(self) -> Array:
        """Which parts a hull can touch."""
        mask: Array = self.summary["solid"] | self.summary["volume"]
        return mask

    @functools.cached_property
    def world(self) -> World:
        return self.world_of(np.flatnonzero(self.tangible))

    def world_of(self, chosen: Array) -> World:
        parts = [self.parts[index] for index in chosen.tolist()]
        plane_counts = np.array([len(part.planes) // (8 * PLANE_COLUMNS) for part in parts], np.int64)
        convexes = self.summary[chosen[plane_counts > 0]]
        return build_world(
            convexes["box"],
            starts_of(plane_counts[plane_counts > 0]),
            joined([part.planes for part in parts], "<f8", PLANE_COLUMNS),
            np.where(convexes["volume"], np.cumsum(convexes["volume"]) - 1, SOLID),
            joined([part.effect for part in parts], EFFECT),
            joined([part.collision for part in parts], "<f4", 3, 3),
        )

    @functools.cached_property
    def geometry_hash(self) -> str:
        """Covers shapes and collision. Ids, order, UVs and roles do not change it."""
        return hashlib.sha256(np.sort(self.summary["shape"]).tobytes()).hexdigest()
