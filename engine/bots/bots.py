"""Gives bots their errands, and the fields to run them by. The work of a step is bounded."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from engine.arrays import Record, Vec, as_vec
from engine.bots.brain import ARRIVED, BRAIN, KNACKS, NO_WAY, STUCK
from engine.bots.fighting import Players
from engine.bots.guide import Guide, Landmark
from engine.bots.tactics import Errand, Tactics
from engine.bots.thinking import think
from engine.bots.walking import LOOKAHEAD, Paths
from engine.collision.nearby import thread_nearby
from engine.match.arena import PLAYING, WARM_UP, Player, steps_of
from engine.match.happenings import Kind
from engine.match.match import Match
from engine.match.tables import ORDER

_NAMES = [
    "Ash",
    "Birch",
    "Crane",
    "Dusk",
    "Ember",
    "Fern",
    "Gale",
    "Heron",
    "Ink",
    "Jade",
    "Kite",
    "Lark",
    "Mist",
    "Newt",
    "Owl",
    "Pine",
]
_REVIEW_STEPS = 64
_CELLS_A_STEP = 700
_NEAR = 14.0
"""Further than this from a goal with no field, a bot first makes for a landmark that is nearer to it."""
_ROAM_RADIUS, _ROAM_SECONDS = 2.5, 8.0
_HUNTING = 0.6
_LONGEST_DETOUR, _VARIED_METRES = 1.25, 100.0


@dataclass(eq=False)
class _Search:
    field: int
    goal: Landmark
    asker: int
    is_done: bool = False
    is_exhausted: bool = False
    written: slice | None = None


@dataclass
class _Plan:
    player: Player
    brain: Record
    search: _Search | None = None
    roam: Errand | None = None
    roam_until: int = 0
    barred_until: int = 0
    """It found no way to what the mode wants, and roams meanwhile."""
    stuck_life: int = 0
    via: int = -1
    bound_for: Vec | None = None
    waypoint: Errand | None = None


class Bots:
    def __init__(self, match: Match, guide: Guide | None) -> None:
        self._match, self._arena, self._tactics = match, match.arena, Tactics(match)
        setup, count = match.arena.setup, match.arena.setup.bots
        names = [f"{_NAMES[own % len(_NAMES)]} {own // len(_NAMES) + 1}".removesuffix(" 1") for own in range(count)]
        self._brains, self.orders = np.zeros(count, BRAIN), np.zeros(count, ORDER)
        self._plans = [_Plan(match.join(name, is_bot=True), self._brains[own]) for own, name in enumerate(names)]
        self.slots = np.array([plan.player.slot for plan in self._plans], np.int64)
        self._brains["slot"], self._knack = self.slots, KNACKS[setup.skill]
        self._brains["luck"] = [match.arena.random.randrange(1, 2**31 - 1) for _ in names]
        self.use(guide)

    def use(self, guide: Guide | None) -> None:
        """With no guide, or one of another level than the match's, they stand still."""
        self._guide, self._queue = guide if guide and guide.landmarks else None, deque[_Search]()
        self._guided_in = guide and guide.level
        self._brains["life"], self._brains["status"], self.orders[:] = 0, ARRIVED, 0
        for plan in self._plans:
            plan.search = plan.roam = plan.bound_for = None
        if guide:
            self._paths = Paths(guide.graph, guide.ways, np.zeros(LOOKAHEAD, np.int64), np.zeros((2 * LOOKAHEAD, 3)))
            self._searcher, self._searching = guide.new_searcher(), False
            self._spare = [*range(len(guide.landmarks), len(guide.ways))]

    @property
    def are_waiting(self) -> bool:
        """For a guide to the match's level."""
        return bool(self._plans) and self._guided_in is not self._arena.level

    def close(self) -> None:
        """Leaves the guide as it was found."""
        for search in [plan.search for plan in self._plans if plan.search] + list(self._queue):
            assert self._guide
            self._guide.ways[search.field, search.written or slice(None)] = 0

    def think(self) -> None:
        """Fills in `orders`."""
        arena = self._arena
        if not (self._plans and self._guide and self._guide.level is arena.level) or arena.phase == WARM_UP:
            self.orders["forward"] = self.orders["right"] = self.orders["buttons"] = 0
            self.orders["yaw"] = arena.aims[self.slots, 0]
            return
        for plan in self._plans[arena.step % _REVIEW_STEPS :: _REVIEW_STEPS]:
            self._review(plan, self._guide)
        if self._queue:
            self._search_on(self._guide)
        players, playing = Players(arena.states, arena.arms, arena.vitals), arena.phase == PLAYING
        records = arena.profile_record, arena.rules_record
        world, near = arena.level.world, thread_nearby()
        think(self._brains, self.orders, players, self._paths, arena.step, playing, self._knack, world, *records, near)

    def _search_on(self, guide: Guide) -> None:
        search = self._queue[0]
        if not self._searching:
            self._searcher.begin(guide.ways[search.field], *search.goal, search.asker)
        self._searching = not self._searcher.go_on(_CELLS_A_STEP)
        if self._searching:
            return
        search.is_done, search.is_exhausted, search.written = True, self._searcher.is_exhausted, self._searcher.written
        self._queue.popleft()
        for plan in self._plans:
            if plan.search is search and plan.brain["life"] == self._arena.arms["life"][plan.player.slot]:
                self._head_for(plan.brain, search.field, search.goal.place)

    def _forget_search(self, plan: _Plan, guide: Guide) -> None:
        search, plan.search = plan.search, None
        if search is None:
            return
        if not search.is_done:
            if search is self._queue[0] and self._searching:
                search.written, self._searching = self._searcher.written, False
            self._queue.remove(search)
        if plan.brain["field"] == search.field:
            plan.brain["field"] = -1
        guide.ways[search.field, search.written or slice(0)] = 0
        self._spare.append(search.field)

    def _head_for(self, brain: Record, field: int, place: Vec) -> None:
        if brain["field"] != field or as_vec(brain["goal"]) != place:
            brain["field"], brain["goal"], brain["best_tenths"], brain["fruitless_for"] = field, place, 1 << 30, 0

    def _review(self, plan: _Plan, guide: Guide) -> None:
        arena, brain, player = self._arena, plan.brain, plan.player
        self._tactics.shop(player)
        if brain["status"] == STUCK:
            self._come_unstuck(plan)
        if not arena.is_alive(player) or brain["life"] != arena.arms["life"][player.slot]:
            plan.roam, plan.via, plan.bound_for = None, -1, None
            return
        search = plan.search
        is_partial = search and brain["field"] == search.field and not search.is_exhausted
        if brain["status"] == NO_WAY and is_partial:
            self._forget_search(plan, guide)
        elif brain["status"] == NO_WAY:
            plan.roam, plan.waypoint, plan.barred_until = None, None, arena.step + steps_of(_ROAM_SECONDS / 2)
        errand = self._tactics.errand_of(player) if arena.step >= plan.barred_until else None
        self._run(plan, self._varied(plan, errand, guide) if errand else self._roam(plan, guide), guide)

    def _varied(self, plan: _Plan, errand: Errand, guide: Guide) -> Errand:
        """By way of a landmark. If all took the one shortest route, that alone would decide who wins."""
        here = self._arena.feet_of(plan.player)
        gap, was, plan.bound_for = math.dist(here, errand.place), plan.bound_for, errand.place
        if was is None or math.dist(was, errand.place) > _NEAR:
            legs = [
                (math.dist(here, own.place), math.dist(own.place, errand.place), own.place) for own in guide.landmarks
            ]
            places = [place for out, on, place in legs if min(out, on) > gap / 4 and out + on < _LONGEST_DETOUR * gap]
            varies = places and errand.is_pressing and _NEAR < gap / 2 < _VARIED_METRES
            plan.waypoint = Errand(self._arena.random.choice(places), _ROAM_RADIUS) if varies else None
        if plan.waypoint and math.dist(here, plan.waypoint.place) < 2 * _ROAM_RADIUS:
            plan.waypoint = None
        return plan.waypoint or errand

    def _come_unstuck(self, plan: _Plan) -> None:
        """The second time in a life, it gives that life up, as a player would."""
        arena, brain = self._arena, plan.brain
        if arena.is_alive(plan.player):
            arena.tell(Kind.STUCK, plan.player)
        brain["gives_up"], plan.stuck_life = plan.stuck_life == brain["life"], int(brain["life"])
        brain["status"], brain["still_for"], brain["fruitless_for"], brain["link"] = ARRIVED, 0, 0, -1
        plan.roam, plan.waypoint, plan.barred_until = None, None, arena.step + steps_of(_ROAM_SECONDS / 2)

    def _roam(self, plan: _Plan, guide: Guide) -> Errand:
        """To a landmark, or to where an enemy is. It keeps to a landmark until it is there."""
        arena, here = self._arena, self._arena.feet_of(plan.player)
        if plan.roam and arena.step < plan.roam_until and math.dist(here, plan.roam.place) > 1.2 * plan.roam.radius:
            return plan.roam
        enemies = [arena.feet_of(own) for own in arena.living() if own.side != plan.player.side]
        if enemies and arena.random.random() < _HUNTING and arena.step >= plan.barred_until:
            plan.roam = Errand(min(enemies, key=lambda own: math.dist(own, here)), _ROAM_RADIUS, False)
            plan.roam_until = arena.step + steps_of(_ROAM_SECONDS)
        else:
            place = arena.random.choice(guide.landmarks).place
            plan.roam = Errand(place, 0.8, False)
            plan.roam_until = arena.step + steps_of(
                _ROAM_SECONDS + 2 * math.dist(here, place) / arena.profile.run_speed
            )
        return plan.roam

    def _run(self, plan: _Plan, errand: Errand, guide: Guide) -> None:
        brain, here, nearest = plan.brain, self._arena.feet_of(plan.player), guide.nearest(errand.place)
        landmark, gap = guide.landmarks[nearest], math.dist(here, errand.place)
        brain["is_pressing"], brain["radius"], brain["uses"] = errand.is_pressing, errand.radius, errand.uses
        off = math.dist(landmark.place, errand.place)
        goal = guide.landmark_at(errand.place) if off < _NEAR else None
        if goal and goal.cell == landmark.cell:
            self._forget_search(plan, guide)
            self._head_for(brain, nearest, goal.place)
        elif gap > max(_NEAR, 2 * off) and plan.via != nearest:
            self._forget_search(plan, guide)
            self._head_for(brain, nearest, landmark.place)
            brain["uses"], brain["radius"] = False, _ROAM_RADIUS
        elif plan.search and math.dist(plan.search.goal.place, errand.place) <= max(gap / 4, errand.radius / 2):
            if plan.search.is_done:
                self._head_for(brain, plan.search.field, plan.search.goal.place)
        elif (goal := goal or guide.landmark_at(errand.place)) and brain["cell"] >= 0:
            self._forget_search(plan, guide)
            plan.search, plan.via = _Search(self._spare.pop(), goal, int(brain["cell"])), nearest
            self._queue.append(plan.search)
        elif not goal:
            self._head_for(brain, nearest, landmark.place)
