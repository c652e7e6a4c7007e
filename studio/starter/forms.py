"""The shapes that the kit is modelled from."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array, Vec, unit
from library.documents.faces import faces_through
from library.documents.meshes import MeshData, mesh_blob
from library.documents.objects import Brush, Light, MapObject, Mesh
from library.documents.solids import bounded_by, hull_points
from library.documents.transforms import Transform, rotation
from map_studio.edits import box

FLAME = (1.0, 0.56, 0.24)
_ROOF_REPEAT, _ROOF_THICKNESS = 2.5, 0.2


class Sheet(NamedTuple):
    """A smooth grid of points. From its front, rows run down and columns to the right."""

    role: str
    points: Array
    uvs: Array


def block(x: float, z: float, low: float, high: float, role: str, at: tuple[float, float] = (0, 0)) -> Brush:
    """A box that is `x` by `z` across, about a place on the ground."""
    return box((at[0] - x / 2, low, at[1] - z / 2), (at[0] + x / 2, high, at[1] + z / 2), role)


def trim(brush: Brush) -> Brush:
    """Drawn, and not solid, so that nobody catches on it."""
    return msgspec.structs.replace(brush, solid=False)


def hull(points: ArrayLike, role: str) -> Brush:
    planes = hull_points(np.asarray(points).round(3))
    faces = None if planes is None else bounded_by(faces_through(planes, role))
    assert faces is not None
    return Brush(faces)


def drum(
    radii: tuple[float, float], low: float, high: float, role: str, at: tuple[float, float] = (0, 0), sides: int = 8
) -> Brush:
    """The radii are to the flat sides, below and above."""
    turns = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    ring = np.column_stack([np.cos(turns), 0 * turns, np.sin(turns)]) / np.cos(np.pi / sides)
    return hull(np.vstack([ring * radius + (at[0], y, at[1]) for radius, y in zip(radii, (low, high))]), role)


def beam(start: Vec, end: Vec, width: float, height: float, role: str) -> Brush:
    """Its ends are upright, and the points given are on its underside."""
    side = unit(np.cross(np.subtract(end, start), (0, 1, 0))) * width / 2
    return hull(
        [np.add(point, (0, up, 0)) + side * way for point in (start, end) for way in (1, -1) for up in (0, height)],
        role,
    )


def lamp(position: Vec, strength: float, radius: float = 0.45) -> Light:
    return Light(position, colour=FLAME, strength=strength, radius=radius, reach=round(2.2 * (strength / 4) ** 0.5, 1))


def moved(items: Iterable[MapObject], offset: Vec = (0, 0, 0), yaw: float = 0) -> list[MapObject]:
    return list(map(Transform(rotation(1, yaw), shift=offset), items))


def turns(items: Iterable[MapObject], count: int = 4) -> list[MapObject]:
    """Copies all the way round the origin."""
    own = list(items)
    return [item for turn in range(count) for item in moved(own, yaw=360 / count * turn)]


def mesh(sheets: Iterable[Sheet], solid: bool = False, two_sided: bool = False) -> Mesh:
    tables, roles, first = [], dict[str, int](), 0
    for role, points, uvs in sheets:
        normals = unit(np.cross(np.gradient(points, axis=0), np.gradient(points, axis=1)))
        for pole, beside in ((0, 1), (-1, -2)):
            normals[pole] = np.where(normals[pole].any(axis=1, keepdims=True), normals[pole], normals[beside])
        grid = first + np.arange(points.size // 3).reshape(points.shape[:2])
        first += grid.size
        quads = np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]], axis=2).reshape(-1, 4)
        triangles = np.concatenate([quads[:, :3], quads[:, [0, 2, 3]]])
        corners = points.reshape(-1, 3)[triangles - grid[0, 0]]
        triangles = triangles[
            np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1) > 1e-6
        ]
        slots = np.full(len(triangles), roles.setdefault(role, len(roles)))
        tables.append(
            (
                points.reshape(-1, 3).round(4),
                normals.reshape(-1, 3).round(3),
                uvs.reshape(-1, 2).round(4),
                triangles,
                slots,
            )
        )
    return Mesh(mesh_blob(MeshData(*map(np.concatenate, zip(*tables)))), tuple(roles), solid=solid, two_sided=two_sided)


def sheet(role: str, points: Array, repeat: float = 2.0) -> Sheet:
    """Its texture follows its middle row and column, and repeats every so many metres."""
    down, across = (
        np.append(0, np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum())
        for line in (points[:, points.shape[1] // 2], points[len(points) // 2])
    )
    return Sheet(role, points, np.stack(np.meshgrid(across, down), axis=2) / repeat)


def tube(role: str, path: ArrayLike, radii: ArrayLike, sides: int = 6, repeat: float = 1.5) -> Sheet:
    points = np.asarray(path, float)
    along = unit(np.gradient(points, axis=0))
    across = unit(np.cross(along, (0.31, 0.05, 0.95) if abs(along[0, 1]) > 0.7 else (0, 1, 0)))
    angles = np.linspace(0, 2 * np.pi, sides + 1)[:, None]
    rings = across[:, None] * np.cos(angles) - np.cross(along, across)[:, None] * np.sin(angles)
    return sheet(role, points[:, None] + rings * np.reshape(radii, (-1, 1, 1)), repeat)


def turned(role: str, outline: ArrayLike, at: ArrayLike = (0, 0, 0), sides: int = 8, repeat: float = 1.0) -> Sheet:
    """An outline of (radius, height), from the top down, about an upright line."""
    radii, heights = np.transpose(outline)
    angles = np.linspace(0, 2 * np.pi, sides + 1)
    ring = np.column_stack([np.sin(angles), 0 * angles, np.cos(angles)])
    return sheet(role, ring * radii[:, None, None] + heights[:, None, None] * (0, 1, 0) + np.asarray(at), repeat)


def lump(role: str, at: ArrayLike, radii: ArrayLike, random: np.random.Generator, sides: int = 7) -> Sheet:
    """An uneven ball."""
    angles = np.linspace(0, np.pi, 5)
    points = turned(role, np.column_stack([np.sin(angles), np.cos(angles)]), sides=sides).points
    points[1:-1, :-1] *= random.uniform(0.78, 1.18, (3, sides, 1))
    points[:, -1] = points[:, 0]
    return sheet(role, points @ rotation(1, random.uniform(0, 360)) * radii + np.asarray(at))


def _roof_side(eave: Array, top: Array, low: float, rise: float, lift: float) -> Array:
    """The side toward +Z. It sags between the top and the eave, and its corners sweep up."""
    down, across = np.linspace(0, 1, 5)[:, None], np.array([-1, -0.85, -0.6, 0, 0.6, 0.85, 1])
    half = top + (eave - top) * down
    heights = low + rise * (0.45 * (1 - down) + 0.55 * (1 - down) ** 2) + lift * down**2 * np.abs(across) ** 3
    return np.stack([half[:, :1] * across, heights, half[:, 1:] + 0 * across], axis=2)


def roof(eave: tuple[float, float], run: float, low: float, rise: float, role: str = "roof") -> Iterator[Mesh]:
    """Hipped and curved, to be walked on. `eave` is half its size, and it climbs inward for `run`."""
    faces, ridges, lift = [], [], 0.16 * min(run, 4.0)
    for turn in range(4):
        half = np.array(eave[:: -1 if turn % 2 else 1])
        side, spin = _roof_side(half, half - run, low, rise, lift), rotation(1, 90 * turn).T
        under, uvs = side - (0, _ROOF_THICKNESS, 0), side[..., ::2] * (1, 1.15) / _ROOF_REPEAT
        faces += [Sheet(role, side @ spin, uvs), Sheet("timber", under[:, ::-1] @ spin, uvs[:, ::-1, ::-1])]
        faces.append(sheet("dark timber", np.stack([side[-1], under[-1]]) @ spin))
        tip = side[-1, -1] + (0.12, 0.2, 0.12)
        ridges.append(tube("dark timber", np.vstack([side[:, -1] + (0, 0.04, 0), tip]) @ spin, [0.13] * 5 + [0], 4))
    yield mesh(faces, solid=True)
    if (length := eave[0] - run) > 0.2 and eave[1] <= run:
        path = [
            (x * (length + beyond), low + rise + up, 0)
            for x, beyond, up in ((-1, 0.5, 0.5), (-1, 0, 0.08), (1, 0, 0.08), (1, 0.5, 0.5))
        ]
        ridges.append(tube("dark timber", path, [0, 0.2, 0.2, 0], 4))
    yield mesh(ridges)
