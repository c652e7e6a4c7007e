"""The actions that select and change objects."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication

from engine.arrays import Array, as_vec
from engine.errors import StudioError
from library.documents.bounds import bounds_of
from library.documents.map import MapDocument
from library.documents.naming import describe, kind_of
from library.documents.objects import Group, Instance, MapObject, Scatter, Terrain, roles_of
from library.documents.transforms import rotation
from library.ui.actions import Action
from library.ui.dialogs import ask_numbers
from map_studio import arranging, brush_edits, clipboard, edits, surfaces
from map_studio.scene import Operation, Scene
from map_studio.ui.panes import Panes

_TEXTURE_TURN = 15
_NUDGES = {
    "away": ("Up", 1, 1),
    "nearer": ("Down", 1, -1),
    "left": ("Left", 0, -1),
    "right": ("Right", 0, 1),
    "up": ("PgUp", 2, 1),
    "down": ("PgDown", 2, -1),
}
"""The key, which of the view's axes, and which way."""


class EditActions:
    def __init__(self, scene: Scene, panes: Panes) -> None:
        self._scene, self._map, self._panes = scene, scene.map, panes

    def _selected(self) -> bool:
        return bool(self._map.selection)

    def _anything(self) -> bool:
        return bool(self._map.selection or self._scene.faces)

    def _apply(self, label: str, edit: Callable[..., MapDocument], merge_key: object = None, **given: object) -> None:
        """For the edits that heed the texture lock."""
        self._scene.apply(label, partial(edit, lock_textures=self._scene.lock_textures, **given), merge_key)

    def _on_selection(
        self, name: str, menu: str, title: str, operation: Operation, *keys: str, icon: str = ""
    ) -> Action:
        return Action(name, menu, title, partial(self._scene.apply, title, operation), keys, icon, self._selected)

    def actions(self) -> Iterator[Action]:
        scene, selected, edit = self._scene, self._selected, self._on_selection
        yield Action("repeat", "Edit", "Repeat", scene.repeat, ("Ctrl+R",), enabled=lambda: scene.can_repeat)
        yield Action("cut", "Edit|", "Cut", self._cut, ("Ctrl+X",), enabled=selected)
        yield Action("copy", "Edit", "Copy", self._copy, ("Ctrl+C",), enabled=selected)
        yield Action("paste", "Edit", "Paste at the pointer", partial(self._paste, True), ("Ctrl+V",))
        yield Action("paste-in-place", "Edit", "Paste in place", partial(self._paste, False), ("Ctrl+Alt+V",))
        yield edit("duplicate", "Edit", "Duplicate", arranging.duplicate, "Ctrl+D")
        yield Action("array", "Edit", "Array…", self._array, enabled=selected)
        yield Action("delete", "Edit", "Delete", self._delete, ("Del", "Backspace"), "trash-can-outline", selected)
        yield edit("group", "Edit|", "Group", arranging.group, "Ctrl+G")
        yield edit("ungroup", "Edit", "Ungroup", arranging.ungroup, "Ctrl+Shift+G")
        for flag, verb, undoing, key in (("hidden", "Hide", "Show all", "H"), ("locked", "Lock", "Unlock all", "L")):
            yield Action(
                verb.lower(), "Edit|", verb, partial(self._set_flag, verb, flag), (f"Ctrl+{key}",), enabled=selected
            )
            yield Action(
                f"un{verb.lower()}", "Edit", undoing, partial(self._clear_flag, undoing, flag), (f"Ctrl+Shift+{key}",)
            )
        yield edit("isolate", "Edit|", "Isolate", arranging.isolate, "Ctrl+I")

        yield Action("select-all", "Select", "Select all", partial(self._select_where, lambda item: True), ("Ctrl+A",))
        yield Action(
            "select-none", "Select", "Select none", lambda: self._map.select(()), ("Ctrl+Shift+A",), enabled=selected
        )
        yield Action(
            "select-touching",
            "Select|",
            "Select touching brushes",
            self._select_touching,
            ("Ctrl+T",),
            enabled=selected,
        )
        yield Action(
            "select-role", "Select", "Select the same role", partial(self._select_like, roles_of), enabled=selected
        )
        yield Action(
            "select-kind",
            "Select",
            "Select the same kind",
            partial(
                self._select_like, lambda item: (item.asset.name if isinstance(item, Instance) else kind_of(item),)
            ),
            enabled=selected,
        )

        for name, (key, axis, sign) in _NUDGES.items():
            yield Action(
                f"nudge-{name}",
                "Transform/Nudge",
                f"Nudge {name}",
                partial(self._nudge, axis, sign),
                (key,),
                enabled=self._anything,
                within=self._panes,
            )
        yield Action(
            "turn-left", "Transform|", "Turn left 90°", partial(self._turn, 90), ("Alt+Left",), enabled=self._anything
        )
        yield Action(
            "turn-right",
            "Transform",
            "Turn right 90°",
            partial(self._turn, -90),
            ("Alt+Right",),
            enabled=self._anything,
        )
        yield Action("move-by", "Transform", "Move by…", self._move_by, enabled=selected)
        yield Action("rotate-by", "Transform", "Rotate by…", self._rotate_by, enabled=selected)
        yield Action("scale-by", "Transform", "Scale by…", self._scale_by, enabled=selected)
        yield Action("flip", "Transform", "Flip left to right", self._flip, ("Ctrl+F",), enabled=selected)
        yield Action(
            "flip-y",
            "Transform",
            "Flip upside down",
            partial(self._apply, "Flip", arranging.flip, axis=1),
            ("Ctrl+Alt+F",),
            enabled=selected,
        )
        yield Action(
            "drop", "Transform", "Drop to the floor", self._drop, ("End",), enabled=selected, within=self._panes
        )
        for mirror, way in ((None, "turned about the origin"), (0, "mirrored in X"), (2, "mirrored in Z")):
            yield edit(
                f"opposite-{mirror}",
                "Transform/Copy for the other team",
                f"Copy {way}",
                partial(arranging.opposite_copy, mirror_axis=mirror),
            )

        yield edit("subtract", "Brush|", "Subtract", brush_edits.subtract, "Ctrl+K", icon="vector-difference-ba")
        yield edit(
            "hollow",
            "Brush",
            "Hollow",
            lambda document, keys: brush_edits.hollow(document, keys, scene.grid),
            "Ctrl+Shift+K",
        )
        yield edit("merge", "Brush", "Merge", brush_edits.merge, "Ctrl+J")
        yield edit("intersect", "Brush", "Intersect", brush_edits.intersect, "Ctrl+Shift+J")

    def _things(self) -> str:
        return describe(list(self._map.document.objects.some(self._map.selection).values()))

    def _view_axes(self) -> Array:
        """The world axes nearest to the view's right, to its up or forward, and the third."""
        workspace = self._panes.active.workspace
        if workspace.is_flat:
            return np.asarray(np.rint(workspace.camera.axes * [[1], [1], [-1]]))
        turn = np.radians(round(workspace.camera.yaw / 90) * 90)
        return np.rint([(np.cos(turn), 0, -np.sin(turn)), (-np.sin(turn), 0, -np.cos(turn)), (0, 1, 0)])

    def _delete(self) -> None:
        self._map.edit(f"Delete {self._things()}", edits.delete(self._map.document, self._map.selection))

    def _copy(self) -> None:
        own, text = clipboard.encode(clipboard.extract(self._map.document, self._map.selection))
        data = QMimeData()
        data.setData(clipboard.MIME_TYPE, own)
        data.setText(text)
        QApplication.clipboard().setMimeData(data)

    def _cut(self) -> None:
        self._copy()
        self._delete()

    def _paste(self, at_pointer: bool) -> None:
        data, view = QApplication.clipboard().mimeData(), self._panes.active
        part = (
            clipboard.decode(bytes(data.data(clipboard.MIME_TYPE).data()), data.text())
            if data
            else clipboard.decode(b"", "")
        )
        document, keys = clipboard.paste(self._map.document, part)
        if at_pointer and (box := bounds_of(document, keys)) is not None:
            document = edits.move(document, keys, as_vec(view.workspace.offset_to_seat(box, view.pointer_pixel)))
        self._map.edit("Paste", document, keys)

    def _array(self) -> None:
        width = float(np.ptp(self._scene.reference_box[:, 0]))
        if given := ask_numbers(self._panes, "Array", {"Copies": 3, "X apart": width, "Y apart": 0.0, "Z apart": 0.0}):
            self._scene.apply("Array", partial(arranging.array, copies=int(given[0]), offset=as_vec(given[1:])))

    def _turn(self, degrees: float) -> None:
        if self._scene.faces:
            turned = surfaces.adjust(self._map.document, self._scene.faces, turn=-np.sign(degrees) * _TEXTURE_TURN)
            self._map.edit("Turn texture", turned, merge_key=("turn", self._scene.faces))
        else:
            self._apply("Turn", arranging.rotate, degrees=degrees, about=self._scene.pivot())

    def _move_by(self) -> None:
        if given := ask_numbers(self._panes, "Move by metres", {"X": 0.0, "Y (up)": 0.0, "Z": 0.0}):
            self._apply(f"Move {self._things()}", edits.move, offset=as_vec(given))

    def _rotate_by(self) -> None:
        if given := ask_numbers(
            self._panes, "Rotate by degrees", {"About Y (up)": 45.0, "About X": 0.0, "About Z": 0.0}
        ):
            linear = rotation(2, given[2]) @ rotation(0, given[1]) @ rotation(1, given[0])
            self._apply("Rotate", arranging.transform, linear=linear)

    def _scale_by(self) -> None:
        if given := ask_numbers(self._panes, "Scale by factors", {"All": 1.0, "X": 1.0, "Y (up)": 1.0, "Z": 1.0}):
            self._scene.apply(
                "Scale", partial(arranging.transform, linear=np.diag(given[1:]) * given[0], lock_textures=False)
            )

    def _flip(self) -> None:
        self._apply("Flip", arranging.flip, axis=int(np.abs(self._view_axes()[0]).argmax()))

    def _nudge(self, axis: int, sign: int) -> None:
        step, faces = sign * self._scene.grid, self._scene.faces
        if not faces:
            self._apply(f"Nudge {self._things()}", edits.move, "nudge", offset=as_vec(self._view_axes()[axis] * step))
        elif axis < 2:
            way = surfaces.nearest_way(self._map.document, faces[-1], self._panes.active.workspace.camera.axes[axis])
            slid = surfaces.slide(self._map.document, faces, as_vec(way * step))
            self._map.edit("Slide texture", slid, merge_key=("slide", faces))

    def _drop(self) -> None:
        """Until the first of a grid of points under the selection meets a surface."""
        (low, high), inside = self._scene.reference_box, self._map.document.with_descendants(self._map.selection)
        xs, zs = (np.linspace(low[axis] + 0.01, high[axis] - 0.01, 5) for axis in (0, 2))
        picks = (self._panes.main.workspace.surface_under(((x, low[1] + 0.001, z), (0, -1, 0))) for x in xs for z in zs)
        if not (heights := [pick.point[1] for pick in picks if pick and pick.key not in inside]):
            raise StudioError("there is no floor under the selection")
        self._map.edit(
            "Drop to the floor",
            edits.move(self._map.document, self._map.selection, (0, round(max(heights), 4) - low[1], 0)),
        )

    def _set_flag(self, verb: str, flag: str) -> None:
        self._map.edit(
            f"{verb} {self._things()}", arranging.set_flag(self._map.document, self._map.selection, flag, True), ()
        )

    def _clear_flag(self, label: str, flag: str) -> None:
        self._map.edit(label, arranging.set_flag(self._map.document, self._map.document.objects, flag, False))

    def _select_where(self, wanted: Callable[[MapObject], object]) -> None:
        items = self._map.document.objects.items()
        self._map.select(
            key
            for key, item in items
            if not (type(item) in (Group, Terrain, Scatter) or item.hidden or item.locked) and wanted(item)
        )

    def _select_like(self, traits: Callable[[MapObject], tuple[str, ...]]) -> None:
        document = self._map.document
        shared = {
            trait for key in document.with_descendants(self._map.selection) for trait in traits(document.objects[key])
        }
        self._select_where(lambda item: shared.intersection(traits(item)))

    def _select_touching(self) -> None:
        self._map.select([*self._map.selection, *brush_edits.touching(self._map.document, self._map.selection, 0.001)])
