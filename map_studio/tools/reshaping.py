"""Drags that push faces, move corners and place a clip."""

from functools import partial
from itertools import islice

import numpy as np

from compiler.picking import Pick
from engine.arrays import Array, as_vec, unit
from library.documents.objects import Brush
from library.documents.solids import normals_of, polygons_of
from map_studio import brush_edits
from map_studio.scene import Operation
from map_studio.tools.editing import Edit
from map_studio.tools.gesture import Gesture, Handle, Pointer, Rail, on_plane
from map_studio.workspace import Workspace

_HANDLE_PIXELS = 12
_EDGE_PIXELS = 60
_MOST_BRUSHES_SEARCHED = 200


def handle_under(workspace: Workspace, pointer: Pointer) -> Array | None:
    """The corners of the handle at the pointer. In a flat view, those of every handle in line with it."""
    handles, centres = workspace.scene.handles()
    gaps = np.linalg.norm(workspace.camera.pixels_of(centres, workspace.size) - pointer.pixel, axis=1)
    if not (gaps < _HANDLE_PIXELS).any():
        return None
    return np.concatenate(
        [
            handles[index]
            for index in (np.flatnonzero(gaps < gaps.min() + 0.01) if workspace.is_flat else [gaps.argmin()])
        ]
    )


def face_under(workspace: Workspace, pointer: Pointer) -> Pick | None:
    """The selected face at the pointer or, just outside a brush, the hidden one beyond its nearest edge."""
    ray, open_map = workspace.ray(pointer.pixel), workspace.map
    pick = None if workspace.is_flat else workspace.pick_selected(ray)
    if pick and pick.role and isinstance(open_map.document.objects[pick.key], Brush):
        return pick
    brushes = brush_edits.brushes_in(open_map.document, islice(open_map.selection, _MOST_BRUSHES_SEARCHED), 0)
    nearest, least = None, float(_EDGE_PIXELS)
    for key, brush in list(brushes.items())[:_MOST_BRUSHES_SEARCHED]:
        polygons = polygons_of(brush.faces)
        pixels = workspace.camera.pixels_of(np.concatenate(polygons), workspace.size)
        if (
            np.isfinite(pixels).all()
            and np.maximum(pixels.min(axis=0) - pointer.pixel, pointer.pixel - pixels.max(axis=0)).max() > least
        ):
            continue
        for polygon, normal, role in zip(polygons, normals_of(brush.faces), brush.faces.roles):
            if not len(polygon) or not (
                abs(normal @ ray[1]) < 0.9 if workspace.is_flat else (polygon[0] - ray[0]) @ normal > 0
            ):
                continue
            along = np.linspace(polygon, np.roll(polygon, -1, axis=0), 33)[1:-1].reshape(-1, 3)
            points = along + (polygon.mean(axis=0) - along) * 0.01  # Of two faces on one edge, the nearer wins.
            gaps = np.linalg.norm(workspace.camera.pixels_of(points, workspace.size) - pointer.pixel, axis=1)
            if gaps.min() < least:
                nearest, least = Pick(key, 0.0, as_vec(points[gaps.argmin()]), as_vec(normal), role), gaps.min()
    return nearest


class PushFace(Edit):
    """Every selected face in the same plane goes along. With Ctrl held at the start, new brushes grow from them."""

    def __init__(self, workspace: Workspace, face: Pick, pointer: Pointer) -> None:
        super().__init__(workspace)
        self._extrudes, self.label = pointer.ctrl, "Extrude" if pointer.ctrl else "Push face"
        self._faces = brush_edits.faces_on(self.before, self.keys, face.point, face.normal)
        self._rail = Rail(workspace, np.array(face.point), np.array(face.normal), pointer)

    def amount(self, pointer: Pointer) -> Array:
        return self.workspace.scene.snapped(np.array([self._rail.distance(pointer)]))

    def operation(self, amount: Array) -> Operation:
        self.readout = f"{amount[0]:+g}"
        self.status = f"{self.label} by {amount[0]:g}  ·  Esc cancels"
        if self._extrudes and amount[0] > 0:
            return lambda document, keys: brush_edits.extrude_faces(document, self._faces, amount[0])
        return lambda document, keys: brush_edits.push_faces(document, self._faces if amount[0] else [], amount[0])


class MoveCorners(Edit):
    def __init__(self, workspace: Workspace, corners: Array, pointer: Pointer) -> None:
        super().__init__(workspace)
        self.label, self._corners = f"Move {workspace.scene.tool}", corners
        self._handle = Handle(workspace, as_vec(corners.mean(axis=0)), pointer)

    def amount(self, pointer: Pointer) -> Array:
        return self.workspace.scene.snapped(self._handle.follow(pointer))

    def operation(self, amount: Array) -> Operation:
        self.status = "{} by {:g}, {:g}, {:g}  ·  Alt moves up and down  ·  Esc cancels".format(self.label, *amount)
        return (
            partial(brush_edits.move_corners, corners=self._corners, offset=as_vec(amount))
            if amount.any()
            else super().operation(amount)
        )


class PlaceClip(Gesture):
    """A line over a surface, or across a flat view. The cut goes straight in, along the nearest axis."""

    def __init__(self, workspace: Workspace, pointer: Pointer) -> None:
        super().__init__(workspace)
        self._from = workspace.place_under(workspace.ray(pointer.pixel))
        self._inward = np.eye(3)[np.abs(self._from.normal).argmax()] * np.sign(max(self._from.normal, key=abs))

    def drag(self, pointer: Pointer) -> None:
        point = on_plane(
            self.workspace.ray(pointer.pixel), np.array(self._from.point), unit(np.array(self._from.normal))
        )
        if point is not None:
            start, end = self.workspace.scene.snapped(np.array([self._from.point, point]))
            apart = np.cross(end - start, self._inward).any()
            self.workspace.scene.clip_plane = np.array([start, end, start + self._inward]) if apart else None
            self.status = f"Clip along {np.linalg.norm(end - start):.4g} m"

    def cancel(self) -> None:
        self.workspace.scene.clip_plane = None
