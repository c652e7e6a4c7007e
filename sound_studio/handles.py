"""A take's handles: where each is in its source, and what dragging it does."""

from typing import Literal

from engine.audio.bank import SHORTEST_LOOP
from library.documents.sounds import Take
from sound_studio.edits import with_fields

Handle = Literal["start", "end", "fade in", "fade out", "loop start", "loop end"]


def handles_of(take: Take, loops: bool) -> dict[Handle, int]:
    places: dict[Handle, int] = {"start": take.start, "end": take.stop}
    places |= {"fade in": take.start + take.fade_in, "fade out": take.stop - take.fade_out}
    if loops and take.stop - take.start >= SHORTEST_LOOP:
        places["loop start"], places["loop end"] = take.loop or (take.start, take.stop)
    return places


def dragged(take: Take, handle: Handle, frame: int) -> Take:
    """As near to the frame as the handle can go."""
    first, end = take.loop or (take.start, take.stop)

    def within(least: int, most: int) -> int:
        return min(max(frame, least), most)

    match handle:
        case "start":
            return with_fields(take, start=within(0, take.stop - 1))
        case "end":
            return with_fields(take, end=within(take.start + 1, take.frames))
        case "fade in":
            return with_fields(take, fade_in=within(take.start, take.stop) - take.start)
        case "fade out":
            return with_fields(take, fade_out=take.stop - within(take.start, take.stop))
        case "loop start":
            return with_fields(take, loop=(within(take.start, end - SHORTEST_LOOP), end))
        case "loop end":
            return with_fields(take, loop=(first, within(first + SHORTEST_LOOP, take.stop)))
