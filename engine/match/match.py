"""A match: players who come and go, lives, rounds, and one fixed step at a time."""

import itertools
import math

import numpy as np

from engine import limits
from engine.arrays import Array, Record, as_vec
from engine.errors import StudioError
from engine.match.arena import MATCH_OVER, PLAYING, ROUND_OVER, WARM_UP, Arena, Player, steps_of
from engine.match.arms import Runner
from engine.match.combat import Attack, Combat, Shot
from engine.match.happenings import Kind, in_parts
from engine.match.modes.demolition import Demolition
from engine.match.modes.flags import CaptureTheFlag
from engine.match.modes.mode import TICK_STEPS, Duel, Mode
from engine.match.modes.scroll import LastNinja
from engine.match.modes.shogun import Shogun
from engine.match.needs import require_playable
from engine.match.objectives import Objectives, objective_markers
from engine.match.setup import BLUE, BOW, MELEE, NET, NOBODY, RAIL, RED, SHADOW, SHIELD, SHRAPNEL, STARS, WEAPONS, Setup
from engine.match.spawns import Spawns
from engine.match.tables import AT_REST, ATTACKED, CAST_NET, GAVE_UP, NEVER, SWUNG, TAKEN
from engine.match.watching import watch
from engine.match.weapons import bow, melee, net, rail, shadow, shrapnel, stars
from engine.movement.state import QUANTA, Event, aim_at, position_of
from engine.package.level import Level

MODE_CLASSES: dict[str, type[Mode]] = {
    "ffa": Mode,
    "duel": Duel,
    "ctf": CaptureTheFlag,
    "demolition": Demolition,
    "scroll": LastNinja,
    "shogun": Shogun,
}
_FIRE = {RAIL: rail.fire, BOW: bow.fire, STARS: stars.fire, SHRAPNEL: shrapnel.fire, MELEE: melee.fire, NET: net.fire}
_ROUNDS_PER_GOAL = 4
"""A match of drawn or shared rounds ends after so many times its goal."""
_WARP, _DEATH = int(Event.WARP), int(Event.DEATH)


