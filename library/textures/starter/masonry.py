"""Stone, paving and plaster."""

import numpy as np

from engine.arrays import Array
from library.textures.starter.tile import Pieces, Surface, Tile, dome, mix, ramp, shade, stripes


def _laid(tile: Tile, blocks: Pieces, colour: Array, joint: float, bevel: float, depth: float, mortar: str) -> Surface:
    """Weathered blocks, each tilted a little, in mortar."""
    mottle, speckle = tile.shuffled(tile.clouds(7, octaves=5), blocks), tile.noise(230)
    inside = blocks.inside - joint * (1 + 0.9 * ramp(tile.clouds(22, octaves=2), 0.25, 0.7))  # Chipped edges.
    face = ramp(inside, -0.001, 0.002)
    tilt = blocks.across * tile.each(blocks) + blocks.down * tile.each(blocks)
    height = depth * (dome(inside / bevel) + face * (0.22 * mottle + 2.2 * tilt)) + 0.0005 * speckle
    worn = ramp(inside, 0.008, 0.002) * face
    stone = shade(colour, 0.13 * mottle + 0.05 * speckle + 0.06 * worn + 0.04 * tile.clouds(3, octaves=2))
    return Surface(mix(shade(mortar, 0.12 * speckle), stone, face), height, 0.92 - 0.16 * face + 0.08 * mottle)


def _mossy(tile: Tile, surface: Surface, blocks: Pieces, amount: float) -> Surface:
    moss = ramp(tile.clouds(5, octaves=5) + amount - blocks.inside * 55, 0.0, 0.45)
    return surface._replace(colour=mix(surface.colour, shade("#55652f", 0.25 * tile.noise(190)), 0.85 * moss))


def ashlar(tile: Tile) -> Surface:
    blocks = tile.courses(6, 3, uneven=0.35, wobble=0.002)
    return _laid(
        tile, blocks, tile.colours(blocks, "#9c978c", "#b3ab9b", "#a8a69f", "#8f8b84"), 0.002, 0.012, 0.016, "#625e56"
    )


def castle_wall(tile: Tile) -> Surface:
    blocks = tile.stones(5, 6, 0.75, 0.05, 0.006)
    colour = tile.colours(blocks, "#77797b", "#979489", "#a89d8a", "#85837f")
    return _mossy(tile, _laid(tile, blocks, colour, 0.002, 0.03, 0.06, "#34322e"), blocks, -0.05)


def fieldstone(tile: Tile) -> Surface:
    blocks = tile.stones(6, 10, 0.85, 0.13, 0.005)
    return _laid(
        tile, blocks, tile.colours(blocks, "#8d7962", "#b49c7a", "#998f80", "#7a6e63"), 0.003, 0.022, 0.035, "#6b6152"
    )


def brick(tile: Tile) -> Surface:
    blocks = tile.courses(18, 6, wobble=0.0012)
    colour = tile.colours(blocks, "#6f3d31", "#96533b", "#a4644a", "#87493a", "#5f4038")
    return _laid(tile, blocks, colour, 0.0022, 0.005, 0.008, "#a0988a")


def cliff(tile: Tile) -> Surface:
    slabs, chips = tile.stones(3, 8, 1.0, 0.02, 0.018), tile.stones(9, 18, 1.0, 0.02, 0.01)
    strata, mottle = tile.shuffled(tile.clouds(2, 34, 3), slabs), tile.clouds(9, octaves=5)
    height = (
        0.1 * dome(slabs.inside / 0.02) + 0.05 * tile.each(slabs) + 0.9 * slabs.down + 0.012 * strata + 0.012 * mottle
    )
    height += 0.45 * (chips.across * tile.each(chips) + chips.down * tile.each(chips))
    colour = tile.colours(slabs, "#77726b", "#8d8375", "#817d78")
    colour = shade(
        colour,
        0.12 * strata + 0.1 * mottle + 0.05 * tile.each(chips) - 1.2 * slabs.down - 0.3 * ramp(slabs.inside, 0.003, 0),
    )
    return Surface(mix(colour, "#8a9266", 0.5 * ramp(tile.clouds(6, octaves=5), 0.45, 0.6)), height, 0.9)


