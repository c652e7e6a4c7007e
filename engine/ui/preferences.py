"""A player's keys, mouse and field of view. Walk mode and the client read the same choice."""

import contextlib
from typing import Annotated

import msgspec

from engine.render.camera import PLAYER_FIELD_OF_VIEW
from engine.ui.graphics import user_settings

MOVING = {
    "forward": ("Forward", "W"),
    "back": ("Back", "S"),
    "left": ("Left", "A"),
    "right": ("Right", "D"),
    "jump": ("Leap and air step", "Space"),
    "chi": ("Chi", "Shift"),
    "warp": ("Shadow warp", "Q"),
}
FIGHTING = {
    "fire": ("Attack, or draw the bow", "Mouse 1"),
    "cancel": ("Let the bow down", "Mouse 2"),
    "melee": ("Melee", "V"),
    "net": ("Net", "F"),
    "reload": ("Reload", "R"),
    "use": ("Plant or defuse", "E"),
    "give-up": ("Give up this life", "K"),
}
CHOOSING = {
    **{f"weapon-{own}": (f"Weapon or purchase {own}", str(own)) for own in range(1, 6)},
    "scores": ("Scoreboard", "Tab"),
    "map": ("Tactical map", "M"),
    "shop": ("Shop", "B"),
    "note": ("Leave a note", "N"),
    "network": ("Network figures", "F3"),
    "settings": ("These settings", "F1"),
}
ACTIONS = MOVING | FIGHTING | CHOOSING
"""Each has a title and its usual key."""
_ARROWS = {"Up": "forward", "Down": "back", "Left": "left", "Right": "right"}


class Preferences(msgspec.Struct, frozen=True):
    sensitivity: Annotated[float, msgspec.Meta(ge=0.05, le=20)] = 1.0
    field_of_view: Annotated[float, msgspec.Meta(ge=40, le=120)] = PLAYER_FIELD_OF_VIEW
    inverts: bool = False
    rebound: dict[str, str] = {}

    def key_of(self, action: str) -> str:
        return self.rebound.get(action, ACTIONS[action][1])

    def actions(self) -> dict[str, str]:
        """By key. The arrows run, unless they have been given other work."""
        return _ARROWS | {self.key_of(action): action for action in ACTIONS}

    def with_key(self, action: str, key: str) -> "Preferences":
        """An action that had the key takes this one's old key."""
        swapped = {own: self.key_of(action) for own in ACTIONS if self.key_of(own) == key}
        return msgspec.structs.replace(self, rebound=self.rebound | swapped | {action: key})

    def store(self) -> None:
        settings = user_settings()
        settings.setValue("controls", msgspec.json.encode(self).decode())
        settings.sync()


def stored_preferences() -> Preferences:
    with contextlib.suppress(ValueError):
        return msgspec.json.decode(str(user_settings().value("controls", "{}")), type=Preferences)
    return Preferences()
