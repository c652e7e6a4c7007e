"""The host's side of one connection. Every queue in it is bounded."""

import zlib
from collections import Counter, deque

import msgspec

from engine.errors import StudioError
from engine.host.orders import OrderQueue
from engine.match.arena import Player
from engine.net.channel import Channel
from engine.net.journal import MOST_RECORDS, Journal
from engine.net.messages import PIECE_BYTES, Cosmetics, Message, Piece, encode

_MOST_COSMETICS = 20
_MOST_BACKLOG = 4 << 20
_SMOOTHING = 0.1


class Allowance:
    """So many a second, of which `burst` may be saved up."""

    def __init__(self, rate: float, burst: float, now: float) -> None:
        self._rate, self._burst, self._left, self._time = rate, burst, burst, now

    def spend(self, count: int, now: float) -> None:
        self._left, self._time = min(self._left + (now - self._time) * self._rate, self._burst) - count, now
        if self._left < 0:
            raise StudioError("messages came too often")


class Peer:
    def __init__(self, channel: Channel, now: float, payload_bytes: Counter[str]) -> None:
        self.channel, self.since, self._payload_bytes = channel, now, payload_bytes
        self.name: str | None = None
        """Set once it has shown the secret."""
        self.player: Player | None = None
        self.stage, self.round_trip = -1, 0.0
        self.orders, self.journal = OrderQueue(), Journal()
        self.scene: list[bytes] = []
        self.cosmetics: deque[msgspec.Raw] = deque(maxlen=_MOST_COSMETICS)
        self.has_urgent = False
        self.downloads: dict[str, memoryview] = {}
        self.messages, self.datagrams = Allowance(10, 30, now), Allowance(300, 1500, now)

    def tell(self, message: Message | bytes) -> None:
        data = message if isinstance(message, bytes) else encode(message)
        self._payload_bytes["control"] += len(data)
        self.channel.send_message(data)

    def measure(self, round_trip: float) -> None:
        self.round_trip += (min(max(round_trip, 0.0), 5.0) - self.round_trip) * (_SMOOTHING if self.round_trip else 1)

    def feed_download(self) -> None:
        if self.downloads and self.channel.backlog < PIECE_BYTES:
            digest, left = next(iter(self.downloads.items()))
            self.tell(Piece(digest, zlib.compress(left[:PIECE_BYTES], 1)))
            self.downloads[digest] = left[PIECE_BYTES:]
            if len(left) <= PIECE_BYTES:
                del self.downloads[digest]

    def send(self, now: float) -> None:
        """Urgent results, the scene, durable records and cosmetics each get one turn, if the link has room."""
        if len(self.journal) > MOST_RECORDS or self.channel.backlog > _MOST_BACKLOG:
            self.channel.close("the connection could not keep up with the match")
        if not self.channel.has_room:
            return
        turns = {
            "results": [self.journal.datagram(now, self.round_trip, is_urgent=True)],
            "scenes": self.scene,
            "records": [self.journal.datagram(now, self.round_trip, is_urgent=False)],
            "cosmetics": [encode(Cosmetics(list(self.cosmetics))) if self.cosmetics else None],  # type: ignore[arg-type]
        }
        datagrams = []
        for kind, own in turns.items():
            for datagram in own:  # type: ignore[attr-defined]
                if datagram:
                    self._payload_bytes[kind] += len(datagram)
                    datagrams.append(datagram)
        self.scene, self.has_urgent = [], False
        self.cosmetics.clear()
        self.channel.send_datagrams(datagrams)
