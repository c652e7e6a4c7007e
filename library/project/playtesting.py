"""How a panel reaches the playtest. The shell supplies it."""

from typing import Protocol


class Playtester(Protocol):
    @property
    def is_running(self) -> bool: ...

    def start(self) -> None:
        """Plays the open map as it is now, ending any playtest before it."""

    def play(self) -> None:
        """The same, unless the map's playtest is running: then that takes the map as it is now."""

    def stop(self) -> None: ...
