"""Rays against a level's drawn triangles."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Vec, as_vec
from engine.geometry.rays import box_distances, nearest_triangle
from engine.package.ground import Ground
from engine.package.level import Pass, Scenery, SurfaceMesh

Ray = tuple[Vec, Vec]


class Hit(NamedTuple):
    distance: float
    mesh: int
    """Its place among the scenery's, or -1 for the terrain."""
    triangle: int
    role: int
    corners: Array


def _first_among(meshes: Sequence[SurfaceMesh], boxes: Array, ray: Ray, reach: float, unseen: bool) -> Hit | None:
    entries, found = box_distances(boxes.reshape(-1, 2, 3), *ray), None
    for index in np.argsort(entries).tolist():
        if entries[index] >= reach:
            break
        mesh = meshes[index]
        triangles = mesh.triangles if unseen else mesh.triangles[: mesh.pass_starts[Pass.UNSEEN]]
        distance, triangle = nearest_triangle(mesh.vertices, triangles, as_vec(ray[0]), as_vec(ray[1]))
        if distance < reach:
            vertices = mesh.vertices[triangles[triangle]]
            reach, found = distance, Hit(distance, index, triangle, int(vertices["role"][0]), vertices["position"])
    return found


def _first_on_ground(ground: Ground | None, ray: Ray, reach: float = np.inf) -> Hit | None:
    if ground and (hit := _first_among([tile.levels[0] for tile in ground.tiles], ground.boxes, ray, reach, False)):
        return hit._replace(mesh=-1, role=ground.role_at(as_vec(ray[0] + np.multiply(ray[1], hit.distance))))
    return None


def first_surface(scenery: Scenery, ray: Ray, reach: float = np.inf, unseen: bool = False) -> Hit | None:
    found = _first_among(scenery.meshes, np.array([mesh.box for mesh in scenery.meshes]), ray, reach, unseen)
    return _first_on_ground(scenery.ground, ray, found.distance if found else reach) or found