def flagstones(tile: Tile) -> Surface:
    blocks = tile.stones(4, 4, 0.9, 0.03, 0.008)
    colour = tile.colours(blocks, "#7d7b75", "#938c7f", "#868783", "#9b9280")
    return _mossy(tile, _laid(tile, blocks, colour, 0.003, 0.01, 0.018, "#4d4a3e"), blocks, 0.22)


def cobbles(tile: Tile) -> Surface:
    blocks = tile.stones(12, 14, 0.55, 0.12, 0.003)
    return _laid(
        tile, blocks, tile.colours(blocks, "#6c7076", "#8b8a88", "#7d7973", "#9a958b"), 0.0015, 0.02, 0.025, "#403c36"
    )


def temple_paving(tile: Tile) -> Surface:
    blocks = tile.courses(4, 3, uneven=0.3, wobble=0.0012)
    colour = shade(tile.colours(blocks, "#958f82", "#a39b8a", "#8e8b83"), -0.25 * tile.cracks(3))
    return _laid(tile, blocks, colour, 0.0016, 0.006, 0.01, "#4f4b41")


def slate_tiles(tile: Tile) -> Surface:
    blocks = tile.courses(4, 4, stagger=0)
    colour = shade(
        tile.colours(blocks, "#4f5763", "#616873", "#565b60"), 0.1 * tile.shuffled(tile.clouds(3, 24, 3), blocks)
    )
    surface = _laid(tile, blocks, colour, 0.0016, 0.005, 0.006, "#2b2e33")
    return surface._replace(roughness=surface.roughness - 0.3)


def _trowelled(tile: Tile, colour: str) -> Surface:
    angles = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    strokes = tile.scatter(420, 0.2, list(zip(np.cos(angles), 0.4 * np.sin(angles) + 0.3 * np.cos(angles) ** 2)), 0.3)
    sweep, cracks, sand = (
        np.clip(strokes.down, -0.5, 0.7) * (strokes.inside >= 0),
        tile.cracks(3, 0.0018),
        tile.noise(240),
    )
    damp = ramp(tile.clouds(16, 2, 3), 0.1, 0.9)
    change = (
        0.024 * tile.each(strokes) + 0.045 * sweep + 0.02 * tile.clouds(3) + 0.016 * sand - 0.05 * damp - 0.2 * cracks
    )
    return Surface(shade(colour, change), 0.003 * sweep + 0.00025 * sand - 0.002 * cracks, 0.9)


def lime_plaster(tile: Tile) -> Surface:
    return _trowelled(tile, "#d6d1c4")


def earthen_plaster(tile: Tile) -> Surface:
    wall, straw = (
        _trowelled(tile, "#b18e5d"),
        tile.scatter(900, 0.022, [(-1, -0.05), (1, -0.05), (1, 0.05), (-1, 0.05)]),
    )
    showing = (straw.inside >= 0) * (0.5 + 0.3 * tile.each(straw))
    return Surface(
        mix(wall.colour, tile.colours(straw, "#e6cd92", "#8f6c3c"), showing), wall.height + 0.0008 * showing, 0.95
    )


def namako_wall(tile: Tile) -> Surface:
    """Dark tiles on the diagonal, with raised white joints."""
    rising, falling = tile.x + tile.y, tile.x - tile.y + 1
    gap = np.minimum(stripes(rising, 4), stripes(falling, 4)) + 0.012 * tile.clouds(18, octaves=2)
    first, second = (np.floor(place * 4).astype(np.int32) for place in (rising, falling))
    slates = Pieces((first + second) % 8 * 8 + (first - second) % 8, gap, gap, gap)
    slate = shade(tile.colours(slates, "#3b4048", "#4d525a", "#45464b"), 0.14 * tile.clouds(10, octaves=5))
    joint = ramp(gap, 0.23, 0.2)
    colour = mix(slate, shade("#e4e0d5", 0.04 * tile.clouds(14)), joint)
    return Surface(colour, 0.025 * dome(1 - gap / 0.23), 0.55 + 0.35 * joint)
