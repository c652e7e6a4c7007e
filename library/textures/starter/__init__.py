"""The built-in materials. Each is a function of a seeded tile, so it is the same at any resolution."""
