"""Widgets and conventions that the panels share."""
