"""Live symmetry. Each object has a twin in the other half, and an edit to either is made to both.

Twins are ordinary objects, so nothing that reads a map needs to know about symmetry.
"""

import itertools
import re
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import msgspec
import numpy as np

from engine.arrays import Array, box_around
from library.documents.bounds import points_of
from library.documents.faces import Faces
from library.documents.map import MapDocument, Symmetry
from library.documents.naming import kind_of
from library.documents.objects import (
    DETACHED,
    BombSite,
    Bookmark,
    Brush,
    Dependency,
    Entity,
    Group,
    MapObject,
    Scatter,
    Scroll,
    Terrain,
    with_roles_renamed,
)
from library.documents.solids import convex_union, hull_of, normals_of
from library.documents.transforms import Transform
from library.documents.values import with_field
from map_studio import edits

_replace = msgspec.structs.replace
_OTHER = {"red": "blue", "blue": "red", "Red": "Blue", "Blue": "Red", "RED": "BLUE", "BLUE": "RED"}
_TEAM_WORD = re.compile(rf"(?<![A-Za-z])({'|'.join(_OTHER)})(?![A-Za-z])")
_UNPAIRED_KINDS = (Group, Bookmark, Entity, Scroll, Terrain, Scatter)
_MOST_POINTS = 5000
"""A denser model is compared by its box."""
_SAMPLES = 64
_OWN_FIELDS = ("hidden", "locked", "twin")


def _for_other_team(text: str) -> str:
    return _TEAM_WORD.sub(lambda word: _OTHER[word[0]], text)


class Opposite:
    """Gives an object as the other half has it, with red and blue swapped in its team, its name and its roles."""

    def __init__(self, document: MapDocument, symmetry: Symmetry) -> None:
        self._signs, self._middle = np.array(symmetry.signs), np.array(symmetry.middle)
        self._change = Transform(np.diag(self._signs), symmetry.middle)
        known = {role.name for role in document.roles}
        self._roles = {  # A role with a look of its own is not swapped for one that would have none.
            role.name: other
            for role in document.roles
            if (other := _for_other_team(role.name)) in known or role == type(role)(role.name, role.surface)
        }

    def points(self, points: Array) -> Array:
        return np.asarray((points - self._middle) * self._signs + self._middle)

    def spans_the_middle(self, box: Array) -> bool:
        return bool((np.minimum(self._middle - box[0], box[1] - self._middle)[self._signs < 0] > 1e-3).all())

    def __call__(self, item: Any) -> Any:
        words = {name: _for_other_team(getattr(item, name)) for name in ("name", "team") if hasattr(item, name)}
        if isinstance(item, BombSite) and re.fullmatch("[A-Z]", item.name):
            words["name"] = chr(ord("A") + (ord(item.name) - ord("A") ^ 1))  # A with B, C with D.
        return _replace(with_roles_renamed(self._change(item), self._roles), **words)


def half_space(symmetry: Symmetry) -> Array:
    """Three points of the face that bounds the half on the positive side."""
    along = (-1, 0, 0) if symmetry.kind == "mirror-z" else (0, 0, 1)
    return np.asarray(np.add([[(0, 0, 0), along, (0, 1, 0)]], (symmetry.x, 0.0, symmetry.z)))


def _spots(points: Array) -> dict[Hashable, Array]:
    """Points by the millimetre that they are in. The odd shift keeps grid points off the borders."""
    return dict(zip(map(tuple, np.floor(points * 1000 + 0.37).tolist()), points))


def _form(item: MapObject, points: Array) -> Hashable:
    points = box_around(points) if len(points) > _MOST_POINTS else points
    return kind_of(item), getattr(item, "asset", None), frozenset(_spots(points))


def twin_of(objects: Mapping[int, MapObject], key: int) -> int:
    """0 unless the twin is there and agrees."""
    twin = objects[key].twin if key in objects else 0
    return twin if twin in objects and objects[twin].twin == key else 0


