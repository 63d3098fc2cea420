"""Compare what an inventory sets with what its cluster runs. It only reads."""
