"""The score, the clock, the kill feed, what has just happened, and the scoreboard."""

import math

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from engine.client.sight import Sight
from engine.client.ui.ink import DIM, GOLD, LEFT, RIGHT, WHITE, Ink, clock_text, team_colour
from engine.match.arena import MATCH_OVER, PLAYING, WARM_UP
from engine.match.happenings import Happening, Kind
from engine.match.setup import BLUE, GEAR, RED, SHADOW, TEAMS
from engine.match.tables import PLANTED
from engine.movement.profile import STEP_SECONDS
from engine.net.messages import Entrant
from engine.package.rules import MODES

_FEED_SECONDS, _FEED_LINES, _NEWS_SECONDS = 6.0, 5, 3.5
_NEWS = {
    Kind.FLAG_TAKEN: "{actor} has the {team} flag",
    Kind.FLAG_DROPPED: "{actor} dropped the {team} flag",
    Kind.FLAG_RETURNED: "The {team} flag is home",
    Kind.FLAG_CAPTURED: "{actor} captured the {team} flag",
    Kind.BOMB_PLANTED: "{actor} planted the bomb",
    Kind.BOMB_DEFUSED: "{actor} defused the bomb",
    Kind.BOMB_BURST: "The bomb went off",
    Kind.SCROLL_TAKEN: "{actor} has the scroll",
    Kind.SCROLL_DROPPED: "{actor} dropped the scroll",
    Kind.POINT_NEUTRAL: "{actor} neutralised {point}",
    Kind.POINT_CLAIMED: "{actor} claimed {point} for {team}",
    Kind.AURA: "{actor}'s aura is lit",
}
_COLUMNS = (("Score", 240), ("Kills", 295), ("Deaths", 355), ("Accuracy", 430), ("Ping", 480))


def _side_name(sight: Sight, side: int) -> str:
    return TEAMS[side].capitalize() if side <= BLUE else sight.name_of(side)


def _ranked(sight: Sight) -> list[Entrant]:
    return sorted(sight.roster.entrants, key=lambda own: (-own.score, -own.kills, own.deaths))


def _task_of(sight: Sight) -> str:
    board, goal, mode = sight.blend.after.board, sight.roster.goal, sight.setup.mode
    if mode == "demolition":
        is_planted = any(own.state == PLANTED for own in sight.goals)
        if not sight.team:
            return "The bomb is planted" if is_planted else f"{_side_name(sight, board.gauges[0] % 3)} attacks"
        tasks = (("Guard the sites", "Defuse the bomb"), ("Plant at a site", "Guard the bomb"))
        return tasks[sight.team == board.gauges[0]][is_planted]
    if mode == "shogun":
        return f"Rounds {board.scores[0]} – {board.scores[1]}"
    return f"{MODES[mode]}, to {goal}" if goal else MODES[mode]


def paint_score(ink: Ink, sight: Sight) -> None:
    board, middle, ranked = sight.blend.after.board, ink.area.center().x(), _ranked(sight)
    left = (board.ends_at - sight.step) * STEP_SECONDS
    ink.plate(QRectF(middle - 130, 10, 260, 62))
    ink.write(middle, 29, clock_text(math.ceil(left)) if board.phase == PLAYING else "–", WHITE, 18, bold=True)
    ink.write(middle, 60, _task_of(sight), WHITE, 13)
    if sight.setup.has_teams:
        for team, way, figure in zip(
            (RED, BLUE), (-1, 1), board.gauges if sight.setup.mode == "shogun" else board.scores
        ):
            ink.write(middle + 84 * way, 29, str(figure), team_colour(team), 24, bold=True)
            if team == sight.team:
                ink.plate(QRectF(middle + 84 * way - 26, 43, 52, 3), team_colour(team))
    else:
        for entrant, way in zip(sorted(ranked, key=lambda own: own.occupant != sight.occupant), (-1, 1)):
            is_own = entrant.occupant == sight.occupant
            ink.write(middle + 84 * way, 24, str(entrant.score), GOLD if is_own else WHITE, 18, bold=True)
            ink.write(middle + 84 * way, 40, "You" if is_own else entrant.name[:12], DIM, 10)
    if board.phase == WARM_UP:
        ink.write(middle, 0.36 * ink.area.height(), f"Starting in {max(math.ceil(left), 1)}", WHITE, 30, bold=True)
    elif board.phase != PLAYING:
        noun = "match" if board.phase == MATCH_OVER else "round"
        verdict = f"{_side_name(sight, board.winner)} wins the {noun}" if board.winner else f"The {noun} is drawn"
        ink.write(middle, 98, verdict, team_colour(board.winner), 30, bold=True)
    elif sight.roster.bots_wait:
        ink.plate(QRectF(middle - 150, 78, 300, 24))
        ink.write(middle, 90, "The bots are still learning the map…", GOLD, 14)


