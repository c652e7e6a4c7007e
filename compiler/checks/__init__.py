"""Validators, one to a module."""
