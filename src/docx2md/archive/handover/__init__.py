"""A store's content in the formats that other archives take."""
