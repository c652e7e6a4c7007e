"""The boxes that objects fill."""

from collections.abc import Iterable

import numpy as np

from engine.arrays import Array
from library.documents.faces import solids_of
from library.documents.map import MapDocument
from library.documents.meshes import mesh_data
from library.documents.objects import Armor, Brush, Flag, MapObject, Mesh, Patch, Point, Rings, Spawn

_MARKER_BOXES: dict[type, Array] = {
    Spawn: np.array([(-0.4, 0, -0.4), (0.4, 1.8, 0.4)]),
    Flag: np.array([(-0.4, 0, -0.4), (0.4, 2.55, 0.4)]),
    Armor: np.array([(-0.4, 0, -0.4), (0.4, 1.0, 0.4)]),
}
_SMALL_BOX = np.array([(-0.2,) * 3, (0.2,) * 3])


def _around(points: Array) -> Array:
    return np.array([points.min(axis=0), points.max(axis=0)], float)


def box_of(item: Point | Patch | Mesh | Rings) -> Array:
    box: Array
    if isinstance(item, Point):
        box = _MARKER_BOXES.get(type(item), _SMALL_BOX) + item.position
    elif isinstance(item, Patch):
        box = _around(np.array(item.controls)[..., :3].reshape(-1, 3))
    elif isinstance(item, Mesh):
        box = _around(mesh_data(item.blob).positions) + item.position
    else:
        box = _around(np.array(item.centres)) + np.array([[-item.radius], [item.radius]])
    return box


def bounds_of(document: MapDocument, keys: Iterable[int]) -> Array | None:
    """Around some objects and all inside them; None if none of them has a place."""
    items: list[MapObject] = [document.objects[key] for key in document.with_descendants(keys)]
    brushes = [item.faces for item in items if isinstance(item, Brush)]
    boxes = [box_of(item) for item in items if isinstance(item, Point | Patch | Mesh | Rings)]
    if brushes:
        boxes.append(solids_of(brushes).boxes.reshape(-1, 3))
    return _around(np.concatenate(boxes)) if boxes else None
