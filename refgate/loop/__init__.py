"""One document's run: its steps, budgets and stop rules, and the gate."""
