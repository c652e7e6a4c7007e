"""The table of materials, and the two texture arrays that they draw from."""

import numpy as np
import vulkan as vk

from engine.package.level import BLANK, Material
from engine.render.gpu import Buffer, Gpu
from engine.render.pipelines import (
    DETAIL_BINDING,
    DRAFT_ATLAS_BINDING,
    FINE_ATLAS_BINDING,
    MATERIALS_BINDING,
    Pipelines,
)
from engine.render.texture_array import TextureArray

_USUAL_BRIGHTNESS = 0.17


class MaterialStore:
    def __init__(self, gpu: Gpu, pipelines: Pipelines) -> None:
        self._gpu, self._pipelines = gpu, pipelines
        self._colours, self._details = TextureArray(gpu, is_colour=True), TextureArray(gpu, is_colour=False)
        self._materials: tuple[Material, ...] = ()
        self._table: Buffer | None = None
        self._details_are_stale = False
        self._gain: tuple[object, float] = None, 1.0
        self.has_details, self.has_glow = False, False
        fine = vk.VkSamplerCreateInfo(
            magFilter=vk.VK_FILTER_LINEAR,
            minFilter=vk.VK_FILTER_LINEAR,
            mipmapMode=vk.VK_SAMPLER_MIPMAP_MODE_LINEAR,
            anisotropyEnable=gpu.anisotropy,
            maxAnisotropy=8,
            mipLodBias=0 if gpu.anisotropy else -0.5,
            maxLod=16,
        )
        self._fine = vk.vkCreateSampler(gpu.device, fine, None)
        self._draft = vk.vkCreateSampler(gpu.device, vk.VkSamplerCreateInfo(maxLod=16), None)
        # lavapipe crashes when a bound descriptor has never been written, even one that no shader reads.
        self.hold((Material("", BLANK),), draft=False)

    def hold(self, materials: tuple[Material, ...], draft: bool) -> None:
        """A draft shows no detail, so that is uploaded when it is first drawn."""
        if materials == self._materials and (draft or not self._details_are_stale):
            return
        self._materials, self._details_are_stale = materials, draft
        details = [own.detail for own in materials if own.detail]
        self.has_details, self.has_glow = bool(details), any(own.glow_strength for own in materials)
        self._colours.hold([layer for own in materials for layer in (own.colour, own.glow) if layer])
        if not draft:
            self._details.hold(details or [BLANK])
        colour, detail = self._colours.slots, self._details.slots
        rows = [
            (
                *(*own.tint, colour[own.colour]),
                *(1 / own.size[0], 1 / own.size[1], detail.get(own.detail, -1) if own.detail else -1, 0),
                *(np.multiply((1, 1, 1) if own.glow else own.tint, own.glow_strength)),
                colour[own.glow or own.colour],
            )
            for own in materials
        ]
        self._gpu.free(self._table)
        self.rows = np.array(rows, "<f4")
        self._table = self._gpu.buffer_of(self.rows, vk.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT)
        assert self._colours.image and self._details.image
        self._pipelines.point(MATERIALS_BINDING, self._table)
        self._pipelines.point(FINE_ATLAS_BINDING, self._colours.image, self._fine)
        self._pipelines.point(DRAFT_ATLAS_BINDING, self._colours.image, self._draft)
        self._pipelines.point(DETAIL_BINDING, self._details.image, self._fine)

    def gain(self, count: int) -> float:
        """What brings the first so many materials up to a usual brightness. Quake's are ten times darker than most."""
        shown = [own for own in self._materials[:count] if own.colour.size != BLANK.size]
        if self._gain[0] is not self._materials:
            usual = np.median([own.colour.brightness * max(own.tint) for own in shown[:: len(shown) // 32 + 1]] or [1])
            self._gain = self._materials, float(np.clip(_USUAL_BRIGHTNESS / max(usual, 1e-6), 1, 8)) ** 0.85
        return self._gain[1]

    def close(self) -> None:
        for sampler in (self._fine, self._draft):
            vk.vkDestroySampler(self._gpu.device, sampler, None)
