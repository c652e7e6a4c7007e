"""One player's orders, between the network and the step. Nobody runs more of them than steps have passed."""

import struct
from collections import deque

from engine.match.tables import ORDER
from engine.movement.profile import STEPS_PER_SECOND
from engine.net.messages import MOST_WAITING, Inputs, ticket_of
from engine.net.scenes import ORDERS

PATIENCE = STEPS_PER_SECOND // 2
"""How many steps orders may lag, and be caught up later. Past this, the player moves on without them."""
_SLACK = 8
_FORGIVEN_EVERY = 16
_FIELDS = struct.Struct(f"<{ORDER.itemsize // 4}i")
_TICKET = struct.Struct("<i")


class OrderQueue:
    def __init__(self) -> None:
        self.epoch = self.handoffs = 0
        self._received = self._owed = self._steps = 0
        self._waiting: deque[bytes] = deque()
        self._latest = bytes(ORDER.itemsize)

    def __len__(self) -> int:
        return len(self._waiting)

    @property
    def acknowledged(self) -> int:
        return self._received - len(self._waiting)

    def offer(self, inputs: Inputs) -> None:
        """Takes those that come next. Repeats are ignored, and so is a run after a gap or of another epoch."""
        known = self._received + 1 - inputs.first
        if inputs.epoch != self.epoch or not 0 <= known < inputs.count:
            return
        data, size = ORDERS.unpack(inputs.orders, inputs.count).tobytes(), ORDER.itemsize
        if not self._received and self._owed > inputs.count + _SLACK:
            self._owed = inputs.count + _SLACK
        for index in range(known, min(inputs.count, known + MOST_WAITING - len(self._waiting))):
            self._received += 1
            ticket = _TICKET.pack(ticket_of(self.epoch, self._received))
            self._waiting.append(data[index * size : (index + 1) * size - _TICKET.size] + ticket)

    def take(self) -> list[bytes]:
        """Those to run in this step. After a hitch, a new epoch begins, and until it is used the hands are still."""
        self._owed, self._steps = self._owed + 1, self._steps + 1
        if self._waiting:
            orders = [self._waiting.popleft() for _ in range(min(self._owed, len(self._waiting)))]
            self._owed, self._latest = self._owed - len(orders), orders[-1]
            # Steps that a client lost to a stall are never made up, and must not bring the next handoff nearer.
            self._owed -= self._owed > _SLACK and self._steps % _FORGIVEN_EVERY < 2
            return orders
        if self._owed <= PATIENCE:
            return []
        if self._received:
            self.epoch, self._received, self.handoffs = self.epoch + 1, 0, self.handoffs + 1
        self._owed = PATIENCE
        _, _, yaw, pitch, _, life, *_ = _FIELDS.unpack(self._latest)
        return [_FIELDS.pack(0, 0, yaw, pitch, 0, life, 0, 0, 0, 0)]
