"""glTF scenes, read by trimesh, with every node's transform applied."""

import io
import json
import logging
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import msgspec
import numpy as np

from engine import limits
from engine.arrays import Array, as_vec, unit
from engine.errors import StudioError
from library.documents.materials import Material, Role, Surface
from library.documents.meshes import MeshData
from library.importers.model import Model
from library.importers.side_files import read_side_file
from library.storage.blobs import Blob
from library.textures.images import encode_png

_MAPS = {
    "colour": "baseColorTexture",
    "normal": "normalTexture",
    "roughness": "metallicRoughnessTexture",
    "glow": "emissiveTexture",
}
_TRIANGLE_FAN = 6
_UNREADABLE = {
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "EXT_mesh_gpu_instancing",
}


def _header(data: bytes) -> dict[str, Any]:
    if data.startswith(b"glTF"):
        total, size = struct.unpack_from("<II", data, 8)
        if total > len(data):
            raise StudioError("it is cut short")
        data = data[20 : 20 + size]
    try:
        header: dict[str, Any] = json.loads(data)
    except ValueError as error:
        raise StudioError(f"it is neither binary glTF nor whole JSON ({error})") from error
    for extension in _UNREADABLE.intersection(header.get("extensionsUsed", ())):
        raise StudioError(f"it uses {extension}, which cannot be read: export it without")
    accessors = header.get("accessors", [])
    for primitive in (primitive for mesh in header.get("meshes", ()) for primitive in mesh["primitives"]):
        positions = accessors[primitive["attributes"]["POSITION"]]
        if primitive.get("mode") == _TRIANGLE_FAN:
            raise StudioError("it uses triangle fans, which cannot be read: export it as triangles")
        if "sparse" in positions or "bufferView" not in positions:
            raise StudioError("it stores positions in a sparse accessor, which cannot be read")
    limits.require_at_most(
        max((accessor["count"] for accessor in accessors), default=0) // 3, limits.TRIANGLES, "triangles"
    )
    return header


def _side_files(header: dict[str, Any], folder: Path, notes: list[str]) -> dict[str, bytes]:
    files = {}
    for kind in ("buffers", "images"):
        for uri in (
            entry["uri"] for entry in header.get(kind, ()) if not entry.get("uri", "data:").startswith("data:")
        ):
            try:
                files[uri] = files[unquote(uri)] = read_side_file(folder, unquote(uri))
            except StudioError as error:
                if kind == "buffers":
                    raise
                notes.append(f"an image is replaced by a stand-in: {error}")
    return files


def _image_of(picture: Any) -> Blob:
    limits.require_at_most(max(picture.size), limits.IMAGE_SIDE, "pixels on an image's side")
    return Blob(encode_png(picture.convert("RGB") if picture.mode == "CMYK" else picture))


def _role_of(material: Any, taken: set[str]) -> Role:
    name = wanted = getattr(material, "name", None) or "surface"
    while name in taken:
        name = f"{wanted} {len(taken)}" if name == wanted else name + "'"
    images = {kind: _image_of(picture) for kind, field in _MAPS.items() if (picture := getattr(material, field, None))}
    factor, glow = getattr(material, "baseColorFactor", None), getattr(material, "emissiveFactor", None)
    tint = (1.0, 1.0, 1.0) if factor is None else as_vec(factor[:3] / 255)
    surface: Surface = "opaque" if getattr(material, "alphaMode", None) in (None, "OPAQUE") else "cutout"
    look = msgspec.structs.replace(Material(name, tint=tint), **images) if images or factor is not None else None
    return Role(name, surface, look, 0.0 if glow is None else float(np.clip(np.nan_to_num(glow).max(), 0, 1)))


def _placed(geometry: Any, transform: Array) -> MeshData:
    linear, triangles = transform[:3, :3], np.asarray(geometry.faces)
    positions = np.asarray(geometry.vertices) @ linear.T + transform[:3, 3]
    given = geometry._cache["vertex_normals"]  # Asking by name would invent smooth normals for a flat-shaded mesh.
    normals = np.zeros_like(positions) if given is None else unit(np.nan_to_num(given) @ np.linalg.pinv(linear))
    uvs = getattr(geometry.visual, "uv", None)
    uvs = np.full((len(positions), 2), np.nan) if uvs is None else np.asarray(uvs) * (1, -1) + (0, 1)
    if np.linalg.det(linear) < 0:
        triangles = triangles[:, ::-1]
    return MeshData(positions, normals, uvs, triangles, np.zeros(len(triangles), np.int64))


def read_gltf(data: bytes, path: Path, notes: list[str]) -> Iterator[Model]:
    import trimesh

    logging.getLogger("trimesh").setLevel(logging.CRITICAL)
    try:
        files = _side_files(_header(data), path.parent, notes)
        kind = "glb" if data.startswith(b"glTF") else "gltf"
        stream = io.BytesIO(data.removeprefix(b"\xef\xbb\xbf"))
        scene = trimesh.load_scene(stream, kind, resolver=trimesh.resolvers.ZipResolver(files), process=False)
        placed = [(str(node), *scene.graph[node]) for node in scene.graph.nodes_geometry]
    except StudioError:
        raise
    except Exception as error:  # trimesh reports a malformed file with whatever its parser trips on.
        raise StudioError(f"it is not valid glTF ({type(error).__name__}: {error})") from error
    meshes = [
        (transform, name, scene.geometry[name])
        for _, transform, name in placed
        if len(getattr(scene.geometry[name], "faces", ()))
    ]
    limits.require_at_most(sum(len(mesh.faces) for _, _, mesh in meshes), limits.TRIANGLES, "triangles")
    roles: dict[int, Role] = {}
    for transform, name, mesh in meshes:
        material = getattr(mesh.visual, "material", None)
        if id(material) not in roles:
            roles[id(material)] = _role_of(material, {role.name for role in roles.values()})
        if not np.isfinite(transform).all():
            raise StudioError("a node's transform is NaN or infinite")
        two_sided = bool(getattr(material, "doubleSided", False))
        yield Model(str(name), _placed(mesh, np.asarray(transform)), [roles[id(material)]], two_sided)
