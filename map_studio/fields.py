"""One row of the inspector: a value, and the edit that sets it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from library.documents.map import MapDocument


@dataclass(frozen=True)
class Property:
    label: str
    value: str | bool | float | tuple[float, ...]
    apply: Callable[[Any], MapDocument]
    choices: tuple[str, ...] = ()
    open_ended: bool = False
    """A value that is not among the choices may be typed."""
    mixed: bool = False
    """The selected objects differ, and the value is only the first one's."""
    is_colour: bool = False


def shared(label: str, values: Sequence[Any], apply: Callable[[Any], MapDocument], **more: Any) -> Property:
    value = values[0] if isinstance(values[0], str | bool | tuple) else float(values[0])
    return Property(label, value, apply, mixed=len(set(values)) > 1, **more)


def role_property(
    document: MapDocument, roles: set[str], apply: Callable[[str], MapDocument], label: str = "Role"
) -> Property:
    names = tuple(sorted((role.name for role in document.roles), key=str.lower))
    return shared(label, sorted(roles), apply, choices=names, open_ended=True)
