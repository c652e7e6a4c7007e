"""The starter sounds. Each is a function of a seeded voice, so every take of it differs and none ever changes."""
