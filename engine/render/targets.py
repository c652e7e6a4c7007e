"""The images that are drawn to, and the way back from them to memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import vulkan as vk

from engine.arrays import Array
from engine.render.camera import Size
from engine.render.gpu import Gpu, Image, Structs, publish_copies, transition
from engine.render.pipelines import COLOUR_FORMAT, DEPTH_FORMAT, FINE_SAMPLES

COLOUR_LAYOUT = vk.VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL
DEPTH_LAYOUT = vk.VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL


def confine(commands: Any, view: tuple[int, int, int, int], shown: tuple[int, int, int, int]) -> None:
    """Each is a left, a top, a width and a height."""
    make = Structs()
    vk.vkCmdSetViewport(
        commands, 0, 1, [make.Viewport(x=view[0], y=view[1], width=view[2], height=view[3], maxDepth=1)]
    )
    vk.vkCmdSetScissor(commands, 0, 1, [make.Rect2D(offset=list(shown[:2]), extent=list(shown[2:]))])


@contextmanager
def drawing_to(
    commands: Any,
    area: tuple[int, int, int, int],
    depth: Image,
    colour: Image | None = None,
    resolved: Image | None = None,
    before: int = vk.VK_IMAGE_LAYOUT_UNDEFINED,
) -> Iterator[None]:
    """Clears depth to the farthest. Colour is not cleared, since the sky fills what is left.

    Given the layout that it had `before`, the depth outside the area is kept.
    """
    make = Structs()
    transition(commands, depth, before, DEPTH_LAYOUT)
    for image in filter(None, (colour, resolved)):
        transition(commands, image, vk.VK_IMAGE_LAYOUT_UNDEFINED, COLOUR_LAYOUT)
    resolve = (
        {
            "resolveMode": vk.VK_RESOLVE_MODE_AVERAGE_BIT,
            "resolveImageView": resolved.view,
            "resolveImageLayout": COLOUR_LAYOUT,
        }
        if resolved
        else {}
    )
    colours = colour and [
        make.RenderingAttachmentInfo(
            imageView=colour.view, imageLayout=COLOUR_LAYOUT, loadOp=vk.VK_ATTACHMENT_LOAD_OP_DONT_CARE, **resolve
        )
    ]
    depths = make.RenderingAttachmentInfo(
        imageView=depth.view, imageLayout=DEPTH_LAYOUT, loadOp=vk.VK_ATTACHMENT_LOAD_OP_CLEAR
    )
    rectangle = make.Rect2D(offset=list(area[:2]), extent=list(area[2:]))
    vk.vkCmdBeginRendering(
        commands,
        make.RenderingInfo(renderArea=rectangle, layerCount=1, pColorAttachments=colours, pDepthAttachment=depths),
    )
    confine(commands, area, area)
    yield
    vk.vkCmdEndRendering(commands)


class Target:
    """Colour and depth of one size, multisampled unless it is for drafts."""

    def __init__(self, gpu: Gpu, size: Size, draft: bool) -> None:
        self._gpu, self.size, samples = gpu, size, 1 if draft else FINE_SAMPLES
        drawn = vk.VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
        self._final = gpu.image(size, COLOUR_FORMAT, drawn | vk.VK_IMAGE_USAGE_TRANSFER_SRC_BIT)
        self._samples = None if draft else gpu.image(size, COLOUR_FORMAT, drawn, samples=samples)
        self._depth = gpu.image(size, DEPTH_FORMAT, vk.VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, samples=samples)
        self._readback = gpu.buffer(4 * size[0] * size[1], vk.VK_BUFFER_USAGE_TRANSFER_DST_BIT, mapped=True)

    @contextmanager
    def drawing(self, commands: Any) -> Iterator[None]:
        with drawing_to(
            commands, (0, 0, *self.size), self._depth, self._samples or self._final, self._samples and self._final
        ):
            yield
        make, source = Structs(), vk.VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL
        transition(commands, self._final, COLOUR_LAYOUT, source)
        whole = make.ImageSubresourceLayers(aspectMask=self._final.aspect, layerCount=1)
        copy = make.BufferImageCopy(imageSubresource=whole, imageExtent=[*self.size, 1])
        vk.vkCmdCopyImageToBuffer(commands, self._final.handle, source, self._readback.handle, 1, [copy])
        publish_copies(commands)

    def pixels(self) -> Array:
        width, height = self.size
        return self._readback.bytes[: 4 * width * height].reshape(height, width, 4).copy()

    def free(self) -> None:
        self._gpu.free(self._final, self._samples, self._depth, self._readback)
