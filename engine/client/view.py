"""The picture that a player who is walking a map alone sees."""

from collections.abc import Iterable

import numpy as np

from engine.arrays import Array, as_vec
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

_DIMMEST = 0.62
"""However dark a corner is, a player in it can be seen."""


def tinted(models: list[Array], feet: Array, scenery: Scenery) -> Array:
    """Each is changed, by the probes at its chest."""
    if models and scenery.light:
        around, sun = decoded(scenery.light.at(feet + (0, 1.0, 0), np.tile((0.0, 1.0, 0.0), (len(feet), 1))))
        light = around + np.outer(sun, palette_of(scenery.sky).sunlight * scenery.light.exposure / 2)
        for model, tint in zip(models, np.sqrt(1.3 * light).clip(_DIMMEST, 1)):
            model["colour"][..., :3] = model["colour"][..., :3] * tint
    return together(models)


def own_grenade(state: Array) -> tuple[Sketch, ...]:
    place = as_vec(state["grenade_position"][0] / QUANTA)
    return (Sketch(figure("grenade"), lines=False, solid=True, through_walls=True, offset=place),) * bool(
        state["fuse"][0]
    )


class PlayView:
    def __init__(self, scenery: Scenery, world: World, markers: Iterable[Marker]) -> None:
        self.scenery, shown = scenery, [own for own in markers if own.kind != "spawn"]
        models = [figures([(own.kind, own.team, own.position, own.yaw)]) for own in shown]
        self.fixtures = (
            Sketch(tinted(models, np.array([own.position for own in shown]), scenery), lines=False, solid=True),
            Sketch(traversal_hoops(world), lines=True),
        )

    def frame(self, player: LocalPlayer, size: Size, field_of_view: float) -> Frame:
        pose = player.pose
        sketches = (*self.fixtures, *own_grenade(pose.state))
        return Frame(pose.camera(player.controls, field_of_view), size, self.scenery, sketches, seconds=pose.time)
