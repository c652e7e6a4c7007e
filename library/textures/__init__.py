"""Images, the work done on them, and the built-in materials."""
