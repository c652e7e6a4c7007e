"""Moonspire: two pagodas across a river by moonlight, for flags and demolition.

The ground route takes the bridges, the roof route the covered walks on either side, and the high one the pillars.
"""

from collections.abc import Iterator

import msgspec

from engine.package.sky import Sky, Sun
from library.documents.map import MapDocument
from library.documents.objects import Armor, BombSite, Flag, MapObject, Spawn
from studio.starter import buildings, nature, props
from studio.starter.kit import ROLES
from studio.starter.site import (
    ambience,
    assembled,
    countryside,
    ground,
    half_of_the_walls,
    put,
    route,
    view,
    water,
)

_X, _Z = 60, 28
_PAGODA, _TERRACE = 47, 3


def _ground() -> Iterator[MapObject]:
    return ground(
        [
            ((-_X, -_Z, _X, _Z), 0, "grass"),
            ((7, -24, 36, -20), 0, "cobbles"),
            ((7, 20, 36, 24), 0, "cobbles"),
            ((20, -20, 36, 20), 0, "gravel"),
            ((7, -3, 36, 3), 0, "paving"),
            ((36, -24, 59.5, 24), _TERRACE, "paving"),
            ((-7.5, -_Z, 7.5, _Z), 0, "stone"),
            ((-7, -_Z, 7, _Z), -0.5, "cobbles"),
            ((-7, 16, 7, 26), 0, "paving"),
        ]
    )


def _buildings() -> Iterator[MapObject]:
    tiers = (
        (buildings.pagoda_base, 0),
        (buildings.pagoda_tier, 6),
        (buildings.pagoda_upper_tier, 11),
        (buildings.pagoda_top, 16),
    )
    yield from (put(maker, _PAGODA, 0, y=_TERRACE + height) for maker, height in tiers)
    yield from (put(props.stairs, 36, z, 270) for z in (0, -15, 15))
    yield put(props.great_torii, 24, 0, 90, size=0.85)
    yield from (put(buildings.covered_walk, x, z) for z in (-22, 22) for x in (32, 24, 16, 8))
    yield put(buildings.covered_walk, 0, 22)
    yield put(buildings.house, 53, 18, 270, y=_TERRACE)
    yield put(buildings.storehouse, 54, -18, 270, y=_TERRACE)
    yield put(buildings.long_house, 15, -11.5, 0)
    yield put(buildings.shrine, 14, 15.5, 270)
    yield put(props.pillar, 17, 7.5)
    yield from (put(props.fence, 36.3, z, 90, y=_TERRACE) for z in (-10, -6, 6, 10))
    yield from (put(props.low_wall, x, z, 90) for x, z in ((27, 9), (27, -9)))
    yield from (
        put(props.crate, x, z, yaw, y)
        for x, z, yaw, y in ((38, 19, 0, _TERRACE), (22, 17.5, 15, 0), (25, -17.5, 0, 0), (3.5, 18, 0, 0))
    )
    yield from (put(props.barrel, 50.5, z, y=_TERRACE) for z in (-21.5, -22.6))
    yield from (put(props.stone_lantern, x, z) for x in (10, 19, 29) for z in (-3.8, 3.8))
    yield from (
        put(props.lantern_post, x, z, y=y)
        for x, z, y in (
            (38, -12, _TERRACE),
            (38, 12, _TERRACE),
            (-4, 17, 0),
            (28, 18, 0),
            (28, -18.5, 0),
            (56, 10, _TERRACE),
            (56, -10, _TERRACE),
        )
    )
    yield from (put(props.red_banner, 37.5, z, 90, y=_TERRACE) for z in (-3.2, 4, -8, 8.8))


def _garden() -> Iterator[MapObject]:
    yield from (put(nature.cherry_tree, x, z, 40 * x, size=1.15) for x, z in ((11, 10), (32, -7.5)))
    yield put(nature.garden_pine, 32, 8, 60, size=1.2)
    yield put(nature.maple, 10, -17.5, 20)
    yield put(nature.boulder, 22.5, 12.5, 70)
    yield from (put(nature.flat_rock, x, z, 30 * z, y=-0.3) for x, z in ((3.5, 9), (-1, 10.5)))
    yield from (
        put(nature.shrub, x, z, 50 * x) for x, z in ((13, 5), (14, -5), (9, 13.5), (20, 26), (28, -26), (12, -26))
    )


def moonspire() -> MapDocument:
    sky = Sky(hour=23.0, visibility=450.0, sun_strength=1.25, sky_strength=1.25)
    document = MapDocument().with_settings(
        title="Moonspire", sky=sky, sun=Sun(245.0, 30.0), modes=("ctf", "demolition")
    )
    views = (
        view("Overview", (-5, 6.5, -13), (40, 9, 4)),
        view("The bridge", (-9, 2.4, 1), (47, 9, 0)),
        view("The stairs", (17, 1.6, 0.6), (47, 10, -0.5)),
        view("The flag", (51.5, 4.6, 3.5), (38, 4.4, -1.5)),
        view("The roofs", (-4, 6.4, 22), (47, 9, 2)),
        view("From the spire", (41, 16.4, 4), (-30, 4, -2)),
    )
    routes = (
        route(
            "Ground, flag to flag",
            (),
            11.5,
            (47, 3, 0),
            (36, 3, 0),
            (30, 0, 0),
            (8, 0, 0),
            (0, 1.7, 0),
            (-8, 0, 0),
            (-30, 0, 0),
            (-36, 3, 0),
            (-47, 3, 0),
        ),
        route("Along the roofs", (), 9.5, *((x, 4.8, 22) for x in range(32, -33, -8))),
        route("Pillar to pillar", ("leap", "air-step", "chi"), 6.0, (17, 9, 7.5), (0, 14, 0), (-17, 9, -7.5)),
    )
    spawns = [
        Spawn((x, _TERRACE, z), 90, team="red")
        for x, z in ((55, -8), (55, 8), (47, 14), (47, -14), (43, 21), (43, -21))
    ]
    sites = BombSite((0, 0, 22), name="A"), BombSite((0, 0, -22), name="B")
    zones = ambience((-_X, -_Z, _X, _Z), 45, "night"), ambience((-8, -_Z, 8, _Z), 4, "river", 0.7)
    document = assembled(
        document,
        {
            "Views and routes": ((*views, *routes), ()),
            "Play": ((*sites, *zones), (*spawns, Flag((_PAGODA, _TERRACE, 0), team="red"), Armor((17, 9, 7.5)))),
            "Ground": ((*_ground(), water((-7, -16, 7, 16), -0.5, -0.12)), (water((-7, 26, 7, _Z), -0.5, -0.12),)),
            "Buildings": ((put(props.arched_bridge, 0, 0),), _buildings()),
            "Garden": ((), _garden()),
            "Walls": ((), half_of_the_walls(_X, _Z, 45)),
            "Countryside": ((), countryside(_X, _Z, 2, 20)),
        },
    )
    return document.with_roles([msgspec.structs.replace(ROLES["paper"], glow=1.1)])
