"""Highlands: six districts for Shogun, or for 64 players each on their own, on three kilometres of terrain."""

import itertools
from collections.abc import Iterator, Sequence
from functools import partial

import msgspec
import numpy as np

from engine.arrays import Array, Vec, as_vec, unit
from engine.package.sky import Sky, Sun
from library.documents.map import MapDocument
from library.documents.objects import (
    Bridge,
    Camp,
    Cover,
    MapObject,
    Outpost,
    River,
    Road,
    Scatter,
    Settlement,
    Spawn,
    Species,
)
from library.terrain.curves import curve_through
from library.terrain.land import Land, required_land
from library.terrain.relief import noise
from map_studio import edits
from map_studio.layers import add_layer
from map_studio.terrain import making, painting, paths, sculpting, skyways
from map_studio.terrain.brushes import Tip
from studio.starter import nature, props, settlements
from studio.starter.forms import moved
from studio.starter.highland_ground import (
    CROSSINGS,
    DISTRICTS,
    HALF,
    SPACING,
    Spot,
    base_heights,
    bridge_ends,
    places,
    rim_of,
    river_x,
    river_y,
    smoothly,
)
from studio.starter.kit import ROLES, dressed, pin_of
from studio.starter.site import ambience, put, route, slab, view

_COVERS = (
    Cover("meadow"),
    Cover("fallen leaves"),
    Cover("rock", by_rule=True, least_slope=37.0),
    Cover("snow", by_rule=True, most_slope=52.0, lowest=215.0),
    Cover("river bed"),
    Cover("road"),
    Cover("paving"),
)
_OUTPOSTS = [spot for district in DISTRICTS for spot in district.outposts]
_OUTPOST_GROUNDS = 26.0
_SKYWAYS = ((1, 4), (3, 7), (5, 9), (6, 10))
"""Between outposts."""
_CEILING, _FENCE_INSET = 520.0, 170.0


def _levelled(document: MapDocument) -> MapDocument:
    land, (x, y, z) = required_land(document), DISTRICTS[1].place
    for east, south in ((-130, 40), (-40, 140), (-110, -70), (90, 110)):
        for _ in range(2):
            document = sculpting.sculpt(document, "terrace", Tip(120, 1, 0.4), (x + east, z + south), y, 2.5)
    for district in DISTRICTS:
        x, y, z = district.place
        document = sculpting.sculpt(document, "flatten", Tip(settlements.GROUNDS + 50, 1, 0.42), (x, z), y)
        for east, south in ((48, 0), (0, 48)):
            document = painting.paint(document, "road", Tip(5, 1, 0.5), (x - east, z - south), (x + east, z + south))
        document = painting.paint(document, "paving", Tip(14, 1, 0.2), (x, z))
    for spot in _OUTPOSTS:
        document = sculpting.sculpt(
            document, "flatten", Tip(3 * _OUTPOST_GROUNDS, 1, 0.62), spot, round(float(land.height_at(spot)))
        )
        document = painting.paint(document, "road", Tip(15, 1, 0.5), spot)
    return document


def _road(land: Land, start: Vec, leaving: Spot, end: Vec, arriving: Spot, via: Sequence[Spot] = ()) -> Road:
    """It leaves and arrives straight and level, and between those follows the ground as far as its grade allows."""
    near, far = (as_vec(np.add(place, (way[0], 0, way[1]))) for place, way in ((start, leaving), (end, arriving)))
    turns = [
        as_vec(place + unit(np.array([way[0], 0, way[1]])) * 25) for place, way in ((near, leaving), (far, arriving))
    ]
    line = curve_through((near, turns[0], *((x, 0.0, z) for x, z in via), turns[1], far), 55.0)
    line = np.vstack([near, land.on_ground(line[2:-2, ::2]), far])
    return Road((start, *paths.graded(map(as_vec, line.round(1)), 0.22), end), width=7.0, shoulder=30.0)


