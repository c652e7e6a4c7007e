"""A scripted player for playtests without a window."""

import random
import time
from collections.abc import Callable

from engine.client.visit import Visit
from engine.match.setup import WEAPONS
from engine.movement.profile import STEPS_PER_SECOND

_CHANCES = {"jump": 0.1, "chi": 0.03, "warp": 0.02, "fire": 0.3, "melee": 0.02, "net": 0.02}


class Pilot:
    """Runs, turns away from whatever stops it, and now and then uses each ability and weapon."""

    def __init__(self, seed: int = 0, clock: Callable[[], float] = time.monotonic) -> None:
        self._random, self._clock, self._steps, self._distance = random.Random(seed), clock, 0, 0.0

    def __call__(self, visit: Visit) -> None:
        assert visit.playing
        controls, player, self._steps = visit.controls, visit.playing.prediction.player, self._steps + 1
        controls.press("forward")
        if self._steps % (STEPS_PER_SECOND // 8):
            return
        visit.look(self._clock())
        blocked, self._distance = player.distance - self._distance < 0.5, player.distance
        controls.face(controls.yaw + (self._random.uniform(70, 290) if blocked else self._random.uniform(-8, 8)), 3)
        controls.release(*_CHANCES)
        for name, chance in _CHANCES.items():
            if self._random.random() < chance:
                controls.press(name)
        if self._random.random() < 0.1:
            controls.choose(self._random.randrange(WEAPONS))
