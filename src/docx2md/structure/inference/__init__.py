"""Structure that a document shows but does not declare. `signals.py` applies each signal in turn.

Blocks are never changed: a paragraph that is read otherwise is replaced by a copy with the same id.
"""
