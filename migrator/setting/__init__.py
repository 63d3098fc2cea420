"""`set` and `unset`: any value, for the hosts of a scope."""
