"""The sun's shadow maps, side by side in one picture: a wide one and, on a large map, a finer one round the camera.

Each is drawn again only when what casts it, the sun or the area that it covers changes.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import vulkan as vk

from engine.arrays import Array, as_vec, box_around
from engine.package.level import Pass
from engine.package.sky import Sun
from engine.render.camera import Camera
from engine.render.gpu import Gpu, transition
from engine.render.ground_store import SHADOW, GroundStore
from engine.render.mesh_store import MeshStore
from engine.render.pipelines import SHADOW_BINDING, SHADOW_FORMAT, Pipelines, Style
from engine.render.targets import DEPTH_LAYOUT, drawing_to

_WIDEST = 256.0
"""A larger map is shadowed only around the camera."""
_NEAR_SHARE, _DEEPEST = 1 / 5, 700.0
_READ = vk.VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL


def _ahead(camera: Camera, width: float) -> Array:
    """In strides, so that it seldom moves."""
    return np.asarray(np.round((camera.position + camera.axes[2] * width / 4) / (width / 8)) * width / 8)


class ShadowMap:
    def __init__(self, gpu: Gpu, pipelines: Pipelines) -> None:
        self._gpu, self._pipelines, self._side = gpu, pipelines, 2048 if gpu.is_software else 4096
        usage = vk.VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | vk.VK_IMAGE_USAGE_SAMPLED_BIT
        self._image = gpu.image((2 * self._side, self._side), SHADOW_FORMAT, usage)
        with gpu.recording() as commands:
            transition(commands, self._image, vk.VK_IMAGE_LAYOUT_UNDEFINED, _READ)
        edge = vk.VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE
        sampler = vk.VkSamplerCreateInfo(
            magFilter=vk.VK_FILTER_LINEAR,
            minFilter=vk.VK_FILTER_LINEAR,
            addressModeU=edge,
            addressModeV=edge,
            compareEnable=True,
            compareOp=vk.VK_COMPARE_OP_GREATER_OR_EQUAL,
        )
        self._sampler = vk.vkCreateSampler(gpu.device, sampler, None)
        pipelines.point(SHADOW_BINDING, self._image, self._sampler)
        self.matrix, self.texel = np.eye(4), 0.0
        self.nearer = (0.0, 9.0, 9.0, 0.0)
        """The scale and the offsets from the wide map's coordinates to the fine one's, and 1 if there is a fine one."""
        self._views: list[Camera] = []
        self._drawn: list[object] = [None, None]
        self._state: object = None

    def casters_changed(self) -> None:
        self._drawn = [None, None]

    def aim(self, sun: Sun, camera: Camera, boxes: Array, cutouts: object) -> None:
        self._views, self.nearer = [], (0.0, 9.0, 9.0, 0.0)
        if not len(boxes):
            return
        area = bounds = box_around(boxes)
        if is_large := (bounds[1] - bounds[0])[::2].max() > _WIDEST and not camera.span:
            area = np.clip(_ahead(camera, _WIDEST) + np.array([[-_WIDEST / 2], [_WIDEST / 2]]), *bounds)
        view = Camera(as_vec(area.mean(axis=0)), sun.yaw + 180, -sun.elevation)
        width = _WIDEST * 0.6 if is_large else (np.abs(view.axes[:2]) @ (area[1] - area[0])).max() / 2 * 1.07 + 0.5
        depth = _DEEPEST if is_large else np.abs(view.axes[2]) @ (bounds[1] - bounds[0]) / 2 + 0.5
        self.texel, self.matrix = 2 * width / self._side, np.eye(4)

        def on_texels(place: Array) -> Array:
            """So that edges do not crawl when a map moves."""
            return np.asarray(np.round(view.axes @ place / self.texel) * self.texel @ view.axes)

        self._views = [replace(view, position=as_vec(on_texels(area.mean(axis=0))), span=2 * width)]
        self.matrix[:3, :3] = view.axes / [[width], [-width], [-2 * depth]]
        self.matrix[:3, 3] = (0, 0, 0.5) - self.matrix[:3, :3] @ self._views[0].position
        self._state = self.matrix.tobytes(), cutouts
        if is_large:
            middle = on_texels(_ahead(camera, _WIDEST * _NEAR_SHARE))
            self._views.append(replace(view, position=as_vec(middle), span=2 * width * _NEAR_SHARE))
            x, y = -(self.matrix[:2, :3] @ middle + self.matrix[:2, 3]) / _NEAR_SHARE
            self.nearer, self.texel = (1 / _NEAR_SHARE, x, y, 1.0), self.texel / 2

    def refresh(self, commands: Any, meshes: MeshStore, ground: GroundStore) -> None:
        for index, view in enumerate(self._views):
            if self._drawn[index] != (state := (self._state, view)):
                self._drawn[index] = state
                with drawing_to(commands, (index * self._side, 0, self._side, self._side), self._image, before=_READ):
                    self._pipelines.push(commands, *(self.nearer if index else (1, 0, 0, 0)))
                    self._draw_casters(commands, view, meshes, ground)
                transition(commands, self._image, DEPTH_LAYOUT, _READ)

    def _draw_casters(self, commands: Any, view: Camera, meshes: MeshStore, ground: GroundStore) -> None:
        seen, shown = np.flatnonzero(view.sees(meshes.boxes, (1, 1))), ground.choose(view, (2048, 2048), SHADOW)
        if shown and len(shown.tiles):
            self._pipelines.bind(commands, Style("shadow", writes_depth=True))
            ground.draw_tiles(commands, shown)
        for drawn_in, shader in ((Pass.OPAQUE, "shadow"), (Pass.CUTOUT, "cutout_shadow")):
            if len(casters := meshes.with_triangles(seen, drawn_in)):
                self._pipelines.bind(commands, Style(shader, writes_depth=True))
                meshes.draw(commands, casters, drawn_in)
            if shown and len(plants := ground.plants_in(shown, drawn_in)):
                self._pipelines.bind(commands, Style(shader, writes_depth=True, plants=True))
                ground.draw_plants(commands, shown, plants, drawn_in)

    def close(self) -> None:
        vk.vkDestroySampler(self._gpu.device, self._sampler, None)
