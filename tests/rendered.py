"""Markdown as GitHub's parser, cmark-gfm, renders it; and as MkDocs and MDX do."""

import functools
import json
import os
import subprocess

import cmarkgfm
import lxml.html
import pytest
from cmarkgfm.cmark import Options
from markdown import markdown as python_markdown

import docx2md
from build_docx import ROOT, docx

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


def mkdocs_tree(markdown):
    """With the extensions that MkDocs has by itself, and those that its sites usually add."""
    extensions = [
        "toc",
        "tables",
        "fenced_code",
        "footnotes",
        "admonition",
        "attr_list",
        "def_list",
    ]
    extensions += ["md_in_html", "abbr", "meta"]
    extensions += [f"pymdownx.{name}" for name in ("arithmatex", "caret", "mark", "tilde", "keys")]
    extensions += ["pymdownx.details", "pymdownx.emoji", "pymdownx.tasklist"]
    return lxml.html.fromstring(f"<div>{python_markdown(markdown, extensions=extensions)}</div>")


@functools.cache
def _mdx(plugins):
    if not (folder := os.environ.get("DOCX2MD_TEST_MDX")):
        pytest.skip("needs DOCX2MD_TEST_MDX: a folder with tests/mdx/package.json installed")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.Popen(["node", ROOT / "tests/mdx/render.mjs", *plugins], cwd=folder, **pipes)


def mdx_tree(markdown, plugins=("remark-gfm", "remark-math")):
    print(json.dumps(markdown), file=_mdx(plugins).stdin, flush=True)
    answer = json.loads(_mdx(plugins).stdout.readline())
    assert "error" not in answer, markdown
    return lxml.html.fromstring(f"<div>{answer['html']}</div>")


RENDERERS = {"github": tree, "mkdocs": mkdocs_tree, "mdx": mdx_tree}


def characters(element, marks=frozenset()):
    """Each character that a reader sees in `element`, with its marks."""
    if element.get("class") == "footnote-ref" or "data-footnote-ref" in element.attrib:
        return []
    marks |= {MARKS[element.tag]} if element.tag in MARKS else set()
    found = [(character, marks) for character in element.text or "\n" * (element.tag == "br")]
    for child in element:
        found += characters(child, marks) if isinstance(child.tag, str) else []
        found += [(character, marks) for character in child.tail or ""]
    return found


def words(element):
    return "".join(character for character, _ in characters(element)).split()
