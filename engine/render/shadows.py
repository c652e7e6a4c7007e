"""The sun's shadow map. It is drawn again only when what casts it, the sun or the area covered changes."""

from typing import Any

import numpy as np
import vulkan as vk

from engine.arrays import Array, as_vec
from engine.package.level import Pass
from engine.package.sky import Sun
from engine.render.camera import Camera
from engine.render.gpu import Gpu, transition
from engine.render.mesh_store import MeshStore
from engine.render.pipelines import SHADOW_BINDING, SHADOW_FORMAT, Pipelines, Style
from engine.render.targets import DEPTH_LAYOUT, drawing_to

_WIDEST = 256.0
"""A larger map is shadowed only around the camera."""


class ShadowMap:
    def __init__(self, gpu: Gpu, pipelines: Pipelines) -> None:
        self._gpu, self._pipelines, self._side = gpu, pipelines, 2048 if gpu.is_software else 4096
        usage = vk.VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | vk.VK_IMAGE_USAGE_SAMPLED_BIT
        self._image = gpu.image((self._side, self._side), SHADOW_FORMAT, usage)
        sampler = vk.VkSamplerCreateInfo(
            magFilter=vk.VK_FILTER_LINEAR,
            minFilter=vk.VK_FILTER_LINEAR,
            addressModeU=vk.VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
            addressModeV=vk.VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
            compareEnable=True,
            compareOp=vk.VK_COMPARE_OP_GREATER_OR_EQUAL,
        )
        self._sampler = vk.vkCreateSampler(gpu.device, sampler, None)
        pipelines.point(SHADOW_BINDING, self._image, self._sampler)
        self.matrix, self.texel = np.eye(4), 0.0
        self._view, self._covered, self._stale = Camera(), object(), True

    def aim(self, sun: Sun, camera: Camera, boxes: Array, meshes_changed: bool, cutouts: object) -> None:
        if not len(boxes):
            self._covered = object()
            return
        bounds = np.array([boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)])
        area = bounds.copy()
        if (bounds[1] - bounds[0])[::2].max() > _WIDEST and not camera.span:
            centre = np.round((camera.position + camera.axes[2] * _WIDEST / 4) / (_WIDEST / 8)) * _WIDEST / 8
            area = np.clip([centre - _WIDEST / 2, centre + _WIDEST / 2], *bounds)
        covered = (sun, area.tobytes(), cutouts)
        if not meshes_changed and covered == self._covered:
            return
        view = Camera(as_vec(area.mean(axis=0)), sun.yaw + 180, -sun.elevation)
        reach = np.abs(view.axes) @ (area[1] - area[0]) / 2 + 0.5
        width = reach[:2].max()
        depth = np.abs(view.axes[2]) @ (bounds[1] - bounds[0]) / 2 + 0.5
        self.matrix = np.eye(4)
        self.matrix[:3, :3] = view.axes / [[width], [-width], [-2 * depth]]
        self.matrix[:2, 3] = -self.matrix[:2, :3] @ view.position
        self.matrix[2, 3] = 0.5 - self.matrix[2, :3] @ bounds.mean(axis=0)
        self._view = Camera(view.position, view.yaw, view.pitch, span=2 * width)
        self.texel, self._covered, self._stale = 2 * width / self._side, covered, True

    def refresh(self, commands: Any, meshes: MeshStore) -> None:
        if not self._stale:
            return
        with drawing_to(commands, (self._side, self._side), self._image):
            seen = np.flatnonzero(self._view.sees(meshes.boxes, (1, 1)) & bool(self.texel))
            for drawn_in, shader in ((Pass.OPAQUE, "shadow"), (Pass.CUTOUT, "cutout_shadow")):
                if len(casters := meshes.with_triangles(seen, drawn_in)):
                    self._pipelines.bind(commands, Style(shader, writes_depth=True))
                    meshes.draw(commands, casters, drawn_in)
        transition(commands, self._image, DEPTH_LAYOUT, vk.VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL)
        self._stale = False

    def close(self) -> None:
        vk.vkDestroySampler(self._gpu.device, self._sampler, None)
