"""Match what a user gives to entries, and judge it by rules. Doubt becomes a question."""
