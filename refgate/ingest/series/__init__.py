"""Which keys a document has, and what belongs to each."""
