"""Drags that edit. Each shows drafts as it goes, and makes one undo step."""

from dataclasses import replace

import numpy as np

from compiler.picking import Pick
from engine.arrays import Array, as_vec
from engine.errors import StudioError
from map_studio import arranging, edits
from map_studio.scene import Operation, outcome
from map_studio.shapes import shape_brushes
from map_studio.tools.gesture import Gesture, Handle, Pointer
from map_studio.workspace import Workspace

_NEAR_GRID = 1e-3


class Edit(Gesture):
    label = ""
    repeatable = False

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.before, self.keys = workspace.map.history.current
        self._amount: Array | None = None
        self._latest: Operation | None = None

    def amount(self, pointer: Pointer) -> Array:
        """How far the drag has gone, snapped."""
        return np.zeros(1)

    def operation(self, amount: Array) -> Operation:
        """The edit for that amount. It also sets the status."""
        return lambda document, keys: document

    def show(self, operation: Operation) -> None:
        self.workspace.map.show_draft(*outcome(operation, self.before, self.keys))

    def drag(self, pointer: Pointer) -> None:
        amount = self.amount(pointer)
        if self._amount is None or (amount != self._amount).any():
            self._amount = amount
            try:
                operation = self.operation(amount)
                self.show(operation)
                self._latest = operation
            except StudioError as error:
                self.status = f"No further: {error}"

    def finish(self) -> None:
        if self._latest and self.repeatable:
            self.workspace.scene.apply(self.label, self._latest)
        elif self._latest:
            self.workspace.map.edit(self.label, self.workspace.map.document)

    def cancel(self) -> None:
        self.workspace.map.show_draft(None)


class Draw(Edit):
    """The shape stands on the surface where the drag began, or against it, and covers whole grid cells."""

    def __init__(self, workspace: Workspace, pick: Pick, pointer: Pointer) -> None:
        super().__init__(workspace)
        scene, normal = workspace.scene, np.array(pick.normal)
        self.label, self._handle = f"Draw {scene.shape.kind}", Handle(workspace, pick.point, pointer)
        self._cell, self._size = (
            np.floor((pick.point + normal * _NEAR_GRID) / scene.grid) * scene.grid,
            np.full(3, scene.grid),
        )
        if workspace.is_flat:
            depth, (low, high) = np.abs(normal).argmax(), scene.reference_box
            self._cell[depth], self._size[depth] = low[depth], max(high[depth] - low[depth], scene.grid)
        elif abs(normal[1]) > 0.9999:  # A floor that is off the grid is still what the shape should stand on.
            self._cell[1] = round(pick.point[1] * 1024) / 1024 - scene.grid * (normal[1] < 0)
        self._has_height = False
        self._within = np.clip(pick.point - self._cell, _NEAR_GRID, scene.grid - _NEAR_GRID)
        if not workspace.is_flat:
            self._within[1] = scene.grid / 2

    def amount(self, pointer: Pointer) -> Array:
        grid, self._has_height = self.workspace.scene.grid, self._has_height or pointer.alt
        return np.asarray(np.floor((self._within + self._handle.follow(pointer)) / grid) * grid)

    def operation(self, amount: Array) -> Operation:
        scene, backward = self.workspace.scene, self._size * (amount < 0)
        start, end = self._cell + backward, self._cell + amount + self._size - backward
        if scene.shape.kind != "box" and not (self.workspace.is_flat or self._has_height):
            plan = np.abs(end - start)[::2]  # One grid step tall, an arch or a flight of stairs would be no use.
            end[1] = start[1] + max(
                scene.snapped(plan.min() if scene.shape.kind in ("cylinder", "cone") else plan.max() / 2), scene.grid
            )
        height = "" if self.workspace.is_flat else "Alt sets the height  ·  "
        sizes = " × ".join(f"{side:g}" for side in np.abs(end - start).round(4))
        self.status = f"{scene.shape.kind.capitalize()} {sizes}  ·  {height}Esc cancels"
        brushes = shape_brushes(
            replace(scene.shape, axis=self.workspace.turning_axis), as_vec(start), as_vec(end), scene.role
        )
        if len(brushes) == 1:
            return lambda document, keys: edits.add(document, *brushes)
        return lambda document, keys: arranging.group(*edits.add(document, *brushes), scene.shape.kind.capitalize())
