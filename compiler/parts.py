"""Cuts a document into parts: a brush, a patch, a ring, or a compact piece of a mesh.

A part holds packed arrays and digests of them. It is made once for each version of an object, and the later stages
join the parts that they need.
"""

import hashlib
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, box_around, starts_of, triangle_normals, unit
from engine.collision.bevels import bevel_brushes
from engine.collision.effects import EFFECT, KILL, LAUNCH, RING, TELEPORT
from engine.geometry.boxtree import build_tree, clusters, triangle_boxes
from engine.geometry.brushes import polyhedra_of
from engine.geometry.patches import tessellate
from engine.package.level import VERTEX, Pass
from library.documents.faces import face_table, faces_through, solids_of
from library.documents.instances import expanded
from library.documents.meshes import MeshData, mesh_data
from library.documents.objects import AnyEffect, Brush, Instance, Kill, Launch, MapObject, Mesh, Patch, Rings, Teleport

HIDES_NOTHING, HIDES_LIQUID, HIDES_ALL = range(3)

DRAWN_FACE = np.dtype(
    [
        ("normal", "<f8", 3),
        ("offset", "<f8"),
        ("projection", "<f8", (2, 4)),
        ("corners", "<i4"),
        ("role", "<u2"),
        ("in_repeats", "u1"),
        ("drawn_in", "u1"),
    ]
)

SUMMARY = np.dtype(
    [
        ("box", "<f8", (2, 3)),
        ("look", "S16"),  # A digest of all that decides how the part is drawn.
        ("shape", "S16"),  # A digest of its form and its collision alone.
        ("owner", "<i8"),
        ("code", "<i8"),  # Its place in the quadtree, which the layout fills in.
        ("weight", "<i4"),
        ("items", "<i4"),  # Convex shapes, or triangles.
        ("hides", "u1"),
        ("passes", "u1"),  # A bit for each pass in which some of it is seen.
        ("solid", "?"),
        ("volume", "?"),
        ("is_brush", "?"),
        ("is_convex", "?"),
        ("is_apart", "?"),  # Terrain and plants, which are not drawn from their parts.
    ]
)
PIECE = np.dtype([("box", "<f8", (2, 3)), ("planes", "<i8")])
"""One of a part's several convex shapes."""

_PIECE_TRIANGLES = 512
_BALL = unit(np.array([(x, y, z) for x in (-1, 0, 1) for y in (-1, 0, 1) for z in (-1, 0, 1) if x or y or z], float))

Styles = Mapping[str, tuple[int, Pass]]
"""For each role, its index and its pass."""


class Part(NamedTuple):
    summary: bytes
    faces: bytes = b""
    corners: bytes = b""
    planes: bytes = b""
    """With bevels."""
    effect: bytes = b""
    vertices: bytes = b""
    triangles: bytes = b""
    passes: bytes = b""
    collision: bytes = b""
    tree: bytes = b""
    """Over its items, if it has several."""
    pieces: bytes = b""


def _digest(*pieces: bytes) -> bytes:
    return hashlib.sha256(b"".join(pieces)).digest()[:16]


def _runs(table: Array, starts: Array) -> list[bytes]:
    data, size = table.tobytes(), table[:1].nbytes
    return [data[first * size : end * size] for first, end in pairwise(starts.tolist())]


def _effect_row(effect: AnyEffect | None) -> bytes:
    if not isinstance(effect, Kill | Launch | Teleport):
        return b""
    row = np.zeros(1, EFFECT)
    row["kind"] = {Kill: KILL, Launch: LAUNCH, Teleport: TELEPORT}[type(effect)]
    for field in effect.__struct_fields__:
        row[field] = getattr(effect, field)
    return row.tobytes()


