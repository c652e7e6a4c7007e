"""Many clients in one process, over real connections, to load a host. They run and shoot, and predict nothing."""

import gc
import random
import struct
import time
from typing import Any

from engine.client.line import STEPS_PER_SEND, Line
from engine.match.happenings import Kind
from engine.match.setup import STARS
from engine.match.tables import CHOICE_SHIFT, FIRE
from engine.movement.profile import STEPS_PER_SECOND
from engine.movement.state import FULL_TILT, JUMP, TURN
from engine.net.clock import StepClock
from engine.net.invites import Invite
from engine.net.messages import Ready
from engine.net.quic import call
from engine.processes import Parent

_ORDER = struct.Struct("<10i")
_SETTLING_SECONDS, _JOINING_SECONDS = 1.0, 30.0
_CALLS_AT_ONCE = 8


class Synthetic:
    def __init__(self, invite: Invite, fingerprint: str, number: int) -> None:
        self._endpoint, self.link = call(invite)
        self.line, self._fingerprint = Line(self.link, invite.secret, f"Synthetic {number}"), fingerprint
        self._random, self._yaw, self._steps, self._is_ready = random.Random(number), 0, number * 7, False
        self._fired: dict[int, float] = {}
        self.ages: list[float] = []
        self.feedback: list[float] = []

    def turn(self, steps: int) -> None:
        """Reads, samples the age of its newest scene as a frame would, and sends."""
        line = self.line
        self._endpoint.read()
        for happening in line.listen(now := time.monotonic())[1]:
            is_own = (
                line.scene and happening.kind == Kind.LAUNCH and happening.actor == line.scene.vitals["occupant"][0]
            )
            if is_own and happening.ticket in self._fired:
                self.feedback.append(now - self._fired.pop(happening.ticket))
        if line.stage and not self._is_ready:
            self._is_ready = True
            line.tell(Ready(line.stage.number, line.stage.package.digest, self._fingerprint))
        if line.scene:
            self.link.is_paced = True
            self.ages.append(now - line.scene.sent)  # The host is on this machine, and has the same clock.
            for _ in range(steps):
                if line.takes_step():
                    self._order(int(line.scene.arms["life"][0]), line.scene.moment.board.step, now)
            line.send(now)
        self._endpoint.flush()

    def _order(self, life: int, seen: int, now: float) -> None:
        self._steps += 1
        if self._steps % STEPS_PER_SECOND == 0:
            self._yaw = self._random.randrange(TURN)
        fires, leaps = self._steps % STEPS_PER_SECOND == 9, self._steps % (3 * STEPS_PER_SECOND) == 40
        buttons = FIRE * fires | JUMP * leaps | (STARS + 1) << CHOICE_SHIFT
        ticket = self.line.submit(
            _ORDER.pack(FULL_TILT, 0, (self._yaw + 9 * self._steps) % TURN, 0, buttons, life, seen, 0, 0, 0)
        )
        if fires:
            self._fired[ticket] = now

    def close(self) -> dict[str, Any]:
        ending = self.link.closed
        self._endpoint.close("the run is over")
        return {"ages": self.ages, "feedback": self.feedback, "ending": ending}


def _run(clients: list[Synthetic], clock: StepClock, seconds: float) -> None:
    """Half take their turn on each step, as real clients would not all be in time with each other."""
    end, owed, half = time.monotonic() + seconds, [0] * STEPS_PER_SEND, 0
    while time.monotonic() < end:
        time.sleep(max(clock.next_step - time.monotonic(), 0))
        if due := clock.due():
            owed, half = [own + due for own in owed], (half + 1) % STEPS_PER_SEND
            for client in clients[half::STEPS_PER_SEND]:
                client.turn(owed[half])
            owed[half] = 0


def main() -> None:
    parent = Parent(grace=0)
    if (job := parent.inbox.get()) is None:
        return
    (invite, fingerprint, numbers, seconds), clients, clock = job, list[Synthetic](), StepClock()
    deadline = time.monotonic() + _JOINING_SECONDS
    while time.monotonic() < deadline:
        waiting = sum(not (own.line.scene or own.link.closed) for own in clients)
        if not waiting and len(clients) == len(numbers):
            break
        clients += [Synthetic(invite, fingerprint, own) for own in numbers[len(clients) :][: _CALLS_AT_ONCE - waiting]]
        _run(clients, clock, 0.05)
    gc.freeze()
    parent.send("joined")
    while parent.inbox.empty():
        _run(clients, clock, 0.05)
    _run(clients, clock, _SETTLING_SECONDS)
    for client in clients:
        client.ages, client.feedback = [], []
    parent.send("measuring")
    _run(clients, clock, seconds)
    parent.send("measured")
    parent.send([client.close() for client in clients])


if __name__ == "__main__":
    main()
