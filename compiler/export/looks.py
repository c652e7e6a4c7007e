"""Drawn meshes and their materials, in glTF."""

import functools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from compiler.export.glb import Glb, Json
from compiler.light.charts import unwrapped
from engine.arrays import Array, unit
from engine.package.level import Layer, Material, Pass, SurfaceMesh
from engine.package.light import MAPPED, TEXEL_PARTS

_NEAREST, _LINEAR, _MIPMAPPED, _CLAMPED = 9728, 9729, 9987, 33071
_ALPHA_MODES = {Pass.OPAQUE: "OPAQUE", Pass.CUTOUT: "MASK", Pass.LIQUID: "BLEND"}
_LIQUID_OPACITY, _LIQUID_ROUGHNESS = 0.75, 0.1
_SHARED_TEXELS = 128**2


def layer_of(pixels: Array) -> Layer:
    return Layer((pixels.shape[1], pixels.shape[0]), pixels=pixels.astype(np.uint8).tobytes())


def unit_normals(normals: Array) -> Array:
    return unit(np.where(normals.any(axis=1, keepdims=True), normals.astype(np.float32), (0, 1, 0)))


def _split_detail(detail: Layer) -> tuple[Layer, Layer]:
    """A whole normal, and roughness in green."""
    pixels = np.asarray(detail.image())
    normal, roughness = pixels.copy(), np.full_like(pixels, 255)
    upright = 1 - ((pixels[..., :2] / 127.5 - 1) ** 2).sum(axis=2)
    normal[..., 2], normal[..., 3] = 127.5 * (1 + np.sqrt(upright.clip(0))), 255
    roughness[..., 1] = pixels[..., 2]
    return layer_of(normal), layer_of(roughness)


class Looks:
    """Each picture and material is written once, when it is first needed."""

    def __init__(self, glb: Glb, materials: Sequence[Material]) -> None:
        self._glb, self.materials = glb, materials
        self.texture, self.material = functools.cache(self._texture), functools.cache(self._material)
        self._sampler, self._split = functools.cache(self._add_sampler), functools.cache(_split_detail)

    def _add_sampler(self, is_crisp: bool, repeats: bool) -> int:
        wrap = None if repeats else _CLAMPED
        magnify = _NEAREST if is_crisp else _LINEAR
        return self._glb.add("samplers", magFilter=magnify, minFilter=_MIPMAPPED, wrapS=wrap, wrapT=wrap)

    def _texture(self, layer: Layer, name: str, repeats: bool = True) -> int:
        image = self._glb.add("images", name=name, bufferView=self._glb.view(layer.png()), mimeType="image/png")
        return self._glb.add("textures", source=image, sampler=self._sampler(layer.crisp, repeats))

    def _material(self, role: int, drawn_in: Pass) -> int:
        own, is_liquid, more = self.materials[role], drawn_in == Pass.LIQUID, Json()
        colour = {"index": self.texture(own.colour, own.role)}
        surface = {
            "baseColorTexture": colour,
            "baseColorFactor": [*own.tint, _LIQUID_OPACITY if is_liquid else 1.0],
            "metallicFactor": 0.0,
            "roughnessFactor": _LIQUID_ROUGHNESS if is_liquid else 1.0,
        }
        if own.detail:
            normal, roughness = self._split(own.detail)
            more["normalTexture"] = {"index": self.texture(normal, f"{own.role} normal")}
            surface["metallicRoughnessTexture"] = {"index": self.texture(roughness, f"{own.role} roughness")}
        if own.glow_strength:
            more["emissiveTexture"] = {"index": self.texture(own.glow, f"{own.role} glow")} if own.glow else colour
            more["emissiveFactor"] = [1.0] * 3 if own.glow else list(own.tint)
            strength = float(own.glow_strength)
            more["extensions"] = self._glb.extension("KHR_materials_emissive_strength", emissiveStrength=strength)
        return self._glb.add(
            "materials",
            name=own.role,
            pbrMetallicRoughness=surface,
            alphaMode=_ALPHA_MODES[drawn_in],
            extras={"footing": own.footing, "size": own.size},
            **more,
        )

    def level_mesh(self, name: str, mesh: SurfaceMesh, lightmap_size: tuple[int, ...] | None) -> int | None:
        places = np.where(mesh.vertices["normal"][:, 3:] == MAPPED, mesh.vertices["light"] / TEXEL_PARTS, 1)
        return self._mesh(name, mesh, places / lightmap_size if lightmap_size else None)

    def shared_mesh(self, name: str, mesh: SurfaceMesh) -> int | None:
        """Its instances are each lit differently, so it is unwrapped by itself, for another engine to bake."""
        if not len(seen := mesh.triangles[: mesh.pass_starts[Pass.UNSEEN]]):
            return None
        places = unwrapped(mesh.vertices["position"], seen, _SHARED_TEXELS).reshape(-1, 2)
        corners = np.column_stack([seen.ravel(), places.round(6)])
        _, firsts, triangles = np.unique(corners, axis=0, return_index=True, return_inverse=True)
        split = replace(mesh, vertices=mesh.vertices[seen.ravel()[firsts]], triangles=triangles.reshape(-1, 3))
        return self._mesh(name, split, places[firsts])

    def _mesh(self, name: str, mesh: SurfaceMesh, light_places: Array | None) -> int | None:
        """A primitive for each role. None if nothing of it is seen."""
        vertices, primitives = mesh.vertices, []
        sizes = np.array([own.size for own in self.materials])[vertices["role"]]
        attributes = {
            "POSITION": vertices["position"],
            "NORMAL": unit_normals(vertices["normal"][:, :3]),
            "TEXCOORD_0": np.where(vertices["in_repeats"][:, None], vertices["uv"], vertices["uv"] / sizes),
        }
        attributes |= {} if light_places is None else {"TEXCOORD_1": light_places}
        for drawn_in in _ALPHA_MODES:
            triangles = mesh.triangles[mesh.pass_starts[drawn_in] : mesh.pass_starts[drawn_in + 1]]
            roles = vertices["role"][triangles[:, 0]]
            for role in np.unique(roles).tolist():
                material = self.material(role, drawn_in)
                primitives.append(self._glb.primitive(triangles[roles == role], attributes, material))
        return self._glb.add("meshes", name=name, primitives=primitives) if primitives else None
