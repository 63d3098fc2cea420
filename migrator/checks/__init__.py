"""Lint an inventory against one release."""
