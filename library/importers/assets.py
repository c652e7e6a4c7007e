"""A model file as an asset: in metres, upright, and with the chosen collision."""

import msgspec
import numpy as np

from engine.arrays import Array, box_around, unit
from engine.errors import StudioError
from library.documents.bounds import points_of
from library.documents.faces import Faces, box_faces, faces_through, solids_of
from library.documents.map import MapDocument, Origin, Settings
from library.documents.materials import Role
from library.documents.objects import Brush, MapObject, Mesh, roles_of, with_roles_renamed
from library.documents.solids import bounded_by, hull_points
from library.documents.soundness import UnsoundError, as_stored, require_sound_objects
from library.documents.table import content_digest
from library.documents.transforms import Transform, rotation

MODEL_SUFFIXES = (".glb", ".gltf", ".obj")
UNITS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048, "quake": 1 / 32}
"""Metres to each."""

_HULL_ROLE = Role("clip", "unseen")
_MOST_HULL_FACES = 48
_CLOSE_FIT = 0.002
_THINNEST_HULL = 0.01


def fitted(document: MapDocument, origin: Origin) -> MapDocument:
    """A level or a model in our units, with Y up."""
    if (origin.metres_per_unit, origin.up) == (1, "y"):
        return document
    change = Transform(rotation(0, -90 * (origin.up == "z")) * origin.metres_per_unit)
    items = {key: change(item) for key, item in document.objects.items()}
    try:
        require_sound_objects(items)
    except UnsoundError as error:
        raise StudioError(f"in those units, {error.cause}") from error
    return document.updated({key: as_stored(item) for key, item in items.items()})


def _wrapping(points: Array) -> Faces:
    """A convex solid around some points: their box, cut by the faces of their hull that take most off it."""
    low, high = box_around(points)
    padding = np.maximum(_THINNEST_HULL - (high - low), 0) / 2
    faces = box_faces(tuple(low - padding), tuple(high + padding), _HULL_ROLE.name)
    if padding.any() or (cuts := hull_points(points, merge=False)) is None:
        return faces
    normals = unit(np.cross(cuts[:, 1] - cuts[:, 0], cuts[:, 2] - cuts[:, 0]))
    offsets = np.einsum("ij,ij->i", normals, cuts[:, 0])
    for _ in range(_MOST_HULL_FACES - len(faces.roles)):
        excess = (solids_of([faces]).corners @ normals.T).max(axis=0) - offsets
        tighter = bounded_by(faces, faces_through(cuts[[excess.argmax()]], _HULL_ROLE.name))
        if excess.max() < _CLOSE_FIT or tighter is None:
            break
        faces = tighter
    return faces


def _own_name(role: Role) -> str:
    """Many models call a material by one name. A look of its own is told apart by its digest."""
    has_look = role != Role(role.name, role.surface)
    return f"{role.name} #{content_digest(role).hex()[:6]}" if has_look else role.name


def as_asset(model: MapDocument, origin: Origin) -> MapDocument:
    model = fitted(model, origin)
    names = {role.name: _own_name(role) for role in model.roles}
    items: list[MapObject] = [
        with_roles_renamed(msgspec.structs.replace(mesh, solid=origin.collision == "mesh"), names)
        for _, mesh in model.of_kind(Mesh)
    ]
    if origin.collision == "hull":
        points = np.concatenate([points_of(item) for item in items])
        items.append(Brush(_wrapping(points), seen=False, name="Collision"))
    roles = [*(msgspec.structs.replace(role, name=names[role.name]) for role in model.roles), _HULL_ROLE]
    used = {name for item in items for name in roles_of(item)}
    asset = MapDocument(Settings(notes=model.settings.notes, origin=origin))
    return asset.with_roles(role for role in roles if role.name in used).added(items)[0]
