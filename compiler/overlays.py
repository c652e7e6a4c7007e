"""A level's overlays by name."""

import numpy as np

from engine.arrays import as_vec
from engine.match.spawns import start_points
from engine.navigation.graph import locate_cell
from engine.navigation.regions import reached_from
from engine.navigation.routes import snap_reach
from engine.package.level import Level
from engine.render.overlays import collision_overlay, navigation_overlay
from engine.render.sketch import Sketch


def overlay_of(level: Level, name: str) -> tuple[Sketch, ...]:
    if name == "collision":
        return collision_overlay(level.world)
    reach = as_vec(snap_reach(level.profile))
    cells = np.array([locate_cell(level.graph.floors, as_vec(spawn.position), reach) for spawn in start_points(level)])
    return navigation_overlay(level.graph, reached_from(level.graph, cells[cells >= 0]), level.profile.gravity)
