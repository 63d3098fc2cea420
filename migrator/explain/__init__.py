"""`explain`: where a variable's value comes from, and what reads it."""
