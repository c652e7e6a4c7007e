"""Ground, foliage and water."""

import numpy as np

from library.textures.starter.tile import Surface, Tile, blurred, dome, mix, ramp, shade

_LEAF = [(-1, 0), (-0.6, 0.34), (0, 0.44), (0.55, 0.27), (1, 0), (0.55, -0.27), (0, -0.44), (-0.6, -0.34)]
_BLADE = [(-1, -0.07), (0, 0.02), (1, 0.24), (0, 0.16), (-1, 0.07)]


def _star(radii: list[float], repeats: int) -> list[tuple[float, float]]:
    angles = np.linspace(0, 2 * np.pi, len(radii) * repeats, endpoint=False)
    return list(zip(np.cos(angles) * (radii * repeats), np.sin(angles) * (radii * repeats)))


def packed_earth(tile: Tile) -> Surface:
    lumps, cracks = tile.clouds(6, octaves=6), tile.cracks(7, 0.002)
    colour = shade(
        mix("#7b6247", "#98805f", ramp(tile.clouds(4), -0.7, 0.7)), 0.1 * lumps + 0.06 * tile.noise(240) - 0.3 * cracks
    )
    height = 0.012 * lumps - 0.005 * cracks
    for count, length in ((1500, 0.009), (110, 0.028)):
        stones, rise = tile.pebbles(count, length)
        colour = mix(
            colour,
            shade(tile.colours(stones, "#7d756b", "#a99c88", "#8f7c63"), 0.25 * rise - 0.15),
            ramp(rise, 0.1, 0.4),
        )
        height = height + 0.7 * length * rise
    return Surface(colour, height, 0.95)


def grass(tile: Tile) -> Surface:
    blades, patches = tile.scatter(14000, 0.05, _BLADE), tile.clouds(4, octaves=3)
    pile, tip = blades.inside.clip(0), blades.across.clip(-1, 1)
    green = mix(tile.colours(blades, "#4f7a2e", "#6c9440", "#5a8638"), "#a3a552", 0.45 * ramp(patches, 0, 0.8))
    colour = shade(green, 0.45 * pile - 0.36 + 0.12 * tip)
    flowers, rise = tile.pebbles(46, 0.009)
    return Surface(
        mix(colour, tile.colours(flowers, "#f2efdc", "#e9d463"), ramp(rise, 0, 0.3)), 0.007 * pile + 0.002 * tip, 0.85
    )


def raked_gravel(tile: Tile) -> Surface:
    furrows = np.sin(2 * np.pi * 12 * (tile.y + 0.022 * np.sin(4 * np.pi * tile.x) + 0.002 * tile.noise(14)))
    stones, rise = tile.pebbles(15000, 0.011)
    colour = shade(tile.colours(stones, "#aaa69d", "#d2cdc0", "#bfb8a8"), 0.13 * rise - 0.1 + 0.09 * furrows)
    return Surface(colour, 0.013 * furrows + 0.002 * rise, 0.9)


def fallen_leaves(tile: Tile) -> Surface:
    soil, leaves = packed_earth(tile), tile.scatter(1500, 0.05, _LEAF)
    lying = leaves.inside >= 0
    colour = shade(
        tile.colours(leaves, "#8a4522", "#b9772c", "#c89b3c", "#77522c"), 0.25 * leaves.inside - 0.2 + 0.3 * leaves.down
    )
    colour = shade(colour, -0.2 * ramp(np.abs(leaves.down), 0.07, 0))
    height = np.where(lying, 0.012 + 0.008 * leaves.inside + 0.008 * np.abs(leaves.down), 0.4 * soil.height)
    return Surface(mix(shade(soil.colour, -0.25), colour, lying), height, 0.85)


