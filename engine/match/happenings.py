"""What the host tells of a match, besides its scenes."""

from enum import IntEnum
from typing import Annotated

import msgspec

from engine.arrays import Vec
from engine.match.tables import PARTS

Word = Annotated[int, msgspec.Meta(ge=-(2**31), lt=2**31)]
Triple = tuple[Word, Word, Word]
NOWHERE = (0, 0, 0)


class Kind(IntEnum):
    """Actors and targets are occupants. Each comment gives the detail."""

    HIT = 0  # ARMOR, SHIELD, or the weapon that killed.
    SNARE = 1
    PURCHASE = 2  # The gear.
    SHIELD_RESTORED = 3
    LAUNCH = 10  # The weapon. The vector is the velocity.
    END = 11  # The weapon. The target is 1 if it struck anything, and the vector is the normal of any cover.
    KILL = 20  # The weapon, or -1 for a fall. The vector is where the killer stood.
    AURA = 21
    ARMOR_TAKEN = 22
    FLAG_TAKEN = 23  # The flag's team, as for the next three.
    FLAG_DROPPED = 24
    FLAG_RETURNED = 25
    FLAG_CAPTURED = 26
    BOMB_PLANTED = 27
    BOMB_DEFUSED = 28
    BOMB_BURST = 29
    SCROLL_TAKEN = 30
    SCROLL_DROPPED = 31
    POINT_NEUTRAL = 32  # The team that did it. The serial is the objective.
    POINT_CLAIMED = 33
    ROUND_START = 34
    ROUND_END = 35  # The side that won, or 0.
    MATCH_END = 36
    BEAM = 40  # The vector is its end.
    SWING = 41
    MOVE = 42  # The movement's events. For a throw, the vector is the grenade's velocity.
    SPAWN = 43
    STUCK = 50

    @property
    def is_private(self) -> bool:
        """Only the actor and the target are told, and urgently."""
        return self < Kind.LAUNCH

    @property
    def is_cosmetic(self) -> bool:
        return self >= Kind.BEAM


class Happening(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    kind: Kind
    step: Word
    actor: Word = 0
    place: Triple = NOWHERE
    detail: Word = 0
    target: Word = 0
    serial: Word = 0
    """Of the projectile or the objective."""
    vector: Triple = NOWHERE
    ticket: Word = 0
    """Of the order that caused it."""


def in_parts(place: Vec) -> Triple:
    return round(place[0] * PARTS), round(place[1] * PARTS), round(place[2] * PARTS)


def in_units(parts: Triple) -> Vec:
    return parts[0] / PARTS, parts[1] / PARTS, parts[2] / PARTS
