"""What stands in each of Highlands' districts and outposts, about its own middle. Roads run along the axes."""

from collections.abc import Callable, Iterator

import numpy as np

from engine.arrays import as_vec
from library.documents.objects import MapObject, Wall
from studio.starter import buildings, nature, props
from studio.starter.forms import turns
from studio.starter.site import put, slab

Parts = Iterator[MapObject]
GROUNDS = 62.0
"""The radius of a settlement's level ground."""


def _pagoda(x: float, z: float, y: float = 0, tiers: int = 4) -> Parts:
    makers = (buildings.pagoda_base, buildings.pagoda_tier, buildings.pagoda_upper_tier, buildings.pagoda_top)
    chosen = (*makers[:1], *makers[5 - tiers :])
    yield from (put(maker, x, z, y=y + bool(tier) + 5 * tier) for tier, maker in enumerate(chosen))


def _ramparts(half: float, height: float) -> list[MapObject]:
    """With a gate in each side."""
    corner = Wall(tuple(map(as_vec, ((4, 0, half), (half, 0, half), (half, 0, 4)))), height=height, width=1.4)
    return turns([corner, put(buildings.gatehouse, 0, half)])


def _lanterns(out: float) -> list[MapObject]:
    return turns([put(props.stone_lantern, out, 6), put(props.stone_lantern, out, -6)])


def _fort() -> Parts:
    yield from _ramparts(40, 4.4)
    yield from turns([put(buildings.watchtower, 35, 35)])
    yield from (
        put(buildings.hall, -21, -22),
        put(buildings.long_house, 22, -24),
        put(buildings.long_house, 22, 26, 180),
    )
    yield from (put(buildings.storehouse, -28, 22, 90), put(props.crate, -22, 20), put(props.crate, -22, 21.6))
    yield from (put(props.training_post, x, -14) for x in (16, 20, 24))
    yield from turns([put(props.red_banner, 13, 7)])


def _farms() -> Parts:
    yield from (
        put(buildings.house, x, z, yaw)
        for x, z, yaw in ((-20, -18, 0), (-36, -15, 15), (20, -20, 345), (22, 20, 190), (38, 16, 165))
    )
    yield from (
        put(buildings.long_house, -24, 20, 180),
        put(buildings.storehouse, 35, -28, 330),
        put(buildings.shrine, -12, 34, 90),
    )
    yield from (put(props.bamboo_fence, x, z) for x, z in ((-26, -9), (-30, -9), (28, 9), (32, 9)))
    yield from (put(props.barrel, x, -12) for x in (26, 27.2))
    yield from (
        put(nature.bamboo, x, z, 9 * x, size=1.3) for x, z in ((-13, -28), (-29, -27), (30, 30), (12, 30), (-38, 27))
    )
    yield from turns([put(props.lantern_post, 12, 7)])


def _temple() -> Parts:
    yield slab((-41, -42, -13, -14), -1, 3, "stone")
    yield from (put(props.stairs, -27, -14), put(props.stairs, -13, -28, 90), *_pagoda(-27, -28, 3))
    yield from (put(buildings.hall, 26, -24), put(buildings.pavilion, 24, 24), put(buildings.shrine, -22, 22, 135))
    yield from turns([put(props.great_torii, 54, 0, 90)], 2)
    yield from (put(props.torii, 0, z, size=1.5) for z in (30, 40, 50))
    yield from (put(nature.garden_pine, x, z, 7 * x, size=1.4) for x, z in ((-32, 16), (38, 14), (-14, 34)))
    yield from _lanterns(16)


def _market() -> Parts:
    yield from turns(
        [
            put(buildings.long_house, 26, -12),
            put(buildings.house, 43, -12),
            put(buildings.covered_walk, 12, -28, 90),
            put(nature.cherry_tree, 14, -14, size=1.2),
        ],
        2,
    )
    yield from turns(
        [
            put(buildings.house, 26, 13, 180),
            put(buildings.storehouse, 38, 12, 180),
            put(nature.cherry_tree, 15, 20, 70, size=1.3),
            put(props.crate, 19, 8),
        ],
        2,
    )
    yield from (put(buildings.pavilion, 26, 34), *_pagoda(-28, -36, tiers=4))
    yield from turns([put(props.lantern_post, 20, 5.5), put(props.lantern_post, 34, -5.5)])


def _hollow() -> Parts:
    yield from (
        put(buildings.hall, 24, -22),
        put(buildings.pavilion, -22, -22),
        put(buildings.house, -26, 20, 170),
        put(buildings.house, 25, 22, 200),
    )
    yield from (put(buildings.shrine, x, -38, 0) for x in (-14, -9))
    yield from (put(props.torii, x, 0, 90, size=1.4) for x in range(-58, -28, 7))
    yield from (
        put(nature.maple, x, z, 11 * z, size=1.7)
        for x, z in ((-13, 14), (14, 13), (38, -11), (-36, -14), (12, -38), (-14, 34), (36, 30))
    )
    yield from (put(nature.boulder, -38, 14, 40), *_lanterns(18))


def _keep() -> Parts:
    yield from _ramparts(42, 5.5)
    yield slab((14, 14, 38, 38), -1, 3, "stone")
    yield from (put(props.stairs, 26, 14, 180), put(buildings.hall, 26, 27, 180, 3))
    yield from (
        put(buildings.storehouse, x, z, yaw)
        for x, z, yaw in ((-32, 30, 180), (-23, 30, 180), (-14, 30, 180), (32, -30, 0))
    )
    yield from (
        put(buildings.long_house, -24, -28),
        put(buildings.watchtower, -36, -14),
        put(buildings.watchtower, 15, -35),
        put(props.pillar, 22, -16),
    )
    yield from turns([put(props.blue_banner, 13, 7)])


PLANS: tuple[Callable[[], Parts], ...] = (_fort, _farms, _temple, _market, _hollow, _keep)


def outpost(number: int) -> Parts:
    """Its cover stands on the diagonals, clear of the road."""
    yield put(buildings.watchtower if number % 2 else buildings.shrine, -13, -13, 45)
    yield from (put(props.low_wall, x, z, 45 * float(np.sign(x * z))) for x, z in ((10, 10), (-10, 10)))
    yield from (put(props.stone_lantern, 9, -9), put(props.crate, -9, -15))
