"""No view changes what another gives, and what users receive behaves as values do."""

import copy
import dataclasses
import gc
import os
import pickle
import subprocess
import sys
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import docx2md
from build_docx import EXAMPLE, docx, p, r, tbl, text_box
from docx2md import Limits, Profile
from generated import SHAPES, document

VIEWS = {
    "markdown": lambda d: d.markdown(front_matter=True),
    "summary": lambda d: d.summary(),
    "left out": lambda d: d.left_out(),
    "audit": lambda d: d.audit(),
    "chunks": lambda d: d.chunks(80),
    "stories": lambda d: d.observe("story"),
    "boxes": lambda d: [box.id for box in d.story().attachments],
    "header": lambda d: d.observe("block", story="header", locate=True),
    "notes": lambda d: d.observe("text", story="footnote"),
    "parts": lambda d: d.observe("part"),
    "excerpt": lambda d: b"".join(d.observe("block").render("markdown")),
}
FAULTS = st.sampled_from(
    [
        "",
        "<w:p>",
        p("<w:subDoc/>"),
        tbl(["a", "b"] * 3),
        p(text_box(p("box"))),
        p("b", '<w:pStyle w:val="B"/>'),
    ]
)


def attempt(view, opened):
    try:
        return VIEWS[view](opened)
    except docx2md.Error as error:
        return type(error), error.message


@settings(max_examples=60)
@given(
    st.builds(document, SHAPES, FAULTS, FAULTS),
    st.fixed_dictionaries(
        {
            "profile": st.sampled_from(["default", "full"]),
            "salvage": st.booleans(),
            "limits": st.sampled_from([None, Limits(grid_positions=7), Limits(total_bytes=9000)]),
        }
    ),
    st.permutations([*VIEWS, *VIEWS]),
)
def test_views_give_the_same_results_in_any_order(data, how, order):
    alone = {view: docx2md.open(data, **how) for view in VIEWS}
    expected = {view: attempt(view, opened) for view, opened in alone.items()}
    shared = docx2md.open(data, **how)
    for view in order:
        assert attempt(view, shared) == expected[view], view
    assert shared.warnings == sorted({w for each in alone.values() for w in each.warnings})
    assert shared.salvaged == any(each.salvaged for each in alone.values())


def test_a_fault_in_a_header_that_is_not_shown_does_not_mark_the_text_as_salvaged():
    opened = docx2md.open(document([("text",)], header="<w:p>"), salvage=True)
    opened.left_out()
    assert (opened.markdown(), opened.salvaged, opened.warnings) == ("w0x\n", False, [])


def test_editing_a_story_changes_no_later_view():
    opened = docx2md.open(docx(p(r("a") + text_box(p("box"))) + tbl(["cell"])))
    before, story = opened.markdown(), opened.story()
    paragraph, table = story.blocks
    assert paragraph.attachments[0] is story.attachments[0]
    paragraph.runs[0].text = table.rows[0].cells[0].blocks[0].runs[0].text = "edited"
    story.attachments[0].blocks.clear()
    story.annotations.sections.clear()
    assert (opened.markdown(), len(opened.observe("section"))) == (before, 1)


@pytest.mark.parametrize(
    "again", [copy.copy, copy.deepcopy, lambda v: pickle.loads(pickle.dumps(v))]
)
def test_profiles_and_results_copy_and_pickle(again):
    with docx2md.open(EXAMPLE, profile=Profile("full", hidden=False)) as opened:
        tables = opened.observe("table", 1)
        for value in (
            opened.profile,
            tables,
            opened.audit(),
            opened.chunks(),
            opened.story().blocks[:2],
        ):
            assert again(value) == value
        assert list(again(tables).render("csv")) == list(tables.render("csv"))


def test_a_copy_of_an_observation_can_reach_its_document_and_a_pickle_says_that_it_cannot():
    blocks = docx2md.open(docx(p("a"))).observe("block")
    assert list(copy.deepcopy(blocks).render("markdown")) == [b"a\n"]
    with pytest.raises(docx2md.Usage, match="needs the document"):
        pickle.loads(pickle.dumps(blocks)).render("markdown")


def test_equal_profiles_have_one_hash_however_they_were_made():
    assert dataclasses.replace(Profile(), hidden=True).hash == Profile(hidden=1).hash
    assert Profile(hidden=1).hash != Profile().hash


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_document_that_is_being_read_holds_up_no_thread_and_no_forked_child():
    inside, go_on = threading.Event(), threading.Event()

    class Slow(docx2md.storage.sources.BytesSource):
        def read(self, start, size):
            inside.set()
            go_on.wait()
            return super().read(start, size)

    thread = threading.Thread(target=docx2md.Document(Slow(docx(p("a")))).markdown)
    thread.start()
    try:
        inside.wait()
        assert docx2md.to_markdown(docx(p("b"))) == "b\n"
        if not (child := os.fork()):
            os._exit(not (gc.isenabled() and docx2md.to_markdown(docx(p("c"))) == "c\n"))
        assert os.waitpid(child, 0)[1] == 0
    finally:
        go_on.set()
        thread.join()


PROGRAM = """
import docx2md
from docx2md.items import Heading

def words(run: docx2md.Run, cell: docx2md.Cell, warning: docx2md.Diagnostic) -> str:
    return run.text + cell.text + warning.reason

def ask(document: docx2md.Document, selector: str) -> docx2md.Observation:
    first: Heading = document.observe("heading", 1, level=2)[0]
    print(first.level + 1, first.origin.raw_span, first.story.upper())
    print([each.text for each in document.observe(selector, story="all")])
    docx2md.Profile("full", hidden=False, tracked=selector)
    document.observe("heading")[0].lvl  # wrong
    document.observe("heading")[0].rows  # wrong
    document.observe("haeding")[0].lvl  # wrong
    document.observe("find", "a", regexp=True)  # wrong
    docx2md.Profile(hiden=True)  # wrong
    return document.observe("table")
"""


def test_a_type_checker_finds_the_slips_and_nothing_else(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    command = [sys.executable, "-m", "mypy", "--strict", "program.py"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    found = {int(line.split(":")[1]) for line in said.splitlines() if ": error:" in line}
    assert found == {n for n, line in enumerate(PROGRAM.split("\n"), 1) if "# wrong" in line}, said
