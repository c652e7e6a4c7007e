"""Frames of a level for pictures taken without the window."""

import numpy as np

from compiler.overlays import overlay_of
from compiler.overview import from_above
from compiler.questions import Overlay
from engine.arrays import Vec, as_vec
from engine.client.view import PlayView
from engine.match.spawns import start_points
from engine.package.level import Level
from engine.render.camera import PLAYER_FIELD_OF_VIEW, Camera, Size
from engine.render.frame import Frame

_LEAST_FROM_ABOVE = 0.45


def picture_frame(
    level: Level, size: Size, eye: Vec | None, look: Vec | None, overlay: Overlay | None, top: bool
) -> Frame:
    if top:
        camera, level = from_above(level, size)
    else:
        spawn = start_points(level)[0]
        camera = Camera(
            eye or as_vec(np.add(spawn.position, (0, level.profile.eye_height, 0))), spawn.yaw, 0, PLAYER_FIELD_OF_VIEW
        )
        camera = camera.looking_at(look) if look else camera
    fixtures = PlayView(level.scenery, level.world, level.markers).fixtures
    return Frame(
        camera,
        size,
        level.scenery,
        (*fixtures, *(overlay_of(level, overlay).sketches if overlay else ())),
        work_light=_LEAST_FROM_ABOVE * top,
    )
