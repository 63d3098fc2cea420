"""Tune and upgrade Kubespray inventories. The public Python surface is `__version__` and `migrator.cli.main`."""

__version__ = "0.2.0"
