"""A brush's faces, packed so that a large map is small in memory and quick to hash, send and compile."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Final

import numpy as np

from engine.arrays import Array, Vec, joined, starts_of, triangle_normals
from engine.geometry.brushes import Polyhedra, polyhedra_of

FACE = np.dtype(
    [
        ("points", "<f8", (3, 3)),  # Anticlockwise seen from outside.
        ("axes", "<f8", (2, 3)),  # uv = axes · position / scale + offset, in world units of texture.
        ("offset", "<f8", 2),
        ("scale", "<f8", 2),
        ("rotation", "<f8"),  # Degrees. The axes already include it.
        ("in_repeats", "<f8"),  # 1 if uv counts repeats of the texture instead.
        ("flags", "<f8", 3),  # Quake 2 and 3's contents, surface flags and value.
    ]
)
FACE_NUMBERS = FACE.itemsize // 8

_UPRIGHT_AXES = np.array([[(0, 0, -1), (0, -1, 0)], [(1, 0, 0), (0, 0, 1)], [(1, 0, 0), (0, -1, 0)]], float)
"""Texture axes for faces that look mostly along X, Y and Z."""


class Faces:
    """A role and a packed FACE for each face. Not a dataclass, which msgspec would write out field by field."""

    __slots__ = ("packed", "roles")

    def __init__(self, roles: tuple[str, ...], packed: bytes) -> None:
        self.roles: Final = roles
        self.packed: Final = packed

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Faces) and (other.roles, other.packed) == (self.roles, self.packed)

    def __hash__(self) -> int:
        return hash(self.packed)

    @property
    def table(self) -> Array:
        """A read-only row of FACE for each role."""
        return np.frombuffer(self.packed, FACE)

    def __reduce__(self) -> tuple[type["Faces"], tuple[tuple[str, ...], bytes]]:
        return Faces, (self.roles, self.packed)  # Three times as quick to pickle as slots are.


def moved_faces(brushes: Sequence[Faces], offset: Vec, lock_textures: bool = True) -> list[Faces]:
    table = face_table(brushes)
    table["points"] += offset
    if lock_textures:
        table["offset"] -= (table["axes"].reshape(-1, 3) @ offset).reshape(-1, 2) / table["scale"]
    packed, starts = table.tobytes(), starts_of(len(faces.roles) for faces in brushes).astype(np.int64) * FACE.itemsize
    return [Faces(faces.roles, packed[first:end]) for faces, (first, end) in zip(brushes, pairwise(starts.tolist()))]


def faces_through(points: Array, role: str) -> Faces:
    """Faces with upright textures, from three points each."""
    table = np.zeros(len(points), FACE)
    table["points"], table["scale"] = points, 1
    normals = triangle_normals(table["points"])
    table["axes"] = _UPRIGHT_AXES[ways := np.abs(normals).argmax(axis=1)]
    table["axes"][normals[np.arange(len(ways)), ways] < 0, 0] *= -1  # Or it would be mirrored.
    table["axes"] += 0.0
    return Faces((role,) * len(table), table.tobytes())


def box_faces(low: Vec, high: Vec, role: str) -> Faces:
    points = []
    for axis in range(3):
        for corner, other, turn in ((low, high, -1), (high, low, 1)):
            face = np.array([corner] * 3, float)
            for row, along in enumerate(((axis + 1) % 3, (axis + 2) % 3)[::turn], start=1):
                face[row, along] = other[along]
            points.append(face)
    return faces_through(np.array(points), role)


def face_table(brushes: Sequence[Faces]) -> Array:
    return joined((faces.packed for faces in brushes), FACE)


def solids_of(brushes: Sequence[Faces]) -> Polyhedra:
    return polyhedra_of(face_table(brushes)["points"], starts_of(len(faces.roles) for faces in brushes))
