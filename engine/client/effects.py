"""Beams, projectiles, smoke and dust. Each follows from a happening and its age, so a recording can be sought in."""

import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array, Vec, as_vec, unit
from engine.client.sight import Sight
from engine.collision.probes import probe
from engine.match.happenings import Happening, Kind, in_units
from engine.match.projectiles import gravity_of
from engine.match.setup import BOW, NET, SHRAPNEL, STARS
from engine.match.tables import AURA, PROTECTED, SNARED
from engine.match.weapons.shrapnel import fragment_ways
from engine.movement.state import Event
from engine.package.level import Level
from engine.render.camera import Camera
from engine.render.figures import figure
from engine.render.ninjas import moved, vertices_of, weapon_parts
from engine.render.puffs import puffs, ribbons
from engine.render.sketch import Colour, placed, together

MOST_PUFFS = 768
_SCATTER = np.random.default_rng(7).normal(size=(64, 3)) * 0.6
_RAIL, _ROPE = (120, 235, 255), (235, 225, 190)


class _Cloud(NamedTuple):
    puffs: int
    seconds: float
    spread: Vec
    height: float
    radius: float
    colour: Colour


_DUST = _Cloud(7, 0.5, (1.0, 0.15, 1.0), 0.12, 0.42, (205, 192, 168, 120))
_SMOKE = _Cloud(14, 0.9, (0.9, 1.1, 0.9), 0.9, 0.85, (58, 42, 84, 200))
_SPARKS = _Cloud(6, 0.25, (0.45, 0.45, 0.45), 0.0, 0.09, (255, 232, 170, 255))
_BLAST = _Cloud(14, 0.35, (1.6, 1.3, 1.6), 0.2, 1.15, (255, 168, 56, 235))
_SOOT = _Cloud(10, 1.3, (1.4, 1.5, 1.4), 0.6, 1.2, (62, 58, 58, 150))
_BY_MOVE = {
    Event.LAND: _DUST,
    Event.WARP: _SMOKE,
    Event.TELEPORT: _SMOKE,
    Event.AIR_STEP: _DUST._replace(colour=(235, 242, 255, 130)),
    Event.WALL_KICK: _DUST,
    Event.CHI: _Cloud(9, 0.45, (0.8, 0.8, 0.8), 0.9, 0.45, (120, 220, 255, 150)),
}
_BY_KIND = {
    Kind.KILL: (_SMOKE._replace(colour=(150, 28, 34, 170)),),
    Kind.HIT: (_SPARKS._replace(puffs=10, height=1.1, spread=(0.9, 0.9, 0.9)),),
    Kind.SPAWN: (_SMOKE._replace(colour=(235, 238, 245, 130), seconds=0.6),),
    Kind.BOMB_BURST: (
        _BLAST._replace(spread=(8, 6, 8), radius=6, seconds=1.2),
        _SOOT._replace(spread=(7, 9, 7), radius=6, seconds=4),
    ),
    Kind.FLAG_CAPTURED: (_SPARKS._replace(puffs=40, seconds=1.2, spread=(3, 3, 3), height=2, radius=0.2),),
}


def _clouds_of(happening: Happening) -> tuple[_Cloud, ...]:
    if happening.kind == Kind.MOVE:
        return tuple(cloud for event, cloud in _BY_MOVE.items() if happening.detail & event)
    if happening.kind == Kind.END and happening.target:
        return (_BLAST, _SOOT) if happening.detail == SHRAPNEL else (_SPARKS,)
    return _BY_KIND.get(happening.kind, ())


@functools.lru_cache(512)
def _model(weapon: int, pitch: int) -> Array:
    name, size = {BOW: ("arrow", 1.3), STARS: ("stars", 1.6), SHRAPNEL: ("shrapnel", 1.5)}.get(weapon, ("", 1))
    return vertices_of(moved([(own * size, colour) for own, colour in weapon_parts(name)], pitch=pitch))


@functools.lru_cache(32)
def _grenade_path(throw: Happening, level: Level) -> Array:
    """Its places at even times through the fuse. It stops on what it hits."""
    profile, times = level.profile, np.linspace(0, level.profile.grenade_fuse, 25)[:, None]
    path = np.add(in_units(throw.place), (0, profile.eye_height, 0)) + times * in_units(throw.vector)
    path[:, 1:2] -= profile.gravity * times**2 / 2
    shares = probe(level.world, path[:-1], np.diff(path, axis=0))["fraction"]
    for index in np.flatnonzero(shares < 1)[:1]:
        path[index + 1 :] = path[index] + (path[index + 1] - path[index]) * shares[index]
    return path


