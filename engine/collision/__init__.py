"""Sweeps of the upright round hull through convex solids and triangles."""
