"""Finds the cells of one chunk.

Each solid is grown by the hull, exactly as the controller grows it. The faces of the grown solid that are gentle
enough to stand on, less every other grown solid and volume, are the places where the feet can rest.

Inside a smooth mesh, such as terrain, growing would only make slivers. There a triangle is a cell as it stands,
and its neighbours cut it only where they rise more than a step above it.
"""

from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Record, Vec
from engine.collision.bevels import PLANE_COLUMNS, TRIANGLE_PLANES, bevel_triangle, grown_offset
from engine.collision.effects import SOLID
from engine.collision.nearby import SKIN
from engine.collision.world import World
from engine.geometry.boxtree import first_touching, next_touching
from engine.geometry.carving import Carving, begin_carving, carve_next, set_cutter
from engine.geometry.polygons import bounds_of, centre_of, clip, face_of, height_range, is_thinner, normal_of
from engine.geometry.vectors import (
    UP,
    add,
    along,
    boxes_touch,
    cross,
    dot,
    flat_length,
    height_above,
    load,
    normalised,
    row,
    scale,
    set_plane,
    set_row,
    sub,
)
from engine.kernels import helper, inline, kernel
from engine.navigation.graph import CELL

SLIVER = 0.002
_FRINGE_SLIVER = 0.008
"""For the rims of triangles, whose chords would leave a crescent beside each neighbour's."""
_WELD = 0.001
_MOST_LIFT = 0.001
_STIRRING = np.sqrt([2.0, 3, 5, 7, 11, 13, 17, 19, 23]) * 10

_SHAPE = np.dtype(
    [("box", "f8", (2, 3)), ("lift", "f8"), ("first", "i8"), ("end", "i8"), ("gentle", "?"), ("smooth", "?")],
    align=True,
)
"""`first` and `end` are its grown planes, once they are needed. `lift` differs from shape to shape, so that of two
floors at one height one is on top. It depends on the shape alone, so that an edit moves no other floor."""


class _Grown(NamedTuple):
    shapes: Array
    planes: Array
    used: Array


class _Output(NamedTuple):
    cells: Array
    corners: Array
    written: Array


def _shapes_of(world: World, profile: Record) -> Array:
    shapes = np.zeros(len(world.convexes) + len(world.triangles), _SHAPE)
    _describe(world, profile, shapes, np.zeros(1 << (6 * len(world.triangles)).bit_length(), np.int64))
    sizes = shapes["box"][:, 1] - shapes["box"][:, 0]
    forms = np.append(
        shapes["box"][: len(world.convexes)].reshape(-1, 6) @ _STIRRING[:6], world.triangles.reshape(-1, 9) @ _STIRRING
    )
    largeness = np.log1p(sizes[:, 0] * sizes[:, 2]).clip(0, 9) / 10  # The larger floor stays whole.
    shapes["lift"] = _MOST_LIFT * (largeness + forms % 1 / 20)
    return shapes


@inline
def _edge_slot(table: Array, start: Vec, end: Vec) -> tuple[int, int]:
    """The place in an open hash table that holds a directed edge or is free for it, and the edge's key."""
    key = 1
    for coordinate in start + end:
        key = (key ^ key >> 29 ^ int(coordinate * 65536.0)) * 0x2545F4914F6CDD1D
    key |= 1
    slot = key >> 24 & len(table) - 1
    while table[slot] != 0 and table[slot] != key:
        slot = slot + 1 & len(table) - 1
    return slot, key


@kernel
def _describe(world: World, profile: Record, shapes: Array, edges: Array) -> None:
    """Fills in boxes, and finds the triangles that are gentle, and then those with a gentle one across each edge."""
    for node in world.tree:
        if node.item >= 0:
            set_row(shapes[node.item].box, 0, load(node.low))
            set_row(shapes[node.item].box, 1, load(node.high))
    for looking in (False, True):
        for index in range(len(world.triangles)):
            triangle, shape = world.triangles[index], shapes[len(world.convexes) + index]
            rise = normal_of(triangle)[1]
            shape.gentle = shape.smooth = abs(rise) >= profile.floor_normal
            for i in range(3 if shape.gentle else 0):
                start, end = row(triangle, i), row(triangle, (i + 1) % 3)
                slot, key = _edge_slot(edges, start, end) if (rise > 0) != looking else _edge_slot(edges, end, start)
                if looking:
                    shape.smooth &= edges[slot] == key
                else:
                    edges[slot] = key


