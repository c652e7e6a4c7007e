"""Timber, roofs, metal and paper."""

import numpy as np

from engine.arrays import Array
from library.textures.starter.tile import Pieces, Surface, Tile, dome, mix, ramp, rgb, shade, stripes


def _upright(surface: Surface) -> Surface:
    return Surface(*(part.swapaxes(0, 1) if isinstance(part, np.ndarray) else part for part in surface))  # type: ignore[arg-type]


def _boards(tile: Tile, rows: int, *colours: str) -> tuple[Surface, Pieces, Array]:
    boards = tile.courses(rows, 1, uneven=0.9, stagger=0.37)
    grain, face = tile.shuffled(tile.grain(), boards), ramp(boards.inside, 0.0012, 0.0048)
    nails = ramp(np.hypot(0.5 - np.abs(boards.across) - 0.016, np.abs(boards.down) - 0.22 / rows), 0.0042, 0.0022)
    colour = shade(tile.colours(boards, *colours), 0.13 - 0.3 * grain + 0.08 * tile.shuffled(tile.clouds(3, 8), boards))
    height = 0.008 * dome(boards.inside / 0.006) - 0.0009 * grain + 0.002 * tile.each(boards) * face
    return Surface(mix(shade(colour, 0.6 * face - 0.6), "#2b2724", nails), height, 0.62 + 0.2 * grain), boards, grain


def cedar_planks(tile: Tile) -> Surface:
    return _boards(tile, 8, "#8f6240", "#ae7f52", "#9c6a44", "#b58c60")[0]


def weathered_planks(tile: Tile) -> Surface:
    surface, _, grain = _boards(tile, 7, "#7d7469", "#968c7d", "#857663")
    splits = ramp(tile.noise(4, 170), 0.72, 0.9)
    return _upright(Surface(shade(surface.colour, -0.4 * splits), surface.height - 0.002 * (grain + splits), 0.92))


def charred_planks(tile: Tile) -> Surface:
    surface = _boards(tile, 8, "#37302d", "#4a3c34", "#3b3838")[0]
    scales = dome(tile.stones(44, 60, 0.9, 0.05).inside / 0.004) * ramp(tile.clouds(4, 9, 2), -0.4, 0.3)
    return _upright(
        Surface(shade(surface.colour, 0.22 * scales), surface.height + 0.0018 * scales, 0.7 - 0.25 * scales)
    )


def vermilion_lacquer(tile: Tile) -> Surface:
    wood, boards, grain = _boards(tile, 4, "#6a4630", "#7d573a")
    bare = ramp(tile.clouds(9, 30, 4) + 0.3 * grain - boards.inside * 45, 0.42, 0.55)
    paint = shade(
        tile.colours(boards, "#9c3322", "#ab3e27"),
        0.05 - 0.1 * grain + 0.05 * tile.clouds(3) - 0.5 * ramp(boards.inside, 0.003, 0),
    )
    return _upright(Surface(mix(paint, wood.colour, bare), wood.height - 0.0006 * bare, 0.32 + 0.5 * bare))