def _colour_of(sight: Sight, occupant: int) -> QColor:
    return (
        GOLD
        if occupant == sight.occupant
        else team_colour(sight.entrants[occupant].team if occupant in sight.entrants else 0)
    )


def _news_of(sight: Sight, happening: Happening) -> str:
    if happening.kind == Kind.KILL and sight.occupant in (happening.actor, happening.target):
        if happening.target != sight.occupant:
            return f"You killed {sight.name_of(happening.target)}"
        return f"{sight.name_of(happening.actor)} killed you" * (happening.actor not in (0, sight.occupant))
    markers = [goal.marker for goal in sight.goals][happening.serial :]
    point = markers[0].name or f"an {markers[0].kind}".replace("an s", "a s") if markers else ""
    return _NEWS.get(happening.kind, "").format(
        actor=sight.name_of(happening.actor), team=TEAMS[happening.detail % 3], point=point
    )


def paint_news(ink: Ink, sight: Sight) -> None:
    kills = [own for own in sight.recent.news if own.kind == Kind.KILL and sight.age_of(own) < _FEED_SECONDS]
    for row, kill in enumerate(kills[-_FEED_LINES:]):
        means = "shadow frag" if kill.detail == SHADOW else GEAR[kill.detail % len(GEAR)] if kill.actor else "fell"
        words = [(sight.name_of(kill.target), _colour_of(sight, kill.target)), (means, DIM)]
        words = [*words, (sight.name_of(kill.actor), _colour_of(sight, kill.actor))] if kill.actor else words[::-1]
        x, y, widths = ink.area.right() - 22, 24 + 25 * row, [ink.width_of(text) + 10 for text, _ in words]
        ink.plate(QRectF(x - sum(widths) + 2, y - 11, sum(widths) + 6, 22))
        for (text, colour), width in zip(words, widths):
            ink.write(x, y, text, colour, 14, RIGHT)
            x -= width
    lines = [_news_of(sight, own) for own in sight.recent.news if sight.age_of(own) < _NEWS_SECONDS]
    for row, line in enumerate([own for own in lines if own][-3:]):
        ink.write(ink.area.center().x(), 0.2 * ink.area.height() + 24 * row, line, WHITE, 17, bold=True)


def _paint_table(ink: Ink, sight: Sight, entrants: list[Entrant], box: QRectF, pitch: float) -> None:
    ink.plate(box, QColor(16, 18, 24, 225))
    size = min(14, int(pitch) - 3)
    first = int(sight.setup.has_teams)  # A team's score is above, and its members have none of their own.
    for title, x in _COLUMNS[first:]:
        ink.write(box.left() + x, box.top() + 18, title, DIM, 12, RIGHT)
    for row, own in enumerate(entrants):
        y, accuracy = box.top() + 42 + pitch * row, f"{own.hits / own.attacks:.0%}" if own.attacks else "–"
        ink.write(box.left() + 14, y, own.name, _colour_of(sight, own.occupant), size, LEFT)
        figures = own.score, own.kills, own.deaths, accuracy, "bot" if own.round_trip is None else own.round_trip
        for figure, (_, x) in zip(figures[first:], _COLUMNS[first:]):
            ink.write(box.left() + x, y, str(figure), WHITE if own.slot in sight.living else DIM, size, RIGHT)


def paint_scoreboard(ink: Ink, sight: Sight) -> None:
    ranked = _ranked(sight)
    half = len(ranked) if len(ranked) <= 20 else (len(ranked) + 1) // 2
    by_team = [[own for own in ranked if own.team == team] for team in (RED, BLUE)]
    tables = [own for own in (by_team if sight.setup.has_teams else [ranked[:half], ranked[half:]]) if own]
    rows = max(map(len, tables), default=1)
    pitch = max(min(24.0, (ink.area.height() - 200) / rows), 8)
    for index, entrants in enumerate(tables):
        left = ink.area.center().x() + 504 * (index - len(tables) / 2) + 4
        _paint_table(ink, sight, entrants, QRectF(left, 132, 496, 42 + pitch * rows), pitch)
