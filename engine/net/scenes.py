"""A scene depends on no earlier one. Its moment is what everybody is shown, and what is recorded."""

from typing import Annotated, NamedTuple

import msgspec
import numpy as np

from engine.arrays import Array
from engine.match.arena import MATCH_OVER
from engine.match.happenings import Word
from engine.match.match import Match
from engine.match.setup import BLUE, RED, WEAPONS
from engine.match.tables import ALL_BUTTONS, ARMS, AURA, BODY, OBJECTIVE, ORDER, SHARES, SUPPLIED, VITALS, words_of
from engine.movement.state import FULL_TILT, STATE, TURN
from engine.net.messages import MOST_SLOTS, Count, Message, Slots, encode
from engine.net.packing import Packer

_TILT, _ANGLE, _STEP, _TEAM = (-FULL_TILT, FULL_TILT), (-TURN, TURN), (0, 2**31 - 1), (0, BLUE)
ORDERS = Packer(
    ORDER,
    as_changes=True,
    forward=_TILT,
    right=_TILT,
    yaw=_ANGLE,
    pitch=_ANGLE,
    buttons=(0, ALL_BUTTONS),
    seen=_STEP,
    span=(0, 2**16),
    share=(0, SHARES),
    ticket=_STEP,
)
_OWN = np.dtype(STATE.descr + [(f"arms_{name}", "<i4") for name in ARMS.names or ()] + VITALS.descr)
_OWNS = Packer(_OWN, arms_weapon=(0, WEAPONS - 1), team=_TEAM)
_BODIES = Packer(BODY, looks=(0, 2 * AURA - 1))
_OBJECTIVES = Packer(
    OBJECTIVE, state=(0, SUPPLIED), owner=_TEAM, claimant=_TEAM, progress=(0, 100), carrier=(0, MOST_SLOTS)
)


class Board(Message, frozen=True):
    step: Count
    stage: Count
    phase: Annotated[int, msgspec.Meta(ge=0, le=MATCH_OVER)]
    ends_at: Count
    winner: Count
    scores: tuple[Word, Word]
    """Red's and blue's."""
    gauges: tuple[Word, Word]


class _PackedMoment(Message, frozen=True):
    board: Board
    slots: Slots
    bodies: bytes
    objective_count: Slots
    objectives: bytes


class _PackedScene(Message, frozen=True):
    moment: bytes
    slot: Slots
    own: bytes
    epoch: Count
    acknowledged: Count
    waiting: Count
    round_trip: Count
    sent: Annotated[int, msgspec.Meta(ge=0)]


class Moment(NamedTuple):
    board: Board
    bodies: Array
    objectives: Array


class Scene(NamedTuple):
    moment: Moment
    slot: int
    state: Array
    arms: Array
    vitals: Array
    epoch: int
    acknowledged: int
    waiting: int
    """Orders that have come before their turn."""
    round_trip: float
    sent: float
    """On the host's clock."""


_decode_moment = msgspec.msgpack.Decoder(_PackedMoment).decode
_decode_scene = msgspec.msgpack.Decoder(_PackedScene).decode


def encode_moment(match: Match, stage: int) -> bytes:
    arena, mode, rows = match.arena, match.mode, match.arena.objectives.rows
    board = Board(
        arena.step, stage, arena.phase, mode.ends_at, match.winner, (mode.scores[RED], mode.scores[BLUE]), mode.gauges
    )
    return encode(
        _PackedMoment(board, len(arena.vitals), _BODIES.pack(arena.bodies), len(rows), _OBJECTIVES.pack(rows))
    )


def decode_moment(data: bytes) -> Moment:
    own = _decode_moment(data)
    return Moment(
        own.board, _BODIES.unpack(own.bodies, own.slots), _OBJECTIVES.unpack(own.objectives, own.objective_count)
    )


def own_rows(match: Match) -> list[bytes]:
    """For each slot, what only its occupant is told."""
    tables = match.arena.states, match.arena.arms, match.arena.vitals
    data = np.hstack([words_of(table) for table in tables]).tobytes()
    return [data[start : start + _OWN.itemsize] for start in range(0, len(data), _OWN.itemsize)]


def encode_scene(
    moment: bytes, slot: int, own: bytes, orders: tuple[int, int, int], round_trip: float, now: float
) -> bytes:
    """`orders` is the epoch, and how many have been run and are waiting."""
    return encode(_PackedScene(moment, slot, _OWNS.pack(own), *orders, int(round_trip * 1e6), int(now * 1e6)))


def decode_scene(data: bytes) -> Scene:
    scene = _decode_scene(data)
    own, moment = _OWNS.unpack(scene.own, 1), decode_moment(scene.moment)
    if scene.slot >= len(moment.bodies):
        raise ValueError("a scene has no place for its own player")
    starts = (STATE, 0), (ARMS, STATE.itemsize), (VITALS, STATE.itemsize + ARMS.itemsize)
    state, arms, vitals = (np.ndarray(1, dtype, own.data, start) for dtype, start in starts)
    return Scene(
        moment,
        scene.slot,
        state,
        arms,
        vitals,
        scene.epoch,
        scene.acknowledged,
        scene.waiting,
        scene.round_trip / 1e6,
        scene.sent / 1e6,
    )
