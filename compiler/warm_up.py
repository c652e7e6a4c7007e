"""Compiles every kernel once, with progress, by putting a tiny map through all of them."""

import contextlib
import hashlib
import os
import shutil
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numba
import numpy as np
from filelock import FileLock
from PIL import Image

from compiler.navigation.trials import Trials, trials_of
from compiler.pipeline import Compiler, Progress
from engine.arrays import starts_of
from engine.audio.mixing import compiled_callback
from engine.collision.outlines import convex_polygons
from engine.collision.probes import probe
from engine.errors import StudioError
from engine.geometry.rays import nearest_triangle
from engine.imaging import resized
from engine.kernels import kernel_folder
from engine.movement.controller import Controller, load_kernels
from engine.movement.profile import Profile
from engine.navigation.following import follow
from engine.navigation.inputs import CREEP
from engine.navigation.routes import Router
from engine.processes import Child, Parent
from engine.render.camera import Camera
from engine.render.plants import Forest, choose_plants
from engine.sources import source_digest
from library.documents.faces import box_faces
from library.documents.map import MapDocument
from library.documents.materials import Material, Role
from library.documents.objects import Brush, Cover, Light, Road, Terrain, Tile
from library.terrain.relief import eroded

STAGE = "Compiling kernels (first run only)"
_MODULE = "compiler.warm_up"
"""Not `__name__`, which is another in a helper that starts one of its own."""
_EVERY_GROUP = "all"
_KEEP_SECONDS = 60 * 24 * 3600
_HERE = (0.0, 0.0, 0.0)


def _sample() -> MapDocument:
    return (
        MapDocument()
        .added([Brush(box_faces((-2, -1, -2), (2, 0, 2), "plain"))])[0]
        .with_roles([Role("plain", material=Material())])
    )


def load_drawing_kernels() -> None:
    mesh = Compiler(threads=1).preview(_sample()).scenery.meshes[0]
    nearest_triangle(mesh.vertices, mesh.triangles, _HERE, _HERE)
    resized(Image.new("RGBA", (2, 2)), (1, 1))


def _load_terrain_kernels() -> None:
    terrain = Terrain((9, 9), 1.0, _HERE, (Cover("plain"),), (Tile(),))
    Compiler(threads=1).layout(MapDocument().added([terrain, Road((_HERE, (4.0, 0.0, 4.0)))])[0])
    eroded(np.zeros((4, 4)), 1.0, 1.0, 0)
    forest = Forest(np.zeros((1, 8), np.float32), np.zeros(1, np.uint32), starts_of([1]), np.ones((1, 2)))
    choose_plants(forest, np.zeros(1, np.int64), Camera(), (1, 1), _HERE, forest.plants.copy())


def _load_graph_kernels() -> None:
    compiler = Compiler(threads=1)
    Router(compiler.graph(_sample()), Profile()).routes(np.zeros(6))
    compiler.graph(_sample().added([Brush(box_faces((0, 0, 0), (2, 1, 2), "plain"))])[0])


def _load_trial_kernels() -> None:
    world = Compiler(threads=1).layout(_sample()).world
    Trials(world, Profile()).run(trials_of(np.zeros((1, 3)), np.zeros((1, 3)), CREEP))
    probe(world, _HERE, _HERE)


def _load_follower() -> None:
    level = Compiler(threads=1).level(_sample())
    follow(Controller(level.world, level.profile), Router(level.graph, level.profile), _HERE, _HERE)


def load_compiler_kernels() -> None:
    """So that what is timed afterwards is the work alone."""
    for step in (_load_graph_kernels, _load_trial_kernels, _load_follower):
        step()
    Compiler(threads=1).prover(_sample())


def load_light_kernels() -> None:
    compiler, lamp = Compiler(threads=1), Light((0.0, 1.0, 0.0))
    compiler.bake(_sample().added([lamp])[0], "draft")


def _load_rest() -> None:
    controller = Controller(Compiler(threads=1).layout(_sample()).world, _sample().settings.profile)
    controller.gap_at(_HERE)
    convex_polygons(controller.world)


