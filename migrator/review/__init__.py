"""What a change to an inventory does to its hosts, and how two clusters differ."""
