"""All that is painted over a match, in order."""

from collections.abc import Collection

from engine.client.sight import Sight
from engine.client.ui.charts import paint_chart, paint_signs
from engine.client.ui.ink import Ink
from engine.client.ui.own_hud import paint_own, paint_shop
from engine.client.ui.standings import paint_news, paint_score, paint_scoreboard
from engine.match.arena import MATCH_OVER
from engine.render.camera import Camera
from engine.ui.preferences import Preferences


def is_shopping(sight: Sight, opened: Collection[str]) -> bool:
    """The shop is always open to a player who is waiting to come back."""
    return bool(sight.own and sight.setup.mode == "shogun" and ("shop" in opened or not sight.own.arms["life"][0]))


def paint_match(ink: Ink, sight: Sight, camera: Camera, opened: Collection[str], preferences: Preferences) -> None:
    """`opened` holds the actions whose pages are showing."""
    paint_signs(ink, sight, camera)
    if sight.own:
        paint_own(ink, sight, sight.own, camera, preferences)
    paint_news(ink, sight)
    paint_chart(ink, sight, camera, "map" in opened)
    paint_score(ink, sight)
    if sight.own and is_shopping(sight, opened):
        paint_shop(ink, sight, sight.own, preferences)
    if "scores" in opened or sight.blend.after.board.phase == MATCH_OVER:
        paint_scoreboard(ink, sight)
