"""Keeps every mesh in one pair of buffers, so that a pass is one indirect draw however many chunks it has."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import vulkan as vk

from engine.arrays import Array
from engine.package.level import VERTEX, Pass, SurfaceMesh
from engine.render.gpu import Buffer, Gpu, publish_copies

_DRAW = np.dtype(
    [
        ("indices", "<u4"),
        ("instances", "<u4"),
        ("first_index", "<u4"),
        ("first_vertex", "<i4"),
        ("first_instance", "<u4"),
    ]
)
_TRIANGLE_BYTES = 12
_DRAWS_PER_MESH = 2 * len(Pass) + 4
"""Each pass on each side of a comparison, and two in each shadow map."""


class MeshStore:
    """New meshes are appended. When the buffers fill, those still in use are laid out afresh in larger ones."""

    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._vertices: Buffer | None = None
        self._triangles: Buffer | None = None
        self._draws: Buffer | None = None
        self._places: dict[SurfaceMesh, tuple[int, int]] = {}
        self._used = (0, 0)
        self._draws_used = 0
        self.meshes: Sequence[SurfaceMesh] = ()
        self.boxes = np.zeros((0, 2, 3))
        self._first_vertices = np.zeros(0, np.int64)
        self._pass_starts = np.zeros((0, len(Pass) + 1), np.int64)

    def hold(self, meshes: Sequence[SurfaceMesh]) -> bool:
        """Uploads what is new, and says whether anything changed."""
        if meshes is self.meshes or meshes == self.meshes:
            return False
        distinct = list(dict.fromkeys(meshes))
        self._places = {mesh: self._places[mesh] for mesh in distinct if mesh in self._places}
        if not self._has_room([mesh for mesh in distinct if mesh not in self._places]):
            self._start_afresh(distinct)
        self._upload([mesh for mesh in distinct if mesh not in self._places])
        places = np.array([self._places[mesh] for mesh in meshes], np.int64).reshape(-1, 2)
        self.meshes, self._first_vertices = meshes, places[:, 0]
        self._pass_starts = np.array([mesh.pass_starts for mesh in meshes]).reshape(-1, len(Pass) + 1) + places[:, 1:]
        self.boxes = np.array([mesh.box for mesh in meshes]).reshape(-1, 2, 3)
        needed = len(meshes) * _DRAWS_PER_MESH * _DRAW.itemsize
        if self._draws is None or self._draws.size < needed:
            self._gpu.free(self._draws)
            self._draws = self._gpu.buffer(2 * needed, vk.VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT, mapped=True)
        return True

    def _has_room(self, new: list[SurfaceMesh]) -> bool:
        return (
            self._vertices is not None
            and self._triangles is not None
            and self._used[0] * VERTEX.itemsize + sum(mesh.vertices.nbytes for mesh in new) <= self._vertices.size
            and self._used[1] * _TRIANGLE_BYTES + sum(mesh.triangles.nbytes for mesh in new) <= self._triangles.size
        )

    def _start_afresh(self, meshes: list[SurfaceMesh]) -> None:
        self._gpu.free(self._vertices, self._triangles)
        self._places, self._used = {}, (0, 0)
        self._vertices, self._triangles = (
            self._gpu.buffer(size * 3 // 2 + (2 << 20), usage | vk.VK_BUFFER_USAGE_TRANSFER_DST_BIT, mapped=False)
            for size, usage in (
                (sum(mesh.vertices.nbytes for mesh in meshes), vk.VK_BUFFER_USAGE_VERTEX_BUFFER_BIT),
                (sum(mesh.triangles.nbytes for mesh in meshes), vk.VK_BUFFER_USAGE_INDEX_BUFFER_BIT),
            )
        )

    def _upload(self, meshes: list[SurfaceMesh]) -> None:
        offsets = self._used[0] * VERTEX.itemsize, self._used[1] * _TRIANGLE_BYTES
        for mesh in meshes:
            self._places[mesh] = self._used
            self._used = self._used[0] + len(mesh.vertices), self._used[1] + len(mesh.triangles)
        contents = [mesh.vertices.tobytes() for mesh in meshes], [mesh.triangles.tobytes() for mesh in meshes]
        for target, offset, parts in zip((self._vertices, self._triangles), offsets, contents):
            if target is not None and (data := b"".join(parts)):
                staging = self._gpu.buffer_of(np.frombuffer(data, np.uint8), vk.VK_BUFFER_USAGE_TRANSFER_SRC_BIT)
                with self._gpu.recording() as commands:
                    vk.vkCmdCopyBuffer(
                        commands, staging.handle, target.handle, 1, [vk.VkBufferCopy(0, offset, len(data))]
                    )
                    publish_copies(commands)
                self._gpu.free(staging)

    def begin_frame(self) -> None:
        self._draws_used = 0

    def with_triangles(self, chosen: Array, drawn_in: Pass) -> Array:
        """Those of the chosen meshes that have anything in a pass."""
        filled: Array = chosen[self._pass_starts[chosen, drawn_in + 1] > self._pass_starts[chosen, drawn_in]]
        return filled

    def draw(self, commands: Any, chosen: Array, drawn_in: Pass, instances: tuple[object, object] = (0, 1)) -> None:
        """`instances` is the first of each mesh's, and how many."""
        assert self._draws is not None and self._vertices is not None and self._triangles is not None
        offset, self._draws_used = self._draws_used * _DRAW.itemsize, self._draws_used + len(chosen)
        draws = self._draws.bytes[offset : offset + len(chosen) * _DRAW.itemsize].view(_DRAW)
        first, end = 3 * self._pass_starts[chosen, drawn_in : drawn_in + 2].T
        draws["indices"], draws["first_index"], draws["first_vertex"] = end - first, first, self._first_vertices[chosen]
        draws["first_instance"], draws["instances"] = instances
        vk.vkCmdBindVertexBuffers(commands, 0, 1, [self._vertices.handle], [0])
        vk.vkCmdBindIndexBuffer(commands, self._triangles.handle, 0, vk.VK_INDEX_TYPE_UINT32)
        vk.vkCmdDrawIndexedIndirect(commands, self._draws.handle, offset, len(chosen), _DRAW.itemsize)
