"""Tools behind an endpoint that the user has configured."""
