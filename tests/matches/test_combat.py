"""The published rules of combat."""

import numpy as np
import pytest
from pytest import approx

from engine.match.arena import steps_of
from engine.match.happenings import Kind, in_units
from engine.match.history import KEPT_STEPS
from engine.match.setup import ARMOR, BOW, MELEE, NET, RAIL, SHADOW, SHIELD, SHRAPNEL, STARS
from engine.match.tables import AURA, CANCEL, CAST, FIRE, RELEASE, RELOAD, SWING
from engine.movement.state import JUMP, QUANTA, WARP
from tests.matches.bout import ARMOR_SPOT, BEFORE_WALL, BEHIND_WALL, RULES, Bout, choice

HERE, NEAR, FAR, ASIDE = (0, 0, 0), (0, 0, -1.5), (0, 0, -8), (-12, 0, 8)
WHOLE, BARE, DEAD = (0, 1, 1), (0, 0, 1), (0, 0, 0)


def test_a_hit_takes_armor_then_the_shield_then_the_life():
    bout = Bout(HERE, ARMOR_SPOT)
    (shooter, victim), layers = bout.players, []
    bout.wait(0.2)
    for _ in range(3):
        layers.append(bout.layers(victim))
        bout.shoot(shooter, RAIL, victim)
        bout.wait(RULES.rail_cooldown)
    assert [*layers, bout.layers(victim)] == [(1, 1, 1), WHOLE, BARE, DEAD]
    assert [hit.detail for hit in bout.of_kind(Kind.HIT)] == [ARMOR, SHIELD, RAIL]
    assert (shooter.kills, victim.deaths, bout.mode.scores[shooter.side]) == (1, 1, 1)


@pytest.mark.parametrize(("protection", "after"), [("kill-recharge", WHOLE), ("shield", BARE), ("none", BARE)])
def test_only_a_kill_restores_the_shield_and_only_under_kill_recharge(protection, after):
    bout = Bout(HERE, FAR, protection=protection)
    first, second = bout.players
    assert bout.layers(first) == (BARE if protection == "none" else WHOLE)
    bout.vitals(first)["shield"] = bout.vitals(second)["shield"] = 0
    bout.wait(30)
    assert bout.layers(first) == BARE
    bout.shoot(first, RAIL, second)
    assert (bout.layers(first), bout.layers(second)) == (after, DEAD)


def test_spawn_protection_spends_no_layer_and_ends_in_time():
    bout = Bout(HERE, FAR)
    shooter, victim = bout.players
    bout.match.spawn(victim, bout.arena.controller.place(FAR))
    bout.run(1)
    bout.shoot(shooter, RAIL, victim)
    assert (bout.layers(victim), shooter.hits) == (WHOLE, 0)
    bout.wait(RULES.spawn_protection)
    bout.shoot(shooter, RAIL, victim)
    assert bout.layers(victim) == BARE


def test_the_rail_strikes_at_once_and_waits_out_its_cooldown():
    bout = Bout(HERE, (0, 0, 130))
    shooter, victim = bout.players
    bout.shoot(shooter, RAIL, victim)
    assert bout.layers(victim) == BARE
    bout.hold(shooter, FIRE)
    bout.wait(3)
    assert set(np.diff([beam.step for beam in bout.of_kind(Kind.BEAM)])) == {steps_of(RULES.rail_cooldown)}


@pytest.mark.parametrize("weapon", [RAIL, STARS, SHRAPNEL, MELEE])
def test_cover_stops_every_weapon(weapon):
    bout = Bout(BEFORE_WALL, BEHIND_WALL)
    bout.shoot(bout.players[0], weapon, bout.players[1])
    bout.wait(1)
    assert (bout.players[0].attacks, bout.layers(bout.players[1])) == (1, WHOLE)


def drawn(bout, player, seconds):
    bout.hold(player, FIRE | choice(BOW))
    bout.wait(seconds)
    bout.hold(player)


def test_a_longer_draw_is_a_faster_arrow():
    bout = Bout(HERE)
    for seconds in (0.1, 0.4, 0.8, 3):
        drawn(bout, bout.players[0], seconds)
        bout.tap(bout.players[0], RELEASE)
        bout.wait(RULES.bow_cooldown)
    quick, half, full, held = (np.linalg.norm(in_units(own.vector)) for own in bout.of_kind(Kind.LAUNCH))
    assert RULES.bow_slowest < quick < half < full == held == approx(RULES.bow_fastest, abs=0.05)


