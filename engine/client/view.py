"""The picture that a player sees."""

from collections.abc import Iterable, Sequence

import numpy as np

from engine.arrays import Array, Vec, as_vec
from engine.client.player import LocalPlayer
from engine.collision.world import World
from engine.movement.state import QUANTA
from engine.package.level import Marker, Scenery
from engine.package.light import decoded
from engine.package.sky import palette_of
from engine.render.camera import Size
from engine.render.figures import figure, figures, traversal_hoops
from engine.render.frame import Frame
from engine.render.sketch import Sketch, together

_DIMMEST = 0.5
"""However dark a corner is, a player in it can be seen."""
_Entry = tuple[str, str, Vec, float]


def lit_figures(entries: Sequence[_Entry], scenery: Scenery) -> Array:
    """Each is tinted by the probes at its chest."""
    if not (entries and scenery.light):
        return figures(entries)
    chests = np.array([entry[2] for entry in entries]) + np.array([0, 1.0, 0])
    around, sun = decoded(scenery.light.at(chests, np.tile((0.0, 1.0, 0.0), (len(chests), 1))))
    light = around + np.outer(sun, palette_of(scenery.sky).sunlight * scenery.light.exposure / 2)
    models = [figures([entry]) for entry in entries]
    for model, tint in zip(models, np.sqrt(1.3 * light).clip(_DIMMEST, 1)):
        model["colour"][..., :3] = model["colour"][..., :3] * tint
    return together(models)


class PlayView:
    def __init__(self, scenery: Scenery, world: World, markers: Iterable[Marker]) -> None:
        self.scenery = scenery
        pickups = [(own.kind, own.team, own.position, own.yaw) for own in markers if own.kind != "spawn"]
        self.fixtures = (
            Sketch(lit_figures(pickups, scenery), lines=False, solid=True),
            Sketch(traversal_hoops(world), lines=True),
        )

    def frame(self, player: LocalPlayer, size: Size, others: Iterable[tuple[Vec, float]] = ()) -> Frame:
        pose = player.pose
        moving = [
            Sketch(
                lit_figures([("spawn", "", feet, yaw) for feet, yaw in others], self.scenery), lines=False, solid=True
            )
        ]
        if pose.state["fuse"][0]:
            place = as_vec(pose.state["grenade_position"][0] / QUANTA)
            moving.append(Sketch(figure("grenade"), lines=False, solid=True, through_walls=True, offset=place))
        return Frame(pose.camera(player.controls), size, self.scenery, (*self.fixtures, *moving), seconds=pose.time)
