"""The Texture Workshop panel."""
