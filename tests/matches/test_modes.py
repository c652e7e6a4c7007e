"""The published rules of each mode."""

import msgspec
import pytest
from pytest import approx

from compiler.pipeline import Compiler
from engine.errors import StudioError
from engine.match.arena import MATCH_OVER, PLAYING
from engine.match.happenings import Kind
from engine.match.match import Match
from engine.match.setup import ARMOR, BLUE, BOW, NOBODY, RAIL, RED, SHADOW, SHIELD, Setup
from engine.match.tables import FIRE, USE
from engine.movement.state import CHI, JUMP, WARP, Event
from engine.package.rules import MODES
from library.documents.objects import Spawn
from map_studio.edits import box
from tests.matches.bout import (
    ARMOR_SPOT,
    BLUE_FLAG,
    RED_FLAG,
    RULES,
    SCROLL,
    SITES,
    Bout,
    camp,
    choice,
    court,
    ground,
    level,
    outpost,
)
from tests.support import FLOOR, document_of

HERE, THERE, ASIDE = (0, 0, 0), (0, 0, -8), (-12, 0, 8)
TICK = 0.07


def visit(bout, player, place, seconds=0.2):
    bout.put(player, place)
    bout.wait(seconds)


def winners(bout):
    return [own.detail for own in bout.of_kind(Kind.ROUND_END)]


@pytest.mark.parametrize(("mode", "most"), [("ffa", 64), ("duel", 2), ("shogun", 64)])
def test_a_match_holds_64_players_and_a_duel_two(mode, most):
    match = Match(level(), Setup(mode))
    assert [match.join("", is_bot=own % 2).slot for own in range(most)] == list(range(most))
    with pytest.raises(StudioError, match=f"full: it holds {most}"):
        match.join("")


def test_slots_are_used_again_and_occupants_are_not():
    match = Match(level(), Setup())
    match.leave(first := match.join(""))
    second = match.join("")
    assert (second.slot, len(match.arena.vitals)) == (first.slot, 8) and second.occupant != first.occupant


@pytest.mark.parametrize("mode", [own for own in MODES if own != "ffa"])
def test_a_mode_says_what_the_map_lacks(mode):
    with pytest.raises(StudioError, match=f"{MODES[mode]} needs"):
        Match(Compiler().level(document_of(FLOOR, Spawn(HERE))), Setup(mode))


def test_a_free_for_all_is_won_by_kills_and_begins_again():
    bout = Bout(HERE, THERE, ASIDE, goal=2)
    winner, *others = bout.players
    for victim in others:
        bout.kill(victim, winner)
    bout.wait(0.1)
    assert (bout.arena.phase, bout.match.winner) == (MATCH_OVER, winner.occupant)
    bout.wait(RULES.intermission + RULES.warm_up + 0.2)
    assert (bout.arena.phase, winner.kills, bout.mode.scores[winner.side]) == (PLAYING, 0, 0)


def test_a_player_who_falls_out_comes_back_at_a_spawn():
    bout = Bout((0, 0, -59))
    bout.hold(bout.players[0], forward=1)
    bout.seconds_until(Kind.KILL)
    assert bout.seconds_until(Kind.SPAWN) == approx(RULES.respawn_seconds, abs=2 * TICK)
    assert abs(bout.feet(bout.players[0])[0]) == approx(50, abs=1)


def test_a_flag_scores_only_while_ones_own_is_at_home():
    bout = Bout(BLUE_FLAG, RED_FLAG, mode="ctf")
    red, blue = bout.players
    bout.wait(0.2)
    bout.put(blue, HERE)
    visit(bout, red, RED_FLAG, 1)
    assert (len(bout.of_kind(Kind.FLAG_TAKEN)), bout.mode.scores[RED]) == (2, 0)
    bout.kill(blue)
    bout.wait(1)
    assert bout.mode.scores[RED] == 0
    visit(bout, red, HERE)
    visit(bout, red, RED_FLAG)
    assert (bout.mode.scores[RED], [flag.is_home for flag in bout.mode.flags.values()]) == (1, [True, True])


