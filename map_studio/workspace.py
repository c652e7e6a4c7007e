"""One view of the scene: its camera, what is under its pointer, and what it draws. It holds no Qt."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from compiler.picking import Pick, Ray, pick_surface, point_along
from compiler.pipeline import Preview
from engine.arrays import Array, Vec, as_vec
from engine.geometry.rays import box_distances
from engine.render.camera import Camera, Size, direction_of
from engine.render.frame import Frame
from engine.render.sketch import Sketch, coloured
from library.documents.bounds import bounds_of
from library.documents.objects import Bookmark, Brush, Group, Spawn
from library.terrain.land import land_of
from map_studio.flat_views import centred, grid_sketch
from map_studio.marks import Canvas
from map_studio.scene import Scene

_MIDDLE = (255, 120, 220, 220)
_WORK_LIGHT, _CONTOURS = 0.06, 1.0
_CLOSE_LOOK = 6.0
"""How far back the camera stands from a place, when there is room."""


class Workspace:
    def __init__(self, scene: Scene, camera: Camera | None = None) -> None:
        self.scene, self.map = scene, scene.map
        self.camera, self.size = camera or Camera(), (1280, 720)

    @property
    def is_flat(self) -> bool:
        return self.camera.span > 0

    @property
    def turning_axis(self) -> int:
        """The vertical or, in a flat view, the line of sight."""
        return int(np.abs(self.camera.axes[2]).argmax()) if self.is_flat else 1

    def ray(self, pixel: tuple[float, float]) -> Ray:
        return self.camera.ray(pixel, self.size)

    def canvas(self) -> Canvas:
        return Canvas(self.camera, self.size)

    def object_boxes(self) -> tuple[Array, Array]:
        """Boxes, and the id that each belongs to. A large mesh has several."""
        preview, markers = self.scene.latest_preview(), self.scene.markers
        boxes, keys = [markers.boxes], [np.array(markers.keys, np.int64)]
        if preview:
            boxes, keys = [*boxes, preview.layout.summary["box"]], [*keys, preview.layout.summary["owner"]]
        return np.concatenate(boxes), np.concatenate(keys)

    def surface_under(self, ray: Ray, preview: Preview | None = None) -> Pick | None:
        preview = preview or self.scene.latest_preview()
        found = pick_surface(preview, ray, self.scene.show_unseen) if preview else None
        return found if found and found.key in self.map.document.objects else None

    def _smallest_under(self, ray: Ray, only_selected: bool = False) -> Pick | None:
        """In a flat view everything shows through, so the smallest outline is the one that is meant."""
        (boxes, keys), forward = self.object_boxes(), self.camera.axes[2]
        distances = box_distances(boxes, *ray)
        crossed = np.flatnonzero(np.isfinite(distances))
        areas = np.where(np.abs(forward) > 0.5, 1.0, boxes[crossed, 1] - boxes[crossed, 0]).prod(axis=1)
        for index in crossed[np.lexsort((distances[crossed], areas))]:
            if self.scene.can_select(key := int(keys[index])) and (not only_selected or self._is_selected(key)):
                return Pick(key, float(distances[index]), point_along(ray, distances[index]), as_vec(-forward.round()))
        return None

    def pick(self, ray: Ray) -> Pick | None:
        """What a click would select."""
        if self.is_flat:
            return self._smallest_under(ray)
        picks = filter(None, (self.surface_under(ray), self.scene.markers.pick(ray)))
        nearest = min(picks, key=lambda found: found.distance, default=None)
        if nearest and (land := land_of(self.map.document)) and nearest.key == land.key:
            road, items = land.road_at(nearest.point), self.map.document.objects.of_the_land
            nearest = nearest._replace(key=next((key for key, item in items.items() if item is road), land.key))
        return nearest if nearest and self.scene.can_select(nearest.key) else None

    def pick_selected(self, ray: Ray) -> Pick | None:
        """The part of the selection that a drag would take hold of."""
        if self.is_flat:
            return self._smallest_under(ray, only_selected=True)
        found = self.pick(ray) if self.map.selection else None
        return found if found and self._is_selected(found.key) else None

    def _is_selected(self, key: int) -> bool:
        while key and key not in self.map.selection:
            key = self.map.document.objects[key].parent
        return bool(key)

    def place_under(self, ray: Ray, preview: Preview | None = None) -> Pick:
        """On a surface, or else on the ground plane, or else a little way ahead."""
        if self.is_flat:  # At the depth of the last selection.
            toward = -self.camera.axes[2].round()
            distance = float((ray[0] - self.scene.reference_box[0]) @ toward)
            return Pick(0, distance, point_along(ray, distance), as_vec(toward))
        if found := self.surface_under(ray, preview):
            return found
        distance = -ray[0][1] / ray[1][1] if ray[1][1] else -1.0
        distance = distance if 0 < distance < 60 * max(abs(ray[0][1]), 1) else 12.0
        return Pick(0, distance, point_along(ray, distance), (0.0, 1.0, 0.0))

    def _floor_under(self, ray: Ray, preview: Preview | None = None) -> Pick:
        """Like `place_under`, but the top view finds the surface that it looks down on."""
        from_above = self.is_flat and self.turning_axis == 1 and self.surface_under(ray, preview)
        return from_above or self.place_under(ray, preview)

    def grid_point_under(self, pixel: tuple[float, float]) -> Array:
        """On the surface, and on the grid as far as that allows."""
        return self._on_grid(self.place_under(self.ray(pixel)))

    def standing_point_under(self, pixel: tuple[float, float], snapped: bool = False) -> Array:
        place = self._floor_under(self.ray(pixel))
        return self._on_grid(place) if snapped else np.round(place.point, 3)

    def _on_grid(self, place: Pick) -> Array:
        return np.where(
            np.abs(place.normal) > 0.01, np.round(place.point, 3), self.scene.snapped(np.array(place.point))
        )

    def offset_to_seat(self, box: Array, pixel: tuple[float, float], preview: Preview | None = None) -> Array:
        """What moves a box against the surface under a pixel, by whole grid steps along that surface."""
        place = self._floor_under(self.ray(pixel), preview)
        axis = 1 if place.normal[1] > 0.5 else int(np.abs(place.normal).argmax())
        offset = self.scene.snapped(place.point - box.mean(axis=0))
        against = round(place.point[axis], 4) - box[int(place.normal[axis] < 0), axis]
        offset[axis] = against if place.key or not self.is_flat else 0.0
        below = as_vec(np.add(place.point, np.multiply(place.normal, 0.1))), (0.0, -1.0, 0.0)
        if axis != 1 and not self.is_flat and (floor := self.surface_under(below, preview)):
            offset[1] = max(offset[1], round(floor.point[1], 4) - box[0, 1])
        return offset

    def _symmetry_sketch(self) -> tuple[Sketch, ...]:
        """The mirror's line on the ground, or the axis of the turn."""
        if (symmetry := self.map.document.settings.symmetry) is None:
            return ()
        ways = {"turn": [(1, 0, 0), (0, 0, 1)], "mirror-x": [(0, 0, 200)], "mirror-z": [(200, 0, 0)]}[symmetry.kind]
        lines = np.array([(np.negative(way), way) for way in [*ways, (0, 30, 0)]]) + np.array(
            [symmetry.x, 0, symmetry.z]
        )
        return (Sketch(coloured(lines, _MIDDLE), lines=True, through_walls=True),)

    def frame(self, size: Size, extras: Iterable[Sketch] = ()) -> Frame:
        scene, preview = self.scene, self.scene.latest_preview()
        wireframe = scene.wireframe if scene.show_edges or self.is_flat else scene.locked_wireframe
        sketches = (
            *wireframe.sketches(self.map.document.objects),
            *extras,
            *self._symmetry_sketch(),
            *scene.markers.sketches(None if self.is_flat else self.camera.position),
            *scene.sketches(),
        )
        if self.is_flat:
            grid = [grid_sketch(self.camera, self.size, scene.grid)] if scene.show_grid else []
            ground = preview.scenery if preview and preview.scenery.ground and self.turning_axis == 1 else None
            return self._with_guides(Frame(self.camera, size, ground, (*grid, *sketches)))
        scenery = preview.scenery if preview else None
        grid_pitch = scene.grid * scene.show_grid
        frame = Frame(
            self.camera,
            size,
            scenery,
            sketches,
            grid_pitch,
            scene.show_unseen,
            work_light=_WORK_LIGHT,
            show_texels=scene.show_texels,
        )
        return self._with_guides(frame)

    def _with_guides(self, frame: Frame) -> Frame:
        options, steepest = self.scene.terrain, self.map.document.settings.profile.steepest_slope
        return replace(
            frame,
            contours=_CONTOURS * options.contours,
            steepest=steepest * options.slopes,
            hurried=self.map.is_dragging,
        )

    def look_at_start(self) -> None:
        """From the map's first bookmark, or its first spawn, or outside."""
        items = [] if self.is_flat else sorted(self.scene.markers.items.items())
        if bookmark := next((item for _, item in items if isinstance(item, Bookmark)), None):
            self.look_through(bookmark)
        elif spawn := next((item for _, item in items if isinstance(item, Spawn)), None):
            self.camera = Camera(
                as_vec(np.add(spawn.position, (0, self.map.document.settings.profile.eye_height, 0))), spawn.yaw, -5
            )
        else:
            self.camera = self.camera if self.is_flat else Camera(yaw=30, pitch=-32)
            self.look_at_everything()

    def look_through(self, bookmark: Bookmark) -> None:
        self.camera = Camera(bookmark.position, bookmark.yaw, bookmark.pitch)

    def look_at_everything(self) -> None:
        """But for unseen volumes, which may be far larger than the map."""
        objects = self.map.document.objects.items()
        self.look_at_objects(
            key
            for key, item in objects
            if not (type(item) is Group or (type(item) is Brush and item.effect and not item.seen))
        )

    def look_at_objects(self, keys: Iterable[int]) -> None:
        if (box := bounds_of(self.map.document, keys)) is not None:
            self.look_at_box(box)

    def look_at_box(self, box: Array) -> None:
        if self.is_flat:
            wide, tall = np.abs(self.camera.axes[:2]) @ (box[1] - box[0])
            self.camera = centred(
                self.camera,
                box.mean(axis=0),
                max(1.25 * float(tall), 1.25 * float(wide) * self.size[1] / self.size[0], 8.0),
            )
        elif np.linalg.norm(box[1] - box[0]) < _CLOSE_LOOK:
            self.look_at_place(as_vec(box.mean(axis=0)))
        else:
            self.camera = self.camera.framing(box, self.size)

    def look_at_place(self, point: Vec) -> None:
        """From a side that no wall hides, turning as little as that allows."""
        if self.is_flat:
            self.camera = centred(self.camera, np.array(point), self.camera.span)
            return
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
