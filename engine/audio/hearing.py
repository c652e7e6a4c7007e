"""Fires the cues of the local player's movement and surroundings. Walk mode and the client share it."""

import math
from collections.abc import Iterable

import numpy as np

from engine.arrays import Array, Record, Vec
from engine.audio.cue_player import CuePlayer
from engine.audio.events import AMBIENCE
from engine.movement.profile import Profile
from engine.movement.state import GROUNDED, IN_STREAM, Event, position_of, velocity_of
from engine.package.level import Scenery, Zone
from engine.package.surfaces import first_surface

MOVE_CUES = {
    Event.AIR_STEP: "move.air-step",
    Event.CHI: "move.chi",
    Event.WALL_KICK: "move.wall-kick",
    Event.THROW: "warp.throw",
    Event.WARP: "warp.arrive",
    Event.PAD: "traversal.pad",
    Event.TELEPORT: "traversal.teleport",
    Event.DEATH: "life.death",
}
_STRIDE_SECONDS = 0.3
"""At a run."""
_SOFTEST_LANDING = 3.0
"""Metres a second: a slower fall is only a step down."""
_STEPS_BETWEEN_LOOKS = 8
_KNEE = 0.9


class Hearing:
    def __init__(self, cues: CuePlayer, scenery: Scenery, zones: Iterable[Zone], profile: Profile) -> None:
        self._cues, self._scenery, self._profile = cues, scenery, profile
        self._zones = [(np.array(zone.planes), zone) for zone in zones if zone.kind == "ambience"]
        self._before: Record = None
        self._footing, self._stride, self._steps = "stone", 0.0, 0

    def _footing_at(self, feet: Vec) -> str:
        """On the very edge of a ledge there is nothing under the feet, and the last surface serves."""
        found = first_surface(self._scenery, ((feet[0], feet[1] + _KNEE, feet[2]), (0.0, -1.0, 0.0)), 2 * _KNEE)
        self._footing = self._scenery.materials[found.role].footing if found else self._footing
        return self._footing

    def step(self, state: Array, yaw: float) -> None:
        """After each step that the player takes."""
        now, before, self._before = state[0], self._before, state[0]
        if before is None or (before["dead"] and not now["dead"]):
            self._cues.fire("life.spawn")
        else:
            self._fire_moves(before, now)
            self._fire_steps(before, now)
        if self._steps % _STEPS_BETWEEN_LOOKS == 0:
            self._follow_surroundings(now, yaw)
        self._steps += 1

    def _fire_moves(self, before: Record, now: Record) -> None:
        events, fire = int(now["events"]), self._cues.fire
        for event, cue in MOVE_CUES.items() if events else ():
            if events & event:
                fire(cue)
        if events & Event.LEAP:
            fire("move.hop" if events & Event.HOP else "move.leap")
        if events & Event.RING:
            fire("traversal.ring" if now["stance"] == IN_STREAM else "traversal.release")
        if before["fuse"] and not (now["fuse"] or now["dead"] or events & Event.WARP):
            fire("warp.fail")
        for timer, cue in (("chi_cooldown", "ready.chi"), ("recharge", "ready.warp")):
            if before[timer] and not now[timer]:
                fire(cue)

    def _fire_steps(self, before: Record, now: Record) -> None:
        if now["events"] & Event.LAND and (speed := -velocity_of(before)[1]) > _SOFTEST_LANDING:
            usual = 4 * self._profile.leap_height / self._profile.leap_seconds
            self._cues.fire(f"landing.{self._footing_at(position_of(now))}", level=min(0.4 + 0.4 * speed / usual, 1.0))
            if speed > 2 * usual:
                self._cues.fire("move.hard-landing")
            self._stride = 0.0
        elif now["stance"] == GROUNDED == before["stance"] and now["jumps_in_space"] == before["jumps_in_space"]:
            self._stride += math.dist(position_of(before), feet := position_of(now))
            if self._stride >= _STRIDE_SECONDS * self._profile.run_speed:
                self._stride = 0.0
                self._cues.fire(f"footstep.{self._footing_at(feet)}")

    def _follow_surroundings(self, now: Record, yaw: float) -> None:
        """Where zones overlap, the later one is heard."""
        x, y, z = position_of(now)
        self._cues.mixer.listen_from(ears := (x, y + self._profile.eye_height, z), yaw)
        zone = next(
            (zone for planes, zone in reversed(self._zones) if (planes[:, :3] @ ears <= planes[:, 3]).all()), None
        )
        self._cues.hold(
            "ambience", AMBIENCE + zone.cue.removeprefix(AMBIENCE) if zone else "", zone.gain if zone else 0.0
        )
        excess = math.hypot(*velocity_of(now)) / self._profile.leap_speed - 1.4
        self._cues.hold("rush", "move.rush" if excess > 0 else "", round(min(max(excess, 0.0), 1.0), 2), 0.25)
