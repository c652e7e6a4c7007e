"""The Map Studio panel."""
