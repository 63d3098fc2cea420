"""What hosts and their components get from an inventory, and how two inventories differ in that."""
