"""The client's side of the protocol. It is given a channel and the time, and does no I/O of its own."""

import hashlib
import zlib
from collections import Counter, deque
from itertools import islice

from engine.match.happenings import Happening
from engine.net.channel import Channel
from engine.net.fragments import Reassembly
from engine.net.journal import Receipts
from engine.net.messages import (
    MOST_ORDERS,
    MOST_WAITING,
    PIECE_BYTES,
    PROTOCOL,
    Cosmetics,
    Fragment,
    Hello,
    Inputs,
    Message,
    Parcel,
    Piece,
    Roster,
    Sounds,
    Stage,
    Want,
    decode_datagram,
    decode_notice,
    encode,
    ticket_of,
)
from engine.net.scenes import ORDERS, Scene, decode_scene

STEPS_PER_SEND = 2
_EASE_EVERY = 8
_ORDER_BYTES = 950
"""What a datagram holds beside the longest receipt."""


class Line:
    def __init__(self, channel: Channel, secret: bytes, name: str) -> None:
        self.channel, self.payload_bytes = channel, Counter[str]()
        self.stage: Stage | None = None
        self.bank: Parcel | None = None
        self.roster = Roster()
        self.scene: Scene | None = None
        self.scene_arrival = 0.0
        self.pending: deque[bytes] = deque()
        """The orders that the host has not run."""
        self.epoch = self.acknowledged = self._steps = 0
        self.downloads: dict[str, tuple[Parcel, bytearray]] = {}
        self.fetched: dict[str, bytes] = {}
        self._reassembly, self._receipts = Reassembly(), Receipts()
        self.tell(Hello(PROTOCOL, secret, name))

    def tell(self, message: Message) -> None:
        self.channel.send_message(encode(message))

    def fetch(self, parcel: Parcel) -> None:
        """It comes to `fetched`, once it matches its digest."""
        if parcel.digest not in self.downloads:
            self.downloads[parcel.digest] = parcel, bytearray()
            self.tell(Want(parcel.digest))

    def listen(self, now: float) -> tuple[list[Scene], list[Happening]]:
        """Each scene is newer than the last, and each record comes once."""
        scenes, happenings = list[Scene](), list[Happening]()
        try:
            for message in self.channel.take_messages():
                self.payload_bytes["control"] += len(message)
                self._note(decode_notice(message))
            for datagram in self.channel.take_datagrams():
                own = decode_datagram(datagram)
                self.payload_bytes["scenes" if isinstance(own, Fragment) else type(own).__name__.lower()] += len(
                    datagram
                )
                if isinstance(own, Fragment):
                    if data := self._reassembly.add(own):
                        scenes += filter(self._install, [decode_scene(data)])
                elif isinstance(own, Cosmetics):
                    happenings += own.happenings
                else:
                    happenings += [happening for number, happening in own.numbered if self._receipts.is_new(number)]
        except ValueError:
            self.channel.close("the host sent a malformed message")
        self.scene_arrival = now if scenes else self.scene_arrival
        return scenes, happenings

    def _note(self, notice: Stage | Sounds | Piece | Roster) -> None:
        match notice:
            case Roster():
                self.roster = notice
            case Piece() if notice.digest in self.downloads:
                self._add_piece(notice)
            case Stage() | Sounds():
                self.stage, self.bank = (notice, self.bank) if isinstance(notice, Stage) else (self.stage, notice.bank)
                wanted = self.stage and self.stage.package, self.bank
                self.downloads = {digest: own for digest, own in self.downloads.items() if own[0] in wanted}

    def _add_piece(self, piece: Piece) -> None:
        parcel, data = self.downloads[piece.digest]
        try:
            data += zlib.decompressobj().decompress(piece.deflated, PIECE_BYTES)
        except zlib.error as error:
            raise ValueError(error) from error
        if len(data) < parcel.size:
            return
        del self.downloads[piece.digest]
        if hashlib.sha256(data).hexdigest() == parcel.digest:
            self.fetched[parcel.digest] = bytes(data)
        else:
            self.channel.close("what the host sent does not match its hash")

    def _install(self, scene: Scene) -> bool:
        """A new epoch drops the orders of the old. A grant that is older than what is known is ignored."""
        if scene.epoch < self.epoch:
            return False
        if scene.epoch > self.epoch:
            self.epoch, self.acknowledged = scene.epoch, 0
            self.pending.clear()
        while self.acknowledged < scene.acknowledged and self.pending:
            self.acknowledged += 1
            self.pending.popleft()
        self.scene = scene
        return True

    def takes_step(self) -> bool:
        """Asked once a step. The player waits for a host that is not answering, and eases off for one that is behind.

        Otherwise, steps that the host lost to a stall would delay every later order by as many.
        """
        self._steps += 1
        is_easing = self.scene and self.scene.waiting and self._steps % _EASE_EVERY == 0
        return len(self.pending) < MOST_WAITING and not is_easing

    def submit(self, order: bytes) -> int:
        """Returns its ticket."""
        self.pending.append(order)
        return ticket_of(self.epoch, self.acknowledged + len(self.pending))

    def send(self, now: float) -> None:
        if not self.channel.has_room:
            return
        count, receipts = min(len(self.pending), MOST_ORDERS), self._receipts
        while len(orders := ORDERS.pack(b"".join(islice(self.pending, count)))) > _ORDER_BYTES:
            count //= 2
        echo = (
            (self.scene.moment.board.step, min(int((now - self.scene_arrival) * 1e6), 2**31 - 1))
            if self.scene
            else (0, 0)
        )
        datagram = encode(
            Inputs(self.epoch, self.acknowledged + 1, count, orders, receipts.receipted, receipts.gap_map, *echo)
        )
        self.payload_bytes["inputs"] += len(datagram)
        self.channel.send_datagrams([datagram])
