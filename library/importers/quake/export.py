"""Writes a document as a Valve 220 `.map`. What came from one goes back with its keys as they were."""

import math
import re
from collections.abc import Iterator

import msgspec
import numpy as np

from engine.arrays import Array, Vec
from library.documents.faces import solids_of
from library.documents.instances import expanded
from library.documents.map import MapDocument
from library.documents.naming import describe
from library.documents.objects import (
    Ambience,
    Armor,
    Bookmark,
    Bounds,
    Brush,
    Flag,
    Group,
    Instance,
    Kill,
    Launch,
    Light,
    Mesh,
    OfTheLand,
    Patch,
    PinnedRoute,
    Point,
    Rings,
    Settlement,
    Site,
    Spawn,
    Teleport,
    roles_of,
)
from library.importers.quake.convert import read_quake_map, treatment_of
from library.importers.quake.entities import ORIGIN_HEIGHT, OWN_CLASSES, Fields, light_of
from library.importers.quake.space import UNITS, to_quake
from library.importers.quake.textures import meaning_of
from library.textures.stand_ins import material_of

Pairs = list[tuple[str, str]]

_TRIGGERS: dict[type, str] = {
    Kill: "trigger_hurt",
    Launch: "trigger_push",
    Teleport: "trigger_teleport",
    Bounds: "trigger_sf_bounds",
    Ambience: "trigger_sf_ambience",
}
_SAME_LANDING = 0.25


def _numbers(values: Array | list[float]) -> str:
    return " ".join(repr(value + 0.0).removesuffix(".0") for value in np.ravel(values).tolist())


def _place(position: Vec, lift: float = 0.0) -> str:
    return _numbers((to_quake(np.add(position, (0, lift, 0))) * UNITS).round(4))


def _texture(name: str) -> str:
    name = re.sub(r'["\r\n]', "_", name)
    return f'"{name}"' if re.search(r"\s|^$|^[(;]|^/[/*]", name) else name


def _quoted(text: str) -> str:
    """Imported text already has its escapes. A bare quote, as typed in a title, would end the value."""
    return '"' + re.sub(r'(?<!\\)"', "'", text) + '"'


def _with(pairs: Pairs, **changes: str | None) -> Pairs:
    """Changed keys keep their places, and None removes one."""
    present = {key.lower() for key, _ in pairs}
    merged = [
        *((key, changes.get(key.lower(), value)) for key, value in pairs),
        *(pair for pair in changes.items() if pair[0] not in present),
    ]
    return [(key, value) for key, value in merged if value is not None]


def _entity(pairs: Pairs, shapes: list[str]) -> str:
    return "{\n" + "".join(f"{_quoted(key)} {_quoted(value)}\n" for key, value in pairs) + "".join(shapes) + "}\n"


def _class_of(item: Point, known: Fields) -> str:
    team, was = getattr(item, "team", ""), known.text("classname")
    if was and (known.team == team or not isinstance(item, Spawn | Flag)):
        return was
    if isinstance(item, Flag):
        return f"team_CTF_{team or 'neutral'}flag"
    if isinstance(item, Spawn):
        return f"team_CTF_{team}spawn" if team else "info_player_deathmatch"
    classes: dict[type, str] = {Armor: "item_armor1", Light: "light", Bookmark: "info_intermission"}
    return (classes | {kind: name for name, kind in OWN_CLASSES.items()}).get(type(item), item.name or "info_null")


def _beam_pairs(light: Light, known: Fields) -> dict[str, str | None]:
    was, pairs = light_of(known, None, False, {"yaw": light.yaw}), dict[str, str | None]()
    if not known.text("target") and not np.allclose(
        (was.cone, was.yaw % 360, was.pitch), (light.cone, light.yaw % 360, light.pitch)
    ):
        aim = _numbers([round((light.yaw + 90) % 360, 4), light.pitch, 0])
        pairs |= {"mangle": aim, "angle": _numbers([light.cone])} if light.cone else {"mangle": None, "angle": None}
    if not light.keys:
        pairs |= {
            "delay": "2" if light.falloff == "square" else None,
            "_falloff": _numbers([light.reach * UNITS]) if light.reach else None,
        }
    return pairs


def _point_pairs(item: Point) -> Pairs:
    known, pitch = Fields(item.keys), getattr(item, "pitch", None)
    pairs = _with(list(item.keys), classname=_class_of(item, known))
    lift = ORIGIN_HEIGHT if isinstance(item, Spawn) else 0.0
    above = np.subtract(known.origin, item.position)
    is_settled = isinstance(item, Spawn | Flag | Armor) and math.hypot(above[0], above[2]) < 0.1 and 0 <= above[1] < 3
    if not item.keys or not (is_settled or np.allclose(above, 0)):
        pairs = _with(pairs, origin=_place(item.position, lift))
    aim = known.pitch_and_yaw[0] if pitch is None else pitch, item.yaw % 360
    aimed_by_target = pitch is not None and known.text("target")
    if isinstance(item, Light):
        pairs = _with(pairs, **_beam_pairs(item, known))
    elif not aimed_by_target and not (item.keys and np.allclose(known.pitch_and_yaw, aim)):
        yaw = round((item.yaw + 90) % 360, 4)
        facing = {"angle": _numbers([yaw])} if pitch is None else {"mangle": _numbers([-pitch, yaw, 0])}
        pairs = _with(pairs, **({"angles": None, "mangle": None} | facing))
    if isinstance(item, Light) and (not item.keys or item.strength != known.light_strength):
        pairs = _with(pairs, light=_numbers([item.strength]))
    if isinstance(item, Light) and (not item.keys or item.colour != known.light_colour):
        pairs = _with(pairs, _color=_numbers(list(item.colour)))
    if isinstance(item, Site):
        pairs = _with(pairs, radius=_numbers([item.radius * UNITS]), message=item.name or None)
    return pairs


