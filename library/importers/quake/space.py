"""From Quake's axes, units and three texture projections to ours."""

import numpy as np

from engine.arrays import Array, triangle_normals, unit
from library.documents.faces import FACE
from library.importers.quake.syntax import PRIMITIVE, STANDARD, VALVE

UNITS = 32.0
"""Map units, and texels, to a world unit."""

_PARAXIAL = np.array([[(1, 0, 0), (0, -1, 0)], [(0, 1, 0), (0, 0, -1)], [(1, 0, 0), (0, 0, -1)]], float)
"""Quake's texture axes for faces that look mostly along Z, X and Y, which is also the order that breaks ties."""


def turned(vectors: Array) -> Array:
    return np.stack([vectors[..., 0], vectors[..., 2], 0.0 - vectors[..., 1]], axis=-1)


def to_quake(vectors: Array) -> Array:
    """The inverse of `turned`."""
    return np.stack([vectors[..., 0], 0.0 - vectors[..., 2], vectors[..., 1]], axis=-1)


def to_world(points: Array) -> Array:
    return turned(points) / UNITS


def to_yaw(quake_degrees: float) -> float:
    return (quake_degrees - 90) % 360


def _standard_axes(normals: Array, degrees: Array) -> Array:
    base = _PARAXIAL[np.abs(normals[:, [2, 0, 1]]).round(9).argmax(axis=1)]
    cosine, sine = (np.round(part(np.radians(degrees)), 15)[:, None] for part in (np.cos, np.sin))
    u, v = base[:, 0], base[:, 1]
    return np.stack([cosine * u - sine * v, sine * u + cosine * v], axis=1)


def _primitive_axes(normals: Array, matrices: Array) -> Array:
    x, y, z = np.where(np.abs(normals) < 1e-6, 0.0, normals).T
    tilt, turn = -np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)
    across = np.stack([-np.sin(turn), np.cos(turn), np.zeros_like(turn)], axis=1)
    down = np.stack([-np.sin(tilt) * np.cos(turn), -np.sin(tilt) * np.sin(turn), -np.cos(tilt)], axis=1)
    axes: Array = matrices @ np.stack([across, down], axis=1).round(15)
    return axes


def convert_faces(raw: Array) -> Array:
    """Rows of FACE for rows of RAW_FACE."""
    faces = np.zeros(len(raw), FACE)
    points = raw["points"][:, [0, 2, 1]]
    normals, numbers = unit(triangle_normals(points)), raw["texture"]
    axes, offset, scale = np.zeros((len(raw), 2, 3)), faces["offset"], faces["scale"]

    rows = raw["form"] == STANDARD
    axes[rows], offset[rows] = _standard_axes(normals[rows], numbers[rows, 2]), numbers[rows, 0:2] / UNITS
    faces["rotation"][rows], scale[rows] = numbers[rows, 2], numbers[rows, 3:5]

    rows = raw["form"] == VALVE
    pairs = numbers[rows, :8].reshape(-1, 2, 4)
    axes[rows], offset[rows] = pairs[..., :3], pairs[..., 3] / UNITS
    faces["rotation"][rows], scale[rows] = numbers[rows, 8], numbers[rows, 9:11]

    rows = raw["form"] == PRIMITIVE
    matrices = numbers[rows, :6].reshape(-1, 2, 3)
    axes[rows], offset[rows] = _primitive_axes(normals[rows], matrices[..., :2]) * UNITS, matrices[..., 2]
    faces["in_repeats"] = rows

    scale[np.abs(scale) < 1e-9] = 1  # As Quake's own tools read it.
    faces["points"], faces["axes"], faces["flags"] = to_world(points), turned(axes), raw["flags"]
    return faces
