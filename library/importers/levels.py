"""Reads any foreign level as a document."""

from pathlib import Path

import numpy as np

from engine.arrays import starts_of
from engine.errors import StudioError, file_error
from library.documents.map import MapDocument
from library.documents.meshes import MeshData, mesh_blob, require_sound
from library.documents.objects import Mesh, Role
from library.importers.gltf import read_gltf
from library.importers.obj import read_obj
from library.importers.quake.convert import read_quake_map
from library.storage.files import read_file

_MOST_SEPARATE_MESHES = 500
"""Past this a scene becomes one object, rather than a file for each node."""


def _merged(nodes: list[tuple[str, MeshData, Role]]) -> tuple[MeshData, list[Role]]:
    slot_of = {role: slot for slot, role in enumerate(dict.fromkeys(role for _, _, role in nodes))}
    firsts = starts_of(len(mesh.positions) for _, mesh, _ in nodes)
    parts = [
        mesh._replace(triangles=mesh.triangles + first, slots=mesh.slots + slot_of[role])
        for (_, mesh, role), first in zip(nodes, firsts)
    ]
    return MeshData(*map(np.concatenate, zip(*parts))), list(slot_of)


def _document_of(models: list[tuple[str, MeshData, list[Role]]]) -> MapDocument:
    if not models:
        raise StudioError("it has no triangles")
    for _, mesh, roles in models:
        require_sound(mesh, len(roles))
    objects = [Mesh(mesh_blob(mesh), tuple(role.name for role in roles), name=name) for name, mesh, roles in models]
    return MapDocument().with_roles(role for _, _, roles in models for role in roles).added(objects)[0]


def read_foreign_level(path: Path) -> tuple[MapDocument, list[str]]:
    """The document, and warnings about what was missing or set aside."""
    data, suffix = read_file(path), path.suffix.lower()
    if suffix == ".map":
        document = read_quake_map(data, path)
        return document, [str(file_error(path, entry.reason, entry.line)) for entry in document.settings.skipped]
    notes: list[str] = []
    models = [(path.stem, *read_obj(data, path, notes))] if suffix == ".obj" else []
    try:
        nodes = [] if models else list(read_gltf(data, path, notes))
        if len(nodes) > _MOST_SEPARATE_MESHES:
            models = [(path.stem, *_merged(nodes))]
        document = _document_of(models or [(name, mesh, [role]) for name, mesh, role in nodes])
    except StudioError as error:
        raise file_error(path, error) from error
    return document, [str(file_error(path, note)) for note in notes]