class Effects:
    """For one frame."""

    def __init__(self, sight: Sight, camera: Camera, unseen: int | None) -> None:
        """`unseen` is the slot whose eyes the camera is in."""
        self._sight, self._camera, self._puffs, self._ribbons = sight, camera, [np.zeros((0, 8))], [np.zeros((0, 11))]
        self._models: list[Array] = []
        viewer = next((own.occupant for own in sight.roster.entrants if own.slot == unseen), None)
        for happening in sight.recent.effects:
            if (age := sight.age_of(happening)) < 4:
                self._add_happening(happening, age, happening.actor == viewer)
        for launch in sight.recent.projectiles:
            self._add_projectile(launch, launch.actor == viewer)
        for slot in sight.living:
            if slot != unseen:
                self._add_marks(sight.feet[slot], int(sight.blend.before.bodies["looks"][slot]))

    def solids(self) -> Array:
        return together(self._models)

    def haze(self) -> Array:
        clouds = puffs(np.concatenate(self._puffs)[-MOST_PUFFS:], self._camera)
        return together([clouds, ribbons(np.concatenate(self._ribbons), self._camera)])

    def _puff(self, centres: ArrayLike, radius: float, colour: tuple[float, ...]) -> None:
        places = np.reshape(centres, (-1, 3))
        self._puffs.append(np.hstack([places, np.tile((radius, *colour), (len(places), 1))]))

    def _ribbon(self, starts: ArrayLike, ends: ArrayLike, width: float, colour: tuple[float, ...]) -> None:
        pairs = np.hstack(
            [np.reshape(own, (-1, 3)) for own in np.broadcast_arrays(np.asarray(starts), np.asarray(ends))]
        )
        self._ribbons.append(np.hstack([pairs, np.tile((width, *colour), (len(pairs), 1))]))

    def _from_the_hand(self, place: Array, share: float = 1.0) -> Array:
        return np.asarray(place + np.array([0.3, -0.26, 1.5]) @ self._camera.axes * share)

    def _add_happening(self, happening: Happening, age: float, is_viewers: bool) -> None:
        place, level = np.array(in_units(happening.place)), self._sight.level
        for cloud in () if is_viewers and happening.kind in (Kind.SPAWN, Kind.MOVE) else _clouds_of(happening):
            if (share := age / cloud.seconds) < 1:
                ways = np.take(_SCATTER, np.arange(cloud.puffs) + happening.step, axis=0, mode="wrap") * cloud.spread
                centres = place + (0, cloud.height, 0) + ways * (1 - (1 - share) ** 3)
                self._puff(
                    centres, cloud.radius * (0.6 + 0.6 * share), (*cloud.colour[:3], cloud.colour[3] * (1 - share))
                )
        if happening.kind == Kind.BEAM and age < 0.6:
            start, left = self._from_the_hand(place, is_viewers), 1 - age / 0.6
            self._ribbon(start, in_units(happening.vector), 0.04 + 0.08 * age, (*_RAIL, 220 * left))
            self._ribbon(start, in_units(happening.vector), 0.018, (255, 255, 255, 255 * left**2))
            self._puff(in_units(happening.vector), 0.4, (*_RAIL, 255 * left))
        elif happening.kind == Kind.END and happening.detail == SHRAPNEL and happening.target and age < 0.15:
            ways = fragment_ways(level.rules.shrapnel_fragments) * level.rules.shrapnel_fragment_range * age / 0.15
            self._ribbon(place + 0.6 * ways, place + ways, 0.04, (255, 220, 140, 255))
        elif happening.kind == Kind.SWING and age < 0.2 and not is_viewers:
            turns = np.linspace(0, 2 * np.pi, 13)[:, None] + 20 * age
            ring = place + np.hstack([np.cos(turns), 1.2 + 0.1 * np.sin(turns), np.sin(turns)])
            self._ribbon(ring[:7], ring[1:8], 0.09, (255, 255, 255, 220 * (1 - age / 0.2)))
        elif happening.kind == Kind.MOVE and happening.detail & Event.THROW and not (is_viewers and self._sight.own):
            self._add_grenade(happening, age / level.profile.grenade_fuse)

    def _add_grenade(self, throw: Happening, share: float) -> None:
        if share < 1:
            path = _grenade_path(throw, self._sight.level)
            here = np.array([np.interp(share, np.linspace(0, 1, len(path)), column) for column in path.T])
            self._models.append(placed(figure("grenade"), here, np.zeros(1)))
            self._puff(here, 0.45, _SMOKE.colour)

    def _add_projectile(self, launch: Happening, is_viewers: bool) -> None:
        age, rules = self._sight.age_of(launch), self._sight.level.rules
        if age > rules.projectile_seconds:
            return
        fall, velocity = np.array([0, -gravity_of(launch.detail, rules), 0]), np.array(in_units(launch.vector))
        tail, here = (
            self._from_the_hand(
                in_units(launch.place) + velocity * own + fall * own**2 / 2, is_viewers * max(1 - 5 * own, 0)
            )
            for own in (max(age - 0.06, 0), age)
        )
        east, up, south = unit(velocity + fall * age).tolist()
        if launch.detail == NET:
            self._net(here, min(0.15 + 3 * age, 2 * rules.net_girth))
            return
        yaw, pitch = math.degrees(math.atan2(-east, -south)), round(math.degrees(math.asin(up)) / 3) * 3
        self._models.append(
            placed(_model(launch.detail, pitch), here, np.array([yaw + 1500 * age * (launch.detail == STARS)]))
        )
        self._ribbon(tail, here, 0.04, (255, 170, 70, 170) if launch.detail == SHRAPNEL else (255, 255, 255, 130))

    def _net(self, centre: Array, radius: float) -> None:
        across = np.linspace(-0.8, 0.8, 5)
        strands = np.column_stack([across, np.sqrt(1 - across**2)]) * radius
        for axes in (self._camera.axes[:2], self._camera.axes[1::-1]):
            self._ribbon(centre + strands @ axes, centre + strands * (1, -1) @ axes, 0.025, (*_ROPE, 255))

    def _add_marks(self, feet: Array, looks: int) -> None:
        chest = feet + (0, self._sight.level.profile.hull_height / 2, 0)
        if looks & PROTECTED:
            self._puff(chest, 1.3, (255, 255, 255, 130))
        if looks & AURA:
            rises = (self._sight.step / 128 + np.arange(10) / 10) % 1
            self._puff(feet + _SCATTER[:10] * (0.6, 0, 0.6) + np.outer(rises, (0, 2, 0)), 0.4, (255, 200, 70, 130))
        if looks & SNARED:
            self._net(chest + unit(as_vec(self._camera.position) - chest) * 0.4, 0.85)
