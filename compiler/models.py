"""An asset as a scatter uses it: a mesh at three levels of detail, and collision that is placed by a yaw and a size."""

import functools
from typing import NamedTuple

import numpy as np

from compiler.part_list import PartList
from compiler.parts import PIECE, Part, Styles, apart_part, parts_of
from compiler.surfaces import build_surface_chunk
from engine.arrays import Array, starts_of, triangle_normals, unit
from engine.collision.outlines import solid_triangles
from engine.collision.world import World
from engine.package.ground import Model
from engine.package.level import VERTEX, Pass, SurfaceMesh, surface_mesh
from engine.render.sketch import box_edges
from library.documents.objects import AssetContents, Species

_PROXIES = (((0.0, 0.12, 0.4, 0.72, 1.0), 6), ((0.0, 0.22, 1.0), 4))
"""For each plainer level, the heights of its rings as shares of the whole, and its sides."""
_HEXAGON = np.arange(6) * np.pi / 3
_INSCRIBED = np.cos(np.pi / 6)


class Collider(NamedTuple):
    planes: Array
    counts: Array
    """Of each convex shape's planes."""
    boxes: Array
    triangles: Array


def _turned(outline: Array, sides: int, role: int, middle: Array) -> tuple[Array, Array]:
    """Vertices and triangles, from rows of (radius, height) that run upward."""
    angles = np.linspace(0, 2 * np.pi, sides + 1)
    ways, slopes = np.column_stack([np.sin(angles), 0 * angles, np.cos(angles)]), unit(np.gradient(outline, axis=0))
    vertices, up = np.zeros((len(outline), sides + 1), VERTEX), np.array([0, 1, 0])
    vertices["position"] = ways * outline[:, :1, None] + up * outline[:, 1:, None] + middle * (1, 0, 1)
    vertices["normal"][..., :3] = np.rint(unit(ways * slopes[:, 1:, None] + up * (0.25 - slopes[:, :1, None])) * 127)
    vertices["uv"], vertices["role"] = np.stack(np.meshgrid(angles * outline[:, 0].max(), -outline[:, 1]), axis=2), role
    grid = np.arange(vertices.size).reshape(vertices.shape)
    below = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:]], axis=2)[outline[:-1, 0] > 0]
    above = np.stack([grid[:-1, :-1], grid[1:, 1:], grid[1:, :-1]], axis=2)[outline[1:, 0] > 0]
    return vertices.ravel(), np.concatenate([below, above]).reshape(-1, 3)


def _trunk_radius(points: Array) -> float:
    low = points[points[:, 1] <= points[:, 1].min() + 0.2 * np.ptp(points[:, 1])]
    return max(float(np.median(np.hypot(low[:, 0], low[:, 2]))), 0.05)


def _proxy(mesh: SurfaceMesh, shares: tuple[float, ...], sides: int) -> SurfaceMesh:
    """The role that covers most, as a turned shape. If that starts off the ground, the lowest role is its trunk."""
    triangles = mesh.triangles[: mesh.pass_starts[Pass.UNSEEN]]
    if len(triangles) <= 2 * sides * (len(shares) - 1):
        return mesh
    corners, roles = mesh.vertices["position"][triangles].astype(float), mesh.vertices["role"][triangles[:, 0]]
    role = int(np.bincount(roles, np.linalg.norm(triangle_normals(corners), axis=1)).argmax())
    points, lowest = corners[roles == role].reshape(-1, 3), corners[..., 1].min(axis=1)
    middle, heights = points.mean(axis=0), points[:, 1].min() + np.array(shares) * np.ptp(points[:, 1])
    out, ring = np.linalg.norm((points - middle)[:, ::2], axis=1), np.abs(points[:, 1:2] - heights[1:-1]).argmin(axis=1)
    radii = [np.percentile(np.append(out[ring == own], 0.01), 88) for own in range(len(shares) - 2)]
    pieces = [_turned(np.column_stack([[0, *radii, 0], heights]), sides, role, middle)]
    if heights[0] > lowest.min() + 0.1 * np.ptp(heights):
        stem = np.array([(1.2 * _trunk_radius(corners.reshape(-1, 3)), lowest.min()), (0, heights.mean())])
        pieces.append(_turned(stem, 3, int(roles[lowest.argmin()]), 0 * middle))
    firsts = starts_of(len(vertices) for vertices, _ in pieces)
    faces = np.concatenate([own + first for (_, own), first in zip(pieces, firsts)]).astype("<u4")
    return surface_mesh(np.concatenate([vertices for vertices, _ in pieces]), faces, starts_of([len(faces), 0, 0, 0]))


