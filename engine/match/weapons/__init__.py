"""What each weapon does once its owner's timers have allowed it."""
