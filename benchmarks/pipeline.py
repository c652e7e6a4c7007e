"""Import, compile, one edit, movement and frames, through the API in a warm process."""

import statistics
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Any
from unittest import mock

import numpy as np

from benchmarks.inputs import corpus_map, landscape, side_by_side
from benchmarks.report import Row, seconds
from compiler.checks.all import find_problems
from compiler.pipeline import Compiler
from engine.movement.controller import Controller
from engine.movement.state import COMMAND, TURN
from engine.package.codec import encode_level
from engine.render.camera import Camera
from engine.render.driver import open_renderer
from engine.render.frame import Frame
from library.documents.map import MapDocument
from library.documents.objects import Brush
from library.documents.text import decode_map, encode_map
from library.project.map_files import load_map
from library.storage.blobs import Blob
from map_studio import edits
from studio.starter.dojo import dojo
from studio.starter.moonspire import moonspire


def _package(document: MapDocument, compiler: Compiler | None = None) -> bytes:
    return encode_level((compiler or Compiler()).level(document))


def import_and_compile() -> Iterator[Row]:
    for name in ("lqdm13", "lqdm3", "lq_e1m5", "kaos"):
        path = corpus_map(name)
        yield Row(
            f"import {name}", seconds(partial(load_map, path), 3), "s", note=f"{path.stat().st_size / 1e6:.1f} MB"
        )
        yield Row(f"clean unlit package, {name}", seconds(partial(_package, load_map(path).document), 3), "s")
    large = side_by_side(load_map(corpus_map("lq_e1m5")).document, 10)
    yield Row("clean unlit package, lq_e1m5 × 10", seconds(partial(_package, large), 1), "s")
    yield Row("clean unlit package, landscape", seconds(partial(_package, landscape()[0]), 1), "s")
    document = load_map(corpus_map("lqdm3")).document
    yield Row("write lqdm3 as .sfmap", seconds(partial(encode_map, document)), "s")
    yield Row(
        "read lqdm3 as .sfmap", seconds(partial(decode_map, encode_map(document), lambda _: Blob(b""), "map")), "s"
    )


def one_edit() -> Iterator[Row]:
    """Moves of brushes chosen at random. Each figure includes those before it, except the package's."""
    arena, large = (load_map(corpus_map(name)).document for name in ("lqdm3", "lq_e1m5"))
    for name, document in (("lqdm3", arena), ("lq_e1m5 × 10", side_by_side(large, 10))):
        compiler, laps = Compiler(), []
        _package(document, compiler)
        find_problems(compiler, document)
        for key in np.random.default_rng(0).choice([key for key, _ in document.of_kind(Brush)], 15).tolist():
            times = [time.perf_counter()]
            document = edits.move(document, [key], (0.5, 0, 0))
            for stage in (
                compiler.preview,
                lambda changed, compiler=compiler: compiler.layout(changed).world,
                partial(_package, compiler=compiler),
                partial(find_problems, compiler),
            ):
                stage(document)
                times.append(time.perf_counter())
            laps.append(np.subtract(times[1:], times[0]) * 1000)
        for work, value, target in zip(
            ("drawable", "walkable", "unlit package", "routes and problems"),
            np.median(laps, axis=0),
            (16, 100, 100, 500),
        ):
            yield Row(
                f"one edit to {work}, {name}", value, "ms", target if name == "lqdm3" or work == "drawable" else None
            )


def movement() -> Iterator[Row]:
    for name, target in (("lqdm3", 300_000), ("kaos", None)):
        level, random = Compiler().level(load_map(corpus_map(name)).document), np.random.default_rng(0)
        choices = np.zeros(256, COMMAND)
        choices["forward"], choices["yaw"], choices["pitch"] = (
            127,
            random.integers(0, TURN, 256),
            random.integers(-4000, 9000, 256),
        )
        choices["buttons"] = (random.random((256, 3)) < (0.25, 0.05, 0.05)) @ (1, 2, 4)
        controller, commands, living, spent = Controller(level.world, level.profile), np.repeat(choices, 32), 0, 0.0
        for spawn in level.spawns:
            state = controller.place(spawn.position)
            assert state is not None
            start = time.perf_counter()
            living += int((controller.run(state, commands)["dead"] == 0).sum())
            spent += time.perf_counter() - start
        yield Row(
            f"movement steps on one core, {name}",
            living / spent,
            "/s",
            at_least=target,
            note="random input with every move",
        )


def frames() -> Iterator[Row]:
    with closing(open_renderer()) as renderer:
        waits, submit = [0.0], renderer.gpu._run

        def timed_submit(*_: Any) -> None:
            waits[0] = seconds(submit, 1)

        for name, document in (
            ("lqdm3", load_map(corpus_map("lqdm3")).document),
            ("Dojo", dojo()),
            ("Moonspire", moonspire()),
        ):
            compiler = Compiler()
            level = compiler.level(document, compiler.bake(document, "draft"))
            cameras = [
                Camera((x, y + 1.6, z), spawn.yaw, 0, 74) for spawn in level.spawns[:10] for x, y, z in [spawn.position]
            ]
            for draft in (True, False):
                views = [Frame(camera, (1280, 720), level.scenery, draft=draft) for camera in cameras]
                renderer.draw(views[0])
                with mock.patch.object(renderer.gpu, "_run", timed_submit):
                    costs = [
                        (total := seconds(partial(renderer.draw, view), 1), total - waits[0]) for view in views * 2
                    ]
                whole, python = (statistics.median(column) for column in zip(*costs))
                quality = "moving" if draft else "at rest, 4× MSAA"
                yield Row(
                    f"frames at 720p, {name}, {quality}",
                    1 / whole,
                    "/s",
                    at_least=20 if draft else None,
                    note=renderer.gpu.name,
                )
            yield Row(f"Python in a frame, {name}", python * 1000, "ms", 2, note="with the copy of the picture")
