"""What is left of a convex polygon outside a list of convex cutters.

Hidden-face removal and the walk graph both ask this. Pieces wait on a stack, each with the next cutter that it has
to meet, so a caller that needs only the first surviving piece pays for no more.
"""

from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Record, Vec
from engine.geometry.polygons import MAX_CORNERS, ON_PLANE, bounds_of, clip, copy_corners, height_range, is_thinner
from engine.geometry.vectors import boxes_touch, dot, length, load, plane_offset, row, scale, store, sub
from engine.kernels import helper, inline

CUTTER = np.dtype([("low", "f8", 3), ("high", "f8", 3), ("first", "i8"), ("end", "i8"), ("sunk", "f8")], align=True)
"""A run of planes and its box. `sunk` lowers the planes that face upward."""
_PIECE = np.dtype([("count", "i8"), ("cutter", "i8")])
_STACK_DEPTH = 4096
_LONG_EDGE = 0.3


class Carving(NamedTuple):
    corners: Array
    pieces: Array
    remainder: Array
    overlap: Array
    cutters: Array


def new_carving(most_cutters: int) -> Carving:
    polygon = (MAX_CORNERS, 3)
    return Carving(
        np.empty((_STACK_DEPTH, *polygon)),
        np.empty(_STACK_DEPTH, _PIECE),
        np.empty(polygon),
        np.empty(polygon),
        np.empty(most_cutters, CUTTER),
    )


@inline
def set_cutter(cutter: Record, low: Vec, high: Vec, first: int, end: int, sunk: float) -> None:
    store(cutter.low, low)
    store(cutter.high, high)
    cutter.first, cutter.end, cutter.sunk = first, end, sunk


@inline
def begin_carving(work: Carving, count: int) -> int:
    """Starts on the polygon in `work.corners[0]`, and returns the stack's depth."""
    work.pieces[0].count, work.pieces[0].cutter = count, 0
    return 1 if count > 0 else 0


@inline
def _offset(planes: Array, plane: int, cutter: Record) -> float:
    sunk: float = cutter.sunk
    return plane_offset(planes, plane) - sunk * max(row(planes, plane)[1], 0.0)


@helper
def overlap_with(corners: Array, count: int, planes: Array, cutter: Record, overlap: Array) -> int:
    """Writes the part of a polygon inside a cutter, and returns its corner count."""
    for plane in range(cutter.first, cutter.end):
        if height_range(corners, count, row(planes, plane), _offset(planes, plane, cutter))[0] >= -ON_PLANE:
            return 0
    copy_corners(corners, count, overlap)
    for plane in range(cutter.first, cutter.end):
        count = clip(overlap, count, row(planes, plane), _offset(planes, plane, cutter), overlap)
    return count


@helper
def _edge_length_on(corners: Array, count: int, normal: Vec, offset: float) -> float:
    total, previous = 0.0, row(corners, count - 1)
    for i in range(count):
        here = row(corners, i)
        if max(abs(dot(here, normal) - offset), abs(dot(previous, normal) - offset)) < 10 * ON_PLANE:
            total += length(sub(here, previous))
        previous = here
    return total


@helper
def _push_outside(work: Carving, depth: int, planes: Array, index: int, overlap_count: int, sliver: float) -> int:
    """Replaces the top piece by its parts outside one cutter.

    Only planes that bound the overlap split it, the long edges first, so that rounded corners leave small triangles
    and not long slivers.
    """
    depth -= 1
    cutter, count = work.cutters[index], work.pieces[depth].count
    copy_corners(work.corners[depth], count, work.remainder)
    for sweep in range(2):
        for plane in range(cutter.first, cutter.end):
            normal, offset = row(planes, plane), _offset(planes, plane, cutter)
            edge = _edge_length_on(work.overlap, overlap_count, normal, offset)
            if edge == 0.0 or (edge > _LONG_EDGE) != (sweep == 0) or depth == _STACK_DEPTH:
                continue
            outside = clip(work.remainder, count, scale(normal, -1.0), -offset, work.corners[depth])
            count = clip(work.remainder, count, normal, offset, work.remainder)
            if not is_thinner(work.corners[depth], outside, sliver):
                work.pieces[depth].count, work.pieces[depth].cutter = outside, index + 1
                depth += 1
    return depth


@helper
def carve_next(work: Carving, depth: int, planes: Array, cutter_count: int, sliver: float) -> int:
    """Carves until the top piece has survived every cutter, and returns the depth, which is 0 when none is left.

    Pieces and overlaps thinner than `sliver` are ignored. To go on, call again with the depth less one.
    """
    while depth > 0:
        corners, count = work.corners[depth - 1], work.pieces[depth - 1].count
        low, high = bounds_of(corners, count)
        survived = True
        for index in range(work.pieces[depth - 1].cutter, cutter_count):
            cutter = work.cutters[index]
            if boxes_touch(low, high, load(cutter.low), load(cutter.high)):
                inside = overlap_with(corners, count, planes, cutter, work.overlap)
                if not is_thinner(work.overlap, inside, sliver / 2):
                    depth = _push_outside(work, depth, planes, index, inside, sliver)
                    survived = False
                    break
        if survived:
            break
    return depth
