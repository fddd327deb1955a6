"""Embedded objects (§17.3.3.19): equations, workbooks and documents inside a document."""
