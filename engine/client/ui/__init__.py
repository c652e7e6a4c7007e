"""The client's window, and what is painted over a match."""
