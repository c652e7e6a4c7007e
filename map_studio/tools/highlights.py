"""What the pointer is over, and all that is painted over a view."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Vec
from engine.render.sketch import box_edges, polyline
from library.documents.objects import Group
from map_studio.gizmos import Grip, draw_dimensions, draw_grips, grip_under
from map_studio.marks import HANDLE, PLAIN, Canvas
from map_studio.outline import edges_around, polygon_of
from map_studio.surfaces import Face
from map_studio.symmetry import twin_of
from map_studio.tools.gesture import Gesture, Pointer
from map_studio.tools.landscaping import draw_landscaping, ground_under, place_for_path
from map_studio.tools.measuring import draw_gauge, draw_ruler, take_off_under
from map_studio.tools.painting import face_of
from map_studio.tools.reshaping import face_under, handle_under
from map_studio.tools.routing import draw_routes, floor_under
from map_studio.workspace import Workspace

_HOVERED = (255, 255, 255, 170)
_TWIN = (255, 120, 220, 170)
_INVOLVED = (255, 120, 110, 220)
_MOST_HANDLES = 4000
_MOST_TWINS = 12


class Hover(NamedTuple):
    key: int = 0
    face: Face | None = None
    grip: Grip | None = None
    point: Vec | None = None
    take_off: tuple[Vec, float] | None = None
    ground: Vec | None = None


def hover_at(workspace: Workspace, pointer: Pointer) -> Hover:
    scene, document = workspace.scene, workspace.map.document
    if scene.tool == "gauge":
        return Hover(take_off=take_off_under(workspace, pointer))
    if scene.tool in ("route", "reach"):
        return Hover(point=floor_under(workspace, pointer))
    if scene.tool == "terrain":
        return Hover(ground=ground_under(workspace, pointer))
    if scene.tool in ("path", "skyway") and handle_under(workspace, pointer) is None:
        return Hover(ground=place_for_path(workspace, pointer))
    if scene.tool == "ruler":
        return Hover(point=tuple(workspace.grid_point_under(pointer.pixel)))
    if (corners := handle_under(workspace, pointer)) is not None:
        return Hover(point=tuple(corners.mean(axis=0)))
    if not pointer.shift and (grip := grip_under(scene, workspace.canvas(), pointer.pixel)):
        return Hover(grip=grip)
    if scene.tool == "select" and pointer.shift and (pushed := face_under(workspace, pointer)):
        return Hover(face=face_of(document, pushed))
    pick = workspace.pick(workspace.ray(pointer.pixel))
    by_face = (scene.tool == "paint") != pointer.shift or (pointer.alt and scene.faces)
    return Hover(face=face) if by_face and (face := face_of(document, pick)) else Hover(pick.key if pick else 0)


def _draw_hover(workspace: Workspace, hover: Hover, canvas: Canvas) -> None:
    document = workspace.map.document
    if hover.face:
        polygon = polygon_of(document, hover.face)
        canvas.fill(polygon, (*HANDLE[:3], 30))
        canvas.lines(polyline(np.vstack([polygon, polygon[:1]])), HANDLE)
    elif hover.key and hover.key not in workspace.map.selection:
        canvas.lines(edges_around(document.objects[hover.key]), _HOVERED, 1.2)
    elif hover.point:
        canvas.knobs(hover.point, PLAIN, 5.5)


def draw_marks(workspace: Workspace, hover: Hover, gesture: Gesture | None, canvas: Canvas) -> None:
    scene, box = workspace.scene, workspace.scene.outline.box
    for item in scene.markers.sites:
        if item.name:
            canvas.label(np.add(item.position, (0, 2.6, 0)), item.name, lift=8)
    document, selection = workspace.map.document, workspace.map.selection
    if document.settings.symmetry and len(selection) <= _MOST_TWINS:
        twins = document.objects.some({twin_of(document.objects, key) for key in selection} - selection).values()
        canvas.lines([edge for item in twins if not isinstance(item, Group) for edge in edges_around(item)], _TWIN, 1)
    if box is not None and scene.ghost:
        canvas.lines(scene.ghost.points(box_edges(box)), HANDLE)
    elif box is not None:
        if scene.tool in ("select", "scale") and scene.has_size:
            draw_dimensions(box, canvas)
        if not gesture or gesture.grip:
            draw_grips(scene, canvas, gesture.grip if gesture else hover.grip)
    canvas.knobs(scene.handles()[1][:_MOST_HANDLES])
    _draw_hover(workspace, hover, canvas)
    for other in document.objects.some(scene.routes.involved[:_MOST_TWINS]).values():
        canvas.lines(edges_around(other), _INVOLVED)
    draw_landscaping(scene, gesture.place if gesture else hover.ground, canvas)
    draw_routes(scene.routes, document.settings.profile, canvas)
    if scene.ruler is not None:
        draw_ruler(scene.ruler, workspace.map.document.settings.profile.run_speed, canvas)
    if take_off := scene.gauge or hover.take_off:
        draw_gauge(scene, take_off, canvas)