def test_orders_with_no_buttons_never_loose_an_arrow():
    bout = Bout(HERE)
    drawn(bout, bout.players[0], 0.5)
    bout.wait(2)
    assert not bout.of_kind(Kind.LAUNCH) and bout.arms(bout.players[0])["draw"]


@pytest.mark.parametrize("buttons", [CANCEL, SWING, choice(RAIL)])
def test_a_draw_is_cancelled_without_firing(buttons):
    bout = Bout(HERE)
    (archer,) = bout.players
    drawn(bout, archer, 0.5)
    bout.tap(archer, buttons)
    bout.wait(1)
    bout.tap(archer, RELEASE)
    assert (bout.of_kind(Kind.LAUNCH), bout.arms(archer)["draw"], archer.attacks) == ([], 0, buttons == SWING)


def test_four_quick_stars_and_then_a_reload():
    bout = Bout(HERE)
    bout.hold(bout.players[0], FIRE | choice(STARS))
    bout.wait(4)
    gaps = np.diff([own.step for own in bout.of_kind(Kind.LAUNCH)])[:8]
    assert gaps.tolist() == ([steps_of(RULES.star_interval)] * 3 + [steps_of(RULES.star_reload)]) * 2


def test_an_early_reload_gives_four_stars_again():
    bout = Bout(HERE)
    (thrower,) = bout.players
    bout.shoot(thrower, STARS, FAR)
    bout.wait(RULES.star_interval)
    bout.tap(thrower, RELOAD)
    bout.hold(thrower, FIRE)
    bout.wait(RULES.star_reload + 1)
    assert len(bout.of_kind(Kind.LAUNCH)) == 5


def test_shrapnel_takes_one_layer_from_each_victim_and_counts_as_one_hit():
    bout = Bout((0, 0, 4), (0, 0, -4), (1.2, 0, -4), (-1, 0, -5), ASIDE)
    thrower, *others = bout.players
    bout.shoot(thrower, SHRAPNEL, others[0], height=2)
    bout.wait(1)
    assert [bout.layers(own) for own in others] == [BARE, BARE, BARE, WHOLE]
    assert (thrower.attacks, thrower.hits) == (1, 1)


def test_harm_to_oneself_is_no_hit():
    bout = Bout(HERE)
    (thrower,) = bout.players
    bout.shoot(thrower, SHRAPNEL, (0, 0, -0.5), height=0)
    bout.wait(0.5)
    assert (bout.layers(thrower), thrower.attacks, thrower.hits) == (BARE, 1, 0)


@pytest.mark.parametrize(("friendly_fire", "after"), [(False, WHOLE), (True, BARE)])
def test_harm_to_a_team_mate_is_no_hit(friendly_fire, after):
    bout = Bout(HERE, ASIDE, FAR, mode="ctf", friendly_fire=friendly_fire)
    shooter, _, friend = bout.players
    bout.shoot(shooter, RAIL, friend)
    assert (bout.layers(friend), shooter.hits) == (after, 0)


def test_melee_strikes_one_target_within_its_reach():
    bout = Bout(HERE, (0, 0, -1), (0, 0, -1.9), (0, 0, 3.2))
    striker, near, behind, far = bout.players
    for target in (near, far):
        bout.shoot(striker, MELEE, target)
        bout.wait(RULES.melee_cooldown)
    assert [bout.layers(own) for own in (near, behind, far)] == [BARE, WHOLE, WHOLE]


def netted(bout, caster, victim):
    bout.aim(caster, bout.feet(victim))
    bout.tap(caster, CAST)
    bout.wait(0.3)


def test_a_net_slows_level_movement_alone_and_harms_nobody():
    bout = Bout(HERE, (0, 0, -4), (-20, 0, -4))
    caster, victim, free = bout.players
    netted(bout, caster, victim)
    assert (bout.layers(victim), bout.arms(caster)["weapon"], caster.attacks, caster.hits) == (WHOLE, RAIL, 0, 0)
    heights = []
    for own in (victim, free):
        bout.hold(own, JUMP, forward=1)
    for _ in range(100):
        bout.run(1)
        heights.append((bout.feet(victim)[1], bout.feet(free)[1]))
    assert (bout.feet(victim)[2] + 4) / (bout.feet(free)[2] + 4) == approx(RULES.net_pace, abs=0.01)
    assert np.ptp(heights, axis=1).max() == 0 and np.max(heights) == approx(1.8, abs=0.02)


