"""Which values differ, for which hosts. `review/comparing.py` is the way in."""
