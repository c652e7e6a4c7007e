"""What a new project starts with, all made through the public edits."""
