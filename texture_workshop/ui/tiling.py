"""A material three by three, with any seam marked; or whole, to be cropped."""

from functools import partial

import msgspec
from PIL import Image
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QResizeEvent
from PySide6.QtWidgets import QWidget

from compiler.atlas import Wardrobe
from engine.ui.theme import SEVERITY_COLOURS
from engine.ui.viewport import paint_label
from library.documents.materials import Adjustment, Material
from library.textures.layers import seams_of, swatch
from library.ui.pictures import Pictures

_PIXELS = 300
_SMALLEST_DRAG = 6


class TilingPreview(QWidget):
    cropped = Signal(object)

    def __init__(self, wardrobe: Wardrobe) -> None:
        super().__init__()
        self._wardrobe, self.pictures = wardrobe, Pictures(most_waiting=1, most_kept=8)
        self._material, self._cropping = Material(), False
        self._seams: dict[Material, tuple[bool, bool]] = {}
        self._shown: tuple[Material, QPixmap | str] | None = None
        self._dragged: list[QPointF] = []
        self.pictures.made.connect(self.update)
        self.setMinimumSize(150, 210)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setMaximumHeight(max(self.width(), self.minimumHeight()))

    def sizeHint(self) -> QSize:
        return QSize(260, 260)

    @property
    def seams(self) -> tuple[bool, bool]:
        """Of what is on screen."""
        return self._seams.get(self._shown[0], (False, False)) if self._shown else (False, False)

    def show_material(self, material: Material, cropping: bool) -> None:
        self._material, self._cropping = material, cropping
        self.setCursor(Qt.CursorShape.CrossCursor if cropping else Qt.CursorShape.ArrowCursor)
        self.update()

    def _picture(self, material: Material) -> Image.Image:
        colour = self._wardrobe.colour_of(material)
        self._seams = dict(list(self._seams.items())[-16:]) | {material: seams_of(colour)}
        return swatch(colour, material, _PIXELS)

    def _area(self) -> QRectF:
        """In the material's proportions, within reason."""
        left, top, right, bottom = self._material.adjustment.crop if self._cropping else (0, 0, 1, 1)
        ratio = min(max(self._material.size[0] / self._material.size[1] * (bottom - top) / (right - left), 0.25), 4)
        height = min(self.height(), self.width() / ratio)
        return QRectF((self.width() - height * ratio) / 2, (self.height() - height) / 2, height * ratio, height)

    def paintEvent(self, event: QPaintEvent) -> None:
        whole = msgspec.structs.replace(self._material.adjustment, crop=Adjustment().crop, blend=0.0)
        wanted = msgspec.structs.replace(self._material, adjustment=whole) if self._cropping else self._material
        if (found := self.pictures.get(wanted, partial(self._picture, wanted))) is not None:
            self._shown = wanted, found
        with QPainter(self) as painter:
            if self._shown and isinstance(picture := self._shown[1], QPixmap):
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                (self._paint_crop if self._cropping else self._paint_tiles)(painter, self._area(), picture)
            elif self._shown:
                paint_label(
                    painter, self.rect().adjusted(12, 0, -12, 0), Qt.AlignmentFlag.AlignCenter, str(self._shown[1])
                )

    def _paint_tiles(self, painter: QPainter, area: QRectF, picture: QPixmap) -> None:
        corner, width, height = area.topLeft().toPoint(), int(area.width() / 3), int(area.height() / 3)
        tile = picture.scaled(
            width, height, Qt.AspectRatioMode.IgnoreAspectRatio, Qt.TransformationMode.SmoothTransformation
        )
        painter.drawTiledPixmap(corner.x(), corner.y(), 3 * width, 3 * height, tile)
        sides, tops = self.seams
        for step in (1, 2):  # At the rim, so that the seam itself can be seen.
            for end in (0, 1):
                if sides:
                    painter.fillRect(
                        corner.x() + step * width - 2,
                        corner.y() + end * (3 * height - 14),
                        4,
                        14,
                        QColor(SEVERITY_COLOURS["error"]),
                    )
                if tops:
                    painter.fillRect(
                        corner.x() + end * (3 * width - 14),
                        corner.y() + step * height - 2,
                        14,
                        4,
                        QColor(SEVERITY_COLOURS["error"]),
                    )
        if sides or tops:
            where = "on all sides" if sides and tops else "at the sides" if sides else "at the top"
            paint_label(
                painter,
                self.rect().adjusted(0, 0, 0, -22),
                Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter,
                f"A seam shows {where}",
                3,
            )

    def _paint_crop(self, painter: QPainter, area: QRectF, picture: QPixmap) -> None:
        painter.drawPixmap(area, picture, QRectF(picture.rect()))
        left, top, right, bottom = self._crop_dragged() or self._material.adjustment.crop
        kept = QRectF(
            area.x() + left * area.width(),
            area.y() + top * area.height(),
            (right - left) * area.width(),
            (bottom - top) * area.height(),
        )
        painter.fillRect(area, QColor(0, 0, 0, 150))
        painter.setClipRect(kept)
        painter.drawPixmap(area, picture, QRectF(picture.rect()))
        painter.setPen(QPen(QColor("white"), 2))
        painter.drawRect(kept)
        painter.setClipping(False)
        paint_label(
            painter,
            self.rect().adjusted(0, 8, 0, 0),
            Qt.AlignmentFlag.AlignHCenter,
            "Drag what to keep. A click keeps all.",
            3,
        )

    def _crop_dragged(self) -> tuple[float, float, float, float] | None:
        area, box = self._area(), QRectF(*self._dragged).normalized() if self._dragged else QRectF()
        if min((box := box.intersected(area)).width(), box.height()) < _SMALLEST_DRAG:
            return None
        left, right = (round(min(max((x - area.x()) / area.width(), 0), 1), 4) for x in (box.left(), box.right()))
        top, bottom = (round(min(max((y - area.y()) / area.height(), 0), 1), 4) for y in (box.top(), box.bottom()))
        return left, top, right, bottom

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragged = [event.position()] * 2 if self._cropping else []

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._dragged[1:] = [event.position()] if self._dragged else []
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        crop, dragged, self._dragged = self._crop_dragged(), self._dragged, []
        if dragged:
            self.cropped.emit(crop or Adjustment().crop)
