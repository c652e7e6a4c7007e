"""Measurements beside their targets. Run `python -m benchmarks` on an idle machine."""
