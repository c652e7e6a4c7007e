"""Attacks, and the layers that they take."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Record, Vec, as_vec
from engine.collision.nearby import thread_nearby
from engine.collision.probes import probe
from engine.match.arena import PLAYING, Arena, Player, steps_of
from engine.match.happenings import Kind, in_parts, in_units
from engine.match.hulls import MISSED, fill_entries
from engine.match.projectiles import SPENT, Crowd, fly, gravity_of
from engine.match.setup import ARMOR, NET, SHADOW, SHIELD
from engine.movement.state import QUANTA

FELL = -1
"""In place of a weapon."""


@dataclass(eq=False)
class Attack:
    owner: Player
    weapon: int
    ticket: int
    is_live: bool
    """One that was made outside a round harms nobody, whenever it lands."""
    victims: set[Player] = field(default_factory=set)
    has_hit: bool = False


class Shot(NamedTuple):
    """An order, and the shooter as it left them."""

    attack: Attack
    order: Record
    arms: Record
    eye: Vec
    aim: Vec


class Impact(NamedTuple):
    attack: Attack
    place: Vec
    normal: Vec
    victim: Player | None
    is_contact: bool


Landing = Callable[["Combat", Impact], None]


class Combat:
    """`on_death` is given the victim and the killer, if there was one."""

    def __init__(self, arena: Arena, on_death: Callable[[Player, Player | None], None]) -> None:
        self.arena, self._on_death = arena, on_death
        self._in_flight: dict[int, tuple[Attack, Landing]] = {}
        self._ended = np.zeros(arena.projectiles.most, np.int64)

    def count(self, attack: Attack) -> None:
        """Toward accuracy."""
        attack.owner.attacks += attack.is_live

    def are_enemies(self, one: Player, other: Player) -> bool:
        return one.side != other.side

    def may_strike(self, owner: Player, victim: Player) -> bool:
        return self.are_enemies(owner, victim) or (victim is not owner and self.arena.setup.friendly_fire)

    def is_vulnerable(self, attack: Attack, victim: Player) -> bool:
        arena = self.arena
        is_protected = arena.vitals["protected_until"][victim.slot] > arena.step
        return attack.is_live and arena.phase == PLAYING and arena.is_alive(victim) and not is_protected

    def open_between(self, start: Vec, ends: Array) -> Array:
        """Whether no cover stands between a place and each of some others."""
        return np.asarray(probe(self.arena.level.world, start, ends - start)["item"] < 0)

    def nearest_on_axis(self, place: Vec, feet: Array) -> Array:
        """The nearest point to a place inside each of some hulls, on its axis."""
        inset = min(self.arena.profile.hull_width, self.arena.profile.hull_height) / 2
        axes = np.array(feet, float, ndmin=2)
        axes[:, 1] = np.clip(place[1], axes[:, 1] + inset, axes[:, 1] + self.arena.profile.hull_height - inset)
        return axes

    def in_line(
        self, attack: Attack, start: Vec, move: Array, girth: float, shown: tuple[Array, Array]
    ) -> list[tuple[float, Player]]:
        """Those whom a move meets, the nearest first, with its share. `shown` is feet, and whose lives they were."""
        arena, (feet, lives), entries = self.arena, shown, np.empty(len(shown[0]))
        fill_entries(start, as_vec(move), float(girth), feet, arena.profile_record, entries)
        met = np.flatnonzero((entries < MISSED) & (lives > 0) & (lives == arena.arms["life"]))
        found = [(float(entries[slot]), arena.players[slot]) for slot in met[np.argsort(entries[met])].tolist()]
        return [(share, victim) for share, victim in found if self.may_strike(attack.owner, victim)]

    def present(self) -> tuple[Array, Array]:
        return self.arena.states["position"] / QUANTA, self.arena.arms["life"]

    def harm(self, attack: Attack, victim: Player) -> None:
        """Takes one layer, and no more than one for each attack. A shadow frag takes them all."""
        if victim in attack.victims or not self.is_vulnerable(attack, victim):
            return
        attack.victims.add(victim)
        if self.are_enemies(attack.owner, victim) and not attack.has_hit and attack.weapon != SHADOW:
            attack.has_hit = True
            attack.owner.hits += 1
        vitals, lost = self.arena.vitals[victim.slot], attack.weapon
        for layer, name in () if attack.weapon == SHADOW else ((ARMOR, "armor"), (SHIELD, "shield")):
            if vitals[name]:
                vitals[name], lost = 0, layer
                break
        told = {
            "target": victim.occupant,
            "ticket": attack.ticket,
            "vector": in_parts(self.arena.feet_of(attack.owner)),
        }
        self.arena.tell(Kind.HIT, attack.owner, self.arena.feet_of(victim), detail=lost, **told)
        if lost == attack.weapon:
            self.kill(victim, attack.owner, attack.weapon)

    def kill(self, victim: Player, killer: Player | None = None, weapon: int = FELL) -> None:
        arena = self.arena
        stood = in_parts(arena.feet_of(killer or victim))
        arena.tell(Kind.KILL, killer, arena.feet_of(victim), target=victim.occupant, detail=weapon, vector=stood)
        victim.deaths += arena.phase == PLAYING
        if killer and self.are_enemies(killer, victim):
            killer.kills += 1
            if arena.is_alive(killer):
                self._reward(killer)
        self._on_death(victim, killer)

    def _reward(self, killer: Player) -> None:
        arena, vitals = self.arena, self.arena.vitals[killer.slot]
        vitals["streak"] += 1
        if vitals["streak"] == arena.rules.aura_kills:
            arena.tell(Kind.AURA, killer)
        if arena.setup.protection == "kill-recharge" and arena.setup.mode != "shogun" and not vitals["shield"]:
            vitals["shield"] = 1
            arena.tell(Kind.SHIELD_RESTORED, killer)

    def launch(self, shot: Shot, speed: float, landing: Landing) -> None:
        """It flies from the rounded figures that clients are told, so they draw exactly its path."""
        arena, rules, attack = self.arena, self.arena.rules, shot.attack
        if (index := arena.projectiles.free_row("serial")) is None:
            return
        own, velocity = arena.projectiles.rows[index], in_parts(as_vec(np.multiply(shot.aim, speed)))
        own["serial"], own["origin"], own["velocity"] = next(arena.serials), shot.eye, in_units(velocity)
        own["gravity"], own["age"] = gravity_of(attack.weapon, rules), 0
        own["girth"] = rules.net_girth if attack.weapon == NET else rules.projectile_girth
        own["lifetime"], own["owner"] = steps_of(rules.projectile_seconds), shot.arms["life"]
        own["spared"] = attack.owner.team if attack.owner.team and not arena.setup.friendly_fire else -1
        self._in_flight[index] = attack, landing
        told = {"detail": attack.weapon, "serial": int(own["serial"]), "ticket": attack.ticket}
        arena.tell(Kind.LAUNCH, attack.owner, shot.eye, vector=velocity, **told)

    def fly(self) -> None:
        if not self._in_flight:
            return
        arena, slots = self.arena, len(self.arena.vitals)
        crowd = Crowd(arena.history.at(arena.step - 1, slots)[0], *arena.history.at(arena.step, slots))
        rows, world = arena.projectiles.rows, arena.level.world
        for index in self._ended[
            : fly(rows, crowd, world, arena.profile_record, thread_nearby(), self._ended)
        ].tolist():
            struck, own = int(rows[index]["struck"]), rows[index]
            attack, landing = self._end(index)
            landing(
                self,
                Impact(attack, as_vec(own["end"]), as_vec(own["normal"]), arena.players.get(struck), struck != SPENT),
            )

    def _end(self, index: int) -> tuple[Attack, Landing]:
        (attack, landing), own = self._in_flight.pop(index), self.arena.projectiles.rows[index]
        told = {"detail": attack.weapon, "serial": int(own["serial"]), "vector": in_parts(as_vec(own["normal"]))}
        self.arena.tell(Kind.END, attack.owner, as_vec(own["end"]), target=int(own["struck"] != SPENT), **told)
        own["serial"] = 0
        return attack, landing

    def clear_the_air(self) -> None:
        for index in list(self._in_flight):
            self.arena.projectiles.rows[index]["struck"] = SPENT
            self._end(index)


def pierce(combat: Combat, impact: Impact) -> None:
    """The landing of a projectile that harms only whom it strikes."""
    if impact.victim:
        combat.harm(impact.attack, impact.victim)
