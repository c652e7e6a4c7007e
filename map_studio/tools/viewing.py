"""Moving the camera."""

import numpy as np

from engine.match.controls import DEGREES_PER_PIXEL
from library.terrain.land import land_of
from map_studio.flat_views import centre_of, centred
from map_studio.tools.gesture import Gesture, Pointer
from map_studio.workspace import Workspace

_DEGREES_PER_PIXEL = 1.6 * DEGREES_PER_PIXEL
_USUAL_HEIGHT = 15.0
"""Higher over a terrain than this, flight is faster in proportion."""
_FLY_DIRECTIONS = ("forward", "back", "right", "left", "up", "down")


class Look(Gesture):
    holds_pointer = True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.status = (
            f"{workspace.scene.fly_keys} flies, rises and sinks  ·  Shift hurries  ·  the wheel sets the speed"
        )

    def turn(self, right: float, down: float) -> None:
        self.workspace.camera = self.workspace.camera.turned(-right * _DEGREES_PER_PIXEL, -down * _DEGREES_PER_PIXEL)


class Orbit(Gesture):
    """About the point that was under the pointer."""

    holds_pointer = True

    def __init__(self, workspace: Workspace, pointer: Pointer) -> None:
        super().__init__(workspace)
        self._pivot = workspace.place_under(workspace.ray(pointer.pixel)).point

    def turn(self, right: float, down: float) -> None:
        self.workspace.camera = self.workspace.camera.orbited(
            self._pivot, -right * _DEGREES_PER_PIXEL, -down * _DEGREES_PER_PIXEL
        )


class Pan(Gesture):
    """The point that was under the pointer stays under it."""

    def __init__(self, workspace: Workspace, pointer: Pointer) -> None:
        super().__init__(workspace)
        self._camera, self._start = workspace.camera, pointer.pixel
        depth = (
            np.subtract(workspace.place_under(workspace.ray(pointer.pixel)).point, self._camera.position)
            @ self._camera.axes[2]
        )
        self._per_pixel = (
            2 * (1 if workspace.is_flat else depth) * self._camera.half_extents(workspace.size)[1] / workspace.size[1]
        )

    def drag(self, pointer: Pointer) -> None:
        right, down = np.subtract(pointer.pixel, self._start) * self._per_pixel
        self.workspace.camera = self._camera.moved(self._camera.axes[1] * down - self._camera.axes[0] * right)


def zoom(workspace: Workspace, pointer: Pointer, notches: float) -> None:
    """Toward what is under the pointer, in strides that suit how far away it is."""
    ray = workspace.ray(pointer.pixel)
    if workspace.is_flat:
        camera = workspace.camera
        span = centred(camera, centre_of(camera), camera.span * 0.8**notches).span
        workspace.camera = centred(
            camera, centre_of(camera) + np.subtract(ray[0], camera.position) * (1 - span / camera.span), span
        )
        return
    stride = max(workspace.place_under(ray).distance * 0.18, 0.4)
    workspace.camera = workspace.camera.moved(np.multiply(ray[1], stride * notches))


class Flight:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.held: set[str] = set()
        self.speed = 12.0
        self.hurried = False

    def change_speed(self, notches: float) -> None:
        self.speed = min(max(self.speed * 1.25**notches, 0.5), 2000.0)

    def advance(self, seconds: float) -> None:
        forward, back, right, left, up, down = (name in self.held for name in _FLY_DIRECTIONS)
        axes = self._workspace.camera.axes
        direction = axes[2] * (forward - back) + axes[0] * (right - left) + np.array([0, up - down, 0])
        land, (x, y, z) = land_of(self._workspace.map.document), self._workspace.camera.position
        aloft = max((y - float(land.height_at((x, z)))) / _USUAL_HEIGHT, 1) if land else 1
        speed = self.speed * aloft * (3 if self.hurried else 1)
        self._workspace.camera = self._workspace.camera.moved(direction * speed * seconds)
