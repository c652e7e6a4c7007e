"""Compiled levels, and the verified container that carries them."""
