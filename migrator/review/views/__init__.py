"""What `diff` prints, in each format."""
