"""Sound banks, the mixer, and what fires cues."""
