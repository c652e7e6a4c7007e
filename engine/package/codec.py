"""Levels to and from `.sfpak` bytes. Packages come from strangers, so every index and number is checked."""

from itertools import pairwise
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from engine.arrays import Array, joined, starts_of
from engine.collision.bevels import PLANE_COLUMNS
from engine.collision.effects import EFFECT, RING, SOLID
from engine.collision.world import CONVEX, World, world_of
from engine.movement.profile import Profile
from engine.navigation.graph import CELL, LINK, LINK_NAMES, Graph, floors_of, graph_of
from engine.navigation.rims import RIM
from engine.package.atlas_codec import AtlasDescription, decode_atlas, encode_atlas
from engine.package.container import MANIFEST, Buffer, DamagedError, pack, read_container, unpack
from engine.package.ground_codec import GroundDescription, decode_ground, encode_ground, ground_meshes
from engine.package.level import (
    MOST_RIDES,
    VERTEX,
    Contents,
    Level,
    Marker,
    Minimap,
    Pass,
    Scenery,
    SurfaceMesh,
    Zone,
    surface_mesh,
)
from engine.package.light_codec import LightDescription, decode_light, encode_light
from engine.package.rules import Rules
from engine.package.sky import Sky, Sun

FORMAT = 1

_MESH = np.dtype([("vertices", "<u4"), ("triangles", "<u4", len(Pass))])
_TABLES: dict[str, np.dtype] = {
    "surfaces/meshes.bin": _MESH,
    "surfaces/vertices.bin": VERTEX,
    "surfaces/triangles.bin": np.dtype(("<u4", 3)),
    "collision/convexes.bin": CONVEX,
    "collision/planes.bin": np.dtype(("<f8", PLANE_COLUMNS)),
    "collision/triangles.bin": np.dtype(("<f4", (3, 3))),
    "collision/effects.bin": EFFECT,
    "navigation/cells.bin": CELL,
    "navigation/corners.bin": np.dtype(("<f8", 3)),
    "navigation/links.bin": LINK,
    "navigation/rims.bin": RIM,
}
_MINIMAP = "minimap.png"
_LARGEST_NUMBER = 1e9


class _Hashes(msgspec.Struct):
    geometry_hash: str
    gameplay_fingerprint: str


class _Minimap(msgspec.Struct):
    area: tuple[float, float, float, float]
    rides: Annotated[tuple[tuple[float, float, float, float], ...], msgspec.Meta(max_length=MOST_RIDES)] = ()


class _Description(msgspec.Struct):
    name: str
    contents: Contents
    profile: Profile
    markers: tuple[Marker, ...]
    atlas: AtlasDescription
    sun: Sun
    zones: tuple[Zone, ...] = ()
    sky: Sky = msgspec.field(default_factory=Sky)
    light: LightDescription | None = None
    minimap: _Minimap | None = None
    ground: GroundDescription | None = None
    rules: Rules = msgspec.field(default_factory=Rules)


def _bytes_of(parts: list[Array]) -> Buffer:
    """One alone is not copied, since a landscape's links are hundreds of megabytes."""
    views = [np.ascontiguousarray(part).reshape(-1).view(np.uint8).data for part in parts]
    return views[0] if len(views) == 1 else b"".join(views)


def encode_level(level: Level) -> bytes:
    scenery, world, graph = level.scenery, level.world, level.graph
    drawn = [*scenery.meshes, *ground_meshes(scenery.ground)]
    shown = [mesh.triangles[: mesh.pass_starts[Pass.UNSEEN]] for mesh in drawn]
    meshes = np.zeros(len(shown), _MESH)
    for entry, mesh in zip(meshes, drawn):
        entry["vertices"] = len(mesh.vertices)
        entry["triangles"][: Pass.UNSEEN] = np.diff(mesh.pass_starts)[: Pass.UNSEEN]
    tables = (
        [meshes],
        [mesh.vertices for mesh in drawn],
        shown,
        *([table] for table in (world.convexes, world.planes, world.triangles, world.effects)),
        *([table] for table in (graph.floors.cells, graph.floors.corners, graph.links, graph.rims)),
    )
    members = {name: _bytes_of(parts) for name, parts in zip(_TABLES, tables, strict=True)}
    atlas, pictures = encode_atlas(scenery.materials)
    light, light_members = encode_light(scenery.light)
    ground, ground_members = encode_ground(scenery.ground)
    members |= pictures | light_members | ground_members | ({_MINIMAP: level.minimap.png} if level.minimap else {})
    description = _Description(
        level.name.encode(errors="replace").decode(),
        level.contents,
        level.profile,
        level.markers,
        atlas,
        scenery.sun,
        level.zones,
        scenery.sky,
        light,
        _Minimap(level.minimap.area, level.minimap.rides) if level.minimap else None,
        ground,
        level.rules,
    )
    members["level.json"] = msgspec.json.encode(description)
    hashes = _Hashes(level.geometry_hash, level.gameplay_fingerprint)
    return pack(members, FORMAT, msgspec.structs.asdict(hashes))


