"""What a WAV file says besides its samples."""

import struct
from typing import NamedTuple

_MOST_CHUNKS = 1000
_PCM, _FLOAT, _EXTENSIBLE = 1, 3, 0xFFFE
_BLOCK_CODECS = (0x02, 0x11, 0x31)
"""ADPCM and GSM, whose last block is padded."""


class WaveFacts(NamedTuple):
    frames: int | None = None
    loop: tuple[int, int | None] | None = None
    """In the file's own frames, half-open."""
    big_endian: tuple[str, int, int, bytes] | None = None
    """For RIFX: the name of its raw format, its rate, its channels and its samples."""


def _chunks(data: bytes, first: int, order: str) -> dict[bytes, memoryview]:
    found: dict[bytes, memoryview] = {}
    for _ in range(_MOST_CHUNKS):
        if first + 8 > len(data):
            break
        name, size = struct.unpack_from(f"{order}4sI", data, first)
        body = memoryview(data)[first + 8 : first + 8 + size]
        found.setdefault(bytes(body[:4]) if name == b"LIST" else name, body)
        first += 8 + size
        first += size % 2 and data[first : first + 1] == b"\0"  # Some writers leave out the padding.
    return found


def _loop(chunks: dict[bytes, memoryview], order: str) -> tuple[int, int | None] | None:
    """A sampler's loop, or else as Quake has it: from the first cue point, for its region or to the next or the end."""
    sampler, cues = chunks.get(b"smpl", b""), chunks.get(b"cue ", b"")
    if len(sampler) >= 60 and struct.unpack_from(f"{order}I", sampler, 28)[0]:
        first, last = struct.unpack_from(f"{order}II", sampler, 44)
        return first, last + 1
    points = sorted(struct.unpack_from(f"{order}I", cues, place + 20)[0] for place in range(4, len(cues) - 23, 24))
    region = _chunks(bytes(chunks.get(b"adtl", b"")), 4, order).get(b"ltxt", b"")
    if points and len(region) >= 8 and (length := struct.unpack_from(f"{order}I", region, 4)[0]):
        return points[0], points[0] + length
    return (points[0], points[1] if len(points) == 2 else None) if points else None


def wave_facts(data: bytes) -> WaveFacts:
    """Empty for any other kind of file."""
    order = ">" if data.startswith(b"RIFX") else "<"
    chunks = _chunks(data, 12, order) if data[8:12] == b"WAVE" else {}
    if len(form := chunks.get(b"fmt ", b"")) < 16:
        return WaveFacts()
    codec, channels, rate, _, _, bits = struct.unpack_from(f"{order}HHIIHH", form)
    counted = codec in _BLOCK_CODECS and len(chunks.get(b"fact", b"")) >= 4
    frames, raw = struct.unpack_from(f"{order}I", chunks[b"fact"])[0] if counted else None, None
    if order == ">":
        codec = max(form[24:28]) if codec == _EXTENSIBLE and len(form) >= 28 else codec
        name = {_PCM: "u8" if bits == 8 else f"s{bits}be", _FLOAT: f"f{bits}be"}.get(codec, "")
        raw = name, rate, channels, bytes(chunks.get(b"data", b""))
    return WaveFacts(frames or None, _loop(chunks, order), raw)


def with_loop(wave: bytes, rate: int, loop: tuple[int, int]) -> bytes:
    body = wave[8:] + struct.pack(
        "<4s16I", b"smpl", 60, 0, 0, round(1e9 / rate), 60, 0, 0, 0, 1, 0, 0, 0, loop[0], loop[1] - 1, 0, 0
    )
    return b"RIFF" + struct.pack("<I", len(body)) + body
