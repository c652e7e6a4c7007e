"""The picture of a match, from a player's eyes or from anywhere."""

import functools
import math

import numpy as np

from engine.arrays import Array, as_vec
from engine.client import crowd
from engine.client.effects import Effects
from engine.client.sight import Own, Sight
from engine.client.view import own_grenade, tinted
from engine.collision.probes import Hull, probe
from engine.match.setup import BOW, GEAR, MELEE, RAIL, STARS, TEAMS
from engine.movement.profile import STEP_SECONDS
from engine.movement.state import GROUNDED, QUANTA, velocity_of
from engine.package.level import Level
from engine.render.camera import Camera, Size
from engine.render.figures import traversal_hoops
from engine.render.frame import Frame
from engine.render.ninjas import arm_parts, colour_of, moved, vertices_of, weapon_parts
from engine.render.sketch import Colour, Sketch, together

_HAND_SCALE = 0.25
"""What is held is drawn small and near, inside the hull, so that it never pokes through a wall."""
_CHASE = np.array([0.5, 0.6, -3.4])


@functools.lru_cache(1)
def _hoops(level: Level) -> Sketch:
    return Sketch(traversal_hoops(level.world), lines=True)


@functools.lru_cache(256)
def _held(weapon: int, colour: Colour, drawn: int, spent: int) -> Array:
    """In the camera's space. `drawn` and `spent`, which is the share of the timer that is left, are in twelfths."""
    left, sleeve = spent / 12, moved(arm_parts(colour), (0.13, -0.3, 0.5), 117, yaw=13)
    parts = sleeve + ([] if weapon not in (RAIL, BOW, MELEE) and left > 0.5 else weapon_parts(GEAR[weapon], drawn / 12))
    if weapon == BOW:
        return vertices_of(
            moved(parts, (0.34 - 0.1 * drawn / 12, -0.3 + 0.08 * drawn / 12 - 0.2 * left, -1.05), 0, -22, 4)
        )
    if weapon == MELEE:
        swing = math.sin(math.pi * min((1 - left) * 2, 1))
        return vertices_of(moved(parts, (0.42 - 0.7 * swing, -0.42, -0.8), -45 * swing, 70 * swing, 10 + 30 * swing))
    kick = left**4 if weapon == RAIL else -math.sin(math.pi * left)
    return vertices_of(moved(parts, (0.34, -0.34 + 0.16 * min(kick, 0), -0.78 + 0.14 * kick), 9 * kick, yaw=3))


def _hand(sight: Sight, own: Own, camera: Camera) -> Array:
    arms, rules, velocity = own.arms[0], sight.level.rules, velocity_of(own.state)
    is_swinging = arms["timer"] and arms["wait"] == round(rules.melee_cooldown / STEP_SECONDS)
    if not arms["owned"] >> (weapon := MELEE if is_swinging else int(arms["weapon"])) & 1:
        return together([])
    drawn, spent = arms["draw"] * STEP_SECONDS / rules.bow_draw_seconds, arms["timer"] / max(arms["wait"], 1)
    spent = max(spent, 0.6 * (weapon == STARS and arms["thrown"] >= rules.star_count))
    model = _held(
        weapon, colour_of(TEAMS[sight.team], own.slot), round(12 * min(drawn, 1)), round(12 * min(spent, 1))
    ).copy()
    pace, stride = min(math.hypot(*velocity[::2]) / 10, 1) * (own.state["stance"][0] == GROUNDED), sight.step * 0.09
    sway = np.array([math.sin(stride), -abs(math.cos(stride)), 0]) * 0.012 * pace
    model["position"] = (model["position"] + sway) * (_HAND_SCALE, _HAND_SCALE, -_HAND_SCALE) @ camera.axes
    return tinted([model], own.state["position"] / QUANTA, sight.level.scenery)


def eyes_of(sight: Sight, slot: int, field_of_view: float) -> Camera:
    eye = sight.feet[slot] + (0, sight.level.profile.eye_height, 0)
    return Camera(as_vec(eye), *sight.blend.aim_of(slot), field_of_view)


def behind(sight: Sight, eyes: Camera) -> Camera:
    """Over the shoulder, and on this side of any wall."""
    offset = _CHASE @ eyes.axes
    return eyes.moved(offset * probe(sight.level.world, eyes.position, offset, Hull(0.1, 0.1))["fraction"])


def frame_of(sight: Sight, camera: Camera, size: Size, unseen: int | None = None, shows_hulls: bool = False) -> Frame:
    """`unseen` is the slot whose eyes the camera is in."""
    effects, (goals, bounds), own = Effects(sight, camera, unseen), crowd.objectives(sight, unseen), sight.own
    sketches = [
        _hoops(sight.level),
        Sketch(together([crowd.ninjas(sight, camera, size, unseen), goals, effects.solids()]), lines=False, solid=True),
        Sketch(together([bounds, effects.haze()]), lines=False),
    ]
    if own and own.slot == unseen and own.arms["life"][0]:
        sketches += [
            Sketch(_hand(sight, own, camera), lines=False, solid=True, offset=camera.position),
            *own_grenade(own.state),
        ]
    if shows_hulls:
        sketches.append(Sketch(crowd.hulls(sight, unseen), lines=True, through_walls=True))
    return Frame(camera, size, sight.level.scenery, tuple(sketches), seconds=sight.step * STEP_SECONDS)
