"""Runs the stages in order. A compiler remembers its last results, so the next version of a document costs little."""

import hashlib
import os
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

import msgspec
import numpy as np

from compiler.atlas import Wardrobe
from compiler.cache import StageCache
from compiler.layout import Layout, Square
from compiler.light.bakes import GROUND_KEY, Bake, lit_mesh, unpacked
from compiler.light.scene import LightScene, eyes_over, eyes_round, scene_of
from compiler.markers import markers_of, zones_of
from compiler.minimap import minimap_of
from compiler.navigation.stages import WalkChunk, build_walk_chunk, join_walk_chunks, walk_margin
from compiler.navigation.trials import Trials
from compiler.surfaces import SurfaceChunk, build_surface_chunk, parts_that_matter
from engine.arrays import Array, box_around
from engine.collision.world import World
from engine.geometry.boxtree import boxes_touching
from engine.navigation.graph import Graph
from engine.package.level import Contents, Level, Material, Pass, Scenery, SurfaceMesh
from engine.sources import source_digest
from library.documents.map import MapDocument
from library.documents.meshes import mesh_data
from library.documents.objects import Brush, Instance, Mesh, Patch, River, Spawn, roles_of

if TYPE_CHECKING:
    from compiler.light.baking import Quality
    from compiler.navigation.proving import Prover

Progress = Callable[[str, int, int], None]
"""Called with a stage's name, and how many of its jobs are done and in all. It may raise, to cancel."""
_FEW_CHUNKS = 6
_LARGE_GRAPH_BYTES, _MOST_LOCAL = 20_000_000, 24
Job = tuple[bytes, Callable[[], Sequence[bytes]]]


@dataclass(frozen=True, eq=False)
class Preview:
    """What the editor draws and picks from."""

    layout: Layout
    scenery: Scenery
    owners: tuple[Array, ...]
    """For each mesh, the id of each triangle's object."""
    used_roles: frozenset[int]
    """Their places in the document's list."""
    unlit: Scenery
    face_keys: tuple[Array, ...]


class _Drawn(NamedTuple):
    mesh: SurfaceMesh
    owners: Array
    keys: Array
    reach: Array
    """A box outside which nothing can hide its faces."""
    roles: frozenset[int]


def stage_key(*inputs: object) -> bytes:
    pieces = [
        piece if isinstance(piece, bytes) else repr(piece).encode() for piece in (source_digest(__name__), *inputs)
    ]
    return hashlib.sha256(msgspec.msgpack.encode(pieces)).digest()


def _bake_key(scene: LightScene, quality: "Quality") -> bytes:
    return stage_key("light", source_digest("compiler.light.baking"), quality, scene.digest)


