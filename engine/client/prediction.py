"""Runs the player's orders at once, and puts that right when the host disagrees."""

from collections import deque

import numpy as np

from engine.arrays import Array, joined
from engine.client.line import Line
from engine.client.player import LocalPlayer
from engine.match.arms import Runner
from engine.match.tables import ORDER
from engine.net.scenes import Scene
from engine.package.rules import Rules

_ONE_SLOT = np.zeros(1, np.int64)


class Prediction:
    def __init__(self, line: Line, player: LocalPlayer, rules: Rules, arms: Array) -> None:
        self._line, self.player, self.arms = line, player, arms
        self.corrections = 0
        self._runner, self._epoch = Runner(player.controller, rules), line.epoch
        self._confirmed = player.state, arms
        self._results: deque[tuple[Array, Array]] = deque()
        """What each of the line's pending orders led to here."""

    def step(self, seen: tuple[int, int, int]) -> None:
        order = np.array([(*self.player.controls.command().item(), self.arms["life"][0], *seen, 0)], ORDER)
        self._line.submit(order.tobytes())
        state, self.arms = self._runner.run(self.player.state.copy(), self.arms.copy(), _ONE_SLOT, order)
        self._results.append((state, self.arms))
        self.player.move_to(state)

    def reconcile(self, scene: Scene) -> None:
        """With the latest scene that the line has installed."""
        pending, truth = self._line.pending, (scene.state, scene.arms)
        while len(self._results) > len(pending):
            self._confirmed = self._results.popleft()
        is_as_foreseen = [ours.tobytes() == theirs.tobytes() for ours, theirs in zip(self._confirmed, truth)]
        if all(is_as_foreseen) and len(self._results) == len(pending) and scene.epoch == self._epoch:
            return
        # A death or a new life is news, and not a mistake.
        self.corrections += not is_as_foreseen[0] and 0 < scene.arms["life"][0] == self._confirmed[1]["life"][0]
        self._confirmed, self._epoch, (state, self.arms) = truth, scene.epoch, (own.copy() for own in truth)
        states, arms = self._runner.run(state, self.arms, np.zeros(len(pending), np.int64), joined(pending, ORDER))
        self._results = deque(zip(states[:, None], arms[:, None]))
        self.player.replace_state(state)
