"""Runs matches: for clients, or as fast as they will go."""
