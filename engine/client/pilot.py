"""A scripted player for playtests without a window."""

import random

from engine.client.player import LocalPlayer
from engine.movement.profile import STEPS_PER_SECOND


class Pilot:
    """Runs, turns away from whatever stops it, and now and then uses each ability."""

    def __init__(self, seed: int = 0) -> None:
        self._random, self._steps, self._distance = random.Random(seed), 0, 0.0

    def __call__(self, player: LocalPlayer) -> None:
        controls, self._steps = player.controls, self._steps + 1
        controls.press("forward")
        if self._steps % (STEPS_PER_SECOND // 8):
            return
        blocked, self._distance = player.distance - self._distance < 0.5, player.distance
        controls.face(controls.yaw + (self._random.uniform(70, 290) if blocked else self._random.uniform(-8, 8)), 15)
        controls.release("jump", "chi", "warp")
        for name, chance in (("jump", 0.1), ("chi", 0.03), ("warp", 0.02)):
            if self._random.random() < chance:
                controls.press(name)