def _is_edited(old: MapObject | None, new: MapObject) -> bool:
    if isinstance(new, _UNPAIRED_KINDS) or new.twin == DETACHED:
        return False
    return (
        old is None
        or old.twin == DETACHED
        or _replace(new, **{name: getattr(old, name) for name in _OWN_FIELDS}) != old
    )


class _Follower:
    def __init__(self, before: MapDocument, after: MapDocument, symmetry: Symmetry, edited: dict[int, Any]) -> None:
        self._before, self._document, self._opposite = before.objects, after, Opposite(after, symmetry)
        self._edited = edited
        points = {key: points_of(item) for key, item in edited.items()}
        self._forms = {key: _form(edited[key], own) for key, own in points.items()}
        self._opposite_forms = {key: _form(edited[key], self._opposite.points(own)) for key, own in points.items()}
        self._changes: dict[int, Any] = {}
        self._leaders: dict[int, int] = {}
        """For each object that is to be made again, the twin that it is made from."""

    def run(self, deleted: Iterable[int]) -> MapDocument:
        orphans = [twin for key in deleted if (twin := twin_of(self._before, key)) in self._document.objects]
        groups = [key for key in orphans if isinstance(self._before[key], Group)]
        self._changes = {key: None for key in orphans if key not in self._edited and key not in groups}
        single = self._pair_up([key for key in sorted(self._edited) if not self._keeps_its_twin(key)])
        single = [key for key in single if not (self._stays_on_the_middle(key) or self._joins_its_opposite(key))]
        self._document, made = self._document.updated(self._changes).added([self._edited[key] for key in single])
        self._changes = {key: _replace(self._edited[key], twin=twin) for key, twin in zip(single, made)}
        self._leaders |= dict(zip(made, single))
        self._document = self._document.updated(self._changes)
        followers = {key: self._made_from(leader, key) for key, leader in self._leaders.items()}
        document = edits.replace_objects(self._document, followers)
        return _without_empty(document, groups)

    def _link(self, first: int, second: int) -> None:
        self._changes[first] = _replace(self._edited[first], twin=second)
        self._changes[second] = _replace(self._edited[second], twin=first)

    def _keeps_its_twin(self, key: int) -> bool:
        twin, item = twin_of(self._before, key), self._edited[key]
        other = self._document.objects.get(twin) if twin != key else None
        if key in self._leaders:
            return True
        if self._forms[key] == self._opposite_forms[key] and not getattr(item, "team", ""):
            self._changes |= {twin: None} if other and twin not in self._edited else {}
            self._changes[key] = _replace(self._dressed_alike(self._before.get(key), item), twin=key)
            return True
        if other is None or other.twin != key or twin in self._changes:
            return False
        if twin in self._edited and self._forms[twin] != self._opposite_forms[key] and self._share_a_group(item, other):
            return False  # They are two sides of one thing, which has left the middle.
        self._leaders[twin] = key
        return True

    def _dressed_alike(self, old: MapObject | None, new: Any) -> Any:
        """On the middle, a face whose surface was changed gives it to its opposite."""
        if not (isinstance(old, Brush) and np.array_equal(old.faces.table["points"], new.faces.table["points"])):
            return new
        opposite, table, roles = self._opposite(new).faces, new.faces.table.copy(), list(new.faces.roles)
        changed = (old.faces.table != table) | (np.array(old.faces.roles) != roles)
        for face, source in enumerate((normals_of(new.faces) @ normals_of(opposite).T).argmax(axis=1)):
            if changed[source] and not changed[face]:
                table[face], roles[face] = opposite.table[source], opposite.roles[source]
        table["points"] = new.faces.table["points"]
        return _replace(new, faces=Faces(tuple(roles), table.tobytes()))

    def _share_a_group(self, first: MapObject, second: MapObject) -> bool:
        holder = self._document.objects.get(first.parent)
        return first.parent == second.parent and isinstance(holder, Group) and not holder.layer

    def _pair_up(self, keys: list[int]) -> list[int]:
        """Links those that are each other's opposites already, and returns the rest."""
        waiting: dict[Hashable, list[int]] = {}
        for key in keys:
            if partners := waiting.get(self._opposite_forms[key]):
                self._link(key, partner := partners.pop())
                if getattr(self._edited[key], "team", "") and self._edited[key].team == self._edited[partner].team:
                    self._leaders[key] = partner
            else:
                waiting.setdefault(self._forms[key], []).append(key)
        return sorted(key for own in waiting.values() for key in own)

    def _stays_on_the_middle(self, key: int) -> bool:
        """A brush on the middle that has been reshaped on one side is reshaped on the other too."""
        old, new = self._before.get(key), self._edited[key]
        if not (isinstance(old, Brush) and old.twin == key):
            return False
        had, has = _spots(points_of(old)), _spots(points_of(new))
        lost, gained = (
            np.reshape([a[spot] for spot in a.keys() - b.keys()], (-1, 3)) for a, b in ((had, has), (has, had))
        )
        going = _spots(self._opposite.points(lost)).keys()
        if not (going <= has.keys() and self._opposite.spans_the_middle(box_around(points_of(new)))):
            return False
        corners = np.array([*(has[spot] for spot in sorted(has.keys() - going)), *self._opposite.points(gained)])  # type: ignore[type-var]
        if (faces := hull_of(corners, [new.faces])) is not None:
            self._changes[key] = _replace(new, faces=faces, twin=key)
        return faces is not None

    def _joins_its_opposite(self, key: int) -> bool:
        """A box that is drawn across the middle is widened until it is centred, as is any brush that stays convex."""
        new = self._edited[key]
        if key in self._before or len(self._edited) > 1 or not isinstance(new, Brush):
            return False
        if not self._opposite.spans_the_middle(box_around(points := points_of(new))):
            return False
        faces = convex_union(new.faces, self._opposite(new).faces)
        if faces is None and np.allclose(np.abs(normals_of(new.faces)).max(axis=1), 1):
            both = box_around(np.concatenate([points, self._opposite.points(points)]))
            faces = hull_of(np.array(list(itertools.product(*both.T))), [new.faces])
        if faces is not None:
            self._changes[key] = _replace(new, faces=faces, twin=key)
        return faces is not None

    def _made_from(self, leader: int, key: int) -> MapObject:
        item, old = self._document.objects[leader], self._document.objects[key]
        together = (
            key in self._before
            and old.parent == item.parent
            and self._before[key].parent == self._before[leader].parent
        )
        parent = item.parent if together else self._opposite_group(item.parent)
        made = _replace(self._opposite(item), twin=leader, parent=parent, hidden=old.hidden, locked=old.locked)
        if isinstance(item, Dependency):
            made = _replace(made, settlement=twin_of(self._document.objects, item.settlement) or item.settlement)
        follower: MapObject = made
        return follower

    def _opposite_group(self, key: int) -> int:
        group = self._document.objects.get(key)
        if not isinstance(group, Group) or group.layer:
            return key
        if not (twin := twin_of(self._document.objects, key)):
            other = Group(name=_for_other_team(group.name), parent=self._opposite_group(group.parent), twin=key)
            self._document, (twin,) = self._document.added([other])
            self._document = self._document.updated({key: _replace(group, twin=twin)})
        return twin


