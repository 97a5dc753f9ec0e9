"""Text from pixels: two engines read each phrase, and only what they agree on counts."""
