"""The picture that a player sees."""

from collections.abc import Iterable

from engine.arrays import Vec, as_vec
from engine.client.player import LocalPlayer
from engine.collision.world import World
from engine.movement.state import QUANTA
from engine.package.level import Marker, Scenery
from engine.render.camera import Size
from engine.render.figures import figure, figures, traversal_hoops
from engine.render.frame import Frame
from engine.render.sketch import Sketch


class PlayView:
    def __init__(self, scenery: Scenery, world: World, markers: Iterable[Marker]) -> None:
        self._scenery = scenery
        pickups = figures(
            (marker.kind, marker.team, marker.position, marker.yaw) for marker in markers if marker.kind != "spawn"
        )
        self.fixtures = Sketch(pickups, lines=False, solid=True), Sketch(traversal_hoops(world), lines=True)

    def frame(self, player: LocalPlayer, size: Size, others: Iterable[tuple[Vec, float]] = ()) -> Frame:
        pose = player.pose
        moving = [Sketch(figures(("spawn", "", feet, yaw) for feet, yaw in others), lines=False, solid=True)]
        if pose.state["fuse"][0]:
            place = as_vec(pose.state["grenade_position"][0] / QUANTA)
            moving.append(Sketch(figure("grenade"), lines=False, solid=True, through_walls=True, offset=place))
        return Frame(pose.camera(player.controls), size, self._scenery, (*self.fixtures, *moving))
