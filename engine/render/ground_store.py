"""The terrain and its plants on the GPU. A changed tile uploads only itself."""

from typing import Any, NamedTuple

import numpy as np
import vulkan as vk

from engine.arrays import Array, Vec, joined_rows, starts_of
from engine.package.ground import LEVELS, PLANT, TILE, TOLERANCES, Ground, GroundTile
from engine.package.level import Pass
from engine.render.camera import Camera, Size
from engine.render.gpu import Gpu, Image, Structs, transition
from engine.render.mesh_store import MeshStore
from engine.render.pipelines import PAINT_BINDING, Pipelines
from engine.render.plants import Forest, choose_plants

_TARGET, _READ = vk.VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, vk.VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL
_VIEWS = 4
"""In a frame: each side of a comparison, and each shadow map."""


class Detail(NamedTuple):
    error_pixels: float
    plant_pixels: Vec


FINE, DRAFT, SHADOW = Detail(1.0, (42.0, 11.0, 0.8)), Detail(2.5, (75.0, 24.0, 4.5)), Detail(1.0, (130.0, 3.0, 3.0))


class Shown(NamedTuple):
    """What one view draws."""

    tiles: Array
    """Meshes, the nearest first."""
    plant_starts: Array


class GroundStore:
    def __init__(self, gpu: Gpu, pipelines: Pipelines) -> None:
        self._gpu, self._pipelines = gpu, pipelines
        self._tiles, self._models = MeshStore(gpu), MeshStore(gpu)
        self._chosen = gpu.buffer(PLANT.itemsize, vk.VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, mapped=True)
        self._image: Image | None = None
        self._forest: Forest | None = None
        self.ground: Ground | None = None
        self.boxes, self._size, self._used = np.zeros((0, 2, 3)), (0, 0), 0
        edge = vk.VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE
        smooth = vk.VkSamplerCreateInfo(
            magFilter=vk.VK_FILTER_LINEAR, minFilter=vk.VK_FILTER_LINEAR, addressModeU=edge, addressModeV=edge
        )
        self._sampler = vk.vkCreateSampler(gpu.device, smooth, None)
        self._paint((1, 1), {0: GroundTile((), np.zeros((2, TILE, TILE, 4), np.uint8), np.zeros(0, PLANT))})

    def hold(self, ground: Ground | None) -> bool:
        """Says whether anything changed."""
        old, self.ground, self._used = self.ground, ground, 0
        for store in (self._tiles, self._models):
            store.begin_frame()
        if ground is None or ground is old:
            self.boxes = self.boxes[: None if ground else 0]
            return ground is not old
        size = ground.columns, len(ground.tiles) // ground.columns
        known = old.tiles if old and size == self._size else (None,) * len(ground.tiles)
        if changed := {index: tile for index, (tile, own) in enumerate(zip(ground.tiles, known)) if tile is not own}:
            self._paint(size, changed)
        self._tiles.hold([mesh for tile in ground.tiles for mesh in tile.levels])
        if ground.models:
            self._models.hold([mesh for model in ground.models for mesh in model.levels])
        self._hold_plants(ground)
        return True

    def _hold_plants(self, ground: Ground) -> None:
        plants, balls = (
            joined_rows(*(tile.plants for tile in ground.tiles)),
            np.array([model.ball for model in ground.models]).reshape(-1, 2),
        )
        starts = starts_of(len(tile.plants) for tile in ground.tiles)
        self._forest = (
            Forest(plants.view("<f4").reshape(-1, 8), plants["model"].copy(), starts, balls) if len(plants) else None
        )
        reach = float(np.abs(balls).sum(axis=1).max(initial=0) * plants["size"].max(initial=0))
        self.boxes = ground.boxes + np.array([(-reach, 0, -reach), (reach, reach, reach)])
        if self._chosen.size < _VIEWS * plants.nbytes:
            self._gpu.free(self._chosen)
            self._chosen = self._gpu.buffer(
                (_VIEWS + 1) * plants.nbytes, vk.VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, mapped=True
            )

    def _paint(self, size: tuple[int, int], tiles: dict[int, GroundTile]) -> None:
        make, layout = Structs(), _READ
        if self._image is None or size != self._size:
            self._gpu.free(self._image)
            usage = vk.VK_IMAGE_USAGE_SAMPLED_BIT | vk.VK_IMAGE_USAGE_TRANSFER_DST_BIT
            self._image = self._gpu.image(
                (size[0] * TILE, size[1] * TILE), vk.VK_FORMAT_R8G8B8A8_UNORM, usage, layers=2
            )
            self._size, layout = size, vk.VK_IMAGE_LAYOUT_UNDEFINED
        texels = np.array([tile.texels for tile in tiles.values()])
        staging, both = (
            self._gpu.buffer_of(texels, vk.VK_BUFFER_USAGE_TRANSFER_SRC_BIT),
            make.ImageSubresourceLayers(aspectMask=self._image.aspect, layerCount=2),
        )
        copies = [
            make.BufferImageCopy(
                bufferOffset=place * texels[0].nbytes,
                imageSubresource=both,
                imageOffset=[index % size[0] * TILE, index // size[0] * TILE, 0],
                imageExtent=[TILE, TILE, 1],
            )
            for place, index in enumerate(tiles)
        ]
        with self._gpu.recording() as commands:
            transition(commands, self._image, layout, _TARGET)
            vk.vkCmdCopyBufferToImage(commands, staging.handle, self._image.handle, _TARGET, len(copies), copies)
            transition(commands, self._image, _TARGET, _READ)
        self._gpu.free(staging)
        self._pipelines.point(PAINT_BINDING, self._image, self._sampler)

    @property
    def paint_frame(self) -> tuple[float, ...]:
        """The scale and the offset from X, and then from Z, to the paint's coordinates."""
        corner, spacing = (self.ground.corner, self.ground.spacing) if self.ground else ((0, 0), 1)
        return tuple(
            own / (tiles * TILE)
            for start, tiles in zip(corner, self._size)
            for own in (1 / spacing, 0.5 - start / spacing)
        )

    def bind_plants(self, commands: Any) -> None:
        """Every surface's shader declares a plant, though only a plant's reads it."""
        vk.vkCmdBindVertexBuffers(commands, 1, 1, [self._chosen.handle], [0])

    def choose(self, camera: Camera, size: Size, detail: Detail) -> Shown | None:
        if self.ground is None:
            return None
        seen, gaps = camera.in_view(self.boxes, size)
        metres = 2 * camera.half_extents(size)[1] / size[1] * (np.ones(len(seen)) if camera.span else gaps)
        levels = np.searchsorted(np.multiply(TOLERANCES[1:], self.ground.spacing), metres * detail.error_pixels)
        starts = np.zeros(1, np.int64)
        if self._forest:
            room = self._chosen.bytes[self._used * PLANT.itemsize :].view("<f4").reshape(-1, 8)
            starts = choose_plants(self._forest, seen, camera, size, detail.plant_pixels, room) + self._used
            self._used = int(starts[-1])
        return Shown(self._tiles.with_triangles(seen * LEVELS + levels, Pass.OPAQUE), starts)

    def draw_tiles(self, commands: Any, shown: Shown) -> None:
        self._tiles.draw(commands, shown.tiles, Pass.OPAQUE)

    def plants_in(self, shown: Shown | None, drawn_in: Pass) -> Array:
        """The models' meshes that have both instances in a view and triangles in a pass."""
        return self._models.with_triangles(np.flatnonzero(np.diff(shown.plant_starts) if shown else []), drawn_in)

    def draw_plants(self, commands: Any, shown: Shown, meshes: Array, drawn_in: Pass) -> None:
        self._models.draw(commands, meshes, drawn_in, (shown.plant_starts[meshes], np.diff(shown.plant_starts)[meshes]))

    def close(self) -> None:
        vk.vkDestroySampler(self._gpu.device, self._sampler, None)
