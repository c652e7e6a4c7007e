"""Any object under an affine transform."""

from typing import Any

import msgspec
import numpy as np

from engine.arrays import Array, Vec, as_vec, unit
from engine.render.camera import direction_of
from library.documents.faces import Faces
from library.documents.meshes import mesh_blob, mesh_data
from library.documents.objects import Brush, Launch, MapObject, Mesh, Patch, Point, Rings, Teleport

_replace = msgspec.structs.replace
_DECIMALS = 9
"""Enough to keep every real position, and few enough that a quarter turn lands back on the grid."""


def rotation(axis: int, degrees: float) -> Array:
    """Anticlockwise, looking down the axis toward the origin."""
    cosine, sine = np.cos(np.radians(degrees)).round(15), np.sin(np.radians(degrees)).round(15)
    return np.roll(np.array([(1, 0, 0), (0, cosine, -sine), (0, sine, cosine)]), axis, axis=(0, 1))


class Transform:
    def __init__(self, linear: Array, about: Vec, lock_textures: bool) -> None:
        self._lock_textures = lock_textures
        self._linear, self._shift = linear, about - linear @ about
        self._inverse, self._mirrors = np.linalg.inv(linear), np.linalg.det(linear) < 0

    def _points(self, points: Any) -> Array:
        return np.asarray((np.asarray(points) @ self._linear.T + self._shift).round(_DECIMALS) + 0.0)

    def _yaw(self, yaw: float) -> float:
        x, _, z = self._linear @ direction_of(yaw, 0)
        return round(float(np.degrees(np.arctan2(-x, -z))), 6) % 360 if np.hypot(x, z) > 1e-6 else yaw

    def _faces(self, faces: Faces) -> Faces:
        table = faces.table.copy()
        table["points"] = self._points(table["points"][:, :: -1 if self._mirrors else 1])
        if not self._lock_textures:
            return Faces(faces.roles, table.tobytes())
        axes = table["axes"] @ self._inverse
        table["offset"] -= axes @ self._shift / table["scale"]
        # Axes keep their length, as other editors expect, and a stretch goes into the scale.
        stretch = np.linalg.norm(table["axes"], axis=2) / np.maximum(np.linalg.norm(axes, axis=2), 1e-12)
        stretch = np.where(stretch > 0, stretch, 1).round(12)
        table["axes"], table["scale"] = axes * stretch[..., None], table["scale"] * stretch
        return Faces(faces.roles, table.tobytes())

    def _effect(self, effect: Any) -> Any:
        if isinstance(effect, Launch | Teleport):
            effect = _replace(effect, target=as_vec(self._points(effect.target)))
        return _replace(effect, yaw=self._yaw(effect.yaw)) if isinstance(effect, Teleport) else effect

    def _mesh(self, item: Mesh) -> Mesh:
        mesh = mesh_data(item.blob)
        triangles = mesh.triangles[:, :: -1 if self._mirrors else 1]
        mesh = mesh._replace(
            positions=mesh.positions @ self._linear.T, normals=unit(mesh.normals @ self._inverse), triangles=triangles
        )
        return _replace(item, blob=mesh_blob(mesh), position=as_vec(self._points(item.position)))

    def __call__(self, item: MapObject) -> MapObject:
        match item:
            case Brush():
                return _replace(item, faces=self._faces(item.faces), effect=self._effect(item.effect))
            case Patch():
                controls = np.array(item.controls)[:: -1 if self._mirrors else 1]
                controls[..., :3] = self._points(controls[..., :3])
                return _replace(item, controls=controls.tolist())
            case Mesh():
                return self._mesh(item)
            case Rings():
                return _replace(item, centres=self._points(item.centres).tolist())
            case Point():
                return _replace(item, position=as_vec(self._points(item.position)), yaw=self._yaw(item.yaw))
        return item
