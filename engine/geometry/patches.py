"""Tessellates Quake 3's patches: grids of quadratic Bézier spans."""

import numpy as np

from engine.arrays import Array, triangle_normals, unit

_TOLERANCE = 0.02
"""How far a chord may stray from its curve, in world units."""
_MOST_CUTS = 16


def _weights(controls: Array) -> Array:
    """The matrix that samples along the first axis, finely enough for each span's bend."""
    rows = []
    for first in range(0, len(controls) - 2, 2):
        start, middle, end = controls[first : first + 3, :, :3]
        bulge = np.linalg.norm(start - 2 * middle + end, axis=-1).max() / 4
        cuts = int(np.clip(np.ceil(np.sqrt(bulge / _TOLERANCE)), 1, _MOST_CUTS))
        t = np.arange(0 if first == 0 else 1, cuts + 1) / cuts
        span = np.zeros((len(t), len(controls)))
        span[:, first : first + 3] = np.column_stack([(1 - t) ** 2, 2 * t * (1 - t), t**2])
        rows.append(span)
    return np.concatenate(rows)


def tessellate(controls: Array) -> tuple[Array, Array, Array, Array]:
    """Positions, normals, UVs and triangles for control points shaped (rows, columns, xyzuv)."""
    rows = np.einsum("ar,rcv->acv", _weights(controls), controls)
    grid = np.einsum("bc,acv->abv", _weights(controls.swapaxes(0, 1)), rows)
    index = np.arange(grid.shape[0] * grid.shape[1]).reshape(grid.shape[:2])
    a, b, c, d = (part.ravel() for part in (index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]))
    triangles = np.concatenate([np.column_stack([a, b, c]), np.column_stack([a, c, d])])
    positions, uvs = grid[..., :3].reshape(-1, 3), grid[..., 3:].reshape(-1, 2)
    facing = triangle_normals(positions[triangles])
    normals = np.zeros_like(positions)
    np.add.at(normals, triangles, facing[:, None])
    return positions, unit(normals), uvs, triangles[np.linalg.norm(facing, axis=1) > 1e-10]