def find_cells(world: World, low: Vec, high: Vec, profile: Record, work: Carving) -> tuple[Array, Array]:
    """The cells between two corners, and their corners. `world` must hold all that comes within a hull of them."""
    shapes = _shapes_of(world, profile)
    planes = np.empty((len(world.planes) + TRIANGLE_PLANES * (len(world.triangles) + 2), PLANE_COLUMNS))
    grown, room = _Grown(shapes, planes, np.zeros(1, np.int64)), 8 * len(shapes) + 256
    while True:
        output = _Output(np.empty(room, CELL), np.empty((6 * room, 3)), np.zeros(1, np.int64))
        _find_cells(world, low, high, profile, grown, work, output)
        count = output.written[0]
        if count <= room:
            return output.cells[:count], output.corners[: output.cells[count - 1]["end"] if count else 0]
        room *= 4


@helper
def _grow(world: World, item: int, profile: Record, grown: _Grown) -> None:
    shape = grown.shapes[item]
    if shape.end > 0:
        return
    own = grown.planes[grown.used[0] :]
    is_volume = item < len(world.convexes) and world.convexes[item].effect != SOLID
    if item < len(world.convexes):
        source, first, end = world.planes, world.convexes[item].first + 0, world.convexes[item].end + 0
    else:
        source, first, end = own, 0, bevel_triangle(world.triangles[item - len(world.convexes)], own[:TRIANGLE_PLANES])
    for plane in range(first, end):
        normal, offset = row(source, plane), grown_offset(source, plane, profile.hull_radius, profile.hull_height)
        lift = -SKIN / 2 if is_volume else shape.lift  # A volume that is flush with a floor does not touch a runner.
        set_plane(own, plane - first, normal, offset + SKIN + lift * max(normal[1], 0.0))
    shape.first, shape.end = grown.used[0], grown.used[0] + end - first
    grown.used[0] = shape.end


@helper
def _grown_box(shape: Record, profile: Record) -> tuple[Vec, Vec]:
    wide = profile.hull_radius + 3 * SKIN
    low = sub(row(shape.box, 0), (wide, profile.hull_height + 2 * SKIN, wide))
    return low, add(row(shape.box, 1), (wide, 2 * SKIN, wide))


@helper
def _clear_of(triangle: Array, other: Array, distance: float) -> bool:
    """Whether two triangles share a corner, or an edge of the first parts them by `distance` seen from above."""
    for i in range(3):
        for j in range(3):
            if row(triangle, i) == row(other, j):
                return True
    for i in range(3):
        corner = row(triangle, i)
        outward = normalised(cross(sub(row(triangle, (i + 1) % 3), corner), UP))
        if dot(outward, sub(row(triangle, (i + 2) % 3), corner)) > 0.0:
            outward = scale(outward, -1.0)
        if height_range(other, len(other), outward, dot(outward, corner))[0] > distance:
            return True
    return False


@helper
def _list_cutters(world: World, item: int, low: Vec, high: Vec, profile: Record, grown: _Grown, cutters: Array) -> int:
    """The other shapes that may cover a floor inside a box."""
    shape, first_triangle, count = grown.shapes[item], len(world.convexes), 0
    wide = profile.hull_radius + 3 * SKIN
    low, high = sub(low, (wide, 2 * SKIN, wide)), add(high, (wide, profile.hull_height + 2 * SKIN, wide))
    leaf = first_touching(world.tree, low, high)
    while leaf >= 0:
        other_item = world.tree[leaf].item + 0
        other, leaf = grown.shapes[other_item], next_touching(world.tree, leaf, low, high)
        lenient = (shape.smooth and other.gentle) or (other.smooth and shape.gentle)
        if other_item == item or (lenient and other.box[1, 1] - profile.step_height < low[1]):
            continue
        if lenient:
            apart = wide if shape.smooth else 2 * wide
            if _clear_of(world.triangles[item - first_triangle], world.triangles[other_item - first_triangle], apart):
                continue
        _grow(world, other_item, profile, grown)
        other_low, other_high = _grown_box(other, profile)
        set_cutter(cutters[count], other_low, other_high, other.first, other.end, profile.step_height * lenient)
        count += 1
    return count


