"""Runs the player's commands at once, and puts that right when the host disagrees."""

from collections import deque
from itertools import islice

import numpy as np

from engine.arrays import Array
from engine.client.player import LocalPlayer
from engine.match.match import MOST_WAITING
from engine.net.messages import MOST_COMMANDS, Inputs, Scene


class Prediction:
    def __init__(self, player: LocalPlayer) -> None:
        self.player = player
        self.corrections = 0
        self._acknowledged, self._confirmed = 0, player.state
        self._pending: deque[tuple[Array, Array]] = deque()
        """Each command that the host has not run, and the state that it led to here."""

    def step(self) -> None:
        if len(self._pending) < MOST_WAITING:  # Past that the host is not answering, and the player waits for it.
            self._pending.append((self.player.step(), self.player.state))

    def inputs(self) -> Inputs:
        return Inputs(self._acknowledged + 1, [command.item() for command, _ in islice(self._pending, MOST_COMMANDS)])

    def reconcile(self, scene: Scene) -> None:
        while self._acknowledged < scene.acknowledged and self._pending:
            self._acknowledged, self._confirmed = self._acknowledged + 1, self._pending.popleft()[1]
        truth = scene.own_state()
        if truth.tobytes() == self._confirmed.tobytes():
            return
        self.corrections += not self._confirmed["dead"][0]  # A respawn is news, and not a mistake.
        self._confirmed = latest = truth
        if self._pending:
            commands = [command for command, _ in self._pending]
            states = self.player.controller.run(truth, np.concatenate(commands))
            self._pending, latest = deque(zip(commands, states[:, None])), states[-1:]
        self.player.replace_state(latest)
