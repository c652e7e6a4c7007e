"""The kit's buildings. Each stands on the origin, with its front toward +Z."""

from collections.abc import Iterator

import numpy as np

from library.documents.objects import MapObject
from map_studio.edits import box
from studio.starter.forms import block, drum, hull, lamp, mesh, moved, roof, trim, turned, turns
from studio.starter.props import paper_lantern

Parts = Iterator[MapObject]


def _front(half: float, out: float, low: float, high: float, bays: str, frame: str) -> Parts:
    """A framed wall at Z = `out`, with its left corner post. A bay is a `d`oor, a `w`indow or `p`laster."""
    edges, head = np.linspace(-half, half, len(bays) + 1).tolist(), min(low + 2.9, high - 0.5)
    for left, right, bay in zip(edges, edges[1:], bays):
        yield block(0.4, 0.4, low, high, frame, (left, out))
        yield box((left + 0.2, head if bay == "d" else low, out - 0.15), (right - 0.2, high, out + 0.15), "plaster")
        if bay != "d":
            yield trim(box((left + 0.2, low, out - 0.18), (right - 0.2, low + 0.9, out + 0.18), "dark timber"))
        if bay == "w":
            yield trim(box((left + 0.45, low + 1.1, out - 0.18), (right - 0.45, head - 0.2, out + 0.18), "paper"))
    yield trim(
        block(2 * half + 0.9, 0.46, head - 0.02 - 0.01 * (out % 1), head + 0.22 + 0.013 * (out % 1), frame, (0, out))
    )


def _room(
    half: tuple[float, float], low: float, high: float, bays: tuple[str, str], frame: str = "dark timber"
) -> Parts:
    yield from turns(_front(half[0], half[1], low, high, bays[0], frame), 2)
    yield from turns(moved(_front(half[1], half[0], low, high, bays[1], frame), yaw=90), 2)
    yield block(2 * half[0] + 0.7, 2 * half[1] + 0.7, high, high + 0.3, "dark timber")


def _storey(half: float, height: float, bays: str, run: float) -> Parts:
    """The next stands a metre above `height`."""
    yield from _room((half, half), 0, height, (bays, bays), "lacquer")
    yield block(2 * half - 1, 2 * half - 1, height + 0.3, height + 1.5, "timber")
    yield from roof((half + 2.5, half + 2.5), run, height - 0.1, 1.55)
    yield from turns(moved(paper_lantern(), (half + 1.7, height - 1.1, half + 1.7)))
    yield lamp((0, height - 1.3, 0), 34 * half)


def pagoda_base() -> Parts:
    """Each tier stands 6 m above the base, and 5 m above the tier before."""
    yield from _storey(6, 4.5, "wpdpw", 3.2)


def pagoda_tier() -> Parts:
    yield from _storey(4.75, 3.5, "wdw", 3.2)


def pagoda_upper_tier() -> Parts:
    yield from _storey(3.5, 3.5, "wdw", 3.2)


def pagoda_top() -> Parts:
    yield from _room((2.25, 2.25), 0, 3.2, ("w", "w"), "lacquer")
    yield from roof((4.75, 4.75), 4.6, 3.0, 2.6)
    yield from turns(moved(paper_lantern(), (3.9, 2.2, 3.9)))
    rings = [
        (radius, 9.6 - 0.5 * ring - down)
        for ring in range(6)
        for radius, down in ((0.06, 0), (0.24 + 0.05 * ring, 0.1), (0.06, 0.2))
    ]
    yield mesh(
        [turned("bronze", [(0, 11), (0.16, 10.4), (0.05, 10.1), *rings, (0.1, 6.3), (0.5, 6), (0.55, 5.3)], sides=6)]
    )


def pavilion() -> Parts:
    yield block(9, 9, 0, 0.25, "stone")
    yield block(8, 8, 0.25, 0.5, "timber")
    yield from turns(
        [drum((0.24, 0.22), 0.5, 4.4, "lacquer", (3.4, 3.4)), trim(block(7.8, 0.26, 3.5, 3.8, "lacquer", (0, 3.4)))]
    )
    yield block(7.4, 7.4, 4.4, 4.6, "dark timber")
    yield from roof((5.6, 5.6), 5.4, 4.1, 2.9)
    yield mesh([turned("bronze", [(0, 8.2), (0.3, 7.7), (0.1, 7.3), (0.42, 7.1), (0.46, 6.8)])])
    yield from turns(moved(paper_lantern(), (4.5, 3.3, 4.5)))


