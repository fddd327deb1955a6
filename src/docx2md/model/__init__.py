"""What a document says, as plain data: no XML below it and no Markdown in it."""
