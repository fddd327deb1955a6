"""The Open Packaging Conventions (ECMA-376 Part 2): parts, content types, relationships, XML."""
