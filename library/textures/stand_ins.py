"""The built-in material that a role is drawn with until it is given one, chosen by the role's name."""

import functools
import re
import zlib

import msgspec

from engine.arrays import Vec
from engine.audio.events import FOOTINGS
from library.documents.materials import Material, Role
from library.textures.starter.catalogue import PATTERNS, built_in

_WHITE = (1.0, 1.0, 1.0)
_LOOKS: tuple[tuple[str, str, Vec], ...] = (
    ("greybox", "grey grid", _WHITE),
    ("lava", "lava", _WHITE),
    ("slime", "pond water", (0.9, 1.0, 0.1)),
    ("water|liquid|pond|river", "pond water", _WHITE),
    (r"tele|pad(\b|_)|bounce|jump", "grey grid", (0.2, 1.0, 1.0)),
    ("sky|skies", "grey grid", (0.35, 0.65, 1.0)),
    ("clip", "grey grid", (1.0, 0.2, 0.65)),
    ("trigger", "orange grid", _WHITE),
    (r"(\b|_)red(\b|_)", "lime plaster", (0.62, 0.08, 0.06)),
    (r"(\b|_)blue(\b|_)", "lime plaster", (0.1, 0.22, 0.66)),
    (r"light|lit(\d|\b|_)|lamp|paper", "shoji", _WHITE),
    ("leaf|foliage|bush|hedge", "green leaves", _WHITE),
    ("grass|moss", "grass", _WHITE),
    ("snow", "snow", _WHITE),
    ("plaster|stucco|conc", "lime plaster", _WHITE),
    ("ground|dirt|gravel|sand", "packed earth", _WHITE),
    ("rock|cliff", "cliff", _WHITE),
    ("wood|timber|plank|crate|beam", "cedar planks", _WHITE),
    ("roof", "slate roof tiles", _WHITE),
    ("floor|flr|flor|tile|paving|cob", "temple paving", _WHITE),
    ("met|rust|tech|tek|pipe|grate|trim|iron", "iron plates", _WHITE),
    ("stone|brick|brk|block|wall|wll", "ashlar", _WHITE),
)
USUAL_ROLES = tuple(dict.fromkeys(pattern.family for pattern in PATTERNS.values()))


@functools.lru_cache(maxsize=4096)
def _stand_in(name: str, cutout: bool) -> Material:
    pattern, tint = next((look[1:] for look in _LOOKS if re.search(look[0], name.lower())), ("grey grid", _WHITE))
    if cutout and PATTERNS[pattern].family != "foliage":
        pattern = "iron lattice"
    if name not in USUAL_ROLES:  # Names of one family differ a little, so that their surfaces can be told apart.
        shade, *bands = (byte / 255 for byte in zlib.crc32(name.encode(errors="replace")).to_bytes(4))
        red, green, blue = (round(own * (1 - 0.2 * shade - 0.14 * band), 3) for own, band in zip(tint, bands))
        tint = red, green, blue
    return msgspec.structs.replace(built_in(pattern), tint=tint)


def material_of(role: Role) -> Material:
    return role.material or _stand_in(role.name, role.surface == "cutout")


def family_of(name: str) -> str | None:
    """The usual role that a name suggests. Team colours and tools have none."""
    look = next((look for look in _LOOKS if re.search(look[0], name.lower())), None)
    plain = look and look[2] == _WHITE and look[1] not in ("lava", "orange grid")
    return PATTERNS[look[1]].family if look and plain else None


def footing_of(role: Role) -> str:
    """What a step on a role sounds like. It follows the role's name, so that a reskin does not change it."""
    family = "water" if role.surface == "liquid" else family_of(role.name)
    return family if family and family in FOOTINGS else "timber" if family == "paper" else "stone"
