"""What host and client say to each other, as MessagePack, whose integers take as few bytes as they need."""

from typing import Annotated

import msgspec
import numpy as np

from engine.arrays import Array
from engine.movement.state import FULL_TILT, STATE, TURN

PROTOCOL = 1
MOST_COMMANDS = 64
"""In one datagram."""

_STATE_WORDS = STATE.itemsize // 4

Word = Annotated[int, msgspec.Meta(ge=-(2**31), lt=2**31)]
Count = Annotated[int, msgspec.Meta(ge=0, lt=2**53)]
Tilt = Annotated[int, msgspec.Meta(ge=-FULL_TILT, le=FULL_TILT)]
Angle = Annotated[int, msgspec.Meta(ge=-TURN, le=TURN)]
Command = tuple[Tilt, Tilt, Angle, Angle, Annotated[int, msgspec.Meta(ge=0, le=255)]]


class Message(msgspec.Struct, array_like=True, frozen=True):
    pass


class Hello(Message, frozen=True, tag=0):
    protocol: int
    secret: bytes
    package_hash: str
    gameplay_fingerprint: str


class Inputs(Message, frozen=True, tag=1):
    """Every command that the host has not acknowledged, the oldest first."""

    first: Count
    commands: Annotated[list[Command], msgspec.Meta(max_length=MOST_COMMANDS)]


class Fragment(Message, frozen=True, tag=2):
    """Part of one encoded scene."""

    step: Count
    index: Annotated[int, msgspec.Meta(ge=0, le=63)]
    count: Annotated[int, msgspec.Meta(ge=1, le=64)]
    data: bytes


class Other(Message, frozen=True):
    slot: int
    position: tuple[Word, Word, Word]
    yaw: Angle
    jumps_in_space: Word


class Scene(Message, frozen=True):
    """Stands alone: it depends on no earlier scene."""

    step: Count
    acknowledged: Count
    present: Annotated[int, msgspec.Meta(ge=0, lt=2**_STATE_WORDS)]
    """A bit for each word of the player's own state that is not zero."""
    words: list[Word]
    others: list[Other]

    def own_state(self) -> Array:
        words = np.zeros(_STATE_WORDS, "<i4")
        words[(self.present >> np.arange(_STATE_WORDS) & 1).astype(bool)] = self.words
        return words.view(STATE)


def scene_for(step: int, acknowledged: int, state: Array, others: list[Other]) -> Scene:
    words = state.view("<i4").tolist()
    return Scene(
        step, acknowledged, sum(1 << bit for bit, word in enumerate(words) if word), list(filter(None, words)), others
    )


encode = msgspec.msgpack.Encoder().encode
decode_hello = msgspec.msgpack.Decoder(Hello).decode
decode_inputs = msgspec.msgpack.Decoder(Inputs).decode
