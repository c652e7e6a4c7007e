"""Decides what a press means: a click, or which drag."""

import math

import numpy as np

from library.documents.objects import Group
from library.terrain.land import land_of
from map_studio import surfaces
from map_studio.gizmos import grip_under
from map_studio.marks import PLAIN, Canvas, Label
from map_studio.tools import landscaping
from map_studio.tools.aiming import Aim, LayRings
from map_studio.tools.editing import Draw
from map_studio.tools.gesture import Button, Gesture, Pointer
from map_studio.tools.highlights import Hover, draw_marks, hover_at
from map_studio.tools.measuring import AimGauge, Measure
from map_studio.tools.painting import Paint, face_of
from map_studio.tools.reshaping import MoveCorners, PlaceClip, PushFace, face_under, handle_under
from map_studio.tools.routing import DrawRoute, floor_under
from map_studio.tools.selecting import Marquee
from map_studio.tools.transforming import Move, Rotate, Stretch
from map_studio.tools.viewing import Look, Orbit, Pan
from map_studio.workspace import Workspace

_DRAG_PIXELS = 4
_LAND_TOOLS = ("terrain", "path", "skyway")
_SELECTION_HINTS = {
    "clip": "Drag a line across the selection  ·  green is kept, and Ctrl+Enter changes side  ·  Enter cuts",
    "aim": "Drag to where the selected pad or teleporter should lead",
    "rotate": "Drag a ring to turn about its axis, or anywhere else to turn about the vertical",
    "scale": "Drag a coloured handle to stretch, or a corner to scale  ·  Ctrl keeps the middle in place",
    **dict.fromkeys(("vertex", "edge", "face"), "Drag a yellow handle, Alt for height"),
}
"""For the tools that work on the selection."""
_OTHER_HINTS = {
    "paint": "Click or drag to paint {role}  ·  Shift paints whole objects  ·  Ctrl+click picks a role",
    "ruler": "Drag between two places",
    "gauge": "Drag from a take-off to aim the arcs and leave them there  ·  a click takes them away",
    "route": "Click a start and then an end, or drag  ·  drag an end to move it",
    "reach": "Click where to measure reach from  ·  Shift+F8 hides the colours",
    "rings": "Drag from where a chain of rings starts to where it ends",
}


