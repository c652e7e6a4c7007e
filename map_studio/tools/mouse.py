"""Decides what a press means: a click, or which drag."""

import math

from map_studio.picking import Pick
from map_studio.tools.editing import DrawBox, MoveSelection
from map_studio.tools.gesture import Button, Gesture, Pointer
from map_studio.tools.viewing import Look, Orbit, Pan
from map_studio.workspace import Workspace

_DRAG_PIXELS = 4
_CAMERA_HINT = "Right-drag looks  ·  WASD flies  ·  Alt+right-drag orbits  ·  G walks"


class Mouse:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._pressed: tuple[Button, Pointer] | None = None
        self.gesture: Gesture | None = None

    def _is_selected(self, pick: Pick | None) -> bool:
        key, open_map = pick.key if pick else 0, self._workspace.map
        while key and key not in open_map.selection:
            key = open_map.document.objects[key].parent
        return bool(key)

    def hint(self, pointer: Pointer) -> str:
        """What the mouse is doing, or would do here."""
        if self.gesture:
            return (
                self.gesture.status
                or "WASD flies  ·  Q and X rise and sink  ·  Shift hurries  ·  the wheel sets the speed"
            )
        if self._workspace.map.selection and self._is_selected(
            self._workspace.pick(self._workspace.ray(pointer.pixel))
        ):
            return f"Drag moves, Alt for height  ·  Delete removes  ·  {_CAMERA_HINT}"
        return f"Click selects, Ctrl adds  ·  Drag draws a box  ·  {_CAMERA_HINT}"

    def press(self, button: Button, pointer: Pointer) -> None:
        if self._pressed:
            return
        self._pressed = button, pointer
        if button == "right":
            self.gesture = Orbit(self._workspace, pointer) if pointer.alt or pointer.ctrl else Look(self._workspace)
        elif button == "middle":
            self.gesture = Pan(self._workspace, pointer)

    def move(self, pointer: Pointer) -> None:
        if self._pressed and not self.gesture and math.dist(pointer.pixel, self._pressed[1].pixel) >= _DRAG_PIXELS:
            start = self._pressed[1]
            pick = self._workspace.pick(ray := self._workspace.ray(start.pixel))
            if pick and self._is_selected(pick):
                self.gesture = MoveSelection(self._workspace, pick, start)
            else:
                self.gesture = DrawBox(self._workspace, self._workspace.place_under(ray), start)
        if self.gesture:
            self.gesture.drag(pointer)

    def release(self, button: Button) -> None:
        if not self._pressed or self._pressed[0] != button:
            return
        pointer, gesture = self._pressed[1], self.gesture
        self._pressed = self.gesture = None
        if gesture:
            gesture.finish()
            return
        pick, open_map = self._workspace.pick(self._workspace.ray(pointer.pixel)), self._workspace.map
        picked = {pick.key} if pick else set()
        open_map.select(open_map.selection ^ picked if pointer.ctrl else picked)

    def cancel(self) -> bool:
        """Takes back the drag in progress, and says whether there was one."""
        gesture, self._pressed, self.gesture = self.gesture, None, None
        if gesture:
            gesture.cancel()
        return gesture is not None
