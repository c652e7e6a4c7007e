"""The selection as it is drawn: tinted faces, and edges that show faintly through walls."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, box_around, fan_triangles, outline_pairs
from engine.errors import StudioError
from engine.geometry.patches import tessellate
from engine.render.camera import Camera
from engine.render.figures import EFFECT_COLOURS
from engine.render.sketch import Sketch, box_edges, circle, coloured, polyline, together, triangle_edges
from library.documents.bounds import box_of
from library.documents.faces import solids_of
from library.documents.map import MapDocument
from library.documents.objects import (
    AnyPath,
    Bookmark,
    Brush,
    Group,
    Launch,
    Light,
    MapObject,
    Patch,
    PinnedRoute,
    Scatter,
    Teleport,
    Wall,
)
from library.documents.solids import edges_of, polygons_of
from library.terrain.curves import curve_through, rights_of
from map_studio.brush_edits import Keep, brushes_in, clip
from map_studio.marks import HANDLE
from map_studio.surfaces import Face

_KEPT = (90, 235, 120, 255)
_EDGE, _TINT = (255, 170, 40, 255), (255, 140, 30, 48)
_BEAM_LENGTH = 5.0
MOST_IN_FULL = 2000
"""Past this many brushes, each is outlined by its box alone."""


class Outline(NamedTuple):
    sketches: tuple[Sketch, ...] = ()
    box: Array | None = None


def _way_to_target(brush: Brush, box: Array, gravity: float) -> Array:
    start, effect = np.array([box[:, 0].mean(), box[0, 1], box[:, 2].mean()]), brush.effect
    if isinstance(effect, Launch):
        times = np.linspace(0, 1, 33)[:, None]
        lift = np.array([0, gravity * effect.seconds**2 / 2, 0]) * times * (1 - times)
        return coloured(polyline(start + (effect.target - start) * times + lift), EFFECT_COLOURS[1])
    if isinstance(effect, Teleport):
        return coloured(np.array([[start, effect.target]]), EFFECT_COLOURS[2])
    return together([])


def _beam_of(spot: Light) -> Array:
    half, axes = np.radians(spot.cone / 2), Camera(yaw=spot.yaw, pitch=spot.pitch).axes
    rim = (
        circle((0, 0, np.cos(half)), np.sin(half), axis=2, sides=24) @ axes * (spot.reach or _BEAM_LENGTH)
        + spot.position
    )
    return np.concatenate([polyline(rim), [(spot.position, point) for point in rim[:-1:6]]])


def _patch_triangles(patch: Patch) -> Array:
    positions, _, _, triangles = tessellate(np.array(patch.controls, float))
    return np.asarray(positions[triangles])


def edges_around(item: MapObject) -> Array:
    """Of anything but a group."""
    if isinstance(item, PinnedRoute):
        return polyline(np.array(item.trail))
    if isinstance(item, AnyPath):
        curve = np.array(item.points) if isinstance(item, Wall) else curve_through(item.points, 4.0)
        return np.concatenate(
            [polyline(curve + rights_of(curve) * side * item.width + (0, 0.15, 0)) for side in (-0.5, 0.5)]
        )
    if isinstance(item, Scatter):
        return np.zeros((0, 2, 3))
    return edges_of(solids_of([item.faces])) if isinstance(item, Brush) else box_edges(box_of(item))


def _sketches(faces: Iterable[Array], edges: Iterable[Array]) -> tuple[Sketch, ...]:
    return Sketch(together(faces), lines=False, culled=True), Sketch(together(edges), lines=True, through_walls=True)


def selection_outline(document: MapDocument, keys: Iterable[int], compiled: Array | None = None) -> Outline:
    """`compiled` is the summary of the document's parts, if at hand, and spares a large selection its solids."""
    items = document.objects.some(document.with_descendants(keys))
    brushes = {key: item for key, item in items.items() if type(item) is Brush}
    others = [item for item in items.values() if not isinstance(item, (Brush, Group, Scatter))]
    boxes = np.array([box_of(item) for item in others]).reshape(-1, 2, 3)
    patches = [_patch_triangles(item) for item in others if isinstance(item, Patch)]
    edges = [
        coloured(
            box_edges(
                boxes[
                    np.array([not isinstance(item, Patch | PinnedRoute | AnyPath | Bookmark) for item in others], bool)
                ]
            ),
            _EDGE,
        )
    ]
    edges += [coloured(triangle_edges(triangles), _EDGE) for triangles in patches]
    edges += [coloured(edges_around(item), _EDGE) for item in others if isinstance(item, PinnedRoute | AnyPath)]
    edges += [coloured(_beam_of(item), HANDLE) for item in others if isinstance(item, Light) and item.cone]
    faces = [coloured(triangles, _TINT) for triangles in patches]
    if len(brushes) > MOST_IN_FULL:
        own = (
            solids_of([brush.faces for brush in brushes.values()]).boxes
            if compiled is None
            else compiled["box"][np.isin(compiled["owner"], list(brushes))]
        )
        edges.append(coloured(box_edges(own), _EDGE))
    else:
        solids, gravity = solids_of([brush.faces for brush in brushes.values()]), document.settings.profile.gravity
        own = solids.boxes
        edges.append(coloured(edges_of(solids), _EDGE))
        edges += [_way_to_target(brush, box, gravity) for brush, box in zip(brushes.values(), own) if brush.effect]
        faces.append(coloured(solids.corners[fan_triangles(solids.corner_starts)[0]], _TINT))
    boxes = np.concatenate([boxes, own])
    return Outline(_sketches(faces, edges), box_around(boxes) if len(boxes) else None)


def polygon_of(document: MapDocument, face: Face) -> Array:
    return polygons_of(brushes_in(document, [face[0]])[face[0]].faces)[face[1]]


def faces_outline(document: MapDocument, faces: Iterable[Face]) -> Outline:
    """With no tint, which would hide what is being done to the texture."""
    polygons = [polygon_of(document, face) for face in faces]
    return Outline(_sketches([], (coloured(polyline(np.vstack([own, own[:1]])), _EDGE) for own in polygons)))


def clip_preview(document: MapDocument, keys: Iterable[int], plane: Array, keep: Keep) -> tuple[Sketch, ...]:
    """What a clip would leave, in green."""
    try:
        kept = solids_of([brush.faces for brush in brushes_in(*clip(document, keys, plane, keep), 0).values()])
    except StudioError:
        return ()
    faces = coloured(kept.corners[fan_triangles(kept.corner_starts)[0]], (*_KEPT[:3], 90))
    edges = coloured(kept.corners[outline_pairs(kept.corner_starts)], _KEPT), coloured(plane[None, :2], HANDLE)
    return _sketches([faces], edges)
