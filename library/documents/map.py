"""The map document."""

import functools
import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

import msgspec

from engine import limits
from engine.movement.profile import Profile
from engine.package.level import Sun
from library.documents.objects import Group, Keys, MapObject, Mesh, Role, Value, roles_of
from library.documents.table import ObjectTable, content_digest
from library.storage.blobs import Blob

T = TypeVar("T", bound=MapObject)


class Skipped(Value, frozen=True):
    """Part of an imported file that was set aside."""

    line: int
    reason: str
    text: str = ""


class Settings(Value, frozen=True):
    title: str = ""
    profile: Profile = msgspec.field(default_factory=Profile)
    sun: Sun = msgspec.field(default_factory=Sun)
    keys: Keys = ()
    skipped: tuple[Skipped, ...] = ()
    notes: tuple[str, ...] = ()
    """What an imported model lacked."""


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

    def updated(self, changes: Mapping[int, MapObject | None]) -> "MapDocument":
        """Sets objects by id, None removing one. Roles that they name for the first time join the document."""
        named = dict.fromkeys(name for key in sorted(changes) if (item := changes[key]) for name in roles_of(item))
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

    def of_kind(self, kind: type[T]) -> Iterator[tuple[int, T]]:
        return ((key, item) for key, item in self.objects.items() if isinstance(item, kind))

    def with_descendants(self, ids: Iterable[int]) -> set[int]:
        """The given objects that exist, and everything inside the groups among them."""
        found = {key for key in ids if key in self.objects}
        groups = [key for key in found if isinstance(self.objects[key], Group)]
        children: dict[int, list[int]] = {}
        for key, item in self.objects.items() if groups else ():
            children.setdefault(item.parent, []).append(key)
        while groups:
            inside = children.pop(groups.pop(), [])
            found.update(inside)
            groups += inside
        return found

    def blobs(self) -> set[Blob]:
        return {mesh.blob for _, mesh in self.of_kind(Mesh)} | {role.image for role in self.roles if role.image}
