"""How another panel borrows the 3D view, with its camera and the ways of moving it. The shell passes it on."""

from typing import Protocol

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from engine.render.camera import Camera, Size
from engine.render.frame import Frame

Pixel = tuple[float, float]


class Guest(Protocol):
    """It draws the view, and has the left button."""

    def frame(self, camera: Camera, size: Size) -> Frame: ...

    def paint(self, painter: QPainter, area: QRect) -> None: ...

    def press(self, camera: Camera, size: Size, pixel: Pixel) -> None: ...

    def drag(self, size: Size, pixel: Pixel) -> None: ...

    def hint(self, camera: Camera, size: Size, pixel: Pixel) -> str: ...


class Stage(Protocol):
    def lend(self, guest: Guest | None) -> None: ...

    def look_from(self, camera: Camera) -> None: ...

    def invalidate(self) -> None: ...

    def tell(self, message: str) -> None:
        """In the status line."""
