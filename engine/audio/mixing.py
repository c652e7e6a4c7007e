"""The audio callback. It is machine code that takes no lock, allocates nothing and never enters Python.

All that it uses is in one block of memory. Python adds orders to a ring there, and they are obeyed at the start of the
next block of frames.
"""

import math
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from engine.arrays import Array, Record
from engine.kernels import callback, helper, inline

BLOCK = 256
LATENCY = 64
"""The frames that the limiter looks ahead, by which everything is late."""
VOICES = 64
SLOTS = VOICES + 32
"""A voice that has been stolen keeps its slot while it fades."""
ORDERS = 1024
ONE = 1 << 32
"""A frame, in positions and steps."""
CEILING = 0.98
DUCKED_GAIN, DUCK_ATTACK, DUCK_RELEASE = 0.35, 2400, 19_200
STEAL_FRAMES = 240
DUCKED, CLEAR, SPEECH = range(3)
"""What a voice is to ducking."""
START, FADE, MOVE, LISTEN = range(4)

_LIMITER_RELEASE = LATENCY / 9600
_WIDEST_PAN = 0.85
_FULL_SCALE = np.float32(1 / 32768)
_FRACTION = np.float32(1 / (1 << 24))

_WHOLE = (
    "id",
    "address",
    "frames",
    "loop_start",
    "loop_end",
    "position",
    "step",
    "cue",
    "limit",
    "priority",
    "duck",
    "placed",
    "kind",
    "stops",
    "fade_frames",
)
_REAL = ("gain", "fade", "fade_to", "near", "far", "rolloff", "x", "y", "z", "yaw", "left", "right")
VOICE = np.dtype([*((name, "<i8") for name in _WHOLE), *((name, "<f8") for name in _REAL)])
"""An order is a VOICE too. A slot whose id is 0 is free."""
DESK = np.dtype(
    [
        *((name, "<i8") for name in ("written", "obeyed", "blocks", "unread")),
        *((name, "<f8") for name in ("x", "y", "z", "yaw", "duck", "limit")),
    ]
)
_ROW = BLOCK + LATENCY
_SOURCE, _DUCKED_LEFT, _DUCKED_RIGHT, _CLEAR_LEFT, _CLEAR_RIGHT, _LATE_LEFT, _LATE_RIGHT, _OUT_LEFT, _OUT_RIGHT = range(
    9
)
_PAIRS = _OUT_RIGHT + 1
_ROWS = _PAIRS + 1
VOICES_AT = DESK.itemsize
ORDERS_AT = VOICES_AT + SLOTS * VOICE.itemsize
_ROWS_AT = ORDERS_AT + ORDERS * VOICE.itemsize
MEMORY_BYTES = _ROWS_AT + _ROWS * _ROW * 4
PREFIX = 64
"""The address of the memory is kept this many bytes before the device that the callback is given."""


