"""Carry an inventory through Kubespray releases, one rule at a time."""
