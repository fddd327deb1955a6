"""Structure that a document shows but does not declare. `rules.py` has the rules in order."""
