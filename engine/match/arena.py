"""All that weapons and modes read and change."""

import itertools
import random
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.arrays import Array, Vec, as_vec
from engine.match.happenings import Happening, Kind, in_parts
from engine.match.history import History
from engine.match.objectives import Objectives
from engine.match.projectiles import PROJECTILE
from engine.match.setup import Setup
from engine.match.tables import ARMS, VITALS, Paged
from engine.movement.controller import Controller
from engine.movement.profile import STEPS_PER_SECOND
from engine.movement.state import QUANTA, STATE
from engine.package.level import Level

WARM_UP, PLAYING, ROUND_OVER, MATCH_OVER = range(4)
_PLAYER_PAGE, _PROJECTILE_PAGE, _PROJECTILES_EACH = 8, 32, 32


def steps_of(seconds: float) -> int:
    return round(seconds * STEPS_PER_SECOND)


@dataclass(eq=False)
class Player:
    """One occupant of a slot."""

    slot: int
    occupant: int
    name: str
    team: int
    is_bot: bool
    kills: int = 0
    deaths: int = 0
    attacks: int = 0
    hits: int = 0

    @property
    def side(self) -> int:
        """Who scores: the team or, with none, the player."""
        return self.team or self.occupant


class Arena:
    def __init__(self, level: Level, setup: Setup, capacity: int) -> None:
        self.setup, self.capacity, self.random = setup, capacity, random.Random(setup.seed)
        self.step, self.phase = 0, WARM_UP
        self.players: dict[int, Player] = {}
        self.happenings: list[Happening] = []
        self.serials = itertools.count(1)
        self.history = History(capacity)
        self.projectiles = Paged(PROJECTILE, _PROJECTILE_PAGE, _PROJECTILES_EACH * max(capacity, 4))
        self._vitals = Paged(VITALS, _PLAYER_PAGE, capacity)
        self._tables: tuple[Array, Array, Array] = (
            np.zeros(capacity, STATE),
            np.zeros(capacity, ARMS),
            np.zeros((capacity, 2), np.int32),
        )
        self._tables[0]["dead"] = 1
        self._turn_pages()
        self.objectives = Objectives(level, setup, capacity)
        self.use_level(level)

    def use_level(self, level: Level) -> None:
        self.level, self.rules, self.profile = level, level.rules, level.profile
        self.controller = Controller(level.world, level.profile)
        self.rules_record, self.profile_record = level.rules.record(), level.profile.record()

    def _turn_pages(self) -> None:
        self.vitals = self._vitals.rows
        self.states, self.arms, self.aims = (table[: len(self.vitals)] for table in self._tables)

    def free_slot(self) -> int | None:
        slot = self._vitals.free_row("occupant")
        self._turn_pages()
        return slot

    @property
    def bodies(self) -> Array:
        return self.history.at(self.step, len(self.vitals))[0]

    def is_alive(self, player: Player) -> bool:
        return bool(self.arms["life"][player.slot]) and self.players.get(player.slot) is player

    def living(self, team: int | None = None) -> list[Player]:
        lives = self.arms["life"].tolist()
        return [own for slot, own in self.players.items() if lives[slot] and team in (None, own.team)]

    def visitors(self, objective: int) -> list[Player]:
        slots = self.objectives.visitors.get(objective, ())
        return [self.players[slot] for slot in slots if self.arms["life"][slot]]

    def feet_of(self, player: Player) -> Vec:
        return as_vec(self.states["position"][player.slot] / QUANTA)

    def tell(self, kind: Kind, actor: Player | None = None, place: Vec | None = None, **fields: Any) -> None:
        """With no place, it happened where the actor is."""
        place = place or (self.feet_of(actor) if actor else (0.0, 0.0, 0.0))
        self.happenings.append(Happening(kind, self.step, actor.occupant if actor else 0, in_parts(place), **fields))
