"""Everything that one picture is drawn from."""

from dataclasses import dataclass
from typing import NamedTuple

from engine.package.level import Material, Scenery
from engine.render.camera import Camera, Size
from engine.render.sketch import Sketch


class Comparison(NamedTuple):
    """Other materials, for the left of the picture."""

    materials: tuple[Material, ...]
    wipe: float | None = None
    """The share of the width that they cover. With None, each half shows the whole view."""


@dataclass(frozen=True, eq=False)
class Frame:
    camera: Camera
    size: Size
    scenery: Scenery | None = None
    sketches: tuple[Sketch, ...] = ()
    grid: float = 0.0
    """The pitch of the grid on faces and on the ground plane; 0 for none."""
    show_unseen: bool = False
    draft: bool = False
    """No multisampling and plainer filtering, for a software driver while the view moves."""
    comparison: Comparison | None = None
    work_light: float = 0.0
    """The least light that a baked surface is shown with, so that an unlit room can be edited."""
    show_texels: bool = False
    seconds: float = 0.0
    """Water moves with them."""
    contours: float = 0.0
    """The height between the lines on the terrain; 0 for none."""
    steepest: float = 0.0
    """If it is not 0, the terrain is coloured by whether it is steeper than so many degrees."""
    hurried: bool = False
    """A terrain's shadows may lag behind it, so that a stroke keeps up with the mouse."""

    @property
    def view_size(self) -> Size:
        """Of what the camera sees."""
        halved = self.comparison and self.comparison.wipe is None
        return (max(self.size[0] // 2, 1), self.size[1]) if halved else self.size
