"""What a volume does to a player who touches it."""

import numpy as np

SOLID = -1
"""In place of an effect's index: the shape blocks."""
KILL, LAUNCH, TELEPORT, RING = range(4)

EFFECT = np.dtype(
    [
        ("kind", "<i8"),
        ("target", "<f8", 3),  # Where the feet land, or the centre of the next ring.
        ("back", "<f8", 3),  # The centre of the previous ring. At an end of a chain, the ring's own.
        ("centre", "<f8", 3),
        ("seconds", "<f8"),  # A pad's flight time.
        ("speed", "<f8"),  # A ring's.
        ("yaw", "<f8"),  # A teleporter's exit, in degrees.
    ]
)
