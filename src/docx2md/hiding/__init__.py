"""Where a file can hold what its reader does not see. `table.py` has a row for each place."""
