"""The numbers by which structure is inferred. Each was set on the documents in evidence/."""

# Widths, in characters. A Chinese, Japanese or Korean one counts as three.
SHORT_LINE = 20  # So short a line introduces nothing.
SENTENCE = 30  # An unnumbered line that is longer is a clause's own prose.
HALF_LINE = 50  # A line that is longer is text, and one that is shorter may be a bare title.
PLAIN_TITLE = 60  # The longest title in the body's type, and the shortest first sentence.
OVER_PROSE = 70  # What follows a title in a series is at least this long.
PROSE = 100  # A line this long is running text, unless something sets it off.
LONG_PROSE = 150  # This long, it is running text even in a heading's style.
CLEAR_TITLE = 160  # A longer line needs others like it to pass for a title.
LONGEST_TITLE = 240  # No longer line is a heading.
PARAGRAPH = 300  # A line this long starts the text, though it is no sentence.
HEAVIEST = 400  # No one paragraph counts for more towards the body's look.
FULL_LINE = 1200  # Times the half points of its type, this many fill a line of the page,
LONGEST_LINE = 2600  # and no line holds more.

# Indents, in twips.
NEAR = 150  # Indents that differ by no more look the same.
SPACE = 180  # One space of code.
STEP = 250  # The least indent that sets a quotation off.
TAB = 720  # What a typed tab indents by.
DEEP = 1000  # A quotation that stands further in goes on past a closing mark.

# Type, in half points.
LARGER = 3  # Type that is this much larger than the body's is set off.
DRIFT = 4  # By this much, the body's size may change within a document.
DISPLAY = 32  # A title this large may start with a small letter.

# Counts of lines.
SERIES = 3  # So many lines that are alike make a series, or show that styles are in use.
LOOK_AHEAD = 5  # The body's size near a title is that of prose within so many lines.
COMMON_LOOK = 6  # A look that so many headings have may also run over three lines.
RECURRING = 7  # Words that recur so often label paragraphs, and head no sections.
SHORT_COVER = 8  # More than this before the first prose make a cover page.
TITLE_AREA = 12  # The document's title is among so many first lines.
DIAGRAM = 4  # So many shapes with a few words each are one figure.
CONTENTS = 4  # A typed table of contents has at least so many entries,
CONTENTS_AREA = 600  # and lies within so many first lines.
SAMPLE = 400  # So many paragraphs are enough to tell the body's look.
DEEPEST = 18  # Word has nine levels. Indents alone could nest without end.

# Shares.
MOST = 0.6  # Of the body's text that has a mark, or of a style's lines that are titles.
NEARLY_ALL = 0.7  # Of a title's words that start with capitals, or of a series' lines that differ.