def _require(sound: object, what: str) -> None:
    if not sound:
        raise DamagedError(f"it is not a valid package: {what}")


def _all_within(values: Array, low: float, high: float) -> bool:
    return values.size == 0 or bool(low <= values.min() and values.max() <= high)  # NaN fails both.


def _table(members: dict[str, bytes], name: str) -> Array:
    dtype = _TABLES[name]
    _require(name in members and len(members[name]) % dtype.itemsize == 0, f"{name} is missing or cut short")
    table = joined([members[name]], dtype.base, *dtype.shape)
    for column in [table[field] for field in dtype.names] if dtype.names else [table]:
        if column.dtype.kind == "f":
            _require(_all_within(column, -_LARGEST_NUMBER, _LARGEST_NUMBER), f"{name} holds an impossible number")
    return table


def _runs_tile(runs: Array, total: int, shortest: int) -> bool:
    """Whether runs of `first` to `end` follow one another through a table, with none too short."""
    edges = np.append(runs["first"], total).astype(np.int64)
    return bool(edges[0] == 0 and (runs["end"] == edges[1:]).all() and (np.diff(edges) >= shortest).all())


def _meshes(members: dict[str, bytes], materials: int) -> tuple[SurfaceMesh, ...]:
    meshes, vertices, triangles = (_table(members, name) for name in _TABLES if name.startswith("surfaces/"))
    counts = meshes["triangles"].sum(axis=1, dtype=np.int64)
    _require(
        meshes["vertices"].sum(dtype=np.int64) == len(vertices) and counts.sum() == len(triangles),
        "meshes do not add up",
    )
    _require(_all_within(vertices["role"], 0, materials - 1), "a vertex has no material")
    found = []
    for entry, own, faces in zip(meshes, pairwise(starts_of(meshes["vertices"])), pairwise(starts_of(counts))):
        mesh = surface_mesh(vertices[slice(*own)], triangles[slice(*faces)], starts_of(entry["triangles"]))
        _require(_all_within(mesh.triangles, 0, len(mesh.vertices) - 1), "a triangle has no vertex")
        found.append(mesh)
    return tuple(found)


def _world(members: dict[str, bytes]) -> World:
    convexes, planes, triangles, effects = (_table(members, name) for name in _TABLES if name.startswith("collision/"))
    _require(_runs_tile(convexes, len(planes), 4), "a solid has no planes")
    _require(_all_within(np.linalg.norm(planes[:, :3], axis=1), 0.999, 1.001), "a plane has no direction")
    _require(_all_within(convexes["effect"], SOLID, len(effects) - 1), "a volume has no effect")
    _require(_all_within(effects["kind"], 0, RING), "an effect is of an unknown kind")
    return world_of(convexes, planes, triangles, effects)


def _graph(members: dict[str, bytes]) -> Graph:
    cells, corners, links, rims = (_table(members, name) for name in _TABLES if name.startswith("navigation/"))
    _require(_runs_tile(cells, len(corners), 3), "a cell has no corners")
    _require(all(_all_within(links[end], 0, len(cells) - 1) for end in ("source", "target")), "a link has no cell")
    _require((np.diff(links["source"]) >= 0).all(), "links are out of order")
    _require(_all_within(links["kind"], 0, len(LINK_NAMES) - 1), "a link is of an unknown kind")
    _require(_all_within(rims["cell"], 0, len(cells) - 1), "a rim has no cell")
    return graph_of(floors_of(cells, corners), links, rims)


def decode_level(data: bytes) -> Level:
    members = unpack(data, FORMAT)
    try:
        hashes = msgspec.json.decode(members[MANIFEST], type=_Hashes)
        about = msgspec.json.decode(members.get("level.json", b""), type=_Description)
    except ValueError as error:
        raise DamagedError(f"it is not a valid package: {error}") from error
    meshes = _meshes(members, len(about.atlas.materials))
    own = max(len(meshes) - about.ground.mesh_count, 0) if about.ground else len(meshes)
    scenery = Scenery(
        meshes[:own],
        decode_atlas(about.atlas, members),
        about.sun,
        about.sky,
        decode_light(about.light, members),
        decode_ground(about.ground, members, meshes[own:], len(about.atlas.materials)) if about.ground else None,
    )
    chart = about.minimap
    minimap = Minimap(members[_MINIMAP], chart.area, chart.rides) if chart and _MINIMAP in members else None
    return Level(
        about.name,
        about.profile,
        about.markers,
        scenery,
        _world(members),
        _graph(members),
        hashes.geometry_hash,
        hashes.gameplay_fingerprint,
        about.contents,
        about.zones,
        minimap,
        about.rules,
    )


def read_package(path: Path) -> tuple[Level, str]:
    """A checked level, and its package hash."""
    return read_container(path, decode_level)
