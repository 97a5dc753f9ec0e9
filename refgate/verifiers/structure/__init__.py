"""Checks that the entries fit together, and leave nothing out."""
