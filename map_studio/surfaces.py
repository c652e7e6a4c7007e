"""Edits of single faces: their roles, and how their textures lie.

Offsets are metres of texture, a scale of 2 draws it twice as large, and turns are degrees.
"""

from collections.abc import Callable, Iterable
from typing import Literal

import msgspec
import numpy as np

from engine.arrays import Array, Record, Vec, triangle_normals, unit
from engine.errors import StudioError
from library.documents.faces import Faces, faces_through
from library.documents.map import MapDocument
from library.documents.materials import Role
from library.documents.objects import Brush
from library.documents.solids import normals_of, polygons_of
from library.textures.stand_ins import material_of

Face = tuple[int, int]
"""A brush's id, and the face's place in it."""
Fit = Literal["both", "across", "down"]

_LARGEST = 1e6


def _brush(document: MapDocument, key: int) -> Brush:
    if not isinstance(item := document.objects.get(key), Brush):
        raise StudioError("only a brush has faces")
    return item


def faces_of(document: MapDocument, keys: Iterable[int]) -> list[Face]:
    items = document.objects.some(sorted(document.with_descendants(keys))).items()
    return [(key, index) for key, item in items if isinstance(item, Brush) for index in range(len(item.faces.roles))]


def face_at(document: MapDocument, key: int, point: Vec, normal: Vec) -> Face:
    """The face of a brush that a picked triangle belongs to."""
    faces = _brush(document, key).faces
    heights = np.einsum("ij,ij->i", normals := normals_of(faces), point - faces.table["points"][:, 0])
    return key, int((np.abs(heights) - normals @ normal).argmin())


def role_of(document: MapDocument, face: Face) -> str:
    return _brush(document, face[0]).faces.roles[face[1]]


def repeat_of(document: MapDocument, role: str) -> Array:
    """Metres to one repeat of a role's texture."""
    return np.array(material_of(next((own for own in document.roles if own.name == role), Role(role))).size)


def _in_metres(row: Record, repeat: Array) -> None:
    """Restates a face that counts repeats, as Quake 3's brush primitives do."""
    if row["in_repeats"]:
        lengths = np.maximum(np.linalg.norm(row["axes"], axis=1), 1e-12)
        row["axes"], row["scale"] = row["axes"] / lengths[:, None], row["scale"] / lengths / repeat
        row["offset"], row["in_repeats"] = row["offset"] * repeat, 0


def projection_of(document: MapDocument, face: Face) -> Record:
    """A copy of a face's row of FACE, in metres."""
    row = _brush(document, face[0]).faces.table.copy()[face[1]]
    _in_metres(row, repeat_of(document, role_of(document, face)))
    return row


def _by_brush(faces: Iterable[Face]) -> dict[int, list[int]]:
    indices: dict[int, list[int]] = {}
    for key, index in dict.fromkeys(faces):
        indices.setdefault(key, []).append(index)
    if not indices:
        raise StudioError("select a face first: Shift+click one")
    return indices


def _changed(
    document: MapDocument, faces: Iterable[Face], change: Callable[[Record, Array, Array], None]
) -> MapDocument:
    """`change` is given each face's row to alter, its corners and its role's repeat."""
    changes = {}
    for key, indices in _by_brush(faces).items():
        brush = _brush(document, key)
        table, polygons = brush.faces.table.copy(), polygons_of(brush.faces)
        for index in indices:
            _in_metres(table[index], repeat := repeat_of(document, brush.faces.roles[index]))
            change(table[index], polygons[index], repeat)
        sizes = np.abs([table["scale"], 1 / np.maximum(np.abs(table["scale"]), 1e-300), table["offset"]])
        if not (sizes.max() < _LARGEST and np.isfinite(table["axes"]).all()):
            raise StudioError("a texture's scale cannot be zero, and no number can be past a million")
        changes[key] = msgspec.structs.replace(brush, faces=Faces(brush.faces.roles, table.tobytes()))
    return document.updated(changes)


def _take_projection(row: Record, source: Record) -> None:
    for name in ("axes", "offset", "scale", "rotation", "in_repeats"):
        row[name] = source[name]


def _uvs(row: Record, points: Array) -> Array:
    return np.asarray(points @ row["axes"].T / row["scale"] + row["offset"])


def _turning(axis: Array, radians: float) -> Array:
    crossing = np.cross(np.eye(3), unit(axis))
    return np.asarray(np.eye(3) + np.sin(radians) * crossing + (1 - np.cos(radians)) * crossing @ crossing).round(15)


def _turn(row: Record, degrees: float) -> None:
    row["axes"] = row["axes"] @ _turning(np.cross(*row["axes"]), np.radians(degrees)).T
    row["rotation"] = (row["rotation"] + degrees) % 360


def paint(document: MapDocument, faces: Iterable[Face], role: str) -> MapDocument:
    if not role.strip():
        raise StudioError("a role needs a name")
    changes = {}
    for key, indices in _by_brush(faces).items():
        old = (brush := _brush(document, key)).faces
        roles = tuple(role if index in indices else own for index, own in enumerate(old.roles))
        changes[key] = msgspec.structs.replace(brush, faces=Faces(roles, old.packed))
    return document.updated(changes)


