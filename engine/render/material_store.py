"""The atlas as a texture array with mips, and the table of materials."""

import io
from typing import Any

import numpy as np
import vulkan as vk
from PIL import Image as Picture

from engine.package.level import Atlas, Material
from engine.render.gpu import Buffer, Gpu, Image, Structs, transition
from engine.render.pipelines import DRAFT_ATLAS_BINDING, FINE_ATLAS_BINDING, MATERIALS_BINDING, Pipelines

_SOURCE, _TARGET = vk.VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, vk.VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL
_USAGE = vk.VK_IMAGE_USAGE_SAMPLED_BIT | vk.VK_IMAGE_USAGE_TRANSFER_SRC_BIT | vk.VK_IMAGE_USAGE_TRANSFER_DST_BIT


class MaterialStore:
    def __init__(self, gpu: Gpu, pipelines: Pipelines) -> None:
        self._gpu, self._pipelines = gpu, pipelines
        self._atlas: Atlas | None = None
        self._materials: tuple[Material, ...] = ()
        self._image: Image | None = None
        self._table: Buffer | None = None
        fine = vk.VkSamplerCreateInfo(
            magFilter=vk.VK_FILTER_LINEAR,
            minFilter=vk.VK_FILTER_LINEAR,
            mipmapMode=vk.VK_SAMPLER_MIPMAP_MODE_LINEAR,
            anisotropyEnable=gpu.anisotropy,
            maxAnisotropy=8,
            mipLodBias=0 if gpu.anisotropy else -0.5,
            maxLod=16,
        )
        self._samplers = {
            FINE_ATLAS_BINDING: vk.vkCreateSampler(gpu.device, fine, None),
            DRAFT_ATLAS_BINDING: vk.vkCreateSampler(gpu.device, vk.VkSamplerCreateInfo(maxLod=16), None),
        }
        # lavapipe crashes when a bound descriptor has never been written, even one that no shader reads.
        blank = io.BytesIO()
        Picture.new("RGBA", (1, 1)).save(blank, "PNG")
        self.hold((Material("", 0, (1, 1, 1), (1, 1)),), Atlas(1, (blank.getvalue(),)))

    def hold(self, materials: tuple[Material, ...], atlas: Atlas) -> None:
        if materials != self._materials:
            rows = [
                (*material.tint, material.layer, 1 / material.size[0], 1 / material.size[1], 0, 0)
                for material in materials
            ]
            self._gpu.free(self._table)
            self._materials, self._table = (
                materials,
                self._gpu.buffer_of(np.array(rows, "<f4"), vk.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT),
            )
            self._pipelines.point(MATERIALS_BINDING, self._table)
        if atlas is not self._atlas:
            self._gpu.free(self._image)
            self._atlas, self._image = atlas, self._upload(atlas)
            for binding, sampler in self._samplers.items():
                self._pipelines.point(binding, self._image, sampler)

    def _upload(self, atlas: Atlas) -> Image:
        side, layers, make = atlas.side, len(atlas.layers), Structs()
        image = self._gpu.image((side, side), vk.VK_FORMAT_R8G8B8A8_SRGB, _USAGE, mips=side.bit_length(), layers=layers)
        staging = self._gpu.buffer(4 * side * side * layers, vk.VK_BUFFER_USAGE_TRANSFER_SRC_BIT, mapped=True)
        for pixels, layer in zip(
            staging.bytes[: 4 * side * side * layers].reshape(layers, side, side, 4), atlas.layers
        ):
            pixels[:] = Picture.open(io.BytesIO(layer))

        def level(mip: int) -> Any:
            return make.ImageSubresourceLayers(aspectMask=image.aspect, mipLevel=mip, layerCount=layers)

        def whole(mip: int) -> list[list[int]]:
            return [[0, 0, 0], [side >> mip, side >> mip, 1]]

        with self._gpu.recording() as commands:
            transition(commands, image, vk.VK_IMAGE_LAYOUT_UNDEFINED, _TARGET)
            copy = make.BufferImageCopy(imageSubresource=level(0), imageExtent=[side, side, 1])
            vk.vkCmdCopyBufferToImage(commands, staging.handle, image.handle, _TARGET, 1, [copy])
            for mip in range(image.mips):  # Blits from an sRGB format average in linear light.
                transition(commands, image, _TARGET, _SOURCE, mip)
                if mip + 1 < image.mips:
                    blit = make.ImageBlit(
                        srcSubresource=level(mip),
                        srcOffsets=whole(mip),
                        dstSubresource=level(mip + 1),
                        dstOffsets=whole(mip + 1),
                    )
                    vk.vkCmdBlitImage(
                        commands, image.handle, _SOURCE, image.handle, _TARGET, 1, [blit], vk.VK_FILTER_LINEAR
                    )
            transition(commands, image, _SOURCE, vk.VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL)
        self._gpu.free(staging)
        return image

    def close(self) -> None:
        for sampler in self._samplers.values():
            vk.vkDestroySampler(self._gpu.device, sampler, None)
