"""The host's side of the protocol. It is given channels and the time, and does no I/O of its own."""

import hashlib
import hmac
import itertools
import math
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from engine.errors import StudioError
from engine.host.audiences import Audiences
from engine.host.game import Game
from engine.host.peer import Peer
from engine.movement.profile import STEPS_PER_SECOND
from engine.net.channel import Channel
from engine.net.fragments import fragments_of
from engine.net.messages import (
    LONGEST_NAME,
    PROTOCOL,
    Buy,
    Hello,
    Note,
    Parcel,
    Ready,
    Sounds,
    Stage,
    Want,
    decode_greeting,
    decode_inputs,
    decode_request,
    encode,
)
from engine.net.scenes import encode_moment, encode_scene, own_rows
from engine.package.level import Level

STEPS_PER_SCENE = 2
GREETING_SECONDS = 5.0
_SWAP_SECONDS = 5.0
"""How long a new version of the map waits for players to load it. Slower ones stand still until they have."""
_SCENES_TIMED = 256


class Version(NamedTuple):
    level: Level
    package: bytes
    parcel: Parcel


def parcel_of(data: bytes) -> Parcel:
    return Parcel(hashlib.sha256(data).hexdigest(), len(data))


def _printable(text: str) -> str:
    return "".join(filter(str.isprintable, text)).strip()


