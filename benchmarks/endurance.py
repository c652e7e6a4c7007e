"""A long sitting in the window, and inputs at and past each limit."""

import gc
import os
import random
import resource
import subprocess
import tempfile
import time
import wave
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
import psutil
from PIL import Image

from benchmarks.driving import SFSTUDIO, run_command, until
from benchmarks.report import Row
from compiler.export.glb import Glb
from engine import limits
from engine.memory import give_back_memory
from engine.render.gpu import Gpu
from engine.ui.application import application
from library.documents.map import MapDocument
from library.documents.objects import Brush, Instance, Scatter
from library.project.map_files import load_map, save_map
from library.terrain.land import required_land
from map_studio import edits
from studio.ui.window import StudioWindow

_EDITS, _CHECKED_EVERY = 2000, 500
_MEMORY_CAP, _SECONDS_CAP = 16 << 30, 300


def _edit_at_random(window: StudioWindow, luck: random.Random) -> None:
    open_map, choice = window.map, luck.random()
    document, x, z = open_map.document, luck.uniform(-20, 20), luck.uniform(-15, 15)
    key = luck.choice(
        [key for key, own in document.objects.in_any_order() if isinstance(own, Brush | Instance) and not own.locked]
    )
    if choice < 0.25:
        open_map.undo()
    elif choice < 0.45:
        open_map.edit(
            "Add", *edits.add(document, edits.box((x, 0, z), (x + 1, 1, z + 1), luck.choice(document.roles).name))
        )
    elif choice < 0.65:
        open_map.edit("Delete", edits.delete(document, [key]))
    else:
        open_map.edit("Move", edits.move(document, [key], (luck.choice((-0.5, 0.5)), 0, 0)), [key])


def _holdings() -> dict[str, float]:
    gc.collect()
    give_back_memory()
    own, children = psutil.Process(), psutil.Process().children(recursive=True)
    return {
        "the window's memory, MB": own.memory_full_info().pss / 1e6,
        "the worker's memory, MB": sum(child.memory_full_info().pss for child in children) / 1e6,
        "buffers and images, on the GPU": sum(gpu.live_resources for gpu in gc.get_objects() if type(gpu) is Gpu),
        "processes, threads and open files, in all": len(children) + own.num_threads() + own.num_fds(),
    }


def long_sitting() -> Iterator[Row]:
    application()
    with tempfile.TemporaryDirectory() as folder:
        run_command("new", f"{folder}/p")
        window, luck, laps = StudioWindow(), random.Random(0), []
        background, playtester = window.background, window.playtester
        window.show()
        window.open(Path(folder, "p/maps/dojo.sfmap"))
        until(lambda: not background.is_loading)
        for count in range(1, _EDITS + 1):
            _edit_at_random(window, luck)
            until(lambda: background.preview_is_current)
            if count % 50 == 0:
                window.map.save()
                until(lambda: background.problems_are_current)
            if count % 250 == 0:
                playtester.start()
                until(lambda: not playtester.current or playtester.current.playing)
                playtester.stop()
            if count % _CHECKED_EVERY == 0:
                until(lambda: background.light_is_final and window.studio.view.settled)
                laps.append(_holdings())
        window.shut_down()
    for name in laps[0]:
        title, unit = name.rsplit(", ", 1)
        earlier = ", ".join(f"{lap[name]:,.0f}" for lap in laps[:-1])
        yield Row(
            f"after {_EDITS:,} edits of Dojo: {title}",
            laps[-1][name],
            unit,
            note=f"{earlier} at each {_CHECKED_EVERY} before",
        )


