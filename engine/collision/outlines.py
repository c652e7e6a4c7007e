"""The collision world as polygons, for drawing and for export."""

import numpy as np

from engine.arrays import Array, fan_triangles, starts_of
from engine.collision.effects import SOLID
from engine.collision.world import World
from engine.geometry.brushes import welded
from engine.geometry.polygons import MAX_CORNERS, face_of, is_thinner
from engine.kernels import kernel


@kernel
def _outline(convexes: Array, planes: Array, counts: Array, corners: Array, polygon: Array) -> None:
    written = 0
    for convex in convexes:
        for plane in range(convex.first + 0, convex.end + 0):
            count = face_of(planes, convex.first + 0, convex.end + 0, plane, polygon)
            if not is_thinner(polygon, count, 1e-5):  # A bevel only touches.
                counts[plane] = welded(polygon, count, corners[written:])
                written += counts[plane]


def convex_polygons(world: World) -> tuple[Array, Array, Array]:
    """Corners, where each polygon starts, and each polygon's convex."""
    counts, corners = np.zeros(len(world.planes), np.int32), np.empty((8 * len(world.planes), 3))
    _outline(world.convexes, world.planes, counts, corners, np.empty((MAX_CORNERS, 3)))
    faces = np.flatnonzero(counts)
    starts = starts_of(counts[faces])
    return corners[: starts[-1]], starts, np.searchsorted(world.convexes["end"], faces, "right")


def solid_triangles(world: World) -> Array:
    """Everything that blocks, shaped (n, 3, 3)."""
    corners, starts, convex_of = convex_polygons(world)
    triangles, polygon_of = fan_triangles(starts)
    return np.concatenate(
        [corners[triangles[world.convexes["effect"][convex_of][polygon_of] == SOLID]], world.triangles]
    )
