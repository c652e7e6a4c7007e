"""What a bake is given: triangles, lamps and the sky. No surface's colour is among it, so a reskin needs no bake."""

import functools
import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import msgspec
import numpy as np

from compiler.light.bakes import GROUND_KEY
from engine.arrays import Array, codes_of, joined_rows
from engine.navigation.graph import Floors, cell_areas
from engine.package.ground import Ground, GroundTile
from engine.package.level import VERTEX, Pass, SurfaceMesh
from engine.package.sky import Sky, Sun
from engine.render.camera import direction_of
from library.documents.instances import expanded
from library.documents.map import MapDocument
from library.documents.objects import Instance, Light

if TYPE_CHECKING:
    from compiler.pipeline import Preview

LAMP = np.dtype(
    [
        ("position", "<f8", 3),
        ("colour", "<f8", 3),  # Times its intensity.
        ("direction", "<f8", 3),
        ("outer", "<f8"),  # The cosines at which a spot's edge ends and begins.
        ("inner", "<f8"),
        ("radius", "<f8"),
        ("reach", "<f8"),
        ("is_linear", "<i8"),
    ]
)
STRENGTH_PER_INTENSITY = 25.0
"""A lamp gives its strength over this, in light, to a surface that faces it a metre away."""
_LINEAR_FULL = 300.0
_EYES = 1000
_DIMMEST = 0.004
_CROWN = np.array(
    [
        [(-0.42, -0.25, 0), (0.42, -0.25, 0), (0, 0.5, 0)],
        [(0, -0.25, -0.42), (0, -0.25, 0.42), (0, 0.5, 0)],
        [(-0.4, 0, -0.25), (0.4, 0, -0.25), (0, 0, 0.45)],
    ]
)


class Surfaces(NamedTuple):
    """A row to each triangle that is seen."""

    corners: Array
    normals: Array
    keys: Array
    """That of its brush's face, which is even, or else its own, which is odd."""
    owners: Array
    passes: Array
    glows: Array


@dataclass(frozen=True, eq=False)
class LightScene:
    surfaces: Surfaces
    lamps: Array
    sun: Sun
    sky: Sky
    eyes: Array
    """Some places that players look from."""
    crowns: Array
    """Triangles that stand for the scattered plants, and only shade the sun."""

    @property
    def toward_sun(self) -> Array:
        return np.asarray(direction_of(self.sun.yaw, self.sun.elevation))

    @functools.cached_property
    def digest(self) -> bytes:
        digest = hashlib.sha256(msgspec.json.encode([self.sun, msgspec.structs.replace(self.sky, visibility=1.0)]))
        groups = np.diff(self.surfaces.owners, prepend=0) != 0
        for table in (*self.surfaces._replace(owners=groups), self.lamps, self.eyes, self.crowns):
            digest.update(np.ascontiguousarray(table).data)
        return digest.digest()


def _lamp_row(light: Light) -> tuple[object, ...]:
    is_linear = light.falloff == "linear"
    intensity = light.strength / (_LINEAR_FULL if is_linear else STRENGTH_PER_INTENSITY)
    reach = light.reach or (abs(light.strength) / 32 if is_linear else (abs(intensity) / _DIMMEST) ** 0.5)
    edges = (-2, -1.5) if not light.cone else np.cos(np.radians(np.array([1, 0.75]) * light.cone / 2))
    colour = np.multiply(light.colour, intensity)
    return light.position, colour, direction_of(light.yaw, light.pitch), *edges, light.radius, reach, is_linear


def lamps_of(document: MapDocument) -> Array:
    lights = [light for _, light in document.of_kind(Light)]
    for _, instance in document.of_kind(Instance):
        if any(isinstance(own, Light) for own in instance.asset.contents.objects):
            lights += expanded(instance, Light)  # type: ignore[arg-type]
    lamps = np.array([_lamp_row(light) for light in lights], LAMP)
    return lamps[lamps["colour"].any(axis=1) & (lamps["reach"] > 0)]


