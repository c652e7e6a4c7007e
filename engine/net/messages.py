"""What host and client say to each other, as MessagePack. Every decoder raises ValueError for what is malformed."""

from typing import Annotated

import msgspec

from engine import limits
from engine.match.happenings import Happening, Word
from engine.match.setup import Setup
from engine.package.level import Place

PROTOCOL = 2
MOST_ORDERS = 64
"""In one datagram."""
MOST_WAITING = 256
MOST_SLOTS = 1024
DATAGRAM_BYTES = 1130
PIECE_BYTES = 1 << 17
GAP_MAP_BITS = 1024
LONGEST_NAME, LONGEST_NOTE = 24, 400

Count = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]
Slots = Annotated[int, msgspec.Meta(ge=0, le=MOST_SLOTS)]
Digest = Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{64}\Z")]
Name = Annotated[str, msgspec.Meta(max_length=LONGEST_NAME)]
Team = Annotated[int, msgspec.Meta(ge=0, le=2)]


class Message(msgspec.Struct, array_like=True, frozen=True, gc=False):
    pass


# On the reliable stream, from the client.


class Hello(Message, frozen=True, tag=0):
    """Later versions keep its first two fields, so that a mismatch can be named."""

    protocol: int
    secret: bytes
    name: Name = ""


class Want(Message, frozen=True, tag=1):
    digest: Digest


class Ready(Message, frozen=True, tag=2):
    stage: Count
    package_hash: Digest
    gameplay_fingerprint: Annotated[str, msgspec.Meta(max_length=64)]


class Buy(Message, frozen=True, tag=3):
    gear: Count


class Note(Message, frozen=True, tag=4):
    place: Place
    text: Annotated[str, msgspec.Meta(max_length=LONGEST_NOTE)]


# On the reliable stream, from the host.


class Parcel(Message, frozen=True):
    digest: Digest
    size: Annotated[int, msgspec.Meta(ge=1, le=limits.PACKAGE_BYTES)]


class Stage(Message, frozen=True, tag=10):
    """A version of the map. Scenes say which they belong to."""

    number: Count
    package: Parcel
    setup: Setup


class Sounds(Message, frozen=True, tag=11):
    bank: Parcel


class Piece(Message, frozen=True, tag=12):
    digest: Digest
    deflated: bytes


class Entrant(Message, frozen=True):
    slot: Annotated[int, msgspec.Meta(ge=0, lt=MOST_SLOTS)]
    occupant: Count
    name: Name
    team: Team
    score: Word
    kills: Count
    deaths: Count
    attacks: Count
    hits: Count
    round_trip: Count | None
    """Milliseconds. None for a bot."""


class Roster(Message, frozen=True, tag=13):
    entrants: Annotated[tuple[Entrant, ...], msgspec.Meta(max_length=MOST_SLOTS)] = ()
    goal: Count = 0
    bots_wait: bool = False


# In datagrams.


class Inputs(Message, frozen=True, tag=20):
    """The oldest orders that the host has not acknowledged, and a receipt for its records."""

    epoch: Count
    first: Count
    count: Annotated[int, msgspec.Meta(ge=0, le=MOST_ORDERS)]
    orders: bytes
    receipted: Count
    """Every record up to this has come."""
    gap_map: Annotated[bytes, msgspec.Meta(max_length=GAP_MAP_BITS // 8)]
    """A bit for each later one that has."""
    echo: Count
    """The step of the latest scene to have come."""
    echo_held: Count
    """Microseconds since it did."""


class Fragment(Message, frozen=True, tag=21):
    """Part of one encoded scene."""

    step: Count
    index: Annotated[int, msgspec.Meta(ge=0, le=63)]
    count: Annotated[int, msgspec.Meta(ge=1, le=64)]
    data: bytes


class Records(Message, frozen=True, tag=22):
    numbered: list[tuple[Count, Happening]]


class Cosmetics(Message, frozen=True, tag=23):
    happenings: list[Happening]


class _Greeting(Message, frozen=True, tag=0):
    protocol: int


encode = msgspec.msgpack.Encoder().encode
decode_greeting = msgspec.msgpack.Decoder(_Greeting).decode
decode_request = msgspec.msgpack.Decoder(Hello | Want | Ready | Buy | Note).decode
decode_inputs = msgspec.msgpack.Decoder(Inputs).decode
decode_notice = msgspec.msgpack.Decoder(Stage | Sounds | Piece | Roster).decode
decode_datagram = msgspec.msgpack.Decoder(Fragment | Records | Cosmetics).decode


def ticket_of(epoch: int, sequence: int) -> int:
    """With a match, an occupant and a life, it names one action."""
    return epoch % 2048 << 20 | sequence % (1 << 20)