class Compiler:
    """Not for use from two threads at once. `conceal` leaves hidden objects undrawn, as the editor does."""

    def __init__(
        self,
        cache: StageCache | None = None,
        threads: int | None = None,
        progress: Progress | None = None,
        conceal: bool = False,
        wardrobe: Wardrobe | None = None,
    ) -> None:
        self._conceal = conceal
        self.cache, self.threads = cache or StageCache(), threads or os.cpu_count() or 1
        self.progress = progress or (lambda stage, done, total: None)
        self.seconds: dict[str, float] = {}
        """The time spent in each stage since this was last cleared."""
        self._layout: Layout | None = None
        self._latest: dict[str, dict[bytes, Sequence[bytes]]] = {}
        self._drawn: dict[Square, _Drawn] = {}
        self._wardrobe = wardrobe or Wardrobe(self.cache, self.threads)
        self._dressing: tuple[object, tuple[Material, ...]] = None, ()
        self._tried: tuple[Layout, Trials] | None = None
        self._chunked: tuple[object, object, dict[Square, WalkChunk]] = None, None, {}
        self._graph: tuple[list[WalkChunk], World, Graph] | None = None
        self._prover: Prover | None = None
        self._local: dict[tuple[WalkChunk, ...], Graph] = {}
        self._baked: tuple[bytes, Bake | None] = b"", None
        self._lit: tuple[Bake | None, dict[SurfaceMesh, SurfaceMesh]] = None, {}

    @contextmanager
    def timed(self, stage: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.seconds[stage] = self.seconds.get(stage, 0.0) + time.perf_counter() - start

    def run(self, stage: str, jobs: list[Job]) -> list[Sequence[bytes]]:
        """The results of some jobs, each built only if its key is not in the cache."""
        latest = self._latest.get(stage, {})
        results = {key: value for key, _ in jobs if (value := latest.get(key) or self.cache.recall(key)) is not None}
        missing = {key: build for key, build in jobs if key not in results}
        pool = ThreadPoolExecutor(self.threads)
        try:
            spread = pool.map if self.threads > 1 and len(missing) > 1 else map
            for done, (key, value) in enumerate(
                zip(missing, spread(self.cache.fetch, missing, missing.values())), start=1
            ):
                results[key] = value
                self.progress(stage, done, len(missing))
        finally:
            pool.shutdown(cancel_futures=True)
        self._latest[stage] = results  # A large map's are more than the cache holds.
        return [results[key] for key, _ in jobs]

    def layout(self, document: MapDocument) -> Layout:
        if self._layout and (restyled := self._layout.restyled(document)):
            self._layout = restyled
        else:
            with self.timed("parts"):
                self._layout = Layout(document, self._layout, self._conceal)
                self._forget_drawn(self._layout.changed_boxes)
        return self._layout

    def preview(self, document: MapDocument, bake: Bake | None = None) -> Preview:
        """The bake may be of an earlier version of the document."""
        layout = self.layout(document)
        with self.timed("meshes"):
            drawn = self._draw_chunks(layout).values()
        landed = (role for item in document.objects.of_the_land.values() for role in roles_of(item))
        used = frozenset(map(layout.index_of, landed)).union(*(chunk.roles for chunk in drawn))
        with self.timed("atlas"):
            if self._dressing[0] != (document.roles, used):
                self._dressing = (document.roles, used), self._wardrobe.dress(document.roles, used)
        scenery = Scenery(
            tuple(chunk.mesh for chunk in drawn),
            self._dressing[1],
            document.settings.sun,
            document.settings.sky,
            ground=layout.landscape.ground,
        )
        shown = scenery
        if bake:
            with self.timed("meshes"):
                known = self._lit[1] if self._lit[0] is bake else {}
                lit = {own.mesh: known.get(own.mesh) or lit_mesh(own.mesh, own.keys, bake) for own in drawn}
                self._lit, shown = (
                    (bake, lit),
                    replace(scenery, meshes=tuple(map(lit.__getitem__, scenery.meshes)), light=bake.light),
                )
        return Preview(
            layout, shown, tuple(chunk.owners for chunk in drawn), used, scenery, tuple(chunk.keys for chunk in drawn)
        )

    def bake(self, document: MapDocument, light: str = "final", texels: int | None = None) -> Bake | None:
        """`light` is none, draft or final. With `texels`, the lightmap has at least so many."""
        if light == "none":
            return None
        from compiler.light import baking  # Slow to import, and not needed to open the window.

        quality = {"draft": baking.DRAFT, "final": baking.FINAL}[light]
        return self.baked(
            self.light_scene(document), quality._replace(texels=texels, is_least=True) if texels else quality
        )

    def stored_bake(self, scene: LightScene, quality: "Quality") -> Bake | None:
        if self._baked[0] != (key := _bake_key(scene, quality)) and (tables := self.cache.read(key)):
            self._baked = key, unpacked(tables)
        return self._baked[1] if self._baked[0] == key else None

    def baked(self, scene: LightScene, quality: "Quality") -> Bake:
        from compiler.light.baking import Baker

        with self.timed("light"):
            if (bake := self.stored_bake(scene, quality)) is None:
                bake = Baker(scene, quality, self.threads, partial(self.progress, "light")).bake()
                self._baked = _bake_key(scene, quality), bake
                self.cache.write(self._baked[0], bake.packed())
        return bake

    def _draw_chunks(self, layout: Layout) -> dict[Square, _Drawn]:
        squares = layout.drawn_chunks
        stale = [square for square in squares if square not in self._drawn]
        rivers = [key for key, item in layout.document.objects.of_the_land.items() if isinstance(item, River)]
        memberships, jobs = [layout.members_of(square) for square in stale], list[Job]()
        for members in memberships:
            involved = parts_that_matter(layout, members, len(stale) <= _FEW_CHUNKS)
            key = stage_key(
                "surfaces", layout.summary["look"][involved].tobytes(), np.searchsorted(involved, members).tobytes()
            )
            jobs.append((key, partial(build_surface_chunk, layout, members, involved)))
        for square, members, result in zip(stale, memberships, self.run("meshes", jobs)):
            chunk, summary = SurfaceChunk(*result), layout.summary[members]
            reach = box_around(summary["box"]) + np.array([[-0.1], [0.1]])
            mesh, owners = chunk.mesh(), summary["owner"][np.frombuffer(chunk.sources, "<u4")]
            roles = frozenset(np.flatnonzero(np.bincount(mesh.vertices["role"])).tolist())
            keys = np.frombuffer(chunk.keys, "<i8")
            keys = np.where(np.isin(owners, rivers), GROUND_KEY, keys) if rivers else keys  # They share its light.
            self._drawn[square] = _Drawn(mesh, owners, keys, reach, roles)
        self._drawn = {square: self._drawn[square] for square in squares}
        return self._drawn

    def _forget_drawn(self, boxes: Array | None) -> None:
        """Drops the chunks that a change in some boxes may show in, or all if it is not known where it was."""
        if boxes is None:
            self._drawn = {}
            return
        squares, reaches = list(self._drawn), np.array([own.reach for own in self._drawn.values()]).reshape(-1, 2, 3)
        x, z, size = np.reshape(np.fromiter(chain.from_iterable(squares), float), (-1, 3)).T
        for box in boxes:
            middle = box.mean(axis=0)
            holding = (x <= middle[0]) & (middle[0] <= x + size) & (z <= middle[2]) & (middle[2] <= z + size)
            for index in (*boxes_touching(reaches, box), *np.flatnonzero(holding)):
                self._drawn.pop(squares[index], None)

    def trials(self, document: MapDocument) -> Trials:
        """They remember all that an edit since the last call cannot have changed."""
        layout, profile = self.layout(document), document.settings.profile
        with self.timed("collision"):
            if self._tried is None or self._tried[1].profile != profile:
                self._tried = layout, Trials(layout.world, profile, self.threads, self.progress)
            elif self._tried[0].parts is not layout.parts:
                self._tried[1].move_to(layout.world, layout.collision_changes_since(self._tried[0]))
                self._tried = layout, self._tried[1]
        return self._tried[1]

    def walk_chunks(self, document: MapDocument) -> dict[Square, WalkChunk]:
        layout, profile = self.layout(document), document.settings.profile
        if self._chunked[0] is layout.parts and self._chunked[1] == profile:
            return self._chunked[2]

        def build(involved: Array, square: Square) -> WalkChunk:
            return build_walk_chunk(layout.world_of(involved), *square.column, profile)

        with self.timed("navigation"):
            jobs, rules = dict[Square, Job](), msgspec.json.encode(profile)
            for square in layout.chunks:
                involved = layout.around(square, walk_margin(profile))
                if len(involved := involved[layout.tangible[involved]]):
                    key = stage_key("walk", square, rules, layout.summary["shape"][involved].tobytes())
                    jobs[square] = key, partial(build, involved, square)
            results = self.run("navigation", list(jobs.values()))
        self._chunked = layout.parts, profile, {square: WalkChunk(*result) for square, result in zip(jobs, results)}
        return self._chunked[2]

    def graph(self, document: MapDocument) -> Graph:
        chunks = list(self.walk_chunks(document).values())
        world = self.layout(document).world
        if self._graph is None or self._graph[0] != chunks or self._graph[1] is not world:
            trials, self._graph, self._prover = self.trials(document), None, None  # The new one takes their memory.
            with self.timed("navigation"):
                self._graph = chunks, world, join_walk_chunks(chunks, trials)
        return self._graph[2]

    def prover(self, document: MapDocument) -> "Prover":
        from compiler.navigation.proving import Prover  # Slow to import, and not needed to open the window.

        graph = self.graph(document)
        if self._prover is None or self._prover.graph is not graph:
            self._prover = Prover(graph, self.trials(document))
        return self._prover

    def prover_within(self, document: MapDocument, box: Array) -> "Prover | None":
        """For the chunks that touch a box, and no others. None if the map is small, or the box is much of it."""
        from compiler.navigation.proving import Prover

        chunks = self.walk_chunks(document)
        columns = np.array([square.column for square in chunks]).reshape(-1, 2, 3)
        sizes, near = np.array([len(chunk.links) for chunk in chunks.values()]), boxes_touching(columns, box)
        if sizes.sum() < _LARGE_GRAPH_BYTES or sizes[near].sum() > sizes.sum() / 8:
            return None
        every, trials = list(chunks.values()), self.trials(document)
        if (own := tuple(every[index] for index in near)) not in self._local:
            self._local = dict(list(self._local.items())[-_MOST_LOCAL:]) | {own: join_walk_chunks(list(own), trials)}
        return Prover(self._local[own], trials)

    def walked_to(self, document: MapDocument) -> Array:
        """The cells that players walk to from the spawns."""
        return self.prover(document).regions.walked_from([spawn.position for _, spawn in document.of_kind(Spawn)])

    def light_scene(self, document: MapDocument) -> LightScene:
        preview, eye_height = self.preview(document), document.settings.profile.eye_height
        if preview.scenery.ground:
            return scene_of(preview, eyes_round(preview.unlit.meshes, eye_height))
        return scene_of(preview, eyes_over(self.graph(document).floors, self.walked_to(document), eye_height))

    def level(self, document: MapDocument, bake: Bake | None = None) -> Level:
        preview, graph, settings = self.preview(document, bake), self.graph(document), document.settings
        markers = tuple(markers_of(document).values())
        walked_to = self.walked_to(document)
        with self.timed("minimap"):
            minimap = minimap_of(graph, walked_to | ~walked_to.any(), document.objects.of_the_land.values())
        return Level(
            settings.title,
            settings.profile,
            markers,
            preview.scenery,
            preview.layout.world,
            graph,
            preview.layout.geometry_hash,
            fingerprint_of(preview.layout),
            contents_of(preview),
            zones_of(document),
            minimap,
            settings.rules,
        )


def fingerprint_of(layout: Layout) -> str:
    """Covers all that changes how a map plays, and nothing else."""
    settings, markers = layout.document.settings, markers_of(layout.document).values()
    places = sorted(msgspec.json.encode(msgspec.structs.replace(marker, name="")) for marker in markers)
    rules = msgspec.json.encode([settings.profile, places, settings.rules])
    return hashlib.sha256(layout.geometry_hash.encode() + rules).hexdigest()


def contents_of(preview: Preview) -> Contents:
    placed = list(preview.layout.document.objects.values())
    items = placed + [own for item in placed if isinstance(item, Instance) for own in item.asset.contents.objects]
    triangles = sum(int(mesh.pass_starts[Pass.UNSEEN]) for mesh in preview.scenery.meshes)
    triangles += (
        sum(len(tile.levels[0].triangles) for tile in preview.scenery.ground.tiles) if preview.scenery.ground else 0
    )
    triangles -= sum(len(mesh_data(item.blob).triangles) for item in items if isinstance(item, Mesh) and item.two_sided)
    roles = {role.encode(errors="replace").decode() for role in {role for item in placed for role in roles_of(item)}}
    kinds = [type(item) for item in items]
    return Contents(kinds.count(Brush), kinds.count(Patch), triangles, tuple(sorted(roles)))
