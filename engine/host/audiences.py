"""Who is told of each happening, and how surely."""

import msgspec
import numpy as np

from engine.host.peer import Peer
from engine.match.arena import Arena
from engine.match.happenings import Happening, Kind
from engine.match.tables import PARTS
from engine.movement.state import QUANTA
from engine.net.messages import encode

_RANGES = {Kind.LAUNCH: 300.0, Kind.BEAM: 450.0, Kind.MOVE: 70.0, Kind.SWING: 70.0, Kind.SPAWN: 70.0}
"""Along any axis. What is not listed is told to everybody."""


class Audiences:
    def __init__(self, arena: Arena) -> None:
        self._arena = arena
        self._watchers: dict[int, list[Peer]] = {}
        """For each projectile, those who were told of its launch."""

    def _of(self, happening: Happening, players: list[Peer]) -> list[Peer]:
        kind = happening.kind
        if kind == Kind.END:
            return self._watchers.pop(happening.serial, [])
        if kind.is_private:
            return [own for own in players if own.player and own.player.occupant in (happening.actor, happening.target)]
        if kind in _RANGES:
            offsets = self._arena.states["position"] / QUANTA - np.divide(happening.place, PARTS)
            is_near = (np.abs(offsets).max(axis=1) < _RANGES[kind]).tolist()
            players = [own for own in players if own.player and is_near[own.player.slot]]
        if kind == Kind.LAUNCH:
            self._watchers[happening.serial] = players
        return [] if kind == Kind.STUCK else players

    def tell(self, happenings: list[Happening], players: list[Peer]) -> None:
        for happening in happenings:
            record, is_cosmetic, is_urgent = (
                msgspec.Raw(encode(happening)),
                happening.kind.is_cosmetic,
                happening.kind.is_private,
            )
            for peer in self._of(happening, players):
                if is_cosmetic:
                    peer.cosmetics.append(record)
                else:
                    peer.journal.add(record, is_urgent)
                    peer.has_urgent |= is_urgent
