"""Lights, cameras, markers, collision and volumes, in glTF."""

import math

import msgspec
import numpy as np
from scipy.spatial.transform import Rotation

from compiler.export.glb import Glb, Json, plain
from compiler.light.direct import intensity_of
from compiler.light.scene import lamps_of
from compiler.markers import markers_of
from engine.arrays import Array, fan_triangles
from engine.collision.outlines import solid_triangles
from engine.collision.world import World
from engine.package.sky import palette_of
from engine.render.camera import PLAYER_FIELD_OF_VIEW
from library.documents.faces import solids_of
from library.documents.instances import expanded
from library.documents.map import MapDocument
from library.documents.objects import Bookmark, Brush, Instance, Rings

_LUX = 683 * math.pi
"""What shows a white surface as white, where light is measured in watts."""


def _facing(yaw: float, pitch: float = 0.0) -> list[float]:
    """It turns -Z, which is glTF's forward and ours."""
    return list(Rotation.from_euler("YX", (yaw, pitch), degrees=True).as_quat().tolist())


def _light_node(glb: Glb, name: str, colour: Array, placing: dict[str, object], **fields: object) -> int:
    light = glb.add("lights", color=(colour / colour.max()).tolist(), intensity=float(colour.max() * _LUX), **fields)
    return glb.add("nodes", name=name, extensions=glb.extension("KHR_lights_punctual", light=light), **placing)


def light_nodes(glb: Glb, document: MapDocument, exposure: float) -> list[int]:
    sun, sunlight, nodes = document.settings.sun, palette_of(document.settings.sky).sunlight * exposure, []
    if sunlight.any():
        placing: dict[str, object] = {"rotation": _facing(sun.yaw + 180, -sun.elevation)}
        nodes.append(_light_node(glb, "sun", sunlight, placing, type="directional"))
    for lamp in lamps_of(document):
        colour, (x, y, z), spot = intensity_of(lamp) * exposure, lamp["direction"], None
        if 0 <= lamp["outer"] < lamp["inner"]:
            spot = {"innerConeAngle": math.acos(lamp["inner"]), "outerConeAngle": min(math.acos(lamp["outer"]), 1.57)}
        if colour.min() >= 0:  # glTF has no light that darkens.
            aim = np.degrees([math.atan2(-x, -z), math.atan2(y, math.hypot(x, z))])
            placing = {"translation": lamp["position"].tolist(), "rotation": _facing(*aim)}
            kind = "spot" if spot else "point"
            nodes.append(_light_node(glb, "lamp", colour, placing, type=kind, spot=spot, range=float(lamp["reach"])))
    return nodes


def marker_nodes(glb: Glb, document: MapDocument) -> list[int]:
    nodes = [
        glb.add(
            "nodes",
            name=" ".join(filter(None, (own.team, own.kind, own.name))),
            translation=own.position,
            rotation=_facing(own.yaw),
            extras=msgspec.to_builtins(own) | {"id": key},
        )
        for key, own in markers_of(document).items()
    ]
    for key, rings in document.of_kind(Rings):
        facts = {"kind": "rings", "id": key, "centres": rings.centres, "radius": rings.radius, "speed": rings.speed}
        nodes.append(glb.add("nodes", name="rings", translation=rings.centres[0], extras=facts))
    for _, own in document.of_kind(Bookmark):
        lens = {"yfov": math.radians(PLAYER_FIELD_OF_VIEW), "znear": 0.1, "zfar": 10_000.0}
        camera, name = glb.add("cameras", type="perspective", perspective=lens), plain(own.name) or "camera"
        nodes.append(
            glb.add("nodes", name=name, camera=camera, translation=own.position, rotation=_facing(own.yaw, own.pitch))
        )
    return nodes


def _shape_node(glb: Glb, triangles: Array, points: Array, extras: Json) -> int:
    """No node draws its mesh, which would fight with the level's."""
    name, part, kind = ("collision", "collider", "trimesh") if not extras else (extras["kind"], "trigger", "convex")
    mesh = glb.add("meshes", name=name, primitives=[glb.primitive(triangles, {"POSITION": points})])
    body = {part: {"shape": glb.add("shapes", type=kind, **{kind: {"mesh": mesh}})}}
    return glb.add("nodes", name=name, extensions=glb.extension("OMI_physics_body", **body), extras=extras or None)


def collision_nodes(glb: Glb, document: MapDocument, world: World) -> list[int]:
    nodes, corners = [], np.ascontiguousarray(solid_triangles(world), "<f4").reshape(-1, 3)
    if len(corners):
        _, firsts, welded = np.unique(corners.view("V12").ravel(), return_index=True, return_inverse=True)
        nodes.append(_shape_node(glb, welded.reshape(-1, 3), corners[firsts], {}))
    for key, item in document.objects.items():
        has_volumes = isinstance(item, Instance) and any(
            getattr(own, "effect", None) for own in item.asset.contents.objects
        )
        for own in expanded(item, Brush) if has_volumes and isinstance(item, Instance) else [item]:
            if isinstance(own, Brush) and own.effect:
                solid, facts = solids_of([own.faces]), msgspec.to_builtins(own.effect) | {"id": key}
                nodes.append(_shape_node(glb, fan_triangles(solid.corner_starts)[0], solid.corners, facts))
    return nodes
