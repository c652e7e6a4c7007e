"""Sound Studio's widgets."""
