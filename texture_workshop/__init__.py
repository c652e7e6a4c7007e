"""Reserved for the Texture Workshop panel; import contracts already place it."""
