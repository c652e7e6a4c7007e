"""Everything that one picture is drawn from."""

from dataclasses import dataclass

from engine.package.level import Scenery
from engine.render.camera import Camera, Size
from engine.render.sketch import Sketch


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
