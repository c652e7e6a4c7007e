"""The objects that are not surfaces: their figures, and the boxes by which they are picked."""

from collections.abc import Iterator

import numpy as np

from compiler.picking import Pick, Ray, point_along
from engine.arrays import Array, Vec, unit
from engine.collision.effects import KILL, LAUNCH, RING, TELEPORT
from engine.geometry.rays import box_distances
from engine.render.figures import EFFECT_COLOURS, figures, site_colour
from engine.render.sketch import Colour, Sketch, circle, coloured, lathe, polyline, shaded, together
from library.documents.bounds import box_of
from library.documents.faces import solids_of
from library.documents.objects import (
    Ambience,
    Bounds,
    Brush,
    Kill,
    Launch,
    MapObject,
    PinnedRoute,
    Point,
    Rings,
    Site,
    Teleport,
)
from library.documents.solids import edges_of
from library.documents.table import ObjectTable

_FIGURES = (Point, Rings, PinnedRoute)
_ROUTE = (120, 235, 225, 255)
_CLOSE = 0.3
_BADGE = 0.3
_LINK_LIFT = np.array([0, 2.3, 0])
_VOLUME_COLOURS: dict[type, Colour] = {
    type(None): (240, 120, 205, 255),
    Kill: EFFECT_COLOURS[KILL],
    Launch: EFFECT_COLOURS[LAUNCH],
    Teleport: EFFECT_COLOURS[TELEPORT],
    Bounds: (245, 245, 250, 255),
    Ambience: (110, 225, 170, 255),
}
_BADGES: dict[type, tuple[list[tuple[float, float]], int]] = {
    Kill: ([(0, -1), (1, 0.6), (0, 0.6)], 3),
    Launch: ([(0, -1), (0.4, -1), (0.4, 0), (1, 0), (0, 1)], 8),
    Bounds: ([(0, -0.7), (1, -0.7), (1, 0.7), (0, 0.7)], 4),
    Ambience: ([(0, -0.6), (1, -0.6), (0.6, -0.2), (0.5, 0.6), (0, 1)], 10),
}
"""What marks the middle of a volume, as an outline to turn and its number of sides."""
_PIN_OUTLINE = [(0.0, 0.0), (0.7, 2.0), (0.7, 2.5), (0.0, 3.0)]
_PLAIN_BADGE = ([(0.0, -1.0), (1.0, 0.0), (0.0, 1.0)], 4)


def _hoops(chain: Rings) -> Array:
    """A band around each centre, across the chain."""
    centres = np.array(chain.centres)
    along = unit(np.gradient(centres, axis=0) + 1e-9)
    across = unit(np.cross(along, (1e-3, 1, 0)))
    band = lathe([(0.9, -0.06), (1, 0), (0.9, 0.06), (0.9, -0.06)], 24) * chain.radius
    turned = np.einsum("tcj,rjk->rtck", band, np.stack([across, along, np.cross(across, along)], axis=1))
    return coloured((turned + centres[:, None, None]).reshape(-1, 3, 3), EFFECT_COLOURS[RING])


def _is_marker(item: MapObject | None) -> bool:
    if type(item) is Brush:
        return not item.seen and (item.solid or item.effect is not None)
    return isinstance(item, _FIGURES)


def _boxes_of(items: dict[int, MapObject]) -> dict[int, list[Array]]:
    volumes = {key: item.faces for key, item in items.items() if isinstance(item, Brush)}
    badges = solids_of(list(volumes.values())).boxes.mean(axis=1, keepdims=True) + np.array([[-_BADGE], [_BADGE]])
    boxes = {key: [box] for key, box in zip(volumes, badges)}
    for key, item in items.items():
        if isinstance(item, Rings):
            boxes[key] = [np.add(centre, [[-item.radius], [item.radius]]) for centre in item.centres]
        elif isinstance(item, PinnedRoute):
            boxes[key] = [
                np.add(end, [(-_BADGE, 0, -_BADGE), (_BADGE, 3 * _BADGE, _BADGE)])
                for end in (item.trail[0], item.trail[-1])
            ]
        elif key not in boxes:
            boxes[key] = [box_of(item)]
    return boxes


