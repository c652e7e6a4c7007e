"""The HUD's colours, and its ways of writing."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from engine.match.setup import TEAMS
from engine.render.figures import TEAM_COLOURS

WHITE, DIM, GOLD = QColor(240, 242, 248), QColor(160, 168, 184), QColor(245, 200, 90)
PLATE, READY = QColor(16, 18, 24, 185), QColor(70, 190, 230)
LEFT, CENTRE, RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignRight


def team_colour(team: int) -> QColor:
    return QColor(*TEAM_COLOURS[TEAMS[team]]).lighter(112) if team in (1, 2) else WHITE


def clock_text(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(max(int(seconds), 0), 60))


class Ink:
    def __init__(self, painter: QPainter, area: QRectF) -> None:
        self.painter, self.area = painter, area
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _use_font(self, size: int, bold: bool) -> None:
        font = self.painter.font()
        font.setPixelSize(size)
        font.setBold(bold)
        self.painter.setFont(font)

    def width_of(self, text: str, size: int = 14, bold: bool = False) -> float:
        self._use_font(size, bold)
        return self.painter.fontMetrics().horizontalAdvance(text)

    def write(
        self,
        x: float,
        y: float,
        text: str,
        colour: QColor = WHITE,
        size: int = 14,
        align: Qt.AlignmentFlag = CENTRE,
        bold: bool = False,
    ) -> None:
        """One line, with its middle at `y`, over a shadow."""
        start = QPointF(x - self.width_of(text, size, bold) * {LEFT: 0, CENTRE: 0.5, RIGHT: 1}[align], y + 0.36 * size)
        for offset, own in ((1, QColor(0, 0, 0, colour.alpha() * 3 // 4)), (0, colour)):
            self.painter.setPen(own)
            self.painter.drawText(start + QPointF(offset, offset), text)

    def plate(self, box: QRectF, colour: QColor = PLATE) -> None:
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(colour)
        self.painter.drawRoundedRect(box, 4, 4)

    def ring(self, centre: QPointF, radius: float, share: float, colour: QColor, width: float = 3) -> None:
        self.painter.setPen(QPen(colour, width, c=Qt.PenCapStyle.FlatCap))
        self.painter.drawArc(
            QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius), 90 * 16, round(-share * 5760)
        )

    def shape(self, centre: QPointF, corners: list[tuple[float, float]], colour: QColor) -> None:
        self.painter.setPen(QPen(QColor(0, 0, 0, 190), 1))
        self.painter.setBrush(colour)
        self.painter.drawPolygon(QPolygonF([centre + QPointF(*own) for own in corners]))
