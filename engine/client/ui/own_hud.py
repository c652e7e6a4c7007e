"""The local player's layers, weapons, hits and shop."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPen

from engine.client.sight import Goal, Own, Sight
from engine.client.ui.ink import DIM, GOLD, LEFT, READY, RIGHT, WHITE, Ink
from engine.match.arena import PLAYING
from engine.match.happenings import Kind, in_units
from engine.match.modes.shogun import WARES, price_of
from engine.match.setup import ARMOR, GEAR, NET, SHADOW, SHIELD, STARS, WEAPONS
from engine.match.tables import CONTESTED, NEVER, PLANTED
from engine.movement.profile import STEP_SECONDS
from engine.render.camera import Camera
from engine.ui.hud import paint_abilities
from engine.ui.preferences import Preferences

_SHIELD = [(-13, -14), (13, -14), (13, 4), (0, 16), (-13, 4)]
_LIFE = [(0, -15), (13, 0), (0, 15), (-13, 0)]
_HIT_SECONDS, _HURT_SECONDS = 0.3, 0.9
_BLOOD = QColor(235, 70, 60)


def _paint_layers(ink: Ink, sight: Sight, own: Own) -> None:
    vitals, bottom = own.vitals[0], ink.area.bottom()
    layers = [
        ("Life", True, _LIFE, WHITE),
        ("Shield", vitals["shield"], _SHIELD, READY),
        ("Armor", vitals["armor"], _SHIELD, GOLD),
    ]
    for index, (name, is_there, corners, colour) in enumerate(layers[: 2 if sight.setup.mode == "shogun" else 3]):
        ink.shape(QPointF(44 + 56 * index, bottom - 56), corners, colour if is_there else QColor(20, 22, 30, 110))  # type: ignore[arg-type]
        ink.write(44 + 56 * index, bottom - 26, name, WHITE if is_there else DIM, 12)
    conditions = [
        f"{vitals['gold']} gold" * (sight.setup.mode == "shogun"),
        "Protected" * bool(vitals["protected_until"] > sight.step),
        "Netted" * bool(own.state["snared"][0]),
        f"Aura: {vitals['streak']} in a row" * bool(vitals["streak"] >= sight.level.rules.aura_kills),
    ]
    ink.write(30, bottom - 92, "  ·  ".join(filter(None, conditions)), GOLD, 15, LEFT, True)


def _paint_weapons(ink: Ink, sight: Sight, own: Own, preferences: Preferences) -> None:
    arms, rules = own.arms[0], sight.level.rules
    for row, weapon in enumerate(weapon for weapon in reversed(range(WEAPONS)) if arms["owned"] >> weapon & 1):
        box, is_held = (
            QRectF(ink.area.right() - 172, ink.area.bottom() - 42 - 26 * row, 152, 23),
            weapon == int(arms["weapon"]),
        )
        ink.plate(box, QColor(46, 150, 190, 225) if is_held else QColor(16, 18, 24, 150))
        ink.write(box.left() + 8, box.center().y(), preferences.key_of(f"weapon-{weapon + 1}"), DIM, 12, LEFT)
        ink.write(box.left() + 26, box.center().y(), GEAR[weapon].capitalize(), WHITE, 14, LEFT, is_held)
        if weapon == STARS:
            left = max(rules.star_count - int(arms["thrown"]), 0)
            ink.write(
                box.right() - 8,
                box.center().y(),
                f"{left} / {rules.star_count}" if left else "reloading",
                WHITE,
                12,
                RIGHT,
            )
    centre = ink.area.center()
    if arms["draw"]:
        ink.ring(centre, 14, arms["draw"] * STEP_SECONDS / rules.bow_draw_seconds, GOLD)
    elif arms["timer"]:
        ink.ring(centre, 14, arms["timer"] / max(arms["wait"], 1), QColor(255, 255, 255, 130), 2)


def _paint_hits(ink: Ink, sight: Sight, camera: Camera) -> None:
    centre = ink.area.center()
    for hit in (own for own in sight.recent.news if own.kind == Kind.HIT):
        if hit.target == sight.occupant and (age := sight.age_of(hit)) < _HURT_SECONDS:
            east, _, south = np.subtract(in_units(hit.vector), camera.position)
            bearing = math.degrees(math.atan2(-east, -south)) - camera.yaw + 90
            ink.painter.setPen(QPen(QColor(235, 70, 60, round(230 * (1 - age / _HURT_SECONDS))), 9))
            ink.painter.drawArc(
                QRectF(centre.x() - 110, centre.y() - 110, 220, 220), round((bearing - 22) * 16), 44 * 16
            )
        elif hit.actor == sight.occupant and sight.age_of(hit) < _HIT_SECONDS:
            ink.painter.setPen(QPen({ARMOR: GOLD, SHIELD: READY}.get(hit.detail, _BLOOD), 2.5))
            for way in (QPointF(x, y) for x in (-1, 1) for y in (-1, 1)):
                ink.painter.drawLine(centre + way * 7, centre + way * 15)


def _prompt_at(goal: Goal, sight: Sight, own: Own, preferences: Preferences) -> str:
    """What can be done where the player stands."""
    reach = sight.level.rules.bomb_defuse_reach if goal.state == PLANTED else goal.marker.radius or 0
    kind, attacks = goal.marker.kind, sight.team == sight.blend.after.board.gauges[0]
    if math.dist(goal.place, sight.feet[own.slot]) > reach:
        return ""
    if kind == "bombsite" and (goal.state == PLANTED) != attacks:
        is_open = goal.state == PLANTED or all(other.state != PLANTED for other in sight.goals)
        return f"Hold {preferences.key_of('use')} to {'plant' if attacks else 'defuse'}" * is_open
    if kind in ("outpost", "settlement") and goal.owner != sight.team:
        return (
            "Contested"
            if goal.state == CONTESTED
            else "Taking it"
            if goal.progress
            else "Take both its outposts first" * (kind != "outpost")
        )
    return f"{preferences.key_of('shop')} opens the shop" * bool(kind == "camp" and own.vitals["may_buy"][0])


def _paint_prompt(ink: Ink, sight: Sight, own: Own, preferences: Preferences) -> None:
    for goal in sight.goals if sight.blend.after.board.phase <= PLAYING and own.slot < len(sight.feet) else ():
        if text := _prompt_at(goal, sight, own, preferences):
            box = QRectF(ink.area.center().x() - 130, ink.area.center().y() + 70, 260, 30)
            ink.plate(box)
            ink.plate(box.adjusted(0, 0, 2.6 * (goal.progress - 100), 0), QColor(46, 150, 190, 225))
            ink.write(box.center().x(), box.center().y(), text, WHITE, 15, bold=True)


def paint_shop(ink: Ink, sight: Sight, own: Own, preferences: Preferences) -> None:
    box, vitals = QRectF(20, ink.area.center().y() - 90, 250, 70 + 26 * len(WARES)), own.vitals[0]
    ink.plate(box)
    ink.write(box.left() + 14, box.top() + 22, f"Shop: {vitals['gold']} gold", GOLD, 16, LEFT, True)
    for row, gear in enumerate(WARES):
        is_owned = vitals["shield"] if gear == SHIELD and own.arms["life"][0] else own.arms["owned"][0] >> gear & 1
        price, y = price_of(gear, sight.level.rules), box.top() + 50 + 26 * row
        colour = WHITE if vitals["may_buy"] and not is_owned and price <= vitals["gold"] else DIM
        ink.write(
            box.left() + 14,
            y,
            f"{preferences.key_of(f'weapon-{row + 1}')}   {GEAR[gear].capitalize()}",
            colour,
            14,
            LEFT,
        )
        ink.write(box.right() - 14, y, "owned" if is_owned else str(price), colour, 14, RIGHT)
    advice = "Each lasts for one life" if vitals["may_buy"] else "Buy at a supplied camp of your own"
    ink.write(box.left() + 14, box.bottom() - 16, advice, DIM, 12, LEFT)


def paint_own(ink: Ink, sight: Sight, own: Own, camera: Camera, preferences: Preferences) -> None:
    arms, centre = own.arms[0], ink.area.center()
    if not arms["life"]:
        wait = (int(own.vitals["returns_at"][0]) - sight.step) * STEP_SECONDS
        text = (
            "Out until the next round" if own.vitals["returns_at"][0] == NEVER else f"Back in {max(math.ceil(wait), 1)}"
        )
        ink.write(centre.x(), ink.area.bottom() - 90, text, WHITE, 22, bold=True)
        return
    recharge = max(sight.level.rules.net_recharge, STEP_SECONDS)
    net = [("Net", 1 - arms["net_recharge"] * STEP_SECONDS / recharge, True)] * int(arms["owned"] >> NET & 1)
    ink.width_of("", 13)
    paint_abilities(
        ink.painter, ink.area.toRect(), own.state, sight.level.profile, bool(arms["owned"] >> SHADOW & 1), net
    )
    _paint_layers(ink, sight, own)
    _paint_weapons(ink, sight, own, preferences)
    _paint_hits(ink, sight, camera)
    _paint_prompt(ink, sight, own, preferences)
