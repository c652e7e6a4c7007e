"""What everything in a document is built on."""

import functools
import re
from typing import Annotated, Any

import msgspec

from engine.errors import StudioError

_Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
Colour = tuple[_Share, _Share, _Share]


class Value(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    pass


@functools.cache
def _field_types(kind: Any) -> dict[str, Any]:
    return {field.name: field.type for field in msgspec.structs.fields(kind)}


def with_field(value: Any, name: str, new: object) -> Any:
    """A document value with one field changed, checked as it would be if read from a file."""
    kind = _field_types(value.__class__)[name]
    try:
        return msgspec.structs.replace(
            value, **{name: new if isinstance(new, str) and kind is str else msgspec.convert(new, kind)}
        )
    except msgspec.ValidationError as error:
        reason = re.sub(r"Expected `(float|int)`", "it must be a number", str(error)).replace("`", "")
        raise StudioError(f"that is not a possible {name.replace('_', ' ')}: {reason}") from error


@functools.cache
def _defaults(kind: type[Value]) -> list[tuple[str, object]]:
    return [(field.name, field.default) for field in msgspec.structs.fields(kind)]


def tidied(value: Any) -> Any:
    """An equal value, whose defaults are the very objects that msgspec leaves out."""
    if isinstance(value, Value):
        changes = {
            name: new
            for name, default in _defaults(type(value))
            if (own := getattr(value, name)) is not default
            and (new := default if own == default else tidied(own)) is not own
        }
        return msgspec.structs.replace(value, **changes) if changes else value
    return tuple(map(tidied, value)) if type(value) is tuple and value and isinstance(value[0], Value) else value
