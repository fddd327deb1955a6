"""Keep Word files byte for byte, and read them as Markdown and typed observations."""
