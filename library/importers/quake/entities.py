"""Point entities as our objects."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from engine.arrays import Vec, as_vec
from engine.collision.nearby import SKIN
from engine.movement.controller import Controller
from engine.package.level import Sun, Team
from library.documents.objects import (
    Ambience,
    Armor,
    BombSite,
    Bookmark,
    Camp,
    Entity,
    Flag,
    Keys,
    Light,
    MapObject,
    Outpost,
    Scroll,
    Settlement,
    Spawn,
)
from library.importers.quake.space import UNITS, to_world, to_yaw

ORIGIN_HEIGHT = 24 / UNITS
"""How far a player's origin is above their feet."""
OWN_CLASSES: dict[str, Any] = {
    "sf_scroll": Scroll,
    "sf_bomb_site": BombSite,
    "sf_settlement": Settlement,
    "sf_outpost": Outpost,
    "sf_camp": Camp,
}
"""For what Quake has no word for."""
_LONGEST_DROP = 256.0
_LONGEST_ITEM_DROP = 2.5
"""An item higher than this was hung in the air on purpose."""
_SPAWNS = ("info_player_start", "info_player_deathmatch", "info_player_coop", "info_player_team", "testplayerstart")


class Fields:
    """An entity's keys. The last of a repeated key counts, and a number that cannot be read is as good as absent."""

    def __init__(self, keys: Sequence[tuple[str, str]]) -> None:
        self.keys: Keys = tuple(keys)
        self._values = {key.lower(): value for key, value in keys}
        self.kind = self.text("classname").strip().lower()

    def text(self, key: str) -> str:
        return self._values.get(key, "")

    def numbers(self, key: str, count: int) -> list[float] | None:
        try:
            values = [float(word) for word in self.text(key).split()][:count]
        except ValueError:
            return None
        return values if len(values) == count and all(map(math.isfinite, values)) else None

    def number(self, key: str, default: float = 0.0) -> float:
        return (self.numbers(key, 1) or [default])[0]

    @property
    def team(self) -> Team:
        if "red" in self.kind or self.kind.endswith("team1"):
            return "red"
        return "blue" if "blue" in self.kind or self.kind.endswith("team2") else ""

    @property
    def light_strength(self) -> float:
        return self.number("light", self.number("_light", 300.0))

    @property
    def light_colour(self) -> Vec:
        colour = np.maximum(self.numbers("_color", 3) or [1, 1, 1], 0.0)
        return as_vec(colour / max(colour.max(), 1e-6))

    @property
    def ambience(self) -> Ambience:
        return Ambience(self.text("noise"), min(max(self.number("volume", 1.0), 0.0), 1.0))

    @property
    def origin(self) -> Vec:
        return as_vec(to_world(np.array(self.numbers("origin", 3) or [0, 0, 0], float)))

    @property
    def pitch_and_yaw(self) -> tuple[float, float]:
        """Degrees, in our sense."""
        angles = self.numbers("angles", 2) or (self.numbers("mangle", 2) if "light" not in self.kind else None)
        if angles:
            return (180 - angles[0]) % 360 - 180, to_yaw(angles[1])
        angle = self.number("angle")
        return {-1: 90.0, -2: -90.0}.get(angle, 0.0), to_yaw(angle)  # type: ignore[call-overload]


def settled(controller: Controller, feet: Vec, drop: float) -> Vec:
    """On the floor, if there is one within `drop`. Feet inside a solid stay there, for the checks to report."""
    standing = controller.stand(feet, drop)
    return as_vec(np.subtract(standing[0], (0, SKIN, 0))) if standing and standing[1] else feet


def _objective(fields: Fields, common: dict[str, Any]) -> MapObject:
    kind = OWN_CLASSES[fields.kind]
    if kind is not Scroll and fields.number("radius"):
        common["radius"] = min(max(fields.number("radius") / UNITS, 0.25), 1000.0)
    if kind is Settlement and fields.text("team") in ("red", "blue"):
        common["team"] = fields.text("team")
    made: MapObject = kind(fields.origin, name=fields.text("message"), **common)
    return made


def _bookmark(fields: Fields, target: Fields | None, common: dict[str, Any]) -> Bookmark:
    pitch = fields.pitch_and_yaw[0]
    if target is not None:
        x, y, z = np.subtract(target.origin, fields.origin).tolist()
        pitch, common["yaw"] = math.degrees(math.atan2(y, math.hypot(x, z))), math.degrees(math.atan2(-x, -z))
    return Bookmark(fields.origin, pitch=pitch, **common)


def point_object(fields: Fields, target: Fields | None, parent: int, controller: Controller) -> MapObject:
    kind = fields.kind
    common: dict[str, Any] = {"yaw": fields.pitch_and_yaw[1], "keys": fields.keys, "parent": parent}
    if "intermission" in kind:
        return _bookmark(fields, target, common)
    if kind.startswith(_SPAWNS) or (kind.startswith("team_ctf_") and kind.endswith(("spawn", "player"))):
        feet = as_vec(np.subtract(fields.origin, (0, ORIGIN_HEIGHT, 0)))
        return Spawn(settled(controller, feet, _LONGEST_DROP), team=fields.team, **common)
    if kind.startswith("item_flag") or (kind.startswith("team_ctf_") and kind.endswith("flag")):
        return Flag(settled(controller, fields.origin, _LONGEST_ITEM_DROP), team=fields.team, **common)
    if kind.startswith("item_armor") and not kind.endswith("shard"):
        return Armor(settled(controller, fields.origin, _LONGEST_ITEM_DROP), **common)
    if kind.startswith("light"):
        return Light(fields.origin, colour=fields.light_colour, strength=fields.light_strength, **common)
    if kind in OWN_CLASSES:
        return _objective(fields, common)
    return Entity(fields.origin, name=fields.text("classname"), **common)


def sun_of(world: Fields) -> Sun:
    mangle = world.numbers("_sun_mangle", 2) or world.numbers("_sunlight_mangle", 2)
    return Sun(to_yaw(mangle[0] + 180), min(max(-mangle[1], 5.0), 90.0)) if mangle else Sun()
