"""A copy that is safe to release, and the proof of that."""
