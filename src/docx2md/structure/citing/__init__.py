"""Citations. A path is printed only once it has been parsed and found to name its own clause."""
