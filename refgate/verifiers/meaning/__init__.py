"""Checks of the values against each other and against what the document says of them."""
