"""Baked light: charts, samples, rays and filters."""
