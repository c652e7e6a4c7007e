"""Convex solids as sets of faces: the operations that the brush edits are made of."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from engine.arrays import Array, outline_pairs, triangle_normals, unit
from engine.geometry.brushes import Polyhedra
from library.documents.faces import Faces, face_table, faces_through, solids_of

TOLERANCE = 1e-4


def normals_of(faces: Faces) -> Array:
    return unit(triangle_normals(faces.table["points"]))


def polygons_of(faces: Faces) -> list[Array]:
    solid = solids_of([faces])
    return [solid.corners[first:end] for first, end in pairwise(solid.corner_starts)]


def edges_of(solids: Polyhedra) -> Array:
    """Each once, though two faces run along it, opposite ways."""
    edges = solids.corners[outline_pairs(solids.corner_starts)]
    return np.asarray(edges[(edges[:, 1] - edges[:, 0]) @ (0.71, 0.53, 0.46) > 0])


def distinct(points: Array) -> Array:
    found: Array = points[np.unique(np.rint(points / TOLERANCE) + 0.0, axis=0, return_index=True)[1]]
    return found


def corners_of(faces: Faces) -> Array:
    return distinct(solids_of([faces]).corners)


def some_of(faces: Faces, chosen: Sequence[int]) -> Faces:
    return Faces(tuple(faces.roles[index] for index in chosen), faces.table[list(chosen)].tobytes())


def bounded_by(*parts: Faces) -> Faces | None:
    """The space inside all the faces, keeping only those that bound it. None if there is no such solid."""
    faces = Faces(tuple(role for part in parts for role in part.roles), face_table(parts).tobytes())
    solid = solids_of([faces])
    return None if solid.faults[0] else some_of(faces, np.flatnonzero(np.diff(solid.corner_starts)).tolist())


def with_points(faces: Faces, points: Array) -> Faces:
    """The same surfaces on other planes."""
    table = faces.table.copy()
    table["points"] = points
    return Faces(faces.roles, table.tobytes())


def reversed_faces(faces: Faces) -> Faces:
    return with_points(faces, faces.table["points"][:, ::-1])


def dressed_like(points: Array, sources: Sequence[Faces]) -> Faces:
    """Faces through points, each with the surface of the source face that looks most nearly its way."""
    table, roles = face_table(sources), [role for source in sources for role in source.roles]
    likeness = unit(triangle_normals(points)) @ unit(triangle_normals(table["points"])).T
    nearest, fresh = likeness.argmax(axis=1), faces_through(points, "").table
    dressed = np.where(likeness.max(axis=1) > 0.8, table[nearest], fresh)  # Further round, a texture would smear.
    dressed["points"] = points
    return Faces(tuple(roles[index] for index in nearest), dressed.tobytes())


def hull_points(points: Array, merge: bool = True) -> Array | None:
    """Three points for each face of the convex hull, or None if it is flat. Without `merge`, planes may repeat."""
    from scipy.spatial import ConvexHull, QhullError  # Slow to import, and not needed to open the window.

    try:
        hull = ConvexHull(points - points.mean(axis=0))
    except (QhullError, ValueError):
        return None
    triangles = points[hull.simplices]
    normals = triangle_normals(triangles)
    triangles = np.where(
        (np.einsum("ij,ij->i", normals, hull.equations[:, :3]) < 0)[:, None, None], triangles[:, ::-1], triangles
    )
    if not merge:
        return np.asarray(triangles)
    faces: list[int] = []
    for index in np.argsort(-np.linalg.norm(normals, axis=1), kind="stable"):  # The largest gives the truest plane.
        planes = hull.equations[faces]
        heights = (triangles[index] - points.mean(axis=0)) @ planes[:, :3].T + planes[:, 3]
        if not (np.abs(heights).max(axis=0, initial=0) < TOLERANCE / 10).any():
            faces.append(index)
    return np.asarray(triangles[faces])


def hull_of(points: Array, sources: Sequence[Faces]) -> Faces | None:
    planes = hull_points(points)
    return None if planes is None else bounded_by(dressed_like(planes, sources))


def convex_union(first: Faces, second: Faces) -> Faces | None:
    """Two solids that overlap as one, if together they are convex."""
    from scipy.spatial import ConvexHull

    common, hull = bounded_by(first, second), hull_of(solids_of([first, second]).corners, [first, second])
    if common is None or hull is None:
        return None
    volumes = [ConvexHull(corners_of(own)).volume for own in (first, second, common, hull)]
    return hull if abs(np.dot(volumes, (1, 1, -1, -1))) < 1e-6 * volumes[3] else None


def outside(faces: Faces, cutter: Faces) -> Iterator[Faces]:
    """Convex pieces that together are what a solid has outside another. Cut faces take the cutter's surfaces."""
    if bounded_by(faces, cutter) is None:
        yield faces
        return
    rest: Faces | None = faces
    # Upright cuts come first, so that a doorway leaves two jambs and a lintel between them.
    for index in np.argsort(np.abs(normals_of(cutter)[:, 1]), kind="stable").tolist():
        if rest is not None:
            face = some_of(cutter, [index])
            if piece := bounded_by(rest, reversed_faces(face)):
                yield piece
            rest = bounded_by(rest, face)


def handles_of(brushes: Sequence[Faces], kind: str) -> list[Array]:
    """The corners of each vertex, edge or face. Those that brushes share are given once."""
    solids = solids_of(brushes)
    if kind == "face":
        groups = [solids.corners[first:end] for first, end in pairwise(solids.corner_starts) if end > first]
    else:
        groups = list(
            solids.corners[outline_pairs(solids.corner_starts)] if kind == "edge" else solids.corners[:, None]
        )
    return list({tuple(np.rint(group.mean(axis=0) / TOLERANCE)): group for group in groups}.values())
