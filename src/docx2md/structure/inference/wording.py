"""Whether a line reads as a title or as a sentence, from its length and punctuation alone."""

import re

from docx2md.structure import thresholds as t
from docx2md.structure.lines import Line, width

_OPENS_QUOTE = re.compile(r"""[.…\s]*[“"‘'«„「『]""")
_CLOSES_QUOTE = re.compile(r"""[”"’'»“」』][\W\d]{0,12}(?:[(\[].{0,80}[)\]]\.?)?$""")
_INTRODUCES = re.compile(r"(?:[:：]\s*[-–—]?|[—–])$")
_ENDS_CLAUSE = re.compile(r"""(?:[;,，；、…—–-]|[;,] \w{1,3}|\.\.)[”"’')\]]*$""")
_ENDS_SENTENCE = re.compile(r"""[.。!！:：][”"’')\]]*$""")
_TWO_SENTENCES = re.compile(r"[a-z]{4}[.!] +[A-Z]|。.")
_WORD = re.compile(r"[^\W\d_]{3}|[\u2e80-\ud7af]{2}|§")
_LETTERS = re.compile(r"[^\W\d_]+| +")
_NO_TITLE = re.compile(
    r"""_{4} | \.{5} | …{2} | [☐☒]             # a blank to fill in
    | \S@\S | :// | www\. | [=<>{}]            # an address or a formula
    | \t\s*+\S[^\t]*+\t | \S[ ]{6}.*\S[ ]{6}   # columns
    """,
    re.VERBOSE,
)
_NOT_HEADINGS = ("caption", "subtitle", "footer", "date", "signature", "toc heading")
"""Word's own styles for short lines of other kinds."""


def opens_quote(text: str) -> bool:
    return bool(_OPENS_QUOTE.match(text))


def closes_quote(text: str) -> bool:
    """A note's number or a citation may follow the mark."""
    return bool(_CLOSES_QUOTE.search(text[-100:]))


def introduces(text: str) -> bool:
    return bool(_INTRODUCES.search(text[-4:]))


def ends_sentence(text: str) -> bool:
    return bool(_ENDS_SENTENCE.search(text[-8:]))


def ends_clause(text: str) -> bool:
    return bool(_ENDS_CLAUSE.search(text[-8:]))


def is_aside(text: str) -> bool:
    return text.startswith("(") and text.find(")") == len(text.rstrip(".")) - 1


def is_titled(text: str) -> bool:
    """Whether it has very few words, or its longer words start with capitals."""
    if text.rstrip(" :").count(" ") < 3 or text.lower() == text.upper():  # Or it has no capitals.
        return width(text) < t.HALF_LINE
    words = [word for word in text.split() if len(word) > 3]
    return sum(word[0].isupper() for word in words) > t.NEARLY_ALL * len(words)


def may_be_title(line: Line) -> bool:
    """Whether nothing in the line itself rules it out."""
    text, label = line.words or line.text, line.label
    if not 0 < len(text) <= t.LONGEST_TITLE or line.role.is_entry or _is_bullet(line):
        return False
    paragraph = line.paragraph
    if line.role.kind in ("quotation", "code") or paragraph.layout.alignment == "right":
        return False
    if ends_clause(text) or opens_quote(line.text) or width(text) > t.LONGEST_TITLE:
        return False
    if introduces(text):
        if not (is_titled(text) or (width(text) < t.HALF_LINE and line.look.underline)):
            return False
    elif ends_sentence(text) and width(text) >= t.PROSE and not (label and label.is_named):
        return False
    if is_aside(line.text):
        return False
    if text[0].islower() and not line.look.capitals and line.look.half_points < t.DISPLAY:
        return False
    if (paragraph.style.name or "").lower() in _NOT_HEADINGS or _NO_TITLE.search(text):
        return False
    is_mostly_letters = 2 * len(_LETTERS.sub("", text)) < len(text)
    return bool(_WORD.search(line.text) and (label or is_mostly_letters))


def _is_bullet(line: Line) -> bool:
    """In Japanese and Korean, a black square or diamond marks a heading."""
    label = line.label
    return bool(label and label.is_bullet and (label.item or label.text not in "■◆"))


def is_clearly_title(line: Line) -> bool:
    """Whether a line that may be a title reads as one, with no help from its like."""
    text = line.words or line.text
    if _TWO_SENTENCES.search(text):
        return False
    if ends_sentence(text):
        return width(text) < t.PROSE and is_titled(text)
    return width(text) < t.CLEAR_TITLE


def is_plain_title(line: Line) -> bool:
    """Whether it would pass for a title even in the body's own type."""
    text = line.words or line.text
    if introduces(text) or not is_clearly_title(line):
        return False
    is_named = line.label and line.label.is_named
    longest = t.LONG_PROSE if is_named else t.PROSE if is_titled(text) else t.PLAIN_TITLE
    return width(text) < longest
