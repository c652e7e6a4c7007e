"""Vectors, convex polygons, brushes, patches and box trees over plain arrays."""
