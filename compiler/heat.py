"""Lays what happened in matches over the floor as it is now."""

import numpy as np
from scipy import ndimage

from compiler.questions import Heat, Heatmap
from engine.arrays import Array, fan_triangles, triangle_normals
from engine.match.outcomes import GRAIN, cubes_in
from engine.navigation.graph import Floors, corner_starts_of
from engine.render.reach import halved
from engine.render.sketch import SKETCH_VERTEX, Colour, Sketch, coloured

_COLD_TO_HOT = np.array(
    [(40, 70, 220, 0), (40, 170, 235, 150), (110, 225, 80, 190), (255, 215, 40, 215), (245, 45, 35, 235)]
)
_UNUSED: Colour = (225, 90, 255, 150)
_FINEST, _MOST_SIDE, _MOST_LAYERS = 0.6, 220, 96
_BLUR = {"travel": 1.2, "unused": 1.0}
_EVENT_BLUR = 2.5
_LIFT = np.array([0, 0.04, 0])


class _Density:
    """Counts on a grid, blurred. Its layers are thin enough that one storey does not warm the next."""

    def __init__(self, cubes: Array, box: Array, blur: float) -> None:
        extent = np.ptp(box, axis=0)
        self.cell = max(_FINEST, extent[::2].max() / _MOST_SIDE)
        self._sides = np.array([self.cell, max(self.cell, extent[1] / _MOST_LAYERS), self.cell])
        self._low, counts = box[0] - self._sides, np.zeros(np.ceil(extent / self._sides).astype(int) + 3, np.float32)
        places = np.rint((cubes[:, :3] * GRAIN - self._low) / self._sides).astype(int)
        is_inside = ((places >= 0) & (places < counts.shape)).all(axis=1)
        np.add.at(counts, tuple(places[is_inside].T), cubes[is_inside, 3])
        self._grid = ndimage.gaussian_filter(counts, (blur, 1.0, blur), truncate=2.0, mode="constant")

    def at(self, places: Array) -> Array:
        samples = ((places.reshape(-1, 3) - self._low) / self._sides).T
        return np.asarray(ndimage.map_coordinates(self._grid, samples, order=1).reshape(places.shape[:-1]))


def _warmed(triangles: Array, density: Array) -> Sketch:
    is_warm = density.max(axis=1) > 0
    hottest = np.quantile(density[density > 0], 0.99) if is_warm.any() else 1.0
    heat = np.sqrt(density[is_warm].ravel() / hottest) * (len(_COLD_TO_HOT) - 1)
    vertices = np.zeros(len(heat), SKETCH_VERTEX)
    vertices["position"] = triangles[is_warm].reshape(-1, 3) + _LIFT
    for channel, stops in enumerate(_COLD_TO_HOT.T):
        vertices["colour"][:, channel] = np.interp(heat, np.arange(len(stops)), stops)
    return Sketch(vertices, lines=False, culled=True)


def heatmap_of(floors: Floors, walked_to: Array, heat: Heat, fingerprint: str) -> Heatmap:
    """`walked_to` is a mask of cells. Only those can be unused."""
    if not len(floors.cells):
        return Heatmap(fingerprint=fingerprint)
    corners, cell_of = fan_triangles(corner_starts_of(floors))
    travel, triangles = cubes_in(heat.travel), floors.corners[corners]
    used = np.concatenate([triangles[walked_to[cell_of]].reshape(-1, 3), travel[:, :3] * GRAIN, triangles[:1, 0]])
    box = np.array([used.min(axis=0) - 4, used.max(axis=0) + 4])
    is_near = ((triangles.max(axis=1) >= box[0]) & (triangles.min(axis=1) <= box[1])).all(axis=1)
    visits = _Density(travel, box, _BLUR["unused"])
    triangles, cell_of = halved(triangles[is_near], cell_of[is_near], 2 * visits.cell)
    areas = triangle_normals(triangles)[:, 1] * walked_to[cell_of]
    is_unused = (visits.at(triangles.mean(axis=1)) == 0) & walked_to[cell_of]
    unused = float(areas[is_unused].sum() / max(areas.sum(), 1e-9))
    if heat.shown == "unused":
        sketch = Sketch(coloured(triangles[is_unused] + _LIFT, _UNUSED), lines=False, culled=True)
        return Heatmap((sketch,), (("Nobody came here", _UNUSED),), None, fingerprint, unused)
    if not heat.shown:
        return Heatmap(fingerprint=fingerprint, unused=unused)
    density = _Density(cubes_in(heat.cubes), box, _BLUR.get(heat.shown, _EVENT_BLUR)).at(triangles)
    names = (f"Most {heat.shown}".replace("Most stuck", "Most often stuck"), "", "", "Least")
    legend = tuple(
        (name, (red, green, blue, 255)) for name, (red, green, blue, _) in zip(names, _COLD_TO_HOT[::-1].tolist())
    )
    none = ((f"No {heat.shown}".replace("No stuck", "Nobody was stuck"), (0, 0, 0, 0)),)
    stale = (("From before an edit", (0, 0, 0, 0)),) * (fingerprint != heat.fingerprint)
    return Heatmap((_warmed(triangles, density),), (legend if heat.cubes else none) + stale, None, fingerprint, unused)
