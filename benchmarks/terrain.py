"""Highlands, and a landscape with ten times its area and instances."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
import psutil

from benchmarks.driving import longest_stall, megabytes_held, run_command, until
from benchmarks.report import Row, seconds
from compiler.checks.all import check_in_stages
from compiler.pipeline import Compiler
from engine.arrays import Array, as_vec
from engine.memory import keep_freed_memory
from engine.package.codec import encode_level
from engine.render.camera import Camera
from engine.render.driver import open_renderer
from engine.render.frame import Frame
from engine.ui.application import application
from library.documents.map import MapDocument
from library.documents.objects import Bookmark, Bridge, Instance, Scatter
from library.documents.tiles import Window, gathered
from library.project.map_files import load_map, save_map
from library.terrain.growth import mask_of
from library.terrain.land import required_land
from map_studio import edits
from map_studio.terrain import making, painting, sculpting
from map_studio.terrain.brushes import Tip
from map_studio.terrain.seating import follow_ground
from map_studio.tools.gesture import Pointer
from map_studio.tools.mouse import Mouse
from studio.starter.highlands import highlands
from studio.ui.window import StudioWindow


def _megabytes() -> float:
    return megabytes_held(psutil.Process())


def _with_crate_on_bridge(document: MapDocument) -> MapDocument:
    bridge = min((own for _, own in document.of_kind(Bridge)), key=lambda own: own.width)
    key, crate = next((key, own) for key, own in document.of_kind(Instance) if own.asset.name == "crate")
    return edits.move(
        document, [key], as_vec(np.mean(bridge.points, axis=0) + (0, bridge.arch + 0.06, 0) - crate.position)
    )


def _playtest(window: StudioWindow) -> Iterator[Row]:
    playtester, open_map, start = window.playtester, window.map, time.perf_counter()
    playtester.start()
    playtest = playtester.current
    assert playtest
    until(lambda: playtest.playing)
    yield Row("F5 to a client under control, Highlands", time.perf_counter() - start, "s", 2)
    until(lambda: time.perf_counter() > start + 40)  # For the bots' flights.
    open_map.edit("Dab", sculpting.sculpt(open_map.document, "raise", Tip(), (5.0, 5.0)))
    playtester.play()
    yield Row("a dab and F5 to that match's new map", seconds(partial(until, lambda: playtest.stage), 1), "s")


def highlands_window() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        yield Row("`sfstudio new`, whole command", seconds(partial(run_command, "new", f"{folder}/p"), 1), "s")
        application()
        window, path = StudioWindow(), Path(folder, "p/maps/highlands.sfmap")
        window.show()
        open_map, view, background = window.map, window.studio.view, window.background

        def opened(name: str) -> None:
            window.open(path.with_stem(name))
            until(lambda: open_map.name.startswith(name) and background.preview_is_current and background.preview)

        opened("dojo")
        until(lambda: background.light_is_final)
        yield Row("open Highlands, to drawable", seconds(partial(opened, "highlands"), 1), "s", 3)
        yield Row("then its draft light", seconds(partial(until, lambda: background.bake), 1), "s")
        yield Row("then all its checks", seconds(partial(until, lambda: background.problems_are_current), 1), "s")
        until(lambda: background.light_is_final)
        start = time.perf_counter()
        open_map.edit("Crate", _with_crate_on_bridge(open_map.document))
        until(lambda: any(problem.code == "broken-route" for problem in background.problems))
        yield Row("a crate on a bridge to its broken route, Highlands", time.perf_counter() - start, "s", 1)
        until(lambda: background.problems_are_current)
        yield Row("the same to every check", time.perf_counter() - start, "s", 0.5)
        until(lambda: background.light_is_final)
        window.studio.scene.use_tool("terrain")
        mouse, laps = Mouse(view.workspace), list[float]()
        mouse.press("left", Pointer((300, 520)))

        def stroke() -> None:
            for step in range(40):
                start, revision = time.perf_counter(), open_map.revision
                mouse.move(Pointer((300 + 12 * step, 520)))
                until(lambda: background.preview_is_current)
                laps.extend([time.perf_counter() - start] * (open_map.revision != revision))

        stall = longest_stall(stroke, lambda: True)
        mouse.release("left")
        yield Row(
            "a step of a sculpt stroke to drawable, in the window",
            statistics.median(laps) * 1000,
            "ms",
            note=f"beside lavapipe's frames; longest stall {stall * 1000:.0f} ms",
        )
        yield Row("save Highlands", seconds(open_map.save, 1), "s", 0.5)
        until(lambda: background.light_is_final)
        yield Row("memory with Highlands open, checked and lit", _megabytes(), "MB", 3000)
        yield from _playtest(window)
        window.shut_down()
        work = partial(run_command, "compile", path, "--light", "draft", "--no-cache", "-o", f"{folder}/a.sfpak")
        yield Row(
            "`compile` Highlands, clean, with draft light and checks",
            seconds(work, 1),
            "s",
            60,
            note=f"{Path(folder, 'a.sfpak').stat().st_size / 1e6:.0f} MB",
        )


def highlands_edits() -> Iterator[Row]:
    keep_freed_memory()  # As the worker does.
    document, compiler, laps = highlands(), Compiler(), []
    clean = seconds(lambda: encode_level(compiler.level(document)), 1)
    yield Row(
        "leaps, air steps, chi and warps proven, Highlands", seconds(compiler.prover(document).flights, 1), "s", 30
    )
    list(check_in_stages(compiler, document))
    for x, z in np.random.default_rng(0).uniform(-1000, 1000, (9, 2)).tolist():
        times = [time.perf_counter()]
        document = follow_ground(document, sculpting.sculpt(document, "raise", Tip(), (x, z)))
        for stage in (
            compiler.preview,
            lambda own: compiler.layout(own).world,
            compiler.graph,
            lambda own: encode_level(compiler.level(own)),
        ):
            stage(document)
            times.append(time.perf_counter())
        laps.append(np.subtract(times[1:], times[0]) * 1000)
    *stages, packaged = np.median(laps, axis=0)
    for work, value, target in zip(("drawable", "walkable", "the walk graph"), stages, (16, 100, 500)):
        yield Row(f"one dab to {work}, Highlands", value, "ms", target)
    note = f"{packaged:,.0f} ms; a clean build takes {clean:.1f} s"
    yield Row("one dab to unlit package, Highlands", 1000 * clean / packaged, "× clean", at_least=20, note=note)
    scenery = compiler.preview(document, compiler.bake(document, "draft")).scenery
    cameras = [Camera(own.position, own.yaw, own.pitch, 74) for _, own in document.of_kind(Bookmark)]
    with closing(open_renderer()) as renderer:
        for size, draft in (((1280, 720), True), ((1920, 1080), False)):
            times = [
                seconds(partial(renderer.draw, Frame(camera, size, scenery, draft=draft)), 3) for camera in cameras
            ]
            yield Row(
                f"a frame of Highlands at {size[1]}p, {'moving' if draft else 'fine'}",
                statistics.median(times) * 1000,
                "ms",
                note=renderer.gpu.name,
            )


def _tiled(document: MapDocument, across: int, down: int) -> MapDocument:
    """Its base and its scatters alone, mirrored at each join."""
    land = required_land(document)

    def repeated(values: Array) -> Array:
        return np.pad(
            values, [(0, (count - 1) * (side - 1)) for count, side in zip((down, across), values.shape)], "reflect"
        )

    large = making.add_terrain(
        MapDocument().with_roles(document.roles),
        repeated(making.base_of(land.terrain)),
        land.spacing,
        land.terrain.covers,
    )[0]
    for _, scatter in document.of_kind(Scatter):
        large, (key,) = painting.add_scatter(large, msgspec.structs.replace(scatter, mask=(), parent=0))
        large = painting.set_mask(
            large, key, repeated(gathered(land.size, Window(0, 0, *land.size), partial(mask_of, scatter)) / 255)
        )
    return large


def _costs(document: MapDocument, path: Path) -> dict[str, float]:
    before, compiler = _megabytes(), Compiler()
    costs = {"save, s": seconds(partial(save_map, document, path), 1), "read, s": seconds(partial(load_map, path), 1)}
    costs["drawable, s"] = seconds(partial(compiler.preview, document), 1)
    dabs = [sculpting.sculpt(document, "raise", Tip(), (x, 0.0)) for x in (40.0, 41.0, 42.0)]
    costs["one dab, ms"] = statistics.median(seconds(partial(compiler.preview, own), 1) for own in dabs) * 1000
    costs["memory to draw, MB"] = _megabytes() - before
    costs["walk graph, s"] = seconds(partial(compiler.graph, document), 1)
    return costs | {"memory with the graph, MB": _megabytes() - before}


def ten_times() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        small, large = (
            _costs(_tiled(highlands(), *counts), Path(folder, f"{counts}/map.sfmap")) for counts in ((1, 1), (5, 2))
        )
    for name in small:
        yield Row(
            f"ten times the land: {name.split(',')[0]}",
            large[name] / small[name],
            "×",
            10,
            note=f"{small[name]:,.3g} to {large[name]:,.4g} {name.split(', ')[1]}",
        )
