"""A folder of documents as tools for an agent, over the Model Context Protocol."""
