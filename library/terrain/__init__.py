"""The ground that a terrain and its paths make, and what grows on it."""