def _brush_parts(owners: Sequence[int], items: Sequence[Brush], styles: Styles) -> list[Part]:
    effects = [_effect_row(brush.effect) for brush in items]
    table, solids = face_table([brush.faces for brush in items]), solids_of([brush.faces for brush in items])
    face_counts, firsts = np.diff(solids.face_starts), solids.face_starts[:-1]
    drawn = np.zeros(len(table), DRAWN_FACE)
    drawn["normal"], drawn["offset"], drawn["corners"] = (
        solids.planes[:, :3],
        solids.planes[:, 3],
        np.diff(solids.corner_starts),
    )
    drawn["projection"] = np.concatenate(
        [table["axes"] / table["scale"][..., None], table["offset"][..., None]], axis=2
    )
    drawn["role"], passes = np.array([styles[role] for brush in items for role in brush.faces.roles]).T
    passes[~np.repeat([brush.seen for brush in items], face_counts)] = Pass.UNSEEN
    drawn["in_repeats"], drawn["drawn_in"] = table["in_repeats"] != 0, passes

    has = {kind: np.logical_or.reduceat(passes == kind, firsts) for kind in Pass}
    summary = np.zeros(len(items), SUMMARY)
    summary["box"], summary["owner"], summary["weight"], summary["is_brush"] = (
        solids.boxes,
        owners,
        3 * face_counts,
        True,
    )
    summary["items"], summary["is_convex"] = 1, True
    summary["hides"] = np.select([has[Pass.LIQUID], has[Pass.OPAQUE] & ~has[Pass.CUTOUT]], [HIDES_LIQUID, HIDES_ALL])
    summary["passes"] = sum(has[kind] << kind for kind in Pass if kind != Pass.UNSEEN)
    summary["volume"] = list(map(bool, effects))
    summary["solid"] = [brush.solid and brush.effect is None for brush in items]

    faces, corners = _runs(drawn, solids.face_starts), _runs(solids.corners, solids.corner_starts[solids.face_starts])
    planes = _runs(*bevel_brushes(solids))
    summary["look"] = [_digest(own) for own in faces]
    summary["shape"] = [_digest(*own, bytes([brush.solid])) for *own, brush in zip(planes, effects, items)]
    return [Part(*own) for own in zip(_runs(summary, np.arange(len(items) + 1)), faces, corners, planes, effects)]


def _ring_parts(owner: int, rings: Rings) -> list[Part]:
    centres = np.array(rings.centres, float)
    across = unit(np.cross(_BALL, (0.36, 0.48, 0.8)))
    ball = rings.radius * _BALL[:, None] + np.stack([0 * across, across, np.cross(_BALL, across)], axis=1)
    solids = polyhedra_of((centres[:, None, None] + ball).reshape(-1, 3, 3), starts_of([len(ball)] * len(centres)))
    effects = np.zeros(len(centres), EFFECT)
    effects["kind"], effects["speed"], effects["centre"] = RING, rings.speed, centres
    effects["target"], effects["back"] = np.vstack([centres[1:], centres[-1:]]), np.vstack([centres[:1], centres[:-1]])
    parts = []
    for box, planes, effect in zip(solids.boxes, _runs(*bevel_brushes(solids)), effects):
        summary = np.zeros(1, SUMMARY)
        summary["box"], summary["owner"], summary["volume"], summary["weight"] = box, owner, True, 20
        summary["items"], summary["is_convex"] = 1, True
        summary["shape"] = _digest(planes, effect.tobytes())
        parts.append(Part(summary.tobytes(), planes=planes, effect=effect.tobytes()))
    return parts


def _vertices_of(mesh: MeshData, chosen: Array, roles: Array) -> tuple[Array, Array]:
    """Vertices and triangles for some of a mesh's triangles. Missing normals are flat, and missing UVs upright."""
    corners = mesh.triangles[chosen].astype(np.int64)
    positions, normals, uvs = mesh.positions[corners], mesh.normals[corners], mesh.uvs[corners]
    no_normal, no_uv = np.abs(normals).max(axis=2).min(axis=1) == 0, ~np.isfinite(uvs.sum(axis=(1, 2)))
    vertices = np.zeros((len(chosen), 3), VERTEX)
    normals[no_normal] = unit(triangle_normals(positions[no_normal]))[:, None]
    uvs[no_uv] = positions[no_uv] @ faces_through(positions[no_uv], "").table["axes"].swapaxes(1, 2)
    vertices["position"], vertices["uv"], vertices["in_repeats"] = positions, uvs.clip(-1e8, 1e8), ~no_uv[:, None]
    vertices["normal"][..., :3], vertices["role"] = np.rint(np.nan_to_num(normals).clip(-1, 1) * 127), roles[:, None]
    if no_normal.any() or no_uv.any():
        return vertices.ravel(), np.arange(vertices.size).reshape(-1, 3)
    _, firsts, shared = np.unique(corners << 16 | roles[:, None], return_index=True, return_inverse=True)
    return vertices.ravel()[firsts], shared.reshape(-1, 3)


