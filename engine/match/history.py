"""What players were lately shown, so that a rail or a blade is checked against what its owner saw."""

import numpy as np

from engine.arrays import Array, Record
from engine.match.tables import ALIVE, BODY, PARTS, SHARES
from engine.movement.profile import STEPS_PER_SECOND

KEPT_STEPS = STEPS_PER_SECOND // 2


def feet_between(before: Array, after: Array, share: float) -> Array:
    """Where each body of one scene is drawn, on the way to the next. Nobody passes through a warp or a respawn."""
    shared = min(len(before), len(after))
    goes_on = (after["cuts"][:shared] == before["cuts"][:shared]) & (after["looks"][:shared] & ALIVE > 0)
    feet: Array = before["position"] / PARTS
    feet[:shared] += (after["position"][:shared] / PARTS - feet[:shared]) * (goes_on * share)[:, None]
    return feet


class History:
    def __init__(self, capacity: int) -> None:
        self._bodies, self._lives = np.zeros((KEPT_STEPS, capacity), BODY), np.zeros((KEPT_STEPS, capacity), np.int32)

    def at(self, step: int, slots: int) -> tuple[Array, Array]:
        """The bodies of a recent step, and the lives that they were living."""
        return self._bodies[step % KEPT_STEPS, :slots], self._lives[step % KEPT_STEPS, :slots]

    def seen_by(self, order: Record, now: int, slots: int) -> tuple[Array, Array] | None:
        """Feet and lives. None if that scene has expired, or has yet to be."""
        first, span = int(order["seen"]), int(order["span"])
        if not max(now - KEPT_STEPS, -1) < first <= first + span <= now:
            return None
        before, lives = self.at(first, slots)
        return feet_between(before, self.at(first + span, slots)[0], order["share"] / SHARES), lives