def _mesh_rows(mesh: SurfaceMesh, keys: Array, owners: Array, glows: Array) -> Surfaces:
    seen = mesh.triangles[: mesh.pass_starts[Pass.UNSEEN]]
    passes = np.repeat(np.arange(Pass.UNSEEN, dtype=np.uint8), np.diff(mesh.pass_starts)[: Pass.UNSEEN])
    corners, normals = mesh.vertices["position"][seen], mesh.vertices["normal"][:, :3][seen]
    return Surfaces(
        corners, normals, keys[: len(seen)], owners[: len(seen)], passes, glows[mesh.vertices["role"][seen[:, 0]]]
    )


def _tile_rows(tile: GroundTile) -> Surfaces:
    corners, count = tile.levels[0].vertices["position"][tile.levels[0].triangles], len(tile.levels[0].triangles)
    return Surfaces(
        corners,
        np.zeros((count, 3, 3), "i1"),
        np.full(count, GROUND_KEY),
        np.zeros(count, "i8"),
        np.zeros(count, "u1"),
        np.zeros(count, "f4"),
    )


def _crowns(ground: Ground) -> Array:
    plants = joined_rows(*(tile.plants for tile in ground.tiles))
    boxes = (
        np.array([model.levels[0].box for model in ground.models]).reshape(-1, 2, 3)[plants["model"]]
        * plants["size"][:, None, None]
    )
    spreads = _CROWN.reshape(-1, 3) * (boxes[:, 1] - boxes[:, 0])[:, None]
    return np.asarray(plants["position"][:, None] + boxes.mean(axis=1, keepdims=True) + spreads, "f4").reshape(-1, 3, 3)


def scene_of(preview: "Preview", eyes: Array) -> LightScene:
    document, ground = preview.layout.document, preview.scenery.ground
    glows = np.array([role.glow for role in document.roles], np.float32)
    empty = Surfaces(
        np.zeros((0, 3, 3), "f4"),
        np.zeros((0, 3, 3), "i1"),
        np.zeros(0, "i8"),
        np.zeros(0, "i8"),
        np.zeros(0, "u1"),
        glows[:0],
    )
    rows = [_mesh_rows(*own, glows) for own in zip(preview.unlit.meshes, preview.face_keys, preview.owners)]
    rows = [
        Surfaces(*(column[own.keys != GROUND_KEY] for column in own)) if GROUND_KEY in own.keys else own for own in rows
    ]
    surfaces = Surfaces(*map(np.concatenate, zip(empty, *rows, *map(_tile_rows, ground.tiles if ground else ()))))
    settings, crowns = document.settings, _crowns(ground) if ground else empty.corners
    return LightScene(surfaces, lamps_of(document), settings.sun, settings.sky, eyes, crowns)


def eyes_over(floors: Floors, cells: Array, eye_height: float) -> Array:
    """Spread evenly over a mask of cells."""
    if not cells.any():
        return np.zeros((0, 3))
    reached, steps = np.cumsum(cell_areas(floors).clip(1e-9) * cells), np.arange(_EYES) + 0.5
    own = floors.cells[np.searchsorted(reached, steps / _EYES * reached[-1])]
    second = own["first"] + 1 + (steps * 0.618 % 1 * (own["end"] - own["first"] - 2)).astype(int)
    chosen = floors.corners[np.column_stack([own["first"], second, second + 1])]
    outward, across = np.sqrt(steps[:, None] * 0.7549 % 1), steps[:, None] * 0.5698 % 1
    return np.asarray(
        chosen[:, 0] * (1 - outward)
        + (chosen[:, 1] * (1 - across) + chosen[:, 2] * across) * outward
        + (0, eye_height, 0)
    )


def eyes_round(meshes: Iterable[SurfaceMesh], eye_height: float) -> Array:
    """In front of what is built. On a terrain that is where detail matters, and light need not wait for the graph."""
    vertices = joined_rows(np.zeros(0, VERTEX), *(mesh.vertices for mesh in meshes))
    some = vertices[codes_of(np.rint(vertices["position"] * 16)) % (len(vertices) // _EYES + 1) == 0]
    return np.asarray(some["position"] + some["normal"][:, :3] * (eye_height / 127))
