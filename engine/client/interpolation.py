"""Other players, drawn a little in the past so that there are scenes on both sides of the moment shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from engine.arrays import Array
from engine.match.history import feet_between
from engine.match.tables import ALIVE, BODY_TURN, PARTS, SHARES
from engine.movement.profile import STEP_SECONDS
from engine.movement.state import TURN
from engine.net.scenes import Moment

DELAY_STEPS = 6
_SCENES_KEPT = 32
_YAWS = TURN // BODY_TURN


class Blend(NamedTuple):
    before: Moment
    after: Moment
    share: int
    """Of SHARES."""

    @property
    def reference(self) -> tuple[int, int, int]:
        """As an order gives it, so that the host can find the very same places."""
        return self.before.board.step, min(self.after.board.step - self.before.board.step, 2**16), self.share

    @property
    def feet(self) -> Array:
        return feet_between(self.before.bodies, self.after.bodies, self.share / SHARES)

    def velocities(self) -> Array:
        moves = feet_between(self.before.bodies, self.after.bodies, 1.0) - self.before.bodies["position"] / PARTS
        velocities: Array = moves / (max(self.reference[1], 1) * STEP_SECONDS)
        return velocities

    def aim_of(self, slot: int) -> tuple[float, float]:
        """Yaw and pitch, in degrees."""
        old, new = self.before.bodies[slot], self.after.bodies[min(slot, len(self.after.bodies) - 1)]
        share = self.share / SHARES * bool(new["looks"] & ALIVE and new["cuts"] == old["cuts"])
        turn, tilt = (
            (int(new["yaw"]) - int(old["yaw"]) + _YAWS // 2) % _YAWS - _YAWS // 2,
            int(new["pitch"]) - int(old["pitch"]),
        )
        return float(old["yaw"] + turn * share) * 360 / _YAWS, float(old["pitch"] + tilt * share) * 360 / _YAWS


def blend_at(moments: Sequence[Moment], step: float) -> Blend:
    """Past the last, that stays as it is."""
    before, after = next((pair for pair in pairwise(moments) if pair[1].board.step > step), (moments[-1], moments[-1]))
    share = (step - before.board.step) / max(after.board.step - before.board.step, 1)
    return Blend(before, after, round(min(max(share, 0.0), 1.0) * SHARES))


@dataclass(frozen=True)
class Timeline:
    moments: tuple[Moment, ...] = ()
    origins: tuple[float, ...] = ()
    """For each moment, when step 0 would have arrived had it travelled as quickly."""

    def with_moment(self, moment: Moment, arrival: float) -> "Timeline":
        origin = arrival - moment.board.step * STEP_SECONDS
        return Timeline((*self.moments, moment)[-_SCENES_KEPT:], (*self.origins, origin)[-_SCENES_KEPT:])

    def step_at(self, now: float) -> float:
        """That of the scene that would be arriving."""
        return (now - min(self.origins)) / STEP_SECONDS

    def blend_at(self, now: float) -> Blend:
        return blend_at(self.moments, self.step_at(now) - DELAY_STEPS)
