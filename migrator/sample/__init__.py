"""Bring the comments that were copied from Kubespray's sample inventory up to date."""
