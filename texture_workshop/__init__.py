"""Texture Workshop: edits of how roles look, and their panel."""