def hall() -> Parts:
    yield block(19, 11, 0, 0.25, "stone")
    yield block(14, 6, 0.25, 0.5, "tatami")
    yield from turns([block(18, 2, 0.25, 0.5, "timber", (0, 4)), block(2, 6, 0.25, 0.5, "timber", (8, 0))], 2)
    yield from _room((7.5, 3.5), 0.5, 4.6, ("wdddw", "pdp"))
    yield from roof((10, 6), 6, 4.3, 3.4)
    yield from (lamp((x, 3.4, 0), 90) for x in (-4, 4))
    yield from turns([part for x in (-4.5, 4.5) for part in moved(paper_lantern(), (x, 3.5, 4.9))], 2)


def house() -> Parts:
    yield block(8, 7, 0, 0.25, "stone")
    yield from _room((3.5, 3), 0.25, 3.6, ("wdw", "wp"))
    yield from roof((5, 4.5), 4.5, 3.4, 2.4)
    yield lamp((0, 2.6, 0), 60)


def long_house() -> Parts:
    yield block(14, 6, 0, 0.25, "stone")
    yield from _room((6.5, 2.5), 0.25, 3.6, ("wdwdw", "d"))
    yield from roof((8, 4), 4, 3.4, 2.1)
    yield from (lamp((x, 2.6, 0), 50) for x in (-3.5, 3.5))


def storehouse() -> Parts:
    yield block(5.4, 4.4, 0, 0.5, "stone")
    yield block(5.1, 4.1, 0.5, 2.2, "tiled wall")
    yield block(5, 4, 2.2, 5, "plaster")
    yield trim(block(1.5, 4.3, 0.5, 2.9, "iron"))
    yield trim(block(5.1, 0.9, 3.5, 4.2, "dark timber"))
    yield from roof((3.6, 3.1), 3.1, 4.8, 1.7)


def gatehouse() -> Parts:
    """As wide as two lengths of wall."""
    for side in (-1, 1):
        yield block(2, 2.4, 0, 1.4, "stone", (side * 3, 0))
        yield block(1.6, 2, 1.4, 4.6, "plaster", (side * 3, 0))
        yield from (block(0.44, 0.44, 0, 4.6, "lacquer", (side * 2.1, z)) for z in (-1.1, 1.1))
        yield from (part for z in (-1.9, 1.9) for part in moved(paper_lantern(), (side * 2.6, 3.9, z)))
    yield block(8.2, 2.9, 4.6, 5.1, "lacquer")
    yield from roof((5.5, 2.9), 2.9, 4.8, 1.6)


def watchtower() -> Parts:
    yield from turns(
        [block(0.36, 0.36, 0, 9, "dark timber", (1.6, 1.6)), trim(block(3.8, 0.16, 3, 3.3, "timber", (0, 1.6)))]
    )
    yield block(4.4, 4.4, 5.7, 6, "timber")
    yield block(3.8, 3.8, 9, 9.2, "dark timber")
    yield from roof((3, 3), 2.9, 8.8, 1.6)
    yield from moved(paper_lantern(), (0, 8.1, 0))


def shrine() -> Parts:
    yield drum((1.3, 1.15), 0, 0.9, "stone", sides=4)
    yield block(1.5, 1.5, 0.9, 2.6, "lacquer")
    yield trim(block(0.9, 1.56, 1.2, 2.2, "paper"))
    yield from roof((1.8, 1.5), 1.5, 2.5, 0.85, "copper roof")
    yield lamp((0, 1.7, 1.3), 20, 0.2)


def covered_walk() -> Parts:
    """8 m along X. A row of their roofs is a way of its own."""
    yield from (block(0.3, 0.3, 0, 3.6, "lacquer", (x, z)) for x in (-2, 2) for z in (-1.4, 1.4))
    yield block(8, 3.3, 3.6, 3.8, "dark timber")
    for side in (1, -1):
        yield hull(
            [(x, y, side * z) for x in (-4, 4) for y, z in ((3.8, 0), (4.65, 0), (3.92, 2.3), (3.8, 2.3))], "roof"
        )
    yield trim(block(8, 0.24, 4.6, 4.74, "dark timber"))
    yield from moved(paper_lantern(), (0, 2.75, 0))
