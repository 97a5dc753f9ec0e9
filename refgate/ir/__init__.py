"""The data that every stage shares. It imports nothing of ours, and no PDF library."""
