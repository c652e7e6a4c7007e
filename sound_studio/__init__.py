"""Sound Studio: edits of cues and takes, and their panel."""