@intrinsic  # type: ignore[untyped-decorator]
def _view(context: Any, address: Any, shape: Any, kind: Any) -> Any:
    """An array of memory that Python owns. numba's own `carray` needs its allocator to be linked in."""
    array_type = types.Array(kind.dtype, len(shape), "C")

    def generate(target: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = target.make_array(array_type)(target, builder)
        size = target.get_constant(types.intp, target.get_abi_sizeof(target.get_data_type(kind.dtype)))
        sides = cgutils.unpack_tuple(builder, arguments[1])
        strides = [*(builder.mul(side, size) for side in sides[1:]), size]
        data = builder.inttoptr(arguments[0], array.data.type)
        target.populate_array(array, data=data, shape=sides, strides=strides, itemsize=size, meminfo=None)
        return array._getvalue()

    return array_type(types.int64, types.UniTuple(types.int64, len(shape)), kind), generate


@intrinsic  # type: ignore[untyped-decorator]
def _pair_at(context: Any, address: Any) -> Any:
    """A frame and the next, in one load."""

    def generate(target: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(builder.inttoptr(arguments[0], target.get_value_type(types.int32).as_pointer()), align=2)

    return types.int32(types.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def _fence(context: Any) -> Any:
    def generate(target: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.fence("seq_cst")
        return target.get_dummy_value()

    return types.none(), generate


def distance_gain(distance: float, near: float, far: float, rolloff: float) -> float:
    if distance <= near or distance >= far:
        return 1.0 if distance <= near else 0.0
    floor = math.pow(near / far, rolloff)
    return (math.pow(near / distance, rolloff) - floor) / (1 - floor)


_distance_gain = inline(distance_gain)


@helper
def _ear_gains(voice: Record, desk: Record) -> tuple[float, float]:
    """Equal power, with 1 in each ear straight ahead."""
    if not voice.placed:
        return voice.gain, voice.gain
    x, y, z = voice.x - desk.x, voice.y - desk.y, voice.z - desk.z
    distance = math.sqrt(x * x + y * y + z * z)
    pan = _WIDEST_PAN * (x * math.cos(desk.yaw) - z * math.sin(desk.yaw)) / max(distance, 1.0)
    gain = voice.gain * _distance_gain(distance, voice.near, voice.far, voice.rolloff)
    return gain * math.sqrt(1 - pan), gain * math.sqrt(1 + pan)


@inline
def _steal(voice: Record) -> None:
    voice.stops, voice.fade_to, voice.fade_frames = 1, 0.0, STEAL_FRAMES
    if voice.kind == START:  # Nothing of it has been heard.
        voice.id = 0


@helper
def _start(order: Record, voices: Array, desk: Record) -> None:
    """The oldest of its cue makes way if the cue is full, or else the oldest of the least important."""
    playing, alike, oldest, weakest = 0, 0, -1, -1
    for slot in range(SLOTS):
        voice = voices[slot]
        if voice.id and not voice.stops:
            playing += 1
            if voice.cue == order.cue:
                alike += 1
                oldest = slot if oldest < 0 or voice.id < voices[oldest].id else oldest
            if weakest < 0 or (voice.priority, voice.id) < (voices[weakest].priority, voices[weakest].id):
                weakest = slot
    if alike >= order.limit:
        _steal(voices[oldest])
    elif playing >= VOICES:
        if voices[weakest].priority > order.priority:
            return
        _steal(voices[weakest])
    free, least = 0, 2.0
    for slot in range(SLOTS):
        left = -1.0 if not voices[slot].id else voices[slot].fade if voices[slot].stops else 2.0
        if left < least:
            free, least = slot, left
    voices[free] = order
    voices[free].left, voices[free].right = _ear_gains(order, desk)


@helper
def _obey(order: Record, voices: Array, desk: Record) -> None:
    if order.kind == START:
        _start(order, voices, desk)
    elif order.kind == LISTEN:
        desk.x, desk.y, desk.z, desk.yaw = order.x, order.y, order.z, order.yaw
    else:
        for voice in voices:
            if voice.id and (voice.id == order.id or order.id == 0):
                if order.kind == MOVE:
                    voice.x, voice.y, voice.z = order.x, order.y, order.z
                elif not voice.stops or (order.stops and order.fade_frames < voice.fade_frames):
                    voice.fade_to, voice.fade_frames, voice.stops = order.fade_to, order.fade_frames, order.stops


@helper
def _read(voice: Record, source: Array, pairs: Array) -> bool:
    """A block of the voice's clip, interpolated, and whether the clip has ended."""
    clip = _view(voice.address, (voice.frames,), np.int16)
    end, position, step, done = voice.loop_end or voice.frames, voice.position, voice.step, 0
    while done < BLOCK:
        if position >= end * ONE:
            if not voice.loop_end:
                source[done:BLOCK] = 0
                return True
            position -= (end - voice.loop_start) * ONE
            continue
        run = min(BLOCK - done, ((end - 1) * ONE - position + step - 1) // step)
        if run <= 0:  # The last frame leads to the loop's start, or to silence.
            here, following = np.float32(clip[end - 1]), np.float32(clip[voice.loop_start] if voice.loop_end else 0)
            source[done], run = here + (following - here) * np.float32(position >> 8 & 0xFFFFFF) * _FRACTION, 1
        elif step == ONE and position & (ONE - 1) == 0:
            straight, into = clip[position >> 32 :], source[done:]
            for index in range(run):
                into[index] = straight[index]
        else:
            into = source[done:]  # The fetching is kept apart, so that the arithmetic is done many frames at a time.
            for index in range(run):
                pairs[index] = _pair_at(voice.address + 2 * ((position + index * step) >> 32))
            for index in range(run):
                here, following = np.float32(np.int16(pairs[index])), np.float32(np.int16(pairs[index] >> 16))
                share = np.float32(np.int32(np.uint32(position + index * step) >> 8)) * _FRACTION
                into[index] = here + (following - here) * share
        position, done = position + run * step, done + run
    voice.position = position
    return False


@inline
def _faded(fade: float) -> float:
    """A quarter of a sine, so that a crossfade keeps its power."""
    return 1.0 if fade == 1 else math.sin(fade * math.pi / 2)


@helper
def _add(voice: Record, desk: Record, rows: Array) -> None:
    source = rows[_SOURCE]
    ended, level = _read(voice, source, _view(rows[_PAIRS].ctypes.data, (BLOCK,), np.int32)), _faded(voice.fade)
    if voice.fade_frames > 0:
        count, rise = min(voice.fade_frames, BLOCK), (voice.fade_to - voice.fade) / voice.fade_frames
        for index in range(BLOCK):
            source[index] *= _faded(voice.fade + rise * min(index, count))
        voice.fade_frames -= count
        voice.fade, level = voice.fade + rise * count if voice.fade_frames else voice.fade_to, 1.0
    left, right = _ear_gains(voice, desk)
    row = _DUCKED_LEFT if voice.duck == DUCKED else _CLEAR_LEFT
    for into, start, end in ((rows[row], voice.left, left), (rows[row + 1], voice.right, right)):
        gain, slope = np.float32(start * level) * _FULL_SCALE, np.float32((end - start) * level / BLOCK) * _FULL_SCALE
        for index in range(BLOCK):
            into[index] += source[index] * (gain + slope * np.float32(np.int32(index)))
    voice.left, voice.right, voice.kind = left, right, MOVE
    if ended or (voice.stops and voice.fade_frames <= 0):
        voice.id = 0


@helper
def _duck(desk: Record, speaking: bool, rows: Array) -> None:
    depth, rise = desk.duck, 1 / DUCK_ATTACK if speaking else -1 / DUCK_RELEASE
    for index in range(BLOCK):
        gain = np.float32(1 - (1 - DUCKED_GAIN) * depth)
        rows[_LATE_LEFT, LATENCY + index] = rows[_CLEAR_LEFT, index] + rows[_DUCKED_LEFT, index] * gain
        rows[_LATE_RIGHT, LATENCY + index] = rows[_CLEAR_RIGHT, index] + rows[_DUCKED_RIGHT, index] * gain
        depth = min(max(depth + rise, 0.0), 1.0)
    desk.duck = depth


@helper
def _limit(desk: Record, rows: Array) -> None:
    """The gain reaches what each stretch needs by its start, so nothing passes the ceiling and nothing is clipped."""
    for first in range(0, BLOCK, LATENCY):
        peak = np.float32(CEILING)
        for index in range(first, first + 2 * LATENCY):
            peak = max(peak, abs(rows[_LATE_LEFT, index]), abs(rows[_LATE_RIGHT, index]))
        start, end = 1 - desk.limit, min(1 - desk.limit + _LIMITER_RELEASE, np.float32(CEILING) / peak)
        for index in range(LATENCY):
            gain = np.float32(start + (end - start) * index / LATENCY)
            rows[_OUT_LEFT, first + index] = rows[_LATE_LEFT, first + index] * gain
            rows[_OUT_RIGHT, first + index] = rows[_LATE_RIGHT, first + index] * gain
        desk.limit = 1 - end
    for row in (_LATE_LEFT, _LATE_RIGHT):
        for index in range(LATENCY):
            rows[row, index] = rows[row, BLOCK + index]


@helper
def _mix_block(desk: Record, voices: Array, orders: Array, rows: Array) -> None:
    written = desk.written
    _fence()
    for number in range(desk.obeyed, written):
        _obey(orders[number % ORDERS], voices, desk)
    _fence()
    desk.obeyed, speaking = written, False
    for row in range(_DUCKED_LEFT, _CLEAR_RIGHT + 1):
        for index in range(BLOCK):
            rows[row, index] = 0
    for voice in voices:
        if voice.id:
            speaking |= voice.duck == SPEECH and not voice.stops
            _add(voice, desk, rows)
    _duck(desk, speaking, rows)
    _limit(desk, rows)
    desk.blocks += 1


def _fill(device: int, output: int, unused: int, frames: int) -> None:
    """miniaudio's data callback. The output is interleaved stereo floats."""
    memory = _view(device - PREFIX, (1,), np.int64)[0]
    desk, out = _view(memory, (1,), DESK)[0], _view(output, (np.int64(frames), 2), np.float32)
    voices, orders = (
        _view(memory + VOICES_AT, (SLOTS,), VOICE),
        _view(memory + ORDERS_AT, (ORDERS,), VOICE),
    )
    rows = _view(memory + _ROWS_AT, (_ROWS, _ROW), np.float32)
    for index in range(frames):
        if desk.unread == 0:
            _mix_block(desk, voices, orders, rows)
            desk.unread = BLOCK
        out[index, 0], out[index, 1] = rows[_OUT_LEFT, BLOCK - desk.unread], rows[_OUT_RIGHT, BLOCK - desk.unread]
        desk.unread -= 1


def compiled_callback() -> Any:
    return callback(_fill, "void(int64, int64, int64, uint32)")
