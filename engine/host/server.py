"""Hosts a match over QUIC, at 128 Hz while anybody is playing, and asleep while nobody is."""

import math
import queue
import secrets
import time
from collections import deque
from collections.abc import Callable
from typing import Any

from engine.host.game import Game
from engine.host.hosting import GREETING_SECONDS, Hosting, Version
from engine.host.options import HOST_ENDED, HostOptions, spread_of
from engine.net.certificate import fingerprint_of, new_identity
from engine.net.clock import StepClock
from engine.net.invites import LOOPBACK, SECRET_BYTES, Invite, outward_address
from engine.net.quic import Endpoint, Link
from engine.recording.recorder import Recorder

_STEPS_TIMED = 1 << 17


class Server:
    def __init__(self, version: Version, options: HostOptions) -> None:
        identity, secret = new_identity(), secrets.token_bytes(SECRET_BYTES)
        self.game = Game(version.level, options.setup, None, options.capacity)
        self.hosting, self._clock = Hosting(self.game, version, secret), StepClock()
        self._endpoint = Endpoint(identity, ("" if options.shares else LOOPBACK, options.port))
        address = (options.address or outward_address()) if options.shares else LOOPBACK
        self.invite = Invite(address, self._endpoint.address[1], fingerprint_of(identity.certificate), secret)
        if options.record:
            self.game.record(Recorder(options.record, options.setup), version.package)
        self._step_seconds: deque[float] = deque(maxlen=_STEPS_TIMED)
        """The rules, the bots and making the scenes. QUIC's own work is not in them."""
        self._began, self._measured = (time.process_time(), 0), dict[str, Any]()
        self._errands: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()

    def post(self, work: Callable[[], object]) -> None:
        """Has it done between two steps. Safe from any thread."""
        self._errands.put(work)
        self._endpoint.wake()

    def serve(self, until: float = math.inf) -> None:
        """Waits until something needs doing, and does it."""
        hosting, is_playing = self.hosting, bool(self.hosting.players)
        expiries = [peer.since + GREETING_SECONDS + 0.01 for peer in hosting.peers if peer.name is None]
        self._endpoint.wait(
            min(self._clock.next_step if is_playing else until, until, *expiries), listens=not is_playing
        )
        while not self._errands.empty():
            self._errands.get()()
        while self._endpoint.newcomers:
            hosting.connect(self._endpoint.newcomers.pop(0), time.monotonic())
        hosting.listen(time.monotonic())
        if not is_playing:
            self._clock = StepClock()
        for remaining in reversed(range(self._clock.due() * bool(players := hosting.players))):
            start = time.perf_counter()
            hosting.step()
            if not remaining:
                hosting.send(time.monotonic())
            self._step_seconds.append(time.perf_counter() - start)
        for peer in players:
            assert isinstance(peer.channel, Link)
            peer.channel.is_paced = True

    def begin_measuring(self) -> None:
        self._step_seconds.clear()
        self.hosting.payload_bytes.clear()
        self._endpoint.wire_bytes = dict.fromkeys(self._endpoint.wire_bytes, 0)
        self._began = time.process_time(), self.hosting.handoffs

    def end_measuring(self) -> None:
        self._measured = self._measured or {
            "step_ms": spread_of(self._step_seconds),
            "step_seconds": list(self._step_seconds),
            "cpu_seconds": round(time.process_time() - self._began[0], 3),
            "handoffs": self.hosting.handoffs - self._began[1],
            "payload_bytes": dict(self.hosting.payload_bytes),
            "wire_bytes": dict(self._endpoint.wire_bytes),
        }

    def close(self) -> dict[str, Any]:
        """Ends the match, and reports on it."""
        self.end_measuring()
        self._endpoint.close(HOST_ENDED)
        outcomes, failure = self.game.close()
        played = {"steps": self.game.arena.step, "kills": outcomes.kills, "captures": outcomes.captures}
        return played | self._measured | {"outcomes": outcomes, "recording_failure": failure}
