"""One chunk's drawn mesh."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from compiler.part_list import PartList
from compiler.parts import DRAWN_FACE, HIDES_NOTHING
from compiler.visible_faces import TOUCH, Brushes, visible_polygons
from engine.arrays import Array, codes_of, fan_triangles, joined, starts_of
from engine.package.level import VERTEX, Pass, SurfaceMesh, surface_mesh

if TYPE_CHECKING:
    from compiler.layout import Layout


class SurfaceChunk(NamedTuple):
    vertices: bytes
    triangles: bytes
    pass_starts: bytes
    sources: bytes
    """For each triangle, its part's place among the chunk's members."""
    keys: bytes
    """For each triangle, a hash by which baked light finds it: even for a brush's face, and odd for itself."""

    def mesh(self) -> SurfaceMesh:
        return surface_mesh(
            joined([self.vertices], VERTEX), joined([self.triangles], "<u4", 3), joined([self.pass_starts], "<i4")
        )


def parts_that_matter(layout: "Layout", members: Array, few: bool) -> Array:
    """A chunk's members, and the brushes outside it that may hide their faces. `few` says that few chunks will ask."""
    summary = layout.summary
    near = layout.touching(summary["box"][members[summary["is_brush"][members]]] + [[-TOUCH], [TOUCH]], once=few)
    return np.union1d(members, near[summary["hides"][near] != HIDES_NOTHING])


def _brush_triangles(layout: PartList, members: Array, involved: Array) -> tuple[Array, Array, Array, Array, Array]:
    """Vertices, triangles, and each triangle's pass, part and key."""
    involved = involved[layout.summary["is_brush"][involved]]
    parts = [layout.parts[index] for index in involved.tolist()]
    faces = joined([part.faces for part in parts], DRAWN_FACE)
    face_starts = starts_of(len(part.faces) // DRAWN_FACE.itemsize for part in parts)
    all_corners = joined([part.corners for part in parts], "<f8", 3)
    brushes = Brushes(layout.summary[involved], face_starts, faces, starts_of(faces["corners"]), all_corners)
    corners, starts, face_of = visible_polygons(brushes, np.isin(involved, members))
    triangles, polygon_of = fan_triangles(starts)
    counts, shown = np.diff(starts), faces[face_of]
    projection = np.repeat(shown["projection"], counts, axis=0)
    vertices = np.zeros(len(corners), VERTEX)
    vertices["position"] = corners
    vertices["uv"] = (np.einsum("nij,nj->ni", projection[..., :3], corners) + projection[..., 3]).clip(-1e8, 1e8)
    vertices["normal"][:, :3] = np.repeat(np.rint(shown["normal"] * 127), counts, axis=0)
    vertices["role"], vertices["in_repeats"] = np.repeat(shown["role"], counts), np.repeat(shown["in_repeats"], counts)
    part_of = involved[np.searchsorted(face_starts, face_of, "right") - 1]
    sums = np.cumsum(np.append(0, codes_of(np.rint(all_corners * 1024))))
    keys = np.diff(sums[brushes.corner_starts])[face_of] + codes_of(np.rint(shown["normal"] * 64)) & ~1
    return vertices, triangles, shown["drawn_in"][polygon_of], part_of[polygon_of], keys[polygon_of]


def build_surface_chunk(layout: PartList, members: Array, involved: Array) -> SurfaceChunk:
    batches = [_brush_triangles(layout, members, involved)]
    for index in members[~layout.summary["is_brush"][members]].tolist():
        part = layout.parts[index]
        passes = np.frombuffer(part.passes, "u1")
        own = np.frombuffer(part.vertices, VERTEX), np.frombuffer(part.triangles, "<u4").reshape(-1, 3)
        keys = codes_of(np.rint(own[0]["position"] * 1024))[own[1]] @ np.array([1, 3, 7]) | 1
        batches.append((*own, passes, np.full(len(passes), index), keys))
    firsts = starts_of(len(batch[0]) for batch in batches)
    triangles = np.concatenate([batch[1] + first for batch, first in zip(batches, firsts)])
    passes, part_of, keys = (np.concatenate([batch[column] for batch in batches]) for column in (2, 3, 4))
    order = np.argsort(passes, kind="stable")
    return SurfaceChunk(
        b"".join(batch[0].tobytes() for batch in batches),
        triangles[order].astype("<u4").tobytes(),
        starts_of(np.bincount(passes, minlength=len(Pass))).tobytes(),
        np.searchsorted(members, part_of[order]).astype("<u4").tobytes(),
        keys[order].astype("<i8").tobytes(),
    )
