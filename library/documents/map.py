"""The map document."""

import functools
import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal, TypeVar

import msgspec

from engine import limits
from engine.arrays import Vec
from engine.movement.profile import Profile
from engine.package.level import Coordinate
from engine.package.rules import ModeName, Rules
from engine.package.sky import Sky, Sun
from library.documents.materials import Role
from library.documents.objects import Group, Instance, Keys, MapObject, Mesh, Scatter, Terrain, roles_of
from library.documents.table import ObjectTable, content_digest
from library.documents.values import Value
from library.storage.blobs import Blob

T = TypeVar("T", bound=MapObject)
Severity = Literal["error", "warning", "note"]


class Skipped(Value, frozen=True):
    """Part of an imported file that was set aside."""

    line: int
    reason: str
    text: str = ""


class Symmetry(Value, frozen=True):
    """About an upright line through (x, z): a half turn round it, or a mirror through it that reverses X or Z."""

    kind: Literal["turn", "mirror-x", "mirror-z"]
    x: Coordinate = 0.0
    z: Coordinate = 0.0

    @property
    def middle(self) -> Vec:
        return self.x, 0.0, self.z

    @property
    def signs(self) -> Vec:
        """What offsets from the middle are multiplied by."""
        return 1.0 if self.kind == "mirror-z" else -1.0, 1.0, 1.0 if self.kind == "mirror-x" else -1.0


class Origin(Value, frozen=True):
    """How a model file became an asset."""

    file: str = ""
    metres_per_unit: Annotated[float, msgspec.Meta(ge=1e-6, le=1e4)] = 1.0
    up: Literal["y", "z"] = "y"
    collision: Literal["mesh", "hull", "none"] = "mesh"


class Waiver(Value, frozen=True):
    """A problem that the mapper accepts. With no objects, place or message, it covers all of its kind."""

    code: str
    severity: Severity
    reason: Annotated[str, msgspec.Meta(min_length=1)]
    objects: tuple[int, ...] = ()
    position: Vec | None = None
    message: str = ""


class Settings(Value, frozen=True):
    title: str = ""
    profile: Profile = msgspec.field(default_factory=Profile)
    sun: Sun = msgspec.field(default_factory=Sun)
    sky: Sky = msgspec.field(default_factory=Sky)
    keys: Keys = ()
    skipped: tuple[Skipped, ...] = ()
    notes: tuple[str, ...] = ()
    """What an imported model lacked."""
    symmetry: Symmetry | None = None
    origin: Origin | None = None
    modes: tuple[ModeName, ...] = ()
    """Those that the map is meant for, and is checked for."""
    waivers: tuple[Waiver, ...] = ()
    rules: Rules = msgspec.field(default_factory=Rules)


@dataclass(frozen=True, eq=False)
class MapDocument:
    """A value: every method that changes something returns a new document."""

    settings: Settings = field(default_factory=Settings)
    roles: tuple[Role, ...] = ()
    objects: ObjectTable = field(default_factory=ObjectTable)

    @functools.cached_property
    def digest(self) -> str:
        """Equal for equal contents, however they came about."""
        return hashlib.sha256(
            b"".join([content_digest(self.settings, *self.roles), *self.objects.page_digests()])
        ).hexdigest()

    def holds_the_same_as(self, other: "MapDocument") -> bool:
        """As equal digests would say, and far sooner after a large edit."""
        same_objects = self.objects.holds_the_same_as(other.objects)
        return same_objects and (self.settings, self.roles) == (other.settings, other.roles)

    def updated(self, changes: Mapping[int, MapObject | None]) -> "MapDocument":
        """Sets objects by id, None removing one. Roles that they name for the first time join the document."""
        lists = dict.fromkeys(roles_of(item) for key in sorted(changes) if (item := changes[key]))
        named = dict.fromkeys(name for names in lists for name in names)
        known = {role.name for role in self.roles}
        roles = self.roles + tuple(Role(name) for name in named if name not in known)
        limits.require_at_most(len(roles), limits.ROLES, "roles")
        return MapDocument(self.settings, roles, self.objects.updated(changes))

    def added(self, items: Sequence[MapObject]) -> tuple["MapDocument", list[int]]:
        """Adds objects, and returns their ids.

        Ids rise by a stride that depends on what is added, so two people who add to one map get different ids.
        """
        stride = int.from_bytes(content_digest(*items[:1])[:2]) if self.objects.last_id() else 0
        first = self.objects.last_id() + 1 + stride
        ids = list(range(first, first + len(items)))
        return self.updated(dict(zip(ids, items))), ids

    def with_settings(self, **changes: object) -> "MapDocument":
        return replace(self, settings=msgspec.structs.replace(self.settings, **changes))

    def with_roles(self, roles: Iterable[Role]) -> "MapDocument":
        """Replaces the roles of the same names, and adds the others."""
        return replace(self, roles=tuple({role.name: role for role in (*self.roles, *roles)}.values()))

    def with_missing_roles(self, roles: Iterable[Role]) -> "MapDocument":
        """Roles that the document already has stay as they are."""
        known = {role.name for role in self.roles}
        return self.with_roles(role for role in roles if role.name not in known)

    def of_kind(self, kind: type[T]) -> Iterator[tuple[int, T]]:
        found = {key: item for key, item in self.objects.in_any_order() if isinstance(item, kind)}
        return ((key, found[key]) for key in sorted(found))

    def with_descendants(self, ids: Iterable[int]) -> set[int]:
        """The given objects that exist, and everything inside the groups among them."""
        given = self.objects.some(ids)
        found, groups = set(given), [key for key, item in given.items() if type(item) is Group]
        children: dict[int, list[int]] = {}
        for key, item in self.objects.in_any_order() if groups else ():
            children.setdefault(item.parent, []).append(key)
        while groups:
            inside = children.pop(groups.pop(), [])
            found.update(inside)
            groups += inside
        return found

    def blobs(self) -> set[Blob]:
        found = {mesh.blob for _, mesh in self.of_kind(Mesh)}
        found.update(image for role in self.roles if role.material for image in role.material.images().values())
        tiles = (tile for _, terrain in self.of_kind(Terrain) for tile in terrain.tiles)
        found.update(blob for tile in tiles for blob in (tile.base, tile.sculpt) if blob)
        pins = [own.asset for _, scatter in self.of_kind(Scatter) for own in scatter.species]
        for contents in {pin.contents for pin in pins + [instance.asset for _, instance in self.of_kind(Instance)]}:
            found |= {contents.text, *contents.blobs}
        return found
