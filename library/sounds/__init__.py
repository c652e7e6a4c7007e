"""Sound files, the work done on them, and the starter sounds."""
