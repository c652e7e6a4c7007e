"""Where probes go: over floors, for players, and round props."""

import numpy as np

from compiler.light.charts import Charts
from compiler.light.samples import SAMPLE
from compiler.light.scene import Surfaces
from engine.arrays import Array
from engine.package.light import AXES, CORNERS, PROBE_PHASE, probe_codes, probe_places

_CHEST = np.array([0, 1.0, 0])
_LEAST_SPACING, _TEXELS_APART = 1.5, 7


def spacing_for(texel: float) -> float:
    return max(_LEAST_SPACING, _TEXELS_APART * texel)


def probe_samples(
    surfaces: Surfaces, charts: Charts, samples: Array, origin: Array, spacing: float
) -> tuple[Array, Array]:
    """The probes' codes, and six samples for each."""
    some = samples[::7]  # Those with coarser texels are far from players.
    is_floor = (some["normal"][:, 1] > 0.6) & (some["texel"] < 1.5 * some["texel"].min(initial=np.inf))
    floors = some["position"][is_floor] + origin + _CHEST
    points = np.concatenate([floors, surfaces.corners[charts.of < 0].reshape(-1, 3)])
    cells = np.unique(probe_codes(np.floor(points / spacing - PROBE_PHASE)))
    codes = np.unique(cells[:, None] + probe_codes(CORNERS) - probe_codes(CORNERS[:1]))
    rows = np.zeros((len(codes), len(AXES)), SAMPLE)
    rows["position"], rows["normal"], rows["phase"] = (probe_places(codes, spacing) - origin)[:, None], AXES, 5
    return codes, rows.ravel()
