"""A map as a `.glb`."""

import functools

import msgspec
import numpy as np
from scipy.spatial.transform import Rotation

from compiler.export import land, play
from compiler.export.glb import Glb, plain
from compiler.export.looks import Looks, layer_of
from compiler.models import compiled_species
from compiler.parts import Styles
from compiler.pipeline import Compiler, fingerprint_of
from engine.arrays import unit
from engine.package.light import BRIGHTEST, decoded
from library.documents.map import MapDocument
from library.documents.objects import Instance, Pin, Scatter, Species


def _is_square(instance: Instance) -> bool:
    """A node cannot shear, so an instance that does becomes part of the level."""
    axes = unit(np.array(instance.matrix, float).T)
    return bool(np.allclose(axes @ axes.T, np.eye(3), atol=1e-5))


def _instance_nodes(glb: Glb, looks: Looks, instances: dict[int, Instance], styles: Styles) -> list[int]:
    @functools.cache
    def mesh_of(pin: Pin, swaps: tuple[tuple[str, str], ...]) -> int | None:
        swapped = {role.name: styles[dict(swaps).get(role.name, role.name)] for role in pin.contents.roles}
        return looks.shared_mesh(plain(pin.name), compiled_species(Species(pin), swapped)[0].levels[0])

    nodes = []
    for key, own in instances.items():
        scale = np.linalg.norm(own.matrix, axis=0) * (np.sign(np.linalg.det(own.matrix)), 1, 1)
        node = glb.add(
            "nodes",
            name=plain(own.name or own.asset.name),
            mesh=mesh_of(own.asset, own.swaps),
            translation=own.position,
            rotation=Rotation.from_matrix(own.matrix / scale).as_quat().tolist(),
            scale=scale.tolist(),
            extras={"id": key, "asset": plain(own.asset.name), "revision": own.asset.revision},
        )
        nodes.append(node)
    return nodes


def encode_gltf(compiler: Compiler, document: MapDocument, light: str = "final") -> bytes:
    bake, glb, settings = compiler.bake(document, light), Glb(), document.settings
    whole, baked = compiler.preview(document), bake.light if bake else None
    looks, ground = Looks(glb, whole.scenery.materials), whole.scenery.ground
    instances = {key: own for key, own in document.of_kind(Instance) if _is_square(own)}
    bare = compiler.preview(document.updated(dict.fromkeys(instances)), bake).scenery
    compiler.progress("Writing meshes", 0, 0)
    size = baked.texels.shape[1::-1] if baked else None
    meshes = [looks.level_mesh(f"level {index}", own, size) for index, own in enumerate(bare.meshes)]
    species = [plain(own.asset.name) for _, scatter in document.of_kind(Scatter) for own in scatter.species]
    groups = {
        "Level": [glb.add("nodes", name=f"level {own}", mesh=own) for own in meshes if own is not None],
        "Assets": _instance_nodes(glb, looks, instances, whole.layout.styles),
        "Terrain": land.terrain_nodes(glb, looks, ground, baked) if ground else [],
        "Plants": land.plant_nodes(glb, looks, ground, species) if ground else [],
        "Lights": play.light_nodes(glb, document, baked.exposure if baked else settings.sky.exposure or 1.0),
        "Markers": play.marker_nodes(glb, document),
        "Collision": play.collision_nodes(glb, document, whole.layout.world),
    }
    facts = {
        "gameplay_fingerprint": fingerprint_of(whole.layout),
        **{name: msgspec.to_builtins(getattr(settings, name)) for name in ("profile", "rules", "sky")},
    }
    if baked:
        around, sun = decoded(baked.texels)
        pixels = np.dstack([(around / BRIGHTEST) ** (1 / 2.2), sun]) * 255 + 0.5
        facts["lightmap"] = {"texture": looks.texture(layer_of(pixels), "lightmap", False), "scale": BRIGHTEST}
    roots = [glb.add("nodes", name=name, children=nodes) for name, nodes in groups.items() if nodes]
    glb.add("scenes", name=plain(settings.title) or "Map", nodes=roots, extras=facts)
    return glb.encode(scene=0)
