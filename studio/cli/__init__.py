"""The sfstudio command."""
