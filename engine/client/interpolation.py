"""Other players, drawn a little in the past so that there are scenes on both sides of the moment shown."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine.arrays import Vec, as_vec
from engine.movement.profile import STEP_SECONDS
from engine.movement.state import QUANTA, TURN
from engine.net.messages import Scene

DELAY_STEPS = 6
_SCENES_KEPT = 32


@dataclass(frozen=True)
class Timeline:
    scenes: tuple[Scene, ...] = ()
    origins: tuple[float, ...] = ()
    """For each scene, when step 0 would have arrived had it travelled as quickly."""

    def with_scene(self, scene: Scene, arrival: float) -> "Timeline":
        origin = arrival - scene.step * STEP_SECONDS
        return Timeline((*self.scenes, scene)[-_SCENES_KEPT:], (*self.origins, origin)[-_SCENES_KEPT:])

    def others_at(self, now: float) -> list[tuple[Vec, float]]:
        """Each other player's feet, and yaw in degrees. Nobody is drawn on the way through a warp or a respawn."""
        if not self.scenes:
            return []
        step = (now - min(self.origins)) / STEP_SECONDS - DELAY_STEPS
        before, after = next((pair for pair in pairwise(self.scenes) if pair[1].step > step), self.scenes[-1:] * 2)
        share = min(max((step - before.step) / max(after.step - before.step, 1), 0.0), 1.0)
        following, shown = {other.slot: other for other in after.others}, []
        for old in before.others:
            new = following.get(old.slot, old)
            new = new if new.jumps_in_space == old.jumps_in_space else old
            position = np.add(old.position, np.subtract(new.position, old.position) * share) / QUANTA
            turn = (new.yaw - old.yaw + TURN // 2) % TURN - TURN // 2
            shown.append((as_vec(position), (old.yaw + turn * share) * 360 / TURN))
        return shown
