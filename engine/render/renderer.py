"""Draws frames offscreen and reads them back."""

from dataclasses import replace
from typing import Any

import numpy as np
import vulkan as vk

from engine.arrays import Array
from engine.errors import StudioError
from engine.package.ground import MOST_COVERS
from engine.package.level import Pass
from engine.package.sky import Sky, Sun, palette_of
from engine.render.camera import direction_of
from engine.render.frame import Frame
from engine.render.gpu import Buffer, Gpu
from engine.render.ground_store import DRAFT, FINE, GroundStore
from engine.render.lightmap import Lightmap
from engine.render.material_store import MaterialStore
from engine.render.mesh_store import MeshStore
from engine.render.pipelines import FRAME_BINDING, Pipelines, Style
from engine.render.shadows import ShadowMap
from engine.render.sketch import Sketch
from engine.render.targets import Target, confine

_OPACITY_BEHIND_WALLS = 0.3
_NEARLY_STEEP = 8.0


class Renderer:
    """Use it from one thread, and close it. `engine.render.driver.open_renderer` makes one."""

    def __init__(self, gpu: Gpu) -> None:
        self.gpu, self._pipelines = gpu, Pipelines(gpu)
        self._meshes, self._materials = MeshStore(gpu), MaterialStore(gpu, self._pipelines)
        self._shadows, self._lightmap = ShadowMap(gpu, self._pipelines), Lightmap(gpu, self._pipelines)
        self._constants = gpu.buffer(16 * (20 + 4 * MOST_COVERS), vk.VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, mapped=True)
        self._pipelines.point(FRAME_BINDING, self._constants)
        self._ground, self._casters_changed = GroundStore(gpu, self._pipelines), False
        self._targets: dict[bool, Target] = {}
        self._sketches: dict[int, tuple[Array, Buffer]] = {}

    def draw(self, frame: Frame) -> Array:
        """Rows of blue, green, red and alpha bytes."""
        if not all(0 < side <= self.gpu.largest_image for side in frame.size):
            raise StudioError(f"a picture's sides must be from 1 to {self.gpu.largest_image:,} pixels")
        frame = replace(frame, sketches=tuple(sketch for sketch in frame.sketches if len(sketch.vertices)))
        try:
            target = self._prepare(frame)
            with self.gpu.recording() as commands:
                self._pipelines.bind_set(commands)
                self._ground.bind_plants(commands)
                self._shadows.refresh(commands, self._meshes, self._ground)
                with target.drawing(commands):
                    self._record_sides(commands, frame)
        except vk.VkError as error:
            raise StudioError(f"Vulkan could not draw the picture ({type(error).__name__})") from error
        return target.pixels()

    def _prepare(self, frame: Frame) -> Target:
        camera, scenery, sun = frame.camera, frame.scenery, frame.scenery.sun if frame.scenery else Sun()
        self._casters_changed |= self._meshes.hold(scenery.meshes if scenery else ())
        self._casters_changed |= self._ground.hold(ground := scenery.ground if scenery else None)
        if self._casters_changed and not (frame.hurried and ground):
            self._shadows.casters_changed()
            self._casters_changed = False
        if scenery:
            self._materials.hold(
                scenery.materials + (frame.comparison.materials if frame.comparison else ()), frame.draft
            )
        self._meshes.begin_frame()
        has_cutouts = ground or len(self._meshes.with_triangles(np.arange(len(self._meshes.boxes)), Pass.CUTOUT))
        cutouts = [(own.colour, own.size) for own in scenery.materials] if scenery and has_cutouts else []
        light, sky = scenery.light if scenery else None, scenery.sky if scenery else Sky()
        casters = np.concatenate([self._meshes.boxes, self._ground.boxes])
        self._shadows.aim(sun, camera, casters[: 0 if light and not ground else None], cutouts)
        if light:
            self._lightmap.hold(light.texels)
        palette = palette_of(sky)
        sunlight = palette.sunlight * light.exposure if light else palette_of(Sky()).sunlight
        self._hold_sketches(frame.sketches)
        right, up, forward = camera.axes
        half_width, half_height = (0, 0) if camera.span else camera.half_extents(frame.view_size)
        constants = [
            *camera.projection(frame.view_size).T,
            *self._shadows.matrix.T,
            (*camera.position, frame.grid),
            (*direction_of(sun.yaw, sun.elevation), self._shadows.texel),
            (*right * half_width, self._materials.gain(len(scenery.materials)) if scenery and not sky.exposure else 1),
            (*up * half_height, 0),
            (*forward, 0 if camera.span else 1 / sky.visibility),
            (*palette.zenith, palette.night),
            (*palette.horizon, frame.seconds % 3600),
            (*sunlight, frame.work_light),
            self._shadows.nearer,
            *self._ground_constants(frame),
        ]
        self._constants.write(np.array(constants, "<f4"))
        if frame.draft in self._targets and self._targets[frame.draft].size != frame.size:
            self._targets.pop(frame.draft).free()
        if frame.draft not in self._targets:
            self._targets[frame.draft] = Target(self.gpu, frame.size, frame.draft)
        return self._targets[frame.draft]

    def _ground_constants(self, frame: Frame) -> list[Any]:
        if not (frame.scenery and (ground := frame.scenery.ground)):
            return []
        steepest, nearly = np.cos(np.radians([frame.steepest, frame.steepest - _NEARLY_STEEP])) * bool(frame.steepest)
        light, roles = frame.scenery.light, np.resize(ground.roles, MOST_COVERS)
        sides = (roles, roles + len(frame.scenery.materials) * bool(frame.comparison))
        return [
            self._ground.paint_frame,
            light.ground_frame if light else (0, 0, 0, 0),
            (frame.contours, steepest, nearly, 1.6 / ground.spacing),
            *(row for side in sides for first in (0, 4) for row in self._materials.rows[side, first : first + 4]),
        ]

    def _hold_sketches(self, sketches: tuple[Sketch, ...]) -> None:
        wanted = {id(sketch.vertices): sketch.vertices for sketch in sketches}
        self.gpu.free(*(self._sketches.pop(key)[1] for key in self._sketches.keys() - wanted.keys()))
        for key in wanted.keys() - self._sketches.keys():  # Keeping the array keeps its id from being used again.
            self._sketches[key] = wanted[key], self.gpu.buffer_of(wanted[key], vk.VK_BUFFER_USAGE_VERTEX_BUFFER_BIT)

    def _record_sides(self, commands: Any, frame: Frame) -> None:
        if not (frame.comparison and frame.scenery):
            self._record(commands, frame, 0)
            return
        (width, height), wipe = frame.size, frame.comparison.wipe
        split = width // 2 if wipe is None else round(width * min(max(wipe, 0), 1))
        for left, right, first_material in ((0, split, len(frame.scenery.materials)), (split, width, 0)):
            if right > left:
                side = (left, 0, right - left, height)
                confine(commands, side if wipe is None else (0, 0, width, height), side)
                self._record(commands, frame, first_material)

    def _record(self, commands: Any, frame: Frame, first_material: int) -> None:
        nearest_first, grid = frame.camera.in_view(self._meshes.boxes, frame.view_size)[0], frame.grid > 0
        land = self._ground.choose(frame.camera, frame.view_size, DRAFT if frame.draft else FINE)
        light = frame.scenery.light if frame.scenery else None
        usual = Style(
            "surface",
            frame.draft,
            writes_depth=True,
            culled=True,
            detail=self._materials.has_details and not frame.draft,
            glow=self._materials.has_glow,
            baked=bool(light),
            texels=bool(light) and frame.show_texels,
            shadowed=not light or land is not None,
        )
        on_land = usual._replace(
            baked=bool(light and light.ground), texels=usual.texels and bool(light and light.ground)
        )

        def surfaces(drawn_in: Pass) -> None:
            solid = drawn_in in (Pass.OPAQUE, Pass.CUTOUT)
            self._pipelines.push(commands, first_material, 0, 0, 0)
            if len(chosen := self._meshes.with_triangles(nearest_first if solid else nearest_first[::-1], drawn_in)):
                style = usual._replace(grid=grid and solid, drawn_in=drawn_in, blended=not solid, writes_depth=solid)
                self._pipelines.bind(commands, style._replace(culled=drawn_in != Pass.LIQUID))
                self._meshes.draw(commands, chosen, drawn_in)
            if solid and land and len(plants := self._ground.plants_in(land, drawn_in)):
                self._pipelines.bind(commands, on_land._replace(drawn_in=drawn_in, plants=True, detail=False))
                self._ground.draw_plants(commands, land, plants, drawn_in)

        surfaces(Pass.OPAQUE)
        surfaces(Pass.CUTOUT)
        if land and len(land.tiles):
            guides = bool(frame.contours or frame.steepest)
            self._pipelines.bind(
                commands,
                on_land._replace(shader="ground", grid=grid, glow=False, guides=guides, compared=first_material > 0),
            )
            self._ground.draw_tiles(commands, land)
        self._pipelines.bind(commands, Style("sky", frame.draft, grid and not frame.camera.span))
        vk.vkCmdDraw(commands, 3, 1, 0, 0)
        self._draw_sketches(commands, frame, solid=True)
        surfaces(Pass.LIQUID)
        if frame.show_unseen:
            surfaces(Pass.UNSEEN)
        self._draw_sketches(commands, frame, solid=False)

    def _draw_sketches(self, commands: Any, frame: Frame, solid: bool) -> None:
        for sketch in (sketch for sketch in frame.sketches if sketch.solid == solid):
            vk.vkCmdBindVertexBuffers(commands, 0, 1, [self._sketches[id(sketch.vertices)][1].handle], [0])
            for behind in (True, False) if sketch.through_walls else (False,):
                style = Style(
                    "sketch",
                    frame.draft,
                    lines=sketch.lines,
                    blended=True,
                    writes_depth=solid and not behind,
                    culled=sketch.culled,
                    behind=behind,
                )
                self._pipelines.bind(commands, style)
                self._pipelines.push(commands, *sketch.offset, _OPACITY_BEHIND_WALLS if behind else 1.0)
                vk.vkCmdDraw(commands, len(sketch.vertices), 1, 0, 0)

    def close(self) -> None:
        for owner in (self._shadows, self._ground, self._lightmap, self._materials, self._pipelines, self.gpu):
            owner.close()