class Match:
    def __init__(self, level: Level, setup: Setup, capacity: int = limits.PLAYERS) -> None:
        require_playable(level, setup.mode)
        kind = MODE_CLASSES[setup.mode]
        self.arena = Arena(level, setup, kind.most_players or capacity)
        self.mode, self.combat = kind(self.arena), Combat(self.arena, self._die)
        self._runner, self._spawns = Runner(self.arena.controller, level.rules), Spawns(self.arena)
        self._occupants, self._lives, self._start = itertools.count(BLUE + 1), itertools.count(1), setup.start
        self._armor_returns: dict[int, int] = {}
        self._openings: dict[int, Array] = {}
        self.winner = 0
        self.mode.begin_match()
        self._begin_round()

    @property
    def goal(self) -> int:
        return self.arena.setup.goal or self.mode.goal

    def require_room(self, waiting: int = 0) -> None:
        if len(self.arena.players) + waiting >= self.arena.capacity:
            raise StudioError(f"the match is full: it holds {self.arena.capacity} players, bots included")

    def join(self, name: str, is_bot: bool = False, team: int | None = None) -> Player:
        """By default, on the smaller team."""
        self.require_room()
        arena, slot = self.arena, self.arena.free_slot()
        assert slot is not None
        teams = [own.team for own in arena.players.values()]
        team = (team or min((RED, BLUE), key=teams.count)) if arena.setup.has_teams else NOBODY
        player = arena.players[slot] = Player(slot, next(self._occupants), name, team, is_bot)
        arena.vitals[slot], arena.arms[slot] = 0, 0
        arena.vitals["occupant"][slot], arena.vitals["team"][slot] = player.occupant, team
        self.mode.admit(player)
        start, self._start = (None, self._start) if is_bot else (self._start, None)
        self.spawn(player, start and arena.controller.place(*start))
        return player

    def leave(self, player: Player) -> None:
        self._end_life(player)
        if not player.team:
            del self.mode.scores[player.side]
        del self.arena.players[player.slot]
        self.arena.vitals["occupant"][player.slot] = 0

    def buy(self, player: Player, gear: int) -> bool:
        return isinstance(self.mode, Shogun) and self.mode.buy(player, gear)

    def spawn(self, player: Player, state: Array | None = None) -> None:
        """A new life, at a spawn unless a state is given."""
        arena, slot = self.arena, player.slot
        if state is None:
            state = self._spawns.choose(player, self.mode.spawns_for(player, self._spawns.markers))
        self._put(player, state)
        self._openings[player.slot] = state
        arms, vitals = arena.arms[slot], arena.vitals[slot]
        owned, recharge, weapon = int(arms["owned"]), arms["net_recharge"], int(arms["weapon"])
        arena.arms[slot] = 0
        arms["life"], arms["owned"], arms["net_recharge"] = next(self._lives), owned, recharge
        arms["weapon"] = next((own for own in (weapon, *range(WEAPONS)) if owned >> own & 1), MELEE)
        vitals["shield"], vitals["protected_until"] = (
            owned >> SHIELD & 1,
            arena.step + steps_of(arena.rules.spawn_protection),
        )
        arena.tell(Kind.SPAWN, player)

    def _put(self, player: Player, state: Array) -> None:
        own = self.arena.states[player.slot]
        counts = own["jumps_in_space"] + 1, own["turns"] + 1
        self.arena.states[player.slot] = state[0]
        own["jumps_in_space"], own["turns"] = counts
        self.arena.aims[player.slot] = own["facing"], 0

    def _end_life(self, player: Player) -> None:
        arena, slot = self.arena, player.slot
        if arena.is_alive(player):
            self.mode.end_life(player)
        state, arms, vitals = arena.states[slot], arena.arms[slot], arena.vitals[slot]
        state["dead"], state["fuse"], state["velocity"], state["snared"] = 1, 0, 0, 0
        arms["life"], arms["draw"] = 0, 0
        vitals["armor"], vitals["shield"], vitals["streak"] = 0, 0, 0
        arena.objectives.touches[:, slot] = False

    def _die(self, victim: Player, killer: Player | None) -> None:
        arena, is_playing = self.arena, self.arena.phase == PLAYING
        self._end_life(victim)
        is_out = self.mode.has_one_life and is_playing
        arena.vitals["returns_at"][victim.slot] = (
            NEVER if is_out else arena.step + steps_of(arena.rules.respawn_seconds)
        )
        if is_playing:
            self.mode.count_death(victim, killer)

    def swap(self, level: Level) -> None:
        """Goes on in another version of the map, in which a match with this set-up must be able to start."""
        arena, setup = self.arena, self.arena.setup
        arena.use_level(level)
        self.combat.clear_the_air()
        if objective_markers(level, setup) != arena.objectives.markers:
            arena.objectives, self._armor_returns = Objectives(level, setup, arena.capacity), {}
            self.mode.find_objectives()
        self._runner, self._spawns = Runner(arena.controller, level.rules), Spawns(arena)
        arena.states["touching"], self._openings = 0, {}
        for player in arena.living():
            if arena.controller.gap_at(arena.feet_of(player)) <= 0:
                self._put(player, self._spawns.choose(player, self.mode.spawns_for(player, self._spawns.markers)))

    def _begin_round(self) -> None:
        arena = self.arena
        for player in arena.players.values():
            self._end_life(player)
        self.combat.clear_the_air()
        arena.objectives, self._armor_returns = Objectives(arena.level, arena.setup, arena.capacity), {}
        self.mode.begin_round()
        arena.phase, self.mode.ends_at = WARM_UP, arena.step + steps_of(arena.rules.warm_up)
        for player in arena.players.values():
            self.spawn(player)

    def _end_warm_up(self) -> None:
        """Where rounds are scored, nobody keeps the ground that they have gained in it."""
        arena = self.arena
        for player in arena.living() if self.mode.has_rounds else ():
            if (opening := self._openings.get(player.slot)) is not None and math.dist(
                position_of(opening), arena.feet_of(player)
            ) > 1:
                self._put(player, opening)
                arena.objectives.touches[:, player.slot] = False
        arena.phase = PLAYING
        self.mode.start_clock()
        arena.tell(Kind.ROUND_START)

    def _end_round(self, winner: int) -> None:
        arena, mode = self.arena, self.mode
        if mode.has_rounds and winner:
            mode.scores[winner] += 1
        arena.tell(Kind.ROUND_END, detail=winner)
        arena.phase, mode.ends_at, self.winner = ROUND_OVER, arena.step + steps_of(arena.rules.intermission), winner
        if not mode.has_rounds or mode.scores[winner] >= self.goal or mode.round >= _ROUNDS_PER_GOAL * self.goal:
            arena.phase, self.winner = MATCH_OVER, mode.leader
            arena.tell(Kind.MATCH_END, detail=self.winner)

    def _hand_out_armor(self) -> None:
        arena, objectives = self.arena, self.arena.objectives
        for index in [own for own, step in self._armor_returns.items() if step <= arena.step]:
            objectives.rows["state"][index] = AT_REST
            del self._armor_returns[index]
        for index in objectives.visitors:
            if objectives.markers[index].kind == "armor" and index not in self._armor_returns:
                for player in [own for own in arena.visitors(index) if not arena.vitals["armor"][own.slot]][:1]:
                    arena.vitals["armor"][player.slot], objectives.rows["state"][index] = 1, TAKEN
                    self._armor_returns[index] = arena.step + steps_of(arena.rules.armor_return)
                    arena.tell(Kind.ARMOR_TAKEN, player, serial=index)

    def _judge(self) -> None:
        arena, mode = self.arena, self.mode
        self._hand_out_armor()
        winner = mode.tick()
        if not mode.has_rounds and max(mode.scores.values(), default=0) >= self.goal:
            winner = mode.leader
        elif winner is None and arena.step >= mode.ends_at:
            winner = mode.winner_on_time()
        if winner is not None:
            self._end_round(winner)

    def _tick(self) -> None:
        arena, mode = self.arena, self.mode
        arena.objectives.count_visitors()
        if arena.phase == PLAYING:
            self._judge()
        elif arena.step >= mode.ends_at and arena.phase == WARM_UP:
            self._end_warm_up()
        elif arena.step >= mode.ends_at:
            if arena.phase == MATCH_OVER:
                mode.begin_match()
                for player in arena.players.values():
                    player.kills = player.deaths = player.attacks = player.hits = 0
            self._begin_round()
        for slot in np.flatnonzero(arena.arms["life"] == 0).tolist():
            if slot in arena.players and arena.vitals["returns_at"][slot] <= arena.step:
                self.spawn(arena.players[slot])
        if isinstance(mode, Shogun):
            mode.open_shops()

    def step(self, slots: Array, orders: Array) -> None:
        """A slot may have several orders, which run in turn, or none."""
        arena, objectives = self.arena, self.arena.objectives
        arena.step += 1
        states, arms = self._runner.run(arena.states, arena.arms, slots, orders)
        count = watch(
            arena.step,
            slots,
            orders,
            states,
            arms,
            arena.states,
            arena.arms,
            arena.vitals,
            arena.aims,
            arena.rules_record,
            *arena.history.at(arena.step, len(arena.vitals)),
            objectives.spots,
            objectives.touches,
            notable := np.empty(len(slots), np.int64),
        )
        for index in notable[:count].tolist():
            if arena.is_alive(player := arena.players[slots[index]]):
                self._follow_through(player, orders[index], states[index], arms[index])
        self.combat.fly()
        if arena.step % TICK_STEPS == 0:
            self._tick()

    def _follow_through(self, player: Player, order: Record, state: Record, arms: Record) -> None:
        arena, events, actions = self.arena, int(state["events"]), int(arms["actions"])
        feet, ticket, is_live = as_vec(state["position"] / QUANTA), int(order["ticket"]), arena.phase == PLAYING
        if events & _DEATH or actions & GAVE_UP:
            self.combat.kill(player)
            return
        if events:
            arena.tell(
                Kind.MOVE, player, feet, detail=events, vector=in_parts(as_vec(state["grenade_velocity"] / QUANTA))
            )
        if events & _WARP:
            shadow.arrive(self.combat, Attack(player, SHADOW, ticket, is_live), feet)
        for action, weapon in ((ATTACKED, int(arms["weapon"])), (SWUNG, MELEE), (CAST_NET, NET)) if actions else ():
            if actions & action:
                arena.vitals["protected_until"][player.slot] = 0
                eye = feet[0], feet[1] + min(arena.profile.eye_height, arena.profile.hull_height), feet[2]
                shot = Shot(Attack(player, weapon, ticket, is_live), order, arms, eye, aim_at(order))
                _FIRE[weapon](self.combat, shot)