def _mesh_parts(owner: int, mesh: MeshData, styles: Array, solid: bool, two_sided: bool = False) -> list[Part]:
    corners = mesh.positions[mesh.triangles].astype("<f4") + np.float32(0)
    boxes, parts = triangle_boxes(corners), []
    for chosen in clusters(boxes, _PIECE_TRIANGLES) if len(boxes) else ():
        roles, passes = styles[mesh.slots[chosen]].T
        vertices, triangles = _vertices_of(mesh, chosen, roles)
        if two_sided:
            backs = vertices.copy()
            backs["normal"] *= -1
            triangles = np.concatenate([triangles, triangles[:, ::-1] + len(vertices)])
            vertices, passes = np.concatenate([vertices, backs]), np.tile(passes, 2)
        drawn = vertices.tobytes(), triangles.astype("<u4").tobytes(), passes.astype("u1").tobytes()
        shape = corners[chosen].tobytes()
        summary = np.zeros(1, SUMMARY)
        summary["box"] = box_around(boxes[chosen])
        summary["owner"], summary["weight"], summary["solid"] = owner, len(chosen), solid
        summary["items"] = len(chosen)
        summary["passes"] = np.bitwise_or.reduce(1 << passes) & ~(1 << Pass.UNSEEN)
        summary["look"], summary["shape"] = _digest(*drawn), _digest(shape, bytes([solid]))
        parts.append(Part(summary.tobytes(), b"", b"", b"", b"", *drawn, shape, _tree_of(boxes[chosen])))
    return parts


def _tree_of(boxes: Array) -> bytes:
    return build_tree(boxes).tobytes() if len(boxes) > 1 else b""


def apart_part(owner: int, shape: bytes, pieces: Array | None = None) -> Part:
    """The collision of terrain or plants: triangles or, given their pieces, the planes of convex shapes."""
    boxes = triangle_boxes(np.frombuffer(shape, "<f4").reshape(-1, 3, 3)) if pieces is None else pieces["box"]
    summary, is_convex = np.zeros(1, SUMMARY), pieces is not None
    summary["box"], summary["owner"], summary["is_convex"] = box_around(boxes), owner, is_convex
    summary["look"] = summary["shape"] = _digest(shape)
    summary["items"], summary["weight"] = len(boxes), len(boxes) * (1 + 5 * is_convex)
    summary["passes"], summary["solid"], summary["is_apart"] = 1 << Pass.OPAQUE, True, True
    if pieces is None:
        return Part(summary.tobytes(), collision=shape, tree=_tree_of(boxes))
    return Part(summary.tobytes(), planes=shape, tree=_tree_of(boxes), pieces=pieces.tobytes())


def _other_parts(owner: int, item: Patch | Mesh | Rings, styles: Styles) -> list[Part]:
    if isinstance(item, Rings):
        return _ring_parts(owner, item)
    if isinstance(item, Patch):
        positions, normals, uvs, triangles = tessellate(np.array(item.controls, float))
        mesh = MeshData(positions, normals, uvs, triangles, np.zeros(len(triangles), np.int64))
        role, drawn_in = styles[item.role]
        return _mesh_parts(owner, mesh, np.array([(role, drawn_in if item.seen else Pass.UNSEEN)]), item.solid)
    mesh = mesh_data(item.blob)
    mesh = mesh._replace(positions=mesh.positions + np.array(item.position))
    return _mesh_parts(owner, mesh, np.array([styles[role] for role in item.roles]), item.solid, item.two_sided)


def parts_of(objects: Mapping[int, MapObject], styles: Styles, conceal: bool) -> dict[int, list[Part]]:
    """With `conceal`, objects that are hidden in the editor are unseen."""
    if conceal and (hidden := {key: item for key, item in objects.items() if item.hidden}):
        unseen = {role: (index, Pass.UNSEEN) for role, (index, _) in styles.items()}
        shown = {key: item for key, item in objects.items() if not item.hidden}
        return parts_of(shown, styles, False) | parts_of(hidden, unseen, False)
    owned = [
        (key, own)
        for key, item in objects.items()
        for own in (expanded(item) if isinstance(item, Instance) else [item])
    ]
    owners, brushes = (
        [key for key, item in owned if type(item) is Brush],
        [item for _, item in owned if type(item) is Brush],
    )
    parts: dict[int, list[Part]] = {}
    for key, part in zip(owners, _brush_parts(owners, brushes, styles) if brushes else ()):
        parts.setdefault(key, []).append(part)
    for key, item in owned:
        if isinstance(item, Patch | Mesh | Rings):
            parts.setdefault(key, []).extend(_other_parts(key, item, styles))
    return parts
