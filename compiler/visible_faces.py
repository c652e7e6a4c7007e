"""Decides which brush faces can be seen.

A face that its neighbours cover is dropped, and one that they partly cover stays whole, which makes the fewest
triangles. Only where two faces share a plane is the older cut back, since they would flicker. Neighbours' corners
that lie on an edge are added to it, so that no pixel falls through the join.
"""

from typing import NamedTuple

import numpy as np

from compiler.parts import HIDES_ALL, HIDES_LIQUID
from engine.arrays import Array, Record, Vec
from engine.geometry.boxtree import build_tree, first_touching, next_touching
from engine.geometry.carving import Carving, begin_carving, carve_next, new_carving, set_cutter
from engine.geometry.polygons import bounds_of, centre_of, copy_corners, height_range
from engine.geometry.vectors import add, along, boxes_touch, dot, length, load, row, set_plane, set_row, sub
from engine.kernels import helper, kernel
from engine.package.level import Pass

TOUCH = 0.001
_PAD = (TOUCH, TOUCH, TOUCH)
_SLIVER = 0.004
_LIQUID, _OPAQUE = Pass.LIQUID.value, Pass.OPAQUE.value


class Brushes(NamedTuple):
    summary: Array
    face_starts: Array
    faces: Array
    corner_starts: Array
    corners: Array


class _Output(NamedTuple):
    corners: Array
    starts: Array
    faces: Array
    written: Array


class _Neighbourhood(NamedTuple):
    brushes: Array
    planes: Array
    joints: Array


def visible_polygons(brushes: Brushes, wanted: Array) -> tuple[Array, Array, Array]:
    """Fans for the `wanted` brushes: their corners, where each fan starts, and its face."""
    tree, work = build_tree(brushes.summary["box"]), new_carving(len(brushes.summary))
    around = _Neighbourhood(
        np.empty(len(wanted), np.int64), np.empty((len(brushes.faces), 4)), np.empty((len(brushes.corners), 3))
    )
    room = 4 * len(brushes.faces) + 64
    while True:
        output = _Output(
            np.empty((8 * room, 3)), np.zeros(room + 1, np.int32), np.empty(room, np.int64), np.zeros(1, np.int64)
        )
        _find(brushes, wanted, tree, work, around, output)
        if (count := output.written[0]) <= room:
            return output.corners[: output.starts[count]], output.starts[: count + 1], output.faces[:count]
        room *= 4


@helper
def _emit(polygon: Array, count: int, joints: Array, face: int, output: _Output) -> None:
    index = output.written[0]
    if index >= len(output.faces) or output.starts[index] + 2 * len(joints) + count + 2 > len(output.corners):
        output.written[0] = len(output.faces) + 1  # Asks for more room.
        return
    first = output.starts[index] + 0
    end, limit = first + 1, first + 1 + count + 2 * len(joints)
    for i in range(count):
        here = row(polygon, i)
        edge = sub(row(polygon, (i + 1) % count), here)
        size, reached = length(edge), 0.0
        while reached < size and end < limit:
            set_row(output.corners, end, here)
            end, passed, reached = end + 1, reached, size
            for joint in range(len(joints)):
                offset = sub(row(joints, joint), row(polygon, i))
                distance = dot(offset, edge) / size
                if (
                    passed + _SLIVER < distance < min(reached, size - _SLIVER)
                    and length(along(offset, edge, -distance / size)) < TOUCH
                ):
                    here, reached = row(joints, joint), distance
    if end - first - 1 == count:
        copy_corners(polygon, count, output.corners[first:])
        end -= 1
    else:  # With corners in a line, only a fan from the middle has no flat triangles.
        set_row(output.corners, first, centre_of(polygon, count))
        set_row(output.corners, end, row(polygon, 0))
        end += 1
    output.starts[index + 1], output.faces[index] = end, face
    output.written[0] += 1


