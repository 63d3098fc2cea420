"""Add our kubelet and controller variables so that they take effect."""
