"""What a check reports. The window imports this, so it must stay light."""

import math
from collections.abc import Iterable
from typing import Any, Literal, get_args

import msgspec

from engine.arrays import Array, Vec, as_vec, place_name
from library.documents.bounds import bounds_of
from library.documents.faces import box_faces
from library.documents.map import MapDocument, Severity, Waiver
from library.documents.materials import DEFAULT_ROLE
from library.documents.naming import kind_of
from library.documents.objects import Brush, Instance, Kill, MapObject, roles_of

SEVERITIES = get_args(Severity)
_SAME_PLACE = 3.0


class Fix(msgspec.Struct, frozen=True):
    """An ordinary edit: of `keys`, or an object to add."""

    label: str
    kind: Literal["move", "delete", "set", "add"]
    keys: tuple[int, ...] = ()
    value: Vec | tuple[str, Any] | MapObject | None = None
    """The offset, the field and its value, or the object."""


class Problem(msgspec.Struct, frozen=True):
    code: str
    severity: Severity
    message: str
    position: Vec | None = None
    objects: tuple[int, ...] = ()
    fix: Fix | None = None
    trail: tuple[Vec, ...] = ()
    """The way that a player took, where that explains it."""
    more: tuple["Problem", ...] = ()
    """If it stands for many notes of one kind, those."""
    waiver: Waiver | None = None

    def waived(self, reason: str) -> Waiver:
        """One that stands for many is waived as a kind."""
        if self.more:
            return Waiver(self.code, self.severity, reason)
        subject = "" if self.position or self.objects else self.message
        return Waiver(self.code, self.severity, reason, self.objects, self.position, subject)

    def is_covered_by(self, waiver: Waiver) -> bool:
        """A waiver lapses if the problem grows worse, moves away, or comes to involve other objects."""
        if (waiver.code, waiver.severity) != (self.code, self.severity):
            return False
        if waiver.position and self.position:
            return set(self.objects) == set(waiver.objects) and math.dist(waiver.position, self.position) < _SAME_PLACE
        return not waiver.position and waiver.objects in ((), self.objects) and waiver.message in ("", self.message)

    def summary(self) -> dict[str, Any]:
        """As the command line gives it."""
        names = "code", "severity", "message", "position", "objects"
        extras = {
            "fix": self.fix and self.fix.label,
            "route": self.trail,
            "more": [own.summary() for own in self.more],
            "reason": self.waiver and self.waiver.reason,
        }
        return {name: getattr(self, name) for name in names} | {name: own for name, own in extras.items() if own}


def in_order(problems: Iterable[Problem]) -> list[Problem]:
    return sorted(problems, key=lambda problem: SEVERITIES.index(problem.severity))


def object_name(document: MapDocument, key: int, placed: bool = False) -> str:
    """Such as: the brush “gate”. `placed` adds where it is."""
    item = document.objects[key]
    name = item.name or (item.asset.name if isinstance(item, Instance) else "")
    role = f"{max(roles_of(item), key=roles_of(item).count)[:30]} " if kind_of(item) == "Brush" and not name else ""
    text = (
        f"the {role.encode(errors='replace').decode()}{kind_of(item).lower()}"
        + f" “{name.encode(errors='replace').decode()[:60]}”" * bool(name)
    )
    box = bounds_of(document, [key]) if placed else None
    return text if box is None else f"{text} at {place_name(getattr(item, 'position', None) or box.mean(axis=0))}"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def kill_volume_fix(label: str, box: Array, locked: bool = False) -> Fix:
    """One that is locked is out of the way of clicks."""
    faces = box_faces(as_vec(box[0].round(2)), as_vec(box[1].round(2)), DEFAULT_ROLE)
    return Fix(label, "add", value=Brush(faces, solid=False, seen=False, effect=Kill(), locked=locked))
