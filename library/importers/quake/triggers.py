"""Trigger brushes as launch pads, teleporters and kill volumes."""

import math

import numpy as np

from engine.arrays import Array, Vec, as_vec
from engine.collision.world import World
from engine.limits import EXTENT
from engine.movement.controller import Controller
from engine.movement.profile import STEPS_PER_SECOND, Profile
from engine.movement.state import CARRIED, COMMAND, QUANTA, Event
from library.documents.objects import AnyEffect, Bounds, Kill, Launch, Teleport
from library.importers.quake.entities import ORIGIN_HEIGHT, Fields
from library.importers.quake.space import UNITS

_GRAVITY = 800 / UNITS
_FASTEST = 2000 / UNITS
_SHORTEST_FLIGHT = 0.3


class Triggers:
    def __init__(self, world: World) -> None:
        self._quake = Controller(world, Profile(gravity=_GRAVITY))

    def effect_of(self, fields: Fields, target: Fields | None, box: Array) -> AnyEffect | None:
        if fields.kind in ("trigger_sf_bounds", "trigger_sf_ambience"):
            return Bounds() if fields.kind == "trigger_sf_bounds" else fields.ambience
        if fields.kind == "trigger_hurt":
            return Kill()
        if fields.kind == "trigger_push":
            return self._launch(fields, target, box)
        if fields.kind == "trigger_teleport" and target is not None:
            # Quake's destination marks the feet, and later games' the player's origin.
            lift = 3 / UNITS if target.kind == "info_teleport_destination" else -ORIGIN_HEIGHT
            feet = as_vec(np.add(target.origin, (0, lift, 0)))
            standing = self._quake.stand(feet)
            return Teleport(standing[0] if standing else feet, target.pitch_and_yaw[1])
        return None

    def _launch(self, fields: Fields, target: Fields | None, box: Array) -> Launch:
        """The throw that has the same peak and the same landing as Quake's."""
        centre = box.mean(axis=0)
        standing = self._quake.stand(as_vec([centre[0], box[0, 1], centre[2]]), 1.0)
        start = np.array(standing[0] if standing else centre)
        if target is not None:  # Quake 3: the target is the top of the arc.
            offset = target.origin - centre
            rising = math.sqrt(2 * max(offset[1], 0.1) / _GRAVITY)
            release, velocity = start, np.array([offset[0] / rising, _GRAVITY * rising, offset[2] / rising])
        else:  # Quake: pushed at a set speed for as long as the player is inside.
            pitch, yaw = np.radians(fields.pitch_and_yaw)
            heading = np.array([-np.sin(yaw) * np.cos(pitch), np.sin(pitch), -np.cos(yaw) * np.cos(pitch)])
            velocity = np.clip(heading * (fields.number("speed") or 1000) * 10 / UNITS, -_FASTEST, _FASTEST)
            sides = np.where(velocity > 0, box[1] + (0.5, 0, 0.5), box[0] - (0.5, 1.75, 0.5))
            moving = np.abs(velocity) > 1e-6
            release = start + velocity * max(((sides - start)[moving] / velocity[moving]).min(initial=10), 0)
        floor = self._landing_height(as_vec(release), velocity, start[1])
        seconds = (velocity[1] + math.sqrt(max(velocity[1] ** 2 + 2 * _GRAVITY * (release[1] - floor), 0))) / _GRAVITY
        landing = release + velocity * max(seconds, _SHORTEST_FLIGHT)
        peak = release[1] + max(velocity[1], 0) ** 2 / (2 * _GRAVITY)
        ours = sum(math.sqrt(2 * max(peak - end, 0) / Profile().gravity) for end in (start[1], floor))
        place = np.clip([landing[0], floor, landing[2]], -EXTENT, EXTENT).round(4)
        return Launch(as_vec(place), round(min(max(ours, _SHORTEST_FLIGHT), 60), 4))

    def _landing_height(self, release: Vec, velocity: Array, otherwise: float) -> float:
        state = self._quake.place(release)
        if state is None:
            return otherwise
        state["velocity"], state["stance"] = np.rint(np.clip(velocity, -1e4, 1e4) * QUANTA), CARRIED
        flight = self._quake.run(state, np.zeros(12 * STEPS_PER_SECOND, COMMAND))
        landings = flight["position"][flight["events"] & Event.LAND != 0]
        return float(landings[0, 1] / QUANTA) if len(landings) else otherwise
