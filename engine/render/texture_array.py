"""A texture array with mips. A layer keeps its slot until that is needed, so a reskin uploads only what is new."""

from collections import OrderedDict
from collections.abc import Sequence
from typing import Any

import numpy as np
import vulkan as vk

from engine.imaging import resized
from engine.package.level import Layer
from engine.render.gpu import Gpu, Image, Structs, transition

_SOURCE, _TARGET = vk.VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, vk.VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL
_READY = vk.VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL
_USAGE = vk.VK_IMAGE_USAGE_SAMPLED_BIT | vk.VK_IMAGE_USAGE_TRANSFER_SRC_BIT | vk.VK_IMAGE_USAGE_TRANSFER_DST_BIT
_SOFTWARE_BYTES, _HARDWARE_BYTES = 72 << 20, 768 << 20
_SMALLEST_SIDE, _LARGEST_CRISP_SIDE = 64, 512
_CRISP_ZOOM = 4
_SPARE_SLOTS = 4
_MOST_SLOTS = 2048
_UPLOADS_AT_ONCE = 8


def _wanted_side(layer: Layer) -> int:
    side = max(layer.size)
    return 1 << (max(side, min(side * _CRISP_ZOOM, _LARGEST_CRISP_SIDE) * layer.crisp, _SMALLEST_SIDE) - 1).bit_length()


class TextureArray:
    def __init__(self, gpu: Gpu, is_colour: bool) -> None:
        self._gpu, self._is_colour, self._side = gpu, is_colour, 0
        self._format = vk.VK_FORMAT_R8G8B8A8_SRGB if is_colour else vk.VK_FORMAT_R8G8B8A8_UNORM
        self.image: Image | None = None
        self.slots: OrderedDict[Layer, int] = OrderedDict()

    def hold(self, layers: Sequence[Layer]) -> None:
        """`image` may be another afterwards."""
        layers = list(dict.fromkeys(layers))
        room = max(min(len(layers) + _SPARE_SLOTS, _MOST_SLOTS), len(layers))
        side, budget = max(map(_wanted_side, layers)), _SOFTWARE_BYTES if self._gpu.is_software else _HARDWARE_BYTES
        while side > _SMALLEST_SIDE and 4 * side * side * room > budget:
            side //= 2
        is_new_map = not any(layer in self.slots for layer in layers) and side < self._side
        is_fresh = self.image is None or len(layers) > self.image.layers or side > self._side or is_new_map
        if is_fresh:
            self._gpu.free(self.image)
            self.image = self._gpu.image((side, side), self._format, _USAGE, mips=side.bit_length(), layers=room)
            self._side, self.slots = side, OrderedDict()
        assert self.image is not None
        new = [layer for layer in layers if layer not in self.slots]
        for layer in self.slots.keys() & set(layers):
            self.slots.move_to_end(layer)
        for layer in new:
            self.slots[layer] = (
                len(self.slots) if len(self.slots) < self.image.layers else self.slots.popitem(last=False)[1]
            )
        for first in range(0, len(new), _UPLOADS_AT_ONCE):
            self._upload(self.image, new[first : first + _UPLOADS_AT_ONCE], is_fresh and not first)

    def _upload(self, image: Image, layers: list[Layer], is_fresh: bool) -> None:
        side, make = self._side, Structs()
        staging = self._gpu.buffer(4 * side * side * len(layers), vk.VK_BUFFER_USAGE_TRANSFER_SRC_BIT, mapped=True)
        for pixels, layer in zip(staging.bytes.reshape(-1, side, side, 4), layers):
            pixels[:] = np.asarray(resized(layer.image(), (side, side), is_colour=self._is_colour, crisp=layer.crisp))

        def level(layer: Layer, mip: int) -> Any:
            return make.ImageSubresourceLayers(
                aspectMask=image.aspect, mipLevel=mip, baseArrayLayer=self.slots[layer], layerCount=1
            )

        def whole(mip: int) -> list[list[int]]:
            return [[0, 0, 0], [side >> mip, side >> mip, 1]]

        with self._gpu.recording() as commands:
            transition(commands, image, vk.VK_IMAGE_LAYOUT_UNDEFINED if is_fresh else _READY, _TARGET)
            copies = [
                make.BufferImageCopy(
                    bufferOffset=4 * side * side * index, imageSubresource=level(layer, 0), imageExtent=[side, side, 1]
                )
                for index, layer in enumerate(layers)
            ]
            vk.vkCmdCopyBufferToImage(commands, staging.handle, image.handle, _TARGET, len(copies), copies)
            for mip in range(1, image.mips):  # Blits from an sRGB format average in linear light.
                transition(commands, image, _TARGET, _SOURCE, mip - 1)
                blits = [
                    make.ImageBlit(
                        srcSubresource=level(layer, mip - 1),
                        srcOffsets=whole(mip - 1),
                        dstSubresource=level(layer, mip),
                        dstOffsets=whole(mip),
                    )
                    for layer in layers
                ]
                vk.vkCmdBlitImage(
                    commands, image.handle, _SOURCE, image.handle, _TARGET, len(blits), blits, vk.VK_FILTER_LINEAR
                )
            transition(commands, image, _TARGET, _SOURCE, image.mips - 1)
            transition(commands, image, _SOURCE, _READY)
        self._gpu.free(staging)
