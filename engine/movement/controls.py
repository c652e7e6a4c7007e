"""What the player's hands are doing, sampled once a step."""

import threading

from engine.arrays import Array
from engine.movement.state import CHI, JUMP, WARP, make_command

DEGREES_PER_PIXEL = 0.12
_BUTTONS = {"jump": JUMP, "chi": CHI, "warp": WARP}


class Controls:
    """One thread may press and turn while another takes commands."""

    def __init__(self) -> None:
        self.yaw, self.pitch = 0.0, 0.0
        self._held: set[str] = set()
        self._tapped: set[str] = set()
        self._sent: set[str] = set()
        self._lock = threading.Lock()

    def press(self, name: str) -> None:
        with self._lock:
            self._held.add(name)
            self._tapped.add(name)

    def release(self, *names: str) -> None:
        """With no names, releases everything."""
        with self._lock:
            self._held -= set(names or self._held)

    def look(self, right: float, down: float) -> None:
        """Mouse travel in pixels. There is no smoothing, and no factor for time."""
        with self._lock:
            self.yaw = (self.yaw - right * DEGREES_PER_PIXEL) % 360
            self.pitch = min(max(self.pitch - down * DEGREES_PER_PIXEL, -89.9), 89.9)

    def face(self, yaw: float, pitch: float = 0.0) -> None:
        with self._lock:
            self.yaw, self.pitch = yaw, pitch

    def command(self) -> Array:
        """A tap shorter than a step still counts, and so does a release and a fresh press between two steps."""
        with self._lock:
            again = self._tapped & self._sent & _BUTTONS.keys()
            self._sent, self._tapped = (self._held | self._tapped) - again, again
            down = self._sent
            buttons = sum(bit for name, bit in _BUTTONS.items() if name in down)
            return make_command(
                ("forward" in down) - ("back" in down),
                ("right" in down) - ("left" in down),
                self.yaw,
                self.pitch,
                buttons,
            )
