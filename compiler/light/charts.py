"""Flattens surfaces into charts, and packs those into the lightmap.

A brush's face is one chart. A mesh has one for each joined patch of triangles that face the same way. Texels lie on
a lattice that is fixed in the world, so faces in one plane share theirs, and have no seam.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.sparse import csgraph

from compiler.light.bakes import GROUND_KEY
from compiler.light.importance import coarseness
from compiler.light.scene import Surfaces
from engine.arrays import Array, codes_of, triangle_normals, unit
from engine.navigation.regions import adjacency
from engine.package.light import AXES, LARGEST_SIDE

_PHASE = 0.41
"""Keeps texels off the planes that mappers build on."""
_SMALL_PROP = 1.0
_DEEPEST_FOLD = 1.0
_BORDER = 1


class Charts(NamedTuple):
    of: Array
    """Each triangle's chart, or -1 if probes light it."""
    axes: Array
    planes: Array
    """Equal for charts that share their texels."""
    extents: Array
    """The least and the most along each axis."""
    area: float
    scales: Array
    """How many times as wide as the finest each one's texels are. Axes, extents and area are all divided by it."""


class Atlas(NamedTuple):
    texel: float
    lows: Array
    """Each chart's first place on the lattice."""
    corners: Array
    """Its first pixel."""
    matrices: Array
    """From a place in the world to pixels, whose middles are whole numbers."""
    size: tuple[int, int]


def _numbered(codes: Array) -> Array:
    return np.asarray(np.unique(codes, return_inverse=True)[1])


def _spans(values: Array, groups: Array) -> Array:
    """For each group of rows, shaped (n, corners, axes), the least and the most."""
    order = np.argsort(groups, kind="stable")
    firsts, rows = np.flatnonzero(np.diff(groups[order], prepend=-1)), values[order]
    lows, highs = (pick(pick(rows[:, 0], rows[:, 1]), rows[:, 2]) for pick in (np.minimum, np.maximum))
    return (
        np.stack([np.minimum.reduceat(lows, firsts), np.maximum.reduceat(highs, firsts)], axis=1)
        if len(rows)
        else np.zeros((0, 2, values.shape[2]))
    )


def _is_prop(surfaces: Surfaces, areas: Array, texel: float) -> Array:
    """Meshes that are small, or so finely cut that charts would be nearly all border."""
    meshes = np.flatnonzero(surfaces.keys & 1 & (surfaces.keys != GROUND_KEY))
    owner_of, is_prop = _numbered(surfaces.owners[meshes]), np.zeros(len(areas), bool)
    boxes = _spans(surfaces.corners[meshes], owner_of)
    is_fine = np.bincount(owner_of, areas[meshes]) < np.bincount(owner_of) * texel**2 / 8
    is_prop[meshes] = (((boxes[:, 1] - boxes[:, 0]).max(axis=1, initial=0) < _SMALL_PROP) | is_fine)[owner_of]
    return is_prop


def _joined(triangles: Array) -> Array:
    """Numbers the sets of triangles that share vertices."""
    edges = adjacency(np.tile(triangles[:, 0], 2), triangles[:, 1:].T.ravel(), triangles.max(initial=0) + 1)
    return np.asarray(csgraph.connected_components(edges, directed=False)[1][triangles[:, 0]])


