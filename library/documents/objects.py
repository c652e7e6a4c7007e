"""The things that a map is made of. All are immutable, and none knows its own id."""

from collections.abc import Sequence
from typing import Annotated, Literal

import msgspec

from engine.movement.profile import Length, Rate
from engine.package.level import Degrees, Place, Repeat, Share, Team
from library.documents.faces import Faces
from library.storage.blobs import Blob

Keys = tuple[tuple[str, str], ...]
"""An imported entity's keys and values, in order and as they were written."""
Colour = tuple[Share, Share, Share]
ControlPoint = tuple[float, float, float, float, float]


class Value(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    pass


class Effect(Value, frozen=True, tag=str.lower, tag_field="kind"):
    pass


class Kill(Effect, frozen=True):
    pass


class Launch(Effect, frozen=True):
    """Throws a player so that they land on `target` after `seconds`."""

    target: Place
    seconds: Annotated[float, msgspec.Meta(ge=0.01, le=60)]


class Teleport(Effect, frozen=True):
    target: Place
    yaw: Degrees = 0.0


class Item(Value, frozen=True, kw_only=True, tag=str.lower, tag_field="kind"):
    parent: int = 0
    """The id of the group that holds it, or 0."""
    name: str = ""
    hidden: bool = False
    """In the editor only: it is still compiled."""
    locked: bool = False


class Group(Item, frozen=True):
    layer: bool = False
    keys: Keys = ()


class Brush(Item, frozen=True):
    """A convex solid or, with an effect, a volume."""

    faces: Faces
    solid: bool = True
    seen: bool = True
    """False hides every face, whatever its role."""
    effect: Kill | Launch | Teleport | None = None


class Patch(Item, frozen=True):
    """A curved surface: odd numbers of rows and columns of (x, y, z, u, v), with UVs in repeats."""

    role: str
    controls: tuple[tuple[ControlPoint, ...], ...]
    solid: bool = True
    seen: bool = True


class Mesh(Item, frozen=True):
    blob: Blob
    roles: tuple[str, ...]
    position: Place = (0.0, 0.0, 0.0)
    solid: bool = True
    two_sided: bool = False


class Rings(Item, frozen=True):
    """A chain of rings, which carries players either way."""

    centres: Annotated[tuple[Place, ...], msgspec.Meta(min_length=2)]
    radius: Length = 2.0
    speed: Rate = 40.0


class Point(Item, frozen=True):
    position: Place
    yaw: Degrees = 0.0
    keys: Keys = ()


class Spawn(Point, frozen=True):
    team: Team = ""


class Flag(Point, frozen=True):
    team: Team = ""


class Armor(Point, frozen=True):
    pass


class Light(Point, frozen=True):
    colour: Colour = (1.0, 1.0, 1.0)
    strength: float = 300.0


class Bookmark(Point, frozen=True):
    """A camera."""

    pitch: Degrees = 0.0


class Entity(Point, frozen=True):
    """An imported entity that means nothing here, kept for the way back."""


MapObject = Group | Brush | Patch | Mesh | Rings | Spawn | Flag | Armor | Light | Bookmark | Entity
Surface = Literal["opaque", "cutout", "liquid", "sky", "unseen"]


class Role(Value, frozen=True):
    """A kind of surface. Without an image it is drawn with a stand-in that is chosen by its name."""

    name: str
    surface: Surface = "opaque"
    image: Blob | None = None
    size: tuple[Repeat, Repeat] | None = None
    """World units to one repeat of the image."""
    tint: Colour | None = None


def roles_of(item: MapObject) -> tuple[str, ...]:
    match item:
        case Brush():
            return item.faces.roles
        case Patch():
            return (item.role,)
        case Mesh():
            return item.roles
    return ()


def kind_of(item: MapObject) -> str:
    """What a mapper calls an object."""
    if isinstance(item, Brush) and item.effect is not None:
        return {Kill: "Kill volume", Launch: "Launch pad", Teleport: "Teleporter"}[type(item.effect)]
    return "Layer" if isinstance(item, Group) and item.layer else type(item).__name__


def plural(kind: str) -> str:
    return {"Entity": "Entities", "Rings": "Rings", "Armor": "Armor"}.get(
        kind, kind + ("es" if kind.endswith("h") else "s")
    )


def describe(items: Sequence[MapObject]) -> str:
    """Such as "brush", "3 spawns" or "12 objects"."""
    kinds = {kind_of(item) for item in items}
    kind = kinds.pop() if len(kinds) == 1 else "Object"
    return kind.lower() if len(items) == 1 else f"{len(items):,} {plural(kind).lower()}"
