"""The Markdown in pieces for retrieval."""
