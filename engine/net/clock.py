"""Fixed steps against the wall clock."""

import time

from engine.movement.profile import STEP_SECONDS, STEPS_PER_SECOND

_MOST_CATCH_UP = STEPS_PER_SECOND // 4


class StepClock:
    def __init__(self) -> None:
        self.next_step = time.monotonic()

    def due(self) -> int:
        """How many steps to run now. After a long stall the lost time is dropped, and not raced through."""
        steps = int((time.monotonic() - self.next_step) // STEP_SECONDS) + 1
        self.next_step += max(steps, 0) * STEP_SECONDS
        return min(max(steps, 0), _MOST_CATCH_UP)
