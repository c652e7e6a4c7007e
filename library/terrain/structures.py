"""The meshes that paths stand for: a river's water, a bridge, a wall."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from engine.arrays import Array
from library.documents.meshes import MeshData, mesh_blob
from library.documents.objects import AnyPath, Bridge, Mesh, River, Wall
from library.terrain.curves import curve_through, distances_along, rights_of
from library.terrain.land import Land

_Outline = Sequence[tuple[float, float]]
"""Places to the right of a path and above it, clockwise when looking along it."""
_Piece = tuple[str, Array]
"""A role, and quads whose corners run anticlockwise."""
_STEP, _PIER_SPACING = 3.0, 15.0
_DECK, _PROUD, _RAIL = 0.5, 0.06, 1.1
_FOOTING = 2.0


def _swept(curve: Array, rights: Array, outline: _Outline, capped: bool = False) -> Array:
    across, up = np.transpose(outline)
    grid = curve[:, None] + rights[:, None] * across[:, None] + np.outer(up, (0, 1, 0))
    quads = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2).reshape(-1, 4, 3)
    return np.concatenate([quads, [grid[0, 3::-1], grid[-1, :4]]]) if capped else quads


def _bar(curve: Array, rights: Array, middle: float, width: float, low: float, high: float) -> Array:
    left, right = middle - width / 2, middle + width / 2
    return _swept(curve, rights, [(left, low), (left, high), (right, high), (right, low), (left, low)], capped=True)


def _post(place: Array, right: Array, middle: float, size: tuple[float, float], low: float, high: float) -> Array:
    ends = place + np.outer((-0.5, 0.5), np.cross((0, 1, 0), right) * size[1])
    return _bar(ends, np.array([right, right]), middle, size[0], low, high)


def _mesh(pieces: Sequence[_Piece], solid: bool) -> Mesh:
    """With flat normals, and textures laid along the world's axes."""
    roles, corners = (
        list(dict.fromkeys(role for role, _ in pieces)),
        np.concatenate([quads for _, quads in pieces]).round(3),
    )
    slots = np.repeat([roles.index(role) for role, _ in pieces], [2 * len(quads) for _, quads in pieces])
    triangles = (4 * np.arange(len(corners))[:, None] + (0, 1, 2, 0, 2, 3)).reshape(-1, 3)
    points = corners.reshape(-1, 3)
    return Mesh(
        mesh_blob(MeshData(points, 0 * points, np.full((len(points), 2), np.nan), triangles, slots)),
        tuple(roles),
        solid=solid,
    )


def _water(river: River, land: Land | None) -> Iterator[Mesh]:
    """It runs on under the banks, and past the ends, where the cut is round."""
    curve, half = (
        curve_through(river.points, max(river.width / 2, _STEP)),
        river.width / 2 + (land.spacing if land else 0),
    )
    rights = rights_of(curve)[[0, *range(len(curve)), -1]]
    onward = np.cross((0, 1, 0), rights[[0, -1]]) * half
    curve = np.vstack([curve[0] - onward[0], curve, curve[-1] + onward[1]])
    yield _mesh([(river.role, _swept(curve, rights, [(-half, 0), (half, 0)]))], solid=False)


def _bridge(bridge: Bridge, land: Land | None) -> Iterator[Mesh]:
    curve, half = curve_through(bridge.points, _STEP), bridge.width / 2
    rights, along = rights_of(curve), distances_along(curve)
    shares = along / max(along[-1], 1e-6)
    curve = curve + np.outer(4 * shares * (1 - shares) * bridge.arch + _PROUD, (0, 1, 0))
    solid = [(bridge.role, _bar(curve, rights, 0, bridge.width, -_DECK, 0))]
    trim = []
    for side in (-half, half):
        solid.append((bridge.trim, _bar(curve, rights, side, 0.24, _RAIL - 0.18, _RAIL)))
        trim += [
            (bridge.trim, _bar(curve, rights, side, width, low, high))
            for width, low, high in ((0.36, -_DECK - 0.3, 0.1), (0.1, 0.48, 0.6))
        ]
        trim += [
            (bridge.trim, _post(place, right, side, (0.3, 0.3), 0, _RAIL + 0.25)) for place, right in zip(curve, rights)
        ]
    piers = np.searchsorted(along, np.linspace(0, along[-1], int(along[-1] // _PIER_SPACING) + 1)[1:-1])
    for place, right in zip(curve[piers], rights[piers]):
        if land and (depth := float(place[1] - land.height_at(place[::2]))) > 2 * _DECK + 1:
            solid += [
                (bridge.trim, _post(place, right, side, (0.8, 0.8), -depth - 3 * _FOOTING, -_DECK - 0.02))
                for side in (0.7 - half, half - 0.7)
            ]
            trim += [
                (bridge.trim, _post(place, right, 0, (bridge.width + 0.6, 0.4), -down - 0.5, -down))
                for down in np.arange(1.2, depth, 7.0)
            ]
    yield from (_mesh(solid, solid=True), _mesh(trim, solid=False))


def _wall(wall: Wall, land: Land | None) -> Iterator[Mesh]:
    """It stands on the ground, where there is any. Each length is straight."""
    knots = np.array(wall.points)
    pieces = [np.linspace(start, end, int(np.linalg.norm(end - start) // _STEP) + 2) for start, end in pairwise(knots)]
    curve = np.vstack([*(piece[:-1] for piece in pieces), knots[-1]])
    if land:
        curve[:, 1] = np.where(land.holds(curve[:, ::2]), land.height_at(curve[:, ::2]), curve[:, 1])
    spans = np.diff(curve * (1, 0, 1), axis=0)
    ways = np.cross(spans / np.linalg.norm(spans, axis=1, keepdims=True).clip(1e-9), (0, 1, 0))
    before, after = np.vstack([ways[:1], ways]), np.vstack([ways, ways[-1:]])
    mitres, eave, top = (
        (before + after) / (1 + (before * after).sum(axis=1, keepdims=True)).clip(0.3),
        wall.width / 2 + 0.35,
        wall.height,
    )
    roof = [(-eave, top - 0.45), (0, top), (eave, top - 0.45), (0, top - 0.5), (-eave, top - 0.45)]
    yield _mesh(
        [
            (wall.role, _bar(curve, mitres, 0, wall.width, -_FOOTING, top - 0.42)),
            (wall.trim, _swept(curve, mitres, roof, capped=True)),
        ],
        solid=True,
    )


def meshes_of(path: AnyPath, land: Land | None) -> list[Mesh]:
    match path:
        case River():
            return list(_water(path, land))
        case Bridge():
            return list(_bridge(path, land))
        case Wall():
            return list(_wall(path, land))
    return []
