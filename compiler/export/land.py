"""Terrain and its plants, in glTF. That cannot blend covers, so the ground gets one picture of their colours."""

import numpy as np

from compiler.export.glb import Glb
from compiler.export.looks import Looks, layer_of, unit_normals
from engine.arrays import Array
from engine.package.ground import TILE, Ground
from engine.package.level import Material, Pass
from engine.package.light import BakedLight

_GAMMA = 2.2


def _samples(ground: Ground) -> Array:
    """For each, the weights of all covers but the first, and the normal's X and Z."""
    tiles = np.array([tile.texels for tile in ground.tiles]).reshape(-1, ground.columns, 2, TILE, TILE, 4)
    return tiles.transpose(0, 3, 1, 4, 2, 5).reshape(len(tiles) * TILE, ground.columns * TILE, 8)


def _mean_colour(material: Material) -> Array:
    return np.asarray(
        ((np.asarray(material.colour.image())[::4, ::4, :3] / 255) ** _GAMMA).mean(axis=(0, 1)) * material.tint
    )


def _ground_material(glb: Glb, looks: Looks, ground: Ground, samples: Array) -> int:
    first, *others = (_mean_colour(looks.materials[role]).astype(np.float32) for role in ground.roles)
    picture = np.full((*samples.shape[:2], 4), 255, np.uint8)
    for row, own in zip(picture, samples):
        colours = first + own[:, : len(others)] @ (np.reshape(others, (-1, 3)) - first) / 255
        row[:, :3] = colours.clip(0, 1) ** (1 / _GAMMA) * 255 + 0.5
    weights = [np.dstack([samples[..., first : first + 3], picture[..., 3]]) for first in (0, 3)]
    return glb.add(
        "materials",
        name="terrain",
        pbrMetallicRoughness={
            "baseColorTexture": {"index": looks.texture(layer_of(picture), "terrain", False)},
            "metallicFactor": 0.0,
        },
        extras={
            "covers": [looks.material(role, Pass.OPAQUE) for role in ground.roles],
            "weights": [looks.texture(layer_of(own), "terrain weights", False) for own in weights],
        },
    )


def terrain_nodes(glb: Glb, looks: Looks, ground: Ground, light: BakedLight | None) -> list[int]:
    samples, nodes = _samples(ground), []
    material = _ground_material(glb, looks, ground, samples)
    for index, tile in enumerate(ground.tiles):
        if not len((mesh := tile.levels[0]).triangles):
            continue
        positions = mesh.vertices["position"]
        places, size = (positions[:, ::2] - ground.corner) / ground.spacing, np.array(samples.shape[1::-1])
        column, row = np.rint(places).clip(0, size - 1).astype(int).T
        lean = samples[row, column, 6:] / 127.5 - 1
        normals = np.column_stack([lean[:, 0], np.sqrt((1 - (lean**2).sum(axis=1)).clip(0)), lean[:, 1]])
        attributes = {"POSITION": positions, "NORMAL": unit_normals(normals), "TEXCOORD_0": (places + 0.5) / size}
        if light and light.ground:
            attributes["TEXCOORD_1"] = positions[:, ::2] * light.ground_frame[::2] + light.ground_frame[1::2]
        name = "terrain {} {}".format(*divmod(index, ground.columns))
        own = glb.add("meshes", name=name, primitives=[glb.primitive(mesh.triangles, attributes, material)])
        nodes.append(glb.add("nodes", name=name, mesh=own))
    return nodes


def plant_nodes(glb: Glb, looks: Looks, ground: Ground, names: list[str]) -> list[int]:
    meshes = [looks.shared_mesh(name, model.levels[0]) for name, model in zip(names, ground.models)]
    plants = np.concatenate([tile.plants for tile in ground.tiles])
    halves = np.arctan2(plants["turn"][:, 1], plants["turn"][:, 0], dtype=float) / 2
    columns = plants["model"], plants["position"].astype(float).round(3), plants["size"].astype(float).round(3)
    return [
        glb.add(
            "nodes",
            name=names[model],
            mesh=meshes[model],
            translation=place,
            rotation=[0, sine, 0, cosine],
            scale=[size] * 3,
        )
        for model, place, size, sine, cosine in zip(
            *(own.tolist() for own in (*columns, np.sin(halves).round(7), np.cos(halves).round(7)))
        )
    ]
