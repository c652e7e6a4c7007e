"""Matches are played, and the cues that they fire are noted."""

import pytest

from engine.audio.cue_player import CuePlayer
from engine.client.sounds import MatchSounds, cues_of
from engine.match.happenings import Kind
from engine.match.setup import BOW, MELEE, RAIL, SHRAPNEL, STARS
from engine.match.tables import RELEASE, USE
from engine.net.weather import Weather
from tests.matches.bout import ARMOR_SPOT, BLUE_FLAG, RED_FLAG, RULES, SCROLL, SITES, Bout, camp, outpost
from tests.matches.links import Net
from tests.matches.test_combat import FAR, HERE, drawn, netted, warp_to


def layers(bout, hero, enemy):
    bout.put(hero, ARMOR_SPOT)
    for _ in range(2):
        bout.wait(RULES.rail_cooldown)
        bout.shoot(enemy, RAIL, hero)
    bout.shoot(hero, RAIL, enemy)
    for _ in range(5):
        bout.kill(enemy, hero)


def projectiles(bout, hero, enemy):
    netted(bout, hero, enemy)
    for weapon in (STARS, SHRAPNEL):
        bout.shoot(hero, weapon, (0, 0, 9), height=0)
        bout.wait(2)
    drawn(bout, hero, 0.2)
    bout.tap(hero, RELEASE)
    bout.wait(1)
    warp_to(bout, hero, FAR)


def flags(bout, hero, enemy):
    for place in (BLUE_FLAG, RED_FLAG, BLUE_FLAG, HERE):
        bout.put(hero, place)
        bout.wait(0.2)
    bout.kill(hero)
    bout.seconds_until(Kind.FLAG_RETURNED)


def bombs(bout, hero, enemy):
    for own in bout.players:
        bout.hold(own, USE)
        bout.put(own, SITES[0])
    bout.seconds_until(Kind.ROUND_START)
    bout.put(enemy, SITES[0])
    bout.seconds_until(Kind.BOMB_BURST)


def scrolls(bout, hero, enemy):
    bout.put(hero, SCROLL)
    bout.wait(0.2)
    bout.kill(enemy)
    bout.seconds_until(Kind.ROUND_START)
    for own in bout.players:
        bout.match.combat.kill(own)
    bout.wait(0.2)


def points(bout, hero, enemy):
    bout.put(hero, camp(0))
    bout.wait(0.2)
    bout.match.buy(hero, BOW)
    bout.put(hero, outpost(3, 0))
    bout.seconds_until(Kind.POINT_CLAIMED)


def objective(names):
    return " ".join(f"objective.{name}" for name in names.split())


BOUTS = {
    "layer.armor-taken layer.armor-lost layer.shield-lost layer.shield-restored layer.aura confirm.hit confirm.kill": (
        "ffa",
        layers,
    ),
    "impact.net impact.star impact.burst impact.arrow confirm.shadow-frag": ("ffa", projectiles),
    objective("flag-taken flag-captured flag-dropped flag-returned"): ("ctf", flags),
    objective("bomb-planted bomb-defused bomb-burst") + " announcer.start announcer.defeat": ("demolition", bombs),
    objective("scroll-taken scroll-dropped") + " announcer.victory announcer.draw": ("scroll", scrolls),
    objective("purchase point-neutral point-claimed"): ("shogun", points),
}
OWN_CUES = (
    "weapon.rail ready.rail weapon.switch weapon.bow-draw weapon.bow-cancel weapon.bow-release weapon.star"
    " weapon.star-reload weapon.shrapnel weapon.melee weapon.net ready.net"
)


@pytest.mark.parametrize("names", BOUTS)
def test_what_the_host_tells_fires_its_cue(names):
    mode, script = BOUTS[names]
    hero = (bout := Bout(HERE, FAR, mode=mode)).players[0]
    script(bout, *bout.players)
    assert set(names.split()) <= {cue for own in bout.told for cue, _ in cues_of(own, hero.occupant, hero.side)}


class Ear(CuePlayer):
    def __init__(self, net):
        super().__init__()
        self._net, self.fired = net, []

    def fire(self, name, *given, **options):
        self.fired.append((self._net.now, name))


def test_ones_own_weapons_sound_once_and_at_once_and_readiness_when_the_cooldown_ends():
    net = Net()
    guest, ear = net.join(Weather(300)), Ear(net)
    sounds, controls = MatchSounds(ear, guest.visit), guest.visit.controls

    def hold(seconds, *names):
        for name in names:
            controls.press(name)
        net.run(seconds, sounds.step)

    hold(2)
    for weapon, seconds, then in ((RAIL, 0.1, "net"), (BOW, 0.3, "cancel"), (BOW, 0.3, "use"), (STARS, 0.1, "reload")):
        controls.choose(weapon)
        hold(seconds, "fire")
        controls.press(then)
        controls.release("fire")
        hold(0.3)
        controls.release(then)
        hold(2)
    for weapon in (SHRAPNEL, MELEE):
        controls.choose(weapon)
        hold(0.1, "fire")
        controls.release("fire")
        hold(4)
    names, times = [name for _, name in ear.fired], {name: time for time, name in ear.fired}
    assert not set(OWN_CUES.split()) - set(names)
    assert names.count("weapon.rail") == names.count("weapon.star") == 1
    assert times["weapon.rail"] == 2 + 1 / 128
    assert times["ready.rail"] - times["weapon.rail"] == pytest.approx(RULES.rail_cooldown, abs=0.01)
