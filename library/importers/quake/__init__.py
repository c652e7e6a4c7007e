"""Quake-family `.map` files."""
