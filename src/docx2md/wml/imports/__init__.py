"""Other files that Word reads in place."""
