"""Builders and drivers that many tests share."""

import functools
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

from compiler.layout import Layout
from compiler.pipeline import Compiler
from engine.collision.outlines import solid_triangles
from engine.movement.controller import Controller
from engine.movement.state import QUANTA, make_command
from library.documents.faces import Faces, faces_through
from library.documents.map import MapDocument
from library.documents.meshes import MeshData, mesh_blob
from library.documents.objects import Brush, Mesh
from library.project.map_files import load_map
from map_studio import edits

ROOT = Path(__file__).parents[1]
CASES = ROOT / "tests" / "cases"
ROOM = CASES / "map-syntax" / "clean.map"
CORPUS = Path(os.environ["SFSTUDIO_CORPUS"]).resolve() if os.environ.get("SFSTUDIO_CORPUS") else None
FLOOR = edits.box((-200, -1, -200), (200, 0, 200))

needs_corpus = pytest.mark.skipif(CORPUS is None, reason="SFSTUDIO_CORPUS is not set")


def corpus_levels(*suffixes):
    return sorted(path for path in CORPUS.rglob("*") if path.suffix in suffixes) if CORPUS else []


def each_corpus_level(*suffixes):
    paths = corpus_levels(*suffixes)
    cases = [pytest.param(path, id=path.name) for path in paths] or [pytest.param(None, marks=needs_corpus)]
    return pytest.mark.parametrize("path", cases)


@functools.cache
def compiled(path):
    document = load_map(path).document
    return document, Compiler().level(document)


def document_of(*items, **settings):
    return edits.add(MapDocument().with_settings(**settings), *items)[0]


def controller_of(document):
    return Controller(Layout(document).world, document.settings.profile)


def rotation(degrees):
    """Turns to the left about Y, as yaw does."""
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([(cosine, 0, sine), (0, 1, 0), (-sine, 0, cosine)])


def turned(brush, degrees, shift=(0, 0, 0)):
    table = brush.faces.table.copy()
    table["points"] = table["points"] @ rotation(degrees).T + shift
    return Brush(Faces(brush.faces.roles, table.tobytes()), brush.solid, brush.seen, brush.effect)


def prism(outline, half_width=20):
    """A brush whose side view is a convex outline of (z, y), anticlockwise with Z to the right and Y up."""
    ring = [np.array([0, y, z], float) for z, y in outline]
    across = np.array([half_width, 0, 0])
    sides = [(a, a + across, b) for a, b in zip(ring, ring[1:] + ring[:1])]
    return Brush(faces_through(np.array([*sides, ring[:3] - across, (ring[:3] + across)[::-1]]), "stone"))


def mesh_of(corners):
    count = 3 * len(corners)
    data = MeshData(
        np.reshape(corners, (-1, 3)),
        np.zeros((count, 3)),
        np.full((count, 2), np.nan),
        np.arange(count).reshape(-1, 3),
        np.zeros(len(corners), int),
    )
    return Mesh(mesh_blob(data), ("stone",))


def as_triangles(*brushes):
    return mesh_of(solid_triangles(Layout(document_of(*brushes)).world))


def hold(steps, **command):
    return np.repeat(make_command(**command), steps)


class Run:
    """Scripted input through the controller, with the results in world units."""

    def __init__(self, document, start, *commands, velocity=None):
        self.controller = controller_of(document)
        state = self.controller.place(start)
        if velocity is not None:
            state["velocity"] = np.rint(np.multiply(velocity, QUANTA))
        self.start = state["position"][0] / QUANTA
        self.states = self.controller.run(state, np.concatenate(commands))
        self.positions, self.velocities = self.states["position"] / QUANTA, self.states["velocity"] / QUANTA
        self.speeds = np.hypot(self.velocities[:, 0], self.velocities[:, 2])
        self.rise = self.positions[:, 1].max() - self.start[1]

    def when(self, event):
        return np.flatnonzero(self.states["events"] & event).tolist()


def sfstudio(*arguments, status=0, program=(sys.executable, "-P", "-m", "studio"), **options):
    """Runs the real command, with no display."""
    environment = {
        name: value for name, value in os.environ.items() if "DISPLAY" not in name and name != "QT_QPA_PLATFORM"
    }
    environment |= options.pop("env", {})
    done = subprocess.run(
        [*program, *map(str, arguments)], capture_output=True, text=True, env=environment, timeout=300, **options
    )
    assert done.returncode == status, done.stderr
    assert not any(word in done.stderr for word in ("Traceback", "Vulkan validation", "unexpected", "Warning")), (
        done.stderr
    )
    return done


def answer(*arguments, **options):
    return json.loads(sfstudio(*arguments, "--json", **options).stdout)


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return found


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def volume(low, high, effect):
    return Brush(edits.box(low, high).faces, solid=False, seen=False, effect=effect)


def route(document, start, goal, moves=("walk",)):
    ends = np.array([*start, *goal])
    return Compiler().prover(document).router(ends, moves).routes(ends)[0]
