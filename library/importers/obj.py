"""Wavefront OBJ. trimesh is not used here: it fans concave polygons, and takes a second to import."""

import re
from pathlib import Path

import mapbox_earcut
import numpy as np

from engine import limits
from engine.arrays import Array, as_vec, fan_triangles, starts_of, triangle_normals, unit
from engine.errors import StudioError, file_error
from library.documents.materials import Material, Role
from library.documents.meshes import MeshData
from library.importers.side_files import read_side_file
from library.storage.blobs import Blob
from library.textures.images import decode_image

_WIDTHS = {"v": 3, "vt": 2, "vn": 3}
_MAP_OPTION = re.compile(r"-[a-z]+(\s+(on|off|[-+.\d]+|[rgbmlz])(?=\s))+\s+")


def _lines(data: bytes) -> list[str]:
    return data.decode("utf-8-sig", "surrogateescape").splitlines()


def _numbers(words: list[str], dtype: type, lines: list[int] | Array, path: Path) -> Array:
    """`lines` has the line of each row of words."""
    try:
        values: Array = np.array(words, dtype)
        if np.isfinite(values).all():
            return values
    except (ValueError, OverflowError):
        pass
    for index, word in enumerate(words):
        if not re.fullmatch(r"[-+]?\d{1,18}" if dtype is int else r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?", word):
            raise file_error(path, f"{word!r} is not a finite number", lines[index * len(lines) // len(words)])
    raise file_error(path, "a number cannot be read")


def _triangulated(positions: Array, corner_starts: Array) -> tuple[Array, Array]:
    """Fans, except where a fan would fold over because the polygon is concave."""
    triangles, polygons = fan_triangles(corner_starts)
    normals = triangle_normals(positions[triangles])
    totals = np.column_stack([np.bincount(polygons, axis, len(corner_starts) - 1) for axis in normals.T])
    concave = np.unique(polygons[np.einsum("ij,ij->i", normals, totals[polygons]) < 0])
    kept = ~np.isin(polygons, concave)
    all_triangles, all_polygons = [triangles[kept]], [polygons[kept]]
    for polygon in concave:
        first, end = corner_starts[polygon : polygon + 2]
        outline = np.ascontiguousarray(np.delete(positions[first:end], np.abs(totals[polygon]).argmax(), axis=1))
        ears = mapbox_earcut.triangulate_float64(outline, np.array([end - first], np.uint32)).reshape(-1, 3) + first
        backward = triangle_normals(positions[ears]) @ totals[polygon] < 0
        all_triangles.append(np.where(backward[:, None], ears[:, ::-1], ears))
        all_polygons.append(np.full(len(ears), polygon))
    return np.concatenate(all_triangles), np.concatenate(all_polygons)


def _read_materials(folder: Path, name: str, notes: list[str]) -> dict[str, Role]:
    materials: dict[str, dict[str, str]] = {}
    current: dict[str, str] = {}
    for line in _lines(read_side_file(folder, name)):
        word, rest = [*line.split(None, 1), "", ""][:2]
        if word == "newmtl":
            current = materials.setdefault(rest.strip(), {})
        current[word.lower()] = rest.strip()
    roles = {}
    for role, fields in materials.items():
        image, tint = None, None
        try:
            if "map_kd" in fields:
                image = Blob(read_side_file(folder, _MAP_OPTION.sub("", fields["map_kd"])))
                decode_image(image.data)
            elif "kd" in fields:
                tint = as_vec(np.nan_to_num(np.array((fields["kd"].split() * 3)[:3], float)).clip(0, 1))
        except (StudioError, ValueError) as error:
            image = None
            notes.append(f"material {role} is drawn with a stand-in: {error}")
        roles[role] = Role(
            role, material=Material(role, colour=image, tint=tint or (1.0, 1.0, 1.0)) if image or tint else None
        )
    return roles


def read_obj(data: bytes, path: Path, notes: list[str]) -> tuple[MeshData, list[Role]]:
    words: dict[str, list[str]] = {kind: [] for kind in (*_WIDTHS, "f")}
    lines: dict[str, list[int]] = {kind: [] for kind in words}
    sizes, slots, slot_of, materials, material, held = [], [], dict[str, int](), dict[str, Role](), "surface", ""
    for number, line in enumerate(_lines(data), start=1):
        if line.endswith("\\") and not line.startswith("#"):
            held += line[:-1] + " "
            continue
        line, held = held + line, ""
        kind, *rest = line.partition("#")[0].split() or [""]
        if kind == "f":
            sizes.append(len(rest))
            slots.append(slot_of.setdefault(material, len(slot_of)))
        elif kind in _WIDTHS:
            rest = ([*rest, "0"] if kind == "vt" else rest)[: _WIDTHS[kind]]
        else:
            name = line.strip()[len(kind) :].strip()
            material = (name or "surface") if kind == "usemtl" else material
            try:
                materials |= _read_materials(path.parent, name, notes) if kind == "mtllib" else {}
            except StudioError as error:
                notes.append(f"its materials are drawn with stand-ins: {error}")
            continue
        if len(rest) < _WIDTHS.get(kind, 3):
            raise file_error(path, f"'{kind}' needs at least {_WIDTHS.get(kind, 3)} values", number)
        words[kind] += rest
        lines[kind].append(number)
    if not sizes:
        raise file_error(path, "it has no faces")
    try:
        limits.require_at_most(sum(sizes) - 2 * len(sizes), limits.TRIANGLES, "triangles")
    except StudioError as error:
        raise file_error(path, error) from error

    corner_lines = np.repeat(lines["f"], sizes)
    plain = "/" not in "".join(words["f"])
    fields = words["f"] if plain else [part or "0" for word in words["f"] for part in [*word.split("/"), "", ""][:3]]
    indices = np.zeros((len(corner_lines), 3), np.int64)
    indices[:, : 1 if plain else 3] = _numbers(fields, int, corner_lines, path).reshape(len(indices), -1)
    tables = []
    for column, (kind, width) in enumerate(_WIDTHS.items()):
        table, index = _numbers(words[kind], float, lines[kind], path).reshape(-1, width), indices[:, column]
        given = index != 0 if column else np.ones(len(index), bool)
        index += np.where(index < 0, np.searchsorted(lines[kind], corner_lines) + 1, 0)  # Counted back from its line.
        wrong = given & ((index < 1) | (index > len(table)))
        if column == 0 and wrong.any():
            raise file_error(path, "a face names a vertex that is not there", corner_lines[wrong][0])
        index[wrong] = 0
        tables.append(np.concatenate([np.full((1, width), np.nan if kind == "vt" else 0.0), table]))

    triangles, polygons = _triangulated(tables[0][indices[:, 0]], starts_of(sizes))
    keys = indices[:, 0] if plain else np.ascontiguousarray(indices).view("V24").ravel()
    _, firsts, vertex_of = np.unique(keys, return_index=True, return_inverse=True)
    positions, uvs, normals = (table[indices[firsts, column]] for column, table in enumerate(tables))
    mesh = MeshData(positions, unit(normals), uvs * (1, -1) + (0, 1), vertex_of[triangles], np.array(slots)[polygons])
    return mesh, [materials.get(name, Role(name)) for name in slot_of]


def encode_obj(corners: Array) -> bytes:
    """Triangles shaped (n, 3, 3), with their shared corners welded."""
    points = np.ascontiguousarray(corners.reshape(-1, 3).round(6) + 0.0)
    _, firsts, vertex_of = np.unique(points.view("V24").ravel(), return_index=True, return_inverse=True)
    vertices = "v %.6f %.6f %.6f\n" * len(firsts) % tuple(points[firsts].ravel().tolist())
    return (vertices + "f %d %d %d\n" * len(corners) % tuple((vertex_of + 1).tolist())).encode()
