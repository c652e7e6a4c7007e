"""What is chosen before a match. The window imports this, so it must stay light."""

from typing import Annotated, Literal, get_args

import msgspec

from engine.package.level import Place
from engine.package.rules import ModeName

Equipment = Literal["rail", "bow", "stars", "shrapnel", "melee", "net", "shadow", "armor"]
EQUIPMENT: tuple[Equipment, ...] = get_args(Equipment)
GEAR = (*EQUIPMENT, "shield")
RAIL, BOW, STARS, SHRAPNEL, MELEE, NET, SHADOW, ARMOR, SHIELD = range(len(GEAR))
WEAPONS = MELEE + 1
"""How many of GEAR can be held in the hand."""

Protection = Literal["none", "shield", "kill-recharge"]
PROTECTIONS: dict[str, str] = dict(
    zip(get_args(Protection), ("No shield", "A shield for each life", "A shield, restored by a kill"))
)
Skill = Literal["easy", "normal", "hard"]
SKILLS: tuple[Skill, ...] = get_args(Skill)

NOBODY, RED, BLUE = range(3)
TEAMS = ("", "red", "blue")


class Setup(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    mode: ModeName = "ffa"
    equipment: tuple[Equipment, ...] = EQUIPMENT
    protection: Protection = "kill-recharge"
    friendly_fire: bool = False
    bots: Annotated[int, msgspec.Meta(ge=0, le=1024)] = 0
    skill: Skill = "normal"
    goal: Annotated[int, msgspec.Meta(ge=0, le=10_000)] = 0
    """The kills, captures or rounds that win the match. 0 is the mode's own."""
    minutes: Annotated[float, msgspec.Meta(ge=0, le=600)] = 0.0
    """The longest that a round lasts. 0 is the mode's own."""
    seed: Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)] = 0
    start: tuple[Place, float] | None = None
    """The feet and the yaw at which the first person to join begins, in place of a spawn."""

    @property
    def has_teams(self) -> bool:
        return self.mode in ("ctf", "demolition", "shogun")


def rival_of(team: int) -> int:
    return RED + BLUE - team
