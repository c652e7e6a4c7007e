"""Sound banks: mono 16-bit PCM at 48 kHz, and how each cue plays it. They come from strangers, and are checked."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec

from engine import limits
from engine.audio.events import Bus
from engine.package.container import DamagedError, pack, read_container, unpack

RATE = 48_000
FORMAT = 1
BANK_SUFFIX = ".sfbank"
SHORTEST_LOOP = 64
_INDEX = "bank.json"
Frames = Annotated[int, msgspec.Meta(ge=0, le=4 * limits.CLIP_SECONDS * RATE)]
_Metres = Annotated[float, msgspec.Meta(ge=0.1, le=10_000)]


class Playback(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    bus: Bus = "effects"
    volume: Annotated[float, msgspec.Meta(ge=-60, le=12)] = 0.0
    """Decibels, as is its variation."""
    volume_variation: Annotated[float, msgspec.Meta(ge=0, le=12)] = 0.0
    pitch_variation: Annotated[float, msgspec.Meta(ge=0, le=12)] = 0.0
    """Semitones either way."""
    shuffle: bool = True
    """Every take is heard before any again, and none twice running. Otherwise they play in order."""
    voices: Annotated[int, msgspec.Meta(ge=1, le=64)] = 8
    priority: Annotated[int, msgspec.Meta(ge=0, le=100)] = 50
    near: _Metres = 4.0
    """It is at full level within this distance, and silent beyond `far`."""
    far: _Metres = 60.0
    rolloff: Annotated[float, msgspec.Meta(ge=0.1, le=4)] = 1.0
    """The power of distance by which it falls between them."""


class Clip(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    digest: str
    loop: tuple[Frames, Frames] | None = None
    """Half-open."""


class BankCue(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    active: bool
    playback: Playback
    clips: tuple[Clip, ...]


@dataclass(frozen=True, eq=False)
class Bank:
    cues: Mapping[str, BankCue]
    samples: Mapping[str, bytes]
    """By SHA-256."""


SILENT_BANK = Bank({}, {})


def describe_bank(bank: Bank) -> bytes:
    return msgspec.json.encode(dict(sorted(bank.cues.items())))


def checked_bank(description: bytes, samples: Mapping[str, bytes], trusted: Bank = SILENT_BANK) -> Bank:
    """Samples that are not given are taken from a bank that has been checked already."""
    try:
        cues = msgspec.json.decode(description, type=dict[str, BankCue])
    except ValueError as error:
        raise DamagedError(f"it is not a valid bank: {error}") from error
    used: dict[str, bytes] = {}
    for name, clip in ((name, clip) for name, cue in cues.items() for clip in cue.clips):
        if (data := used.get(clip.digest) or trusted.samples.get(clip.digest)) is None:
            data = samples.get(clip.digest, b"")
            if not data or len(data) % 2 or hashlib.sha256(data).hexdigest() != clip.digest:
                raise DamagedError(f"it is not a valid bank: a clip of {name!r} is missing or damaged")
        if clip.loop and not clip.loop[0] + SHORTEST_LOOP <= clip.loop[1] <= len(data) // 2:
            raise DamagedError(f"it is not a valid bank: a loop of {name!r} is outside its clip")
        used[clip.digest] = data
    return Bank(cues, used)


def encode_bank(bank: Bank) -> bytes:
    clips = {f"clips/{digest}.pcm": data for digest, data in bank.samples.items()}
    return pack({_INDEX: describe_bank(bank)} | clips, FORMAT, {"rate": RATE})


def decode_bank(data: bytes) -> Bank:
    members = unpack(data, FORMAT)
    return checked_bank(members.get(_INDEX, b""), {Path(name).stem: own for name, own in members.items()})


def read_bank(path: Path) -> tuple[Bank, str]:
    """A checked bank, and its hash."""
    return read_container(path, decode_bank)
