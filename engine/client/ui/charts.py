"""The minimap, the tactical map and the objectives' signs. A player is shown friends, and never enemies."""

import contextlib
import functools
import io
import math

from PIL import Image
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from engine.client.sight import Goal, Sight
from engine.client.ui.ink import GOLD, WHITE, Ink, team_colour
from engine.match.arena import PLAYING
from engine.match.tables import CONTESTED, PLANTED
from engine.package.level import Minimap
from engine.render.camera import Camera

_MINIMAP_SIDE, _MINIMAP_METRES, _SHARE_SHOWN = 170, 70.0, 5
_LARGEST_SIDE = 4096
_MOST_SIGNS = 6
_SIGNS = {
    "flag": [(-1, 1.2), (-1, -1.2), (1.2, -0.5), (-0.6, 0.2), (-0.6, 1.2)],
    "settlement": [(-1.1, 1), (-1.1, -0.2), (0, -1.3), (1.1, -0.2), (1.1, 1)],
    "camp": [(-0.9, 0.7), (0, -0.9), (0.9, 0.7)],
}
_DIAMOND = [(0, -1.0), (1, 0), (0, 1), (-1, 0)]


@functools.lru_cache(1)
def _picture_of(minimap: Minimap) -> QImage:
    with contextlib.suppress(OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        picture = Image.open(io.BytesIO(minimap.png), formats=["PNG"])
        if max(picture.size) <= _LARGEST_SIDE:
            return QImage(picture.convert("RGBA").tobytes(), *picture.size, QImage.Format.Format_RGBA8888).copy()
    return QImage()


def _paint_sign(ink: Ink, goal: Goal, at: QPointF, size: float) -> None:
    kind = goal.marker.kind
    colour = (
        QColor(255, 120, 40)
        if goal.state == PLANTED
        else GOLD
        if kind in ("armor", "scroll")
        else team_colour(goal.owner)
    )
    size *= 0.6 if kind == "armor" else 1
    ink.shape(at, [(x * size, y * size) for x, y in _SIGNS.get(kind, _DIAMOND)], colour)
    if goal.progress:
        ink.ring(
            at,
            1.7 * size,
            goal.progress / 100,
            WHITE if goal.state == CONTESTED else team_colour(goal.claimant),
            size / 3,
        )


def _centred(player: float, low: float, high: float, shown: float) -> float:
    """The middle of what is shown along one axis. It follows the player, and stops at the map's edge."""
    return (low + high) / 2 if high - low <= shown else min(max(player, low + shown / 2), high - shown / 2)


def paint_chart(ink: Ink, sight: Sight, camera: Camera, is_tactical: bool) -> None:
    if not (minimap := sight.level.minimap):
        return
    left, top, right, bottom = minimap.area
    whole, painter = max(right - left, bottom - top, 1.0), ink.painter
    side = min(ink.area.width(), ink.area.height()) - 150 if is_tactical else _MINIMAP_SIDE
    box = QRectF(ink.area.center().x() - side / 2, 80, side, side) if is_tactical else QRectF(16, 16, side, side)
    metres = whole if is_tactical else min(whole, max(_MINIMAP_METRES, whole / _SHARE_SHOWN))
    middle = _centred(camera.position[0], left, right, metres), _centred(camera.position[2], top, bottom, metres)

    def at(x: float, z: float) -> QPointF:
        return box.center() + QPointF(x - middle[0], z - middle[1]) * (side / metres)

    painter.save()
    ink.plate(box, QColor(16, 18, 24, 225 if is_tactical else 170))
    painter.setClipRect(box)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.setOpacity(0.8)
    painter.drawImage(QRectF(at(left, top), at(right, bottom)), _picture_of(minimap))
    painter.setOpacity(1)
    painter.setPen(QPen(QColor(70, 225, 255, 170), 1, Qt.PenStyle.DashLine))
    for x, z, far_x, far_z in minimap.rides:
        painter.drawLine(at(x, z), at(far_x, far_z))
    for goal in sight.charted_goals():
        _paint_sign(ink, goal, spot := at(*goal.place[::2]), 8 if is_tactical else 6)
        if is_tactical and goal.marker.kind == "settlement":
            ink.write(spot.x(), spot.y() - 20, goal.marker.name[:24], WHITE, 12)
    for slot in sight.charted_slots():
        ink.shape(
            at(*sight.feet[slot, ::2]),
            [(3 * math.cos(own), 3 * math.sin(own)) for own in range(6)],
            team_colour(sight.team_of(slot)),
        )
    turns = [math.radians(camera.yaw + own) for own in (0, 140, 180, 220)]
    ink.shape(
        at(*camera.position[::2]),
        [(-far * math.sin(own), -far * math.cos(own)) for own, far in zip(turns, (9, 7, 2, 7))],
        GOLD,
    )
    painter.restore()


def paint_signs(ink: Ink, sight: Sight, camera: Camera) -> None:
    """Over the nearest objectives, through walls."""
    size, own_slot = (int(ink.area.width()), int(ink.area.height())), sight.own.slot if sight.own else None
    goals = [own for own in sight.charted_goals() if own.marker.kind != "armor" and own.carrier != own_slot]
    for goal in sorted(goals, key=lambda own: math.dist(own.place, camera.position))[:_MOST_SIGNS]:
        x, y = camera.pixel_of((goal.place[0], goal.place[1] + 3.2, goal.place[2]), size)
        gap = math.dist(goal.place, camera.position)
        if goal.progress and (goal.carrier >= 0 or gap < 2 + (goal.marker.radius or 0)):
            x, y = ink.area.center().x(), 96
        if ink.area.contains(x, y):
            _paint_sign(ink, goal, QPointF(x, y), 9)
            ink.write(x, y + 24, f"{goal.marker.name[:24]}  {gap:.0f} m".strip(), WHITE, 11)
    for goal in sight.goals:
        if (
            sight.blend.after.board.phase == PLAYING
            and goal.carrier >= 0
            and (goal.carrier == own_slot or goal.marker.kind == "scroll")
        ):
            _paint_sign(ink, goal, QPointF(ink.area.center().x(), 96), 11)
