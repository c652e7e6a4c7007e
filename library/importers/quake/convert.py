"""A parsed `.map` as a document."""

from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np

from engine.arrays import Array, box_around, joined, starts_of
from engine.collision.bevels import bevel_brushes
from engine.collision.effects import EFFECT, SOLID
from engine.collision.world import CONVEX, World, world_of
from engine.errors import StudioError
from engine.geometry.brushes import FAULTS, OPEN, polyhedra_of
from engine.geometry.patches import tessellate
from engine.limits import EXTENT
from engine.movement.controller import Controller
from engine.movement.profile import Profile
from library.documents.faces import Faces, solids_of
from library.documents.map import MapDocument, Settings, Skipped
from library.documents.materials import Role
from library.documents.meshes import require_in_range
from library.documents.objects import Brush, Dependency, Group, Kill, Light, MapObject, Patch, Settlement
from library.importers.quake.entities import Fields, point_object, sky_of, sun_of
from library.importers.quake.space import convert_faces, to_world
from library.importers.quake.syntax import MapFile, RawBrush, RawEntity, RawPatch
from library.importers.quake.textures import LAVA_CONTENTS, PASSABLE_CONTENTS, meaning_of
from library.importers.quake.triggers import Triggers

_UNSEEN_ENTITIES = ("trigger_", "func_door", "func_areaportal", "func_ladder")


def read_quake_map(data: bytes, source: object) -> MapDocument:
    return _Conversion(MapFile(data.decode("utf-8-sig", "surrogateescape"), source)).document()


def treatment_of(fields: Fields) -> tuple[bool, bool]:
    """Whether an entity's brushes are seen, and whether they are solid."""
    seen = not fields.kind.startswith(_UNSEEN_ENTITIES) and fields.text("_tb_layer_omit_from_export") != "1"
    return seen, seen and "illusionary" not in fields.kind and fields.kind != "func_water"


def _collision_of(objects: list[MapObject]) -> World:
    solids = solids_of([item.faces for item in objects if isinstance(item, Brush) and item.solid])
    planes, starts = bevel_brushes(solids)
    meshes = (tessellate(np.array(item.controls)) for item in objects if isinstance(item, Patch) and item.solid)
    triangles = joined((positions[faces].astype("f4").tobytes() for positions, _, _, faces in meshes), "f4", 3, 3)
    convexes = np.zeros(len(solids.boxes), CONVEX)
    convexes["box"], convexes["first"], convexes["end"], convexes["effect"] = (
        solids.boxes,
        starts[:-1],
        starts[1:],
        SOLID,
    )
    return world_of(convexes, planes, triangles, np.zeros(0, EFFECT))


