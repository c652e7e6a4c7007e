"""The state of Map Studio's view: its camera and its options, over the shared document. It holds no Qt."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from compiler.pipeline import Preview
from engine.arrays import Array, Vec, as_vec
from engine.render.camera import Camera, Size, direction_of
from engine.render.frame import Frame
from engine.render.sketch import Sketch
from library.documents.bounds import bounds_of
from library.documents.objects import Bookmark, Spawn
from library.project.open_map import OpenMap
from map_studio.edits import DEFAULT_ROLE
from map_studio.markers import Markers
from map_studio.outline import selection_outline
from map_studio.picking import Pick, Ray, pick_marker, pick_surface, point_along

GRID_SIZES = tuple(2.0**power for power in range(-5, 4))
_CLOSE_LOOK = 6.0
"""How far back the camera stands from a place, when there is room."""


class Workspace:
    def __init__(self, open_map: OpenMap, latest_preview: Callable[[], Preview | None]) -> None:
        self.map, self._latest_preview = open_map, latest_preview
        self.camera, self.size = Camera(), (1280, 720)
        self.grid, self.show_grid, self.show_unseen = 0.5, True, False
        self.role = DEFAULT_ROLE
        """What new brushes are made of."""
        self._markers = Markers()
        self._outline: tuple[object, tuple[Sketch, ...]] = (None, ())

    @property
    def markers(self) -> Markers:
        self._markers.follow(self.map.document.objects)
        return self._markers

    def ray(self, pixel: tuple[float, float]) -> Ray:
        return self.camera.ray(pixel, self.size)

    def surface_under(self, ray: Ray) -> Pick | None:
        preview = self._latest_preview()
        found = pick_surface(preview, ray, self.show_unseen) if preview else None
        return found if found and found.key in self.map.document.objects else None

    def pick(self, ray: Ray) -> Pick | None:
        picks = filter(None, (self.surface_under(ray), pick_marker(self.markers, ray)))
        return min(picks, key=lambda found: found.distance, default=None)

    def place_under(self, ray: Ray) -> Pick:
        """On a surface, or else on the ground plane, or else a little way ahead."""
        if found := self.surface_under(ray):
            return found
        distance = -ray[0][1] / ray[1][1] if ray[1][1] else -1.0
        distance = distance if 0 < distance < 60 * max(abs(ray[0][1]), 1) else 12.0
        return Pick(0, distance, point_along(ray, distance), (0.0, 1.0, 0.0))

    def snapped(self, values: Array) -> Array:
        return np.round(values / self.grid) * self.grid

    def frame(self, size: Size, extras: Iterable[Sketch] = ()) -> Frame:
        preview, shown = self._latest_preview(), (self.map.document, self.map.selection)
        if self._outline[0] != shown:
            self._outline = shown, selection_outline(*shown)
        sketches = (self.markers.sketch(self.camera.position), *extras, *self._outline[1])
        return Frame(
            self.camera,
            size,
            preview.scenery if preview else None,
            sketches,
            self.grid * self.show_grid,
            self.show_unseen,
        )

    def look_at_start(self) -> None:
        """From the map's first bookmark, or its first spawn, or outside."""
        items = sorted(self.markers.items.items())
        if bookmark := next((item for _, item in items if isinstance(item, Bookmark)), None):
            self.camera = Camera(bookmark.position, bookmark.yaw, bookmark.pitch)
        elif spawn := next((item for _, item in items if isinstance(item, Spawn)), None):
            self.camera = Camera(
                as_vec(np.add(spawn.position, (0, self.map.document.settings.profile.eye_height, 0))), spawn.yaw, -5
            )
        else:
            self.camera = Camera(yaw=30, pitch=-32)
            self.look_at_objects(self.map.document.objects)

    def look_at_objects(self, keys: Iterable[int]) -> None:
        box = bounds_of(self.map.document, keys)
        if box is not None and np.linalg.norm(box[1] - box[0]) < _CLOSE_LOOK:
            self.look_at_place(as_vec(box.mean(axis=0)))
        elif box is not None:
            self.camera = self.camera.framing(box, self.size)

    def look_at_place(self, point: Vec) -> None:
        """From a side that no wall hides, turning as little as that allows."""
        views = [
            (self.camera.yaw + turn, pitch)
            for pitch in (-22, -4, -55)
            for turn in (0, 45, -45, 90, -90, 135, -135, 180)
        ]

        def room(view: tuple[float, float]) -> float:
            found = self.surface_under((point, as_vec(-direction_of(*view))))
            return min(found.distance - 0.3, _CLOSE_LOOK) if found else _CLOSE_LOOK

        yaw, pitch = best = max(views, key=room)
        position = as_vec(point - direction_of(yaw, pitch) * max(room(best), 1.0))
        self.camera = replace(self.camera, position=position, yaw=yaw % 360, pitch=pitch)