@helper
def _emit(polygon: Array, count: int, normal: Vec, output: _Output) -> None:
    index = output.written[0]
    if index > len(output.cells):
        return
    first = output.cells[index - 1].end + 0 if index else 0
    if index == len(output.cells) or first + count > len(output.corners):
        output.written[0] = len(output.cells) + 1  # Asks for more room.
        return
    end = first
    for i in range(count):
        if flat_length(sub(row(polygon, i), row(polygon, (i + 1) % count))) > _WELD:
            set_row(output.corners, end, row(polygon, i))
            end += 1
    if end - first >= 3:
        cell = output.cells[index]
        cell.first, cell.end, cell.base = first, end, dot(normal, row(polygon, 0)) / normal[1]
        cell.slope_x, cell.slope_z = -normal[0] / normal[1], -normal[2] / normal[1]
        output.written[0] += 1


@helper
def _clip_to_chunk(polygon: Array, count: int, low: Vec, high: Vec) -> int:
    for normal, offset in (
        ((1.0, 0.0, 0.0), high[0]),
        ((-1.0, 0.0, 0.0), -low[0]),
        ((0.0, 0.0, 1.0), high[2]),
        ((0.0, 0.0, -1.0), -low[2]),
    ):
        count = clip(polygon, count, normal, offset, polygon)
    return count


@helper
def _deepest_first(polygon: Array, count: int, planes: Array, cutters: Array) -> None:
    """Puts first the cutter that holds a polygon's middle most deeply, since it most often leaves nothing."""
    middle, deepest, chosen = centre_of(polygon, count), 0.0, 0
    for index in range(len(cutters) - 1):
        height = -1e30
        for plane in range(cutters[index].first, cutters[index].end):
            height = max(height, height_above(planes, plane, middle))
            if height >= deepest:
                break
        if height < deepest:
            deepest, chosen = height, index
    cutters[-1] = cutters[0]
    cutters[0] = cutters[chosen]
    cutters[chosen] = cutters[-1]


@helper
def _carve_floor(
    count: int, normal: Vec, cutters: int, sliver: float, grown: _Grown, work: Carving, output: _Output
) -> None:
    _deepest_first(work.corners[0], count, grown.planes, work.cutters[: cutters + 1])
    depth = carve_next(work, begin_carving(work, count), grown.planes, cutters, sliver)
    while depth > 0:
        _emit(work.corners[depth - 1], work.pieces[depth - 1].count, normal, output)
        depth = carve_next(work, depth - 1, grown.planes, cutters, sliver)


@helper
def _lifted_triangle(triangle: Array, profile: Record, polygon: Array) -> Vec:
    """Writes a triangle at the height where the hull rests on it, and returns its upward normal."""
    normal = normal_of(triangle)
    lift = (profile.hull_radius * flat_length(normal) + SKIN) / abs(normal[1])
    for i in range(3):
        set_row(polygon, i if normal[1] > 0 else 2 - i, along(row(triangle, i), UP, lift))
    return normal if normal[1] > 0 else scale(normal, -1.0)


@kernel
def _find_cells(
    world: World, low: Vec, high: Vec, profile: Record, grown: _Grown, work: Carving, output: _Output
) -> None:
    polygon, first_triangle = work.corners[0], len(world.convexes)
    for item in range(len(grown.shapes)):
        shape = grown.shapes[item]
        box_low, box_high = _grown_box(shape, profile)
        if not boxes_touch(box_low, box_high, low, high):
            continue
        if item < first_triangle and world.convexes[item].effect != SOLID:
            continue
        if not shape.smooth:
            _grow(world, item, profile, grown)
        for plane in range(shape.first, shape.first + 1 if shape.smooth else shape.end):
            if shape.smooth:
                count, normal = 3, _lifted_triangle(world.triangles[item - first_triangle], profile, polygon)
            else:
                normal = load(grown.planes[plane])
                if normal[1] < profile.floor_normal:
                    continue
                count = face_of(grown.planes, shape.first, shape.end, plane, polygon)
            if not (boxes_touch(box_low, box_low, low, high) and boxes_touch(box_high, box_high, low, high)):
                count = _clip_to_chunk(polygon, count, low, high)
            sliver = _FRINGE_SLIVER if item >= first_triangle and plane >= shape.first + 2 else SLIVER
            if not is_thinner(polygon, count, sliver):
                face_low, face_high = bounds_of(polygon, count)
                cutters = _list_cutters(world, item, face_low, face_high, profile, grown, work.cutters)
                _carve_floor(count, normal, cutters, sliver, grown, work, output)
