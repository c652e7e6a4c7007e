"""How much of a map each role covers."""

from weakref import WeakKeyDictionary

import numpy as np

from compiler.pipeline import Preview
from engine.arrays import Array, triangle_normals
from engine.package.ground import TILE
from engine.package.level import Pass, SurfaceMesh

_areas = WeakKeyDictionary[SurfaceMesh, Array]()


def _areas_in(mesh: SurfaceMesh) -> Array:
    if mesh not in _areas:
        triangles = mesh.triangles[: mesh.pass_starts[Pass.UNSEEN]]
        doubled = np.linalg.norm(triangle_normals(mesh.vertices["position"][triangles]), axis=1)
        _areas[mesh] = np.bincount(mesh.vertices["role"][triangles[:, 0]], doubled / 2)
    return _areas[mesh]


def surface_shares(preview: Preview) -> dict[str, float]:
    """Of the area that is drawn, for each role, the largest first."""
    roles = preview.layout.document.roles
    totals = np.zeros(len(roles))
    for areas in map(_areas_in, preview.scenery.meshes):
        totals[: len(areas)] += areas
    if ground := preview.scenery.ground:
        weights = sum(tile.texels[:, ::8, ::8].sum(axis=(1, 2), dtype=float).ravel() for tile in ground.tiles) / 255
        weights = np.asarray(weights)[: len(ground.roles) - 1]
        areas = (
            np.append(max(len(ground.tiles) * (TILE // 8) ** 2 - weights.sum(), 0), weights) * (8 * ground.spacing) ** 2
        )
        np.add.at(totals, list(ground.roles), areas)
    return {
        roles[index].name: float(totals[index] / max(totals.sum(), 1e-12))
        for index in np.argsort(-totals, kind="stable")
    }
