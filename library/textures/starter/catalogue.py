"""The built-in materials by name, and their pixels."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

import library.textures.starter.carpentry as carpentry
import library.textures.starter.grids as grids
import library.textures.starter.masonry as masonry
import library.textures.starter.nature as nature
from engine.arrays import Array
from engine.errors import StudioError
from library.documents.materials import Material
from library.textures.starter.tile import Surface, Tile, blurred


class Pattern(NamedTuple):
    family: str
    draw: Callable[[Tile], Surface]
    metres: float


def _family(name: str, *members: tuple[Callable[[Tile], Surface], float]) -> dict[str, Pattern]:
    return {draw.__name__.replace("_", " "): Pattern(name, draw, metres) for draw, metres in members}


PATTERNS = {
    **_family(
        "stone",
        (masonry.ashlar, 3),
        (masonry.castle_wall, 4),
        (masonry.fieldstone, 2.5),
        (masonry.brick, 2),
        (masonry.cliff, 6),
    ),
    **_family(
        "timber",
        (carpentry.cedar_planks, 2),
        (carpentry.weathered_planks, 2),
        (carpentry.charred_planks, 2),
        (carpentry.vermilion_lacquer, 2),
        (carpentry.bamboo, 1.5),
        (carpentry.bark, 1.5),
    ),
    **_family(
        "roof",
        (carpentry.slate_roof_tiles, 2.5),
        (carpentry.terracotta_roof_tiles, 2.5),
        (carpentry.copper_roof, 3),
        (carpentry.cedar_shingles, 2.5),
        (carpentry.thatch, 2.5),
    ),
    **_family(
        "ground",
        (nature.packed_earth, 3),
        (nature.grass, 3),
        (nature.raked_gravel, 3),
        (nature.fallen_leaves, 3),
        (nature.snow, 4),
    ),
    **_family("plaster", (masonry.lime_plaster, 4), (masonry.earthen_plaster, 3), (masonry.namako_wall, 3)),
    **_family(
        "paving",
        (masonry.temple_paving, 4),
        (masonry.flagstones, 4),
        (masonry.cobbles, 3),
        (masonry.slate_tiles, 3),
        (carpentry.tatami, 2),
    ),
    **_family("metal", (carpentry.iron_plates, 2), (carpentry.studded_bronze, 2), (carpentry.iron_lattice, 1.5)),
    **_family(
        "foliage",
        (nature.green_leaves, 2),
        (nature.pine_needles, 2),
        (nature.maple_leaves, 2),
        (nature.cherry_blossom, 2),
    ),
    **_family("paper", (carpentry.shoji, 2), (carpentry.lantern_paper, 1)),
    **_family("water", (nature.pond_water, 4), (nature.stream_water, 4), (nature.lava, 4)),
    **_family("greybox", (grids.grey_grid, 2), (grids.dark_grid, 2), (grids.orange_grid, 2)),
}
_CREVICE_DEPTH = 0.03
"""A hollow this many metres below its surroundings is as dark as any."""


def _pattern(name: str) -> Pattern:
    if name not in PATTERNS:
        raise StudioError(f"there is no built-in material called {name!r}")
    return PATTERNS[name]


def built_in(name: str) -> Material:
    return Material(name, pattern=name, size=(float(_pattern(name).metres),) * 2)


def _bytes(field: Array) -> Array:
    return np.asarray(np.clip(field, 0, 1) * 255 + 0.5, np.uint8)


def pattern_maps(name: str, side: int) -> dict[str, Array]:
    """8-bit pixels for each of a material's maps that the pattern has."""
    _, draw, metres = _pattern(name)
    colour, height, roughness, alpha, glow = draw(Tile(name, side))
    maps = {"alpha": alpha, "glow": glow}
    if isinstance(height, np.ndarray):
        height = height.astype(np.float32)
        down, across = ((np.roll(height, -1, axis) - np.roll(height, 1, axis)) * (side / 2 / metres) for axis in (0, 1))
        normal = np.stack([-across, down, np.ones_like(down)], axis=2) / np.sqrt(across**2 + down**2 + 1)[..., None]
        hollows = np.clip((blurred(height, side // 100) - height) / _CREVICE_DEPTH, -0.2, 1)
        colour = colour * (1 - 0.6 * hollows)[..., None]
        maps |= {"normal": normal / 2 + 0.5, "roughness": np.broadcast_to(roughness, height.shape)}
    return {kind: _bytes(field) for kind, field in (maps | {"colour": colour}).items() if field is not None}
