"""Mouse tools. They hold no Qt, and work from a camera and pointer states."""
