"""Map Studio: edits, mouse tools and their panel."""
