"""Any object under an affine transform."""

from typing import Any

import msgspec
import numpy as np

from engine.arrays import Array, Vec, as_vec, unit
from engine.errors import StudioError
from engine.navigation.inputs import MOVES
from library.documents.faces import Faces
from library.documents.meshes import mesh_blob, mesh_data
from library.documents.objects import (
    AnyObject,
    Brush,
    Group,
    Instance,
    Launch,
    Mesh,
    Patch,
    PinnedRoute,
    Point,
    Rings,
    Spline,
    Teleport,
    Terrain,
)

_replace = msgspec.structs.replace
_ORIGIN = (0.0, 0.0, 0.0)
_DECIMALS = 9
"""Enough to keep every real position, and few enough that a quarter turn lands back on the grid."""


def rotation(axis: int, degrees: float) -> Array:
    """Anticlockwise, looking down the axis toward the origin."""
    cosine, sine = np.cos(np.radians(degrees)).round(15), np.sin(np.radians(degrees)).round(15)
    return np.roll(np.array([(1, 0, 0), (0, cosine, -sine), (0, sine, cosine)]), axis, axis=(0, 1))


class Transform:
    """A 3×3 matrix about a point, and then a shift."""

    def __init__(self, linear: Array, about: Vec = _ORIGIN, lock_textures: bool = True, shift: Vec = _ORIGIN) -> None:
        self._lock_textures = lock_textures
        self.linear, self.shift = linear, about - linear @ about + shift
        self._inverse, self._mirrors = np.linalg.inv(linear), np.linalg.det(linear) < 0

    def points(self, points: Any) -> Array:
        return np.asarray((np.asarray(points) @ self.linear.T + self.shift).round(_DECIMALS) + 0.0)

    def _yaw(self, yaw: float) -> float:
        x, _, z = self.linear @ (-np.sin(np.radians(yaw)), 0, -np.cos(np.radians(yaw)))
        return round(float(np.degrees(np.arctan2(-x, -z))), 6) % 360 if np.hypot(x, z) > 1e-6 else yaw

    def _faces(self, faces: Faces) -> Faces:
        table = faces.table.copy()
        table["points"] = self.points(table["points"][:, :: -1 if self._mirrors else 1])
        if not self._lock_textures:
            return Faces(faces.roles, table.tobytes())
        axes = table["axes"] @ self._inverse
        table["offset"] -= axes @ self.shift / table["scale"]
        # Axes keep their length, as other editors expect, and a stretch goes into the scale.
        stretch = np.linalg.norm(table["axes"], axis=2) / np.maximum(np.linalg.norm(axes, axis=2), 1e-12)
        stretch = np.where(stretch > 0, stretch, 1).round(12)
        table["axes"], table["scale"] = axes * stretch[..., None], table["scale"] * stretch
        return Faces(faces.roles, table.tobytes())

    def _effect(self, effect: Any) -> Any:
        if isinstance(effect, Launch | Teleport):
            effect = _replace(effect, target=as_vec(self.points(effect.target)))
        return _replace(effect, yaw=self._yaw(effect.yaw)) if isinstance(effect, Teleport) else effect

    def _mesh(self, item: Mesh) -> Mesh:
        mesh = mesh_data(item.blob)
        if np.array_equal(self.linear, np.eye(3)):
            return _replace(item, position=as_vec(self.points(item.position)))
        triangles = mesh.triangles[:, :: -1 if self._mirrors else 1]
        mesh = mesh._replace(
            positions=mesh.positions @ self.linear.T, normals=unit(mesh.normals @ self._inverse), triangles=triangles
        )
        return _replace(item, blob=mesh_blob(mesh), position=as_vec(self.points(item.position)))

    def _placed(self, placed: Any) -> Any:
        matrix = (self.linear @ placed.matrix).round(12) + 0.0
        return _replace(placed, position=as_vec(self.points(placed.position)), matrix=tuple(map(as_vec, matrix)))

    def __call__(self, item: AnyObject) -> AnyObject:
        moved: AnyObject = self._applied(item)
        return moved

    def _applied(self, item: Any) -> Any:
        match item:
            case Instance():
                return self._placed(item)
            case Group() if item.unpacked:
                placed = self._placed(item.unpacked)  # A stretch is an edit of the asset, and not of its place.
                rigid = np.allclose(self.linear @ self.linear.T, np.eye(3))
                return _replace(item, unpacked=placed if rigid else item.unpacked)
            case Brush():
                return _replace(item, faces=self._faces(item.faces), effect=self._effect(item.effect))
            case Patch():
                controls = np.array(item.controls)[:: -1 if self._mirrors else 1]
                controls[..., :3] = self.points(controls[..., :3])
                return _replace(item, controls=controls.tolist())
            case Mesh():
                return self._mesh(item)
            case Spline():
                return _replace(item, points=tuple(map(as_vec, self.points(item.points))))
            case Terrain():
                if not np.array_equal(self.linear, np.eye(3)):
                    raise StudioError("a terrain can be moved, and cannot be turned or stretched")
                return _replace(item, position=as_vec(self.points(item.position)))
            case Rings():
                return _replace(item, centres=self.points(item.centres).tolist())
            case PinnedRoute() if item.inputs and not np.array_equal(self.linear, np.eye(3)):
                # Its commands would lead somewhere else, and a route that is found is slower than a practised run.
                pinned = _replace(item, inputs="", moves=MOVES, seconds=round(1.5 * item.seconds + 1, 1))
                return self._applied(pinned)
            case PinnedRoute():
                return _replace(item, trail=tuple(map(as_vec, self.points(item.trail))))
            case Point():
                return _replace(item, position=as_vec(self.points(item.position)), yaw=self._yaw(item.yaw))
        return item
