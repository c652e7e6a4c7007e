"""Edits that reshape brushes. Each gives valid solids or raises StudioError. Those that make brushes return ids too."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

import msgspec
import numpy as np

from engine.arrays import Array, Vec
from engine.errors import StudioError
from library.documents.faces import Faces, solids_of
from library.documents.map import MapDocument
from library.documents.objects import Brush
from library.documents.solids import (
    TOLERANCE,
    bounded_by,
    corners_of,
    dressed_like,
    hull_of,
    normals_of,
    outside,
    polygons_of,
    reversed_faces,
    some_of,
    with_points,
)
from map_studio import edits
from map_studio.symmetry import half_space, twin_of

Keep = Literal["behind", "front", "both"]
Result = tuple[MapDocument, list[int]]


def brushes_in(document: MapDocument, keys: Iterable[int], at_least: int = 1) -> dict[int, Brush]:
    items = document.objects.some(sorted(document.with_descendants(keys)))
    brushes = {key: item for key, item in items.items() if isinstance(item, Brush)}
    if len(brushes) < at_least:
        raise StudioError("select a brush first" if at_least == 1 else f"select at least {at_least} brushes first")
    return brushes


def _rebuilt(document: MapDocument, pieces: Mapping[int, Sequence[Faces]]) -> Result:
    """Replaces each brush by its pieces. The first keeps its id."""
    made = {
        key: [msgspec.structs.replace(document.objects[key], faces=faces) for faces in own]
        for key, own in pieces.items()
    }
    document, added = edits.add(document, *(brush for own in made.values() for brush in own[1:]))
    firsts = {key: own[0] for key, own in made.items() if own}
    return edits.delete(edits.replace_objects(document, firsts), made.keys() - firsts.keys()), [*firsts, *added]


def _pushed(faces: Faces, distances: Array) -> Faces | None:
    return bounded_by(with_points(faces, faces.table["points"] + (normals_of(faces) * distances[:, None])[:, None]))


def faces_on(document: MapDocument, keys: Iterable[int], point: Vec, normal: Vec) -> list[tuple[int, int]]:
    """The faces, as (id, index), that lie in a plane and look its way."""
    found = []
    for key, brush in brushes_in(document, keys, 0).items():
        normals = normals_of(brush.faces)
        heights = np.einsum("ij,ij->i", normals, point - brush.faces.table["points"][:, 0])
        found += [
            (key, int(index)) for index in np.flatnonzero((normals @ normal > 0.9999) & (np.abs(heights) < 0.005))
        ]
    return found


def push_faces(document: MapDocument, faces: Iterable[tuple[int, int]], distance: float) -> MapDocument:
    """Moves faces along their normals, outward for a positive distance."""
    for key, index in faces:
        old = brushes_in(document, [key])[key].faces
        if (new := _pushed(old, distance * (np.arange(len(old.roles)) == index))) is None:
            raise StudioError("nothing would be left of the brush")
        document = _rebuilt(document, {key: [new]})[0]
    return document


def extrude_faces(document: MapDocument, faces: Iterable[tuple[int, int]], distance: float) -> Result:
    """Grows a new brush straight out from each face."""
    made = []
    for key, index in faces:
        brush = brushes_in(document, [key])[key]
        polygon, offset = polygons_of(brush.faces)[index], normals_of(brush.faces)[index] * distance
        if distance <= 0 or (new := hull_of(np.concatenate([polygon, polygon + offset]), [brush.faces])) is None:
            raise StudioError("an extrusion must go outward")
        made.append(msgspec.structs.replace(brush, faces=new))
    return edits.add(document, *made)


def move_corners(document: MapDocument, keys: Iterable[int], corners: Array, offset: Vec) -> MapDocument:
    """Moves the brushes' corners that are at the given places. Faces fold or merge as a convex solid needs.

    Rings and patches' control points at those places move too.
    """
    changes, keys = {}, list(keys)
    for key, brush in brushes_in(document, keys, 0).items():
        points = corners_of(brush.faces)
        moving = np.abs(points[:, None] - np.reshape(corners, (-1, 3))).max(axis=2).min(axis=1) < 10 * TOLERANCE
        if not moving.any():
            continue
        points[moving] += offset
        if (new := hull_of(points, [brush.faces])) is None:
            raise StudioError("the brush would be flat")
        if np.abs(points[moving][:, None] - corners_of(new)).max(axis=2).min(axis=1).max() > 10 * TOLERANCE:
            raise StudioError("the corner would be inside the brush, which must stay convex")
        changes[key] = [new]
    return edits.move_controls(_rebuilt(document, changes)[0], keys, corners, offset)


def clip(document: MapDocument, keys: Iterable[int], plane: Array, keep: Keep = "behind") -> Result:
    """Cuts brushes by the plane through three points, which are anticlockwise seen from its front."""
    points = np.array(plane, float).reshape(1, 3, 3)
    if np.linalg.norm(np.cross(*(points[0, 1:] - points[0, 0]))) < TOLERANCE**2:
        raise StudioError("the clip points are in a line")
    pieces = {}
    for key, brush in brushes_in(document, keys).items():
        cut = dressed_like(points, [brush.faces])
        sides = {"behind": [cut], "front": [reversed_faces(cut)], "both": [cut, reversed_faces(cut)]}[keep]
        pieces[key] = [piece for side in sides if (piece := bounded_by(brush.faces, side))]
    return _rebuilt(document, pieces)


def touching(document: MapDocument, keys: Iterable[int], gap: float) -> list[int]:
    """Other brushes, not hidden or locked, within `gap` of the given ones. Below zero, they must overlap."""
    given = brushes_in(document, keys)
    others = {
        key: brush for key, brush in document.of_kind(Brush) if key not in given and not (brush.hidden or brush.locked)
    }
    boxes, other_keys, found = solids_of([brush.faces for brush in others.values()]).boxes, list(others), set()
    for brush in given.values():
        low, high = solids_of([brush.faces]).boxes[0]
        if grown := _pushed(brush.faces, np.full(len(brush.faces.roles), gap)):
            near = np.flatnonzero(np.maximum(boxes[:, 0] - high, low - boxes[:, 1]).max(axis=1) <= gap)
            found |= {other_keys[index] for index in near if bounded_by(others[other_keys[index]].faces, grown)}
    return sorted(found)


def subtract(document: MapDocument, keys: Iterable[int]) -> Result:
    """Cuts the given brushes out of every brush that they overlap, and removes them. Volumes are left whole."""
    chosen, pieces, symmetry = brushes_in(document, keys), {}, document.settings.symmetry
    cutters = brushes_in(document, [*chosen, *(twin_of(document.objects, key) for key in chosen)])
    for key, brush in brushes_in(document, touching(document, cutters, -TOLERANCE), 0).items():
        twin = twin_of(document.objects, key)
        if brush.effect is None and twin not in pieces:  # A twin follows, and so does half of what is on the middle.
            half = (
                symmetry and twin == key and bounded_by(brush.faces, dressed_like(half_space(symmetry), [brush.faces]))
            )
            pieces[key] = [half or brush.faces]
            for cutter in cutters.values():
                pieces[key] = [piece for faces in pieces[key] for piece in outside(faces, cutter.faces)]
    if not pieces:
        raise StudioError("the selection overlaps no other brush")
    return _rebuilt(document, pieces | {key: [] for key in cutters})


def hollow(document: MapDocument, keys: Iterable[int], thickness: float) -> Result:
    """Turns each brush into walls, a floor and a ceiling within its own bounds."""
    pieces = {}
    for key, brush in brushes_in(document, keys).items():
        if thickness <= 0 or (inside := _pushed(brush.faces, np.full(len(brush.faces.roles), -thickness))) is None:
            raise StudioError(f"the brush is too small for walls {thickness:g} thick")
        pieces[key] = list(outside(brush.faces, inside))
    return _rebuilt(document, pieces)


def _combined(document: MapDocument, brushes: Mapping[int, Brush], faces: Faces | None) -> Result:
    if faces is None:
        raise StudioError("the brushes have no space in common")
    first, *others = brushes
    return _rebuilt(document, {first: [faces]} | {key: [] for key in others})


def merge(document: MapDocument, keys: Iterable[int]) -> Result:
    """One brush, the convex hull of them all."""
    brushes = brushes_in(document, keys, 2)
    sources = [brush.faces for brush in brushes.values()]
    return _combined(document, brushes, hull_of(solids_of(sources).corners, sources))


def intersect(document: MapDocument, keys: Iterable[int]) -> Result:
    brushes = brushes_in(document, keys, 2)
    common: Faces | None = some_of(next(iter(brushes.values())).faces, [])
    for brush in brushes.values():
        common = common and bounded_by(common, brush.faces)
    return _combined(document, brushes, common)
