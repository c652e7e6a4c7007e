"""The map from above, for the atlas: where players go, with any roof over it all taken off, and labelled."""

from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy.spatial import KDTree

from compiler.light.rays import Occluders
from engine.arrays import Array, as_vec
from engine.match.spawns import start_points
from engine.navigation.graph import cell_areas, cell_centres
from engine.navigation.regions import Regions
from engine.package.level import Level, Pass, SurfaceMesh
from engine.render.camera import Camera, Size
from engine.render.figures import site_colour

_HEADROOM = 2.5
_TITLES = {"bombsite": "Site"}
_PLATE, _INK = (16, 18, 24, 205), (236, 238, 244)


def _is_covered(corners: Array, floors: Array, areas: Array) -> bool:
    covered = Occluders(corners, np.arange(len(corners))).block(
        floors + (0, 1, 0), np.tile((0, 1, 0), (len(floors), 1))
    )
    return bool(areas[covered].sum() > 0.4 * areas.sum())


def _without_roof(mesh: SurfaceMesh, floors: Array, plan: KDTree) -> SurfaceMesh:
    corners = mesh.vertices["position"][mesh.triangles]
    beneath = floors[plan.query(corners.mean(axis=1)[:, ::2], [*range(1, min(len(floors), 6) + 1)])[1], 1].max(axis=1)
    is_kept = corners[:, :, 1].min(axis=1) < beneath + _HEADROOM
    return SurfaceMesh(
        mesh.vertices, mesh.triangles[is_kept], np.append(0, is_kept.cumsum())[mesh.pass_starts], mesh.box
    )


def from_above(level: Level, size: Size) -> tuple[Camera, Level]:
    meshes, floors = level.scenery.meshes, level.graph.floors
    drawn = (mesh.vertices["position"][mesh.triangles[: mesh.pass_starts[Pass.UNSEEN]]] for mesh in meshes)
    corners = np.concatenate([np.zeros((0, 3, 3), np.float32), *drawn])
    points = np.vstack(
        [corners.reshape(-1, 3), *(level.scenery.ground.boxes + (0, 50, 0) if level.scenery.ground else ())]
    )
    points = framed = points if len(points) else np.zeros((1, 3))
    if (
        len(floors.cells)
        and (walked := Regions(level.graph).walked_from([own.position for own in start_points(level)])).any()
    ):
        centres = cell_centres(floors)[walked]
        framed = np.vstack(
            [
                floors.corners[np.repeat(walked, floors.cells["end"] - floors.cells["first"])],
                *(own.position for own in level.markers),
            ]
        )
        if _is_covered(corners, centres, cell_areas(floors)[walked]):
            plan = KDTree(centres[:, ::2])
            level = replace(
                level, scenery=replace(level.scenery, meshes=tuple(_without_roof(own, centres, plan) for own in meshes))
            )
    (x, _, z), (width, _, depth) = (framed.min(axis=0) + framed.max(axis=0)) / 2, np.ptp(framed, axis=0) + 5
    return Camera(
        as_vec((x, points[:, 1].max() + 1, z)), 0, -90, span=1.1 * max(depth, width * size[1] / size[0])
    ), level


def labelled(picture: Image.Image, level: Level, camera: Camera) -> Image.Image:
    """With its title, its geometry hash, a scale, and its spawns and objectives."""
    pen, (width, height) = ImageDraw.Draw(picture, "RGBA"), picture.size
    letter = max(min(height // 45, width // 60), 8)
    font, written = ImageFont.load_default(letter), list[tuple[float, float]]()

    def write(place: tuple[float, float], text: str, anchor: str, colour: tuple[int, ...] = _INK) -> None:
        text = " ".join(text.encode(errors="replace").decode().split())
        left, top, right, bottom = pen.textbbox(place, text, font, anchor)
        pen.rounded_rectangle((left - 5, top - 4, right + 5, bottom + 4), 4, _PLATE)
        pen.text(place, text, colour, font, anchor)

    for marker in level.markers:
        (x, y), colour, dot = camera.pixel_of(marker.position, picture.size), site_colour(marker.team), letter / 3.5
        is_plain = marker.kind == "spawn" and not marker.team
        pen.ellipse((x - dot, y - dot, x + dot, y + dot), _INK if is_plain else colour, _PLATE, 2)
    for marker in sorted((own for own in level.markers if own.kind != "spawn"), key=lambda own: not own.name):
        (x, y), kind = camera.pixel_of(marker.position, picture.size), _TITLES.get(marker.kind, marker.kind)
        name = marker.name if len(marker.name) > 2 else f"{marker.team} {kind} {marker.name}".strip()
        is_crowded = any(abs(x - own[0]) < 5 * letter and abs(y - letter - own[1]) < 1.5 * letter for own in written)
        written.append((x, y + 2 * letter if is_crowded else y - letter))
        write(written[-1], name[:1].upper() + name[1:], "ms", site_colour(marker.team))
    metres = max(
        step * 10**power for power in range(5) for step in (1, 2, 5) if step * 10**power <= max(camera.span / 4, 1)
    )
    right, bottom = width - letter, height - letter
    pen.rectangle((right - metres * height / camera.span, bottom - 5, right, bottom), _INK, _PLATE)
    write((right - 5, bottom - letter), f"{metres} m", "rs")
    write((letter, letter), level.name or "Untitled", "lt")
    write((letter, bottom), f"Geometry {level.geometry_hash}", "ls")
    return picture
