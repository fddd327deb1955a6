"""What is in the file and not marked as hidden, yet cannot be seen on the page.

While a story is read, `looks`, `covers`, `places` and `masks` add `Suspect`s to its draft. When it
has ended, and so the page's size and the drawings around are known, `withholding` settles them.

Nothing is laid out. To withhold words that a reader can see is as bad as to leak the others, so
every rule here lets text through wherever the file leaves a doubt.
"""
