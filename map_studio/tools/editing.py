"""Drags that change the document. Each shows drafts as it goes, and makes one undo step."""

import numpy as np

from engine.arrays import Array, as_vec
from engine.errors import StudioError
from library.documents.map import MapDocument
from library.documents.objects import describe
from map_studio import edits
from map_studio.picking import Pick
from map_studio.tools.gesture import Gesture, Handle, Pointer
from map_studio.workspace import Workspace

_NEAR_GRID = 1e-3


class _Edit(Gesture):
    label = ""

    def __init__(self, workspace: Workspace, pick: Pick, pointer: Pointer) -> None:
        super().__init__(workspace)
        self._before, self._handle = workspace.map.document, Handle(workspace, pick.point, pointer)
        self._shown: Array | None = None

    def _snapped(self, offset: Array) -> Array:
        return self.workspace.snapped(offset)

    def _result(self, snapped: Array) -> tuple[MapDocument, list[int] | None]:
        """The document, and the selection if it changes."""
        return self._before, None

    def drag(self, pointer: Pointer) -> None:
        snapped = self._snapped(self._handle.follow(pointer))
        if self._shown is None or (snapped != self._shown).any():
            self._shown = snapped
            try:
                self.workspace.map.show_draft(*self._result(snapped))
            except StudioError as error:
                self.status = f"No further: {error}"

    def finish(self) -> None:
        if self.workspace.map.is_dragging:
            self.workspace.map.edit(self.label, self.workspace.map.document)

    def cancel(self) -> None:
        self.workspace.map.show_draft(None)


class DrawBox(_Edit):
    """The box stands on the surface where the drag began, or against it, and covers whole grid cells."""

    label = "Draw box"

    def __init__(self, workspace: Workspace, pick: Pick, pointer: Pointer) -> None:
        super().__init__(workspace, pick, pointer)
        grid, normal = workspace.grid, np.array(pick.normal)
        self._cell = np.floor((pick.point + normal * _NEAR_GRID) / grid) * grid
        if abs(normal[1]) > 0.9999:  # A floor that is off the grid is still what the box should stand on.
            self._cell[1] = round(pick.point[1] * 1024) / 1024 - grid * (normal[1] < 0)
        self._inside = np.clip(np.array(pick.point), self._cell + _NEAR_GRID, self._cell + grid - _NEAR_GRID)
        self._inside[1] = self._cell[1] + grid - _NEAR_GRID if normal[1] > 0 else self._inside[1]

    def _snapped(self, offset: Array) -> Array:
        rise = np.array([0, np.sign(offset[1]) * self.workspace.grid / 2, 0])
        cells: Array = np.floor((self._inside + offset - rise - self._cell) / self.workspace.grid)
        return cells * self.workspace.grid

    def _result(self, snapped: Array) -> tuple[MapDocument, list[int]]:
        low, high = self._cell + np.minimum(snapped, 0), self._cell + np.maximum(snapped, 0) + self.workspace.grid
        self.status = "Box {:g} × {:g} × {:g}  ·  Alt sets the height  ·  Esc cancels".format(*(high - low).round(4))
        return edits.add(self._before, edits.box(as_vec(low), as_vec(high), self.workspace.role))


class MoveSelection(_Edit):
    def __init__(self, workspace: Workspace, pick: Pick, pointer: Pointer) -> None:
        super().__init__(workspace, pick, pointer)
        self._keys = workspace.map.selection
        self.label = f"Move {describe([self._before.objects[key] for key in self._keys])}"

    def _result(self, snapped: Array) -> tuple[MapDocument, None]:
        self.status = "Move by {:g}, {:g}, {:g}  ·  Alt moves up and down  ·  Esc cancels".format(*snapped + 0.0)
        return edits.move(self._before, self._keys, as_vec(snapped)), None
