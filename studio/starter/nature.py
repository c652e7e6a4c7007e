"""The kit's rocks and plants. Only a tree's trunk is solid."""

from collections.abc import Iterator

import numpy as np

from engine.arrays import Array, Vec, unit
from library.documents.objects import MapObject
from studio.starter.forms import Sheet, drum, hull, lump, mesh, sheet, trim, tube, turned

Parts = Iterator[MapObject]


def _rock(seed: int, radii: Vec, top: float = 1.0) -> Parts:
    random, steps = np.random.default_rng(seed), np.arange(26) + 0.5
    rises = 1 - 1.35 * steps / len(steps)
    ball = np.column_stack(
        [np.cos(2.4 * steps) * np.sqrt(1 - rises**2), rises, np.sin(2.4 * steps) * np.sqrt(1 - rises**2)]
    )
    points = unit(ball + random.normal(0, 0.13, ball.shape)) * random.uniform(0.85, 1.1, (len(ball), 1))
    yield hull(np.minimum(points, (9, top, 9)) * radii, "rock")


def small_rock() -> Parts:
    return _rock(1, (0.7, 0.5, 0.55))


def boulder() -> Parts:
    return _rock(2, (1.7, 1.9, 1.3), 0.8)


def flat_rock() -> Parts:
    return _rock(3, (1.3, 0.8, 1.1), 0.5)


def _limb(start: Array, end: Array, radius: float, random: np.random.Generator) -> Sheet:
    middle = (start + end) / 2 + random.normal(0, 0.07 * np.linalg.norm(end - start), 3)
    return tube("bark", [start, middle, end], radius * np.array([1, 0.7, 0.3]), 4)


def _tree(seed: int, leaves: str, fork: float, crown: Vec, lumps: int, radii: Vec) -> Parts:
    """Limbs from a leaning trunk, each to a lump of leaves on the dome of the crown."""
    random, top = np.random.default_rng(seed), np.array([0.3, fork, 0.1])
    limbs, foliage = (
        [tube("bark", [(0, -0.2, 0), (0, 0.4, 0), (-0.1, fork * 0.55, 0.05), top.tolist()], [0.42, 0.28, 0.24, 0.2])],
        [],
    )
    for step in np.arange(lumps) + 0.3:
        out = (step / lumps) ** 0.5
        end = top + np.array([out * np.cos(2.4 * step), 1 - 0.8 * out**2, out * np.sin(2.4 * step)]) * crown
        limbs.append(_limb(top - (0, 0.5 * out, 0), end, 0.17, random))
        size = np.multiply(radii, random.uniform(0.85, 1.2))
        foliage += [lump(leaves, end, size, random), lump(leaves, end, 0.62 * size, random, 4)]
    yield drum((0.2, 0.1), 0, fork * 0.8, "bark", sides=6)
    yield mesh(limbs)
    yield mesh(foliage)


def cherry_tree() -> Parts:
    return _tree(4, "blossom", 2.4, (2.5, 3.0, 2.5), 9, (1.5, 1.05, 1.5))


def maple() -> Parts:
    return _tree(5, "maple leaves", 2.0, (1.7, 2.4, 1.7), 6, (1.3, 0.85, 1.3))


def garden_pine() -> Parts:
    return _tree(6, "pine needles", 2.8, (2.2, 2.6, 2.2), 6, (1.35, 0.45, 1.35))


def tall_pine() -> Parts:
    random, tiers = np.random.default_rng(7), []
    for tier in range(6):
        low, radius = 3 + 1.55 * tier, 2.9 - 0.42 * tier
        points = turned(
            "", [(0.05, low + 2.7), (0.55 * radius, low + 0.9), (radius, low), (0.1, low + 0.7)], sides=8
        ).points
        points[2, :-1] += random.normal(0, 0.2, (8, 3))
        points[:, -1] = points[:, 0]
        tiers.append(sheet("pine needles", points))
    yield drum((0.34, 0.08), 0, 12, "bark", sides=5)
    yield mesh(tiers)


def bamboo() -> Parts:
    random, stems, leaves = np.random.default_rng(8), [], []
    for step in range(6):
        way, height = np.array([np.cos(2.4 * step), 0, np.sin(2.4 * step)]), random.uniform(6, 8.5)
        path = [way * (0.25 + 0.1 * step + 1.1 * share**2) + (0, height * share, 0) for share in (0, 0.5, 0.8, 1)]
        stems.append(tube("green bamboo", path, [0.07, 0.06, 0.04, 0.01], 4))
        leaves.append(lump("leaves", path[2], (0.7, 1.7, 0.7), random, 5))
    yield drum((0.05, 0.05), 0, 3, "green bamboo", sides=4)
    yield mesh(stems + leaves)


def shrub() -> Parts:
    random = np.random.default_rng(9)
    yield trim(drum((0.1, 0.05), 0, 0.6, "bark", sides=4))
    yield mesh(
        lump("leaves", (x, 0.35, z), np.multiply((0.85, 0.7, 0.85), size), random)
        for x, z in ((-0.4, 0), (0.5, 0.2))
        for size in (1, 0.7)
    )


def mountain() -> Parts:
    """Scenery, 260 m across: a ridge with three tops."""
    points = turned("", np.column_stack([130 * np.linspace(0, 1, 9), np.zeros(9)]), sides=20).points
    x, z = points[..., 0], points[..., 2]
    tops = ((-8, 4, 58), (52, -16, 43), (-58, 22, 35))
    heights = np.max(
        [high * np.exp(-((np.hypot(x - east, z - south) / 58) ** 1.6)) for east, south, high in tops], axis=0
    )
    points[..., 1] = (heights + 3 * np.sin(x / 9 + z / 13) + 8) * (1 - (np.hypot(x, z) / 130) ** 4) - 1
    yield mesh([sheet("wooded hill", points, 30)])