class _Conversion:
    def __init__(self, file: MapFile) -> None:
        self._file, self._faces = file, convert_faces(file.faces)
        brushes = [shape for entity in file.entities for shape in entity.shapes if isinstance(shape, RawBrush)]
        self._brush_index = {brush.start: index for index, brush in enumerate(brushes)}
        self._solids = polyhedra_of(self._faces["points"], starts_of(brush.face_count for brush in brushes))
        self._bounding = (np.diff(self._solids.corner_starts) > 0).tolist()
        self._contents = self._faces["flags"][:, 0].astype(np.int64).tolist()
        self._skipped: list[Skipped] = []

    def document(self) -> MapDocument:
        entities = [(entity, Fields(entity.keys)) for entity in self._file.entities]
        world_entity, world = next((pair for pair in entities if pair[1].kind == "worldspawn"), entities[0])
        ids = starts_of(1 + len(entity.shapes) for entity, _ in entities).tolist()
        editor_groups = {
            fields.text("_tb_id"): key + 1 for key, (_, fields) in zip(ids, entities) if fields.text("_tb_id")
        }
        named = {fields.text("targetname"): fields for entity, fields in reversed(entities) if not entity.shapes}
        named.pop("", None)

        objects: dict[int, MapObject] = {}
        points, volumes = [], []
        for key, (entity, fields) in zip((key + 1 for key in ids), entities):
            parent = editor_groups.get(fields.text("_tb_group") or fields.text("_tb_layer"), 0)
            is_world = entity is world_entity and fields.kind in ("worldspawn", "")
            if not (is_world or entity.shapes or fields.text("_tb_id")):
                points.append((key, self._checked_origin(entity, fields), parent))
                continue
            if not is_world:
                name = fields.text("_tb_name") or fields.text("classname")
                objects[key] = Group(fields.text("_tb_type") == "_tb_layer", fields.keys, parent=parent, name=name)
            shapes = dict(self._shapes(entity, fields, key, 0 if is_world else key))
            objects |= shapes
            if fields.kind.startswith("trigger_"):
                volumes.append((fields, {key: item for key, item in shapes.items() if isinstance(item, Brush)}))
        _cut_group_cycles(objects)

        collision = _collision_of(list(objects.values()))
        controller, triggers = Controller(collision, Profile()), Triggers(collision)
        is_quake_3 = not world.text("wad") and any("/" in texture for texture in self._file.textures)
        for key, fields, parent in points:
            objects[key] = point_object(fields, named.get(fields.text("target")), parent, controller, is_quake_3)
        settlements = {own.text("targetname"): key for key, own, _ in points if isinstance(objects[key], Settlement)}
        for key, fields, _ in points:
            if isinstance(objects[key], Dependency) and fields.text("target"):
                objects[key] = msgspec.structs.replace(
                    objects[key], settlement=settlements.get(fields.text("target"), 0)
                )
        for fields, brushes in (volume for volume in volumes if volume[1]):
            boxes = solids_of([brush.faces for brush in brushes.values()]).boxes
            box = box_around(boxes)
            effect = triggers.effect_of(fields, named.get(fields.text("target")), box)
            objects |= {key: msgspec.structs.replace(brush, effect=effect) for key, brush in brushes.items()}

        title, sky = world.text("message"), sky_of(world, any(type(item) is Light for item in objects.values()))
        document = MapDocument(
            Settings(title, sun=sun_of(world), sky=sky, keys=world.keys, skipped=tuple(self._skipped))
        )
        document = document.updated(objects)
        return document.with_roles(
            Role(role.name, meaning_of(role.name).surface, glow=0.6 * meaning_of(role.name).deadly)
            for role in document.roles
        )

    def _checked_origin(self, entity: RawEntity, fields: Fields) -> Fields:
        if fields.text("origin").strip() and fields.numbers("origin", 3) is None:
            self._file.refuse(f"the origin {fields.text('origin')!r} is not three finite numbers", entity.start)
        self._require_in_range(np.array(fields.origin), entity.start)
        return fields

    def _require_in_range(self, positions: Array, place: int) -> None:
        try:
            require_in_range(positions)
        except StudioError as error:
            self._file.refuse(error, place)

    def _shapes(
        self, entity: RawEntity, fields: Fields, first_key: int, parent: int
    ) -> Iterator[tuple[int, MapObject]]:
        seen, solid = treatment_of(fields)
        for key, shape in enumerate(entity.shapes, start=first_key + 1):
            if isinstance(shape, RawPatch):
                controls: Any = np.concatenate([to_world(shape.controls[..., :3]), shape.controls[..., 3:]], axis=2)
                self._require_in_range(controls, entity.start)
                controls = tuple(tuple(map(tuple, row)) for row in controls.tolist())
                yield (
                    key,
                    Patch(
                        shape.texture, controls, solid and not meaning_of(shape.texture).passable, seen, parent=parent
                    ),
                )
            elif brush := self._brush(shape, solid, seen, parent):
                yield key, brush

    def _brush(self, raw: RawBrush, solid: bool, seen: bool, parent: int) -> Brush | None:
        span = range(raw.first_face, raw.first_face + raw.face_count)
        if fault := self._solids.faults[self._brush_index[raw.start]]:
            if fault == OPEN or np.abs(self._faces["points"][span]).max(initial=0) > EXTENT:
                self._require_in_range(self._faces["points"][span], raw.start)
            text = self._file.text[raw.start : raw.end]
            self._skipped.append(
                Skipped(self._file.line_of(raw.start), f"the brush was set aside: {FAULTS[fault]}", text=text)
            )
            return None
        kept = [face for face in span if self._bounding[face]]
        roles = tuple(self._file.textures[face] for face in kept)
        table = self._faces[span.start : span.stop] if len(kept) == len(span) else self._faces[kept]
        meanings, contents = {meaning_of(role) for role in roles}, self._contents[kept[0]]
        deadly = contents & LAVA_CONTENTS or any(meaning.deadly for meaning in meanings)
        passable = contents & PASSABLE_CONTENTS or any(meaning.passable for meaning in meanings)
        return Brush(
            Faces(roles, table.tobytes()),
            solid and not passable,
            seen,
            Kill() if deadly and solid else None,
            parent=parent,
        )


def _cut_group_cycles(objects: dict[int, MapObject]) -> None:
    for key in [key for key, item in objects.items() if isinstance(item, Group)]:
        trail, parent = {key}, objects[key].parent
        while parent in objects and parent not in trail:
            trail.add(parent)
            parent = objects[parent].parent
        if parent:
            objects[key] = msgspec.structs.replace(objects[key], parent=0)