class Hosting:
    def __init__(self, game: Game, version: Version, secret: bytes) -> None:
        self.game, self._secret = game, secret
        self.peers: list[Peer] = []
        self.payload_bytes, self._past_handoffs = Counter[str](), 0
        self.on_note: Callable[[str, Note], None] = lambda author, note: None
        self._version, self._swap_by = version, 0.0
        self._offered: Version | None = None
        self._stage = Stage(0, version.parcel, game.arena.setup)
        self._bank: tuple[Parcel, bytes] | None = None
        self._audiences, self._sent_at = Audiences(game.arena), dict[int, float]()
        self._published = 0
        self._listed: object = None

    @property
    def players(self) -> list[Peer]:
        return [peer for peer in self.peers if peer.player]

    @property
    def handoffs(self) -> int:
        return self._past_handoffs + sum(peer.orders.handoffs for peer in self.peers)

    def connect(self, channel: Channel, now: float) -> None:
        self.peers.append(Peer(channel, now, self.payload_bytes))

    def offer(self, version: Version, now: float) -> None:
        """The match goes on in this version once its players have it."""
        self._offered, self._swap_by = version, now + _SWAP_SECONDS
        self._stage = Stage(self._stage.number + 1, version.parcel, self._stage.setup)
        self._announce(self._stage)

    def offer_bank(self, bank: bytes) -> None:
        self._bank = parcel_of(bank), bank
        self._announce(Sounds(self._bank[0]))

    def _announce(self, message: Stage | Sounds) -> None:
        for peer in self.peers:
            if peer.name is not None:
                peer.tell(message)

    def listen(self, now: float) -> None:
        """Deals with all that has come. Whoever breaks the protocol is dropped, and nobody else."""
        for peer in list(self.peers):
            try:
                self._listen_to(peer, now)
            except StudioError as refusal:
                peer.channel.close(str(refusal))
            except ValueError:
                peer.channel.close("a message was malformed")
            if peer.channel.closed is not None:
                self.peers.remove(peer)
                if peer.player:
                    self._past_handoffs += peer.orders.handoffs
                    self.game.match.leave(peer.player)
                    self._listed = None
        if self._offered and (now >= self._swap_by or all(own.stage == self._stage.number for own in self.players)):
            self._version, self._offered = self._offered, None
            self.game.swap(self._version.level, self._version.package, self._stage.number)

    def _listen_to(self, peer: Peer, now: float) -> None:
        if messages := peer.channel.take_messages():
            peer.messages.spend(len(messages), now)
        for message in messages:
            self._greet(peer, message) if peer.name is None else self._answer(peer, decode_request(message))
        if peer.name is None and now > peer.since + GREETING_SECONDS:
            raise StudioError("no invite was shown")
        if datagrams := peer.channel.take_datagrams():
            peer.datagrams.spend(len(datagrams), now)
        for datagram in datagrams:
            inputs = decode_inputs(datagram)
            self.payload_bytes["inputs"] += len(datagram)
            if peer.player:
                peer.orders.offer(inputs)
                peer.journal.take_receipt(inputs.receipted, inputs.gap_map)
                if inputs.echo in self._sent_at:
                    peer.measure(now - self._sent_at[inputs.echo] - inputs.echo_held / 1e6)
        peer.feed_download()

    def _greet(self, peer: Peer, message: bytes) -> None:
        if (theirs := decode_greeting(message).protocol) != PROTOCOL:
            raise StudioError(f"the protocol version differs: the host's is {PROTOCOL}, and this client's is {theirs}")
        if not (
            isinstance(hello := decode_request(message), Hello) and hmac.compare_digest(hello.secret, self._secret)
        ):
            raise StudioError("the invite's secret is wrong")
        self.game.match.require_room(sum(own.name is not None and not own.player for own in self.peers))
        name = _printable(hello.name) or "Guest"
        taken = {own.name for own in self.peers} | {own.name for own in self.game.arena.players.values()}
        numbered = (f"{name[: LONGEST_NAME - 4]} {number}" for number in itertools.count(2))
        peer.name = next(own for own in itertools.chain([name], numbered) if own not in taken)
        peer.tell(self._stage)
        if self._bank:
            peer.tell(Sounds(self._bank[0]))

    def _answer(self, peer: Peer, request: Hello | Want | Ready | Buy | Note) -> None:
        latest = self._offered or self._version
        match request:
            case Want():
                held = {own.digest: data for own, data in filter(None, [(latest.parcel, latest.package), self._bank])}
                peer.downloads = {digest: left for digest, left in peer.downloads.items() if digest in held}
                if request.digest in held:
                    peer.downloads.setdefault(request.digest, memoryview(held[request.digest]))
            case Ready() if request.stage == self._stage.number:
                if request.package_hash != latest.parcel.digest:
                    raise StudioError("the package hash differs from the host's")
                if request.gameplay_fingerprint != latest.level.gameplay_fingerprint:
                    raise StudioError("the gameplay fingerprint differs from the host's")
                peer.stage, peer.player = request.stage, peer.player or self.game.match.join(peer.name or "")
                self._listed = None
            case Buy() if peer.player:
                self.game.match.buy(peer.player, request.gear)
            case Note() if peer.player:
                self.on_note(peer.player.name, Note(request.place, _printable(request.text)))
            case Hello():
                raise ValueError("a second greeting")

    def step(self) -> None:
        slots, orders, players = [], [], self.players
        for peer in players:
            assert peer.player
            taken = peer.orders.take()
            slots += [peer.player.slot] * len(taken)
            orders += taken
        if happenings := self.game.step(slots, b"".join(orders)):
            self._audiences.tell(happenings, players)

    def send(self, now: float) -> None:
        """After the steps that were due: a scene if one is, and any urgent results."""
        game, step, players = self.game, self.game.arena.step, self.players
        if (occasion := (step // STEPS_PER_SECOND, game.arena.phase, game.bots.are_waiting)) != self._listed:
            game.round_trips = {own.player.occupant: math.ceil(own.round_trip * 1000) for own in players if own.player}
            self._listed, roster = occasion, encode(game.roster())
            for peer in players:
                peer.tell(roster)
        if is_due := step // STEPS_PER_SCENE > self._published:
            self._published, self._sent_at[step] = step // STEPS_PER_SCENE, now
            if len(self._sent_at) > _SCENES_TIMED:
                del self._sent_at[next(iter(self._sent_at))]
            moment, rows = encode_moment(game.match, game.stage), own_rows(game.match)
        for peer in players:
            if is_due and peer.player:
                slot, orders = peer.player.slot, (peer.orders.epoch, peer.orders.acknowledged, len(peer.orders))
                scene = encode_scene(moment, slot, rows[slot], orders, peer.round_trip, now)
                peer.scene = fragments_of(step, scene)
            if is_due or peer.has_urgent:
                peer.send(now)
