"""The real controller plays, and the cues that it fires are noted."""

import numpy as np
import pytest

from compiler.pipeline import Compiler
from engine.audio.cue_player import CuePlayer
from engine.audio.events import AMBIENCE, EVENTS, FOOTINGS
from engine.audio.hearing import Hearing
from engine.movement.state import CHI, JUMP, WARP
from engine.package.codec import decode_level, encode_level
from library.documents.objects import Ambience, Brush, Kill, Launch, Rings, Teleport
from map_studio.edits import box
from tests.matches.test_cues import BOUTS, OWN_CUES
from tests.support import FLOOR, Run, document_of, hold


class Listener(CuePlayer):
    def __init__(self, document, start, *commands, **options):
        super().__init__()
        self.fired, self.run = [], Run(document, start, *commands, **options)
        level = decode_level(encode_level(Compiler().level(document)))
        hearing = Hearing(self, level.scenery, level.zones, level.profile)
        for step, state in enumerate(self.run.states[:, None]):
            self.step = step
            hearing.step(state, 0.0)

    def fire(self, name, *given, **options):
        self.fired.append((self.step, name))
        return super().fire(name, *given, **options)

    def when(self, name):
        return [step for step, own in self.fired if own == name]


def volume(effect, low=(-3, 0, -4), high=(3, 3, -3)):
    return Brush(box(low, high).faces, solid=False, effect=effect)


def press(button, then=0, **command):
    return np.concatenate([hold(1, buttons=button, **command), hold(then, **command)])


FLAT, HERE, WAIT = document_of(FLOOR), (0, 0, 0), hold(5)
WALL = box((-30, 0, -7), (30, 90, -6))
SLOT = [FLOOR, box((-30, 0, -60), (30, 1.3, -1)), box((-30, 1.9, -60), (30, 2, -1))]
PLAYS = {
    "life.spawn move.leap move.air-step": (FLAT, HERE, WAIT, press(JUMP, 20), press(JUMP, 5)),
    "move.hop": (FLAT, HERE, WAIT, press(JUMP, 0, forward=1), *[hold(2, forward=1), press(JUMP, 0, forward=1)] * 70),
    "move.chi move.rush ready.chi": (FLAT, HERE, WAIT, press(CHI, 1500, pitch=20)),
    "move.wall-kick": (document_of(FLOOR, WALL), HERE, WAIT, press(WARP, 115, pitch=70), press(JUMP, 9)),
    "move.hard-landing": (FLAT, (0, 40, 0), hold(400)),
    "warp.throw warp.arrive ready.warp": (FLAT, HERE, WAIT, press(WARP, 2000, pitch=10)),
    "warp.fail": (document_of(*SLOT), HERE, WAIT, press(WARP, 200)),
    "traversal.pad": (document_of(FLOOR, volume(Launch((30, 0, 0), 1))), HERE, hold(80, forward=1)),
    "traversal.teleport": (document_of(FLOOR, volume(Teleport((30, 0, 0), 0))), HERE, hold(80, forward=1)),
    "traversal.ring traversal.release": (
        document_of(FLOOR, Rings(((0, 1, -4), (0, 4, -30)), 2, 45)),
        HERE,
        hold(200, forward=1),
    ),
    "life.death": (document_of(FLOOR, volume(Kill())), HERE, hold(80, forward=1)),
    **{
        f"footstep.{name} landing.{name}": (
            document_of(box((-30, -1, -30), (30, 0, 30), name)),
            (0, 2, 0),
            hold(150, forward=1),
        )
        for name in FOOTINGS
    },
    **{
        name: (document_of(FLOOR, volume(Ambience(name.removeprefix(AMBIENCE)))), (0, 0, -3.5), WAIT)
        for name in EVENTS
        if name.startswith(AMBIENCE)
    },
}


def test_the_plays_and_those_of_a_match_cover_exactly_the_active_cues():
    heard = {name for names in [*PLAYS, *BOUTS, OWN_CUES] for name in names.split()}
    assert heard == {name for name in EVENTS if EVENTS[name].active}


@pytest.mark.parametrize("names", PLAYS)
def test_an_active_cue_is_fired_by_real_play(names):
    fired = {name for _, name in Listener(*PLAYS[names]).fired}
    assert set(names.split()) <= fired and all(EVENTS[name].active for name in fired)


def test_readiness_is_heard_once_at_the_step_that_the_cooldown_ends():
    heard = Listener(*PLAYS["move.chi move.rush ready.chi"])
    assert heard.when("ready.chi") == [np.flatnonzero(heard.run.states["chi_cooldown"])[-1] + 1]


def test_standing_still_and_stepping_down_are_silent():
    assert Listener(FLAT, (0, 0.1, 0), hold(300)).fired == [(0, "life.spawn")]
