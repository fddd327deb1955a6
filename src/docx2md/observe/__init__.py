"""Typed answers about a document, each naming where it came from."""
