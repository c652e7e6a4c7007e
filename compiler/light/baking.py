"""Runs the stages of a bake in order. The result does not depend on the number of threads."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from compiler.light.bakes import GROUND_KEY, Bake
from compiler.light.charts import Atlas, Charts, areas_of, charts_of, packed, texel_for
from compiler.light.direct import lamplight, sunlit
from compiler.light.filters import open_links, sealed, smoothed, spread_under, strides_of, walled_squares
from compiler.light.hemisphere import VIEW, Targets, gather, look_around, ray_pattern
from compiler.light.importance import distances_seen
from compiler.light.probes import probe_samples, spacing_for
from compiler.light.rays import Occluders
from compiler.light.samples import SAMPLE, Samples, samples_of
from compiler.light.scene import LightScene
from engine.arrays import Array, joined_rows, rows_at, triangle_normals, unit
from engine.errors import StudioError
from engine.package.level import Pass
from engine.package.light import AXES, LARGEST_SIDE, PROBE, BakedLight, decoded, encoded
from engine.package.sky import palette_of

REFLECTANCE = 0.5
_BOUNCES = 2
_COARSE = 0.75
_WITHOUT_LAMPS, _SIDES_APART = 0.4, np.array([0.1, 0.25, 0.17], np.float32)
_LEFT_BY_DARK_LAMPS = 0.4
_GLOW_COLOUR, _BRIGHTEST_GLOW = np.array([1.0, 0.8, 0.55], np.float32), 4.0
_BRIGHTEST_SOURCE = 6.0
"""A few rays find the hot spot beside a lamp, and would make blotches of it."""
_BURIED = 0.3
"""The share of its rays that meet backs, from which a sample is taken to be inside something."""
_BATCH = 4096
_WELL_EXPOSED, _EXPOSURES = 0.5, (0.4, 8.0)


class Quality(NamedTuple):
    texels: int
    """About how many, in a map that is large enough to need them."""
    finest: float
    rays: int
    penumbra_rays: int
    is_least: bool = False
    """Whether there must be at least `texels`, however fine they are."""
    occlusion: float = 0.55


DRAFT, FINAL = Quality(130_000, 0.25, 8, 4), Quality(560_000, 0.1, 16, 12)


def _laid_out(
    scene: LightScene, wanted: Array, quality: Quality, origin: Array, seen_from: Array
) -> tuple[Charts, Atlas, Samples]:
    is_ground = scene.surfaces.keys == GROUND_KEY
    areas = areas_of(scene.surfaces)
    rough = math.sqrt(areas[wanted & ~is_ground].sum() / quality.texels)
    widest_ground = max(math.sqrt(areas[is_ground].sum() / quality.texels) / quality.finest, 1.0)
    quality = quality._replace(texels=quality.texels * (1 + bool((wanted & is_ground).any() and not quality.is_least)))
    charts = charts_of(
        scene.surfaces, wanted, rough if quality.is_least else max(rough / 2, quality.finest), seen_from, widest_ground
    )
    texel = max(texel_for(charts, quality.texels), 0.0 if quality.is_least else quality.finest)
    for _ in range(8):
        atlas = packed(charts, texel)
        if max(atlas.size) > LARGEST_SIDE:
            raise StudioError(f"the lightmap would be over {LARGEST_SIDE:,} texels across")
        samples = samples_of(scene.surfaces, charts, atlas, origin)
        if not quality.is_least or not 0 < len(samples.rows) < quality.texels:
            break
        texel *= 0.98 * (len(samples.rows) / quality.texels) ** 0.6
    return charts, atlas, samples


def _earlier_light(scene: LightScene, earlier: Bake | None) -> Array:
    """At the middle of each triangle, before exposure."""
    surfaces, light = scene.surfaces, np.zeros((len(scene.surfaces.keys), 3), np.float32)
    if earlier:
        places = earlier.find(surfaces.keys)
        known = np.flatnonzero(places >= 0)
        x, y = np.rint(earlier.pixels_of(places[known], surfaces.corners[known].mean(axis=1))).astype(int).T
        arriving, sun = decoded(earlier.light.texels[y, x])
        facing = (surfaces.normals[known, 0] / 127 @ scene.toward_sun).clip(0)
        light[known] = arriving / earlier.light.exposure + np.outer(sun * facing, palette_of(scene.sky).sunlight)
    return light


class Baker:
    """One bake. Rows of its tables are the lightmap's samples, and then the probes'."""

    def __init__(
        self,
        scene: LightScene,
        quality: Quality,
        threads: int,
        progress: Callable[[int, int], None],
        wanted: Array | None = None,
    ) -> None:
        self._scene, self._quality, self._threads, self._progress = scene, quality, threads, progress
        surfaces, points = scene.surfaces, scene.surfaces.corners.reshape(-1, 3)
        self._origin = np.rint([(own.min() + own.max()) / 2 if len(own) else 0 for own in points.T]).astype(float)
        progress(0, 1)
        corners, eyes = surfaces.corners - self._origin, scene.eyes - self._origin
        leaves = np.concatenate([corners[surfaces.passes == Pass.CUTOUT], scene.crowns - self._origin])
        self._solid = Occluders(corners, np.flatnonzero(surfaces.passes == Pass.OPAQUE))
        self._cutouts = Occluders(leaves, np.arange(len(leaves)))
        seen_from = distances_seen(eyes, self._solid, corners)
        everything = np.ones(len(surfaces.keys), bool)
        self.charts, self.atlas, self.samples = _laid_out(
            scene, everything if wanted is None else wanted, quality, self._origin, seen_from
        )
        self._spacing, self._mapped = spacing_for(self.atlas.texel), len(self.samples.rows)
        self._codes, probes = (np.zeros(0, np.int64), np.zeros(0, SAMPLE))
        if wanted is None:
            self._codes, probes = probe_samples(surfaces, self.charts, self.samples.rows, self._origin, self._spacing)
        self.rows = joined_rows(self.samples.rows, probes)
        self._targets = Targets(
            unit(triangle_normals(corners)),
            self.samples.pixels,
            self.samples.at_pixel,
            self.charts.of >= 0,
            self._mapped,
        )

    def _in_batches(self, count: int, work: Callable[[slice], None], stage: int, size: int = _BATCH) -> None:
        batches, pool = (
            [slice(first, first + size) for first in range(0, count, size)],
            ThreadPoolExecutor(self._threads),
        )
        try:
            for done, _ in enumerate(pool.map(work, batches), start=1):
                self._progress(70 * done // len(batches) if not stage else 70 + stage, 100)
        finally:
            pool.shutdown(cancel_futures=True)

    def _trace(self) -> tuple[Array, Array, Array, Array]:
        """Each sample's view, its sources, its lamplight, and whether it sees the middle of the sun."""
        rows, pattern, lamps, toward = (
            self.rows,
            ray_pattern(self._quality.rays),
            self._scene.lamps.copy(),
            self._scene.toward_sun,
        )
        views, sources = np.empty(len(rows), VIEW), np.empty((len(rows), self._quality.rays), np.int32)
        light, sun = np.zeros((len(rows), 3), np.float32), np.zeros(len(rows), np.float32)
        lamps["position"] -= self._origin

        def work(batch: slice) -> None:
            look_around(rows[batch], pattern, self._solid, self._targets, views[batch], sources[batch])
            lamplight(rows[batch], lamps, self._solid, light[batch])
            facing = np.flatnonzero(
                (rows[batch]["normal"] @ toward > -0.1) | (np.arange(len(sun[batch])) + batch.start >= self._mapped)
            )
            sun[batch][facing] = sunlit(rows_at(rows[batch], facing), toward, (self._solid, self._cutouts))

        self._in_batches(len(rows), work, 0)
        return views, sources, light, sun

    def _soften(self, sun: Array, links: Array) -> None:
        """Spends more rays at the edges of shadows, and further out for as long as it finds a penumbra."""
        is_done, fresh = (
            np.zeros(len(links), bool),
            np.flatnonzero(((sun[links] != sun[: len(links), None]) & (links >= 0)).any(axis=1)),
        )

        def work(batch: slice) -> None:
            own = fresh[batch]
            spread = np.where(links[own].min(axis=1) >= 0, self.rows["texel"][own] * 0.6, 0.0)
            sun[own] = sunlit(
                rows_at(self.rows, own),
                self._scene.toward_sun,
                (self._solid, self._cutouts),
                self._quality.penumbra_rays,
                spread,
            )

        for _ in range(6):
            before, is_done[fresh] = sun[fresh], True
            self._in_batches(len(fresh), work, 5)
            beside = np.unique(links[fresh[np.abs(sun[fresh] - before) > 0.01]])
            fresh = beside[(beside >= 0) & ~is_done[beside]]

    def _bounced(self, direct: Array, sources: Array, seal: Callable[[Array], Array], earlier: Bake | None) -> Array:
        glow = np.outer(self._scene.surfaces.glows.clip(0, _BRIGHTEST_GLOW), _GLOW_COLOUR)
        elsewhere = np.vstack([REFLECTANCE * _earlier_light(self._scene, earlier) + glow, np.zeros(3)]).astype(
            np.float32
        )
        given, arriving = glow[self.samples.rows["triangle"]] if glow.any() else 0, np.zeros_like(direct)
        for bounce in range(_BOUNCES):
            leaving = np.concatenate(
                [seal((direct + arriving)[: self._mapped] * np.float32(REFLECTANCE)) + given, elsewhere]
            )

            def work(batch: slice, leaving: Array = leaving) -> None:
                gather(sources[batch], leaving, arriving[batch])

            self._in_batches(len(sources), work, 10 + 5 * bounce, 8 * _BATCH)
        return arriving

    def _stitch(self, light: Array, is_buried: Array) -> None:
        """Where a smooth mesh's charts meet, their edges take the mean."""
        rows, triangles = self.samples.rows, self.samples.rows["triangle"]
        edge = np.flatnonzero(
            (rows["gap"] > 0) & (self._scene.surfaces.keys[triangles] & 1 > 0) & ~is_buried[: self._mapped]
        )
        if len(edge):
            places = np.hstack([rows["position"][edge] / rows["texel"][edge, None], rows["normal"][edge] * 3])
            distances, near = KDTree(places, balanced_tree=False).query(places, 4, distance_upper_bound=0.9)
            weights = np.isfinite(distances)[..., None]
            light[edge] = (light[edge[near.clip(0, len(edge) - 1)]] * weights).sum(axis=1) / weights.sum(axis=1)

    def light(self, earlier: Bake | None = None) -> tuple[Array, Array]:
        """For each row, the light besides the sun's and then how much of the sun it sees; and whether it is buried."""
        palette, (views, sources, lamps, sun) = palette_of(self._scene.sky), self._trace()
        is_buried, beside = views["backs"] >= _BURIED, self.samples.beside
        links = open_links(
            self.samples.rows, beside, views["nearest"][: self._mapped], is_buried[: self._mapped], self._solid
        )
        strides, squares = strides_of(links, 3), walled_squares(beside, links, is_buried)
        coarse = self.rows[squares[:, 0]]  # The darker side of a wall would spread over a whole texel of open ground.
        squares[(self._scene.surfaces.keys[coarse["triangle"]] == GROUND_KEY) & (coarse["texel"] > _COARSE), 4] = False
        self._soften(sun, links)
        around = smoothed(np.column_stack([views["sky"], views["open"]]), strides[:2])
        sky = np.outer(around[:, 0], palette.skylight.astype(np.float32))
        lamps = smoothed(lamps, strides[:1]) if len(self._scene.lamps) else lamps
        sunlight = np.outer(
            sun * (self.rows["normal"] @ self._scene.toward_sun.astype(np.float32)).clip(0),
            palette.sunlight.astype(np.float32),
        )
        bounced = self._bounced(
            (sky + lamps + sunlight).clip(0, _BRIGHTEST_SOURCE),
            sources,
            lambda own: sealed(own, squares, is_buried),
            earlier,
        )
        indirect = sky + smoothed(bounced, strides) + np.float32(self._scene.sky.ambient)
        if self._scene.sky.ambient and not len(self._scene.lamps):  # A room that is not lit yet must still be playable.
            sides = 1 + self.rows["normal"] @ _SIDES_APART
            indirect = np.maximum(
                indirect,
                np.outer(sides, _WITHOUT_LAMPS * palette.skylight.mean() * np.ones(3, np.float32)),
                dtype=np.float32,
            )
        indirect *= 1 - self._quality.occlusion * (1 - around[:, 1:])
        light = np.column_stack([np.maximum(indirect + lamps, indirect * _LEFT_BY_DARK_LAMPS), sun])
        self._stitch(light, is_buried)
        return spread_under(sealed(light, squares, is_buried), beside, is_buried), is_buried

    def _exposure(self, light: Array) -> float:
        """From the light on what players see or, if that is not known, on every floor."""
        places = self._scene.eyes[:: len(self._scene.eyes) // 128 + 1]
        eyes = np.zeros((len(places), 4), SAMPLE)
        eyes["position"], eyes["normal"] = (places - self._origin)[:, None], AXES[[0, 1, 4, 5]]
        sources = np.full((eyes.size, 64), -1, np.int32)
        if eyes.size:
            look_around(eyes.ravel(), ray_pattern(64), self._solid, self._targets, np.empty(eyes.size, VIEW), sources)
        seen: Array = sources[(sources >= 0) & (sources < self._mapped)]
        seen = seen if len(seen) else np.flatnonzero(self.samples.rows["normal"][:, 1] > 0.7)
        sunlight = (
            light[seen, 3]
            * (self.rows["normal"][seen] @ self._scene.toward_sun).clip(0)
            * palette_of(self._scene.sky).sunlight.mean()
        )
        brightness = np.sqrt(light[seen, :3].mean(axis=1) + sunlight).mean() ** 2 if len(seen) else _WELL_EXPOSED
        return round(float(np.clip(_WELL_EXPOSED / max(brightness, 1e-6), *_EXPOSURES)), 2)

    def bake(self, earlier: Bake | None = None) -> Bake:
        """`earlier` gives the light on the triangles that were not wanted, and the exposure."""
        light, is_buried = self.light(earlier)
        exposure = earlier.light.exposure if earlier else self._scene.sky.exposure or self._exposure(light)
        texels = encoded(light[:, :3] * np.float32(exposure), light[:, 3])
        probes = np.zeros(len(self._codes), PROBE)
        probes["code"], probes["light"] = self._codes, texels[self._mapped :].reshape(-1, len(AXES), 4)
        is_outside = is_buried[self._mapped :].reshape(-1, len(AXES)).sum(axis=1) < 3
        pixels = np.append(texels[: self._mapped].view("<u4"), np.uint32(0))[self.samples.at_pixel]
        charted = np.flatnonzero(self.charts.of >= 0)
        keys, firsts = np.unique(self._scene.surfaces.keys[charted], return_index=True)
        matrices = self.atlas.matrices[self.charts.of[charted[firsts]]]
        ground = next((tuple(own.ravel()[[0, 3, 6, 7]].tolist()) for own in matrices[keys == GROUND_KEY]), None)
        baked = BakedLight(pixels[..., None].view(np.uint8), probes[is_outside], self._spacing, exposure, ground)
        self._progress(100, 100)
        return Bake(baked, keys, matrices, self.atlas.texel, self._mapped)
