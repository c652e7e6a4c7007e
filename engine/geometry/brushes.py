"""Turns brushes, given as three points to a face, into planes and polygons."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Array, starts_of, triangle_normals, unit
from engine.geometry.polygons import MAX_CORNERS, area_of, bounds_of, face_of, height_range
from engine.geometry.vectors import dot, length, plane_offset, row, set_plane, set_row, sub
from engine.kernels import helper, kernel
from engine.limits import EXTENT

SOUND, FLAT, OPEN = 0, 1, 2
FAULTS = {FLAT: "it has no volume", OPEN: f"its faces do not close within ±{EXTENT:,.0f} units"}

_WELD = 1e-5
_CORNER_GRID = float(1 << 24)


class Polyhedra(NamedTuple):
    """Brushes end to end. A face that bounds nothing has no corners, and nor has any face of a faulty brush."""

    face_starts: Array
    planes: Array
    corner_starts: Array
    corners: Array
    boxes: Array
    faults: Array


def polyhedra_of(face_points: Array, face_starts: Array) -> Polyhedra:
    """`face_points` is (faces, 3, 3), anticlockwise seen from outside."""
    normals = unit(triangle_normals(face_points))
    planes = np.column_stack([normals, np.einsum("ij,ij->i", normals, face_points[:, 0])]) + 0.0
    brushes = len(face_starts) - 1
    counts, boxes, faults = np.zeros(len(planes), np.int32), np.zeros((brushes, 2, 3)), np.zeros(brushes, np.int32)
    corners = np.empty((8 * len(planes) + MAX_CORNERS, 3))  # Euler's formula allows six corners to a face.
    if brushes:  # An empty window must not wait for the kernel.
        _build(face_starts, planes, counts, corners, boxes, faults, np.empty((MAX_CORNERS, 3)))
    corner_starts = starts_of(counts)
    return Polyhedra(face_starts, planes, corner_starts, corners[: corner_starts[-1]], boxes, faults)


@helper
def _void_repeats(planes: Array, first: int, end: int) -> None:
    """Makes a repeated or degenerate plane one that cuts nothing."""
    for face in range(first, end):
        void = length(row(planes, face)) < 0.5
        for earlier in range(first, face):
            if dot(row(planes, face), row(planes, earlier)) > 1 - 1e-12:
                void |= abs(plane_offset(planes, face) - plane_offset(planes, earlier)) < _WELD
        if void:
            set_plane(planes, face, (0.0, 0.0, 0.0), 1.0)


@helper
def welded(polygon: Array, count: int, corners: Array) -> int:
    """Copies a polygon, less corners that all but coincide, and rounds off the noise of clipping."""
    kept = 0
    for i in range(count):
        x, y, z = row(polygon, i)
        if length(sub((x, y, z), row(polygon, (i + 1) % count))) > _WELD and kept < len(corners):
            grid = _CORNER_GRID
            x, y, z = np.rint(x * grid) / grid, np.rint(y * grid) / grid, np.rint(z * grid) / grid
            set_row(corners, kept, (x + 0.0, y + 0.0, z + 0.0))
            kept += 1
    return kept if kept >= 3 and area_of(corners, kept) > _WELD * _WELD else 0


@helper
def _fault_of(planes: Array, first: int, end: int, counts: Array, corners: Array, box: Array) -> int:
    if len(corners) == 0:
        return FLAT
    low, high = bounds_of(corners, len(corners))
    if max(-low[0], -low[1], -low[2], high[0], high[1], high[2]) > EXTENT:
        return OPEN
    for face in range(first, end):
        depth = -height_range(corners, len(corners), row(planes, face), plane_offset(planes, face))[0]
        if counts[face] > 0 and depth < 10 * _WELD:
            return FLAT
    for axis in range(3):
        box[0, axis], box[1, axis] = low[axis], high[axis]
    return SOUND


@kernel
def _build(
    face_starts: Array, planes: Array, counts: Array, corners: Array, boxes: Array, faults: Array, polygon: Array
) -> None:
    written = 0
    for brush in range(len(faults)):
        first, end, start = face_starts[brush] + 0, face_starts[brush + 1] + 0, written
        _void_repeats(planes, first, end)
        for face in range(first, end):
            if length(row(planes, face)) > 0.5:
                counts[face] = welded(polygon, face_of(planes, first, end, face, polygon), corners[written:])
                written += counts[face]
        faults[brush] = _fault_of(planes, first, end, counts, corners[start:written], boxes[brush])
        if faults[brush] != SOUND:
            written = start
            for face in range(first, end):
                counts[face] = 0
