"""What a story's flat paragraphs are to a reader: sections, lists, quotations and code.

Every view takes these from here, so no two can disagree. Nothing here knows of XML or Markdown.
"""
