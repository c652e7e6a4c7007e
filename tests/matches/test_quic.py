"""Hosts and clients over real QUIC on loopback."""

import time
from contextlib import ExitStack

import pytest
from pytest import approx

from engine.client.options import ClientOptions
from engine.client.parcels import Parcels
from engine.client.pilot import Pilot
from engine.client.session import Session
from engine.folders import cache_folder
from engine.host.options import HOST_ENDED, HostOptions
from engine.host.server import Server
from engine.match.controls import Controls
from engine.match.setup import Setup
from engine.movement.state import position_of
from engine.net.weather import FAIR, Weather
from tests.matches.links import pit_version


class Loopback(ExitStack):
    def __init__(self):
        super().__init__()
        self.server, self.sessions, self.is_hosting = Server(pit_version(), HostOptions(Setup())), [], True
        self.callback(lambda: self.is_hosting and self.server.close())

    def join(self, pilot=None, weather=FAIR, **invite):
        options = ClientOptions(is_local=False, weather=weather)
        self.sessions.append(Session(self.server.invite._replace(**invite), options, Controls(), Parcels(), pilot))
        self.callback(self.sessions[-1].close)
        return self.sessions[-1]

    def run_until(self, condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline
            if self.is_hosting:
                self.server.serve(time.monotonic() + 0.002)
            for session in self.sessions:
                session.serve()


def test_two_clients_fetch_the_map_play_and_see_each_other_until_the_host_leaves():
    with Loopback() as net:
        runner, watcher = net.join(Pilot(), Weather(60, 10, 5)), net.join()
        net.run_until(lambda: runner.visit.steps > 200 and watcher.visit.steps > 10)
        player = runner.visit.playing.prediction.player
        assert net.server.invite.host == net.server._endpoint.address[0] == "127.0.0.1"
        assert player.distance > 5 and runner.line.scene.round_trip > 0.055
        seen = watcher.visit.look(time.monotonic()).feet[runner.line.scene.slot]
        assert seen == approx(position_of(player.state), abs=25) and len(watcher.line.roster.entrants) == 2
        net.is_hosting = not net.server.close()
        net.run_until(lambda: watcher.ended)
        assert watcher.ended == HOST_ENDED


def test_a_fetched_package_is_kept_and_a_damaged_copy_is_fetched_again():
    version, fetched = pit_version(), []
    with Loopback() as net:
        for is_damaged in (False, False, True):
            if is_damaged:
                (cache_folder() / "fetched" / version.parcel.digest).write_bytes(version.package[:-1] + b"?")
            session = net.join()
            net.run_until(lambda session=session: session.visit.steps > 20)
            fetched.append(session.line.payload_bytes["control"] > version.parcel.size / 20)
    assert fetched == [True, False, True]


@pytest.mark.parametrize(
    ("change", "reason"), [({"secret": b"guess"}, "secret is wrong"), ({"fingerprint": bytes(32)}, "certificate")]
)
def test_a_wrong_invite_is_refused_with_the_reason(change, reason):
    with Loopback() as net:
        session = net.join(**change)
        net.run_until(lambda: session.ended and not net.server.hosting.peers)
        assert reason in session.ended and not net.server.game.arena.players
        assert not net.server.hosting.payload_bytes


@pytest.mark.parametrize(
    ("offence", "reason"),
    [
        (lambda link: link.send_datagrams([b"\xc1nonsense"]), "malformed"),
        (lambda link: link.send_message(bytes(100_000)), "too large"),
    ],
)
def test_a_bad_message_drops_only_its_sender(offence, reason):
    with Loopback() as net:
        rude, polite = net.join(), net.join()
        net.run_until(lambda: rude.visit.steps and polite.visit.steps)
        offence(rude.line.channel)
        net.run_until(lambda: rude.ended)
        assert reason in rude.ended and (len(net.server.game.arena.players), polite.ended) == (1, None)