def snow(tile: Tile) -> Surface:
    phase = (tile.y * 7 + tile.x + 0.9 * tile.clouds(3, 4, 3)) % 1
    drifts = ramp(phase, 0, 0.8) * ramp(phase, 1, 0.8) * ramp(tile.clouds(3, octaves=2), -0.7, 0.5)
    crust, glints = tile.clouds(40, octaves=3), ramp(tile.noise(256), 0.8, 0.95)
    colour = shade(mix("#ccd8e8", "#eff2f7", 0.45 + 0.55 * drifts), 0.015 * crust + 0.04 * glints)
    return Surface(colour, 0.04 * drifts + 0.0022 * crust, 0.65 - 0.45 * glints)


def _canopy(
    tile: Tile, count: int, length: float, outline: list[tuple[float, float]], depths: str, *colours: str
) -> Surface:
    leaves = tile.scatter(count, length, outline)
    there, pile, radius = leaves.inside >= 0, leaves.inside.clip(0), np.hypot(leaves.across, leaves.down)
    fold = (
        0.3 * leaves.down - 0.14 * ramp(np.abs(leaves.down), 0.07, 0)
        if outline is _LEAF
        else 0.3 * radius.clip(0, 1) - 0.15
    )
    colour = shade(tile.colours(leaves, *colours), 0.5 * pile - 0.38 + fold + 0.08 * tile.clouds(4, octaves=2))
    height = there * (0.012 * pile + 0.1 * length * (leaves.across * tile.each(leaves) + np.abs(leaves.down)))
    return Surface(mix(depths, colour, there), height, 0.6, there.astype(np.float32))


def green_leaves(tile: Tile) -> Surface:
    return _canopy(tile, 1300, 0.075, _LEAF, "#16240f", "#3f7030", "#62963c", "#7ba648")


def maple_leaves(tile: Tile) -> Surface:
    return _canopy(tile, 800, 0.085, _star([1, 0.62, 0.36, 0.62], 5), "#2b100c", "#b02f20", "#dc5c25", "#e59232")


def cherry_blossom(tile: Tile) -> Surface:
    petals = _star([0.88, 1, 0.85, 0.45, 0.85, 1], 5)
    surface = _canopy(tile, 1100, 0.05, petals, "#5c3540", "#f0a9be", "#fbd3dd", "#ffe9ee")
    return surface._replace(colour=mix(surface.colour, "#f2a0bb", 0.3))


def pine_needles(tile: Tile) -> Surface:
    return _canopy(tile, 620, 0.13, _star([1, 0.12, 0.8, 0.12], 9), "#0f1c14", "#2c563a", "#467548", "#37684b")


def _ripples(tile: Tile, deep: str, shallow: str, stretch: int) -> Surface:
    net = tile.stones(7 // stretch, 7, 1.0, 0.12, 0.035).inside
    swell = blurred(tile.clouds(6 // stretch, 8, 3), tile.side // 128)
    colour = mix(
        mix(deep, shallow, ramp(swell, -0.9, 0.9)), "#d9f0ee", 0.3 * ramp(net, 0.012, -0.004) * ramp(swell, -0.6, 0.5)
    )
    return Surface(colour, 0.03 * swell + 0.012 * ramp(net, -0.01, 0.05), 0.12)


def pond_water(tile: Tile) -> Surface:
    return _ripples(tile, "#2b6468", "#3f8583", 1)


def stream_water(tile: Tile) -> Surface:
    water = _ripples(tile, "#2f6590", "#4b8db2", 2)
    foam = ramp(tile.clouds(4, 22, 4) + 0.25 * tile.noise(120), 0.45, 0.85)
    return Surface(mix(water.colour, "#e9f3f6", 0.75 * foam), water.height, 0.12 + 0.5 * foam)


def lava(tile: Tile) -> Surface:
    plates = tile.stones(6, 6, 1.0, 0.1, 0.02)
    crust = dome((plates.inside - 0.004 - 0.008 * tile.noise(4)) / 0.035)
    heat = mix("#ffcf4a", "#e8420c", ramp(crust, 0, 0.5)) * ramp(crust + 0.2 * tile.clouds(24), 1.0, 0.45)[..., None]
    return Surface(np.maximum(heat, shade("#3a2520", 0.3 * tile.clouds(20))), 0.04 * crust, 0.8, glow=heat)
