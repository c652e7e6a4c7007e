"""Dojo: a walled garden for duels, free-for-all and the scroll, late in the afternoon."""

from collections.abc import Iterator

import msgspec

from engine.package.sky import Sky, Sun
from library.documents.map import MapDocument
from library.documents.objects import Armor, Launch, MapObject, Scroll, Spawn
from studio.starter import buildings, nature, props
from studio.starter.site import (
    ambience,
    assembled,
    countryside,
    ground,
    half_of_the_walls,
    put,
    route,
    slab,
    view,
    water,
)

_X, _Z = 28, 20
_POND = (-15, 10, -1, 16)


def _ground() -> Iterator[MapObject]:
    return ground(
        [
            ((-_X, -_Z, _X, _Z), 0, "grass"),
            ((-15, -8, 15, 8), 0, "gravel"),
            ((15, -12, _X, 12), 0, "cobbles"),
            ((-15, -2, 15, 2), 0, "paving"),
            ((-6, -6, 6, 6), 0, "paving"),
            ((4, 6, 8, 18), 0, "paving"),
            ((8, 14, 20, 18), 0, "paving"),
            ((-15.5, 9.5, -0.5, 16.5), 0.12, "stone"),
            (_POND, -0.45, "cobbles"),
        ]
    )


def _buildings() -> Iterator[MapObject]:
    yield put(buildings.hall, 21.5, 0, 270)
    yield put(buildings.storehouse, 23, 15.5, 270)
    yield put(buildings.watchtower, 23.5, -15.5)
    yield put(props.torii, 6, 9.5, size=0.9)
    yield put(props.footbridge, -8, 13, 90, y=0.12)
    yield put(buildings.shrine, 2, 17.5, 180)
    yield put(props.low_wall, 11, -5, 90)
    yield put(props.bamboo_fence, 12, 11.5)
    yield from (
        put(props.crate, x, z, yaw, y)
        for x, z, yaw, y in ((19.5, 12.5, 0, 0), (19.5, 14, 0, 0), (19.5, 14, 0, 1.5), (17.5, -13, 20, 0))
    )
    yield from (put(props.barrel, x, z) for x, z in ((26.5, 11.2), (25.4, 11.3)))
    yield from (put(props.training_post, x, 5.5, 30 * x) for x in (10, 12.5))
    yield from (put(props.stone_lantern, x, z) for x, z in ((8.5, 2.8), (8.5, -2.8), (-5.2, 17.6), (9.2, 12.8)))
    yield from (put(props.red_banner, 15.2, z, 90) for z in (-3, 3.8))
    pad = slab((8, -8, 10, -6), 0, 0.125, "jump pad")
    yield msgspec.structs.replace(pad, solid=False, effect=Launch((19.5, 6.2, -3), 1.45))


def _garden() -> Iterator[MapObject]:
    yield water(_POND, -0.45, -0.08)
    yield put(nature.cherry_tree, -18, 14, 40, size=1.15)
    yield put(nature.garden_pine, 14.5, 9.8, 100)
    yield put(nature.maple, 0.8, 9, 200)
    yield put(nature.boulder, -12, 7.6, 30)
    yield put(nature.flat_rock, -3.5, 13, 70, y=-0.3)
    yield put(nature.small_rock, -12.5, 12.5, 0, y=-0.25, size=1.4)
    yield from (
        put(nature.shrub, x, z, 50 * x)
        for x, z in ((-13, 18), (-9.8, 18.3), (-1.5, 18.4), (10, 19), (15, 19), (2.6, 12))
    )


def dojo() -> MapDocument:
    sky = Sky(hour=16.5, visibility=650.0)
    document = MapDocument().with_settings(title="Dojo", sky=sky, sun=Sun(128.0, 31.0), modes=("ffa", "duel", "scroll"))
    views = (
        view("Overview", (-13, 5.2, 18), (4, 2.6, -1)),
        view("Pond", (-1.5, 2, 15.5), (-14, 2.4, 9)),
        view("Torii", (6.4, 1.6, 17.5), (3, 3, 0)),
        view("Hall", (4, 2.1, 0.6), (21, 3, -0.5)),
        view("Inside the hall", (23.5, 2.1, -5), (14, 2, 2)),
        view("From the roofs", (-21.5, 10, -12), (0, 1.5, 3)),
    )
    routes = (
        route("Hall to scroll", (), 2.8, (21.5, 0.5, 0), (0, 0.5, 0)),
        route("Pad to the hall's roof", (), 3.4, (7, 0, -4), (9, 0, -7), (14, 9.5, -5), (19.5, 6.4, -3)),
        route(
            "Up the tower",
            ("leap", "air-step", "chi"),
            3.6,
            (17, 0, -17),
            (20.5, 0, -15.5),
            (20.5, 6.2, -15.5),
            (23.5, 6, -15.5),
        ),
    )
    spawns = Spawn((22, 0.5, 4), 90), Spawn((15, 0, 16), 60), Spawn((20, 0, -11.5), 110), Spawn((-4, 0, 18), 10)
    return assembled(
        document,
        {
            "Views and routes": ((*views, *routes), ()),
            "Play": (
                (Scroll((0, 0.5, 0)), ambience((-_X, -_Z, _X, _Z), 30, "forest")),
                (*spawns, Armor((23.5, 6, -15.5)), ambience((18, -7.5, 25, 7.5), 4.6, "hall")),
            ),
            "Ground": (_ground(), ()),
            "Buildings": ((put(buildings.pavilion, 0, 0),), _buildings()),
            "Garden": ((), _garden()),
            "Walls": ((), half_of_the_walls(_X, _Z, 30)),
            "Countryside": ((), countryside(_X, _Z, 1, 14)),
        },
    )
