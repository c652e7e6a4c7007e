"""The ruler and the jump gauge. Neither changes the map."""

import math

import numpy as np

from engine.arrays import Array, Vec, as_vec
from engine.render.sketch import polyline
from map_studio.marks import HANDLE, PLAIN, Canvas, metres
from map_studio.scene import Scene
from map_studio.tools.gesture import Gesture, Pointer, on_plane
from map_studio.workspace import Workspace

_ARC_COLOURS = {
    "Leap": (120, 230, 130, 255),
    "High air step": (110, 200, 255, 255),
    "Long air step": (255, 210, 100, 255),
    "Chi": (235, 130, 255, 255),
}
_ANGLE_STEP = 15


class Measure(Gesture):
    def __init__(self, workspace: Workspace, pointer: Pointer) -> None:
        super().__init__(workspace)
        self._start = workspace.grid_point_under(pointer.pixel)

    def drag(self, pointer: Pointer) -> None:
        self.workspace.scene.ruler = ends = np.array([self._start, self.workspace.grid_point_under(pointer.pixel)])
        self.status = "From {} to {}".format(*(", ".join(map(metres, end)) for end in ends))

    def cancel(self) -> None:
        self.workspace.scene.ruler = None


def draw_ruler(ends: Array, run_speed: float, canvas: Canvas) -> None:
    corner = np.array([ends[1, 0], ends[0, 1], ends[1, 2]])
    across, rise = math.dist(ends[0], corner), ends[1, 1] - ends[0, 1]
    text = f"{math.hypot(across, rise):.2f} m"
    if across > 1e-3 and abs(rise) > 1e-3:
        canvas.lines([(ends[0], corner), (corner, ends[1])], (*PLAIN[:3], 150), 1)
        text += f"  ·  {across:.2f} across, {abs(rise):.2f} {'up' if rise > 0 else 'down'}"
        text += f", {math.degrees(math.atan2(abs(rise), across)):.0f}°"
    canvas.lines(ends, HANDLE, 2)
    canvas.knobs(ends)
    canvas.label(ends.mean(axis=0), text + f"  ·  {across / run_speed:.2f} s at a run" * (across > 1e-3), lift=16)


def take_off_under(workspace: Workspace, pointer: Pointer) -> tuple[Vec, float]:
    """A place, and the way that the camera faces."""
    return as_vec(workspace.standing_point_under(pointer.pixel)), round(
        workspace.camera.yaw / _ANGLE_STEP
    ) * _ANGLE_STEP


class AimGauge(Gesture):
    """From the take-off toward the pointer. The arcs stay, and follow later edits."""

    def __init__(self, workspace: Workspace, pointer: Pointer) -> None:
        super().__init__(workspace)
        self._place, self.status = (
            take_off_under(workspace, pointer)[0],
            "Let go to leave the arcs there  ·  Esc cancels",
        )

    def drag(self, pointer: Pointer) -> None:
        ray = self.workspace.ray(pointer.pixel)
        toward = (
            self.workspace.place_under(ray).point
            if self.workspace.is_flat
            else on_plane(ray, np.array(self._place), np.eye(3)[1])
        )
        x, _, z = ray[1] if toward is None else np.subtract(toward, self._place)
        self.workspace.scene.gauge = self._place, round(math.degrees(math.atan2(-x, -z)))

    def cancel(self) -> None:
        self.workspace.scene.gauge = None


def draw_gauge(scene: Scene, take_off: tuple[Vec, float], canvas: Canvas) -> None:
    if not (arcs := scene.jump_arcs(take_off)):
        canvas.label(take_off[0], "A player does not fit here", lift=16)
    for arc in arcs:
        colour, rise = _ARC_COLOURS[arc.name], float(arc.feet[-1, 1] - arc.feet[0, 1])
        canvas.lines(polyline(np.vstack([arc.feet[::4], arc.feet[-1:]])), colour, 2.2)
        canvas.knobs(arc.feet[[0, -1] if arc.lands else [0]], colour)
        landing = f"{arc.distance:.1f} m" + f", {rise:+.1f}" * (abs(rise) > 0.05) if arc.lands else "falls"
        place = arc.feet[-1] if arc.lands else arc.feet[arc.feet[:, 1].argmax()]
        canvas.label(place, f"{arc.name}: {landing}  ·  peak {arc.peak:.1f}", colour, 16)