def test_a_dropped_flag_goes_home_in_time_and_so_does_a_leavers():
    bout = Bout(BLUE_FLAG, ASIDE, mode="ctf")
    bout.wait(0.2)
    visit(bout, bout.players[0], HERE)
    bout.match.leave(bout.players[0])
    assert bout.seconds_until(Kind.FLAG_RETURNED) == approx(RULES.flag_return, abs=TICK)


def test_carrying_a_flag_takes_no_ability_away():
    bout = Bout(BLUE_FLAG, ASIDE, mode="ctf")
    carrier, events = bout.players[0], 0
    bout.wait(0.2)
    for buttons in (JUMP, JUMP, CHI, WARP):
        bout.tap(carrier, buttons)
        bout.wait(0.2)
    bout.wait(1)
    for move in bout.of_kind(Kind.MOVE):
        events |= move.detail
    assert Event.LEAP | Event.AIR_STEP | Event.CHI | Event.WARP in Event(events)
    assert bout.mode.flags[BLUE].carrier is carrier


@pytest.mark.parametrize("site", SITES)
def test_a_bomb_is_planted_at_either_site_and_bursts_on_the_hosts_time(site):
    bout = Bout(site, HERE, mode="demolition")
    bout.hold(bout.players[0], USE)
    bout.wait(RULES.bomb_plant - 1)
    bout.hold(bout.players[0])
    bout.wait(0.2)
    bout.hold(bout.players[0], USE)
    assert bout.seconds_until(Kind.BOMB_PLANTED) == approx(RULES.bomb_plant, abs=TICK)
    bout.kill(bout.players[0])
    assert bout.seconds_until(Kind.BOMB_BURST) == approx(RULES.bomb_fuse, abs=2 * TICK)
    assert winners(bout) == [RED]


def test_only_attackers_plant_and_defenders_defuse_and_then_they_change_parts():
    bout = Bout(HERE, SITES[0], mode="demolition")
    for own in bout.players:
        bout.hold(own, USE)
    bout.wait(5)
    assert not bout.of_kind(Kind.BOMB_PLANTED)
    bout.put(bout.players[0], SITES[0])
    bout.seconds_until(Kind.BOMB_PLANTED)
    assert bout.seconds_until(Kind.BOMB_DEFUSED) == approx(RULES.bomb_defuse, abs=2 * TICK)
    bout.seconds_until(Kind.ROUND_START)
    assert (winners(bout), bout.mode.attackers) == ([BLUE], BLUE)


@pytest.mark.parametrize("kills", [True, False])
def test_defenders_win_by_stopping_the_attackers(kills):
    bout = Bout(HERE, THERE, mode="demolition", minutes=0.1)
    if kills:
        bout.kill(*bout.players)
    bout.wait(0.1 if kills else 6.1)
    assert winners(bout) == [BLUE]


def test_the_last_ninja_alive_wins():
    bout = Bout(HERE, THERE, ASIDE, mode="scroll")
    bout.kill(bout.players[0])
    bout.wait(5)
    assert not (winners(bout) or bout.arena.is_alive(bout.players[0]))
    bout.kill(bout.players[1])
    bout.wait(0.1)
    assert winners(bout) == [bout.players[2].occupant]


def test_the_scroll_wins_after_sixty_unbroken_seconds():
    bout = Bout(SCROLL, THERE, ASIDE, mode="scroll")
    bout.wait(50)
    bout.kill(bout.players[0])
    bout.put(bout.players[1], SCROLL)
    assert bout.seconds_until(Kind.ROUND_END) == approx(60, abs=2 * TICK)
    assert winners(bout) == [bout.players[1].occupant]


def shogun(*places, **setup):
    bout = Bout(*places, mode="shogun", **setup)
    return bout, bout.mode.territory.districts, *bout.players


