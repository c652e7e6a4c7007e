"""A tile's triangles: few where the ground is even, and one pair to a cell where it is not.

The tile is cut into squares. Each is a fan from its middle to every vertex on its sides, so none leaves a crack.
"""

import numpy as np

from engine.arrays import Array
from engine.kernels import helper, kernel
from engine.package.ground import TILE

BLOCK = 16
"""Cells along the side of the largest square. The triangles come a block at a time."""
BLOCKS = TILE // BLOCK
SIDE = TILE + 1


@helper
def _is_even(heights: Array, missing: Array, left: int, top: int, size: int, tolerance: float) -> bool:
    half = size // 2
    middle = heights[top + half, left + half]
    for z in range(-half, half + 1):
        for x in range(-half, half + 1):
            if x < half and z < half and missing[top + half + z, left + half + x]:
                return False
            out = max(abs(x), abs(z), 1)
            if abs(x) >= abs(z):
                first, last, share = (
                    heights[top, left + size * (x > 0)],
                    heights[top + size, left + size * (x > 0)],
                    z / out,
                )
            else:
                first, last, share = (
                    heights[top + size * (z > 0), left],
                    heights[top + size * (z > 0), left + size],
                    x / out,
                )
            rim = (first + last + (last - first) * share) / 2
            if (
                abs(middle + (rim - middle) * max(abs(x), abs(z)) / half - heights[top + half + z, left + half + x])
                > tolerance
            ):
                return False
    return True


@helper
def _choose_squares(heights: Array, missing: Array, tolerance: float, sizes: Array, is_vertex: Array) -> None:
    for power in range(5):
        size = BLOCK >> power
        for top in range(0, TILE, size):
            for left in range(0, TILE, size):
                if sizes[top, left] == 0 and (size == 1 or _is_even(heights, missing, left, top, size, tolerance)):
                    for cell in range(size * size):
                        sizes[top + cell // size, left + cell % size] = size
                    for corner in range(4):
                        is_vertex[top + size * (corner // 2), left + size * (corner % 2)] = True


@helper
def _add(triangles: Array, count: int, first: int, second: int, third: int) -> int:
    triangles[count, 0], triangles[count, 1], triangles[count, 2] = first, second, third
    return count + 1


@kernel
def _triangulate(
    heights: Array, missing: Array, tolerance: float, sizes: Array, is_vertex: Array, triangles: Array, ends: Array
) -> None:
    _choose_squares(heights, missing, tolerance, sizes, is_vertex)
    count = len(triangles) * 0
    for block in range(BLOCKS * BLOCKS):
        for cell in range(BLOCK * BLOCK):
            top, left = block // BLOCKS * BLOCK + cell // BLOCK, block % BLOCKS * BLOCK + cell % BLOCK
            size, here = sizes[top, left] + 0, top * SIDE + left
            if size == 1 and not missing[top, left]:
                # Along the diagonal that is more nearly level, which keeps a bank's edge straight.
                flip = abs(heights[top, left] - heights[top + 1, left + 1]) > abs(
                    heights[top, left + 1] - heights[top + 1, left]
                )
                count = _add(triangles, count, here, here + SIDE, here + 1 + SIDE * (not flip))
                count = _add(triangles, count, here + SIDE + 1, here + 1, here + SIDE * flip)
            elif size > 1 and top % size == 0 and left % size == 0:
                middle, previous = here + size // 2 * (SIDE + 1), here
                for step in range(4 * size):
                    here += (SIDE, 1, -SIDE, -1)[step // size]
                    if is_vertex[here // SIDE, here % SIDE]:
                        count, previous = _add(triangles, count, middle, previous, here), here
        ends[block + 1] = count


def triangulated(heights: Array, missing: Array, tolerance: float) -> tuple[Array, Array]:
    """Triangles, as indices into a tile's SIDE × SIDE heights, and where each block's begin."""
    is_vertex = np.ones((SIDE, SIDE), bool)
    is_vertex[1:-1, 1:-1] = False
    triangles, starts = np.empty((2 * TILE**2, 3), np.int32), np.zeros(BLOCKS**2 + 1, np.int64)
    _triangulate(
        np.array(heights, np.float32),
        missing,
        float(tolerance),
        np.zeros((TILE, TILE), np.uint8),
        is_vertex,
        triangles,
        starts,
    )
    return triangles[: starts[-1]], starts
