"""Texture Workshop as the shell sees it. It borrows the 3D view."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLineF, QPointF, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from compiler.background import Background
from engine.errors import StudioError
from engine.render.camera import Camera, Size
from engine.render.frame import Frame
from engine.ui.viewport import paint_label
from library.documents.objects import Bookmark
from library.project.open_map import OpenMap
from library.project.project import is_project
from library.textures.images import SUFFIXES
from library.ui.actions import Action, ActionSet
from library.ui.panel import Dock
from library.ui.pictures import Pictures
from library.ui.stage import Pixel, Stage
from library.ui.text import printable
from texture_workshop.bench import Bench, Mode
from texture_workshop.ui.material_browser import MaterialBrowser
from texture_workshop.ui.material_editor import MaterialEditor
from texture_workshop.ui.preset_list import PresetList
from texture_workshop.ui.role_list import RoleList

_GRIP_PIXELS = 12


class TextureWorkshop:
    title = "Texture Workshop"
    toolbar: tuple[tuple[str, ...], ...] = (
        ("light-up",),
        ("wipe", "halves", "keep-as-a", "back-to-a"),
        ("previous-camera", "next-camera"),
    )

    def __init__(
        self, open_map: OpenMap, background: Background, stage: Stage, post: Callable[[Callable[[], None]], None]
    ) -> None:
        self._map, self._stage, self._swatches = open_map, stage, Pictures()
        self.bench = Bench(open_map, lambda: background.preview, background.wardrobe, partial(post, stage.invalidate))
        self.roles, self.editor = RoleList(self.bench, self._swatches), MaterialEditor(self.bench)
        self.materials, self.presets = MaterialBrowser(self.bench, stage.tell), PresetList(self.bench, stage.tell)
        self._history, self._wiping, self._camera = object(), False, -1
        self.bench.listeners.append(stage.invalidate)
        background.listeners.append(self.roles.refresh_soon)
        open_map.listeners.append(self._map_changed)

    def docks(self) -> list[Dock]:
        return [
            Dock("Roles", self.roles, "left", 250),
            Dock("Presets", self.presets, "lower left", 330),
            Dock("Material", self.editor, "right", 320),
            Dock("Materials", self.materials, "bottom", 280),
        ]

    def actions(self) -> Iterator[Action]:
        bench = self.bench
        yield from self.materials.material_actions()
        yield from self.presets.preset_actions()
        yield Action(
            "light-up",
            "View|",
            "Light up the role",
            lambda: bench.set_option("lights_up", not bench.lights_up),
            ("L",),
            "spotlight-beam",
            checked=lambda: bench.lights_up,
        )
        yield Action(
            "end-crop",
            "Material",
            "Stop cropping",
            self.editor.crop.click,
            ("Esc",),
            enabled=self.editor.crop.isChecked,
        )
        yield self._mode("wipe", "Compare with a wipe", "C", "compare")
        yield self._mode("halves", "Compare side by side", "V", "view-split-vertical")
        yield Action("keep-as-a", "Compare", "Keep this look as A", self._keep, ("K",), "alpha-a-box-outline")
        yield Action(
            "back-to-a",
            "Compare",
            "Go back to A",
            lambda: bench.commit("Go back to A", bench.as_kept(self._map.document)),
            icon="backup-restore",
        )
        yield Action(
            "previous-camera",
            "Compare|",
            "Previous saved camera",
            partial(self._step_camera, -1),
            ("[",),
            "chevron-left",
        )
        yield Action(
            "next-camera", "Compare", "Next saved camera", partial(self._step_camera, 1), ("]",), "chevron-right"
        )

    def _mode(self, mode: Mode, title: str, key: str, picture: str) -> Action:
        def toggle() -> None:
            self.bench.set_option("mode", "off" if self.bench.mode == mode else mode)

        return Action(mode, "Compare", title, toggle, (key,), picture, checked=lambda: self.bench.mode == mode)

    def offer(self, commands: ActionSet) -> None:
        for widget in (self.materials, self.presets, self.editor):
            widget.offer(commands)
        self.roles.view.addActions([commands.widgets[name] for name in ("light-up", "stand-in", "keep-material")])
        self.bench.listeners.append(commands.refresh)
        self.editor.crop.toggled.connect(commands.refresh)

    def set_shown(self, shown: bool) -> None:
        self.bench.try_on("", None)
        self._stage.lend(self if shown else None)

    def reread(self) -> None:
        for gallery in (self.materials, self.presets):
            if gallery.isVisible():
                gallery.reread()

    def wants(self, paths: list[Path]) -> bool:
        return any(path.suffix.lower() in SUFFIXES or (path.is_dir() and not is_project(path)) for path in paths)

    def take(self, paths: list[Path]) -> None:
        self.materials.import_images(paths)

    def shut_down(self) -> None:
        self.bench.close()
        for pictures in (self._swatches, self.materials.pictures, self.presets.pictures, self.editor.preview.pictures):
            pictures.shut_down()

    def _map_changed(self) -> None:
        """A is at first the map as it was opened."""
        if self._history is not self._map.history:
            self._history, self._camera, self.bench.role_name = self._map.history, -1, ""
            self.bench.keep(self._map.document.roles)

    def _keep(self) -> None:
        self.bench.keep(self._map.document.roles)
        self._stage.tell("This look is now A. Change some materials, and compare.")

    def _step_camera(self, step: int) -> None:
        if not (bookmarks := [item for _, item in self._map.document.of_kind(Bookmark)]):
            raise StudioError("this map has no saved camera yet, and View › Bookmark this view saves one")
        self._camera = (self._camera + step) % len(bookmarks)
        chosen = bookmarks[self._camera]
        self._stage.look_from(Camera(chosen.position, chosen.yaw, chosen.pitch))
        self._stage.tell(f"{chosen.name or 'Camera'} ({self._camera + 1} of {len(bookmarks)})")

    def frame(self, camera: Camera, size: Size) -> Frame:
        return self.bench.frame(camera, size)

    def paint(self, painter: QPainter, area: QRect) -> None:
        bench, inner, top = self.bench, area.adjusted(16, 12, -16, -12), Qt.AlignmentFlag.AlignTop
        trying = printable(f"Trying {bench.trial_name}") if bench.trial_name else ""
        if bench.mode != "off":
            x = area.width() * (bench.wipe if bench.mode == "wipe" else 0.5)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor("white"), 2))
            painter.drawLine(QLineF(x, 0, x, area.height()))
            if bench.mode == "wipe":
                painter.setBrush(QColor(24, 26, 32))
                painter.drawEllipse(QPointF(x, area.height() / 2), 9, 9)
            paint_label(painter, inner, top | Qt.AlignmentFlag.AlignLeft, "A: kept", 4)
            paint_label(painter, inner, top | Qt.AlignmentFlag.AlignRight, f"B: {trying or 'now'}", 4)
        elif trying:
            paint_label(painter, inner, top | Qt.AlignmentFlag.AlignRight, trying, 4)
        if bench.failure:
            paint_label(painter, inner, Qt.AlignmentFlag.AlignCenter, printable(bench.failure))

    def _is_on_wipe(self, size: Size, pixel: Pixel) -> bool:
        return self.bench.mode == "wipe" and abs(pixel[0] - self.bench.wipe * size[0]) < _GRIP_PIXELS

    def press(self, camera: Camera, size: Size, pixel: Pixel) -> None:
        self._wiping = self._is_on_wipe(size, pixel)
        if not self._wiping and (role := self.bench.role_under(camera, size, pixel)):
            self.bench.choose(role)

    def drag(self, size: Size, pixel: Pixel) -> None:
        if self._wiping:
            self.bench.wipe = min(max(pixel[0] / size[0], 0.01), 0.99)
            self._stage.invalidate()

    def hint(self, camera: Camera, size: Size, pixel: Pixel) -> str:
        if self._is_on_wipe(size, pixel):
            return "Drag the line between A and B"
        role = self.bench.role_under(camera, size, pixel)
        return (
            f"Click takes up {role}" if role else "Click a surface to find its role"
        ) + "  ·  point at a material to try it, and click to assign it"
