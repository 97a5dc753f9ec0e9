"""The store and all that writes to it: batches, decisions and the published files."""
