"""Immutable map documents, their history and their text form."""
