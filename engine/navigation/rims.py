"""Rims: the stretches of the floor's edge that join no other cell. Flights take off from them, and aim for them."""

import numpy as np

from engine.arrays import Array, unit

RIM = np.dtype([("cell", "<i4"), ("kind", "<i4"), ("start", "<f4", 3), ("end", "<f4", 3)])
WALL, FALL, UNEVEN, DEADLY, VOID = range(5)
"""What lies just past one. UNEVEN is a kerb, a steep slope, or a volume that does not kill."""


def middles_of(rims: Array) -> Array:
    return np.asarray((rims["start"].astype(float) + rims["end"]) / 2)


def outwards_of(rims: Array) -> Array:
    spans = rims["end"].astype(float) - rims["start"]
    return unit(spans[:, ::-1] * (-1, 0, 1))


def nearest_on(rims: Array, points: Array, margin: float = 0.05) -> Array:
    """The place on each rim that is nearest to its point, seen from above, and `margin` from its ends."""
    spans = rims["end"].astype(float) - rims["start"]
    lengths = np.linalg.norm(spans[:, ::2], axis=1).clip(1e-6)
    reached = ((points - rims["start"]) * spans)[:, ::2].sum(axis=1) / lengths
    least = np.minimum(margin, lengths / 2)
    return np.asarray(rims["start"] + spans * (reached.clip(least, lengths - least) / lengths)[:, None])
