"""Recordings of matches."""