class Markers:
    """Follows a table of objects, and works again only for the markers that have changed."""

    def __init__(self) -> None:
        self._objects = ObjectTable()
        self.items: dict[int, MapObject] = {}
        self.sites: list[Site] = []
        self.keys: list[int] = []
        self.boxes: Array = np.zeros((0, 2, 3))
        self._own_boxes: dict[int, list[Array]] = {}
        self._sketches: dict[frozenset[int], tuple[Sketch, ...]] = {}

    def follow(self, objects: ObjectTable) -> None:
        changes, self._objects = objects.changes_since(self._objects), objects
        changes = {key: item for key, item in changes.items() if key in self.items or _is_marker(item)}
        if not changes:
            return
        for key in changes.keys() & self.items.keys():
            del self.items[key], self._own_boxes[key]
        shown = {key: item for key, item in changes.items() if item and _is_marker(item) and not item.hidden}
        self.items |= shown
        self._own_boxes |= _boxes_of(shown)
        self.sites = [item for item in self.items.values() if isinstance(item, Site)]
        self.keys = [key for key, boxes in self._own_boxes.items() for _ in boxes]
        self.boxes = np.array([box for boxes in self._own_boxes.values() for box in boxes]).reshape(-1, 2, 3)
        self._sketches = {}

    def around(self, point: Vec) -> Array:
        """Which boxes hold a point. A marker that the camera is in would fill the view, and catch every click."""
        return np.asarray(np.maximum(self.boxes[:, 0] - point, point - self.boxes[:, 1]).max(axis=1) <= _CLOSE)

    def pick(self, ray: Ray) -> Pick | None:
        distances = box_distances(self.boxes, *ray)
        distances[self.around(ray[0])] = np.inf
        if not np.isfinite(distances).any():
            return None
        index = int(distances.argmin())
        return Pick(self.keys[index], float(distances[index]), point_along(ray, distances[index]), (0.0, 1.0, 0.0))

    def _solids(self, shown: dict[int, MapObject]) -> Iterator[Array]:
        points = (item for item in shown.values() if isinstance(item, Point))
        yield figures(
            (type(item).__name__.lower(), getattr(item, "team", ""), item.position, item.yaw) for item in points
        )
        yield from (_hoops(item) for item in self.items.values() if isinstance(item, Rings))
        ends = [
            end for item in shown.values() if isinstance(item, PinnedRoute) for end in (item.trail[0], item.trail[-1])
        ]
        yield shaded((lathe(_PIN_OUTLINE, 8) * _BADGE + np.reshape(ends, (-1, 1, 1, 3))).reshape(-1, 3, 3), _ROUTE)
        for kind, colour in _VOLUME_COLOURS.items():
            own = (key for key, item in shown.items() if isinstance(item, Brush) and type(item.effect) is kind)
            centres = np.array([self._own_boxes[key][0] for key in own]).reshape(-1, 2, 1, 1, 3).mean(axis=1)
            yield shaded((lathe(*_BADGES.get(kind, _PLAIN_BADGE)) * _BADGE + centres).reshape(-1, 3, 3), colour)

    def _lines(self) -> Iterator[Array]:
        for kind, colour in _VOLUME_COLOURS.items():
            volumes = [
                item.faces for item in self.items.values() if isinstance(item, Brush) and type(item.effect) is kind
            ]
            yield coloured(edges_of(solids_of(volumes)), (*colour[:3], 190))
        for item in self.items.values():
            if isinstance(item, Rings):
                yield coloured(polyline(np.array(item.centres)), (*EFFECT_COLOURS[RING][:3], 120))
            elif isinstance(item, PinnedRoute):
                yield coloured(polyline(np.add(item.trail, (0, 0.05, 0))), (*_ROUTE[:3], 200))
            elif isinstance(item, Site):
                colour, above = site_colour(getattr(item, "team", "")), np.array([0, 0.05, 0])
                yield coloured(polyline(circle(item.position + above, item.radius)), colour)
                if isinstance(linked := self.items.get(getattr(item, "settlement", 0)), Site):
                    yield coloured(np.array([[item.position, linked.position]]) + _LINK_LIFT, colour)

    def sketches(self, eye: Vec | None) -> tuple[Sketch, ...]:
        hidden = frozenset(self.keys[index] for index in (np.flatnonzero(self.around(eye)) if eye else ()))
        if hidden not in self._sketches:
            shown = {key: item for key, item in self.items.items() if key not in hidden}
            self._sketches = {key: sketches for key, sketches in self._sketches.items() if not key}
            self._sketches[hidden] = (
                Sketch(together(self._solids(shown)), lines=False, solid=True),
                Sketch(together(self._lines()), lines=True),
            )
        return self._sketches[hidden]
