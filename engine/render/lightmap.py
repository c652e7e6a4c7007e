"""The lightmap on the GPU."""

import numpy as np
import vulkan as vk

from engine.arrays import Array
from engine.errors import StudioError
from engine.render.gpu import Gpu, Image, Structs, transition
from engine.render.pipelines import LIGHTMAP_BINDING, Pipelines

_TARGET = vk.VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL


class Lightmap:
    def __init__(self, gpu: Gpu, pipelines: Pipelines) -> None:
        self._gpu, self._pipelines = gpu, pipelines
        self._image: Image | None = None
        self._texels: Array | None = None
        edge = vk.VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE
        smooth = vk.VkSamplerCreateInfo(
            magFilter=vk.VK_FILTER_LINEAR, minFilter=vk.VK_FILTER_LINEAR, addressModeU=edge, addressModeV=edge
        )
        self._sampler = vk.vkCreateSampler(gpu.device, smooth, None)
        self.hold(np.zeros((2, 2, 4), np.uint8))

    def hold(self, texels: Array) -> None:
        if texels is self._texels:
            return
        size, make = (texels.shape[1], texels.shape[0]), Structs()
        if max(size) > self._gpu.largest_image:
            raise StudioError(
                f"the lightmap is too large for this device, which allows {self._gpu.largest_image:,} texels across"
            )
        self._gpu.free(self._image)
        image = self._gpu.image(
            size, vk.VK_FORMAT_R8G8B8A8_UNORM, vk.VK_IMAGE_USAGE_SAMPLED_BIT | vk.VK_IMAGE_USAGE_TRANSFER_DST_BIT
        )
        self._image, self._texels, staging = (
            image,
            texels,
            self._gpu.buffer_of(texels, vk.VK_BUFFER_USAGE_TRANSFER_SRC_BIT),
        )
        whole = make.ImageSubresourceLayers(aspectMask=image.aspect, layerCount=1)
        with self._gpu.recording() as commands:
            transition(commands, image, vk.VK_IMAGE_LAYOUT_UNDEFINED, _TARGET)
            copy = make.BufferImageCopy(imageSubresource=whole, imageExtent=[*size, 1])
            vk.vkCmdCopyBufferToImage(commands, staging.handle, image.handle, _TARGET, 1, [copy])
            transition(commands, image, _TARGET, vk.VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL)
        self._gpu.free(staging)
        self._pipelines.point(LIGHTMAP_BINDING, image, self._sampler)

    def close(self) -> None:
        vk.vkDestroySampler(self._gpu.device, self._sampler, None)
