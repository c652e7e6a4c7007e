"""A project's sounds: each cue's takes, and what is done to them. Frames are at 48 kHz, and ranges are half-open."""

from collections.abc import Mapping
from typing import Annotated, Literal, get_args

import msgspec

from engine.audio.bank import SHORTEST_LOOP, Frames, Playback
from library.documents.values import Value

Curve = Literal["linear", "smooth", "slow", "fast"]
CURVES: tuple[Curve, ...] = get_args(Curve)
SYNTHESISED = "starter:"
_Hertz = Annotated[float, msgspec.Meta(ge=0, le=22_000)]


class Take(Value, frozen=True):
    name: str
    source: Annotated[str, msgspec.Meta(pattern=rf"^([0-9a-f]{{64}}|{SYNTHESISED}[a-z.-]+:\d\d?)\Z")]
    """The digest of the original file, which never changes, or the name of a starter sound."""
    frames: Frames
    """The length of the source. All places are in it."""
    start: Frames = 0
    end: Frames | None = None
    fade_in: Frames = 0
    fade_out: Frames = 0
    in_curve: Curve = "smooth"
    out_curve: Curve = "smooth"
    loop: tuple[Frames, Frames] | None = None
    """For a cue that loops. With None, that is all of the take."""
    loop_blend: Frames = 480
    """The crossfade that hides the loop's join."""
    gain: Annotated[float, msgspec.Meta(ge=-60, le=60)] = 0.0
    """Decibels."""
    high_pass: _Hertz = 0.0
    low_pass: _Hertz = 0.0
    """0 is off, as for the high-pass."""
    pitch: Annotated[float, msgspec.Meta(ge=-24, le=24)] = 0.0
    """Semitones. The length changes with it."""

    def __post_init__(self) -> None:
        if not self.start < self.stop <= self.frames:
            raise ValueError("a take must keep at least a frame, and end within its source")
        if max(self.fade_in, self.fade_out) > self.stop - self.start:
            raise ValueError("a fade cannot be longer than the take")
        if self.loop and not self.start <= self.loop[0] <= self.loop[1] - SHORTEST_LOOP <= self.stop - SHORTEST_LOOP:
            raise ValueError(f"a loop must be within the take, and at least {SHORTEST_LOOP} frames long")

    @property
    def stop(self) -> int:
        return self.frames if self.end is None else self.end


class Cue(Value, frozen=True):
    takes: tuple[Take, ...] = ()
    playback: Playback = msgspec.field(default_factory=Playback)


Sounds = Mapping[str, Cue]
"""Every cue by name. It is a value: an edit makes another."""
