"""The local player, stepped from the controls and seen through their eyes. Walk mode and the client share it."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.arrays import Array, as_vec
from engine.match.controls import Controls
from engine.movement.controller import Controller
from engine.movement.profile import STEP_SECONDS
from engine.movement.state import GROUNDED, QUANTA, TURN, Event
from engine.render.camera import Camera

_EASING = math.exp(-STEP_SECONDS / 0.05)
"""What is left, after a step, of a jolt that the camera is smoothing over."""


@dataclass(frozen=True)
class Pose:
    """Published after each step, for drawing on any thread."""

    state: Array
    eye_before: Array
    eye: Array
    time: float

    def camera(self, controls: Controls, field_of_view: float) -> Camera:
        """Between the last two steps, and aimed wherever the mouse points now."""
        share = min((time.monotonic() - self.time) / STEP_SECONDS, 1.0)
        eye = self.eye_before + (self.eye - self.eye_before) * share
        return Camera(as_vec(eye), controls.yaw, controls.pitch, field_of_view)


class LocalPlayer:
    def __init__(
        self, controller: Controller, controls: Controls, state: Array, earlier: "LocalPlayer | None" = None
    ) -> None:
        """`earlier` is the same player in an earlier version of the map."""
        self.controller, self.controls, self.state = controller, controls, state
        self.distance: float = earlier.distance if earlier else 0.0
        self.listeners: list[Callable[[Array, float], None]] = []
        """Given the state and the yaw after each step, and never a step that is run again."""
        self._jolt = np.zeros(3)
        self._turns: int = earlier._turns if earlier else 0
        self.pose = Pose(state, self._eye(), self._eye(), time.monotonic())
        self._obey_turn()

    def _eye(self) -> Array:
        eye: Array = self.state["position"][0] / QUANTA + (0, self.controller.profile.eye_height, 0) + self._jolt
        return eye

    def _obey_turn(self) -> None:
        if self.state["turns"][0] > self._turns:
            self._turns = self.state["turns"][0]
            self.controls.face(self.state["facing"][0] * 360 / TURN)

    def step(self) -> Array:
        """Runs one command from the controls, and returns it."""
        self.move_to(self.controller.run(self.state, command := self.controls.command()))
        return command

    def move_to(self, state: Array) -> None:
        """Takes the state that one step has led to."""
        before, self.state = self.state, state
        moved = (self.state["position"][0] - before["position"][0]) / QUANTA
        if self.state["jumps_in_space"] == before["jumps_in_space"]:
            self.distance += float(np.linalg.norm(moved))
            walking = before["stance"] == GROUNDED and self.state["stance"] == GROUNDED
            if (walking or self.state["events"] & Event.LAND or moved[1] > 0) and self._is_a_step(moved, before):
                self._jolt[1] = max(min(self._jolt[1] - moved[1], 1.0), -1.0)
        self._jolt *= _EASING
        self._publish()
        for listener in self.listeners:
            listener(self.state, self.controls.yaw)

    def _is_a_step(self, moved: Array, before: Array) -> bool:
        """Whether the feet rose or sank by more than a slope or their own speed explains."""
        speed = max(abs(before["velocity"][0, 1]), abs(self.state["velocity"][0, 1])) / QUANTA
        return bool(abs(moved[1]) > 1.1 * math.hypot(moved[0], moved[2]) + speed * STEP_SECONDS + 0.01)

    def replace_state(self, state: Array) -> None:
        """Takes a correction or a new life. The camera glides over a small correction, and cuts otherwise."""
        error = (self.state["position"][0] - state["position"][0]) / QUANTA
        self._jolt = self._jolt + error if np.linalg.norm(error) < 1 else np.zeros(3)
        self.state = state
        self._publish()

    def _publish(self) -> None:
        cut = self.state["jumps_in_space"] != self.pose.state["jumps_in_space"]
        if cut:
            self._jolt = np.zeros(3)
        self._obey_turn()
        self.pose = Pose(self.state, self._eye() if cut else self.pose.eye, self._eye(), time.monotonic())