def _without_empty(document: MapDocument, groups: list[int]) -> MapDocument:
    while empty := groups and set(groups) - {item.parent for item in document.objects.values()}:
        document, groups = document.updated(dict.fromkeys(empty)), [key for key in groups if key not in empty]
    return document


def _carried_along(
    before: MapDocument, after: MapDocument, symmetry: Symmetry, edited: Mapping[int, MapObject]
) -> Symmetry | None:
    """If the whole map has been moved, its middle goes with it."""
    if not any(item.twin in edited and item.twin != key for key, item in edited.items()):
        return None
    paired = [key for key, item in before.objects.items() if item.twin > 0 and not isinstance(item, Group)]
    if edited.keys() != set(paired):
        return None
    offset = box_around(points_of(edited[paired[0]]))[0] - box_around(points_of(before.objects[paired[0]]))[0]
    for key in paired[:: len(paired) // _SAMPLES + 1]:
        old, new = points_of(before.objects[key]), points_of(edited[key])
        if old.shape != new.shape or np.abs(box_around(new) - box_around(old) - offset).max() > 1e-4:
            return None
    return _replace(symmetry, x=round(symmetry.x + float(offset[0]), 6), z=round(symmetry.z + float(offset[2]), 6))


def follow(before: MapDocument, after: MapDocument) -> MapDocument:
    """Completes an edit of a symmetric map. If it changed both of a pair, the older one leads."""
    symmetry = after.settings.symmetry
    if symmetry is None or symmetry != before.settings.symmetry:
        return after
    changes = after.objects.changes_since(before.objects)
    edited = {key: item for key, item in changes.items() if item and _is_edited(before.objects.get(key), item)}
    deleted = [key for key, item in changes.items() if item is None]
    if shifted := _carried_along(before, after, symmetry, edited):
        return after.with_settings(symmetry=shifted)
    renamed = {
        twin: _replace(after.objects[twin], name=_for_other_team(item.name))
        for key, item in changes.items()
        if isinstance(item, Group)
        and (twin := twin_of(after.objects, key))
        and key in before.objects
        and before.objects[key].name != item.name
    }
    after = after.updated(renamed) if renamed else after
    return _Follower(before, after, symmetry, edited).run(deleted) if edited or deleted else after


def set_symmetry(document: MapDocument, symmetry: Symmetry | None) -> MapDocument:
    """Objects that are opposites already become twins, and each of the others gets one. None keeps both halves.

    From one symmetry to another, the older of each pair stays and its twin is made again.
    """
    if symmetry and document.settings.symmetry:
        followers = [key for key in document.objects if 0 < twin_of(document.objects, key) < key]
        groups = [key for key in followers if isinstance(document.objects[key], Group)]
        document = _without_empty(edits.delete(document, set(followers).difference(groups)), groups)
    free = {key: _replace(item, twin=0) for key, item in document.objects.items() if item.twin > 0}
    document = document.updated(free).with_settings(symmetry=symmetry)
    return follow(MapDocument(document.settings), document)


def move_middle(document: MapDocument, axis: str, place: float) -> MapDocument:
    """Sets the middle's `x` or `z`."""
    return set_symmetry(document, with_field(document.settings.symmetry, axis, place))


def centred_axes(document: MapDocument, box: Array) -> Array:
    """Those along which a box lies evenly about the middle, and so should grow both ways."""
    if (symmetry := document.settings.symmetry) is None:
        return np.zeros(3, bool)
    reversed_axes = np.array(symmetry.signs) < 0
    return np.asarray(reversed_axes & (np.abs(box.mean(axis=0) - symmetry.middle)[reversed_axes] < 1e-3).all())


def detach(document: MapDocument, keys: Iterable[int]) -> MapDocument:
    """The objects and their twins stay as they are, and are edited apart from now on."""
    keys = document.with_descendants(keys)
    both = document.objects.some(keys | {twin_of(document.objects, key) for key in keys})
    return document.updated({key: _replace(item, twin=DETACHED) for key, item in both.items()})


def attach(document: MapDocument, keys: Iterable[int]) -> MapDocument:
    """Undoes `detach`. `follow` then pairs them or gives them twins."""
    items = document.objects.some(document.with_descendants(keys))
    return document.updated({key: _replace(item, twin=0) for key, item in items.items() if item.twin == DETACHED})
