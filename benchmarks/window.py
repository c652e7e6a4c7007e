"""Start-up and latency through the real window and the command line. These need a display, such as `xvfb-run`'s."""

import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import psutil
from PIL import Image
from PySide6.QtCore import QTimer, SignalInstance

from benchmarks.driving import SFSTUDIO, longest_stall, megabytes_held, run_command, until
from benchmarks.inputs import corpus_map, side_by_side
from benchmarks.report import Row, seconds
from compiler.pipeline import Compiler
from engine.ui.application import application
from library.documents.objects import Brush
from library.project.map_files import LoadedMap, create_project, load_map
from map_studio import edits
from map_studio.tools.gesture import Pointer
from map_studio.tools.mouse import Mouse
from studio.ui.window import StudioWindow
from texture_workshop.edits import assign


def _has_window(title: str) -> bool:
    return (
        subprocess.run(
            ["xdotool", "search", "--onlyvisible", "--name", title], check=False, capture_output=True
        ).returncode
        == 0
    )


def start_up() -> Iterator[Row]:
    arena, laps = corpus_map("lqdm3"), []
    for _ in range(3):
        start, times = time.perf_counter(), []
        with subprocess.Popen([*SFSTUDIO, str(arena)]) as studio:
            for title in ("SHADOWFRAG Studio", "lqdm3.map"):
                while not _has_window(title):
                    time.sleep(0.03)
                times.append(time.perf_counter() - start)
            time.sleep(12)
            laps.append((*times, megabytes_held(psutil.Process(studio.pid))))
            studio.terminate()
    shown, opened, megabytes = map(statistics.median, zip(*laps))
    yield Row("start to window", shown, "s", 1.5)
    yield Row("start to lqdm3 open", opened, "s")
    yield Row(
        "memory with lqdm3 open", megabytes, "MB", 600, note="lit and checked; window and worker, with their libraries"
    )
    with tempfile.TemporaryDirectory() as folder:
        yield Row(
            "`sfstudio compile` lqdm3, whole command",
            seconds(partial(run_command, "compile", arena, "--no-cache", "-o", f"{folder}/a.sfpak"), 3),
            "s",
        )
        yield Row(
            "compiling the kernels, once",
            seconds(partial(run_command, "info", corpus_map("lqdm13"), SFSTUDIO_KERNELS=folder), 1),
            "s",
            60,
        )


def large_maps() -> Iterator[Row]:
    application()
    window, level = StudioWindow(), load_map(corpus_map("lq_e1m5")).document
    window.show()
    open_map, studio, background = window.map, window.studio, window.background

    def drawn() -> bool:
        return background.preview_is_current and studio.view.settled

    def checked() -> bool:
        return drawn() and background.problems_are_current

    for copies in (1, 10):
        name = f"lq_e1m5 × {copies}"
        open_map.open(LoadedMap(side_by_side(level, copies)))
        until(checked)
        studio.show_start()
        mouse, pointer = Mouse(studio.workspace), Pointer((studio.view.width() / 2, studio.view.height() * 0.9))

        def settled(work: Callable[[], object], repeats: int = 5) -> float:
            """The window's own share, the inspector and the outliner included."""
            times = []
            for _ in range(repeats):
                until(checked)
                times.append(seconds(lambda: (work(), studio.scene.sketches(), application().processEvents()), 1))
            return 1000 * statistics.median(times)

        def click(mouse: Mouse = mouse, pointer: Pointer = pointer) -> None:
            open_map.select(())
            mouse.press("left", pointer)
            mouse.release("left")

        def nudge() -> None:
            open_map.edit("Move", edits.move(open_map.document, open_map.selection, (0.5, 0, 0)))

        yield Row(f"{name}: pick one brush", settled(click), "ms", 16)
        yield Row(f"{name}: move it", settled(nudge), "ms", 16)
        yield Row(f"{name}: undo that", settled(open_map.undo), "ms", 16)
        for title, action in (("select all", "select-all"), ("move all", "nudge-up"), ("undo that too", "undo")):
            until(checked)
            stall = longest_stall(partial(window.commands.run, action), drawn)
            yield Row(f"{name}: {title}, longest stall", 1000 * stall, "ms")
    window.shut_down()


