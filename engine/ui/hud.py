"""The crosshair, speed and abilities, painted over a player's view."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from engine.arrays import Array
from engine.movement.profile import STEP_SECONDS, Profile
from engine.movement.state import position_of, velocity_of
from engine.ui.viewport import paint_label

_READY, _WAITING, _PLATE = QColor(46, 150, 190, 235), QColor(96, 104, 124, 220), QColor(16, 18, 24, 200)


Ability = tuple[str, float, bool]
"""A name, how charged it is, and whether it may be used once it is."""


def paint_abilities(
    painter: QPainter, area: QRect, state: Array, profile: Profile, can_warp: bool = True, more: Sequence[Ability] = ()
) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(QColor(0, 0, 0, 170), 1))
    painter.setBrush(QColor(255, 255, 255))
    painter.drawEllipse(QRectF(area).center(), 2.5, 2.5)

    own = state[0]
    abilities = [
        ("Air step", 0.0 if own["air_step_spent"] else 1.0, True),
        ("Chi", 1 - own["chi_cooldown"] * STEP_SECONDS / max(profile.chi_cooldown, STEP_SECONDS), not own["chi_spent"]),
        *[("Warp", 1 - own["recharge"] * STEP_SECONDS / max(profile.grenade_recharge, STEP_SECONDS), True)] * can_warp,
        *more,
    ]
    for index, (name, charge, allowed) in enumerate(abilities):
        plate = QRectF(area.center().x() + 96 * (index - len(abilities) / 2) + 4, area.bottom() - 40, 88, 24)
        painter.fillRect(plate, _PLATE)
        painter.fillRect(
            plate.adjusted(0, 0, -plate.width() * (1 - charge), 0), _READY if charge >= 1 and allowed else _WAITING
        )
        painter.setPen(QColor(255, 255, 255))
        painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, name)
    speed = f"{math.hypot(*velocity_of(state)[::2]):.1f} m/s"
    paint_label(
        painter, area.adjusted(0, 0, 0, -54), Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter, speed
    )


def paint_hud(painter: QPainter, area: QRect, state: Array, profile: Profile, hint: str) -> None:
    """Walk mode's."""
    paint_abilities(painter, area, state, profile)
    inner, place = area.adjusted(20, 16, -20, -20), "{:.1f}, {:.2f}, {:.1f}".format(*position_of(state))
    paint_label(painter, inner, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignLeft, place)
    paint_label(painter, inner, Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignHCenter, hint)
    if state["dead"][0]:
        painter.fillRect(area, QColor(120, 10, 10, 110))
