"""What a check reports. The window imports this, so it must stay light."""

from typing import Literal

import msgspec

from engine.arrays import Vec

Severity = Literal["error", "warning", "note"]


class Problem(msgspec.Struct, frozen=True):
    code: str
    severity: Severity
    message: str
    position: Vec | None = None
    objects: tuple[int, ...] = ()


def place_name(position: Vec) -> str:
    return "({:g}, {:g}, {:g})".format(*(round(value, 1) + 0.0 for value in position))
