"""What a texture's name, or Quake 2's contents flags, say about a brush."""

import functools
import re
from typing import NamedTuple

from library.documents.materials import Surface

LAVA_CONTENTS = 0x8
PASSABLE_CONTENTS = LAVA_CONTENTS | 0x10 | 0x20 | 0x40 | 0x8000 | 0x1000000
"""Lava, slime, water, mist, area portal and origin."""

_PASSABLE_TOOL = re.compile(
    r"(aaa)?trigger|hint(skip|local)?|subtlehint|origin|(area|cluster|anti)?portal|(bot|monster)_?clip|donotenter.*"
    r"|nodrop|lightgrid|(nodraw|caulk)_?nonsolid|nonsolid|(water|lava|slime)_?(caulk|skip)|nodraw_?(water|lava|slime)"
)
_SOLID_TOOL = re.compile(
    r"(player|full|weap|weapon|missile|metal)?_?clip(_\w+|\d*)|caulk\w*|nodraw\w*|skip|null|invisible|cushion"
)


class Meaning(NamedTuple):
    surface: Surface
    passable: bool = False
    deadly: bool = False


@functools.cache
def meaning_of(texture: str) -> Meaning:
    *folders, name = texture.lower().replace("\\", "/").split("/")
    liquid = name.startswith(("*", "!")) or any(folder.startswith("liquid") for folder in folders)
    if _PASSABLE_TOOL.fullmatch(name.lstrip("*")):
        return Meaning("unseen", passable=True, deadly="lava" in name)
    if _SOLID_TOOL.fullmatch(name):
        return Meaning("unseen")
    if liquid:
        return Meaning("opaque" if "lava" in name else "liquid", passable=True, deadly="lava" in name)
    if name.startswith("sky") or any(folder.startswith("skies") for folder in folders):
        return Meaning("sky")
    return Meaning("cutout" if name.startswith("{") else "opaque", passable="nonsolid" in name)
