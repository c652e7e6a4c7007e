"""Builds the walk graph from the solids that the controller collides with."""
