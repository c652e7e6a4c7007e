"""Edits of the terrain, its paths and its scatters."""
