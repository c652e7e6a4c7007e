"""Runs the checks of local detail a chunk at a time, so that an edit has only its own chunks looked at again."""

import functools
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from compiler.layout import Layout, Square
from compiler.navigation.portals import join_edges
from compiler.navigation.stages import WalkChunk
from compiler.parts import DRAWN_FACE
from compiler.pipeline import Compiler, Job, stage_key
from engine.arrays import Array, Vec, firsts_of, joined, joined_rows, starts_of, triangle_normals
from engine.collision.probes import RAY, Hull, probe
from engine.sources import source_digest
from library.documents.map import MapDocument

FINDING = np.dtype([("place", "<f8", 3), ("beyond", "<f8", 3), ("parts", "<i8", 2), ("size", "<f8")])
"""`parts` are those involved, or -1. Once the chunks are joined they are the ids of objects, or 0."""
MARGIN = 6.0
"""How far from its chunk a survey may look."""


class Finding(NamedTuple):
    place: Vec
    beyond: Vec
    objects: tuple[int, ...]
    size: float


class Scope:
    """Some parts, to be probed."""

    def __init__(self, layout: Layout, chosen: Array) -> None:
        self._world, self._parts = layout.world_of(chosen), layout.parts_in_world(chosen)

    def probe(self, starts: ArrayLike, moves: ArrayLike, hull: Hull = RAY, ignored: ArrayLike = -1) -> Array:
        """Its hits' items are parts, and a triangle's normal is that of its front."""
        hits = probe(self._world, starts, moves, hull, self._parts, ignored)
        is_triangle = hits["item"] >= len(self._world.convexes)
        fronts = triangle_normals(self._world.triangles[hits["item"][is_triangle] - len(self._world.convexes)])
        hits["normal"][is_triangle] *= np.where(
            (fronts * hits["normal"][is_triangle]).sum(axis=1, keepdims=True) < 0, -1, 1
        )
        hits["item"] = np.append(self._parts, -1)[hits["item"]]
        return hits


class Site:
    """One chunk, and the parts around it."""

    def __init__(self, layout: Layout, square: Square, involved: Array, chunk: WalkChunk) -> None:
        self.layout, self._square, self.involved, self.floors = layout, square, involved, chunk.floors()
        self.profile = layout.document.settings.profile
        self.hull = Hull(self.profile.hull_width / 2, self.profile.hull_height)

    def holds(self, points: Array) -> Array:
        offsets = points[..., ::2] - self._square[:2]
        return np.asarray(((offsets >= 0) & (offsets < self._square.size)).all(axis=-1))

    @functools.cached_property
    def solid(self) -> Scope:
        return Scope(self.layout, self.involved[self.layout.summary["solid"][self.involved]])

    @functools.cached_property
    def drawn(self) -> Scope:
        summary = self.layout.summary[self.involved]
        return Scope(self.layout, self.involved[(summary["passes"] > 0) & ~summary["volume"]])

    @functools.cached_property
    def ledges(self) -> Array:
        """Whole, as rims of no kind."""
        ledges = join_edges(self.floors, np.arange(len(self.floors.corners)), self.profile.step_height)[1]
        offsets = (ledges["start"].astype(float) + ledges["end"])[:, ::2] / 2 - self._square[:2]
        return np.asarray(ledges[np.minimum(offsets, self._square.size - offsets).min(axis=1) > 0.003])

    @functools.cached_property
    def faces(self) -> tuple[Array, Array, Array, Array]:
        """The brushes' faces, the part of each, where each one's corners start, and the corners."""
        brushes = self.involved[self.layout.summary["is_brush"][self.involved]]
        parts = [self.layout.parts[index] for index in brushes.tolist()]
        faces = joined([part.faces for part in parts], DRAWN_FACE)
        part_of = np.repeat(brushes, [len(part.faces) // DRAWN_FACE.itemsize for part in parts])
        is_real = faces["corners"] > 0
        return (
            faces[is_real],
            part_of[is_real],
            starts_of(faces["corners"][is_real]),
            joined([part.corners for part in parts], "<f8", 3),
        )

    @functools.cached_property
    def face_samples(self) -> tuple[Array, Array]:
        """Points in the chunk, at each face's middle and just inside its corners, and the face of each."""
        faces, _, starts, corners = self.faces
        face_of = np.repeat(np.arange(len(faces)), faces["corners"])
        middles = np.add.reduceat(corners, starts[:-1]) / faces["corners"][:, None] if len(faces) else corners
        inward = middles[face_of] - corners
        inside = corners + inward * np.minimum(0.15 / np.linalg.norm(inward, axis=1, keepdims=True).clip(1e-9), 0.5)
        points, face_of = np.concatenate([middles, inside]), np.append(np.arange(len(faces)), face_of)
        return points[self.holds(points)], face_of[self.holds(points)]


Survey = Callable[[Site], Array]


def findings_of(
    kept: Array, places: Array, first: ArrayLike, second: ArrayLike = -1, size: ArrayLike = 0.0, beyond: ArrayLike = 0.0
) -> Array:
    """The rows that a mask keeps."""
    rows = np.zeros(len(places), FINDING)
    rows["place"], rows["beyond"], rows["size"], rows["parts"][:, 0], rows["parts"][:, 1] = (
        places,
        beyond,
        size,
        first,
        second,
    )
    return np.asarray(rows[kept])


def _survey_site(
    surveys: tuple[Survey, ...], layout: Layout, square: Square, involved: Array, chunk: WalkChunk
) -> list[bytes]:
    site, results = Site(layout, square, involved, chunk), []
    for survey in surveys:
        rows = survey(site)
        rows["parts"] = np.where(rows["parts"] < 0, -1, np.searchsorted(involved, rows["parts"]))
        results.append(rows[firsts_of(np.sort(rows["parts"]), rows["place"] // 4)].tobytes())
    return results


def run_surveys(compiler: Compiler, document: MapDocument, surveys: tuple[Survey, ...]) -> dict[Survey, Array]:
    layout, jobs, owners = compiler.layout(document), list[Job](), []
    rules = msgspec.json.encode(
        [document.settings.profile, [(source_digest(own.__module__), own.__name__) for own in surveys]]
    )
    for square, chunk in compiler.walk_chunks(document).items():
        involved = layout.around(square, MARGIN)
        key = stage_key(
            "survey", square, rules, *(layout.summary[digest][involved].tobytes() for digest in ("shape", "look"))
        )
        jobs.append((key, functools.partial(_survey_site, surveys, layout, square, involved, chunk)))
        owners.append(np.append(layout.summary["owner"][involved], 0))
    found = {survey: [np.zeros(0, FINDING)] for survey in surveys}
    for owner_of, results in zip(owners, compiler.run("checks", jobs)):
        for survey, packed in zip(surveys, results):
            if packed:
                found[survey].append(rows := joined([packed], FINDING))
                rows["parts"] = owner_of[rows["parts"]]
    return {survey: joined_rows(*rows) for survey, rows in found.items()}


def each_once(findings: Iterable[Finding]) -> Iterator[Finding]:
    """The first for each set of objects."""
    seen = set()
    for finding in findings:
        if (objects := frozenset(finding.objects)) not in seen:
            seen.add(objects)
            yield finding
