"""Where bytes lie, on a disk or at a URL. Only this package tells the two apart."""
