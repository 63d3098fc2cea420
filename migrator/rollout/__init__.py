"""How a change reaches a running cluster: the commands to paste, and what they do."""