def test_a_team_opens_with_400_tickets_and_pays_one_for_each_death():
    bout, _, red, blue = shogun(HERE, THERE)
    bout.wait(11)
    assert bout.mode.tickets == {RED: 400, BLUE: 400}
    bout.kill(red, blue)
    assert bout.mode.tickets == {RED: 399, BLUE: 400}


@pytest.mark.parametrize(("owners", "lost"), [((RED, BLUE, BLUE), 4), ((NOBODY, BLUE, BLUE), 2), ((RED,) * 3, 12)])
def test_every_five_seconds_the_trailing_team_loses_two_for_each_settlement(owners, lost):
    bout, districts, *_ = shogun(HERE, THERE)
    for district, owner in zip(districts[3:], owners):
        district.court.owner = owner
    bout.wait(4.9)
    assert bout.mode.tickets == {RED: 400, BLUE: 400}
    bout.wait(5.2)
    assert bout.mode.tickets == {RED: 400, BLUE: 400 - 2 * lost}


@pytest.mark.parametrize(("deaths", "winner"), [(1, BLUE), (2, NOBODY)])
def test_no_tickets_loses_the_round_and_none_for_both_is_a_draw(deaths, winner):
    bout, *_ = shogun(HERE, THERE)
    bout.mode.tickets = {RED: 1, BLUE: 1}
    for player in bout.players[:deaths]:
        bout.match.combat.kill(player)
    bout.wait(0.1)
    assert winners(bout) == [winner]


@pytest.mark.parametrize("bodies", [1, 3])
def test_an_outpost_takes_eight_seconds_a_phase_however_many_stand_in_it(bodies):
    bout, districts, *_ = shogun(*[outpost(3, 0), HERE] * bodies)
    assert bout.seconds_until(Kind.POINT_NEUTRAL) == approx(8, abs=TICK)
    assert districts[3].outposts[0].owner == NOBODY
    assert bout.seconds_until(Kind.POINT_CLAIMED) == approx(8, abs=TICK)
    assert districts[3].outposts[0].owner == RED


def test_an_opponent_halts_progress():
    bout, _, _, blue = shogun(outpost(3, 0), HERE)
    bout.wait(5)
    visit(bout, blue, outpost(3, 0), 20)
    bout.put(blue, HERE)
    assert bout.seconds_until(Kind.POINT_NEUTRAL) == approx(3, abs=3 * TICK)


def test_a_court_takes_twelve_seconds_a_phase_and_only_with_both_outposts_uncontested():
    bout, districts, _, blue = shogun(court(3), HERE)
    for point in districts[3].outposts:
        bout.wait(14)
        point.owner = RED
    visit(bout, blue, outpost(3, 1), 6)
    assert districts[3].court.progress == 0 and not bout.of_kind(Kind.POINT_NEUTRAL)
    bout.put(blue, HERE)
    assert bout.seconds_until(Kind.POINT_NEUTRAL) == approx(12, abs=2 * TICK)
    assert bout.seconds_until(Kind.POINT_CLAIMED) == approx(12, abs=TICK)
    assert districts[3].court.owner == RED


def test_losing_supply_closes_a_camp_and_keeps_its_ownership():
    bout, districts, red, blue = shogun(camp(0), outpost(0, 0))
    bout.wait(0.2)
    assert not bout.match.buy(red, BOW)
    districts[1].outposts[1].owner = BLUE
    bout.kill(red)
    bout.wait(RULES.respawn_seconds + 0.1)
    assert bout.feet(red) == approx(camp(2), abs=6) and bout.mode.territory.settlements_of(RED) == 3
    bout.put(blue, HERE)
    visit(bout, red, camp(0))
    assert bout.match.buy(red, BOW)


def test_outposts_give_no_income_and_no_drain():
    bout, districts, red, blue = shogun(HERE, THERE)
    for point in (point for district in districts for point in district.outposts):
        point.owner = RED
    bout.wait(11)
    assert bout.mode.tickets == {RED: 400, BLUE: 400} and bout.vitals(red)["gold"] == bout.vitals(blue)["gold"]


