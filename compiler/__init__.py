"""Pure, cached stages from a document to a playable level."""
