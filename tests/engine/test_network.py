"""Host and client over real QUIC on loopback, and the logic of each against a lossy link."""

import random
import re
import time
from contextlib import ExitStack

import numpy as np
import pytest
from pytest import approx

from compiler.pipeline import Compiler
from engine.client.interpolation import DELAY_STEPS, Timeline
from engine.client.pilot import Pilot
from engine.client.player import LocalPlayer
from engine.client.prediction import Prediction
from engine.client.session import Session
from engine.errors import StudioError
from engine.host.server import Server
from engine.match.controls import Controls
from engine.match.match import Match
from engine.movement.controller import Controller
from engine.movement.state import JUMP, QUANTA, STATE, position_of
from engine.net.certificate import new_identity
from engine.net.fragments import Reassembly, fragments_of
from engine.net.messages import Other, decode_inputs, encode, scene_for
from library.documents.objects import Spawn
from map_studio.edits import box
from tests.support import document_of
from tests.yard import dojo

LEVEL = Compiler().level(dojo())


class Loopback(ExitStack):
    def __init__(self):
        super().__init__()
        self.server, self.sessions = Server(LEVEL, "hash"), []
        self.callback(self.server.close)

    def join(self, package_hash="hash", pilot=None, **invite):
        self.sessions.append(Session(LEVEL, package_hash, self.server.invite._replace(**invite), Controls(), pilot))
        self.callback(self.sessions[-1].close)
        return self.sessions[-1]

    def run_until(self, condition):
        deadline = time.monotonic() + 20
        while not condition():
            assert time.monotonic() < deadline
            for party in (self.server, *self.sessions):
                party.serve()


def test_two_clients_play_on_loopback_and_see_each_other():
    with Loopback() as net:
        runner, watcher = net.join(pilot=Pilot()), net.join()
        net.run_until(lambda: runner.steps > 200 and watcher.scenes > 10)
        assert net.server.invite.address[0] == "127.0.0.1"
        assert runner.prediction.player.distance > 5
        ((seen, _),) = watcher.timeline.others_at(time.monotonic())
        assert seen == approx(position_of(runner.prediction.player.state), abs=6)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"secret": b"guess"}, "secret is wrong"),
        ({"package_hash": "other"}, "package hash differs"),
        ({"certificate": new_identity().pem}, "(?i)certificate|validation"),
    ],
)
def test_a_stranger_is_refused_with_the_reason(change, reason):
    with Loopback() as net:
        session = net.join(**change)
        net.run_until(lambda: session.ended)
        assert net.server.match.players == {}
        assert re.search(reason, session.ended)


def test_a_malformed_message_drops_only_its_sender():
    with Loopback() as net:
        rude, polite = net.join(), net.join()
        net.run_until(lambda: rude.scenes and polite.scenes)
        rude._link.connection.send_datagram_frame(b"\xc1nonsense")
        net.run_until(lambda: rude.ended)
        assert (len(net.server.match.players), polite.ended) == (1, None)


def predicted_match(level=LEVEL):
    match = Match(level)
    player = match.players[match.join()]
    return match, player, Prediction(LocalPlayer(Controller(level.world, level.profile), Controls(), player.state))


@pytest.mark.parametrize("shove", [False, True])
def test_prediction_converges_on_the_host_through_delay_and_loss(shove):
    (match, host, prediction), luck, pilot = predicted_match(), random.Random(3), Pilot()
    upward, downward, reassembly = {}, {}, Reassembly()
    for step in range(1100):
        if step < 1000:
            pilot(prediction.player)
            prediction.step()
        if luck.random() > 0.2:
            upward.setdefault(step + luck.randint(4, 9), []).append(encode(prediction.inputs()))
        for inputs in map(decode_inputs, upward.pop(step, [])):
            host.offer(inputs.first, inputs.commands)
        if step == 500 and shove:
            host.state = host.state.copy()
            host.state["velocity"] += np.int32(3 * QUANTA)
        if step < 1040:
            match.step()
        if luck.random() > 0.2:
            downward.setdefault(step + luck.randint(4, 9), []).extend(
                fragments_of(scene_for(step, host.acknowledged, host.state, []))
            )
        for scene in filter(None, map(reassembly.add, downward.pop(step, []))):
            prediction.reconcile(scene)
    assert host.acknowledged == 1000
    assert prediction.player.state.tobytes() == host.state.tobytes()
    assert prediction.corrections == shove


def test_sending_commands_faster_gains_no_speed():
    match, host, _ = predicted_match()
    for _ in range(10):
        host.offer(host.received + 1, [(127, 0, 0, 0, 0)] * 50)
        match.step()
    assert host.acknowledged == 10


def test_a_player_who_falls_out_comes_back_at_a_spawn():
    match, host, _ = predicted_match(Compiler().level(document_of(box((-1, -1, -1), (1, 0, 1)), Spawn((0, 0, 0)))))
    for step in range(600):
        host.offer(step + 1, [(127 * (step < 50), 0, 0, 0, 0)])
        match.step()
    assert (host.state["jumps_in_space"][0], host.state["dead"][0]) == (2, 0)
    assert position_of(host.state) == approx((0, 0, 0), abs=0.01)


def test_a_match_holds_64_players():
    match = Match(LEVEL)
    assert [match.join() for _ in range(64)] == list(range(64))
    with pytest.raises(StudioError, match="full"):
        match.join()


def test_a_big_scene_arrives_exactly_or_not_at_all():
    state = np.random.default_rng(1).integers(-(2**31), 2**31, STATE.itemsize // 4, dtype="i4").view(STATE)
    crowd = [Other(slot, (10**8, -(10**8), 10**8), 60000, 9) for slot in range(63)]
    (old_first, old_second), (new_first, new_second) = (
        fragments_of(scene_for(step, 5, state, crowd)) for step in (2, 4)
    )
    reassembly = Reassembly()
    assert [reassembly.add(piece) for piece in (old_first, new_second, old_second)] == [None] * 3
    scene = reassembly.add(new_first)
    assert (scene.step, scene.others, scene.own_state().tobytes()) == (4, crowd, state.tobytes())
    assert reassembly.add(new_first) is None


def test_others_are_interpolated_but_never_across_a_warp():
    timeline = Timeline()
    for step, x, warps in ((0, 0, 1), (2, 1, 1), (4, 50, 2)):
        timeline = timeline.with_scene(
            scene_for(step, 0, np.zeros(1, STATE), [Other(0, (int(x * QUANTA), 0, 0), 0, warps)]), step / 128
        )
    assert [timeline.others_at((step + DELAY_STEPS) / 128)[0][0][0] for step in (1, 3, 5)] == approx([0.5, 1, 50])


def test_taps_between_steps_are_not_lost():
    controls, seen = Controls(), []
    for actions in (["press", "release"], [], ["press"], ["release", "press"], [], []):
        for action in actions:
            getattr(controls, action)("jump")
        seen.append(int(controls.command()["buttons"][0]))
    assert seen == [JUMP, 0, JUMP, 0, JUMP, JUMP]
