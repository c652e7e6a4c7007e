"""A Vulkan 1.3 device, its memory and its one command buffer."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import vulkan as vk

from engine.arrays import Array
from engine.errors import StudioError

FOREVER = 2**64 - 1
_VALIDATION_LAYER = "VK_LAYER_KHRONOS_validation"
_PREFERENCE = (
    vk.VK_PHYSICAL_DEVICE_TYPE_CPU,
    vk.VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
    vk.VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
)
_HOST = vk.VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | vk.VK_MEMORY_PROPERTY_HOST_COHERENT_BIT

validation_messages: list[str] = []
"""What the validation layer has said, when SFSTUDIO_VALIDATE is set."""


class Structs:
    """Makes Vulkan structs and keeps them alive: the bindings free one that is only pointed to from another."""

    def __init__(self) -> None:
        self._kept: list[Any] = []

    def __getattr__(self, name: str) -> Callable[..., Any]:
        def make(**fields: Any) -> Any:
            self._kept += [fields, getattr(vk, "Vk" + name)(**fields)]
            return self._kept[-1]

        return make


@dataclass
class Buffer:
    handle: Any
    memory: Any
    size: int
    mapped: Array | None

    @property
    def bytes(self) -> Array:
        """The mapped memory. It dangles once the buffer is freed."""
        assert self.mapped is not None
        return self.mapped

    def write(self, values: Array) -> None:
        self.bytes[: values.nbytes] = np.ascontiguousarray(values).reshape(-1).view(np.uint8)


@dataclass
class Image:
    handle: Any
    memory: Any
    view: Any
    aspect: int
    mips: int
    layers: int


def _report(severity: int, kind: int, data: Any, user: Any) -> int:
    validation_messages.append(vk.ffi.string(data.pMessage).decode(errors="replace"))
    print("Vulkan validation:", validation_messages[-1], file=sys.stderr)
    return 0


class Gpu:
    def __init__(self) -> None:
        self._make = make = Structs()
        validate = bool(os.environ.get("SFSTUDIO_VALIDATE"))
        application = make.ApplicationInfo(pApplicationName="sfstudio", apiVersion=vk.VK_MAKE_VERSION(1, 3, 0))
        layers, extensions = ([_VALIDATION_LAYER], ["VK_EXT_debug_utils"]) if validate else ([], [])
        self._instance = vk.vkCreateInstance(
            make.InstanceCreateInfo(
                pApplicationInfo=application, ppEnabledLayerNames=layers, ppEnabledExtensionNames=extensions
            ),
            None,
        )
        self._messenger = self._listen() if validate else None
        physical, family = self._choose_device()
        properties, features = vk.vkGetPhysicalDeviceProperties(physical), vk.vkGetPhysicalDeviceFeatures(physical)
        self.name: str = properties.deviceName
        self.is_software: bool = properties.deviceType == vk.VK_PHYSICAL_DEVICE_TYPE_CPU
        self.largest_image: int = properties.limits.maxImageDimension2D
        self.wide_lines: bool = bool(features.wideLines)
        self.anisotropy: bool = bool(features.samplerAnisotropy) and not self.is_software
        memory = vk.vkGetPhysicalDeviceMemoryProperties(physical)
        self._memory_flags = [memory.memoryTypes[index].propertyFlags for index in range(memory.memoryTypeCount)]
        wanted = make.PhysicalDeviceFeatures(
            multiDrawIndirect=True,
            drawIndirectFirstInstance=True,
            samplerAnisotropy=self.anisotropy,
            wideLines=self.wide_lines,
        )
        queue = make.DeviceQueueCreateInfo(queueFamilyIndex=family, pQueuePriorities=[1.0])
        modern = make.PhysicalDeviceVulkan13Features(dynamicRendering=True)
        self.device = vk.vkCreateDevice(
            physical, make.DeviceCreateInfo(pNext=modern, pQueueCreateInfos=[queue], pEnabledFeatures=wanted), None
        )
        self._queue = vk.vkGetDeviceQueue(self.device, family, 0)
        self._pool = vk.vkCreateCommandPool(self.device, make.CommandPoolCreateInfo(queueFamilyIndex=family), None)
        (self._commands,) = vk.vkAllocateCommandBuffers(
            self.device, make.CommandBufferAllocateInfo(commandPool=self._pool, commandBufferCount=1)
        )
        self._fence = vk.vkCreateFence(self.device, make.FenceCreateInfo(), None)
        self._begin = make.CommandBufferBeginInfo(flags=vk.VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT)
        self._submit = make.SubmitInfo(pCommandBuffers=[self._commands])
        self._live: dict[int, Buffer | Image] = {}

    def _listen(self) -> Any:
        info = self._make.DebugUtilsMessengerCreateInfoEXT(
            messageSeverity=vk.VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT
            | vk.VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
            messageType=vk.VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT
            | vk.VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
            pfnUserCallback=_report,
        )
        return vk.vkGetInstanceProcAddr(self._instance, "vkCreateDebugUtilsMessengerEXT")(self._instance, info, None)

    def _choose_device(self) -> tuple[Any, int]:
        choices = []
        for physical in vk.vkEnumeratePhysicalDevices(self._instance):
            properties, families = (
                vk.vkGetPhysicalDeviceProperties(physical),
                vk.vkGetPhysicalDeviceQueueFamilyProperties(physical),
            )
            drawing = [index for index, family in enumerate(families) if family.queueFlags & vk.VK_QUEUE_GRAPHICS_BIT]
            if drawing and properties.apiVersion >= vk.VK_MAKE_VERSION(1, 3, 0):
                rank = _PREFERENCE.index(properties.deviceType) if properties.deviceType in _PREFERENCE else 1
                choices.append((rank, physical, drawing[0]))
        if not choices:
            raise StudioError("no device here supports Vulkan 1.3")
        return max(choices, key=lambda choice: choice[0])[1:]

    def _allocate(self, needs: Any, *wishes: int) -> Any:
        allowed = [
            (index, flags) for index, flags in enumerate(self._memory_flags) if needs.memoryTypeBits >> index & 1
        ]
        kind = next(index for wish in wishes for index, flags in allowed if flags & wish == wish)
        return vk.vkAllocateMemory(
            self.device, vk.VkMemoryAllocateInfo(allocationSize=needs.size, memoryTypeIndex=kind), None
        )

    def buffer(self, size: int, usage: int, *, mapped: bool) -> Buffer:
        size = max(size, 16)
        handle = vk.vkCreateBuffer(self.device, vk.VkBufferCreateInfo(size=size, usage=usage), None)
        wishes = (
            (_HOST | vk.VK_MEMORY_PROPERTY_HOST_CACHED_BIT, _HOST)
            if mapped
            else (vk.VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0)
        )
        memory = self._allocate(vk.vkGetBufferMemoryRequirements(self.device, handle), *wishes)
        vk.vkBindBufferMemory(self.device, handle, memory, 0)
        view = np.frombuffer(vk.vkMapMemory(self.device, memory, 0, size, 0), np.uint8) if mapped else None
        buffer = Buffer(handle, memory, size, view)
        self._live[id(buffer)] = buffer
        return buffer

    def buffer_of(self, values: Array, usage: int) -> Buffer:
        buffer = self.buffer(values.nbytes, usage, mapped=True)
        buffer.write(values)
        return buffer

    def image(
        self, size: tuple[int, int], pixel_format: int, usage: int, *, samples: int = 1, mips: int = 1, layers: int = 0
    ) -> Image:
        """`layers` above zero makes an array."""
        make = Structs()
        info = make.ImageCreateInfo(
            imageType=vk.VK_IMAGE_TYPE_2D,
            format=pixel_format,
            extent=make.Extent3D(width=size[0], height=size[1], depth=1),
            mipLevels=mips,
            arrayLayers=max(layers, 1),
            samples=samples,
            usage=usage,
        )
        handle = vk.vkCreateImage(self.device, info, None)
        memory = self._allocate(
            vk.vkGetImageMemoryRequirements(self.device, handle), vk.VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0
        )
        vk.vkBindImageMemory(self.device, handle, memory, 0)
        is_depth = usage & vk.VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
        aspect = vk.VK_IMAGE_ASPECT_DEPTH_BIT if is_depth else vk.VK_IMAGE_ASPECT_COLOR_BIT
        view = make.ImageViewCreateInfo(
            image=handle,
            viewType=vk.VK_IMAGE_VIEW_TYPE_2D_ARRAY if layers else vk.VK_IMAGE_VIEW_TYPE_2D,
            format=pixel_format,
            subresourceRange=make.ImageSubresourceRange(aspectMask=aspect, levelCount=mips, layerCount=max(layers, 1)),
        )
        image = Image(handle, memory, vk.vkCreateImageView(self.device, view, None), aspect, mips, max(layers, 1))
        self._live[id(image)] = image
        return image

    def free(self, *resources: Buffer | Image | None) -> None:
        for resource in filter(None, resources):
            if isinstance(resource, Buffer):
                resource.mapped = None
                vk.vkDestroyBuffer(self.device, resource.handle, None)
            else:
                vk.vkDestroyImageView(self.device, resource.view, None)
                vk.vkDestroyImage(self.device, resource.handle, None)
            vk.vkFreeMemory(self.device, resource.memory, None)
            del self._live[id(resource)]

    @property
    def live_resources(self) -> int:
        return len(self._live)

    @contextmanager
    def recording(self) -> Iterator[Any]:
        """Commands that have finished running by the time the block ends."""
        vk.vkResetCommandPool(self.device, self._pool, 0)
        vk.vkBeginCommandBuffer(self._commands, self._begin)
        yield self._commands
        vk.vkEndCommandBuffer(self._commands)
        self._run()

    def _run(self) -> None:
        vk.vkQueueSubmit(self._queue, 1, [self._submit], self._fence)
        vk.vkWaitForFences(self.device, 1, [self._fence], True, FOREVER)
        vk.vkResetFences(self.device, 1, [self._fence])

    def close(self) -> None:
        self.free(*self._live.values())
        vk.vkDestroyFence(self.device, self._fence, None)
        vk.vkDestroyCommandPool(self.device, self._pool, None)
        vk.vkDestroyDevice(self.device, None)
        if self._messenger is not None:
            vk.vkGetInstanceProcAddr(self._instance, "vkDestroyDebugUtilsMessengerEXT")(
                self._instance, self._messenger, None
            )
        vk.vkDestroyInstance(self._instance, None)


_EVERY_STAGE = vk.VK_PIPELINE_STAGE_ALL_COMMANDS_BIT
_WRITES, _ANY_ACCESS = vk.VK_ACCESS_MEMORY_WRITE_BIT, vk.VK_ACCESS_MEMORY_READ_BIT | vk.VK_ACCESS_MEMORY_WRITE_BIT


def transition(commands: Any, image: Image, before: int, after: int, mip: int | None = None) -> None:
    """Changes the layout of one mip or of all, once everything before it has finished."""
    make = Structs()
    part = make.ImageSubresourceRange(
        aspectMask=image.aspect,
        baseMipLevel=mip or 0,
        levelCount=image.mips if mip is None else 1,
        layerCount=image.layers,
    )
    barrier = make.ImageMemoryBarrier(
        srcAccessMask=_WRITES,
        dstAccessMask=_ANY_ACCESS,
        oldLayout=before,
        newLayout=after,
        srcQueueFamilyIndex=0xFFFFFFFF,
        dstQueueFamilyIndex=0xFFFFFFFF,
        image=image.handle,
        subresourceRange=part,
    )
    vk.vkCmdPipelineBarrier(commands, _EVERY_STAGE, _EVERY_STAGE, 0, 0, None, 0, None, 1, [barrier])


def publish_copies(commands: Any) -> None:
    """Makes what was copied visible to later commands and to the host."""
    barrier = vk.VkMemoryBarrier(srcAccessMask=_WRITES, dstAccessMask=_ANY_ACCESS | vk.VK_ACCESS_HOST_READ_BIT)
    after = _EVERY_STAGE | vk.VK_PIPELINE_STAGE_HOST_BIT
    vk.vkCmdPipelineBarrier(commands, vk.VK_PIPELINE_STAGE_TRANSFER_BIT, after, 0, 1, [barrier], 0, None, 0, None)