def _link_pairs(key: int, item: Point) -> dict[str, str | None]:
    if isinstance(item, Settlement):
        return {"targetname": f"sf{key}", "team": item.team or None}
    linked = getattr(item, "settlement", None)
    return {} if linked is None else {"target": f"sf{linked}" if linked else None}


def _with_instances_opened(document: MapDocument) -> MapDocument:
    for key, instance in list(document.of_kind(Instance)):
        group = Group(name=instance.name or instance.asset.name, parent=instance.parent)
        parts = [msgspec.structs.replace(item, parent=key) for item in expanded(instance)]
        document = document.updated({key: group}).added(parts)[0]
    return document


class _Writer:
    def __init__(self, document: MapDocument, retargeted: set[int]) -> None:
        self._document, self._retargeted = document, retargeted
        self._sizes = {role.name: material_of(role).size for role in document.roles}
        self._groups = {key: Fields(group.keys) for key, group in document.of_kind(Group)}
        self._editor_ids: dict[int, str] = {}
        spare = 1 + max((int(fields.number("_tb_id")) for fields in self._groups.values()), default=0)
        taken: set[str] = set()
        for key, fields in self._groups.items():
            if fields.text("_tb_id") or not fields.keys:  # A copied group cannot keep its original's id.
                self._editor_ids[key] = own = (
                    fields.text("_tb_id") if fields.text("_tb_id") not in {*taken, ""} else str(spare + len(taken))
                )
                taken.add(own)
        self.effect_order: list[int] = []
        """The brushes that have effects, as they come in the file."""

    def _brush(self, brush: Brush) -> str:
        table, lines = brush.faces.table, []
        sizes = np.where(table["in_repeats"][:, None] != 0, [self._sizes[role] for role in brush.faces.roles], 1.0)
        lengths = np.where(
            table["in_repeats"][:, None] != 0, np.maximum(np.linalg.norm(table["axes"], axis=2), 1e-12), 1.0
        )
        axes = np.concatenate(
            [to_quake(table["axes"] / lengths[..., None]), (table["offset"] * sizes * UNITS)[..., None]], axis=2
        )
        rest = np.column_stack(
            [table["rotation"], table["scale"] / lengths / sizes, *([table["flags"]] if table["flags"].any() else [])]
        )
        for role, points, (u, v), tail in zip(
            brush.faces.roles, to_quake(table["points"][:, [0, 2, 1]]) * UNITS, axes, rest
        ):
            corners = " ".join(f"( {_numbers(point)} )" for point in points)
            lines.append(f"{corners} {_texture(role)} [ {_numbers(u)} ] [ {_numbers(v)} ] {_numbers(tail)}\n")
        return "{\n" + "".join(lines) + "}\n"

    def _shape(self, key: int) -> str:
        item = self._document.objects[key]
        if isinstance(item, Brush):
            self.effect_order += [key] * (item.effect is not None)
            return self._brush(item)
        assert isinstance(item, Patch)
        controls = np.array(item.controls)
        controls[..., :3] = to_quake(controls[..., :3]) * UNITS
        rows = "".join("( " + " ".join(f"( {_numbers(point)} )" for point in row) + " )\n" for row in controls)
        size = f"( {len(controls)} {len(controls[0])} 0 0 0 )"
        return f"{{\npatchDef2\n{{\n{_texture(item.role)}\n{size}\n(\n{rows})\n}}\n}}\n"

    def _filed(self, pairs: Pairs, parent: int) -> Pairs:
        while parent and parent not in self._editor_ids:
            parent = self._document.objects[parent].parent
        holder, is_layer = (
            self._editor_ids.get(parent),
            parent and getattr(self._document.objects[parent], "layer", False),
        )
        return _with(pairs, _tb_group=None if is_layer else holder, _tb_layer=holder if is_layer else None)

    def _fits_its_group(self, key: int, item: Brush | Patch) -> bool:
        """Whether reading it back inside its group would give the same solidity, visibility and effect."""
        fields = self._groups.get(item.parent, Fields([]))
        seen, solid = treatment_of(fields)
        meanings, effect = [meaning_of(role) for role in roles_of(item)], getattr(item, "effect", None)
        if key in self._retargeted or item.seen != seen:
            return False
        if isinstance(item, Brush) and item.faces.table["flags"][0, 0] and not item.solid:
            return True
        if isinstance(effect, Ambience) and effect != fields.ambience:
            return False
        if effect is not None:
            return fields.kind == _TRIGGERS[type(effect)] or (
                solid and isinstance(effect, Kill) and any(meaning.deadly for meaning in meanings)
            )
        return item.solid == (solid and not any(meaning.passable for meaning in meanings))

    def _own_entities(self, key: int, item: Brush | Patch) -> Iterator[str]:
        effect, name = getattr(item, "effect", None), f"sf{key}"
        kind = (
            _TRIGGERS[type(effect)]
            if effect
            else "func_detail"
            if item.solid
            else "func_illusionary"
            if item.seen
            else "trigger_multiple"
        )
        extra = [("dmg", "9999")] * isinstance(effect, Kill) + [("target", name)] * isinstance(
            effect, Launch | Teleport
        )
        if isinstance(effect, Ambience):
            extra = [("noise", effect.cue), ("volume", _numbers([effect.gain]))]
        yield _entity(self._filed([("classname", kind), *extra], item.parent), [self._shape(key)])
        if isinstance(effect, Teleport):
            facing = ("angle", _numbers([(effect.yaw + 90) % 360]))
            yield _entity(
                [
                    ("classname", "misc_teleporter_dest"),
                    ("targetname", name),
                    ("origin", _place(effect.target, ORIGIN_HEIGHT)),
                    facing,
                ],
                [],
            )
        elif isinstance(effect, Launch) and isinstance(item, Brush):
            box, gravity = solids_of([item.faces]).boxes[0], self._document.settings.profile.gravity
            velocity = (effect.target - np.array([box[:, 0].mean(), box[0, 1], box[:, 2].mean()])) / effect.seconds
            rising = max(velocity[1] / gravity + effect.seconds / 2, 0.05)
            x, y, z = box.mean(axis=0) + np.array([velocity[0], gravity * rising / 2, velocity[2]]) * rising
            yield _entity([("classname", "target_position"), ("targetname", name), ("origin", _place((x, y, z)))], [])

    def _group_pairs(self, key: int, group: Group) -> Pairs:
        pairs = list(group.keys) or [
            ("classname", "func_group"),
            ("_tb_type", "_tb_layer" if group.layer else "_tb_group"),
        ]
        if key in self._editor_ids:
            pairs = _with(pairs, _tb_name=group.name or "Group", _tb_id=self._editor_ids[key])
        return self._filed(pairs, group.parent)

    def entities(self) -> Iterator[str]:
        objects, settings = self._document.objects, self._document.settings
        shapes: dict[int, list[int]] = {}
        loose = {}
        for key, item in objects.items():
            if isinstance(item, Brush | Patch) and self._fits_its_group(key, item):
                shapes.setdefault(item.parent, []).append(key)
            elif isinstance(item, Brush | Patch):
                loose[key] = item
        world = _with(list(settings.keys), classname="worldspawn", mapversion="220", message=settings.title or None)
        yield _entity(world, [self._shape(key) for key in shapes.get(0, [])])
        for key, item in objects.items():
            if isinstance(item, Group) and (key in shapes or key in self._editor_ids):
                yield _entity(self._group_pairs(key, item), [self._shape(shape) for shape in shapes.get(key, [])])
            elif isinstance(item, Point):
                yield _entity(self._filed(_with(_point_pairs(item), **_link_pairs(key, item)), item.parent), [])
            elif key in loose:
                yield from self._own_entities(key, loose[key])

    def text(self) -> bytes:
        return ("// Game: Quake\n// Format: Valve\n" + "".join(self.entities())).encode(errors="surrogateescape")