def _roads(land: Land) -> Iterator[Road]:
    def town(index: int, x: int, z: int) -> tuple[Vec, Spot]:
        return as_vec(np.add(DISTRICTS[index].place, (44 * x, 0, 44 * z))), (22.0 * x, 22.0 * z)

    def post(index: int, x: int, z: int) -> tuple[Vec, Spot]:
        return as_vec(land.on_ground(_OUTPOSTS[index]).round(2)), (28.0 * x, 28.0 * z)

    def bridge(side: int, index: int, x: int) -> tuple[Vec, Spot]:
        return bridge_ends(side, CROSSINGS[index])[x > 0], (14.0 * x, 0.0)

    def cross(at: Spot, x: int, z: int) -> tuple[Vec, Spot]:
        return as_vec(land.on_ground(at).round(2)), (16.0 * x, 16.0 * z)

    for row, (west, middle, east), posts in ((0, (0, 2, 4), (0, 4, 5, 8)), (2, (1, 3, 5), (3, 6, 7, 11))):
        stops = [
            partial(town, west, z=0),
            partial(post, posts[0], z=0),
            partial(bridge, -1, row),
            partial(post, posts[1], z=0),
            partial(town, middle, z=0),
            partial(post, posts[2], z=0),
            partial(bridge, 1, row),
            partial(post, posts[3], z=0),
            partial(town, east, z=0),
        ]
        yield from (_road(land, *first(1), *second(-1)) for first, second in itertools.pairwise(stops))
    west_cross, middle_cross, east_cross = (-930.0, 30.0), (0.0, 10.0), (930.0, -30.0)
    for north, first, at, second, south in ((0, 1, west_cross, 2, 1), (4, 9, east_cross, 10, 5)):
        yield _road(land, *town(north, 0, 1), *post(first, 0, -1))
        yield _road(land, *post(first, 0, 1), *cross(at, 0, -1))
        yield _road(land, *cross(at, 0, 1), *post(second, 0, -1))
        yield _road(land, *post(second, 0, 1), *town(south, 0, -1))
    yield _road(land, *town(2, 0, 1), *cross(middle_cross, 0, -1), [(110, -420), (60, -200)])
    yield _road(land, *cross(middle_cross, 0, 1), *town(3, 0, -1), [(-90, 220), (-70, 420)])
    yield _road(land, *cross(west_cross, 1, 0), *bridge(-1, 1, -1), [(-760, 80)])
    yield _road(land, *bridge(-1, 1, 1), *cross(middle_cross, -1, 0), [(-260, 70)])
    yield _road(land, *cross(middle_cross, 1, 0), *bridge(1, 1, -1), [(260, -60)])
    yield _road(land, *bridge(1, 1, 1), *cross(east_cross, -1, 0), [(760, -80)])


def _waterways() -> Iterator[River | Bridge]:
    zs = np.linspace(-HALF[1] + 30, HALF[1] - 30, 62)
    for side, name in ((-1, "West"), (1, "East")):
        points = np.column_stack([river_x(side, zs), river_y(zs), zs]).round(1)
        yield River(tuple(map(as_vec, points)), width=22.0, bank=66.0, shoulder=70.0, name=f"{name} river")
        for z, part in zip(CROSSINGS, ("north", "middle", "south")):
            width = 3.0 if rim_of(side, z) > 20 else 6.0  # One crate blocks a canyon's.
            yield Bridge(bridge_ends(side, z), width, arch=2.5, name=f"{name} river, {part}")


def _bridgeheads() -> Iterator[MapObject]:
    for side, z in itertools.product((-1, 1), CROSSINGS):
        for (x, y, _), way in zip(bridge_ends(side, z), (-1, 1)):
            yield from (put(props.torii, x + 5 * way, z, 90, y, 1.5), put(props.crate, x + 9 * way, z + 3.5, y=y))


def _landing(land: Land, start: int, end: int) -> Vec:
    """Where a skyway ends: on the side of an outpost that faces its other end."""
    return as_vec(land.on_ground(_OUTPOSTS[start] + unit(np.subtract(_OUTPOSTS[end], _OUTPOSTS[start])) * 30).round(2))


def _woods(land: Land) -> Iterator[tuple[Scatter, Array]]:
    xs, zs = places()
    gaps = [np.hypot(xs - own.place[0], zs - own.place[2]) for own in DISTRICTS]
    open_ground = smoothly(np.min(gaps, axis=0), 66, 90) * smoothly(
        np.min([np.hypot(xs - x, zs - z) for x, z in _OUTPOSTS], axis=0), 42, 66
    )
    for first, second in (pair for ends in _SKYWAYS for pair in (ends, ends[::-1])):
        start, way = np.array(_OUTPOSTS[first]), unit(np.subtract(_OUTPOSTS[second], _OUTPOSTS[first]))
        open_ground *= smoothly(
            np.hypot(xs - np.float32(start[0] + 70 * way[0]), zs - np.float32(start[1] + 70 * way[1])), 40, 55
        )
    clumps = noise(xs, zs, 210, 3, 7)
    near = [1 - smoothly(gap + 90 * clumps, 190, 300) for gap in gaps]

    def kind(maker: object, smallest: float, largest: float, collision: str = "trunk", share: float = 1.0) -> Species:
        return Species(pin_of(maker), share, smallest, largest, collision)  # type: ignore[arg-type]

    pines = smoothly(clumps + 0.9 * near[0] + 0.3 * near[2] - 0.5 * near[5], 0.05, 0.3) * (
        1 - np.max([near[1], near[3], near[4]], axis=0)
    )
    yield (
        Scatter((kind(nature.tall_pine, 0.9, 1.8),), 1, 80.0, most_slope=36.0, highest=195.0, name="Pine forest"),
        pines * open_ground,
    )
    yield (
        Scatter((kind(nature.bamboo, 1.1, 1.8, "none"),), 2, 330.0, name="Bamboo groves"),
        near[1] * smoothly(noise(xs, zs, 70, 1, 8), -0.1, 0.2) * open_ground,
    )
    yield (
        Scatter((kind(nature.cherry_tree, 1.0, 1.7),), 3, 45.0, verge=4.0, name="Cherry orchards"),
        near[3] * open_ground,
    )
    yield (
        Scatter(
            (kind(nature.maple, 1.4, 2.4), kind(nature.garden_pine, 1.2, 1.8, share=0.15)),
            4,
            85.0,
            verge=4.0,
            name="Maple wood",
        ),
        near[4] * open_ground,
    )
    yield (
        Scatter((kind(nature.shrub, 0.7, 1.7, "none"),), 5, 95.0, highest=200.0, name="Undergrowth"),
        (0.25 + smoothly(clumps, -0.25, 0.2)) * open_ground,
    )
    yield (
        Scatter((kind(nature.boulder, 0.8, 2.6, "full"),), 6, 22.0, verge=6.0, name="Boulders"),
        (0.03 + near[5]) * open_ground,
    )


