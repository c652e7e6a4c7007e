"""Dragging a pad's landing point, or a teleporter's exit."""

from functools import partial

import numpy as np

from engine.arrays import Array, as_vec
from map_studio import gameplay
from map_studio.scene import Operation
from map_studio.tools.editing import Edit
from map_studio.tools.gesture import Pointer


class Aim(Edit):
    label = "Aim"

    def amount(self, pointer: Pointer) -> Array:
        place = self.workspace.place_under(self.workspace.ray(pointer.pixel))
        return np.where(
            np.abs(place.normal) > 0.01, np.round(place.point, 3), self.workspace.scene.snapped(np.array(place.point))
        )

    def operation(self, amount: Array) -> Operation:
        self.status = "Leads to {:g}, {:g}, {:g}  ·  Esc cancels".format(*amount)
        return partial(gameplay.aim, target=as_vec(amount), yaw=round(self.workspace.camera.yaw / 15) * 15 % 360)
