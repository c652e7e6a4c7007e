"""The terrain's brushes, and laying paths and skyways."""

import math
import time
from functools import partial

import numpy as np

from engine.arrays import Array, Vec, as_vec
from engine.errors import StudioError
from engine.render.sketch import circle, polyline
from library.documents.objects import AnyPath, Bridge, River
from library.terrain.curves import curve_through, distances_along, rights_of
from library.terrain.land import Land, land_of, required_land
from map_studio import edits
from map_studio.marks import HANDLE, PLAIN, Canvas
from map_studio.scene import Operation, Scene
from map_studio.terrain import paths, sculpting, skyways
from map_studio.tools.editing import Edit
from map_studio.tools.gesture import Gesture, Handle, Pointer
from map_studio.workspace import Workspace

_DABS_TO_A_RADIUS, _MOST_DABS, _DWELL_SECONDS = 4, 6, 0.06
_ON_THE_GROUND = 4.0
_BRUSH_HINTS = {
    "raise": "Drag raises the ground  ·  Ctrl lowers  ·  Shift smooths",
    "lower": "Drag lowers the ground  ·  Ctrl raises  ·  Shift smooths",
    "flatten": "Drag levels the ground to the height where it starts  ·  Shift smooths",
    "ramp": "Drag from one end of a ramp to the other",
    "hole": "Drag cuts a hole  ·  Ctrl fills it",
    "paint": "Drag paints the cover  ·  Ctrl rubs out",
    "scatter": "Drag sows the scatter  ·  Ctrl clears it",
}
_STROKE_LABELS = {
    "raise": ["Raise the ground", "Lower the ground"],
    "lower": ["Lower the ground", "Raise the ground"],
    "paint": ["Paint the ground", "Rub out paint"],
    "scatter": ["Sow", "Clear plants"],
    "hole": ["Cut holes", "Fill holes"],
}


def hint_of(scene: Scene) -> str:
    options = scene.terrain
    if scene.tool == "skyway":
        return f"Click where the skyway {'ends' if options.points else 'starts'}"
    if scene.tool == "terrain":
        usual = _BRUSH_HINTS.get(options.brush, f"Drag to {options.brush}  ·  Shift smooths")
        return (
            f"{usual}  ·  Ctrl+wheel sets the size"
            if land_of(scene.map.document)
            else "Make a terrain first, in the Terrain dock"
        )
    if options.points:
        return "Click the next point  ·  Enter or a double click lays it  ·  Ctrl+Z takes a point back"
    editing = "  ·  drag a point, Alt for height  ·  Ctrl+click adds one, Shift+click removes one" * bool(
        scene.handles()[0]
    )
    return f"Click the first point of a {options.path_kind}{editing}"


def ground_under(workspace: Workspace, pointer: Pointer, land: Land | None = None) -> Vec | None:
    """Through whatever stands on it, and over its holes."""
    land = land or land_of(workspace.map.document)
    return land.met_by(*workspace.ray(pointer.pixel)) if land else None


class Stroke(Gesture):
    """It aims at the ground as it was, so the brush does not creep toward the camera as that rises."""

    repeats = True

    def __init__(self, workspace: Workspace, pointer: Pointer) -> None:
        super().__init__(workspace)
        self._options, self._before = workspace.scene.terrain, workspace.map.document
        self._land, self._document, self._shown = required_land(self._before), self._before, self._before
        if self._land.terrain.hidden:
            raise StudioError("the terrain is hidden")
        self._is_inverted = pointer.ctrl
        self._start = self._last = ground_under(workspace, pointer, self._land)
        self._dabbed, self._refusal = 0.0, ""
        self.status = f"{self._options.brush.capitalize()}  ·  Esc cancels"
        self.drag(pointer)

    def _dab_to(self, place: Vec, pointer: Pointer) -> None:
        start, last = self._start or place, self._last or place
        if self._options.brush == "ramp" and not pointer.shift:
            if place != last:
                self._document, self._last = sculpting.ramp(self._before, self._options.tip, start, place), place
                self.readout = (
                    f"{math.degrees(math.atan2(abs(place[1] - start[1]), math.dist(place[::2], start[::2]))):.0f}°"
                )
            return
        strides = int(math.dist(place[::2], last[::2]) * _DABS_TO_A_RADIUS / self._options.tip.radius)
        if strides or time.monotonic() > self._dabbed + _DWELL_SECONDS:
            for x, _, z in np.linspace(last, place, min(max(strides, 1), _MOST_DABS) + 1)[1:].tolist():
                self._document = self._options.dabbed(self._document, (x, z), start[1], pointer.ctrl, pointer.shift)
            self._last, self._dabbed = place, time.monotonic()

    def drag(self, pointer: Pointer) -> None:
        self.place = ground_under(self.workspace, pointer, self._land)
        self._start = self._start or self.place
        preview, open_map = self.workspace.scene.latest_preview(), self.workspace.map
        try:
            if self.place:
                self._dab_to(self.place, pointer)
            # A picture is dropped if the map has moved on by the time it is ready, so the map waits for each.
            if self._document is not self._shown and (
                not open_map.is_dragging or (preview and preview.layout.document is open_map.document)
            ):
                open_map.show_draft(self._document)
                self._shown = self._document
        except StudioError as error:
            self._document, self._refusal, self.status = self._shown, str(error), f"No further: {error}"

    def finish(self) -> None:
        if self._refusal and self._document is self._before:
            raise StudioError(self._refusal)
        labels = _STROKE_LABELS.get(self._options.brush, [f"{self._options.brush.capitalize()} the ground"] * 2)
        self.workspace.map.edit(labels[self._is_inverted], self._document)

    def cancel(self) -> None:
        self.workspace.map.show_draft(None)


