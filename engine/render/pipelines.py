"""The graphics pipelines, each made when it is first drawn with, and the one descriptor set that they share."""

from importlib import resources
from typing import Any, NamedTuple

import numpy as np
import vulkan as vk

from engine.package.ground import PLANT
from engine.package.level import VERTEX, Pass
from engine.render.gpu import Buffer, Gpu, Image, Structs
from engine.render.sketch import SKETCH_VERTEX

COLOUR_FORMAT = vk.VK_FORMAT_B8G8R8A8_UNORM
DEPTH_FORMAT = vk.VK_FORMAT_D32_SFLOAT
SHADOW_FORMAT = vk.VK_FORMAT_D16_UNORM
FINE_SAMPLES = vk.VK_SAMPLE_COUNT_4_BIT

FRAME_BINDING, MATERIALS_BINDING, FINE_ATLAS_BINDING, DRAFT_ATLAS_BINDING, SHADOW_BINDING, DETAIL_BINDING = range(6)
LIGHTMAP_BINDING, PAINT_BINDING = 6, 7
_BINDINGS = (
    vk.VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
    vk.VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    *[vk.VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER] * 6,
)

_POSITION = ("position", vk.VK_FORMAT_R32G32B32_SFLOAT)
_UV, _ROLE = ("uv", vk.VK_FORMAT_R32G32_SFLOAT), ("role", vk.VK_FORMAT_R16G16_UINT)
_INPUTS: dict[str, tuple[np.dtype, list[tuple[str, int]]]] = {
    "surface": (
        VERTEX,
        [_POSITION, ("normal", vk.VK_FORMAT_R8G8B8A8_SNORM), _UV, _ROLE, ("light", vk.VK_FORMAT_R16G16_UINT)],
    ),
    "shadow": (VERTEX, [_POSITION]),
    "cutout_shadow": (VERTEX, [_POSITION, _UV, _ROLE]),
    "ground": (VERTEX, [_POSITION]),
    "sketch": (SKETCH_VERTEX, [_POSITION, ("colour", vk.VK_FORMAT_R8G8B8A8_UNORM)]),
    "sky": (VERTEX, []),
}
_MAY_BE_PLANTS = ("surface", "shadow", "cutout_shadow")


class Style(NamedTuple):
    shader: str
    draft: bool = True
    grid: bool = False
    drawn_in: Pass = Pass.OPAQUE
    lines: bool = False
    blended: bool = False
    writes_depth: bool = False
    culled: bool = False
    behind: bool = False
    """Drawn only where something nearer is already drawn."""
    detail: bool = False
    glow: bool = False
    baked: bool = False
    texels: bool = False
    shadowed: bool = False
    plants: bool = False
    guides: bool = False
    compared: bool = False


