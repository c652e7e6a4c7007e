"""Projects, and the documents that are open in them."""
