"""Some parts with their summary, and the collision world that they make."""

import numpy as np

from compiler.parts import PIECE, SUMMARY, Part
from engine.arrays import Array, joined, starts_of
from engine.collision.bevels import PLANE_COLUMNS
from engine.collision.effects import EFFECT, SOLID
from engine.collision.world import CONVEX, World
from engine.geometry.boxtree import NODE, build_tree, grafted


class PartList:
    def __init__(self, parts: list[Part]) -> None:
        self.parts, self.summary = parts, joined([part.summary for part in parts], SUMMARY)

    def _convex_first(self, chosen: Array) -> Array:
        is_convex = self.summary["is_convex"][chosen]
        return np.append(chosen[is_convex], chosen[~is_convex])

    def world_of(self, chosen: Array) -> World:
        """A part with several shapes brings its own tree, so an edit builds only the top of the whole."""
        chosen = self._convex_first(chosen)
        parts, summary = [self.parts[index] for index in chosen.tolist()], self.summary[chosen]
        count, items = int(summary["is_convex"].sum()), summary["items"]
        convexes, pieces = np.zeros(items[:count].sum(), CONVEX), joined([part.pieces for part in parts[:count]], PIECE)
        is_piece, is_volume = (np.repeat(summary[flag][:count], items[:count]) for flag in ("is_apart", "volume"))
        sizes = np.repeat(
            np.array([len(part.planes) // (8 * PLANE_COLUMNS) for part in parts[:count]], int), items[:count]
        )
        convexes["box"] = np.repeat(summary["box"][:count], items[:count], axis=0)
        convexes["box"][is_piece], sizes[is_piece] = pieces["box"], pieces["planes"]
        convexes["first"], convexes["end"] = starts_of(sizes)[:-1], sizes.cumsum()
        convexes["effect"] = np.where(is_volume, is_volume.cumsum() - 1, SOLID)
        return World(
            convexes,
            joined([part.planes for part in parts[:count]], "<f8", PLANE_COLUMNS),
            joined([part.collision for part in parts[count:]], "<f4", 3, 3),
            joined([part.effect for part in parts[:count]], EFFECT),
            grafted(build_tree(summary["box"]), joined([part.tree for part in parts], NODE), items),
        )

    def parts_in_world(self, chosen: Array) -> Array:
        """The part that each item of `world_of(chosen)` comes from."""
        chosen = self._convex_first(chosen)
        return np.repeat(chosen, self.summary["items"][chosen])
