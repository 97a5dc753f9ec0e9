"""Checks of the entries against the page itself."""
