"""The shell: main window, command line, playtest launcher and starter content."""