@helper
def _add_cutter(
    brushes: Brushes, other: int, face: Record, polygon: Array, newer: bool, cutter: Record, planes: Array
) -> bool:
    """Grows a neighbour a little, unless it loses on the face's own plane. Says whether it wins there."""
    first, end, wins = brushes.face_starts[other] + 0, brushes.face_starts[other + 1] + 0, False
    for index in range(first, end):
        theirs, growth = brushes.faces[index], TOUCH
        if dot(load(theirs.normal), load(face.normal)) > 0.9999:
            least, greatest = height_range(polygon, len(polygon), load(theirs.normal), theirs.offset)
            better = theirs.drawn_in < face.drawn_in or (theirs.drawn_in == face.drawn_in and newer)
            wins |= better and least < TOUCH and greatest > -TOUCH
            growth = TOUCH if better else -TOUCH
        set_plane(planes, index, load(theirs.normal), theirs.offset + growth)
    box = brushes.summary[other].box
    set_cutter(cutter, sub(row(box, 0), _PAD), add(row(box, 1), _PAD), first, end, 0.0)
    return wins


@helper
def _add_joints(corners: Array, face: Record, low: Vec, high: Vec, joints: Array, count: int) -> int:
    for i in range(len(corners)):
        corner = row(corners, i)
        if boxes_touch(corner, corner, low, high) and abs(dot(corner, load(face.normal)) - face.offset) < TOUCH:
            set_row(joints, count, corner)
            count += 1
    return count


@helper
def _find_on_face(
    brushes: Brushes, brush: int, index: int, neighbours: int, work: Carving, around: _Neighbourhood, output: _Output
) -> None:
    face, polygon = (
        brushes.faces[index],
        brushes.corners[brushes.corner_starts[index] : brushes.corner_starts[index + 1]],
    )
    low, high = bounds_of(polygon, len(polygon))
    low, high = sub(low, _PAD), add(high, _PAD)
    cutters, rivals, joints = 0, 0, 0
    for other in around.brushes[:neighbours]:
        theirs = brushes.summary[other]
        if not boxes_touch(low, high, row(theirs.box, 0), row(theirs.box, 1)):
            continue
        first, end = (
            brushes.corner_starts[brushes.face_starts[other]],
            brushes.corner_starts[brushes.face_starts[other + 1]],
        )
        if face.drawn_in == _OPAQUE:
            joints = _add_joints(brushes.corners[first:end], face, low, high, around.joints, joints)
        if theirs.hides == HIDES_ALL or (theirs.hides == HIDES_LIQUID and face.drawn_in == _LIQUID):
            newer = other > brush or theirs.hides > brushes.summary[brush].hides
            if _add_cutter(brushes, other, face, polygon, newer, work.cutters[cutters], around.planes):
                rival = work.cutters[cutters]  # Those that win on the face's plane are kept at the front.
                kept = load(rival.low), load(rival.high), rival.first, rival.end
                work.cutters[cutters] = work.cutters[rivals]
                set_cutter(work.cutters[rivals], kept[0], kept[1], kept[2], kept[3], 0.0)
                rivals += 1
            cutters += 1
    copy_corners(polygon, len(polygon), work.corners[0])
    if carve_next(work, begin_carving(work, len(polygon)), around.planes, cutters, _SLIVER) == 0:
        return
    copy_corners(polygon, len(polygon), work.corners[0])
    depth = carve_next(work, begin_carving(work, len(polygon)), around.planes, rivals, _SLIVER)
    while depth > 0:
        _emit(work.corners[depth - 1], work.pieces[depth - 1].count, around.joints[:joints], index, output)
        depth = carve_next(work, depth - 1, around.planes, rivals, _SLIVER)


@kernel
def _find(brushes: Brushes, wanted: Array, tree: Array, work: Carving, around: _Neighbourhood, output: _Output) -> None:
    for brush in range(len(wanted)):
        if not wanted[brush]:
            continue
        box, neighbours = brushes.summary[brush].box, 0
        low, high = sub(row(box, 0), _PAD), add(row(box, 1), _PAD)
        leaf = first_touching(tree, low, high)
        while leaf >= 0:
            around.brushes[neighbours] = tree[leaf].item
            neighbours += tree[leaf].item != brush
            leaf = next_touching(tree, leaf, low, high)
        for face in range(brushes.face_starts[brush] + 0, brushes.face_starts[brush + 1] + 0):
            if brushes.faces[face].corners > 0:
                _find_on_face(brushes, brush, face, neighbours, work, around, output)