class Pipelines:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu, device, make = gpu, gpu.device, Structs()
        stages = vk.VK_SHADER_STAGE_VERTEX_BIT | vk.VK_SHADER_STAGE_FRAGMENT_BIT
        bindings = [
            make.DescriptorSetLayoutBinding(binding=index, descriptorType=kind, descriptorCount=1, stageFlags=stages)
            for index, kind in enumerate(_BINDINGS)
        ]
        self._set_layout = vk.vkCreateDescriptorSetLayout(
            device, make.DescriptorSetLayoutCreateInfo(pBindings=bindings), None
        )
        pushed = make.PushConstantRange(stageFlags=vk.VK_SHADER_STAGE_VERTEX_BIT, size=16)
        self._layout = vk.vkCreatePipelineLayout(
            device, make.PipelineLayoutCreateInfo(pSetLayouts=[self._set_layout], pPushConstantRanges=[pushed]), None
        )
        sizes = [make.DescriptorPoolSize(type=kind, descriptorCount=1) for kind in _BINDINGS]
        self._pool = vk.vkCreateDescriptorPool(device, make.DescriptorPoolCreateInfo(maxSets=1, pPoolSizes=sizes), None)
        (self._set,) = vk.vkAllocateDescriptorSets(
            device, make.DescriptorSetAllocateInfo(descriptorPool=self._pool, pSetLayouts=[self._set_layout])
        )
        self._pipelines: dict[Style, Any] = {}

    def point(self, binding: int, resource: Buffer | Image, sampler: Any = None) -> None:
        make = Structs()
        if isinstance(resource, Buffer):
            target = {"pBufferInfo": [make.DescriptorBufferInfo(buffer=resource.handle, range=resource.size)]}
        else:
            layout = vk.VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL
            target = {
                "pImageInfo": [make.DescriptorImageInfo(sampler=sampler, imageView=resource.view, imageLayout=layout)]
            }
        write = make.WriteDescriptorSet(
            dstSet=self._set, dstBinding=binding, descriptorCount=1, descriptorType=_BINDINGS[binding], **target
        )
        vk.vkUpdateDescriptorSets(self._gpu.device, 1, [write], 0, None)

    def bind_set(self, commands: Any) -> None:
        vk.vkCmdBindDescriptorSets(
            commands, vk.VK_PIPELINE_BIND_POINT_GRAPHICS, self._layout, 0, 1, [self._set], 0, None
        )

    def bind(self, commands: Any, style: Style) -> None:
        if style not in self._pipelines:
            self._pipelines[style] = self._create(style)
        vk.vkCmdBindPipeline(commands, vk.VK_PIPELINE_BIND_POINT_GRAPHICS, self._pipelines[style])

    def push(self, commands: Any, *values: float) -> None:
        vk.vkCmdPushConstants(
            commands, self._layout, vk.VK_SHADER_STAGE_VERTEX_BIT, 0, 16, vk.ffi.new("float[4]", values)
        )

    def _stages(self, style: Style, make: Structs) -> list[Any]:
        constants = vk.ffi.new(
            "uint32_t[]",
            [
                style.draft,
                style.grid,
                int(style.drawn_in),
                style.detail,
                style.glow,
                style.baked,
                style.texels,
                style.shadowed,
                style.plants,
                style.guides,
                style.compared,
            ],
        )
        entries = [
            make.SpecializationMapEntry(constantID=index, offset=4 * index, size=4) for index in range(len(constants))
        ]
        special = make.SpecializationInfo(pMapEntries=entries, dataSize=4 * len(constants), pData=constants)
        stages = []
        for suffix, stage in (("vert", vk.VK_SHADER_STAGE_VERTEX_BIT), ("frag", vk.VK_SHADER_STAGE_FRAGMENT_BIT)):
            if (style.shader, suffix) != ("shadow", "frag"):
                code = resources.files("engine.render").joinpath("shaders", f"{style.shader}.{suffix}.spv").read_bytes()
                module = vk.vkCreateShaderModule(
                    self._gpu.device, make.ShaderModuleCreateInfo(codeSize=len(code), pCode=code), None
                )
                stages.append(
                    make.PipelineShaderStageCreateInfo(
                        stage=stage, module=module, pName="main", pSpecializationInfo=special
                    )
                )
        return stages

    def _create(self, style: Style) -> Any:
        make, is_shadow = Structs(), style.shader.endswith("shadow")
        vertex, fields = _INPUTS[style.shader]
        assert vertex.fields is not None
        attributes = [
            make.VertexInputAttributeDescription(location=index, format=kind, offset=vertex.fields[name][1])
            for index, (name, kind) in enumerate(fields)
        ]
        buffers = [make.VertexInputBindingDescription(stride=vertex.itemsize)] if fields else None
        if buffers and style.shader in _MAY_BE_PLANTS:
            buffers.append(
                make.VertexInputBindingDescription(
                    binding=1, stride=PLANT.itemsize, inputRate=vk.VK_VERTEX_INPUT_RATE_INSTANCE
                )
            )
            attributes += [
                make.VertexInputAttributeDescription(location=5 + index, binding=1, format=kind, offset=16 * index)
                for index, kind in enumerate((vk.VK_FORMAT_R32G32B32A32_SFLOAT, vk.VK_FORMAT_R32G32B32_SFLOAT))
            ]
        blend = make.PipelineColorBlendAttachmentState(
            blendEnable=style.blended,
            srcColorBlendFactor=vk.VK_BLEND_FACTOR_SRC_ALPHA,
            dstColorBlendFactor=vk.VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
            dstAlphaBlendFactor=vk.VK_BLEND_FACTOR_ONE,
            colorWriteMask=0xF,
        )
        stages = self._stages(style, make)
        topology = vk.VK_PRIMITIVE_TOPOLOGY_LINE_LIST if style.lines else vk.VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST
        info = make.GraphicsPipelineCreateInfo(
            pNext=make.PipelineRenderingCreateInfo(
                pColorAttachmentFormats=None if is_shadow else [COLOUR_FORMAT],
                depthAttachmentFormat=SHADOW_FORMAT if is_shadow else DEPTH_FORMAT,
            ),
            pStages=stages,
            pVertexInputState=make.PipelineVertexInputStateCreateInfo(
                pVertexBindingDescriptions=buffers, pVertexAttributeDescriptions=attributes or None
            ),
            pInputAssemblyState=make.PipelineInputAssemblyStateCreateInfo(topology=topology),
            pViewportState=make.PipelineViewportStateCreateInfo(viewportCount=1, scissorCount=1),
            pRasterizationState=make.PipelineRasterizationStateCreateInfo(
                cullMode=vk.VK_CULL_MODE_BACK_BIT if style.culled else vk.VK_CULL_MODE_NONE,
                frontFace=vk.VK_FRONT_FACE_COUNTER_CLOCKWISE,
                lineWidth=1.6 if self._gpu.wide_lines else 1.0,
                depthBiasEnable=is_shadow,
                depthBiasConstantFactor=-2.0,
                depthBiasSlopeFactor=-1.5,
            ),
            pMultisampleState=make.PipelineMultisampleStateCreateInfo(
                rasterizationSamples=1 if style.draft else FINE_SAMPLES
            ),
            pDepthStencilState=make.PipelineDepthStencilStateCreateInfo(
                depthTestEnable=True,
                depthWriteEnable=style.writes_depth,
                depthCompareOp=vk.VK_COMPARE_OP_LESS if style.behind else vk.VK_COMPARE_OP_GREATER_OR_EQUAL,
            ),
            pColorBlendState=make.PipelineColorBlendStateCreateInfo(pAttachments=None if is_shadow else [blend]),
            pDynamicState=make.PipelineDynamicStateCreateInfo(
                pDynamicStates=[vk.VK_DYNAMIC_STATE_VIEWPORT, vk.VK_DYNAMIC_STATE_SCISSOR]
            ),
            layout=self._layout,
        )
        (pipeline,) = vk.vkCreateGraphicsPipelines(self._gpu.device, None, 1, [info], None)
        for stage in stages:
            vk.vkDestroyShaderModule(self._gpu.device, stage.module, None)
        return pipeline

    def close(self) -> None:
        device = self._gpu.device
        for pipeline in self._pipelines.values():
            vk.vkDestroyPipeline(device, pipeline, None)
        vk.vkDestroyDescriptorPool(device, self._pool, None)
        vk.vkDestroyPipelineLayout(device, self._layout, None)
        vk.vkDestroyDescriptorSetLayout(device, self._set_layout, None)
