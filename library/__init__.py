"""Documents, projects and the files that hold them."""
