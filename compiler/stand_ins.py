"""Built-in surfaces for roles that have no image: a grey pattern and a tint, both chosen by the role's name."""

import colorsys
import re
import zlib
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Vec, as_vec

SIDE = 256
SIZE = 2.0
"""World units to one repeat, so that every pattern also measures the map."""

_ROWS, _COLUMNS = np.mgrid[:SIDE, :SIDE]


def _noise(seed: int, across: int, down: int) -> Array:
    """Tileable value noise between -1 and 1."""
    values = np.random.default_rng(seed).uniform(-1, 1, (down, across))
    for axis, cells in enumerate((down, across)):
        place = np.arange(SIDE) * cells / SIDE
        blend = np.expand_dims((place % 1) ** 2 * (3 - 2 * (place % 1)), 1 - axis)
        index = place.astype(int)
        values = values.take(index, axis) * (1 - blend) + values.take((index + 1) % cells, axis) * blend
    return values


def _grain(seed: int) -> Array:
    return 0.5 * _noise(seed, 6, 6) + 0.3 * _noise(seed + 1, 24, 24) + 0.2 * _noise(seed + 2, 96, 96)


def _courses(width: int, height: int, stagger: int, joint: int, variety: float) -> Array:
    """Blocks with dark joints, a lit top edge and a shade of their own."""
    columns = (_COLUMNS + _ROWS // height * stagger) % SIDE
    shades = np.random.default_rng(width + height).uniform(-1, 1, (SIDE // height, SIDE // width))
    across, down = columns % width, _ROWS % height
    face = 0.86 + variety * shades[_ROWS // height, columns // width] + 0.07 * (np.minimum(across, down) < joint + 2)
    return np.where(np.minimum(across, down) < joint, 0.56, face - 0.07 * (down >= height - 2))


def _grid() -> Array:
    nearest = [np.minimum((_ROWS + 1) % pitch, (_COLUMNS + 1) % pitch) for pitch in (SIDE // 2, SIDE // 8)]
    check = (_ROWS // (SIDE // 2) + _COLUMNS // (SIDE // 2)) % 2
    return np.where(nearest[0] < 2, 0.62, 0.9 - 0.04 * check - 0.07 * (nearest[1] < 1))


def _panels() -> Array:
    rivets = np.hypot(np.abs(_ROWS % 128 - 64) - 52, np.abs(_COLUMNS % 128 - 64) - 52) < 3.5
    return np.asarray(_courses(128, 128, 0, 2, 0.03) + 0.04 * _noise(3, 4, 90) - 0.22 * rivets)


PATTERNS: dict[str, Callable[[], Array]] = {
    "grid": _grid,
    "bricks": lambda: _courses(128, 64, 64, 3, 0.06) + 0.09 * _grain(1),
    "tiles": lambda: _courses(128, 128, 0, 3, 0.05) + 0.07 * _grain(4),
    "shingles": lambda: _courses(32, 64, 16, 2, 0.06) - 0.2 * (1 - _ROWS % 64 / 64) ** 2 + 0.05 * _grain(7),
    "planks": lambda: _courses(256, 32, 96, 2, 0.07) + 0.06 * _noise(5, 5, 110) + 0.04 * _grain(9),
    "panels": _panels,
    "rough": lambda: 0.84 + 0.17 * _grain(12) + 0.04 * _noise(15, 128, 128),
    "ripples": lambda: 0.86 + 0.1 * np.sin(7 * _noise(20, 4, 5)),
    "bars": lambda: 0.85 + 0.1 * _grain(30),
}


def pattern_pixels(name: str) -> Array:
    grey = np.rint(PATTERNS[name]().clip(0, 1) * 255)
    alpha = 255 * (np.minimum(_ROWS % 32, _COLUMNS % 32) < 11) if name == "bars" else np.full_like(grey, 255)
    return np.stack([grey, grey, grey, alpha], axis=2).astype(np.uint8)


class _Look(NamedTuple):
    names: str
    pattern: str
    hue: float
    saturation: float
    value: float


_LOOKS = (
    _Look("greybox", "grid", 215, 0.03, 0.72),
    _Look("lava", "ripples", 18, 0.9, 1.0),
    _Look("slime", "ripples", 95, 0.7, 0.7),
    _Look("water|liquid", "ripples", 200, 0.6, 0.75),
    _Look("tele|pad|bounce|jump", "panels", 180, 0.55, 0.9),
    _Look("sky|skies", "grid", 205, 0.5, 1.0),
    _Look("clip", "grid", 320, 0.6, 0.95),
    _Look("trigger", "grid", 35, 0.85, 1.0),
    _Look(r"(\b|_)red", "panels", 4, 0.6, 0.78),
    _Look(r"(\b|_)blue(\b|_)", "panels", 215, 0.55, 0.78),
    _Look("light|lit|lamp|paper", "grid", 48, 0.25, 1.0),
    _Look("leaf|grass|foliage|moss", "rough", 98, 0.5, 0.6),
    _Look("snow|plaster|stucco", "rough", 42, 0.07, 0.97),
    _Look("ground|dirt|gravel|sand", "rough", 36, 0.33, 0.7),
    _Look("rock|conc", "rough", 32, 0.12, 0.68),
    _Look("wood|timber|plank|crate|beam", "planks", 27, 0.52, 0.68),
    _Look("roof", "shingles", 208, 0.3, 0.52),
    _Look("floor|flr|flor|tile|paving|cob", "tiles", 38, 0.13, 0.76),
    _Look("trim", "panels", 30, 0.24, 0.62),
    _Look("met|rust|tech|tek|pipe|grate", "panels", 212, 0.14, 0.66),
    _Look("stone|brick|brk|block|wall|wll", "bricks", 34, 0.17, 0.82),
)


def stand_in_for(name: str, cutout: bool) -> tuple[str, Vec]:
    """A pattern and a linear tint. Names of one family differ a little, so that their surfaces can be told apart."""
    seed = zlib.crc32(name.encode(errors="replace"))
    first, second = (seed & 255) / 255 - 0.5, (seed >> 8 & 255) / 255 - 0.5
    fallback = _Look("", "grid", seed % 360, 0.1, 0.78)
    look = next((look for look in _LOOKS if re.search(look.names, name.lower())), fallback)
    colour = colorsys.hsv_to_rgb(
        (look.hue + 16 * first) / 360 % 1, look.saturation, min(look.value * (1 + 0.24 * second), 1)
    )
    return "bars" if cutout else look.pattern, as_vec(np.power(colour, 2.2).round(4))
