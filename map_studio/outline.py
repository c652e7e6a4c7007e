"""The selection as it is drawn: tinted faces, and edges that show faintly through walls."""

from collections.abc import Iterable

import numpy as np

from engine.arrays import Array, Vec, fan_triangles, outline_pairs
from engine.errors import StudioError
from engine.geometry.patches import tessellate
from engine.render.figures import EFFECT_COLOURS
from engine.render.sketch import Sketch, box_edges, coloured, polyline, together, triangle_edges
from library.documents.bounds import box_of
from library.documents.faces import solids_of
from library.documents.map import MapDocument
from library.documents.objects import Brush, Launch, Mesh, Patch, Point, Rings, Teleport
from map_studio.brush_edits import Keep, brushes_in, clip

_HANDLE, _KEPT = (255, 240, 90, 255), (90, 235, 120, 255)
_EDGE, _TINT = (255, 170, 40, 255), (255, 140, 30, 48)


def _way_to_target(brush: Brush, box: Array, gravity: float) -> Array:
    start, effect = np.array([box[:, 0].mean(), box[0, 1], box[:, 2].mean()]), brush.effect
    if isinstance(effect, Launch):
        times = np.linspace(0, 1, 33)[:, None]
        arc = (
            start
            + (effect.target - start) * times
            + np.array([0, gravity * effect.seconds**2 / 2, 0]) * times * (1 - times)
        )
        return coloured(polyline(arc), EFFECT_COLOURS[1])
    return (
        coloured(np.array([[start, effect.target]]), EFFECT_COLOURS[2])
        if isinstance(effect, Teleport)
        else together([])
    )


def selection_outline(document: MapDocument, keys: Iterable[int]) -> tuple[Sketch, ...]:
    items = [document.objects[key] for key in document.with_descendants(keys)]
    edges = [
        coloured(box_edges(np.array([box_of(item) for item in items if isinstance(item, Point | Mesh | Rings)])), _EDGE)
    ]
    faces = []
    if brushes := [item for item in items if isinstance(item, Brush)]:
        solids, gravity = solids_of([brush.faces for brush in brushes]), document.settings.profile.gravity
        edges.append(coloured(solids.corners[outline_pairs(solids.corner_starts)], _EDGE))
        edges += [_way_to_target(brush, box, gravity) for brush, box in zip(brushes, solids.boxes) if brush.effect]
        faces.append(coloured(solids.corners[fan_triangles(solids.corner_starts)[0]], _TINT))
    for patch in (item for item in items if isinstance(item, Patch)):
        positions, _, _, triangles = tessellate(np.array(patch.controls, float))
        edges.append(coloured(triangle_edges(positions[triangles]), _EDGE))
        faces.append(coloured(positions[triangles], _TINT))
    return Sketch(together(faces), lines=False, culled=True), Sketch(together(edges), lines=True, through_walls=True)


def turning_ring(pivot: Vec, axis: int, box: Array) -> Sketch:
    """A ring with a tick for every 15°, and the axis that it turns about."""
    radius, angles = (
        0.5 + 1.2 * np.delete(np.abs(box - pivot).max(axis=0), axis).max(),
        np.radians(np.arange(0, 361, 5)),
    )
    circle = np.roll(np.column_stack([0 * angles, np.cos(angles), np.sin(angles)]), axis, axis=1) * radius
    lines = [
        polyline(circle),
        np.stack([circle[::3], circle[::3] * 1.07], axis=1),
        np.outer((-1, 1), np.eye(3)[axis] * radius / 2)[None],
    ]
    return Sketch(coloured(np.concatenate(lines) + pivot, _HANDLE), lines=True, through_walls=True)


def clip_preview(document: MapDocument, keys: Iterable[int], plane: Array, keep: Keep) -> tuple[Sketch, ...]:
    """What a clip would leave, in green."""
    try:
        kept = solids_of([brush.faces for brush in brushes_in(*clip(document, keys, plane, keep), 0).values()])
    except StudioError:
        return ()
    faces = coloured(kept.corners[fan_triangles(kept.corner_starts)[0]], (*_KEPT[:3], 90))
    edges = together(
        [coloured(kept.corners[outline_pairs(kept.corner_starts)], _KEPT), coloured(plane[None, :2], _HANDLE)]
    )
    return Sketch(faces, lines=False, culled=True), Sketch(edges, lines=True, through_walls=True)