class Mouse:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._scene = workspace, workspace.scene
        self._pressed: tuple[Button, Pointer] | None = None
        self._pointer: Pointer | None = None
        self._hover: tuple[object, Hover] = None, Hover()
        self.gesture: Gesture | None = None

    @property
    def hover(self) -> Hover:
        workspace, pointer = self._workspace, self._pointer
        if pointer is None or self.gesture or workspace.map.is_dragging:
            return Hover()
        state = pointer, workspace.camera, workspace.map.history.current, self._scene.tool, self._scene.latest_preview()
        if self._hover[0] != state:
            self._hover = state, hover_at(workspace, pointer)
        return self._hover[1]

    def draw(self, canvas: Canvas) -> None:
        draw_marks(self._workspace, self.hover, self.gesture, canvas)
        if self.gesture and self.gesture.readout and self._pointer:
            canvas.marks.append(Label(np.add(self._pointer.pixel, (0, -26)), PLAIN, self.gesture.readout))

    def hint(self, pointer: Pointer) -> str:
        """What the mouse is doing, or would do here."""
        workspace, scene = self._workspace, self._scene
        if self.gesture:
            return self.gesture.status
        if scene.tool in _LAND_TOOLS:
            return f"{landscaping.hint_of(scene)}  ·  Esc leaves the tool"
        if scene.tool in _OTHER_HINTS:
            return _OTHER_HINTS[scene.tool].format(role=scene.role) + "  ·  Esc leaves the tool"
        if scene.tool != "select":
            doing = _SELECTION_HINTS[scene.tool] if workspace.map.selection else "Click something to work on"
            return f"{doing}  ·  Esc leaves the tool"
        if grip := self.hover.grip:
            return f"Drag moves along {'XYZ'[grip.axis]}  ·  Ctrl copies"
        if scene.faces:
            return "Ctrl+Shift+click adds a face  ·  Alt+click wraps this surface onto another  ·  arrows slide it"
        if workspace.pick_selected(workspace.ray(pointer.pixel)):
            return "Drag moves, Alt for height, Ctrl copies  ·  Shift+drag pushes a face, Ctrl+Shift extrudes"
        camera = "Right-drag pans" if workspace.is_flat else f"Right-drag looks  ·  {scene.fly_keys} flies"
        selecting = "Shift+drag selects an area" if workspace.is_flat else "Shift+click selects a face"
        return f"Click selects  ·  Drag draws: {scene.shape.kind}  ·  {selecting}  ·  {camera}"

    def press(self, button: Button, pointer: Pointer) -> None:
        if self._pressed:
            return
        self._pressed = button, pointer
        if button == "middle" or (button == "right" and self._workspace.is_flat):
            self.gesture = Pan(self._workspace, pointer)
        elif button == "right":
            self.gesture = Orbit(self._workspace, pointer) if pointer.alt or pointer.ctrl else Look(self._workspace)
        elif self._scene.tool == "paint" and not (pointer.ctrl or self._workspace.is_flat):
            self.gesture = Paint(self._workspace, pointer)
        elif self._scene.tool == "terrain" and land_of(self._workspace.map.document):
            self.gesture = landscaping.Stroke(self._workspace, pointer)

    def _drag_from(self, start: Pointer) -> Gesture:
        workspace, tool, ray = self._workspace, self._scene.tool, self._workspace.ray(start.pixel)
        if tool == "path" and (corners := handle_under(workspace, start)) is not None:
            return landscaping.MovePoint(workspace, corners, start)
        if tool in _LAND_TOOLS:
            return Gesture(workspace) if tool == "terrain" else landscaping.DragPath(workspace, start)
        if tool in _OTHER_HINTS:
            kind = {"ruler": Measure, "gauge": AimGauge, "rings": LayRings, "route": DrawRoute}.get(tool)
            return kind(workspace, start) if kind else Gesture(workspace)
        if tool != "select" and workspace.map.selection:
            return self._tool_drag(start)
        if start.shift or tool != "select":
            face = face_under(workspace, start)
            return PushFace(workspace, face, start) if face else Marquee(workspace, start)
        held = grip_under(self._scene, workspace.canvas(), start.pixel) or workspace.pick_selected(ray)
        return Move(workspace, held, start) if held else Draw(workspace, workspace.place_under(ray), start)

    def _tool_drag(self, start: Pointer) -> Gesture:
        workspace, grip = self._workspace, grip_under(self._scene, self._workspace.canvas(), start.pixel)
        match self._scene.tool:
            case "aim":
                return Aim(workspace)
            case "clip":
                return PlaceClip(workspace, start)
            case "rotate":
                return Rotate(workspace, grip, start)
            case "scale":
                return Stretch(workspace, grip, start) if grip else Gesture(workspace)
        corners = handle_under(workspace, start)
        return Gesture(workspace) if corners is None else MoveCorners(workspace, corners, start)

    def move(self, pointer: Pointer | None) -> None:
        """None says that the pointer has left the view, or is to be ignored until it next moves."""
        self._pointer = pointer
        if (
            pointer
            and self._pressed
            and not self.gesture
            and math.dist(pointer.pixel, self._pressed[1].pixel) >= _DRAG_PIXELS
        ):
            self.gesture = self._drag_from(self._pressed[1])
        if pointer and self.gesture:
            self.gesture.drag(pointer)

    def _click(self, pointer: Pointer) -> None:
        scene, open_map = self._scene, self._workspace.map
        pick = self._workspace.pick(self._workspace.ray(pointer.pixel))
        face, keys = face_of(open_map.document, pick), {pick.key} if pick else set()
        if scene.tool == "paint":
            scene.pick_role(self._workspace.surface_under(self._workspace.ray(pointer.pixel)))
        elif scene.tool in ("path", "skyway"):
            landscaping.click(self._workspace, pointer)
        elif scene.tool == "route":
            scene.routes.click(floor_under(self._workspace, pointer))
        elif scene.tool == "reach":
            scene.routes.show_reach(True, floor_under(self._workspace, pointer))
        elif scene.tool in _OTHER_HINTS:
            scene.put_away(scene.tool)
        elif face and pointer.alt and scene.faces:
            open_map.edit("Wrap surface", surfaces.copy_surface(open_map.document, scene.faces[-1], [face]))
            scene.select_faces([face])
        elif face and pointer.shift:
            others = [own for own in scene.faces if own != face and pointer.ctrl]
            scene.select_faces(others if pointer.ctrl and face in scene.faces else [*others, face])
        else:
            scene.select_faces(())
            open_map.select(open_map.selection ^ keys if pointer.ctrl else keys)

    def release(self, button: Button, clicks: bool = True) -> None:
        """The second half of a double click is not a click."""
        if not self._pressed or self._pressed[0] != button:
            return
        pointer, gesture = self._pressed[1], self.gesture
        self._pressed = self.gesture = None
        if gesture:
            gesture.finish()
        elif clicks:
            self._click(pointer)

    def double_click(self, pointer: Pointer) -> None:
        """Selects the group that the object is in or, with Shift, all of its faces."""
        open_map, pick = self._workspace.map, self._workspace.pick(self._workspace.ray(pointer.pixel))
        if self._scene.tool == "path" and len(self._scene.terrain.points) > 1:
            landscaping.lay_path(self._scene)
        if pick is None or self._scene.tool in (*_OTHER_HINTS, *_LAND_TOOLS):
            return
        if pointer.shift and (face := face_of(open_map.document, pick)):
            kept = self._scene.faces if pointer.ctrl else ()
            self._scene.select_faces([*kept, face, *surfaces.faces_of(open_map.document, [pick.key])])
            return
        parent = open_map.document.objects[pick.key].parent
        key = (
            parent
            if isinstance(holder := open_map.document.objects.get(parent), Group) and not holder.layer
            else pick.key
        )
        open_map.select({key, *(open_map.selection if pointer.ctrl else ())})

    def cancel(self) -> bool:
        """Takes back the drag in progress, and says whether there was one."""
        gesture, self._pressed, self.gesture = self.gesture, None, None
        if gesture:
            gesture.cancel()
        return gesture is not None