def _aimed(document: MapDocument, keys: list[int]) -> dict[int, Vec]:
    return {
        key: effect.target
        for key in keys
        if isinstance(effect := getattr(document.objects[key], "effect", None), Launch | Teleport)
    }


def encode_quake_map(document: MapDocument) -> tuple[bytes, list[str]]:
    """The file, and warnings about what a `.map` cannot hold."""
    document = _with_instances_opened(document)
    writer = _Writer(document, set())
    text = writer.text()
    if ours := _aimed(document, writer.effect_order):
        # An imported trigger's keys may no longer lead to its target. Reading the file back shows which do not.
        again = read_quake_map(text, "the exported map")
        theirs = list(_aimed(again, [key for key, _ in again.of_kind(Brush)]).values())
        stale = (
            {key for key, target in zip(ours, theirs) if math.dist(ours[key], target) > _SAME_LANDING}
            if len(theirs) == len(ours)
            else set(ours)
        )
        text = _Writer(document, stale).text() if stale else text
    left_out = [item for item in document.objects.values() if isinstance(item, Mesh | Rings | PinnedRoute | OfTheLand)]
    warnings = [
        f"a .map cannot hold models, terrain, rings or routes, so this was left out: {describe(left_out)}"
    ] * bool(left_out)
    return text, warnings + [
        f"the broken brush from line {entry.line} was left out" for entry in document.settings.skipped
    ]
