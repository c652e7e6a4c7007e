"""The players and the objectives of a sight, as models."""

import functools
import math

import numpy as np

from engine.arrays import Array
from engine.client.sight import Sight
from engine.client.view import tinted
from engine.match.happenings import Kind, in_units
from engine.match.setup import GEAR, TEAMS, WEAPONS
from engine.match.tables import AIRBORNE, ARMORED, FLIPPED, PLANTED, SHIELDED, TAKEN, WEAPON_SHIFT
from engine.movement.profile import STEP_SECONDS
from engine.movement.state import Event
from engine.package.level import Level
from engine.render.camera import Camera, Size
from engine.render.figures import figure, site_colour
from engine.render.ninjas import FRAMES, Pose, colour_of, ninja
from engine.render.sketch import circle, coloured, lathe, placed, polyline, together

_MODEL_HEIGHT = 1.8
_STRIDES_A_SECOND, _FLIP_SECONDS, _FALL_SECONDS, _LIES_SECONDS = 2.1, 0.45, 0.35, 1.5
_FURTHEST, _IN_THE_FACE = 400.0, 0.55
_SHIELD = coloured(lathe([(0.46, 0.98), (0.5, 1.0), (0.46, 1.02)], 14), (130, 225, 255, 255))


def _pose_of(sight: Sight, slot: int, speed: float, pitch: float, flipped_for: float) -> Pose:
    looks = int(sight.blend.before.bodies["looks"][slot])
    weapon, is_armored = GEAR[min(looks >> WEAPON_SHIFT & 7, WEAPONS - 1)], bool(looks & ARMORED)
    if looks & FLIPPED and flipped_for < _FLIP_SECONDS:
        return Pose("flip", int(flipped_for / _FLIP_SECONDS * FRAMES), weapon, 0, is_armored)
    motion = "leap" if looks & AIRBORNE else "run" if speed > 1 else "stand"
    frame = int((sight.step * STEP_SECONDS * _STRIDES_A_SECOND + slot / 7) * FRAMES) % FRAMES * (motion == "run")
    return Pose(motion, frame, weapon, 2 * round(min(max(pitch, -60), 60) / 20), is_armored)


def _sized(model: Array, level: Level) -> Array:
    if level.profile.hull_height != _MODEL_HEIGHT:
        model = model.copy()
        model["position"] *= level.profile.hull_height / _MODEL_HEIGHT
    return model


def ninjas(sight: Sight, camera: Camera, size: Size, unseen: int | None) -> Array:
    level, slots = sight.level, np.array([slot for slot in sight.living if slot != unseen], int)
    boxes = sight.feet[slots, None] + np.array([(-1, 0, -1), (1, 1.5, 1)]) * level.profile.hull_height
    seen, gaps = camera.in_view(boxes, size)
    speeds, models, places = np.linalg.norm(sight.blend.velocities()[:, ::2], axis=1), [], []
    flips = {
        sight.entrants[own.actor].slot: sight.age_of(own)
        for own in sight.recent.effects
        if own.kind == Kind.MOVE and own.detail & Event.AIR_STEP and own.actor in sight.entrants
    }
    is_apart = (
        np.linalg.norm(sight.feet[slots[seen]] + (0, level.profile.eye_height, 0) - camera.position, axis=1)
        > _IN_THE_FACE
    )
    for slot in slots[seen[(gaps < _FURTHEST) & is_apart]].tolist():
        yaw, pitch = sight.blend.aim_of(slot)
        pose = _pose_of(sight, slot, speeds[slot], pitch, flips.get(slot, math.inf))
        model = ninja(colour_of(TEAMS[sight.team_of(slot) % 3], slot), pose)
        model = together([model, _SHIELD]) if sight.blend.before.bodies["looks"][slot] & SHIELDED else model
        models.append(placed(_sized(model, level), sight.feet[slot], np.array([yaw])))
        places.append(sight.feet[slot])
    for death in sight.recent.news:
        victim = sight.entrants.get(death.target) if death.kind == Kind.KILL and death.actor else None
        if victim and victim.slot != unseen and (age := sight.age_of(death)) < _LIES_SECONDS:
            east, _, south = np.subtract(death.vector, death.place)
            model = ninja(
                colour_of(TEAMS[victim.team], victim.slot),
                Pose("fall", min(int(age / _FALL_SECONDS * FRAMES), FRAMES - 1)),
            )
            places.append(np.array(in_units(death.place)))
            models.append(placed(_sized(model, level), places[-1], np.degrees([math.atan2(-east, -south)])))
    return tinted(models, np.reshape(places, (-1, 3)), level.scenery)


@functools.lru_cache(128)
def _boundary(radius: float, team: str) -> Array:
    """A low wall of light, which shows on uneven ground."""
    ring, colour = polyline(circle((0, 0, 0), radius, sides=48)), site_colour(team)
    low, high = ring - (0, 0.6, 0), ring + (0, 0.7, 0)
    wall = coloured(np.concatenate([np.hstack([low, high[:, 1:]]), np.hstack([low[:, :1], high[:, ::-1]])]), colour)
    wall["colour"][:, 3] = np.where(wall["position"][:, 1] > 0, 0, 255)
    return wall


def objectives(sight: Sight, unseen: int | None) -> tuple[Array, Array]:
    """Their models, and the bounds of their sites."""
    models, bounds, turn = [], [], np.array([sight.step * 0.6])
    for goal in sight.goals:
        kind, place, team = goal.marker.kind, np.array(goal.place), TEAMS[goal.owner]
        if goal.state == PLANTED:
            bomb = figure(kind).copy()
            bomb["position"] *= 0.4
            models.append(placed(bomb, place, turn))
            bounds.append(placed(_boundary(sight.level.rules.bomb_defuse_reach, "red"), place, 0 * turn))
        elif goal.marker.radius:
            bounds.append(placed(_boundary(goal.marker.radius, team), place, 0 * turn))
            models += [placed(figure("flag", team), place, 0 * turn)] * (kind in ("outpost", "settlement"))
        elif goal.carrier >= 0 and goal.carrier != unseen:
            yaw = sight.blend.aim_of(goal.carrier)[0]
            behind = np.array([math.sin(math.radians(yaw)), 3, math.cos(math.radians(yaw))]) * 0.22
            models.append(placed(figure(f"borne {kind}", team), place + behind, np.array([yaw])))
        elif goal.state != TAKEN:
            models.append(placed(figure(kind, team), place, turn if kind == "armor" else np.array([goal.marker.yaw])))
    return together(models), together(bounds)


def hulls(sight: Sight, unseen: int | None) -> Array:
    """Lines round what can be hit."""
    radius, height = sight.level.profile.hull_width / 2, sight.level.profile.hull_height
    bottom, top = (circle((0, y, 0), radius, sides=24) for y in (0, height))
    lines = np.concatenate([polyline(bottom), polyline(top), np.stack([bottom, top], axis=1)[:-1:4]])
    feet = sight.feet[[slot for slot in sight.living if slot != unseen]]
    return placed(coloured(lines, (255, 240, 90, 255)), feet, np.zeros(len(feet)))