def _patches(corners: Array, ways: Array, owners: Array, texel: float) -> Array:
    """Numbers the joined patches of some meshes' triangles. One that passes over itself is cut into layers."""
    points = np.rint(corners.reshape(-1, 3) * 1024)
    vertex_of = _numbered(codes_of(points, np.repeat(ways, 3), np.repeat(owners, 3))).reshape(-1, 3)
    patch_of, middles = _joined(vertex_of), corners.mean(axis=1)
    depths = (middles * AXES[ways]).sum(axis=1)
    cell = max(texel, _DEEPEST_FOLD / 4)
    spot_of = _numbered(codes_of(patch_of, (middles - AXES[ways] * depths[:, None]) // cell))
    layers = _spans(np.repeat(depths[:, None, None], 3, axis=1), spot_of)[:, :, 0]
    is_folded = np.bincount(patch_of, (layers[:, 1] - layers[:, 0] > 4 * cell)[spot_of]) > 0
    return codes_of(patch_of, np.where(is_folded[patch_of], depths // _DEEPEST_FOLD, 0))


def _ways_of(normals: Array) -> Array:
    """The nearest of `AXES` to each."""
    longest = np.abs(normals).argmax(axis=1)
    return np.asarray(2 * longest + (np.take_along_axis(normals, longest[:, None], axis=1)[:, 0] < 0))


def _axes_of(normals: Array) -> Array:
    across = unit(np.cross(np.where(np.abs(normals[:, 1:2]) < 0.9, (0, 1, 0), (0, 0, 1)), normals))
    return np.stack([across, np.cross(normals, across)], axis=1)


def areas_of(surfaces: Surfaces) -> Array:
    return np.asarray(np.linalg.norm(triangle_normals(surfaces.corners), axis=1) / 2)


def charts_of(surfaces: Surfaces, wanted: Array, texel: float, seen_from: Array, widest_ground: float) -> Charts:
    """For a mask of triangles. `texel` need only be roughly right. `seen_from` is from `distances_seen`."""
    crosses, areas = triangle_normals(surfaces.corners), areas_of(surfaces)
    chosen = np.flatnonzero(wanted & ~_is_prop(surfaces, areas, texel))
    corners, crosses, codes = surfaces.corners[chosen].astype(float), crosses[chosen], surfaces.keys[chosen].copy()
    is_mesh, ways = codes & 1 > 0, _ways_of(crosses)
    is_ground = codes == GROUND_KEY
    ways[is_ground], patched = 2, is_mesh & ~is_ground
    codes[patched] = _patches(corners[patched], ways[patched], surfaces.owners[chosen][patched], texel) | 1
    _, firsts, own = np.unique(codes, return_index=True, return_inverse=True)
    order = np.argsort(firsts)  # In the order of the triangles, which keeps neighbours together.
    firsts, own = firsts[order], np.argsort(order)[own]
    normals = unit(np.column_stack([np.bincount(own, column, len(firsts)) for column in crosses.T]))
    normals = np.where(is_mesh[firsts, None] | ~normals.any(axis=1, keepdims=True), AXES[ways[firsts]], normals)
    plane_codes = codes_of(
        np.rint(normals * 500),
        np.rint((normals * corners[firsts, 0]).sum(axis=1) * 200 + 0.3),
        surfaces.passes[chosen[firsts]],
    )
    _, leaders, planes = np.unique(
        np.where(is_mesh[firsts], codes[firsts], plane_codes), return_index=True, return_inverse=True
    )
    chart_of = np.full(len(areas), -1)
    chart_of[chosen] = own
    scales = coarseness(seen_from, areas, chart_of, surfaces.passes)
    flats = np.bincount(own, np.abs((crosses * normals[own]).sum(axis=1)) / 2, len(firsts))
    for ground in own[is_ground][:1]:  # It has at least as many texels as all the rest, and none finer.
        besides = max(np.delete(flats / scales**2, ground).sum(), flats[ground] / widest_ground**2)
        scales[ground] = math.sqrt(max(flats[ground] / besides, 1))
    axes, planes = _axes_of(normals[leaders])[planes] / scales[:, None, None], _numbered(codes_of(planes, scales))
    flat = np.einsum("tcj,taj->tca", corners, axes[own])
    return Charts(
        chart_of,
        axes,
        planes,
        _spans(flat, own),
        float((flats / scales**2).sum()),
        scales,
    )


def texel_for(charts: Charts, count: float) -> float:
    """About the size of texel that gives so many of them, borders included."""
    sides = charts.extents[:, 1] - charts.extents[:, 0]
    rim, spare = float(sides.sum()), max(count - len(sides), count / 4)
    size = (rim + math.sqrt(rim**2 + 4 * spare * charts.area)) / (2 * spare)
    return max(size, float(sides.max(initial=0)) / (LARGEST_SIDE / 2), 1e-3)


def packed(charts: Charts, texel: float) -> Atlas:
    """On shelves, the tallest first."""
    lattice = np.floor(charts.extents / texel - _PHASE).astype(np.int64)
    lows, sizes = lattice[:, 0], lattice[:, 1] - lattice[:, 0] + 1 + _BORDER
    width = int(min(max(math.sqrt(sizes.prod(axis=1).sum()) * 1.1, sizes[:, 0].max(initial=0), 4), LARGEST_SIDE))
    order, places, x, y, shelf = np.argsort(-sizes[:, 1], kind="stable"), [], 2, 0, 2
    for wide, tall in sizes[order].tolist():
        if x + wide > width:
            x, y, shelf = 0, y + shelf, 0
        places.append((x, y))
        x, shelf = x + wide, max(shelf, tall)
    corners = np.reshape(places, (-1, 2)).astype(np.int64)[np.argsort(order)]
    matrices = np.concatenate([charts.axes / texel, (corners - lows - _PHASE)[..., None]], axis=2)
    return Atlas(texel, lows, corners, matrices, (width, y + shelf))


def unwrapped(positions: Array, triangles: Array, texels: int) -> Array:
    """For triangles that have a lightmap to themselves, of about so many texels: each corner's place, from 0 to 1."""
    corners = positions[triangles].astype(float)
    ways, sheets = _ways_of(triangle_normals(corners)), _joined(triangles)
    _, firsts, own = np.unique(_patches(corners, ways, sheets, 0.0), return_index=True, return_inverse=True)
    axes = _axes_of(AXES[ways[firsts]].astype(float))
    extents = _spans(np.einsum("tcj,taj->tca", corners, axes[own]), own)
    area = float((extents[:, 1] - extents[:, 0]).prod(axis=1).sum())
    charts = Charts(own, axes, np.arange(len(axes)), extents, area, np.ones(len(axes)))
    atlas = packed(charts, texel_for(charts, texels))
    pixels = np.einsum("tcj,taj->tca", corners, atlas.matrices[own, :, :3]) + atlas.matrices[own, None, :, 3]
    return np.asarray((pixels + 0.5) / max(atlas.size))