def set_projection(
    document: MapDocument,
    faces: Iterable[Face],
    offset: tuple[float | None, float | None] = (None, None),
    scale: tuple[float | None, float | None] = (None, None),
    turn: float | None = None,
) -> MapDocument:
    """What is None stays as each face has it."""

    def change(row: Record, corners: Array, repeat: Array) -> None:
        for name, values in (("offset", offset), ("scale", scale)):
            row[name] = [own if value is None else value for own, value in zip(row[name], values)]
        if turn is not None:
            _turn(row, turn - row["rotation"])

    return _changed(document, faces, change)


def nearest_way(document: MapDocument, face: Face, direction: Array) -> Array:
    """Of the four ways along a face's texture, that nearest to a direction."""
    row = projection_of(document, face)
    normal, axes = unit(triangle_normals(row["points"][None]))[0], row["axes"]
    ways = unit(np.cross(normal, np.vstack([axes, -axes])))
    return np.asarray(ways[(ways @ direction).argmax()].round(9))


def slide(document: MapDocument, faces: Iterable[Face], offset: Vec) -> MapDocument:
    """Moves textures through the world."""

    def change(row: Record, corners: Array, repeat: Array) -> None:
        normal = unit(triangle_normals(row["points"][None]))[0]
        row["offset"] -= row["axes"] @ (offset - normal * (normal @ offset)) / row["scale"]

    return _changed(document, faces, change)


def adjust(
    document: MapDocument, faces: Iterable[Face], turn: float = 0.0, stretch: tuple[float, float] = (1.0, 1.0)
) -> MapDocument:
    """Turns and stretches textures about the middle of each face. A stretch of -1 flips."""

    def change(row: Record, corners: Array, repeat: Array) -> None:
        before = _uvs(row, corners.mean(axis=0))
        _turn(row, turn)
        row["scale"] *= stretch
        row["offset"] += before - _uvs(row, corners.mean(axis=0))

    return _changed(document, faces, change)


def fit(document: MapDocument, faces: Iterable[Face], way: Fit = "both", repeats: float = 1.0) -> MapDocument:
    """Stretches textures so that `repeats` of them span each face."""
    chosen = np.array([way != "down", way != "across"])

    def change(row: Record, corners: Array, repeat: Array) -> None:
        spans = np.ptp(corners @ row["axes"].T, axis=0)
        row["scale"] = np.where(chosen & (spans > 0), np.sign(row["scale"]) * spans / repeat / repeats, row["scale"])
        row["offset"] -= _uvs(row, corners).min(axis=0) * chosen

    return _changed(document, faces, change)


def reset(document: MapDocument, faces: Iterable[Face], to_face: bool = False) -> MapDocument:
    """Lays textures along the world's axes or, with `to_face`, flat on each face so that a slope does not stretch."""

    def change(row: Record, corners: Array, repeat: Array) -> None:
        _take_projection(row, faces_through(row["points"][None], "").table[0])
        normal = unit(triangle_normals(row["points"][None]))[0]
        if to_face and abs(normal[1]) < 0.9999:
            across = unit(np.cross((0, 1, 0), normal))
            row["axes"] = np.array([across, np.cross(across, normal)]).round(15)

    return _changed(document, faces, change)


def copy_surface(document: MapDocument, source: Face, faces: Iterable[Face]) -> MapDocument:
    """Gives faces the role of another, and carries its texture round the corner onto them."""
    theirs, faces = projection_of(document, source), list(faces)
    start = unit(triangle_normals(theirs["points"][None]))[0]

    def change(row: Record, corners: Array, repeat: Array) -> None:
        _take_projection(row, theirs)
        end = unit(triangle_normals(row["points"][None]))[0]
        if np.linalg.norm(hinge := np.cross(start, end)) > 1e-6:
            heights = start @ theirs["points"][0], end @ row["points"][0], hinge @ corners[0]
            on_both = np.linalg.solve(np.array([start, end, hinge]), heights)
            row["axes"] = row["axes"] @ _turning(hinge, np.arctan2(np.linalg.norm(hinge), start @ end)).T
            row["offset"] += _uvs(theirs, on_both) - _uvs(row, on_both)

    return _changed(paint(document, faces, role_of(document, source)), faces, change)


def wrap(document: MapDocument, faces: Iterable[Face]) -> MapDocument:
    """Carries the first face's surface over all the others, each from its nearest neighbour, as round a column."""
    faces = list(dict.fromkeys(faces))
    if len(faces) < 2:
        raise StudioError("select the face to start from, and then the faces to wrap")
    polygons = [polygons_of(_brush(document, key).faces)[index] for key, index in faces]
    gaps, sources, latest = dict.fromkeys(range(1, len(faces)), np.inf), {}, 0
    while gaps:
        for other in gaps:  # Faces that share an edge have two corners with no gap.
            gap = np.sort(np.linalg.norm(polygons[other][:, None] - polygons[latest], axis=2).min(axis=1))[:2].sum()
            if gap <= gaps[other] + 1e-6:
                gaps[other], sources[other] = gap, latest
        latest = min(gaps, key=lambda other: (round(gaps[other], 5), sources[other] != latest))
        document = copy_surface(document, faces[sources[latest]], [faces[latest]])
        del gaps[latest]
    return document
