"""The route and reach tools, and how a route and its ghost are painted. Neither changes the map."""

import math
import time

import numpy as np

from compiler.questions import Journey
from engine.arrays import Vec, as_vec
from engine.movement.profile import Profile
from engine.render.reach import MOVE_COLOURS
from engine.render.sketch import circle, polyline
from library.documents.objects import Spawn
from map_studio.marks import HANDLE, PLAIN, Canvas
from map_studio.routes import Ghost, Routes
from map_studio.tools.gesture import Gesture, Pointer
from map_studio.workspace import Workspace

_GRAB_PIXELS = 14
_HEADROOM = 4.0
_MOST_POINTS = 600
_GHOST = (225, 245, 255)
_CHOKEPOINT = (255, 120, 110, 255)


def floor_under(workspace: Workspace, pointer: Pointer) -> Vec:
    """From above, a roof that is well over every spawn is looked through."""
    place, ray = workspace.standing_point_under(pointer.pixel), workspace.ray(pointer.pixel)
    spawns = [item.position[1] for item in workspace.scene.markers.items.values() if isinstance(item, Spawn)]
    while workspace.is_flat and workspace.turning_axis == 1 and place[1] > max(spawns, default=np.inf) + _HEADROOM:
        if not (lower := workspace.surface_under((as_vec(place - (0, 0.01, 0)), ray[1]))):
            break
        place = np.round(lower.point, 3)
    return as_vec(place)


class DrawRoute(Gesture):
    """From the press to the pointer or, if the press was on an end of the route, moves that end."""

    def __init__(self, workspace: Workspace, pointer: Pointer) -> None:
        super().__init__(workspace)
        self._routes, self._before = workspace.scene.routes, workspace.scene.routes.journey
        self._ends, self._moving = [floor_under(workspace, pointer)] * 2, 1
        for index, end in enumerate((self._before.start, self._before.goal) if self._before else ()):
            if self._before and math.dist(workspace.canvas().pixels_of(end), pointer.pixel) < _GRAB_PIXELS:
                self._ends, self._moving = [self._before.start, self._before.goal], index
        self.status = "Let go to leave the route there  ·  Esc cancels"

    def drag(self, pointer: Pointer) -> None:
        self._ends[self._moving] = floor_under(self.workspace, pointer)
        self._routes.ask(Journey(self._ends[0], self._ends[1], self._routes.moves))

    def cancel(self) -> None:
        self._routes.ask(self._before)


def _draw_ghost(ghost: Ghost, profile: Profile, canvas: Canvas) -> None:
    kept = np.union1d(np.arange(0, len(ghost.feet), max(len(ghost.feet) // _MOST_POINTS, 3)), len(ghost.feet) - 1)
    lines, moves = polyline(ghost.feet[kept]), ghost.moves[kept[1:]]
    for index, colour in enumerate(MOVE_COLOURS.values()):
        canvas.lines(lines[moves == index], colour if index else PLAIN, 2.6)
    row = ghost.row_at(time.monotonic())
    feet, radius = ghost.feet[row], profile.hull_width / 2
    side, up = canvas.camera.axes[0] * radius, np.array([0, profile.hull_height, 0])
    turns = np.linspace(0, np.pi, 9)[:, None]
    head = feet + up * (1 - radius / up[1]) + side * np.cos(turns) + np.sin(turns) * (0, radius, 0)
    canvas.fill(body := np.vstack([feet + side, head, feet - side]), (*_GHOST, 130))
    canvas.lines(np.vstack([polyline(body), polyline(circle(feet, radius, sides=16))]), (*_GHOST, 235), 1.4)
    if ghost.grenade is not None and np.isfinite(ghost.grenade[row, 0]):
        canvas.knobs(ghost.grenade[row], MOVE_COLOURS["Warp"])


def draw_routes(routes: Routes, profile: Profile, canvas: Canvas) -> None:
    if routes.ghost:
        _draw_ghost(routes.ghost, profile, canvas)
    if routes.start:
        canvas.knobs(routes.start, HANDLE, 5)
        canvas.label(routes.start, "Now click the end", lift=18)
    if routes.journey:
        canvas.knobs([routes.journey.start, routes.journey.goal], HANDLE, 5)
        canvas.label(routes.journey.goal, routes.ride.summary if routes.ride else "Looking…", PLAIN, -20)
    for place, text in routes.labels:
        canvas.knobs(place, _CHOKEPOINT)
        canvas.label(place, text, _CHOKEPOINT, 16)
