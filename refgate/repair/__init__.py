"""Proposals for flagged regions, and the clients of the models that make them."""
