"""The one gateway to git."""
