"""A match on a small floor, with each player's hands scripted."""

import functools
import math

import numpy as np

from compiler.pipeline import Compiler
from engine.match.arena import PLAYING, steps_of
from engine.match.happenings import Kind
from engine.match.match import Match
from engine.match.setup import Setup
from engine.match.tables import CHOICE_SHIFT, FIRE, ORDER
from engine.movement.state import QUANTA, make_command
from engine.package.rules import Rules
from library.documents.objects import Armor, BombSite, Camp, Flag, Outpost, Scroll, Settlement, Spawn
from map_studio import edits
from tests.support import document_of

RED_FLAG, BLUE_FLAG, SCROLL, ARMOR_SPOT = (-30, 0, 0), (30, 0, 0), (0, 0, 30), (0, 0, -30)
SITES = (-20, 0, 20), (20, 0, 20)
BEFORE_WALL, BEHIND_WALL = (10, 0, -9.55), (10, 0, -10.55)
"""Either side of a wall that is 0.1 thick."""
RULES = Rules()


def court(district):
    return -100 + 40 * district, 0, 60


def outpost(district, side):
    return -100 + 40 * district, 0, 80 + 20 * side


def camp(district):
    return -100 + 40 * district, 0, 120


def ground(*items):
    """Red starts with the first three districts, and blue with the rest."""
    document = document_of(
        edits.box((-130, -1, -60), (130, 0, 140)),
        edits.box((5, 0, -10.1), (15, 8, -10)),
        *(Spawn((side * 50, 0, z), team=team) for side, team in ((-1, "red"), (1, "blue")) for z in (-40, -30, -20)),
        Flag(RED_FLAG, team="red"),
        Flag(BLUE_FLAG, team="blue"),
        Scroll(SCROLL),
        Armor(ARMOR_SPOT),
        *map(BombSite, SITES),
        *items,
    )
    for district in range(6):
        document, (key,) = edits.add(
            document, Settlement(court(district), radius=6, team=("red", "blue")[district > 2])
        )
        linked = [Outpost(outpost(district, side), radius=6, settlement=key) for side in (0, 1)]
        document = edits.add(document, *linked, Camp(camp(district), radius=6, settlement=key))[0]
    return document


@functools.cache
def level():
    return Compiler().level(ground())


class Bout:
    """Players are put at the places given, after the warm-up and their spawn protection. Teams alternate."""

    def __init__(self, *places, warm_up=False, **setup):
        self.match = Match(level(), Setup(**setup))
        self.arena, self.mode, self.told = self.match.arena, self.match.mode, []
        self.players = [self.match.join(f"Player {index}") for index in range(len(places))]
        self._hands = {}
        while self.arena.phase != PLAYING and not warm_up:
            self.run(1)
        for player, place in zip(self.players, places):
            self.put(player, place)
        self.run(1)
        self.told.clear()

    def put(self, player, place):
        state = self.arena.states[player.slot]
        state["position"], state["velocity"] = self.arena.controller.place(place)["position"][0], 0

    def hold(self, player, buttons=0, forward=0, **fields):
        self._hands[player] = self._hands.get(player, {}) | {"buttons": buttons, "forward": forward} | fields

    def aim(self, player, place, height=1.6):
        east, up, south = np.add(place, (0, height - 1.6, 0)) - self.feet(player)
        yaw, pitch = math.atan2(-east, -south), math.atan2(up, math.hypot(east, south))
        self._hands[player] = self._hands.get(player, {}) | {"yaw": math.degrees(yaw), "pitch": math.degrees(pitch)}

    def _order_of(self, player):
        hands = dict(self._hands.get(player, {}))
        life, seen = hands.pop("life", self.arena.arms["life"][player.slot]), hands.pop("seen", self.arena.step)
        return *make_command(**hands).item(), life, seen, 0, 0, 0

    def run(self, steps):
        players = list(self.arena.players.values())
        for _ in range(steps):
            orders = np.array([self._order_of(own) for own in players], ORDER)
            self.match.step(np.array([own.slot for own in players], np.int64), orders)
        self.told += self.arena.happenings
        self.arena.happenings.clear()

    def wait(self, seconds):
        self.run(steps_of(seconds))

    def tap(self, player, buttons, **fields):
        before = self._hands.get(player, {})
        self.hold(player, buttons, **fields)
        self.run(1)
        self._hands[player] = before

    def shoot(self, player, weapon, target, height=1.6, **fields):
        """At a player or a place."""
        self.aim(player, self.feet(target) if target in self.players else target, height)
        self.tap(player, FIRE | choice(weapon), **fields)

    def kill(self, player, killer=None):
        self.match.combat.kill(player, killer)
        self.run(1)

    def feet(self, player):
        return self.arena.states["position"][player.slot] / QUANTA

    def vitals(self, player):
        return self.arena.vitals[player.slot]

    def arms(self, player):
        return self.arena.arms[player.slot]

    def layers(self, player):
        """Armor, shield and life."""
        return int(self.vitals(player)["armor"]), int(self.vitals(player)["shield"]), int(self.arena.is_alive(player))

    def of_kind(self, kind):
        return [own for own in self.told if own.kind == kind]

    def seconds_until(self, kind, most=100):
        """To within a tick of the objectives."""
        start, known = self.arena.step, len(self.of_kind(kind))
        while len(self.of_kind(kind)) == known:
            assert self.arena.step < start + steps_of(most), f"there was no {Kind(kind).name}"
            self.run(8)
        return (self.of_kind(kind)[known].step - start) / 128


def choice(weapon):
    return weapon + 1 << CHOICE_SHIFT
