"""Arrows, stars, shrapnel and nets in flight. Each is swept against cover and moving players, in the present."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Record, Vec
from engine.collision.nearby import Nearby
from engine.collision.probes import Hull, trace
from engine.collision.world import World
from engine.geometry.vectors import DOWN, ZERO, along, load, scale, store, sub
from engine.kernels import helper, inline, kernel
from engine.match.hulls import hull_entry
from engine.match.setup import BOW, NET, SHRAPNEL, STARS
from engine.match.tables import ALIVE, PARTS, TEAM_SHIFT
from engine.movement.profile import STEP_SECONDS
from engine.package.rules import Rules

PROJECTILE = np.dtype(
    [
        ("serial", "<i8"),  # 0 in a free row.
        ("origin", "<f8", 3),
        ("velocity", "<f8", 3),
        ("gravity", "<f8"),
        ("girth", "<f8"),
        ("age", "<i8"),
        ("lifetime", "<i8"),
        ("owner", "<i8"),  # The life that it passes through.
        ("spared", "<i8"),  # The team that it passes through, or -1.
        ("end", "<f8", 3),
        ("normal", "<f8", 3),
        ("struck", "<i8"),  # A slot, COVER or SPENT.
    ]
)
COVER, SPENT = -1, -2


class Crowd(NamedTuple):
    before: Array
    bodies: Array
    lives: Array


def gravity_of(weapon: int, rules: Rules) -> float:
    pulls = {BOW: rules.bow_gravity, STARS: rules.star_gravity, SHRAPNEL: rules.shrapnel_gravity}
    return (pulls | {NET: rules.net_gravity}).get(weapon, 0.0)


@inline
def _place_at(projectile: Record, age: int) -> Vec:
    seconds = age * STEP_SECONDS
    thrown = along(load(projectile.origin), load(projectile.velocity), seconds)
    return along(thrown, DOWN, projectile.gravity * seconds * seconds / 2)


@helper
def _has_ended(projectile: Record, crowd: Crowd, world: World, profile: Record, none: Array, near: Nearby) -> bool:
    start, end = _place_at(projectile, projectile.age), _place_at(projectile, projectile.age + 1)
    projectile.age += 1
    cover = trace(world, start, sub(end, start), Hull(0.0, 0.0), none, projectile.age * 0, near)
    share, projectile.struck = cover.fraction, COVER if cover.item >= 0 else SPENT
    for slot in range(len(crowd.bodies)):
        body, before = crowd.bodies[slot], crowd.before[slot]
        if not body.looks or crowd.lives[slot] == projectile.owner or body.looks >> TEAM_SHIFT & 3 == projectile.spared:
            continue
        now = scale(load(body.position), 1 / PARTS)
        then = scale(load(before.position), 1 / PARTS) if before.cuts == body.cuts and before.looks & ALIVE else now
        entry = hull_entry(sub(start, then), sub(sub(end, now), sub(start, then)), projectile.girth, profile)
        if entry < share or (entry == 1.0 and projectile.struck == SPENT):
            share, projectile.struck = entry, slot
    store(projectile.end, along(start, sub(end, start), share))
    store(projectile.normal, cover.normal if projectile.struck == COVER else ZERO)
    return bool(projectile.struck != SPENT or projectile.age >= projectile.lifetime)


@kernel
def fly(projectiles: Array, crowd: Crowd, world: World, profile: Record, near: Nearby, ended: Array) -> int:
    """One step. Lists the rows that ended in it, and counts them."""
    count = 0
    for index in range(len(projectiles)):
        if projectiles[index].serial and _has_ended(projectiles[index], crowd, world, profile, ended[:0], near):
            ended[count] = index
            count += 1
    return count