_Steps = tuple[Callable[[], object], ...]
_STEPS: _Steps = (
    lambda: Compiler(threads=1).layout(_sample()).tree,
    load_drawing_kernels,
    _load_terrain_kernels,
    _load_graph_kernels,
    _load_rest,
    load_light_kernels,
)
DRAWING_STEPS = 3
_MOVING_STEPS: _Steps = (load_kernels, _load_trial_kernels, _load_follower, compiled_callback)
"""These share the movement step, and little else, so a second process compiles them meanwhile."""


def _match_steps() -> tuple[_Steps, _Steps]:
    """For this process, and for a second one. They come after the others, so that editing need not wait for them."""
    from engine.host.rehearsal import load_bot_kernels, load_rule_kernels

    return (load_rule_kernels,), (load_bot_kernels,)


def _marker(group: str) -> Path:
    """Changes with all that numba's cache depends on."""
    sources = sorted(
        path for package in ("engine", "compiler") for path in (Path(__file__).parents[1] / package).rglob("*.py")
    )
    stamps = [(str(path), path.stat().st_mtime_ns) for path in sources]
    identity = repr((group, source_digest(_MODULE), stamps, numba.__version__, sys.version))
    return kernel_folder() / f"ready-{hashlib.sha256(identity.encode()).hexdigest()[:20]}"


def ensure_kernels(progress: Progress) -> None:
    """Those of the editor. Returns at once when they are on disk already."""
    _ensure("editor", STAGE, progress)


def ensure_match_kernels(progress: Progress) -> None:
    _ensure("match", "Compiling the kernels of a match (first run only)", progress)


def has_match_kernels() -> bool:
    return _marker("match").exists()


def compile_for_matches(then: Callable[[], None]) -> Child | None:
    """In another process, unless they are on disk. `then` is called when they are, perhaps on another thread."""
    if has_match_kernels():
        then()
        return None
    child = Child(_MODULE, lambda _: then())
    child.send(_EVERY_GROUP)
    return child


def _steps_of(group: str) -> tuple[_Steps, _Steps]:
    return (_STEPS, _MOVING_STEPS) if group == "editor" else _match_steps()


def _ensure(group: str, stage: str, progress: Progress) -> None:
    if (marker := _marker(group)).exists():
        return
    try:
        _compile_all(group, marker, partial(progress, stage))
    except OSError as error:
        raise StudioError(f"the compiled kernels could not be stored in {marker.parent}: {error.strerror}") from error


def _compile_all(group: str, marker: Path, progress: Callable[[int, int], None]) -> None:
    (own, others), ended = _steps_of(group), threading.Event()
    steps = (*own, ended.wait, *others)
    progress(0, len(steps))
    marker.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(marker.parent / "lock"):  # A second process waits for the first, and then only loads.
        helper = Child(_MODULE, lambda _: ended.set())
        helper.send(group)
        try:
            for done, step in enumerate(steps, start=1):
                step()
                progress(done, len(steps))
        finally:
            helper.join()
        marker.touch()
        with contextlib.suppress(OSError):
            _forget_old_versions(marker.parent)


def _forget_old_versions(folder: Path) -> None:
    for path in folder.iterdir():
        used = [entry.stat() for entry in (path, *path.rglob("*.nbi"))]
        if (
            path.is_dir()
            and time.time() - max(max(stat.st_mtime, stat.st_atime) for stat in used[1:] or used) > _KEEP_SECONDS
        ):
            shutil.rmtree(path)


if __name__ == "__main__":
    _group = Parent(grace=0).inbox.get()
    with contextlib.suppress(OSError, StudioError):  # Whoever needs them meets the same fault, and reports it.
        if _group == _EVERY_GROUP:
            os.nice(5)
            ensure_kernels(lambda *progress: None)
            ensure_match_kernels(lambda *progress: None)
        for _step in _steps_of(_group)[1] if _group in ("editor", "match") else ():
            _step()
    os._exit(0)
