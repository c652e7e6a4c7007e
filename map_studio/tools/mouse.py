"""Decides what a press means: a click, or which drag."""

import math

from library.documents.objects import Group
from map_studio.tools.aiming import Aim
from map_studio.tools.editing import Draw, Move, Rotate
from map_studio.tools.gesture import Button, Gesture, Pointer
from map_studio.tools.reshaping import MoveCorners, PlaceClip, PushFace, face_under, handle_under
from map_studio.tools.selecting import Marquee
from map_studio.tools.viewing import Look, Orbit, Pan
from map_studio.workspace import Workspace

_DRAG_PIXELS = 4
_TOOL_HINTS = {
    "clip": "Drag a line across the selection  ·  green is kept, and Ctrl+Enter changes side  ·  Enter cuts",
    "aim": "Drag to where the selected pad or teleporter should lead",
    "rotate": "Drag around the selection to turn it",
    **dict.fromkeys(("vertex", "edge", "face"), "Drag a yellow handle, Alt for height"),
}


class Mouse:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._scene = workspace, workspace.scene
        self._pressed: tuple[Button, Pointer] | None = None
        self.gesture: Gesture | None = None

    def hint(self, pointer: Pointer) -> str:
        """What the mouse is doing, or would do here."""
        workspace = self._workspace
        if self.gesture:
            return self.gesture.status
        if self._scene.tool != "select":
            doing = _TOOL_HINTS[self._scene.tool] if workspace.map.selection else "Click a brush to work on"
            return f"{doing}  ·  Esc leaves the tool"
        if workspace.pick_selected(workspace.ray(pointer.pixel)):
            return "Drag moves, Alt for height, Ctrl copies  ·  Shift+drag pushes a face, Ctrl+Shift extrudes"
        camera = "Right-drag pans" if workspace.is_flat else "Right-drag looks  ·  WASD flies  ·  G walks"
        return f"Click selects  ·  Drag draws: {self._scene.shape.kind}  ·  Shift+drag selects an area  ·  {camera}"

    def press(self, button: Button, pointer: Pointer) -> None:
        if self._pressed:
            return
        self._pressed = button, pointer
        if button == "middle" or (button == "right" and self._workspace.is_flat):
            self.gesture = Pan(self._workspace, pointer)
        elif button == "right":
            self.gesture = Orbit(self._workspace, pointer) if pointer.alt or pointer.ctrl else Look(self._workspace)

    def _drag_from(self, start: Pointer) -> Gesture:
        workspace, tool, ray = self._workspace, self._scene.tool, self._workspace.ray(start.pixel)
        if tool != "select" and workspace.map.selection:
            if tool == "aim":
                return Aim(workspace)
            if tool in ("clip", "rotate"):
                return PlaceClip(workspace, start) if tool == "clip" else Rotate(workspace, start)
            corners = handle_under(workspace, start)
            return Gesture(workspace) if corners is None else MoveCorners(workspace, corners, start)
        if start.shift or tool != "select":
            face = face_under(workspace, start)
            return PushFace(workspace, face, start) if face else Marquee(workspace, start)
        held = workspace.pick_selected(ray)
        return Move(workspace, held, start) if held else Draw(workspace, workspace.place_under(ray), start)

    def move(self, pointer: Pointer) -> None:
        if self._pressed and not self.gesture and math.dist(pointer.pixel, self._pressed[1].pixel) >= _DRAG_PIXELS:
            self.gesture = self._drag_from(self._pressed[1])
        if self.gesture:
            self.gesture.drag(pointer)

    def _clicked(self, pointer: Pointer, whole_group: bool) -> set[int]:
        pick, objects = self._workspace.pick(self._workspace.ray(pointer.pixel)), self._workspace.map.document.objects
        if pick is None:
            return set()
        holder = objects.get(objects[pick.key].parent)
        return {
            objects[pick.key].parent if whole_group and isinstance(holder, Group) and not holder.layer else pick.key
        }

    def release(self, button: Button) -> None:
        if not self._pressed or self._pressed[0] != button:
            return
        pointer, gesture, open_map = self._pressed[1], self.gesture, self._workspace.map
        self._pressed = self.gesture = None
        if gesture:
            gesture.finish()
        else:
            open_map.select(
                open_map.selection ^ self._clicked(pointer, False) if pointer.ctrl else self._clicked(pointer, False)
            )

    def double_click(self, pointer: Pointer) -> None:
        """Selects the group that the object is in."""
        open_map = self._workspace.map
        open_map.select(self._clicked(pointer, True) | (open_map.selection if pointer.ctrl else set()))

    def cancel(self) -> bool:
        """Takes back the drag in progress, and says whether there was one."""
        gesture, self._pressed, self.gesture = self.gesture, None, None
        if gesture:
            gesture.cancel()
        return gesture is not None
