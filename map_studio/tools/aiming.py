"""Dragging a pad's landing point or a teleporter's exit, and laying rings."""

import math
from functools import partial

import numpy as np

from engine.arrays import Array, as_vec
from map_studio import gameplay
from map_studio.scene import Operation
from map_studio.tools.editing import Edit
from map_studio.tools.gesture import Pointer
from map_studio.workspace import Workspace

_RING_HEIGHT = 4.0
_BOW = 0.12
"""How far the middle of a new chain is above its ends, as a share of its length."""


class Aim(Edit):
    label = "Aim"

    def amount(self, pointer: Pointer) -> Array:
        return self.workspace.standing_point_under(pointer.pixel, snapped=True)

    def operation(self, amount: Array) -> Operation:
        self.status = "Leads to {:g}, {:g}, {:g}  ·  Esc cancels".format(*amount)
        return partial(gameplay.aim, target=as_vec(amount), yaw=round(self.workspace.camera.yaw / 15) * 15 % 360)


class LayRings(Edit):
    """In a bow from above one place to above another."""

    label = "Lay rings"

    def __init__(self, workspace: Workspace, pointer: Pointer) -> None:
        super().__init__(workspace)
        self._start = self.amount(pointer)

    def amount(self, pointer: Pointer) -> Array:
        return np.asarray(
            np.add(self.workspace.standing_point_under(pointer.pixel, snapped=True), (0, _RING_HEIGHT, 0))
        )

    def operation(self, amount: Array) -> Operation:
        shares, length = np.linspace(0, 1, 17)[:, None], math.dist(self._start, amount)
        path = self._start + (amount - self._start) * shares + 4 * shares * (1 - shares) * (0, _BOW * length, 0)
        self.status = f"Rings over {length:.1f} m  ·  the vertex tool moves each afterwards  ·  Esc cancels"
        return lambda document, keys: gameplay.lay_rings(document, map(as_vec, path))
