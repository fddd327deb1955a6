"""A picture's bytes as Word shows them, without what records a place, a person or a device."""
