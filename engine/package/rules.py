"""Every figure that combat and the modes use. Lengths are world units, and times are seconds."""

from typing import Annotated, Literal, get_args

import msgspec

from engine.arrays import Record, record_of
from engine.movement.profile import Length, Rate, Seconds

ModeName = Literal["ffa", "duel", "ctf", "demolition", "scroll", "shogun"]
MODES: dict[str, str] = dict(
    zip(get_args(ModeName), ("Free-for-all", "Duel", "Capture the flag", "Demolition", "Scroll", "Shogun"))
)

_Range = Annotated[float, msgspec.Meta(ge=1, le=2000)]
_Pull = Annotated[float, msgspec.Meta(ge=0.01, le=1000)]
_Period = Annotated[float, msgspec.Meta(ge=0.1, le=3600)]
_Few = Annotated[int, msgspec.Meta(ge=1, le=64)]
_Amount = Annotated[int, msgspec.Meta(ge=0, le=100_000)]


class Rules(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    rail_cooldown: Seconds = 1.2
    rail_range: _Range = 400.0
    bow_draw_seconds: _Period = 0.8
    bow_cooldown: Seconds = 0.3
    bow_slowest: Rate = 30.0
    bow_fastest: Rate = 85.0
    bow_gravity: _Pull = 12.0
    star_count: _Few = 4
    star_interval: Seconds = 0.18
    star_reload: Seconds = 1.3
    star_speed: Rate = 48.0
    star_gravity: _Pull = 6.0
    shrapnel_cooldown: Seconds = 1.4
    shrapnel_speed: Rate = 28.0
    shrapnel_gravity: _Pull = 20.0
    shrapnel_blast: Length = 2.5
    shrapnel_fragments: _Few = 16
    shrapnel_fragment_range: Length = 6.0
    melee_cooldown: Seconds = 0.6
    melee_reach: Length = 2.2
    melee_girth: Length = 0.45
    """How far a swing may pass from a hull and still strike it."""
    net_recharge: Seconds = 15.0
    net_speed: Rate = 34.0
    net_gravity: _Pull = 10.0
    net_girth: Length = 0.4
    net_seconds: Seconds = 2.5
    net_pace: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.4
    projectile_girth: Length = 0.08
    projectile_seconds: Annotated[float, msgspec.Meta(ge=0.1, le=20)] = 4.0
    respawn_seconds: Seconds = 2.0
    spawn_protection: Seconds = 2.0
    armor_return: Seconds = 20.0
    pickup_reach: Length = 1.3
    aura_kills: _Few = 5
    warm_up: Seconds = 3.0
    intermission: Seconds = 5.0
    flag_return: Seconds = 20.0
    bomb_plant: _Period = 3.0
    bomb_defuse: _Period = 5.0
    bomb_defuse_reach: Length = 2.5
    bomb_fuse: _Period = 30.0
    scroll_hold: _Period = 60.0
    tickets: Annotated[int, msgspec.Meta(ge=1, le=100_000)] = 400
    drain_period: _Period = 5.0
    drain_tickets: _Amount = 2
    """For each settlement that a team trails by."""
    outpost_seconds: _Period = 8.0
    settlement_seconds: _Period = 12.0
    gold_start: _Amount = 150
    gold_afield: _Amount = 5
    """Each drain period, away from one's own buy zones."""
    gold_per_settlement: _Amount = 2
    gold_per_capture: _Amount = 40
    gold_most: _Amount = 1000
    price_bow: _Amount = 100
    price_shrapnel: _Amount = 150
    price_net: _Amount = 75
    price_shadow: _Amount = 125
    price_shield: _Amount = 50

    def record(self) -> Record:
        """The form that kernels read."""
        return record_of(msgspec.structs.asdict(self))


_UNITS = {Seconds: "s", _Period: "s", Length: "m", _Range: "m", Rate: "m/s"}


def unit_of(figure: str) -> str:
    return "m/s²" if figure.endswith("gravity") else _UNITS.get(Rules.__annotations__[figure], "")
