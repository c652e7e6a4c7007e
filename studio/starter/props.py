"""The kit's walls, ways and props. Each stands on the origin, and a long one runs along X."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from library.documents.objects import MapObject
from map_studio.edits import box
from studio.starter.forms import beam, block, drum, hull, lamp, mesh, sheet, trim, tube, turned, turns

Parts = Iterator[MapObject]


def _coping(half: float, low: float) -> Parts:
    for side in (1, -1):
        yield hull(
            [(x, low + y, side * z) for x in (-half, half) for y, z in ((0, 0), (0, 0.85), (0.12, 0.85), (0.55, 0))],
            "roof",
        )
    yield trim(block(2 * half, 0.2, low + 0.5, low + 0.66, "dark timber"))


def wall() -> Parts:
    """4 m long."""
    yield block(4, 0.8, 0, 1.3, "stone")
    yield block(4, 0.8, 1.3, 3.7, "plaster")
    yield trim(block(0.3, 0.86, 1.3, 3.7, "dark timber"))
    yield trim(block(4, 0.9, 3.3, 3.5, "dark timber"))
    yield from _coping(2, 3.7)


def wall_corner() -> Parts:
    yield drum((1, 0.85), 0, 4.4, "stone", sides=4)
    yield drum((1.3, 0.1), 4.4, 5.2, "roof", sides=4)


def low_wall() -> Parts:
    """Cover to leap over."""
    yield block(4, 0.7, 0, 1.05, "stone")
    yield block(4, 0.7, 1.05, 1.25, "paving")


def fence() -> Parts:
    yield from (block(0.16, 0.16, 0, 1.2, "lacquer", (x, 0)) for x in (-1.9, 0, 1.9))
    yield from (block(4, 0.1, low, low + 0.12, "lacquer") for low in (0.45, 0.95))


def bamboo_fence() -> Parts:
    yield block(4, 0.16, 0, 2.2, "bamboo")
    yield from (trim(block(4.02, 0.22, low, low + 0.08, "dark timber")) for low in (0.5, 1.7))


def _torii(size: float) -> Parts:
    for side in (-1, 1):
        yield drum((0.3 * size, 0.25 * size), 0, 5.3 * size, "lacquer", (side * 2.2 * size, 0))
        yield trim(drum((0.37 * size, 0.35 * size), 0, 0.6 * size, "dark timber", (side * 2.2 * size, 0)))
    yield block(5.9 * size, 0.26 * size, 4.1 * size, 4.5 * size, "lacquer")
    yield trim(block(0.5 * size, 0.2 * size, 4.5 * size, 5.3 * size, "dark timber"))
    for left, right in pairwise(
        np.array([(x, 5.25 + 0.012 * abs(x) ** 3, 0) for x in (-3.6, -2.6, -1.3, 1.3, 2.6, 3.6)]) * size
    ):
        yield beam(left * (0.94, 1, 1), right * (0.94, 1, 1), 0.44 * size, 0.32 * size, "lacquer")
        yield beam(left + (0, 0.32 * size, 0), right + (0, 0.32 * size, 0), 0.66 * size, 0.2 * size, "dark timber")


def torii() -> Parts:
    return _torii(1.0)


def great_torii() -> Parts:
    return _torii(2.0)


def stairs() -> Parts:
    """3 m high and 4 m wide. They climb toward -Z, and reach the top at the origin."""
    yield from (box((-2, 0, 0.5 * step), (2, 3 - 0.25 * step, 0.5 * step + 0.5), "paving") for step in range(12))
    for x in (-2.25, 2.25):
        yield hull(
            [(x + wide, y, z) for wide in (-0.25, 0.25) for y, z in ((0, 0), (3.3, 0), (0.3, 6.3), (0, 6.3))], "stone"
        )


def steps() -> Parts:
    """1 m high."""
    yield from (box((-2, 0, 0.5 * step), (2, 1 - 0.25 * step, 0.5 * step + 0.5), "paving") for step in range(4))


def _bridge(half: float, width: float, rise: float) -> Parts:
    path = [(x, rise * (1 - (x / half) ** 2) - 0.2, 0.0) for x in np.linspace(-half, half, int(half) + 1).tolist()]
    for left, right in pairwise(np.array(path)):
        yield beam(left, right, width, 0.25, "timber")
        for z in (-width / 2, width / 2):
            yield trim(beam(left + (0, -0.15, z), right + (0, -0.15, z), 0.24, 0.46, "lacquer"))
            yield beam(left + (0, 1.05, z), right + (0, 1.05, z), 0.12, 0.12, "lacquer")
    for x, y, _ in path:
        yield from (trim(block(0.17, 0.17, y, y + 1.4, "lacquer", (x, z))) for z in (-width / 2, width / 2))


def arched_bridge() -> Parts:
    """16 m long."""
    return _bridge(8, 5, 1.6)


def footbridge() -> Parts:
    """8 m long."""
    return _bridge(4, 2.4, 0.7)


def deck() -> Parts:
    """1.5 m high: one leap."""
    yield block(4, 4, 1.25, 1.5, "timber")
    yield block(3.6, 3.6, 0, 1.25, "dark timber")


def pillar() -> Parts:
    """A perch 9 m high."""
    yield drum((1.25, 0.95), 0, 8.6, "stone", sides=4)
    yield block(2.8, 2.8, 8.6, 9, "paving")


def stone_lantern() -> Parts:
    yield drum((0.42, 0.3), 0, 0.25, "granite", sides=6)
    yield drum((0.17, 0.15), 0.25, 1.1, "granite", sides=6)
    yield trim(drum((0.2, 0.34), 1.1, 1.3, "granite", sides=6))
    yield trim(block(0.38, 0.38, 1.3, 1.7, "lantern paper"))
    yield from turns([trim(block(0.08, 0.08, 1.3, 1.7, "granite", (0.18, 0.18)))])
    yield trim(drum((0.42, 0.06), 1.7, 2.02, "granite", sides=6))
    yield lamp((0, 1.5, 0), 60, 0.6)


def paper_lantern() -> Parts:
    """It hangs from 0.9 m above its origin."""
    outline = [(0.12, 0.6), (0.25, 0.48), (0.25, 0.14), (0.12, 0)]
    yield mesh(
        [
            turned("lantern paper", outline, sides=6),
            turned("dark timber", [(0.01, 1.1), (0.02, 0.68), (0.13, 0.6)], sides=3),
        ]
    )
    yield lamp((0, 0.25, 0), 45, 0.4)


def lantern_post() -> Parts:
    yield block(0.18, 0.18, 0, 2.6, "dark timber")
    yield trim(block(0.46, 0.46, 2.6, 3.2, "lantern paper"))
    yield trim(drum((0.45, 0.05), 3.2, 3.45, "dark timber", sides=4))
    yield lamp((0, 2.9, 0), 110, 0.6)


def _banner(cloth: str) -> Parts:
    down, across = np.linspace(0, 1, 6)[:, None], np.linspace(0, 1, 3)
    points = np.stack(
        [0.08 + 0.8 * across + 0 * down, 4.4 - 3 * down + 0 * across, 0.13 * np.sin(7 * down + 2 * across) * across],
        axis=2,
    )
    yield block(0.1, 0.1, 0, 4.7, "dark timber")
    yield mesh(
        [sheet(cloth, points), tube("dark timber", [(0, 4.42, 0), (0.95, 4.42, 0)], [0.03, 0.03], 3)], two_sided=True
    )


def red_banner() -> Parts:
    return _banner("red cloth")


def blue_banner() -> Parts:
    return _banner("blue cloth")


def crate() -> Parts:
    """1.5 m high: one leap."""
    yield block(1.5, 1.5, 0, 1.5, "timber")
    yield from turns([trim(block(0.16, 0.16, 0, 1.52, "dark timber", (0.7, 0.7)))])
    yield from (trim(block(1.54, 1.54, low, low + 0.14, "dark timber")) for low in (0.05, 1.3))


def barrel() -> Parts:
    yield drum((0.42, 0.5), 0, 1.1, "timber", sides=10)
    yield from (
        trim(drum((radius, radius + 0.01), low, low + 0.1, "bamboo", sides=10))
        for radius, low in ((0.46, 0.15), (0.51, 0.85))
    )


def training_post() -> Parts:
    yield drum((0.12, 0.12), 0, 1.9, "dark timber", sides=6)
    yield trim(drum((0.22, 0.22), 0.8, 1.6, "straw"))
    yield trim(block(1, 0.08, 1.3, 1.38, "timber"))
