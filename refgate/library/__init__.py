"""Storage: the SQLite store, batch runs and the published files."""
