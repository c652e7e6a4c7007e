"""A terrain's layers, each kept as compressed tiles of samples, so that versions share all that an edit left alone."""

import functools
import zlib
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.errors import StudioError
from engine.package.ground import TILE
from library.storage.blobs import Blob

HEIGHT_STEP = 1 / 256
_REMEMBERED = 8192
_FLAT = np.zeros((TILE, TILE), np.float32)


class Window(NamedTuple):
    """A rectangle of samples, whose right and bottom are just past it."""

    left: int
    top: int
    right: int
    bottom: int

    def grown(self, margin: int) -> "Window":
        return Window(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def within(self, size: tuple[int, int]) -> "Window":
        """It keeps at least the nearest sample."""
        left, top = min(max(self.left, 0), size[0] - 1), min(max(self.top, 0), size[1] - 1)
        return Window(left, top, min(max(self.right, left + 1), size[0]), min(max(self.bottom, top + 1), size[1]))


def tiles_across(size: tuple[int, int]) -> tuple[int, int]:
    return -(-size[0] // TILE), -(-size[1] // TILE)


def window_of(size: tuple[int, int], tile: int) -> Window:
    row, column = divmod(tile, tiles_across(size)[0])
    return Window(column * TILE, row * TILE, (column + 1) * TILE, (row + 1) * TILE)


def overlaps(size: tuple[int, int], window: Window) -> Iterator[tuple[int, tuple[slice, slice], tuple[slice, slice]]]:
    """Each tile under a window that is within the terrain, with their shared part: of the tile, and of the window."""

    def spans(first: int, end: int) -> Iterator[tuple[int, slice, slice]]:
        for tile in range(first // TILE, (end - 1) // TILE + 1):
            low, high = max(first, tile * TILE), min(end, (tile + 1) * TILE)
            yield tile, slice(low - tile * TILE, high - tile * TILE), slice(low - first, high - first)

    for row, own_rows, rows in spans(window.top, window.bottom):
        for column, own_columns, columns in spans(window.left, window.right):
            yield row * tiles_across(size)[0] + column, (own_rows, own_columns), (rows, columns)


def gathered(size: tuple[int, int], window: Window, samples_of: Callable[[int], Array]) -> Array:
    """A new array. Past the terrain's edge, the edge is repeated."""
    inside = window.within(size)
    pieces = [(samples_of(tile)[own], place) for tile, own, place in overlaps(size, inside)]
    found = np.empty(
        (inside.bottom - inside.top, inside.right - inside.left, *pieces[0][0].shape[2:]), pieces[0][0].dtype
    )
    for piece, place in pieces:
        found[place] = piece
    if inside == window:
        return found
    found = found.take(np.arange(window.top, window.bottom) - inside.top, axis=0, mode="clip")
    return found.take(np.arange(window.left, window.right) - inside.left, axis=1, mode="clip")


def _inflated(data: bytes, length: int) -> Array:
    try:
        plain = zlib.decompressobj().decompress(data, length + 1)
    except zlib.error:
        plain = b""
    if len(plain) != length:
        raise StudioError("a tile of the terrain is damaged")
    return np.frombuffer(plain, np.uint8)


def packed_heights(heights: Array) -> Blob | None:
    """Steps from each sample to the next, as planes of bytes, which is what lets zlib shrink them."""
    steps = np.diff(np.rint(heights / HEIGHT_STEP).astype("<i4").ravel(), prepend=0).astype("<i4")
    return Blob(zlib.compress(steps.view(np.uint8).reshape(-1, 4).T.tobytes(), 1)) if steps.any() else None


@functools.lru_cache(_REMEMBERED)
def heights_in(blob: Blob | None) -> Array:
    if blob is None:
        return _FLAT
    steps = np.ascontiguousarray(_inflated(blob.data, 4 * TILE**2).reshape(4, -1).T).view("<i4")
    return np.asarray(steps.cumsum().reshape(TILE, TILE) * HEIGHT_STEP, np.float32)


def packed_bytes(values: Array) -> bytes:
    """For samples shaped (TILE, TILE, channels)."""
    return zlib.compress(values.astype(np.uint8).transpose(2, 0, 1).tobytes(), 3) if values.any() else b""


@functools.lru_cache(_REMEMBERED // 2)
def bytes_in(data: bytes, channels: int = 1) -> Array:
    planes = _inflated(data, channels * TILE**2) if data else np.zeros(channels * TILE**2, np.uint8)
    return planes.reshape(channels, TILE, TILE).transpose(1, 2, 0)
