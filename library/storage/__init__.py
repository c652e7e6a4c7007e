"""The one layer through which files are written."""
