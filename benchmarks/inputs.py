"""The levels that are measured."""

import os
from pathlib import Path

import msgspec
import numpy as np

from engine.arrays import Array, fan_triangles, starts_of
from engine.render.sketch import box_triangles
from library.documents.faces import moved_faces
from library.documents.map import MapDocument
from library.documents.meshes import MeshData, mesh_blob
from library.documents.objects import Brush, Mesh
from map_studio import edits


def corpus_map(name: str, suffix: str = ".map") -> Path:
    return next(Path(os.environ["SFSTUDIO_CORPUS"]).resolve().rglob(name + suffix))


def side_by_side(document: MapDocument, copies: int) -> MapDocument:
    """A map's brushes, several times over."""
    brushes = [msgspec.structs.replace(brush, parent=0) for _, brush in document.of_kind(Brush)]
    shifted = [
        msgspec.structs.replace(brush, faces=faces)
        for copy in range(1, copies)
        for brush, faces in zip(
            brushes, moved_faces([own.faces for own in brushes], (copy % 4 * 320, 0, copy // 4 * 320))
        )
    ]
    return edits.add(document, *shifted)[0]


def landscape() -> tuple[MapDocument, Array]:
    """Rolling ground of 3,000 × 2,520 with 2,000 turned boxes, 210k triangles in all, and 200 long route queries."""
    random = np.random.default_rng(1)

    def on_ground(places: Array) -> Array:
        x, z = places.T
        height = (
            40 * np.sin(x / 310) * np.cos(z / 270)
            + 14 * np.sin(x / 83 + 1) * np.sin(z / 97)
            + 3 * np.sin(x / 23) * np.cos(z / 29)
        )
        return np.column_stack([x, height, z])

    grid = np.stack(np.meshgrid(np.linspace(0, 3000, 334), np.linspace(0, 2520, 281)), axis=2)
    quads = np.stack([grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:], grid[:-1, :-1]], axis=2).reshape(-1, 2)
    pieces = [on_ground(quads)[fan_triangles(starts_of([4] * (len(quads) // 4)))[0]]]
    centres = on_ground(random.uniform((30, 30), (2970, 2490), (2000, 2)))
    for centre, turn, half in zip(centres, random.uniform(0, np.pi, 2000), random.uniform(2, 14, (2000, 3))):
        rotation = np.array([(np.cos(turn), 0, np.sin(turn)), (0, 1, 0), (-np.sin(turn), 0, np.cos(turn))])
        pieces.append(box_triangles(np.array([-half, half])) @ rotation + centre)
    points = np.concatenate(pieces).reshape(-1, 3).round(3)
    triangles = np.arange(len(points)).reshape(-1, 3)
    mesh = MeshData(
        points, np.zeros_like(points), np.full((len(points), 2), np.nan), triangles, np.zeros(len(triangles), int)
    )
    ends = on_ground(random.uniform((20, 20), (2980, 2500), (1500, 2)))
    clear = np.linalg.norm(ends[:, None, ::2] - centres[:, ::2], axis=2).min(axis=1) > 22
    return edits.add(MapDocument(), Mesh(mesh_blob(mesh), ("ground",)))[0], ends[clear][:400].reshape(-1, 6)
