"""Readers of other programs' level formats."""
