"""Drags that move, turn and stretch the selection."""

import math
from functools import partial

import numpy as np

from compiler.picking import Pick
from engine.arrays import Array, as_vec, unit
from library.documents.map import MapDocument
from library.documents.naming import describe
from library.documents.transforms import Transform, rotation
from map_studio import arranging, edits
from map_studio.gizmos import Grip, place_on
from map_studio.marks import metres
from map_studio.scene import Operation
from map_studio.symmetry import centred_axes
from map_studio.tools.editing import Edit
from map_studio.tools.gesture import Handle, Pointer, Rail, on_plane
from map_studio.workspace import Workspace

_ANGLE_STEP = 15
_MOST_LIVE_PARTS = 300
_EDGE_ON = 0.12


class Transforming(Edit):
    """A large selection is followed by its outline, and changes only when the drag ends."""

    repeatable = True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.scene, inside = workspace.scene, self.before.with_descendants(self.keys)
        self._is_large = len(inside) > _MOST_LIVE_PARTS or (
            np.isin(workspace.object_boxes()[1], list(inside)).sum() > _MOST_LIVE_PARTS
        )
        self._change: Transform | None = None

    def show(self, operation: Operation) -> None:
        if self._is_large:
            self.scene.ghost = self._change
        else:
            super().show(operation)

    def transforming(self, linear: Array, about: Array, lock_textures: bool) -> Operation:
        self._change = Transform(linear, as_vec(about))

        def transform(document: MapDocument, keys: frozenset[int]) -> MapDocument:
            same = np.array_equal(linear, np.eye(3))
            return document if same else arranging.transform(document, keys, linear, as_vec(about), lock_textures)

        return transform

    def finish(self) -> None:
        self.scene.ghost = None
        super().finish()

    def cancel(self) -> None:
        self.scene.ghost = None
        super().cancel()


class Move(Transforming):
    """From a point of the selection, or along an arrow. With Ctrl held at the start, it moves a copy."""

    def __init__(self, workspace: Workspace, held: Pick | Grip, pointer: Pointer) -> None:
        super().__init__(workspace)
        self._handle: Handle | Rail
        if isinstance(held, Pick):
            self._handle = Handle(workspace, held.point, pointer)
        else:
            self._handle = Rail(workspace, self.scene.reference_box.mean(axis=0), np.array(held.way, float), pointer)
            self.grip = held
        self._copies, things = pointer.ctrl, describe(list(self.before.objects.some(self.keys).values()))
        self.label = f"{'Copy' if self._copies else 'Move'} {things}"

    def amount(self, pointer: Pointer) -> Array:
        return self.scene.snapped(self._handle.follow(pointer))

    def operation(self, amount: Array) -> Operation:
        height = "" if self.grip or self.workspace.is_flat else "Alt moves up and down  ·  "
        self.readout = ", ".join(map(metres, amount))
        self.status = f"{self.label} by {self.readout}  ·  {height}Esc cancels"
        self._change = Transform(np.eye(3), shift=as_vec(amount))
        edit = arranging.duplicate if self._copies and amount.any() else edits.move
        return partial(edit, offset=as_vec(amount), lock_textures=self.scene.lock_textures)


class Rotate(Transforming):
    """About a ring's axis or else the vertical or, in a flat view, the line of sight. Ctrl turns by single degrees."""

    label = "Rotate"

    def __init__(self, workspace: Workspace, grip: Grip | None, pointer: Pointer) -> None:
        super().__init__(workspace)
        self.grip, self._axis = grip, grip.axis if grip else workspace.turning_axis
        self._centre, self._pressed = np.array(self.scene.pivot()), pointer
        self._start = self._bearing(pointer)

    def _bearing(self, pointer: Pointer) -> float:
        ray, axis = self.workspace.ray(pointer.pixel), np.eye(3)[self._axis]
        if not self.workspace.is_flat and abs(unit(self._centre - ray[0]) @ axis) < _EDGE_ON:
            # Seen edge on, a ring is a line, and its near side is pushed along it.
            along = self.workspace.camera.axes[:2] @ unit(np.cross(axis, ray[0] - self._centre)) * (1, -1)
            return float(np.subtract(pointer.pixel, self._pressed.pixel) @ along * 0.6)
        point = on_plane(ray, self._centre, axis)
        _, first, second = np.roll(ray[1] if point is None else point - self._centre, -self._axis)
        return math.degrees(math.atan2(second, first))

    def amount(self, pointer: Pointer) -> Array:
        step = 1 if pointer.ctrl else _ANGLE_STEP
        return np.array([(round((self._bearing(pointer) - self._start) / step) * step + 180) % 360 - 180])

    def operation(self, amount: Array) -> Operation:
        self.readout = f"{amount[0]}°"
        self.status = (
            f"Rotate by {self.readout} about {'XYZ'[self._axis]}  ·  Ctrl turns by single degrees  ·  Esc cancels"
        )
        return self.transforming(rotation(self._axis, amount[0]), self._centre, self.scene.lock_textures)


class Stretch(Transforming):
    """A side stretches one way, and a corner keeps the proportions. With Ctrl the middle stays where it is."""

    label = "Scale"

    def __init__(self, workspace: Workspace, grip: Grip, pointer: Pointer) -> None:
        super().__init__(workspace)
        self.grip, self._way, self._box = grip, np.array(grip.way), self.scene.reference_box
        self._size = np.maximum(self._box[1] - self._box[0], 1e-9)
        self._centred = centred_axes(self.before, self._box)
        self._longest = int((self._size * np.abs(self._way)).argmax())
        self._rail = Rail(workspace, place_on(self._box, grip.way), unit(self._way * self._size), pointer)

    def amount(self, pointer: Pointer) -> Array:
        """The new length of the longest side that is stretched, and whether it is about the middle."""
        growth = self.scene.snapped(self._rail.follow(pointer) * self._way)[self._longest] * (
            1 + (pointer.ctrl or self._centred[self._longest])
        )
        old = self._size[self._longest]
        return np.array([max(old + growth, min(self.scene.grid, old)), pointer.ctrl])

    def operation(self, amount: Array) -> Operation:
        factor, is_corner = amount[0] / self._size[self._longest], np.abs(self._way).sum() > 1
        factors = np.where(is_corner | (self._way != 0), factor, 1.0)
        about = place_on(self._box, tuple((0 if amount[1] else -1) * self._way * ~self._centred))
        about[1] = self._box[0, 1] if is_corner and not self._way[1] else about[1]  # From above, it stays on its floor.
        self.readout = f"× {factor:.3g}"
        sizes = " × ".join(map(metres, self._size * factors))
        self.status = f"Scale to {sizes}  ·  Ctrl keeps the middle in place  ·  Esc cancels"
        return self.transforming(np.diag(factors), about, lock_textures=False)
