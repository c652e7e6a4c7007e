"""The surface under a pointer. Rays meet the triangles that are drawn, so what is seen is what is picked."""

from typing import NamedTuple

import numpy as np

from compiler.pipeline import Preview
from engine.arrays import Vec, as_vec, triangle_normals, unit
from engine.package.surfaces import first_surface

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
    if (hit := first_surface(preview.scenery, ray, unseen=unseen)) is None:
        return None
    land, role = preview.layout.landscape.land, preview.layout.document.roles[hit.role].name
    key = land.key if land and hit.mesh < 0 else int(preview.owners[hit.mesh][hit.triangle])
    normal = as_vec(unit(triangle_normals(hit.corners[None]))[0])
    return Pick(key, hit.distance, point_along(ray, hit.distance), normal, role)