class MovePoint(Edit):
    """Over the ground if it is on it, and otherwise level. With Alt, up and down."""

    label = "Move point"

    def __init__(self, workspace: Workspace, corners: Array, pointer: Pointer) -> None:
        super().__init__(workspace)
        self._corners, self._handle = corners, Handle(workspace, as_vec(corners[0]), pointer)
        self._land = land_of(edits.delete(self.before, self.keys))

    def amount(self, pointer: Pointer) -> Array:
        offset = self._handle.follow(pointer).round(2)
        if self._land and not any(
            isinstance(item, Bridge | River) for item in self.before.objects.some(self.keys).values()
        ):
            here, there = self._land.height_at(self._corners[0, ::2] + [(0, 0), offset[::2]])
            offset[1] += round(there - here, 2) * (abs(self._corners[0, 1] - here) < _ON_THE_GROUND)
        return offset

    def operation(self, amount: Array) -> Operation:
        self.status = "Alt moves up and down  ·  Esc cancels"
        return partial(edits.move_controls, places=self._corners, offset=as_vec(amount))


def place_for_path(workspace: Workspace, pointer: Pointer) -> Vec:
    is_on_ground = workspace.scene.tool == "path" and workspace.scene.terrain.path_kind in ("road", "river")
    return as_vec(
        np.round(
            (is_on_ground and ground_under(workspace, pointer)) or workspace.standing_point_under(pointer.pixel), 2
        )
    )


def click(workspace: Workspace, pointer: Pointer) -> None:
    scene, place = workspace.scene, place_for_path(workspace, pointer)
    points, document = scene.terrain.points, workspace.map.document
    if scene.tool == "path" and not points and (pointer.ctrl or pointer.shift):
        change = paths.insert_point if pointer.ctrl else paths.remove_point
        workspace.map.edit(
            "Add point" if pointer.ctrl else "Remove point", change(document, workspace.map.selection, place)
        )
    elif not points or math.dist(points[-1][::2], place[::2]) > 0.25:
        points.append(place)
    if scene.tool == "skyway" and len(points) == 2:
        ends, preview, points[:] = tuple(points), scene.latest_preview(), []
        work = partial(skyways.lay_skyway, document, ends[0], ends[1], preview.layout if preview else None)
        workspace.map.edit("Lay skyway", *scene.wait_for("Flying the skyway", work))


def lay_path(scene: Scene) -> None:
    if len(points := tuple(scene.terrain.points)) < 2:
        raise StudioError("a path needs two points")
    kind, scene.terrain.points = paths.KINDS[scene.terrain.path_kind], []
    path: AnyPath = kind(paths.downhill(points) if kind is River else points)
    scene.map.edit(f"Lay {scene.terrain.path_kind}", *paths.lay(scene.map.document, path))


class DragPath(Gesture):
    """A drag stands for two clicks, and lays it if they are its first."""

    def __init__(self, workspace: Workspace, pointer: Pointer) -> None:
        super().__init__(workspace)
        self._is_whole, self._pointer = not workspace.scene.terrain.points, pointer
        if self._is_whole:
            click(workspace, Pointer(pointer.pixel))

    def drag(self, pointer: Pointer) -> None:
        self._pointer, self.place = pointer, place_for_path(self.workspace, pointer)

    def finish(self) -> None:
        click(self.workspace, Pointer(self._pointer.pixel))
        if self._is_whole and self.workspace.scene.tool == "path" and len(self.workspace.scene.terrain.points) > 1:
            lay_path(self.workspace.scene)

    def cancel(self) -> None:
        self.workspace.scene.terrain.points.clear()


def _draw_brush(scene: Scene, place: Vec, canvas: Canvas) -> None:
    if not (land := land_of(scene.map.document)):
        return
    tip, middle = scene.terrain.tip, land.on_ground(place[::2])
    rings = land.on_ground(
        [circle(place, radius, sides=48)[:, ::2] for radius in (tip.radius, tip.radius * (1 - tip.falloff))], 0.05
    )
    canvas.lines(polyline(rings[0]), (20, 22, 28, 150), 4)
    canvas.lines(polyline(rings[0]), HANDLE, 2)
    if scene.terrain.brush != "hole":
        canvas.lines(polyline(rings[1]), (*PLAIN[:3], 190), 1.2)
        canvas.lines([middle, middle + (0, tip.strength * tip.radius / 2, 0)], HANDLE, 2.5)
    canvas.knobs(middle, PLAIN, 2.5)


def draw_landscaping(scene: Scene, place: Vec | None, canvas: Canvas) -> None:
    """`place` is what the pointer is on."""
    points = tuple(dict.fromkeys([*scene.terrain.points, *([place] if place else [])]))
    if scene.tool == "terrain" and place:
        _draw_brush(scene, place, canvas)
    elif scene.terrain.points and len(points) > 1:
        is_straight = scene.tool == "skyway" or scene.terrain.path_kind == "wall"
        curve = np.array(points) if is_straight else curve_through(points, 4.0)
        half = 0 if scene.tool == "skyway" else paths.KINDS[scene.terrain.path_kind](points).width / 2
        for side in (-half, half):
            canvas.lines(polyline(curve + rights_of(curve) * side), HANDLE)
        slope = math.degrees(
            math.atan2(abs(points[-1][1] - points[-2][1]), math.dist(points[-1][::2], points[-2][::2]))
        )
        canvas.label(points[-1], f"{distances_along(curve)[-1]:,.0f} m, {slope:.0f}°", lift=20)
    if scene.tool != "terrain" and points:
        canvas.knobs(points, PLAIN, 4.5)
