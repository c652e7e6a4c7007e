"""What the player's hands are doing, sampled once a step."""

import threading

from engine.arrays import Array
from engine.match.tables import CANCEL, CAST, CHOICE_SHIFT, FIRE, GIVE_UP, RELEASE, RELOAD, SWING, USE
from engine.movement.state import CHI, JUMP, WARP, make_command

DEGREES_PER_PIXEL = 0.12
_BUTTONS = {"jump": JUMP, "chi": CHI, "warp": WARP} | {
    "fire": FIRE,
    "cancel": CANCEL,
    "melee": SWING,
    "net": CAST,
    "reload": RELOAD,
    "use": USE,
    "give-up": GIVE_UP,
}


class Controls:
    """One thread may press and turn while another takes commands."""

    def __init__(self) -> None:
        self.yaw, self.pitch, self.degrees_per_pixel = 0.0, 0.0, DEGREES_PER_PIXEL
        self._held: set[str] = set()
        self._tapped: set[str] = set()
        self._sent: set[str] = set()
        self._choice, self._parting = 0, 0
        self._lock = threading.Lock()

    def press(self, name: str) -> None:
        with self._lock:
            self._held.add(name)
            self._tapped.add(name)

    def release(self, *names: str) -> None:
        """Letting go of Fire looses an arrow. With no names, everything is dropped, and a draw is let down."""
        with self._lock:
            if "fire" in self._held and "fire" in (names or self._held):
                self._parting = RELEASE if names else CANCEL
            self._held -= set(names or self._held)

    def choose(self, weapon: int) -> None:
        with self._lock:
            self._choice = weapon + 1

    def look(self, right: float, down: float) -> None:
        """Mouse travel in pixels. There is no smoothing, and no factor for time."""
        with self._lock:
            self.yaw = (self.yaw - right * self.degrees_per_pixel) % 360
            self.pitch = min(max(self.pitch - down * self.degrees_per_pixel, -89.9), 89.9)

    def face(self, yaw: float, pitch: float = 0.0) -> None:
        with self._lock:
            self.yaw, self.pitch = yaw, pitch

    def command(self) -> Array:
        """A tap shorter than a step still counts, and so does a release and a fresh press between two steps."""
        with self._lock:
            again = self._tapped & self._sent & _BUTTONS.keys()
            self._sent, self._tapped = (self._held | self._tapped) - again, again
            down = self._sent
            buttons = sum(bit for name, bit in _BUTTONS.items() if name in down) | self._choice << CHOICE_SHIFT
            if "fire" not in down:
                buttons, self._parting = buttons | self._parting, 0
            self._choice = 0
            tilts = ("forward" in down) - ("back" in down), ("right" in down) - ("left" in down)
            return make_command(*tilts, self.yaw, self.pitch, buttons)
