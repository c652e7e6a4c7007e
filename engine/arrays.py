"""Array types and small helpers that need no compiler."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array: TypeAlias = NDArray[Any]
Record: TypeAlias = Any
"""One row of a structured array. Kernels read its fields as attributes."""
Vec: TypeAlias = tuple[float, float, float]


def as_vec(values: Iterable[Any]) -> Vec:
    x, y, z = values
    return float(x) + 0.0, float(y) + 0.0, float(z) + 0.0  # Adding zero turns -0.0 into 0.0.


def place_name(position: Vec | Array) -> str:
    return "({:g}, {:g}, {:g})".format(*(round(float(value), 1) + 0.0 for value in position))


def record_of(values: Mapping[str, float]) -> Record:
    """Named figures, as kernels read them."""
    return np.array([tuple(values.values())], [(name, "f8") for name in values])[0]


def joined(parts: Iterable[bytes], dtype: DTypeLike, *row_shape: int) -> Array:
    """Packed rows as one writable array; a read-only one would make a kernel compile a second time."""
    return np.frombuffer(bytearray().join(parts), dtype).reshape(-1, *row_shape)


def joined_rows(*tables: Array) -> Array:
    """numpy joins records a field at a time, which is many times slower."""
    return np.concatenate([np.ascontiguousarray(table).view(np.uint8) for table in tables]).view(tables[0].dtype)


def rows_at(table: Array, indices: Array) -> Array:
    """As quick for records as indexing is for numbers."""
    return np.take(table, indices, axis=0)


def codes_of(*keys: Array) -> Array:
    """A hash for each row of some columns, or tables, of whole numbers."""
    codes = np.zeros(len(keys[0]), np.int64)
    for key in keys:
        for column in np.atleast_2d(key.astype(np.int64).T):
            codes = (codes ^ codes >> 29 ^ column) * 0x2545F4914F6CDD1D
    return np.asarray(codes ^ codes >> 32)


def firsts_of(*keys: Array, most: int = 1) -> Array:
    """In rising order, the indices of the first rows with each combination of some columns of whole numbers."""
    codes = codes_of(*keys)
    order = np.argsort(codes, kind="stable")
    is_first = np.ones(len(order), bool)
    is_first[most:] = codes[order[most:]] != codes[order[:-most]]
    return np.sort(order[is_first])


def starts_of(counts: Iterable[int] | Array) -> Array:
    """Where each run begins, given the runs' lengths, with the total at the end."""
    lengths = counts if isinstance(counts, np.ndarray) else np.fromiter(counts, np.int64)
    starts = np.zeros(len(lengths) + 1, np.int32)
    np.cumsum(lengths, out=starts[1:])
    return starts


def ranges(starts: Array, counts: Array) -> Array:
    """The indices of several runs, end to end."""
    offsets = starts_of(counts)
    indices: Array = np.repeat(starts - offsets[:-1], counts) + np.arange(offsets[-1])
    return indices


def fan_triangles(corner_starts: Array) -> tuple[Array, Array]:
    """Triangles for convex polygons stored end to end, and the polygon that each came from."""
    counts = np.maximum(np.diff(corner_starts) - 2, 0)
    polygons = np.repeat(np.arange(len(counts)), counts)
    second = ranges(corner_starts[:-1] + 1, counts)
    return np.stack([corner_starts[polygons], second, second + 1], axis=1), polygons


def outline_pairs(corner_starts: Array) -> Array:
    """The two corners of every edge of polygons stored end to end."""
    following = np.arange(1, corner_starts[-1] + 1)
    filled = np.diff(corner_starts) > 0
    following[corner_starts[1:][filled] - 1] = corner_starts[:-1][filled]
    return np.stack([np.arange(len(following)), following], axis=1)


def unit(vectors: Array) -> Array:
    """Rows scaled to length one; rows of zeros stay zeros."""
    scaled: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-300)
    return scaled


def triangle_normals(corners: Array) -> Array:
    """Normals twice as long as the area, for corners shaped (n, 3, 3)."""
    wide = corners.astype(np.float64)
    return np.cross(wide[:, 1] - wide[:, 0], wide[:, 2] - wide[:, 0])


def box_around(points: Array) -> Array:
    columns = np.ascontiguousarray(np.reshape(points, (-1, 3)).T)  # numpy is slow to reduce short rows.
    return np.array([columns.min(axis=1), columns.max(axis=1)], float)
