"""The physical file: a total partition of its bytes into typed spans. Nothing here knows XML."""
