"""Runs a match at 128 Hz for the clients of one endpoint, and publishes scenes at 64 Hz."""

import hmac
import secrets
import time
from collections import deque

import numpy as np

from engine.errors import StudioError
from engine.match.match import Match
from engine.net.certificate import new_identity
from engine.net.clock import StepClock
from engine.net.fragments import fragments_of
from engine.net.messages import PROTOCOL, Other, decode_hello, decode_inputs, scene_for
from engine.net.quic import Endpoint, Invite, Link
from engine.package.level import Level

_STEPS_PER_SCENE = 2


class Server:
    def __init__(self, level: Level, package_hash: str) -> None:
        identity = new_identity()
        self._endpoint, self._clock = Endpoint(identity), StepClock()
        self.invite = Invite(self._endpoint.address, identity.pem, secrets.token_bytes(16))
        self._build = {
            "protocol": PROTOCOL,
            "gameplay_fingerprint": level.gameplay_fingerprint,
            "package_hash": package_hash,
        }
        self.match = Match(level)
        self._slots: dict[Link, int] = {}
        self._step_seconds: deque[float] = deque(maxlen=1 << 16)
        self._published = 0
        self.deserted = False
        """Whether players came, and all have left."""

    def serve(self) -> None:
        """Waits for a packet or for the next step, and deals with what is due."""
        self._endpoint.wait(self._clock.next_step)
        for link in list(self._endpoint.links.values()):
            try:
                self._listen_to(link)
            except StudioError as refusal:
                link.close(str(refusal))
            except ValueError:
                link.close("a message was malformed")
        for link in [link for link in self._slots if link.closed is not None]:
            del self.match.players[self._slots.pop(link)]
            self.deserted = not self._slots
        for remaining in reversed(range(self._clock.due() * bool(self._slots))):
            start = time.perf_counter()
            self.match.step()
            if not remaining and self.match.steps // _STEPS_PER_SCENE > self._published:
                self._publish()
            self._step_seconds.append(time.perf_counter() - start)

    def _listen_to(self, link: Link) -> None:
        if link not in self._slots and link.greeting is not None and link.closed is None:
            hello = decode_hello(link.greeting)
            if not hmac.compare_digest(hello.secret, self.invite.secret):
                raise StudioError("the invitation's secret is wrong")
            for name, ours in self._build.items():
                if getattr(hello, name) != ours:
                    raise StudioError(f"the {name.replace('_', ' ')} differs from the host's")
            self._slots[link] = self.match.join()
        for datagram in link.take_datagrams():
            if link in self._slots:
                inputs = decode_inputs(datagram)
                self.match.players[self._slots[link]].offer(inputs.first, list(inputs.commands))

    def _publish(self) -> None:
        self._published, players = self.match.steps // _STEPS_PER_SCENE, self.match.players
        living = [
            Other(
                slot, tuple(player.state["position"][0].tolist()), player.aim[0], int(player.state["jumps_in_space"][0])
            )
            for slot, player in players.items()
            if not player.dead_for
        ]
        for link, slot in self._slots.items():
            others = [other for other in living if other.slot != slot]
            link.send_latest(
                fragments_of(scene_for(self.match.steps, players[slot].acknowledged, players[slot].state, others))
            )

    def close(self) -> dict[str, object]:
        """Ends the match, and reports on it."""
        self._endpoint.close("the host ended the match")
        median, slow = (np.percentile(self._step_seconds or [0], [50, 99]) * 1000).round(4).tolist()
        return {"steps": self.match.steps, "step_ms": {"p50": median, "p99": slow}}
