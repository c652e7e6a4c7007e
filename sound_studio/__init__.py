"""Reserved for the Sound Studio panel; import contracts already place it."""
