"""The rows that a match is kept in. Those that travel are whole numbers, so what is sent is what was decided."""

import numpy as np

from engine.arrays import Array
from engine.movement.state import COMMAND, TURN

FIRE, RELEASE, CANCEL, SWING, CAST, RELOAD, USE, GIVE_UP = (8 << bit for bit in range(8))
"""Buttons, beside those of movement."""
CHOICE_SHIFT = 11
"""Above the buttons is one more than the weapon that is asked for, or 0."""
ALL_BUTTONS = (8 << CHOICE_SHIFT) - 1


def _words(*names: str) -> list[tuple[str, str]]:
    return [(name, "<i4") for name in names]


ORDER = np.dtype(COMMAND.descr + _words("life", "seen", "span", "share", "ticket"))
"""One step's input, for one life.

The player was looking at `share` SHARES of the way from the scene of step `seen` to that `span` steps later.
`ticket` stands for the input epoch and the sequence number, and comes back in whatever the order causes.
"""
SHARES = 16

ARMS = np.dtype(
    _words(
        "life",  # No two lives of a match have the same number, whoever lives them. 0 is between lives.
        "owned",  # A bit for each of GEAR.
        "weapon",
        "held",
        "actions",
        "timer",  # Steps until any weapon may be used.
        "wait",  # What the timer was set to.
        "draw",  # Steps that the bow has been drawn for.
        "power",  # The draw of the latest arrow.
        "balked",  # A draw was let down, and Fire has been held since.
        "thrown",  # Stars since the last reload.
        "net_recharge",
    )
)
ATTACKED, SWUNG, CAST_NET, BEGAN_DRAW, LET_DOWN, RELOADED, SWITCHED, GAVE_UP = (1 << bit for bit in range(8))
"""Actions, of the latest step."""

VITALS = np.dtype(
    _words(
        "occupant",  # 0 in an empty slot. No two players of a match have the same number.
        "team",
        "armor",
        "shield",
        "protected_until",
        "streak",
        "gold",
        "returns_at",  # The step at which a dead player comes back, or NEVER.
        "may_buy",
    )
)
NEVER = 2**31 - 1

PARTS = 64.0
"""To a world unit, in what others are shown of a place."""
BODY_TURN = TURN // 128
BODY = np.dtype([("position", "<i4", 3), *_words("yaw", "pitch", "looks", "cuts")])
"""What everybody sees of a player. `cuts` changes with a warp, a teleport, a new life or a new occupant."""
ALIVE, AIRBORNE, DRAWING, SHIELDED, ARMORED, FLIPPED = (1 << bit for bit in range(6))
TEAM_SHIFT, WEAPON_SHIFT = 6, 8
PROTECTED, SNARED, AURA = (1 << bit for bit in range(11, 14))

OBJECTIVE = np.dtype([*_words("state", "owner", "claimant", "progress", "carrier"), ("moved", "<i4", 3)])
"""`owner` and `claimant` are teams, `progress` is a percentage, and `carrier` is one more than a slot."""
AT_REST, TAKEN, DROPPED, PLANTED, CONTESTED, SUPPLIED = range(6)


class Paged:
    """Rows that never move. Only the pages that have been asked for are worked on, or take any memory."""

    def __init__(self, dtype: np.dtype, page: int, most: int) -> None:
        self._all, self._page, self.most = np.zeros(most, dtype), page, most
        self.rows = self._all[:0]

    def free_row(self, field: str) -> int | None:
        """The first in which a field is 0, on a new page if need be."""
        if len(free := np.flatnonzero(self.rows[field] == 0)):
            return int(free[0])
        first, self.rows = len(self.rows), self._all[: len(self.rows) + self._page]
        return first if first < len(self.rows) else None


def words_of(table: Array) -> Array:
    return table.view("<i4").reshape(len(table), table.itemsize // 4)
