"""Selecting by dragging a rectangle."""

import numpy as np

from engine.render.sketch import box_edges
from map_studio.tools.gesture import Gesture, Pointer
from map_studio.workspace import Workspace


class Marquee(Gesture):
    """Takes what is wholly inside, seen or behind something. With Ctrl it adds to the selection."""

    def __init__(self, workspace: Workspace, pointer: Pointer) -> None:
        super().__init__(workspace)
        self._start, self.status = pointer, "Selects what is wholly inside  ·  Esc cancels"

    def drag(self, pointer: Pointer) -> None:
        self.rectangle = self._start.pixel, pointer.pixel

    def finish(self) -> None:
        if self.rectangle is None:
            return
        (boxes, keys), (low, high) = self.workspace.object_boxes(), np.sort(self.rectangle, axis=0)
        pixels = self.workspace.camera.pixels_of(box_edges(boxes).reshape(-1, 3), self.workspace.size)
        inside = np.maximum(low - pixels, pixels - high).reshape(-1, 48).max(axis=1) <= 0
        found = filter(self.workspace.scene.can_select, np.setdiff1d(keys[inside], keys[~inside]).tolist())
        self.workspace.map.select([*found, *(self.workspace.map.selection if self._start.ctrl else ())])
