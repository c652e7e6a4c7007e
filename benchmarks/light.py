"""Baking, beside Cycles and beside the published figures for ericw-tools."""

import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.inputs import corpus_map
from benchmarks.report import Row, seconds
from compiler.light.baking import FINAL, REFLECTANCE, Baker
from compiler.light.direct import SUN_RADIUS
from compiler.light.hemisphere import BELOW_HORIZON
from compiler.light.live import LiveLight
from compiler.light.scene import LightScene, Surfaces
from compiler.pipeline import Compiler
from engine.arrays import Array
from engine.package.codec import encode_level
from engine.package.level import Pass
from engine.package.sky import Sky, palette_of
from library.documents.map import MapDocument
from library.documents.objects import Brush, Instance
from library.project.map_files import load_map
from map_studio import edits
from studio.starter.dojo import dojo

_ERICW = {"lqdm13": (7.7, 275_000), "lqdm1": (8.5, 121_000), "lqdm3": (39.8, 376_000)}
_SAMPLES = (8, 32, 128, 256, 256)
"""The last two differ only by their seeds. Their mean is the reference, and their difference gives its own noise."""
_THREADS = 2


def _cycles(scene: LightScene, baker: Baker) -> tuple[Array, Array]:
    palette = palette_of(scene.sky)
    with tempfile.TemporaryDirectory() as folder:
        np.savez(
            f"{folder}/in.npz",
            corners=scene.surfaces.corners,
            uvs=(baker.samples.pixels[..., :2] + 0.5) / baker.atlas.size,
            size=baker.atlas.size,
            reflectance=REFLECTANCE,
            sunlight=palette.sunlight[0],
            skylight=(palette.skylight[0] * BELOW_HORIZON, palette.skylight[0]),
            sun_angle=2 * SUN_RADIUS,
            toward_sun=scene.toward_sun,
            samples=_SAMPLES,
            threads=_THREADS,
        )
        script = Path(__file__).with_name("cycles_peer.py")
        subprocess.run(
            ["blender", "-b", "--python-exit-code", "1", "-P", script, "--", f"{folder}/in.npz", f"{folder}/out.npz"],
            check=True,
            capture_output=True,
        )
        results = np.load(f"{folder}/out.npz")
        return results["pictures"], results["times"]


def beside_cycles() -> Iterator[Row]:
    """lqdm1's opaque faces under the sun and the sky, on our own lightmap. Errors are of the light's square root."""
    if not shutil.which("blender"):
        return
    scene = Compiler().light_scene(load_map(corpus_map("lqdm1")).document)
    surfaces = Surfaces(*(column[scene.surfaces.passes == Pass.OPAQUE] for column in scene.surfaces))
    scene = replace(
        scene, surfaces=surfaces._replace(glows=0 * surfaces.glows), lamps=scene.lamps[:0], sky=Sky(ambient=0.0)
    )
    start_baker = partial(Baker, scene, FINAL._replace(texels=200_000, occlusion=0.0), _THREADS, lambda *_: None)
    ours, baker = seconds(lambda: start_baker().bake(), 3), start_baker()
    (light, is_buried), at = baker.light(), baker.samples.at_pixel
    sunlight = light[:, 3] * (baker.rows["normal"] @ scene.toward_sun).clip(0) * palette_of(scene.sky).sunlight[0]
    pictures, times = _cycles(scene, baker)
    is_compared = (at >= 0) & (baker.rows["gap"][at] == 0) & ~is_buried[at] & (pictures[-1] > 0)
    theirs = np.sqrt(pictures[:, is_compared])
    reference, noise = theirs[-2:].mean(axis=0), ((theirs[-1] - theirs[-2]) ** 2).mean() / 4
    error, *errors = (
        np.sqrt(((own - reference) ** 2).mean() - noise)
        for own in (np.sqrt(light[:, 0] + sunlight)[at[is_compared]], *theirs[:-2])
    )
    equal = float(np.exp(np.interp(-np.log(error), -np.log(errors), np.log(times[:-2]))))
    steps = ", ".join(f"{own:.4f} in {spent:.1f} s" for own, spent in zip(errors, times))
    yield Row(
        "bake at equal error, lqdm1",
        equal / ours,
        "× Cycles",
        at_least=3,
        note=f"error {error:.4f} in {ours:.2f} s; Cycles {steps}",
    )


def _whole(document: MapDocument, texels: int | None) -> None:
    compiler = Compiler(threads=1)
    encode_level(compiler.level(document, compiler.bake(document, "final", texels)))


def whole_compile() -> Iterator[Row]:
    for name, (theirs, texels) in _ERICW.items():
        document = load_map(corpus_map(name)).document
        ours, usual = (seconds(partial(_whole, document, count), 3) for count in (texels, None))
        note = f"{ours:.2f} s at {texels:,} texels, and {usual:.2f} s by default; ericw-tools {theirs} s"
        yield Row(
            f"whole compile with final light, one thread, {name}", theirs / ours, "× ericw", at_least=3, note=note
        )


def live_light() -> Iterator[Row]:
    for name, document in (("lqdm3", load_map(corpus_map("lqdm3")).document), ("Dojo", dojo())):
        compiler, live, laps = Compiler(), LiveLight(), []
        yield Row(f"draft light, from nothing, {name}", seconds(partial(live.catch_up, compiler, document), 1), "s", 2)
        yield Row(f"final light, {name}", seconds(partial(live.finish, compiler), 1), "s")
        keys = [key for key, item in document.objects.items() if isinstance(item, Brush | Instance)]
        for key in np.random.default_rng(0).choice(sorted(keys), 9).tolist():
            document, start = edits.move(document, [key], (0.5, 0, 0)), time.perf_counter()
            live.catch_up(compiler, document)
            laps.append(time.perf_counter() - start)
        yield Row(f"one edit to patched light, {name}", float(np.median(laps)), "s")
