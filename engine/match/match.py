"""A match of players who move, fall and come back. It advances one fixed step at a time."""

from collections import deque
from dataclasses import dataclass, field

import numpy as np

from engine import limits
from engine.arrays import Array
from engine.errors import StudioError
from engine.match.spawns import start_points
from engine.movement.controller import Controller
from engine.movement.profile import STEPS_PER_SECOND
from engine.movement.state import COMMAND
from engine.package.level import Level

RESPAWN_STEPS = STEPS_PER_SECOND * 3 // 4
_PATIENCE = STEPS_PER_SECOND // 2
"""How many steps a player's commands may lag. They are caught up later; past this, the player moves on without them."""
MOST_WAITING = 2 * STEPS_PER_SECOND


@dataclass
class Player:
    state: Array
    aim: tuple[int, int] = (0, 0)
    waiting: deque[tuple[int, ...]] = field(default_factory=deque)
    received: int = 0
    """The sequence number of the latest command to have arrived."""
    owed: int = 0
    """Steps that have passed without a command of theirs being run. No player ever runs more commands than that."""
    dead_for: int = 0

    @property
    def acknowledged(self) -> int:
        return self.received - len(self.waiting)

    def offer(self, first: int, commands: list[tuple[int, ...]]) -> None:
        """Takes those of a run of commands that come next. Repeats are ignored, and so is a run after a gap."""
        if first <= self.received + 1:
            fresh = commands[self.received + 1 - first :][: MOST_WAITING - len(self.waiting)]
            self.waiting.extend(fresh)
            self.received += len(fresh)


class Match:
    def __init__(self, level: Level) -> None:
        self._controller, self._spawns = Controller(level.world, level.profile), start_points(level)
        self._next_spawn = 0
        self.players: dict[int, Player] = {}
        self.steps = 0

    def join(self) -> int:
        """Adds a player, and returns their slot."""
        if len(self.players) >= limits.PLAYERS:
            raise StudioError(f"the match is full: it holds {limits.PLAYERS} players")
        slot = min(set(range(limits.PLAYERS)) - self.players.keys())
        self.players[slot] = Player(self._new_life(None))
        return slot

    def _new_life(self, previous: Array | None) -> Array:
        for _ in self._spawns:
            spawn, self._next_spawn = self._spawns[self._next_spawn], (self._next_spawn + 1) % len(self._spawns)
            if (state := self._controller.place(spawn.position, spawn.yaw, previous)) is not None:
                return state
        raise StudioError("every spawn is inside a solid, so there is nowhere to start")

    def step(self) -> None:
        self.steps += 1
        for player in self.players.values():
            player.owed += 1
            commands = [player.waiting.popleft() for _ in range(min(player.owed, len(player.waiting)))]
            if not commands and player.owed > _PATIENCE:
                if not player.received:  # Still loading.
                    player.owed = _PATIENCE
                    continue
                commands = [(0, 0, *player.aim, 0)]
            if commands:
                player.owed -= len(commands)
                player.state = self._controller.run(player.state, np.array(commands, COMMAND))[-1:]
                player.aim = commands[-1][2], commands[-1][3]
            player.dead_for = player.dead_for + 1 if player.state["dead"][0] else 0
            if player.dead_for >= RESPAWN_STEPS:
                player.state = self._new_life(player.state)