def test_gold_starts_at_150_and_comes_from_the_field_settlements_and_captures():
    bout, _, homely, _, afield, _, capturer = shogun(camp(0), HERE, HERE, HERE, outpost(3, 0))
    assert bout.vitals(homely)["gold"] == 150
    bout.wait(17)
    rent, pay = 3 * 3 * RULES.gold_per_settlement, 3 * RULES.gold_afield
    earned = [bout.vitals(own)["gold"] - 150 for own in (homely, afield, capturer)]
    assert earned == [rent, rent + pay, rent + pay + RULES.gold_per_capture]


def test_the_host_checks_each_purchase_and_it_lasts_one_life():
    bout, _, red, _ = shogun(HERE, THERE)
    bout.wait(0.2)
    assert not bout.match.buy(red, BOW)
    visit(bout, red, camp(3))
    assert not bout.match.buy(red, BOW)
    bout.kill(red)
    bought = [bout.match.buy(red, gear) for gear in (RAIL, ARMOR, 99, BOW, BOW, SHADOW, SHIELD)]
    assert (bought, bout.vitals(red)["gold"]) == ([False] * 3 + [True, False, False, True], 0)
    bout.wait(RULES.respawn_seconds + 0.1)
    bout.tap(red, choice(BOW))
    assert (bout.arms(red)["weapon"], bout.layers(red)) == (BOW, (0, 1, 1))
    bout.kill(red)
    bout.wait(RULES.respawn_seconds + 0.1)
    assert (bout.arms(red)["owned"] >> BOW & 1, bout.layers(red)) == (0, (0, 0, 1))


def test_shadow_is_bought_as_recharging_access():
    bout, _, red, _ = shogun(camp(0), THERE)
    for _ in range(3):
        bout.tap(red, WARP, pitch=-90)
        bout.wait(7.5)
        bout.match.buy(red, SHADOW)
    assert sum(bool(own.detail & Event.WARP) for own in bout.of_kind(Kind.MOVE)) == 2
    assert len(bout.of_kind(Kind.PURCHASE)) == 1


def test_gold_survives_deaths_and_rounds_but_not_a_new_match():
    bout, _, red, _ = shogun(HERE, THERE, goal=2)
    bout.vitals(red)["gold"], kept = 777, []
    for _ in range(2):
        bout.mode.tickets[RED] = 1
        bout.kill(red)
        bout.seconds_until(Kind.ROUND_START)
        kept.append(bout.vitals(red)["gold"])
    assert kept == [777, 150]


def test_shogun_has_no_rail_and_no_armor_whatever_the_set_up():
    bout, _, red, _ = shogun(ARMOR_SPOT, THERE, equipment=("rail", "armor"))
    bout.hold(red, FIRE | choice(RAIL))
    bout.wait(1)
    assert (bout.of_kind(Kind.BEAM), bout.layers(red)) == ([], (0, 0, 1))


def test_a_new_version_keeps_players_where_their_hulls_still_fit():
    bout = Bout(HERE, BLUE_FLAG, THERE, mode="ctf")
    kept, _, buried = bout.players
    bout.mode.scores[RED] = 2
    bout.match.swap(Compiler().level(ground(box((-2, 0, -10), (2, 3, -6)))))
    bout.wait(0.2)
    assert bout.feet(kept) == approx(HERE, abs=0.01) and bout.feet(buried)[0] == approx(-50)
    assert (bout.mode.scores[RED], buried.deaths) == (2, 0)


def test_the_maps_own_figures_are_the_ones_played_by():
    rules = msgspec.structs.replace(RULES, tickets=7, gold_start=3)
    match = Match(Compiler().level(ground().with_settings(rules=rules)), Setup("shogun"))
    assert (match.arena.vitals["gold"][0] if match.join("") else 0, match.mode.tickets[RED]) == (3, 7)


def test_nobody_starts_inside_a_friend_while_there_is_room():
    match = Match(level(), Setup("shogun"))
    assert len({match.arena.feet_of(match.join("")) for _ in range(64)}) == 64