def test_a_net_neither_stacks_nor_refreshes():
    bout = Bout(HERE, (0, 0, -4), (4, 0, -4))
    first, victim, second = bout.players
    netted(bout, first, victim)
    netted(bout, second, victim)
    (snare,), state = bout.of_kind(Kind.SNARE), bout.arena.states[victim.slot]
    assert len(bout.of_kind(Kind.END)) == 2 and state["snared_pace"] / QUANTA == approx(RULES.net_pace, abs=0.001)
    assert bout.arena.step + state["snared"] == snare.step + steps_of(RULES.net_seconds)


def test_the_nets_recharge_survives_death():
    bout = Bout(HERE)
    (caster,) = bout.players
    bout.tap(caster, CAST)
    bout.kill(caster)
    for _ in range(steps_of(RULES.net_recharge + 1) // 2):
        bout.tap(caster, CAST)
        bout.run(1)
    first, second = (own.step for own in bout.of_kind(Kind.LAUNCH) if own.detail == NET)
    assert second - first == approx(steps_of(RULES.net_recharge), abs=2)


def warp_to(bout, player, place):
    """The grenade is thrown for real, and then laid at the place."""
    bout.tap(player, WARP)
    bout.wait(0.8)
    state = bout.arena.states[player.slot]
    state["grenade_position"], state["grenade_velocity"] = np.multiply(np.add(place, (0, 0.05, 0)), QUANTA), 0
    bout.wait(0.15)
    assert bout.feet(player) == approx(place, abs=0.3)


def test_a_shadow_frag_kills_through_armor_and_shield_and_is_no_attack():
    bout = Bout(HERE, ARMOR_SPOT, (0, 0, -15))
    ninja, victim, between = bout.players
    bout.wait(0.2)
    assert bout.layers(victim) == (1, 1, 1)
    warp_to(bout, ninja, np.add(ARMOR_SPOT, (0.5, 0, 0)))
    assert (bout.layers(victim), bout.layers(between)) == (DEAD, WHOLE)
    assert ([own.detail for own in bout.of_kind(Kind.KILL)], ninja.attacks, ninja.hits) == ([SHADOW], 0, 0)


def test_a_shadow_frag_never_passes_cover():
    bout = Bout(HERE, BEHIND_WALL)
    ninja, victim = bout.players
    bout.tap(ninja, WARP)
    bout.wait(0.5)
    # Two hulls cannot overlap across a wall by walking, so this one is pressed into it.
    bout.arena.states["position"][victim.slot] = np.multiply((10, 0, -10.2), QUANTA)
    shadowed = bout.arena.states[ninja.slot]
    shadowed["grenade_position"], shadowed["grenade_velocity"] = np.multiply((10, 0.05, -9.58), QUANTA), 0
    bout.arena.states["dead"][victim.slot] = 1
    bout.wait(0.5)
    assert np.linalg.norm(bout.feet(ninja) - bout.feet(victim)) < 0.8 and bout.layers(victim) == WHOLE


def test_a_shadow_frag_spares_friends_and_the_protected():
    bout = Bout(HERE, FAR, FAR, mode="ctf", friendly_fire=True)
    ninja, enemy, friend = bout.players
    bout.match.spawn(enemy, bout.arena.controller.place(FAR))
    warp_to(bout, ninja, FAR)
    assert (bout.layers(enemy), bout.layers(friend)) == (WHOLE, WHOLE)


def test_warping_ends_ones_own_spawn_protection():
    bout = Bout(HERE, ASIDE)
    ninja, enemy = bout.players
    bout.match.spawn(ninja, bout.arena.controller.place(HERE))
    warp_to(bout, ninja, FAR)
    bout.shoot(enemy, RAIL, ninja)
    assert bout.layers(ninja) == BARE


@pytest.mark.parametrize("weapon", [BOW, STARS, SHRAPNEL, MELEE])
def test_switching_never_skips_a_wait(weapon):
    bout = Bout(HERE)
    (player,) = bout.players
    bout.shoot(player, RAIL, FAR)
    bout.hold(player, FIRE | choice(weapon))
    bout.run(steps_of(RULES.rail_cooldown) - 1)
    assert (player.attacks, bout.arms(player)["draw"], bout.arms(player)["weapon"]) == (1, 0, weapon)
    bout.run(1)
    assert player.attacks == 2 or bout.arms(player)["draw"]


def test_the_fastest_arrow_passes_through_no_thin_wall():
    for start in np.linspace(0, 0.7, 8):
        bout = Bout((10, 0, start), BEHIND_WALL)
        drawn(bout, bout.players[0], 1)
        bout.tap(bout.players[0], RELEASE)
        bout.wait(0.5)
        assert in_units(bout.of_kind(Kind.END)[0].place)[2] == approx(-10, abs=0.05) and not bout.of_kind(Kind.HIT)


def test_a_player_who_crosses_a_projectile_within_one_step_is_struck():
    bout = Bout(HERE, (-2, 0, -4))
    thrower, victim = bout.players
    bout.shoot(thrower, STARS, FAR)
    bout.run(9)
    bout.put(victim, (2, 0, -4))
    bout.run(1)
    assert bout.layers(victim) == BARE


def test_the_rail_is_checked_against_what_its_owner_saw_and_an_expired_scene_is_rejected():
    bout = Bout(HERE, FAR)
    shooter, victim = bout.players
    seen = bout.arena.step
    bout.put(victim, ASIDE)
    bout.run(20)
    bout.shoot(shooter, RAIL, FAR, seen=seen)
    assert (bout.layers(victim), shooter.attacks) == (BARE, 1)
    for reference in (-KEPT_STEPS, 50):
        bout.wait(RULES.rail_cooldown)
        bout.shoot(shooter, RAIL, victim, seen=bout.arena.step + reference)
    assert (bout.layers(victim), shooter.attacks, shooter.hits) == (BARE, 1, 1)


def test_a_shot_at_an_old_life_or_from_one_does_nothing():
    bout = Bout(HERE, FAR)
    shooter, victim = bout.players
    seen, life = bout.arena.step, int(bout.arms(shooter)["life"])
    bout.match.spawn(victim, bout.arena.controller.place(FAR))
    bout.vitals(victim)["protected_until"] = 0
    bout.shoot(shooter, RAIL, FAR, seen=seen)
    bout.match.spawn(shooter, bout.arena.controller.place(HERE))
    bout.shoot(shooter, RAIL, FAR, life=life)
    assert (bout.layers(victim), len(bout.of_kind(Kind.BEAM))) == (WHOLE, 1)


def test_warm_up_shots_harm_nobody_and_do_not_count():
    bout = Bout(HERE, FAR, warm_up=True)
    shooter, victim = bout.players
    bout.wait(RULES.warm_up - 0.1)
    bout.shoot(shooter, STARS, victim)
    bout.wait(1)
    assert bout.of_kind(Kind.END)[0].step > bout.of_kind(Kind.ROUND_START)[0].step
    assert (bout.layers(victim), shooter.attacks, shooter.hits) == (WHOLE, 0, 0)


def test_five_kills_in_one_life_light_an_aura_that_changes_no_rule():
    bout = Bout(HERE, FAR)
    (hero, victim), lit = bout.players, []
    for _ in range(5):
        bout.match.spawn(victim, bout.arena.controller.place(FAR))
        bout.kill(victim, hero)
        lit.append(bool(bout.arena.bodies["looks"][hero.slot] & AURA))
    assert lit == [False] * 4 + [True]
    bout.match.spawn(victim, bout.arena.controller.place(FAR))
    bout.run(1)
    for miss in (0.45, 0.35):
        assert bout.layers(hero) == WHOLE
        bout.shoot(victim, RAIL, (miss, 0, 0))
        bout.wait(RULES.rail_cooldown)
    assert bout.layers(hero) == BARE
    bout.kill(hero)
    bout.wait(RULES.respawn_seconds + 0.1)
    assert bout.arena.is_alive(hero) and not bout.arena.bodies["looks"][hero.slot] & AURA


def test_equipment_that_is_not_allowed_cannot_be_used():
    bout = Bout(ASIDE, ARMOR_SPOT, equipment=("stars",))
    player, other = bout.players
    for buttons in (FIRE | choice(RAIL), SWING, CAST, WARP):
        bout.tap(player, buttons)
        bout.wait(1)
    assert [(own.kind, own.detail) for own in bout.told if own.kind != Kind.END] == [(Kind.LAUNCH, STARS)]
    assert bout.layers(other) == WHOLE