def _brushes(path: Path, count: int) -> list[object]:
    faces = [
        "( {x} 0 0 ) ( {x} 1 0 ) ( {x} 0 1 )",
        "( {X} 0 0 ) ( {X} 0 1 ) ( {X} 1 0 )",
        "( 0 {y} 0 ) ( 0 {y} 1 ) ( 1 {y} 0 )",
    ]
    faces += [
        "( 0 {Y} 0 ) ( 1 {Y} 0 ) ( 0 {Y} 1 )",
        "( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 )",
        "( 0 0 {z} ) ( 0 1 {z} ) ( 1 0 {z} )",
    ]
    brush = "{{\n" + "".join(f"{face} stone 0 0 0 1 1\n" for face in faces) + "}}\n"
    places = ((128 * (own % 448), 128 * (own // 448), 16 + 8 * (own % 3)) for own in range(count))
    body = "".join(brush.format(x=x, X=x + 128, y=y, Y=y + 128, z=z) for x, y, z in places)
    path.with_suffix(".map").write_text('{\n"classname" "worldspawn"\n' + body + "}\n")
    return ["info", path.with_suffix(".map")]


def _triangles(path: Path, count: int) -> list[object]:
    side, glb = int((count / 2) ** 0.5) + 2, Glb()
    z, x = np.divmod(np.arange(side * side), side)
    firsts = np.flatnonzero((x < side - 1) & (z < side - 1))[:, None]
    triangles = (firsts + (0, side, 1, 1, side, side + 1)).reshape(-1, 3)[:count]
    mesh = glb.primitive(triangles, {"POSITION": np.column_stack([x, np.sin(x / 40) * np.cos(z / 50), z])})
    glb.add("scenes", nodes=[glb.add("nodes", mesh=glb.add("meshes", primitives=[mesh]))])
    path.with_suffix(".glb").write_bytes(glb.encode(scene=0))
    return ["import", path.with_suffix(".glb"), "--project", path.parent / "p"]


def _instances(path: Path, count: int) -> list[object]:
    """Over the whole of Highlands, before slopes and paths have thinned them."""
    document = load_map(path.parent / "p/maps/highlands.sfmap").document
    land, scatters = required_land(document), dict(document.of_kind(Scatter))
    density = count / (np.prod(land.size) * land.spacing**2 / 1e4) * (1 if count <= limits.INSTANCES else 2.01)
    sown = msgspec.structs.replace(scatters[min(scatters)], everywhere=True, mask=(), density=float(density), parent=0)
    bare = MapDocument().with_roles(document.roles).updated({1: msgspec.structs.replace(land.terrain, parent=0)})
    save_map(bare.updated({2: sown}), path.with_suffix(".sfmap"))
    return ["convert", path.with_suffix(".sfmap"), "-o", path.with_suffix(".glb"), "--light", "none"]


def _heights(path: Path, side: int) -> list[object]:
    wave_across = np.sin(np.arange(side, dtype=np.float32) / 300)
    ((np.outer(wave_across, wave_across) + 1) * 30_000).astype("<u2").tofile(path.with_suffix(".r16"))
    return [
        "import",
        path.with_suffix(".r16"),
        "--project",
        path.parent / "p",
        "--as",
        "terrain",
        "--spacing",
        1,
        "--height",
        "0:200",
    ]


def _image(path: Path, side: int) -> list[object]:
    Image.linear_gradient("L").resize((side, side)).convert("RGB").save(path.with_suffix(".jpg"))
    return ["import", path.with_suffix(".jpg"), "--project", path.parent / "p"]


def _clip(path: Path, seconds: int) -> list[object]:
    with wave.open(str(path.with_suffix(".wav")), "wb") as sound:
        sound.setparams((2, 2, 44_100, 0, "NONE", ""))
        sound.writeframes(np.random.default_rng(0).integers(-9000, 9000, 88_200, "<i2").tobytes() * seconds)
    return ["sound", "add", "ambience.wind", path.with_suffix(".wav"), "--project", path.parent / "p"]


def _extent(path: Path, metres: int) -> list[object]:
    path.with_suffix(".obj").write_text(f"v {-metres} 0 {-metres}\nv 0 0 {metres}\nv {metres} 0 {-metres}\nf 1 2 3\n")
    return ["compile", path.with_suffix(".obj"), "-o", path.with_suffix(".sfpak"), "--light", "draft"]


_LIMITS: dict[str, tuple[Callable[[Path, int], list[object]], int]] = {
    "brushes": (_brushes, limits.BRUSHES),
    "triangles": (_triangles, limits.TRIANGLES),
    "scattered instances": (_instances, limits.INSTANCES),
    "heights a side": (_heights, limits.HEIGHTS_SIDE),
    "pixels a side": (_image, limits.IMAGE_SIDE),
    "seconds of sound": (_clip, limits.CLIP_SECONDS),
    "metres from the middle": (_extent, int(limits.EXTENT)),
}


def _capped(arguments: list[object]) -> tuple[int, float, float]:
    """The exit status, seconds, and the most megabytes."""
    cap = partial(resource.setrlimit, resource.RLIMIT_AS, (_MEMORY_CAP, _MEMORY_CAP))
    start, command = time.perf_counter(), ["timeout", str(_SECONDS_CAP), *SFSTUDIO, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, preexec_fn=cap) as child:
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    return child.returncode, time.perf_counter() - start, usage.ru_maxrss / 1e3


def at_the_limits() -> Iterator[Row]:
    for name, (make, limit) in _LIMITS.items():
        with tempfile.TemporaryDirectory() as folder:
            run_command("new", f"{folder}/p")
            status, seconds, megabytes = _capped(arguments := make(Path(folder, "most"), limit))
            refusal, refusing, _ = _capped(make(Path(folder, "more"), limit + 1))
        outcome = f"{megabytes:,.0f} MB" if status == 0 else f"**failed, with status {status}**"
        past = f"past it, refused in {refusing:.1f} s" if refusal == 2 else f"**past it, status {refusal}**"
        yield Row(
            f"`{' '.join(own for own in arguments[:2] if isinstance(own, str))}` of {limit:,} {name}",
            seconds,
            "s",
            note=f"{outcome}; {past}",
        )
