"""The starter assets, and the roles that they share with the starter maps."""

import functools
from collections.abc import Callable, Iterator

import msgspec

from engine.arrays import Vec
from library.documents.map import MapDocument
from library.documents.materials import Role, Surface
from library.documents.objects import MapObject, Pin, roles_of
from library.documents.text import asset_contents
from library.textures.starter.catalogue import built_in
from map_studio import edits
from studio.starter import buildings, nature, props

_Maker = Callable[[], Iterator[MapObject]]


def _role(name: str, pattern: str, tint: Vec = (1.0, 1.0, 1.0), surface: Surface = "opaque", glow: float = 0.0) -> Role:
    return Role(name, surface, msgspec.structs.replace(built_in(pattern), tint=tint), glow)


ROLES = {
    role.name: role
    for role in (
        _role("stone", "castle wall"),
        _role("granite", "lime plaster", (0.36, 0.37, 0.35)),
        _role("rock", "cliff"),
        _role("paving", "temple paving", (0.8, 0.8, 0.8)),
        _role("cobbles", "cobbles"),
        _role("gravel", "raked gravel", (0.85, 0.83, 0.78)),
        _role("grass", "grass"),
        _role("meadow", "grass", (0.9, 0.85, 0.7)),
        _role("fallen leaves", "fallen leaves"),
        _role("snow", "snow"),
        _role("road", "packed earth"),
        _role("river bed", "cobbles", (0.7, 0.68, 0.6)),
        _role("wooded hill", "grass", (0.32, 0.48, 0.42)),
        _role("water", "pond water", surface="liquid"),
        _role("timber", "cedar planks", (0.8, 0.74, 0.7)),
        _role("dark timber", "cedar planks", (0.16, 0.15, 0.17)),
        _role("lacquer", "vermilion lacquer"),
        _role("plaster", "lime plaster"),
        _role("tiled wall", "namako wall"),
        _role("roof", "slate roof tiles", (0.75, 0.75, 0.75)),
        _role("copper roof", "copper roof"),
        _role("bronze", "studded bronze"),
        _role("iron", "iron plates"),
        _role("tatami", "tatami"),
        _role("straw", "thatch"),
        _role("paper", "shoji"),
        _role("lantern paper", "lantern paper", glow=2.0),
        _role("bark", "bark"),
        _role("bamboo", "bamboo"),
        _role("green bamboo", "bamboo", (0.45, 0.85, 0.35)),
        _role("red cloth", "lime plaster", (0.62, 0.04, 0.03)),
        _role("blue cloth", "lime plaster", (0.04, 0.14, 0.66)),
        _role("jump pad", "studded bronze", (0.15, 0.9, 1.0), glow=1.5),
        _role("leaves", "green leaves", surface="cutout"),
        _role("pine needles", "pine needles", surface="cutout"),
        _role("maple leaves", "maple leaves", surface="cutout"),
        _role("blossom", "cherry blossom", surface="cutout"),
        Role("sky", "sky"),
    )
}

MAKERS: dict[str, tuple[_Maker, ...]] = {
    "building": (
        *(buildings.pagoda_base, buildings.pagoda_tier, buildings.pagoda_upper_tier, buildings.pagoda_top),
        *(buildings.pavilion, buildings.hall, buildings.house, buildings.long_house, buildings.storehouse),
        *(buildings.gatehouse, buildings.watchtower, buildings.shrine, buildings.covered_walk),
    ),
    "wall": (
        props.wall,
        props.wall_corner,
        props.low_wall,
        props.fence,
        props.bamboo_fence,
        props.torii,
        props.great_torii,
    ),
    "way": (props.stairs, props.steps, props.arched_bridge, props.footbridge, props.deck, props.pillar),
    "prop": (
        *(props.stone_lantern, props.paper_lantern, props.lantern_post, props.red_banner, props.blue_banner),
        *(props.crate, props.barrel, props.training_post),
    ),
    "nature": (
        *(nature.small_rock, nature.boulder, nature.flat_rock, nature.cherry_tree, nature.maple, nature.garden_pine),
        *(nature.tall_pine, nature.bamboo, nature.shrub, nature.mountain),
    ),
}
"""By tag."""


def name_of(maker: _Maker) -> str:
    return maker.__name__.replace("_", "-")


def dressed(document: MapDocument) -> MapDocument:
    used = {role for item in document.objects.values() for role in roles_of(item)}
    return document.with_roles(role for name, role in ROLES.items() if name in used)


@functools.cache
def asset_of(maker: _Maker) -> MapDocument:
    return dressed(edits.add(MapDocument(), *maker())[0])


@functools.cache
def pin_of(maker: _Maker) -> Pin:
    return Pin(name_of(maker), 1, asset_contents(asset_of(maker)))
