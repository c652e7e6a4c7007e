"""Rays against a level's drawn triangles."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.arrays import Vec, as_vec
from engine.geometry.rays import box_distances, nearest_triangle
from engine.package.level import Pass, SurfaceMesh

Ray = tuple[Vec, Vec]


class Hit(NamedTuple):
    distance: float
    mesh: int
    triangle: int
    role: int


def first_surface(meshes: Sequence[SurfaceMesh], ray: Ray, reach: float = np.inf, unseen: bool = False) -> Hit | None:
    entries, found = box_distances(np.array([mesh.box for mesh in meshes]).reshape(-1, 2, 3), *ray), None
    for index in np.argsort(entries).tolist():
        if entries[index] >= reach:
            break
        mesh = meshes[index]
        triangles = mesh.triangles if unseen else mesh.triangles[: mesh.pass_starts[Pass.UNSEEN]]
        distance, triangle = nearest_triangle(mesh.vertices, triangles, as_vec(ray[0]), as_vec(ray[1]))
        if distance < reach:
            reach, found = distance, Hit(distance, index, triangle, int(mesh.vertices["role"][triangles[triangle, 0]]))
    return found
