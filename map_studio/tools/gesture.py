"""What the mouse tools are given, and what they offer."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from engine.arrays import Array, Vec
from map_studio.picking import Ray
from map_studio.workspace import Workspace

Button = Literal["left", "middle", "right"]

_FURTHEST = 40.0
"""Near the horizon a pixel spans miles, so a drag follows no further than this many times its first distance."""


@dataclass(frozen=True)
class Pointer:
    pixel: tuple[float, float]
    alt: bool = False
    ctrl: bool = False


class Gesture:
    """One drag, from the press to the release."""

    holds_pointer = False
    """Whether it wants the mouse's travel, in `turn`, and not its place."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.status = ""

    def drag(self, pointer: Pointer) -> None:
        pass

    def turn(self, right: float, down: float) -> None:
        pass

    def finish(self) -> None:
        pass

    def cancel(self) -> None:
        pass


def _on_plane(ray: Ray, point: Array, normal: Array) -> Array | None:
    closing = float(np.dot(ray[1], normal))
    distance = float(np.dot(point - ray[0], normal)) / closing if abs(closing) > 1e-9 else -1.0
    return ray[0] + np.multiply(ray[1], distance) if distance > 0 else None


class Handle:
    """A point that follows the pointer over a level plane or, while Alt is held, up and down."""

    def __init__(self, workspace: Workspace, start: Vec, pointer: Pointer) -> None:
        self._workspace, self._last = workspace, pointer
        self.start, self.point = np.array(start), np.array(start)
        self._reach = _FURTHEST * max(float(np.linalg.norm(self.start - workspace.camera.position)), 2.0)

    def follow(self, pointer: Pointer) -> Array:
        """Returns the offset from the start."""
        upright = self._workspace.camera.axes[2] * (1, 0, 1)
        normal = upright if pointer.alt else np.array([0.0, 1.0, 0.0])
        before, after = (_on_plane(self._workspace.ray(end.pixel), self.point, normal) for end in (self._last, pointer))
        if after is not None and np.linalg.norm(after - self.start) < self._reach:
            if before is not None:
                self.point = self.point + (after - before) * ((0, 1, 0) if pointer.alt else (1, 0, 1))
            self._last = pointer
        return np.asarray(self.point - self.start)
