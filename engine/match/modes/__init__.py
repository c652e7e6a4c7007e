"""How each mode is won."""