def _textures(folder: Path, count: int, side: int) -> None:
    random = np.random.default_rng(0)
    for number in range(count):
        image = Image.fromarray(random.integers(0, 255, (side // 16, side // 16, 3), np.uint8)).resize((side, side))
        image.save(folder / f"{side} {number:04}.jpg")


def workshop() -> Iterator[Row]:
    application()
    with tempfile.TemporaryDirectory() as name:
        project = create_project(Path(name, "project"), {"arena": load_map(corpus_map("lqdm3")).document})
        _textures(Path(name), 1995, 128)
        _textures(Path(name), 5, 2048)
        yield Row(
            "import 2,000 textures",
            seconds(partial(run_command, "import", *Path(name).glob("*.jpg"), "--project", project.root), 1),
            "s",
        )
        window = StudioWindow()
        window.show()
        window.open(project.root)
        view, panel = window.studio.view, window.workshop
        until(lambda: window.map.path and window.background.problems_are_current and view.settled)

        def idle() -> bool:
            return view.settled and not (
                panel.materials.pictures.is_busy or panel.bench.is_busy or panel.presets.pictures.is_busy
            )

        opening = longest_stall(partial(window.show_panel, panel.title), idle)
        yield Row("open the workshop on 2,000 textures, longest stall", 1000 * opening, "ms")
        bar, scroller = panel.materials.grid.verticalScrollBar(), QTimer(interval=16)
        scroller.timeout.connect(lambda: bar.setValue(bar.value() + 120))
        bar.setValue(0)
        scrolling = longest_stall(scroller.start, lambda: bar.value() == bar.maximum())
        scroller.stop()
        yield Row("scroll through them, longest stall", 1000 * scrolling, "ms")

        def until_shown(signal: SignalInstance, names: list[str]) -> float:
            times = []
            for own in names:
                panel.materials.hovered.emit("")
                until(idle)
                before, start = view.shown and view.shown.scenery and view.shown.scenery.materials, time.perf_counter()
                signal.emit(own)
                until(lambda: view.shown and view.shown.scenery and view.shown.scenery.materials != before)  # noqa: B023
                times.append(time.perf_counter() - start)
            return 1000 * statistics.median(times)

        built_in, large = (
            ["cobbles", "brick", "grass", "thatch", "bamboo"],
            [f"2048 {number:04}" for number in range(5)],
        )
        for own in built_in:
            window.background.wardrobe.colour_of(panel.materials.library.material(own))  # As its thumbnail does.
        frame = "includes lavapipe's frame"
        names, compiler = iter(built_in), Compiler()
        compiler.preview(window.map.document)

        def reskin() -> None:
            material = panel.materials.library.material(next(names))
            compiler.preview(assign(window.map.document, {panel.bench.role_name: material}))

        yield Row("reskin to drawable, lqdm3, with nothing cached", 1000 * seconds(reskin), "ms", 50)
        yield Row(
            "hover a material to pixels, lqdm3", until_shown(panel.materials.hovered, built_in), "ms", 50, note=frame
        )
        yield Row(
            "assign a material to pixels, lqdm3", until_shown(panel.materials.clicked, built_in), "ms", 50, note=frame
        )
        yield Row("hover a 2,048² JPEG for the first time", until_shown(panel.materials.hovered, large), "ms", 50)
        yield Row("hover it again", until_shown(panel.materials.hovered, large), "ms", 50)
        window.shut_down()


def latency() -> Iterator[Row]:
    application()
    window = StudioWindow()
    view, background = window.studio.view, window.background

    def settle() -> None:
        until(
            lambda: (
                not background.is_loading
                and background.problems_are_current
                and background.preview_is_current
                and view.settled
            )
        )

    def median_wait(
        begin: Callable[[], object], done: Callable[[], object], end: Callable[[], object], repeats: int = 5
    ) -> float:
        times = []
        for _ in range(repeats):
            settle()
            times.append(seconds(lambda: (begin(), until(done)), 1))  # type: ignore[func-returns-value]
            end()
        return statistics.median(times)

    window.show()
    window.open(corpus_map("lqdm3"))
    settle()
    keys = iter([key for key, _ in window.map.document.of_kind(Brush)][::97])

    def edit() -> None:
        window.map.edit("Move", edits.move(window.map.document, [next(keys)], (0.5, 0, 0)))

    def on_screen() -> bool:
        return background.preview_is_current and bool(
            view.shown and background.preview and view.shown.scenery is background.preview.scenery
        )

    yield Row(
        "edit to meshes ready, in the window",
        1000 * median_wait(edit, lambda: background.preview_is_current, settle),
        "ms",
    )
    yield Row(
        "edit to pixels, in the window",
        1000 * median_wait(edit, on_screen, settle),
        "ms",
        note="includes lavapipe's frame and shadow map",
    )
    yield Row(
        "edit to problems, in the window",
        1000 * median_wait(edit, lambda: background.problems_are_current, settle),
        "ms",
        500,
    )
    yield Row("G to walking", median_wait(view.start_walking, lambda: view.walk, view.stop_walking), "s", 0.1)
    playtester = window.playtester
    yield Row(
        "F5 to a client under control",
        median_wait(playtester.start, lambda: playtester.current and playtester.current.playing, playtester.close, 3),
        "s",
        2,
    )
    window.shut_down()
