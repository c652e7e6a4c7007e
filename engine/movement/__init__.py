"""The movement controller that walk mode, prediction, the host and the compiler share."""
