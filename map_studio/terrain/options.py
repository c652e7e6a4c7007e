"""What the terrain tools are set to. It holds no Qt."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from engine.arrays import Vec
from library.documents.map import MapDocument
from map_studio.terrain import painting, sculpting
from map_studio.terrain.brushes import Spot, Tip

BrushKind = Literal[
    "raise", "lower", "smooth", "flatten", "ramp", "terrace", "noise", "erode", "hole", "paint", "scatter"
]
BRUSH_KINDS: tuple[BrushKind, ...] = get_args(BrushKind)
RADII = 0.5, 1000.0
_OPPOSITES: dict[str, sculpting.Shaping] = {"raise": "lower", "lower": "raise"}


@dataclass
class TerrainOptions:
    brush: BrushKind = "raise"
    tip: Tip = field(default_factory=Tip)
    step: float = 3.0
    cover: str = "road"
    scatter: int = 0
    path_kind: str = "road"
    points: list[Vec] = field(default_factory=list)
    """Those of the path or the skyway that is being laid."""
    contours: bool = False
    slopes: bool = False

    def resize(self, notches: float) -> None:
        self.tip = self.tip._replace(radius=round(min(max(self.tip.radius * 1.15**notches, RADII[0]), RADII[1]), 2))

    def dabbed(self, document: MapDocument, spot: Spot, level: float, inverted: bool, smooths: bool) -> MapDocument:
        """`level` is the height at which the stroke began."""
        match self.brush:
            case "hole":
                return sculpting.set_holes(document, self.tip.radius, spot, not inverted)
            case "paint":
                return painting.paint(document, None if inverted else self.cover, self.tip, spot)
            case "scatter":
                return painting.sow(document, self.scatter, self.tip, spot, not inverted)
            case "ramp":
                return sculpting.sculpt(document, "smooth", self.tip, spot)
        kind = "smooth" if smooths else _OPPOSITES.get(self.brush, self.brush) if inverted else self.brush
        return sculpting.sculpt(document, kind, self.tip, spot, level, self.step)
