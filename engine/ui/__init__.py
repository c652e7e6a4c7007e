"""The viewport widget and the play controls that the editor and the client share."""