def _trunk(world: World, model: Model) -> Collider:
    """Six sides, which cut few cells from the ground, under a ridge that is too steep to stand on."""
    points = solid_triangles(world).reshape(-1, 3)
    points = points if len(points) else model.levels[0].vertices["position"]
    radius, low, high = _INSCRIBED * _trunk_radius(points), float(points[:, 1].min()) - 0.5, float(points[:, 1].max())
    sides = [(np.cos(turn), 0, np.sin(turn), radius, _INSCRIBED) for turn in _HEXAGON]
    ends = [(0, -1, 0, -low, 0), *((way * _INSCRIBED, 0.5, 0, high / 2, 0) for way in (1, -1))]
    wide = radius / _INSCRIBED
    return Collider(
        np.array(sides + ends),
        np.array([9]),
        np.array([[(-wide, low, -wide), (wide, high, wide)]]),
        np.zeros((0, 3, 3)),
    )


@functools.lru_cache(128)
def _compiled(
    contents: AssetContents, styles: tuple[tuple[str, tuple[int, Pass]], ...]
) -> tuple[Model, dict[str, Collider]]:
    by_owner = parts_of(dict(enumerate(contents.objects)), dict(styles), conceal=False)
    parts = PartList([part for owner in sorted(by_owner) for part in by_owner[owner]])
    everything = np.arange(len(parts.parts))
    mesh, world = (
        build_surface_chunk(parts, everything, everything).mesh(),
        parts.world_of(np.flatnonzero(parts.summary["solid"])),
    )
    model = Model((mesh, *(_proxy(mesh, *own) for own in _PROXIES)))
    full = Collider(
        world.planes, world.convexes["end"] - world.convexes["first"], world.convexes["box"], world.triangles
    )
    return model, {"full": full, "trunk": _trunk(world, model)}


def compiled_species(species: Species, styles: Styles) -> tuple[Model, Collider | None]:
    contents = species.asset.contents
    model, colliders = _compiled(contents, tuple((role.name, styles[role.name]) for role in contents.roles))
    return model, colliders.get(species.collision)


def _placed(points: Array, plants: Array, moved: bool = True) -> Array:
    """A copy of rows of (x, y, z) for each plant: turned and, unless they are directions, sized and moved."""
    cosine, sine = unit(plants["turn"].astype(float)).T[..., None]
    x, y, z = points.T
    turned = np.stack([cosine * x + sine * z, y + 0 * cosine, cosine * z - sine * x], axis=2)
    return turned * plants["size"][:, None, None] + plants["position"][:, None] if moved else turned


def collision_parts(owner: int, plants: Array, collider: Collider) -> list[Part]:
    parts = []
    if len(collider.counts):
        normals = _placed(collider.planes[:, :3], plants, moved=False)
        offsets = np.outer(plants["size"], collider.planes[:, 3]) + (normals * plants["position"][:, None]).sum(axis=2)
        planes = np.dstack([normals, offsets, np.broadcast_to(collider.planes[:, 4], offsets.shape)])
        corners = _placed(box_edges(collider.boxes).reshape(-1, 3), plants).reshape(-1, 24, 3)
        pieces = np.zeros(len(corners), PIECE)
        pieces["box"], pieces["planes"] = (
            np.stack([corners.min(axis=1), corners.max(axis=1)], axis=1),
            np.tile(collider.counts, len(plants)),
        )
        parts.append(apart_part(owner, planes.tobytes(), pieces))
    if len(collider.triangles):
        parts.append(apart_part(owner, _placed(collider.triangles.reshape(-1, 3), plants).astype("<f4").tobytes()))
    return parts
