"""Loads, or compiles, the kernels of a match, by putting a tiny one through them."""

import numpy as np

from engine.collision.bevels import PLANE_COLUMNS
from engine.collision.effects import EFFECT
from engine.collision.world import CONVEX, world_of
from engine.match.arena import PLAYING
from engine.match.combat import Attack, Shot, pierce
from engine.match.match import Match
from engine.match.setup import STARS, Setup
from engine.match.tables import ORDER
from engine.movement.profile import Profile
from engine.navigation.graph import CELL, LINK, floors_of, graph_of
from engine.navigation.rims import RIM
from engine.net.scenes import decode_moment, encode_moment
from engine.package.level import Contents, Level, Marker, Scenery
from engine.package.sky import Sun

_HERE = (0.0, 0.0, 0.0)


def _patch_of_floor() -> Level:
    corners = np.array([(-9.0, 0, -9), (0, 0, 9), (9, 0, -9)])
    world = world_of(np.zeros(0, CONVEX), np.zeros((0, PLANE_COLUMNS)), corners[None].astype("f4"), np.zeros(0, EFFECT))
    graph = graph_of(floors_of(np.array([(0, 3, 0, 0, 0)], CELL), corners), np.zeros(0, LINK), np.zeros(0, RIM))
    return Level(
        "", Profile(), (Marker("spawn", _HERE),), Scenery((), (), Sun()), world, graph, "", "", Contents(0, 0, 0, ())
    )


def load_rule_kernels() -> None:
    match = Match(_patch_of_floor(), Setup())
    attack, orders = Attack(match.join(""), STARS, 0, False), np.zeros(1, ORDER)
    match.combat.launch(Shot(attack, orders[0], match.arena.arms[0], _HERE, _HERE), 1.0, pierce)
    match.step(np.zeros(1, np.int64), orders)
    match.combat.in_line(attack, _HERE, np.ones(3), 0.0, match.combat.present())
    match.combat.open_between(_HERE, np.ones((1, 3)))
    decode_moment(encode_moment(match, 0))


def load_bot_kernels() -> None:
    from engine.bots.bots import Bots
    from engine.bots.guide import Guide

    level, setup = _patch_of_floor(), Setup(bots=1)
    bots = Bots(match := Match(level, setup), Guide(level, setup))
    match.arena.phase = PLAYING
    bots.think()