def bamboo(tile: Tile) -> Surface:
    poles = tile.courses(14, 3, uneven=0.3, stagger=0.43)
    whole, side = poles._replace(number=poles.number // 3), np.abs(poles.down) * 28
    from_node = np.where(poles.inside < 0.5 / 14 - np.abs(poles.down) - 1e-6, poles.inside, 1)
    ridge, groove = ramp(from_node, 0.01, 0.003), ramp(from_node, 0.003, 0.001)
    colour = shade(
        tile.colours(whole, "#a79a55", "#c2ab6a", "#8f9450"), 0.07 * tile.noise(5, 240) + 0.04 * tile.each(poles)
    )
    colour = shade(colour, 0.42 * dome(1 - side) - 0.4 + 0.12 * ridge - 0.45 * groove)
    return _upright(Surface(colour, 0.035 * dome(1 - side) + 0.003 * ridge - 0.002 * groove, 0.42))


def bark(tile: Tile) -> Surface:
    plates = tile.stones(4, 16, 1.0, 0.06, 0.008)
    flakes, ridge = tile.shuffled(tile.clouds(8, 40, 3), plates), dome(plates.inside / 0.02)
    colour = mix("#2c211a", shade(tile.colours(plates, "#66503f", "#7c6450", "#6d6155"), 0.2 * flakes), ridge)
    return _upright(Surface(colour, 0.025 * ridge + 0.004 * flakes, 0.95))


def _lapped(pieces: Pieces, rows: int) -> Array:
    """From 0 where a piece goes under the row above, to 1 at its lower edge."""
    return np.asarray(np.clip(pieces.down * rows + 0.5, 0, 1))


def _barrel_roof(tile: Tile, *colours: str) -> Surface:
    away = stripes(tile.x + 1 / 12, 6)  # From the middle of a rib.
    rib, trough = dome(1 - away / 0.44), ramp(away, 0.4, 1.0)
    is_rib = away < 0.44
    place = (tile.y + np.where(is_rib, 0.012 * rib, 0.06 - 0.016 * trough)) * 7
    column = np.where(is_rib, np.rint((tile.x + 1 / 12) * 6) % 6 + 6, np.floor((tile.x + 1 / 12) * 6) % 6)
    tiles = Pieces((np.floor(place) % 7 * 12 + column).astype(np.int32), away, away, away)
    lap = place % 1
    change = (
        0.1 * tile.clouds(12, 5, 5)
        + 0.14 * lap
        - 0.42 * ramp(lap, 0.14, 0)
        + 0.16 * rib
        - 0.34 * ramp(away, 0.62, 0.42) * ~is_rib
    )
    return Surface(
        shade(tile.colours(tiles, *colours), change),
        0.06 * rib - 0.02 * trough + 0.02 * lap,
        0.42 + 0.12 * tile.clouds(9),
    )


def slate_roof_tiles(tile: Tile) -> Surface:
    return _barrel_roof(tile, "#4b5663", "#5b6673", "#535a62")


def terracotta_roof_tiles(tile: Tile) -> Surface:
    return _barrel_roof(tile, "#83472f", "#9a5e3e", "#8d5038")._replace(roughness=0.8)


def copper_roof(tile: Tile) -> Surface:
    sheets = tile.courses(8, 3)
    lap, seam = _lapped(sheets, 8), ramp(sheets.inside, 0.004, 0.001)
    rust = ramp(tile.shuffled(tile.clouds(26, 4), sheets) + 0.5 - 1.1 * lap, 0.25, 0.9)
    colour = mix(
        shade(tile.colours(sheets, "#508072", "#679584", "#587f78"), 0.08 * tile.clouds(30, 6)), "#54503c", 0.7 * rust
    )
    return Surface(
        shade(colour, -0.4 * seam), 0.012 * lap - 0.003 * seam + 0.002 * tile.clouds(8, octaves=2), 0.62 - 0.2 * rust
    )


def cedar_shingles(tile: Tile) -> Surface:
    shakes = tile.courses(8, 13, uneven=0.45, stagger=0.31)
    lap, fibres = _lapped(shakes, 8), tile.shuffled(tile.noise(210, 7), shakes)
    short = lap > 0.93 + 0.07 * tile.each(shakes)
    gap = ramp(shakes.inside, 0.003, 0.0008) * (np.abs(shakes.down) < 0.059)
    change = 0.14 * fibres + 0.22 * lap - 0.12 - 0.4 * ramp(lap, 0.2, 0) - 0.5 * np.maximum(gap, short)
    colour = shade(tile.colours(shakes, "#6e5340", "#8b6c50", "#7a6c5d", "#94795a"), change)
    return Surface(colour, 0.02 * lap * ~short - 0.006 * gap + 0.0012 * fibres + 0.002 * tile.each(shakes), 0.88)


def thatch(tile: Tile) -> Surface:
    lap = (tile.y + 0.02 * tile.noise(150, 4) + 0.014 * tile.noise(14, 4)) * 4 % 1
    stalks = tile.scatter(5000, 0.13, [(-0.018, -1), (0.018, -1), (0.018, 1), (-0.018, 1)], 0.035)
    colour = shade(
        tile.colours(stalks, "#957a45", "#c2a563", "#a88f58"),
        0.3 * stalks.inside.clip(0) - 0.3 + 0.2 * lap - 0.35 * ramp(lap, 0.22, 0),
    )
    return Surface(colour, 0.05 * lap + 0.006 * stalks.inside.clip(0), 0.95)


def _studs(first: Array, second: Array, radius: float) -> Array:
    return dome(1 - np.hypot(first, second) / radius)


def iron_plates(tile: Tile) -> Surface:
    plates = tile.courses(3, 2)
    edge = np.maximum(np.abs(plates.across) - 0.25, np.abs(plates.down) - 1 / 6)
    along = np.where(
        np.abs(plates.across) - 0.25 > np.abs(plates.down) - 1 / 6,
        stripes(plates.down, 14) / 28,
        stripes(plates.across, 13.2) / 26.4,
    )
    rivets, seam = _studs(edge + 0.022, along, 0.009), ramp(plates.inside, 0.004, 0.001)
    rust = ramp(tile.clouds(14, 7, 5) - plates.inside * 9 + 0.15, 0.1, 0.6)
    steel = shade(
        tile.colours(plates, "#5d636a", "#6e737a"), 0.07 * tile.shuffled(tile.clouds(4, 60, 3), plates) + 0.22 * rivets
    )
    colour = shade(mix(steel, shade("#74462b", 0.25 * tile.noise(160)), 0.8 * rust * (rivets == 0)), -0.55 * seam)
    return Surface(
        colour,
        0.009 * rivets - 0.005 * seam + 0.002 * tile.noise(9) + 0.0004 * rust * tile.noise(200),
        0.4 + 0.5 * rust,
    )


def studded_bronze(tile: Tile) -> Surface:
    panels = tile.courses(2, 2, stagger=0)
    frame = ramp(panels.inside, 0.05, 0.042) - 0.5 * ramp(panels.inside, 0.004, 0.001)
    studs = _studs(stripes(panels.across, 9) / 18, stripes(panels.down, 9) / 18, 0.024) * (panels.inside > 0.09)
    dents = tile.stones(40, 40, 1.0, 0.2).inside.clip(0)
    patina = ramp(tile.clouds(9, octaves=5) + 0.5 * ramp(np.abs(panels.inside - 0.056), 0.02, 0), 0.3, 0.9) * (
        studs == 0
    )
    colour = mix(
        shade("#8d6c3a", 0.16 * frame + 0.36 * studs + 0.09 * tile.clouds(6) - 9 * dents), "#527f6d", 0.7 * patina
    )
    return Surface(colour, 0.012 * frame + 0.03 * studs - 0.12 * dents, 0.34 + 0.45 * patina)


def iron_lattice(tile: Tile) -> Surface:
    upright, level = (ramp(stripes(place, 6), 0.27, 0.2) for place in (tile.x, tile.y))
    rivets = _studs(stripes(tile.x, 6), stripes(tile.y, 6), 0.15)
    iron = mix(
        shade("#565a60", 0.2 * upright - 0.15 + 0.3 * rivets),
        "#6c452d",
        0.7 * ramp(tile.clouds(10, octaves=5), 0.1, 0.7),
    )
    bars = np.maximum(upright, level)
    return Surface(mix("#1c1d20", iron, bars), 0.012 * np.maximum(upright, 0.6 * level) + 0.008 * rivets, 0.55, bars)


def _washi(tile: Tile) -> Array:
    fibres = tile.scatter(700, 0.04, [(-1, 0), (0, 0.16), (1, 0), (0, 0.2)])
    return np.asarray(0.03 * tile.clouds(16, octaves=4) + 0.035 * (fibres.inside >= 0) * tile.each(fibres))


def shoji(tile: Tile) -> Surface:
    panes = tile.courses(6, 8, stagger=0)
    stile = np.minimum(stripes(tile.x, 2) / 4, stripes(tile.y, 1) / 2)
    slats, frame = ramp(panes.inside, 0.006, 0.004), ramp(stile, 0.019, 0.016)
    wood, sheet = np.maximum(slats, frame), _washi(tile) + 0.018 * tile.each(panes)
    timber = shade("#6d4a2e", 0.14 * tile.noise(200, 8) - 0.12 * frame - 0.4 * ramp(stile, 0.002, 0))
    glow = shade("#ffd9a0", 2 * sheet - 0.2 * ramp(panes.inside, 0.04, 0)) * (1 - wood)[..., None]
    return Surface(
        mix(shade("#ece4cf", sheet), timber, wood), 0.008 * wood + 0.008 * frame, 0.9 - 0.3 * wood, glow=glow
    )


def lantern_paper(tile: Tile) -> Surface:
    ribs, sheet = stripes(tile.y + 0.002 * tile.noise(6), 20), _washi(tile)
    crest = ramp(np.abs(np.hypot(tile.x - 0.5, tile.y - 0.5) - 0.2), 0.026, 0.02)
    crest = np.maximum(crest, ramp(np.abs(tile.x - 0.5) + np.abs(tile.y - 0.5), 0.135, 0.127))
    change = 1.5 * sheet - 0.26 * ramp(ribs, 0.2, 0)
    glow = shade(mix("#ff6a2e", "#ffd9a0", crest), change)
    return Surface(shade(mix("#c93d2a", "#f0e2c2", crest), change), 0.004 * (1 - ribs) ** 2, 0.8, glow=glow)


def tatami(tile: Tile) -> Surface:
    mats = tile.courses(2, 1)
    weave, cords = stripes(tile.x, 128), stripes(tile.y, 48)
    border = ramp(np.abs(mats.down), 0.229, 0.232)
    straw = shade(
        tile.colours(mats, "#aaa56a", "#bab077"), 0.1 * tile.noise(256, 5) + 0.08 * weave - 0.16 * ramp(cords, 0.3, 0)
    )
    cloth = shade(rgb("#2f4038"), 0.5 * ramp(stripes(tile.x, 48) + stripes(mats.down, 52), 0.6, 0.4))
    colour = shade(mix(straw, cloth, border), -0.5 * ramp(mats.inside, 0.003, 0))
    return Surface(
        colour, 0.0015 * dome(cords) * (1 - border) + 0.002 * border + 0.005 * dome(mats.inside / 0.006), 0.7
    )
