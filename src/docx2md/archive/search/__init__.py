"""Finding paragraphs in a store."""
