"""Reading YAML, JSON and INI text, and checking data against a schema."""
