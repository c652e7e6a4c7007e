"""The boxes that objects fill."""

import functools
from collections.abc import Iterable

import numpy as np

from engine.arrays import Array, box_around
from library.documents.faces import solids_of
from library.documents.map import MapDocument
from library.documents.meshes import mesh_data
from library.documents.objects import (
    Armor,
    AssetContents,
    Brush,
    Flag,
    Group,
    Instance,
    MapObject,
    Mesh,
    Patch,
    PinnedRoute,
    Point,
    Rings,
    Scatter,
    Scroll,
    Site,
    Spawn,
    Spline,
    Terrain,
)
from library.documents.tiles import heights_in
from library.storage.blobs import Blob

_MARKER_BOXES: tuple[tuple[type, Array], ...] = (
    (Spawn, np.array([(-0.4, 0, -0.4), (0.4, 1.8, 0.4)])),
    (Flag, np.array([(-0.4, 0, -0.4), (0.4, 2.55, 0.4)])),
    (Armor, np.array([(-0.4, 0, -0.4), (0.4, 1.0, 0.4)])),
    (Scroll, np.array([(-0.5, 0, -0.5), (0.5, 1.3, 0.5)])),
    (Site, np.array([(-0.9, 0, -0.9), (0.9, 2.4, 0.9)])),
    (Point, np.array([(-0.2,) * 3, (0.2,) * 3])),
)


@functools.lru_cache(maxsize=256)
def _asset_points(contents: AssetContents) -> Array:
    return np.concatenate([points_of(item) for item in contents.objects])


@functools.lru_cache(maxsize=32_768)
def _height_range(base: Blob | None, sculpt: Blob | None) -> tuple[float, float]:
    heights = heights_in(base) + heights_in(sculpt)
    return float(heights.min()), float(heights.max())


def points_of(item: MapObject) -> Array:
    """The corners, control points or centres that give an object its form."""
    points: Array
    match item:
        case Brush():
            points = solids_of([item.faces]).corners
        case Patch():
            points = np.array(item.controls)[..., :3].reshape(-1, 3)
        case Mesh():
            points = mesh_data(item.blob).positions + np.array(item.position)
        case Instance():
            points = _asset_points(item.asset.contents) @ np.array(item.matrix).T + item.position
        case Rings():
            points = np.array(item.centres)
        case PinnedRoute():
            points = np.array(item.trail)
        case Point():
            points = np.array([item.position])
        case Spline():
            points = np.array(item.points)
        case Terrain():
            low, high = np.array([_height_range(tile.base, tile.sculpt) for tile in item.tiles]).T
            width, depth = np.subtract(item.size, 1) * item.spacing
            points = np.array([(0, low.min(), 0), (width, high.max(), depth)]) + item.position
        case Group() | Scatter():
            points = np.zeros((0, 3))
    return points


def box_of(item: MapObject) -> Array:
    """Of anything but a group or a scatter."""
    box: Array
    if isinstance(item, Point):
        box = next(box for kind, box in _MARKER_BOXES if isinstance(item, kind)) + item.position
    elif isinstance(item, Rings):
        box = box_around(points_of(item)) + np.array([[-item.radius], [item.radius]])
    else:
        box = box_around(points_of(item))
    return box


def bounds_of(document: MapDocument, keys: Iterable[int]) -> Array | None:
    """Around some objects and all inside them; None if none of them has a place."""
    items = document.objects.some(document.with_descendants(keys)).values()
    brushes = [item.faces for item in items if isinstance(item, Brush)]
    boxes = [box_of(item) for item in items if not isinstance(item, Brush | Group | Scatter)]
    if brushes:
        boxes.append(solids_of(brushes).boxes.reshape(-1, 3))
    return box_around(np.concatenate(boxes)) if boxes else None
