"""The surface under a pointer. Rays meet the triangles that are drawn, so what is seen is what is picked."""

from typing import NamedTuple

import numpy as np

from compiler.pipeline import Preview
from engine.arrays import Vec, as_vec, triangle_normals, unit
from engine.geometry.rays import box_distances, nearest_triangle
from engine.package.level import Pass

Ray = tuple[Vec, Vec]


class Pick(NamedTuple):
    key: int
    distance: float
    point: Vec
    normal: Vec
    role: str = ""


def point_along(ray: Ray, distance: float) -> Vec:
    return as_vec(ray[0] + np.multiply(ray[1], distance))


def pick_surface(preview: Preview, ray: Ray, unseen: bool = False) -> Pick | None:
    meshes, found = preview.scenery.meshes, None
    entries = box_distances(np.array([mesh.box for mesh in meshes]).reshape(-1, 2, 3), *ray)
    for index in np.argsort(entries).tolist():
        if entries[index] >= (found.distance if found else np.inf):
            break
        mesh = meshes[index]
        triangles = mesh.triangles if unseen else mesh.triangles[: mesh.pass_starts[Pass.UNSEEN]]
        distance, triangle = nearest_triangle(mesh.vertices, triangles, as_vec(ray[0]), as_vec(ray[1]))
        if distance < (found.distance if found else np.inf):
            corners = mesh.vertices[triangles[triangle]]
            normal = as_vec(unit(triangle_normals(corners["position"][None]))[0])
            role = preview.layout.document.roles[corners["role"][0]].name
            found = Pick(int(preview.owners[index][triangle]), distance, point_along(ray, distance), normal, role)
    return found
