"""Reads any foreign level as a document."""

from pathlib import Path

import numpy as np

from engine.arrays import triangle_normals
from engine.errors import StudioError, file_error
from library.documents.map import MapDocument
from library.documents.meshes import MeshData, mesh_blob, require_sound
from library.documents.objects import Mesh
from library.importers.gltf import read_gltf
from library.importers.model import Model, merged
from library.importers.obj import read_obj
from library.importers.quake.convert import read_quake_map
from library.storage.files import read_file

_MOST_SEPARATE_MESHES = 500
"""Past this a scene becomes one object, rather than a file for each node."""


def _faces_down(mesh: MeshData) -> bool:
    """Whether a mesh would hardly be seen from above, as when its floors are wound the other way."""
    rises = triangle_normals(mesh.positions[mesh.triangles])[:, 1]
    return bool(rises.sum() < -0.2 * np.abs(rises).sum())


def _document_of(models: list[Model]) -> MapDocument:
    if not models:
        raise StudioError("it has no triangles")
    objects = []
    for name, mesh, roles, two_sided in models:
        require_sound(mesh, len(roles))
        objects.append(Mesh(mesh_blob(mesh), tuple(role.name for role in roles), two_sided=two_sided, name=name))
    return MapDocument().with_roles(role for model in models for role in model.roles).added(objects)[0]


def read_foreign_level(path: Path) -> tuple[MapDocument, list[str]]:
    """The document, and warnings about what was missing or set aside."""
    data, suffix = read_file(path), path.suffix.lower()
    if suffix == ".map":
        document = read_quake_map(data, path)
        return document, [str(file_error(path, entry.reason, entry.line)) for entry in document.settings.skipped]
    notes: list[str] = []
    obj = read_obj(data, path, notes) if suffix == ".obj" else None
    try:
        models = [Model(path.stem, *obj, _faces_down(obj[0]))] if obj else list(read_gltf(data, path, notes))
        document = _document_of([merged(path.stem, models)] if len(models) > _MOST_SEPARATE_MESHES else models)
    except StudioError as error:
        raise file_error(path, error) from error
    return document.with_settings(notes=tuple(notes)), [str(file_error(path, note)) for note in notes]
