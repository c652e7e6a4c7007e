"""Triangle meshes, stored as blobs."""

import struct
from typing import NamedTuple

import numpy as np

from engine import limits
from engine.arrays import Array
from engine.errors import StudioError
from library.storage.blobs import Blob

_HEADER = struct.Struct("<4sIII")
_MAGIC, _FORMAT = b"SFMS", 1
_CORNER = np.dtype([("position", "<f4", 3), ("normal", "<f4", 3), ("uv", "<f4", 2)])
_TRIANGLE = np.dtype([("corners", "<u4", 3), ("slot", "<u4")])


class MeshData(NamedTuple):
    positions: Array
    normals: Array
    uvs: Array
    """In repeats. NaN, where the source has none, asks for a texture laid along the world's axes."""
    triangles: Array
    slots: Array
    """For each triangle, the place of its role in the object's list."""


def mesh_blob(mesh: MeshData) -> Blob:
    corners, triangles = np.zeros(len(mesh.positions), _CORNER), np.zeros(len(mesh.triangles), _TRIANGLE)
    corners["position"], corners["normal"], corners["uv"] = mesh.positions, mesh.normals, mesh.uvs
    triangles["corners"], triangles["slot"] = mesh.triangles, mesh.slots
    return Blob(_HEADER.pack(_MAGIC, _FORMAT, len(corners), len(triangles)) + corners.tobytes() + triangles.tobytes())


def mesh_data(blob: Blob) -> MeshData:
    """Read-only views of a mesh blob."""
    magic, version, corner_count, triangle_count = _HEADER.unpack(blob.data[: _HEADER.size].ljust(_HEADER.size))
    split = _HEADER.size + corner_count * _CORNER.itemsize
    if (magic, version) != (_MAGIC, _FORMAT) or len(blob.data) != split + triangle_count * _TRIANGLE.itemsize:
        raise StudioError(f"blob {blob.digest} is not a mesh in format {_FORMAT}")
    corners = np.frombuffer(blob.data, _CORNER, corner_count, _HEADER.size)
    triangles = np.frombuffer(blob.data, _TRIANGLE, triangle_count, split)
    return MeshData(corners["position"], corners["normal"], corners["uv"], triangles["corners"], triangles["slot"])


def require_in_range(positions: Array) -> None:
    if not np.isfinite(positions).all():
        raise StudioError("a position is NaN or infinite")
    if positions.size and np.abs(positions).max() > limits.EXTENT:
        raise StudioError(f"a position is past the limit of ±{limits.EXTENT:,.0f} units")


def require_sound(mesh: MeshData, roles: int) -> None:
    limits.require_at_most(len(mesh.triangles), limits.TRIANGLES, "triangles")
    require_in_range(mesh.positions)
    if not len(mesh.triangles):
        raise StudioError("it has no triangles")
    if not 0 <= mesh.triangles.min() <= mesh.triangles.max() < len(mesh.positions) or mesh.slots.max() >= roles:
        raise StudioError("a triangle names a vertex or a role that is not there")