def _settled(document: MapDocument) -> MapDocument:
    land = required_land(document)
    for number, (district, plan) in enumerate(zip(DISTRICTS, settlements.PLANS)):
        court = Settlement(district.place, name=district.name, team=district.team)  # type: ignore[arg-type]
        document, (key,) = edits.add(document, court)
        camp = Camp((0, 0, -30 * float(np.sign(district.place[2]))), radius=7.0, settlement=key)
        spawns = [
            Spawn((x, 0, z), yaw)
            for out in (20, 33)
            for x, z, yaw in ((out, 2, 90), (-out, -2, 270), (2, out + 2, 0), (-2, -out - 2, 180))
        ]
        items: list[MapObject] = moved([*plan(), camp, *spawns], district.place)
        for own, spot in enumerate(district.outposts):
            parts = [
                Outpost((0, 0, 0), settlement=key),
                *settlements.outpost(number + own),
                Spawn((16, 0, 0), 90),
                Spawn((0, 0, 16), 0),
            ]
            items += moved(parts, as_vec(land.on_ground(spot).round(2)))
        document, keys = edits.add(document, *items)
        document = add_layer(document, [key, *keys], district.name)[0]
    return document


def _views_and_routes() -> Iterator[MapObject]:
    yield view("Overview", (75, 168, -535), (-260, 70, -760))
    yield view("From the air", (-820, 420, 1130), (-200, 0, 200))
    for district, (east, south) in zip(DISTRICTS, ((3.0, 3.0), (3, 3), (2, 8), (40, 2), (-66, 1), (-8, -8))):
        x, y, z = district.place
        yield view(district.name, (x + east, y + 1.7, z + south), (x - 0.6 * east - 6, y + 5, z - 0.8 * south))
    for side, z in itertools.product((-1, 1), CROSSINGS):
        (west, y, _), (east, _, _) = bridge_ends(side, z)
        deck = [
            as_vec((west + (east - west) * share, y + 0.06 + 10 * share * (1 - share), z))
            for share in np.linspace(0, 1, 13).round(3)
        ]
        name = f"{'West' if side < 0 else 'East'} river, over bridge {CROSSINGS.index(z) + 1}"
        yield route(name, (), round((east - west + 12) / 10 + 1.5, 1), (west - 6, y, z), *deck, (east + 6, y, z))


def _bounds() -> Iterator[MapObject]:
    """Sky, which keeps players off the outer peaks."""
    x, z = HALF - _FENCE_INSET
    yield from (slab((side * x - 1, -z, side * x + 1, z), -20, _CEILING, "sky") for side in (1, -1))
    yield from (slab((-x, side * z - 1, x, side * z + 1), -20, _CEILING, "sky") for side in (1, -1))
    yield ambience((-x, -z, x, z), _CEILING, "wind")


def highlands() -> MapDocument:
    settings = {
        "title": "Highlands",
        "modes": ("shogun", "ffa"),
        "sky": Sky(hour=15.8, visibility=9000.0),
        "sun": Sun(140.0, 34.0),
    }
    roles = [ROLES[name] for name in (*(cover.role for cover in _COVERS), "water", "timber", "lacquer", "jump pad")]
    document = _levelled(
        making.add_terrain(MapDocument().with_settings(**settings).with_roles(roles), base_heights(), SPACING, _COVERS)[
            0
        ]
    )
    land = required_land(document)
    document = add_layer(*edits.add(document, *_roads(land), *_waterways(), *_bridgeheads()), "Roads and rivers")[0]
    land, keys = required_land(document), list[int]()
    for scatter, mask in _woods(land):
        document, (key,) = painting.add_scatter(document, scatter)
        document, keys = painting.set_mask(document, key, mask), [*keys, key]
    x, _, z = DISTRICTS[4].place
    for turn in range(0, 360, 45):
        document = painting.paint(
            document, "fallen leaves", Tip(120, 0.75, 0.7), (x + 150 * np.cos(turn), z + 150 * np.sin(turn))
        )
    document, keys = add_layer(document, keys, "Woods")[0], []
    for first, second in _SKYWAYS:
        document, made = skyways.add_skyway(
            document, next(skyways.solutions(document, _landing(land, first, second), _landing(land, second, first)))
        )
        keys += made
    document = _settled(add_layer(document, keys, "Skyways")[0])
    document = add_layer(*edits.add(document, *_views_and_routes()), "Views and routes")[0]
    return dressed(
        add_layer(*edits.add(document, *(msgspec.structs.replace(own, hidden=True) for own in _bounds())), "Bounds")[0]
    )
