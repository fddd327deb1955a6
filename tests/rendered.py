"""Markdown as GitHub's parser, cmark-gfm, renders it."""

import cmarkgfm
import lxml.html
from cmarkgfm.cmark import Options

import docx2md
from build_docx import docx

MARKS = {
    "strong": "bold",
    "em": "italic",
    "del": "strike",
    "ins": "underline",
    "sup": "superscript",
    "sub": "subscript",
    "code": "code",
}


def md(body, profile="default", **others):
    """The Markdown of a document with this body, without its last line end.

    On the way, this checks that every character of the document is accounted for.
    """
    document = docx2md.open(docx(body, **others), profile=profile)
    markdown = document.markdown()
    assert document.audit().text.unaccounted == 0
    return markdown.removesuffix("\n")


def warnings(body, **others):
    document = docx2md.open(docx(body, **others))
    document.markdown()
    return [(warning.reason, warning.detail) for warning in document.warnings]


def tree(markdown):
    html = cmarkgfm.markdown_to_html_with_extensions(
        markdown,
        options=Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES,
        extensions=["table", "strikethrough", "tasklist", "autolink"],
    )
    return lxml.html.fromstring(f"<div>{html}</div>")


def characters(element, marks=frozenset()):
    """Each character that a reader sees in `element`, with its marks."""
    if element.get("class") == "footnote-ref":
        return []
    marks |= {MARKS[element.tag]} if element.tag in MARKS else set()
    found = [(character, marks) for character in element.text or "\n" * (element.tag == "br")]
    for child in element:
        found += characters(child, marks) if isinstance(child.tag, str) else []
        found += [(character, marks) for character in child.tail or ""]
    return found


def words(element):
    return "".join(character for character, _ in characters(element)).split()
