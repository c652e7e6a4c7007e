"""Point entities as our objects."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from engine.arrays import Array, Vec, as_vec
from engine.collision.nearby import SKIN
from engine.movement.controller import Controller
from engine.package.level import Team
from engine.package.sky import Sky, Sun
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
_UNBLUE = (1.0, 0.88, 0.76)
"""Quake's sky light is white."""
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
        return self.colour("_color")

    def colour(self, key: str) -> Vec:
        colour = np.maximum(self.numbers(key, 3) or [1, 1, 1], 0.0)
        return as_vec(colour / colour.max()) if colour.any() else (1.0, 1.0, 1.0)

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


def _heading(offset: Array) -> dict[str, Any]:
    x, y, z = offset.tolist()
    return {"pitch": math.degrees(math.atan2(y, math.hypot(x, z))), "yaw": math.degrees(math.atan2(-x, -z))}


def _bookmark(fields: Fields, target: Fields | None, common: dict[str, Any]) -> Bookmark:
    facing: dict[str, Any] = (
        {"pitch": fields.pitch_and_yaw[0]} if target is None else _heading(np.subtract(target.origin, fields.origin))
    )
    return Bookmark(fields.origin, **common | facing)


def light_of(fields: Fields, target: Fields | None, is_quake_3: bool, common: dict[str, Any]) -> Light:
    """Quake's lamps fade evenly to nothing, unless they have a `delay`. Quake 3's fade with the square."""
    is_linear = fields.number("spawnflags") % 2 == 1 if is_quake_3 else fields.number("delay") in (0, 3, 4)
    wait = fields.number("wait") if fields.number("wait") > 0 and not is_quake_3 else 1.0
    reach = fields.number("_falloff") / UNITS or abs(fields.light_strength) / UNITS / wait * (is_linear and wait != 1)
    beam: dict[str, Any] = {}
    if target is not None and not target.kind.startswith(("func_", "trigger_")):
        offset = np.subtract(target.origin, fields.origin)
        wide = 2 * math.degrees(math.atan2((fields.number("radius") or 64) / UNITS, float(np.linalg.norm(offset))))
        beam = _heading(offset) | {"cone": wide if is_quake_3 else fields.number("angle") or 40.0}
    elif mangle := fields.numbers("mangle", 2):
        beam = {
            "yaw": to_yaw(mangle[0]),
            "pitch": (mangle[1] + 180) % 360 - 180,
            "cone": fields.number("angle") or 40.0,
        }
    beam |= {"cone": min(abs(beam["cone"]), 360.0)} if beam else {}
    return Light(
        fields.origin,
        colour=fields.light_colour,
        strength=fields.light_strength,
        radius=min(abs(fields.number("_deviance")) / UNITS or 0.15, 100.0),
        reach=min(abs(reach), 1e4),
        falloff="linear" if is_linear else "square",
        **common | beam,
    )


def point_object(
    fields: Fields, target: Fields | None, parent: int, controller: Controller, is_quake_3: bool
) -> MapObject:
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
        return light_of(fields, target, is_quake_3, common)
    if kind in OWN_CLASSES:
        return _objective(fields, common)
    return Entity(fields.origin, name=fields.text("classname"), **common)


def sun_of(world: Fields) -> Sun:
    mangle = world.numbers("_sun_mangle", 2) or world.numbers("_sunlight_mangle", 2)
    return Sun(to_yaw(mangle[0] + 180), min(max(-mangle[1], 5.0), 90.0)) if mangle else Sun()


def sky_of(world: Fields, has_lights: bool) -> Sky:
    """A level that was lit for another game has its exposure chosen for it."""
    sun, dome = (max(world.number(key), 0.0) for key in ("_sunlight", "_sunlight2"))
    least = max(world.number(key) for key in ("light", "_minlight", "ambient", "_ambient"))
    fog = min(max(world.number("fog"), 0.0), 1.0)
    return Sky(
        sun_strength=min(sun / 150 or dome / 350, 100.0) if sun or dome else 1.0,
        sun_tint=world.colour("_sunlight_color"),
        sky_strength=min(max(dome / 200, 0.25), 100.0) if sun or dome else 1.0,
        sky_tint=as_vec(np.multiply(world.colour("_sunlight2_color"), _UNBLUE if dome else 1)),
        ambient=min(max(least / 300, 0.02), 4.0) if has_lights or least else Sky().ambient,
        exposure=0.0 if has_lights or sun or dome else 1.0,
        visibility=min(20 / fog, 1e6) if fog else Sky().visibility,
    )
