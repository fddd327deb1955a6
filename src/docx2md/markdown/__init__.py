"""The model as GitHub-flavoured Markdown.

Two rules outrank the rest: it parses back to the text and marks that Word shows, and the
document's text stays text.
"""
