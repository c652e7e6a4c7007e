"""Frames of a level for pictures taken without the window."""

import numpy as np

from compiler.overlays import overlay_of
from compiler.questions import Overlay
from engine.arrays import Vec, as_vec
from engine.client.player import FIELD_OF_VIEW
from engine.client.view import PlayView
from engine.match.spawns import start_points
from engine.package.level import Level, Pass
from engine.render.camera import Camera, Size
from engine.render.frame import Frame


def _from_above(level: Level, size: Size) -> Camera:
    drawn = [
        mesh.vertices["position"][mesh.triangles[: mesh.pass_starts[Pass.UNSEEN]].ravel()]
        for mesh in level.scenery.meshes
    ]
    points = np.concatenate([np.zeros((0, 3)), *drawn]) if any(map(len, drawn)) else np.zeros((1, 3))
    low, high = points.min(axis=0), points.max(axis=0)
    width, _, depth = high - low + 1
    return Camera(
        as_vec(((low[0] + high[0]) / 2, high[1] + 1, (low[2] + high[2]) / 2)),
        0,
        -90,
        span=1.04 * max(depth, width * size[1] / size[0]),
    )


def picture_frame(
    level: Level, size: Size, eye: Vec | None, look: Vec | None, overlay: Overlay | None, top: bool
) -> Frame:
    if top:
        camera = _from_above(level, size)
    else:
        spawn = start_points(level)[0]
        camera = Camera(
            eye or as_vec(np.add(spawn.position, (0, level.profile.eye_height, 0))), spawn.yaw, 0, FIELD_OF_VIEW
        )
        camera = camera.looking_at(look) if look else camera
    fixtures = PlayView(level.scenery, level.world, level.markers).fixtures
    return Frame(camera, size, level.scenery, (*fixtures, *(overlay_of(level, overlay).sketches if overlay else ())))
