"""What the mouse tools are given, and what they offer."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from compiler.picking import Ray
from engine.arrays import Array, Vec
from map_studio.gizmos import Grip
from map_studio.workspace import Workspace

Button = Literal["left", "middle", "right"]

_FURTHEST = 40.0
"""Near the horizon a pixel spans miles, so a drag follows no further than this many times its first distance."""


@dataclass(frozen=True)
class Pointer:
    pixel: tuple[float, float]
    alt: bool = False
    ctrl: bool = False
    shift: bool = False


class Gesture:
    """One drag, from the press to the release."""

    holds_pointer = False
    """Whether it wants the mouse's travel, in `turn`, and not its place."""
    repeats = False
    """Whether it goes on working while the pointer is still."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.status = ""
        self.readout = ""
        """A figure to show beside the pointer."""
        self.place: Vec | None = None
        """Where on the ground it is working."""
        self.grip: Grip | None = None
        self.rectangle: tuple[tuple[float, float], tuple[float, float]] | None = None
        """Two corners, in pixels, of something to draw over the view."""

    def drag(self, pointer: Pointer) -> None:
        pass

    def turn(self, right: float, down: float) -> None:
        pass

    def finish(self) -> None:
        pass

    def cancel(self) -> None:
        pass


def on_plane(ray: Ray, point: Array, normal: Array) -> Array | None:
    closing = float(np.dot(ray[1], normal))
    distance = float(np.dot(point - ray[0], normal)) / closing if abs(closing) > 1e-9 else -1.0
    return ray[0] + np.multiply(ray[1], distance) if distance > 0 else None


class Handle:
    """Follows the pointer over a level plane, or up and down while Alt is held, or across a flat view."""

    def __init__(self, workspace: Workspace, start: Vec, pointer: Pointer) -> None:
        self._workspace, self._last = workspace, pointer
        self.start, self.point = np.array(start), np.array(start)
        self._reach = _FURTHEST * max(float(np.linalg.norm(self.start - workspace.camera.position)), 2.0)

    def follow(self, pointer: Pointer) -> Array:
        """Returns the offset from the start."""
        upright = self._workspace.camera.axes[2] * (1, 0, 1)
        normal, free = (upright, np.array([0, 1, 0])) if pointer.alt else (np.array([0, 1, 0]), np.array([1, 0, 1]))
        if self._workspace.is_flat:
            normal = self._workspace.camera.axes[2].round()
            free = 1 - np.abs(normal)
        before, after = (on_plane(self._workspace.ray(end.pixel), self.point, normal) for end in (self._last, pointer))
        if after is not None and np.linalg.norm(after - self.start) < self._reach:
            if before is not None:
                self.point = self.point + (after - before) * free
            self._last = pointer
        return np.asarray(self.point - self.start)


class Rail:
    """Follows the pointer along a line, by where that passes closest to the pointer's ray."""

    def __init__(self, workspace: Workspace, point: Array, direction: Array, pointer: Pointer) -> None:
        self._workspace, self._point, self._direction = workspace, point, direction
        self._reached = 0.0
        self._start = self._reach(pointer)

    def _reach(self, pointer: Pointer) -> float:
        origin, sight = self._workspace.ray(pointer.pixel)
        across = self._direction - np.multiply(sight, self._direction @ sight)
        if across @ across > 0.003:
            reached = float((origin - self._point) @ across / (across @ across))
            if (self._point + self._direction * reached - origin) @ sight > 0:  # Not past its vanishing point.
                self._reached = reached
        return self._reached

    def distance(self, pointer: Pointer) -> float:
        return self._reach(pointer) - self._start

    def follow(self, pointer: Pointer) -> Array:
        """Returns the offset from the start."""
        return self._direction * self.distance(pointer)
