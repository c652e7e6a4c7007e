"""Bots, on the starter maps and on real ones."""

from collections import Counter

import pytest

from compiler.navigation.bot_links import flights_in
from compiler.pipeline import Compiler
from engine.bots.guide import Guide
from engine.host.game import Game
from engine.host.simulation import simulate
from engine.match.happenings import Kind
from engine.match.setup import BOW, MELEE, NET, RAIL, SHRAPNEL, STARS, Setup
from engine.movement.state import Event
from library.project.map_files import load_map
from studio.starter.project import create_starter_project
from tests.support import CORPUS, compiled, corpus_levels, needs_corpus

MINUTE = 60 * 128


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    project, levels = create_starter_project(tmp_path_factory.mktemp("starter") / "project"), {}

    def level_and_flights(name):
        if name not in levels:
            level = Compiler().level(load_map(project.map_path(name)).document)
            levels[name] = level, flights_in(level)
        return levels[name]

    return level_and_flights


def played(level, flights, setup, minutes, until=Kind.MATCH_END):
    game, told = Game(level, setup, Guide(level, setup, flights)), []
    while game.arena.step < minutes * MINUTE and not any(own.kind == until for own in told[-20:]):
        for _ in range(128):
            told += (own for own in game.step() if not any(last.kind == until for last in told[-1:]))
    kinds = Counter(own.kind for own in told)
    assert kinds[Kind.STUCK] < max(setup.bots * game.arena.step / MINUTE / 10, 1)
    return told, kinds


@pytest.mark.parametrize(
    ("name", "mode", "bots", "sign"),
    [
        ("dojo", "ffa", 6, Kind.ARMOR_TAKEN),
        ("dojo", "duel", 2, Kind.KILL),
        ("dojo", "scroll", 4, Kind.SCROLL_TAKEN),
        ("moonspire", "ctf", 6, Kind.FLAG_CAPTURED),
        ("moonspire", "demolition", 6, Kind.BOMB_PLANTED),
    ],
)
def test_bots_finish_a_match_in_each_mode_of_the_arenas(starter, name, mode, bots, sign):
    _, kinds = played(*starter(name), Setup(mode, bots=bots), 16)
    assert kinds[Kind.MATCH_END] and kinds[sign]


def test_bots_finish_shogun_on_highlands_and_buy_capture_and_ride_skyways(starter):
    told, kinds = played(*starter("highlands"), Setup("shogun", bots=24, goal=1, minutes=6), 7)
    assert kinds[Kind.MATCH_END] and min(kinds[Kind.PURCHASE], kinds[Kind.POINT_CLAIMED], kinds[Kind.KILL]) > 3
    assert any(own.kind == Kind.MOVE and own.detail & Event.RING for own in told)


def test_bots_use_every_move_and_every_weapon(starter):
    told, _ = played(*starter("moonspire"), Setup(bots=8, goal=1000), 4)
    moves = {move for own in told if own.kind == Kind.MOVE for move in Event(own.detail)}
    assert moves >= {Event.LEAP, Event.AIR_STEP, Event.CHI, Event.WARP}
    assert {own.detail for own in told if own.kind == Kind.KILL} >= {RAIL, BOW, STARS, SHRAPNEL, MELEE}
    assert NET in {own.detail for own in told if own.kind == Kind.LAUNCH}


def test_harder_bots_are_more_accurate(starter):
    accuracies, (level, flights) = [], starter("dojo")
    for skill in ("easy", "normal", "hard"):
        game = Game(level, setup := Setup(bots=4, skill=skill, goal=1000), Guide(level, setup, flights))
        for _ in range(2 * MINUTE):
            game.step()
        players = game.arena.players.values()
        accuracies.append(sum(own.hits for own in players) / sum(own.attacks for own in players))
    assert 0.05 < accuracies[0] < accuracies[1] < accuracies[2]


def test_the_same_seed_gives_the_same_hash_even_with_a_guide_that_has_been_used(starter):
    level, flights = starter("moonspire")
    guide = Guide(level, Setup("ctf", bots=8), flights)
    first, other, again = (simulate(guide, Setup("ctf", bots=8, seed=own), MINUTE)[:2] for own in (1, 2, 1))
    assert first == again and first[1] != other[1]


def corpus_level(name):
    level = compiled(next(path for path in corpus_levels(".map") if path.stem == name))[1]
    return level, flights_in(level)


@needs_corpus
@pytest.mark.parametrize("name", [path.stem for path in corpus_levels(".map") if path.stem.startswith("lqdm")])
def test_bots_fight_on_the_librequake_maps(name):
    assert played(*corpus_level(name), Setup(bots=8, goal=1000), 1.5)[1][Kind.HIT] > 40


@pytest.mark.parametrize("name", ["oa_bases5", "oa_ctf4ish2"] if CORPUS else [pytest.param("", marks=needs_corpus)])
def test_bots_capture_flags_with_no_hints(name):
    assert played(*corpus_level(name), Setup("ctf", bots=4), 10, Kind.FLAG_CAPTURED)[1][Kind.FLAG_CAPTURED]
