"""Repairing a store: first the database's pages, then its rows."""
