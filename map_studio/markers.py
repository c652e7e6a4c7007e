"""The objects that are not surfaces: their figures, and the boxes by which they are picked."""

import numpy as np

from engine.arrays import Array, Vec, unit
from engine.collision.effects import RING
from engine.render.figures import EFFECT_COLOURS, figures
from engine.render.sketch import Sketch, coloured, lathe, together
from library.documents.bounds import box_of
from library.documents.objects import Point, Rings
from library.documents.table import ObjectTable

_CLOSE = 0.3


def _hoops(chain: Rings) -> Array:
    """A band around each centre, across the chain."""
    centres = np.array(chain.centres)
    along = unit(np.gradient(centres, axis=0) + 1e-9)
    across = unit(np.cross(along, (1e-3, 1, 0)))
    band = lathe([(0.9, -0.06), (1, 0), (0.9, 0.06), (0.9, -0.06)], 24) * chain.radius
    turned = np.einsum("tcj,rjk->rtck", band, np.stack([across, along, np.cross(across, along)], axis=1))
    return coloured((turned + centres[:, None, None]).reshape(-1, 3, 3), EFFECT_COLOURS[RING])


class Markers:
    """Follows a table of objects, and works again only when a marker has changed."""

    def __init__(self) -> None:
        self._objects = ObjectTable()
        self.items: dict[int, Point | Rings] = {}
        self.keys: list[int] = []
        self.boxes: Array = np.zeros((0, 2, 3))
        self._sketches: dict[frozenset[int], Sketch] = {}

    def follow(self, objects: ObjectTable) -> None:
        changes, self._objects = objects.changes_since(self._objects), objects
        changes = {key: item for key, item in changes.items() if key in self.items or isinstance(item, Point | Rings)}
        if not changes:
            return
        self.items = {
            key: item
            for key, item in (self.items | changes).items()
            if isinstance(item, Point | Rings) and not item.hidden
        }
        points = {key: item for key, item in self.items.items() if isinstance(item, Point)}
        boxes = [(key, box_of(item)) for key, item in points.items()]
        for key, item in self.items.items():
            if isinstance(item, Rings):
                boxes += [(key, np.add(centre, [[-item.radius], [item.radius]])) for centre in item.centres]
        self.keys, self.boxes = [key for key, _ in boxes], np.array([box for _, box in boxes]).reshape(-1, 2, 3)
        self._sketches = {}

    def around(self, point: Vec) -> Array:
        """Which boxes hold a point. A marker that the camera is in would fill the view, and catch every click."""
        return np.asarray(np.maximum(self.boxes[:, 0] - point, point - self.boxes[:, 1]).max(axis=1) <= _CLOSE)

    def sketch(self, eye: Vec | None) -> Sketch:
        hidden = frozenset(self.keys[index] for index in (np.flatnonzero(self.around(eye)) if eye else ()))
        if hidden not in self._sketches:
            shown = (item for key, item in self.items.items() if isinstance(item, Point) and key not in hidden)
            entries = (
                (type(item).__name__.lower(), getattr(item, "team", ""), item.position, item.yaw) for item in shown
            )
            hoops = [_hoops(item) for item in self.items.values() if isinstance(item, Rings)]
            self._sketches = {key: sketch for key, sketch in self._sketches.items() if not key}
            self._sketches[hidden] = Sketch(together([figures(entries), *hoops]), lines=False, solid=True)
        return self._sketches[hidden]
