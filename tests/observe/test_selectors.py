"""Each selector's items, where they say they came from, and the questions that are declined."""

import csv
import hashlib
import io
import json
import zlib

import jsonschema
import pytest

import docx2md
import make_schema
from build_docx import (
    EXAMPLE,
    PACKAGE,
    XMLNS,
    bookmark,
    docx,
    field,
    p,
    parts,
    r,
    relationships,
    run,
    tbl,
    tc,
    text_box,
    zipped,
)
from docx2md.observe.selectors import SELECTORS

DATA = EXAMPLE.read_bytes()
ARGUMENTS = {"cell": "1:1:1", "find": "the", "clause": "2.1", "passage": "Dues"}


def observe(*arguments, data=DATA, **options):
    return docx2md.open(data).observe(*arguments, **options)


def fields(items, names):
    return [tuple(getattr(item, name) for name in names.split()) for item in items]


def printed(observation, name):
    return b"".join(observation.render(name)).decode()


def test_headings():
    assert fields(observe("heading"), "level label text basis") == [
        (1, "1", "Arrival", "outline"),
        (1, "2", "Dues", "outline"),
        (2, "2.1", "Berths", "outline"),
        (2, "2.2", "Depth", "outline"),
    ]
    assert fields(observe("heading", 2, level=2), "text") == [("Depth",)]


def test_a_block_by_the_id_that_another_item_gave():
    (match,) = observe("find", "OFFICE BEFORE", ignore_case=True)
    assert (match.text, match.start, match.end) == ("office before", 9, 22)
    (block,) = observe("block", match.block)
    assert fields(block.runs[1:2], "text marks") == [("before", ["bold"])]
    assert [run.link or run.reference for run in block.runs if run.link or run.reference] == [
        *("footnote:1", "https://example.org/tides", "#dues")
    ]
    assert fields(observe("block", 5), "kind label depth") == [("listItem", "(a)", 1)]
    assert printed(observe("block", match.block), "markdown").endswith("[^1]: On channel 12.\n")


def test_offsets_are_code_points():
    (match,) = observe("find", r"\d+", regex=True, data=docx(p(r("🙂 1") + r("2", "<w:b/>"))))
    assert (match.text, match.start, match.end) == ("12", 2, 4)


def test_a_table_is_its_grid_and_a_covered_position_gives_the_covering_cell():
    assert observe("table", 1)[0].rows == [
        ["Quay", "Crowns a night", None],
        ["East", "Summer", "12"],
        [None, "Winter", "8"],
    ]
    names = "text row column row_span column_span physical_row physical_cell"
    assert fields(observe("cell", "1:3:1"), names) == [("East", 2, 1, 2, 1, 2, 1)]
    assert fields(observe("cell", "1:1:3"), names) == [("Crowns a night", 1, 2, 1, 2, 1, 2)]


def test_a_csv_cell_never_becomes_a_formula():
    cells = ["=1+1", "+A1", "-2-3", "@SUM(1)", " =x", "-5.5", 'a,"b"']
    text = printed(observe("table", data=docx(tbl(cells))), "csv")
    assert next(csv.reader(io.StringIO(text))) == [*("'" + c for c in cells[:5]), *cells[5:]]


def test_links_say_whether_they_resolve():
    body = p(
        f'<w:hyperlink w:anchor="gone">{r("a")}</w:hyperlink><w:hyperlink r:id="x">{r("b")}</w:hyperlink>'
    )
    assert fields(
        [*observe("link"), *observe("link", data=docx(body))], "text target kind resolved"
    ) == [
        ("tide table", "https://example.org/tides", "external", True),
        ("Dues", "dues", "internal", True),
        ("a", "gone", "internal", False),
        ("b", "", "external", False),
    ]


def test_ranges_fields_and_revisions():
    body = p(r("a") + '<w:bookmarkStart w:id="1" w:name="B"/>' + r("b")) + tbl(
        [tc(p(r("c") + '<w:bookmarkEnd w:id="1"/>' + r("d")))]
    )
    assert fields(observe("bookmark", data=docx(body)), "name text block") == [("B", "b\nc", "1")]
    nested = docx(p(field("TOC", bookmark("x", field("PAGEREF x", r("3"))))))
    assert fields(observe("field", data=nested), "name code result") == [
        *(("TOC", "TOC", "3"), ("PAGEREF", "PAGEREF x", "3"))
    ]
    assert fields(observe("revision"), "kind author text") == [
        *(("deletion", "Example Editor", "thirty"), ("insertion", "Example Editor", "twelve"))
    ]


def test_stories_parts_and_resources():
    assert [item.story for item in observe("story")] == [
        *("main", "header:1:default", "footnote:1", "comment:0")
    ]
    assert fields(observe("part", "/WORD/media/basin.png"), "content_type status") == [
        ("image/png", "resource")
    ]
    assert ("photo", "word/media/basin.png") in fields(
        observe("relationship", "word/document.xml"), "id part"
    )
    resource = observe("resource", 1)
    assert resource[0].sha256 == hashlib.sha256(b"".join(resource.render("decoded"))).hexdigest()
    assert fields(resource[0].used, "story block") == [("main", "7")]


def test_metadata_is_typed_and_leaves_the_body_unparsed():
    custom = '<P><p name="Due"><i4>7</i4></p><p name="Done"><bool>true</bool></p></P>'
    members = parts("<<not XML") | {
        "_rels/.rels": relationships(
            ("m", "officeDocument", "word/document.xml"),
            ("c", f"{PACKAGE}/relationships/metadata/core-properties", "core.xml"),
            ("a", "extended-properties", "app.xml"),
            ("u", "custom-properties", "custom.xml"),
        ),
        "core.xml": "<c><title>T</title></c>",
        "app.xml": "<a><Pages>3</Pages></a>",
        "custom.xml": custom,
    }
    data = zipped(members)
    assert fields(observe("metadata", data=data), "kind conformance core app custom") == [
        ("docx", "transitional", {"title": "T"}, {"Pages": 3}, {"Due": 7, "Done": True})
    ]
    with pytest.raises(docx2md.InvalidXmlStructure):
        observe("text", data=data)


def test_member_and_cover_work_on_a_declined_package():
    data = zipped({"a": b"text"})
    assert observe("member", data=data)[0].sha256 == hashlib.sha256(b"text").hexdigest()
    assert observe("cover", data=data)[-1].end == len(data)
    assert fields(observe("cover", data=b"no ZIP"), "kind reason") == [
        ("opaque", "UnsupportedFeature")
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_origin_leads_to_the_blocks_own_bytes(encoding):
    blocks = [p("é > 語"), "<w:p w:x='/>'/>", tbl(["cell"])]
    members = parts("<!-- <w:p> -->" + "".join(blocks))
    members["word/document.xml"] = (
        members["word/document.xml"]
        .replace("UTF-8", encoding.removesuffix("-sig"))
        .encode(encoding)
    )
    data, found = zipped(members), []
    for item in observe("block", data=data, locate=True):
        part = zlib.decompress(data[slice(*item.origin.raw_span)], -15)
        found.append(part[slice(*item.origin.xml_span)].decode(encoding.replace("16", "16-le")))
    assert found == [*blocks, p("cell")]
    assert XMLNS not in "".join(found)


@pytest.mark.parametrize(
    ("arguments", "options", "error"),
    [
        (["page"], {}, docx2md.UnsupportedFeature),
        (["nonsense"], {}, docx2md.Usage),
        (["text", "1"], {}, docx2md.Usage),
        (["text"], {"level": 1}, docx2md.Usage),
        (["text"], {"story": "margin"}, docx2md.Usage),
        (["text"], {"story": "footnote:9"}, docx2md.NotFound),
        (["cover"], {"story": "main"}, docx2md.Usage),
        (["table", 0], {}, docx2md.Usage),
        (["table", 2], {}, docx2md.NotFound),
        (["cell"], {}, docx2md.Usage),
        (["cell", "1:9:1"], {}, docx2md.NotFound),
        (["find"], {}, docx2md.Usage),
        (["find", "("], {"regex": True}, docx2md.Usage),
        (["block", "999"], {}, docx2md.NotFound),
        (["member", 99], {}, docx2md.NotFound),
        (["part", "gone.xml"], {}, docx2md.NotFound),
    ],
)
def test_a_senseless_question_is_a_typed_decline(arguments, options, error):
    with pytest.raises(error):
        observe(*arguments, **options)


@pytest.mark.parametrize(
    ("selector", "name"), [("heading", "csv"), ("text", "raw"), ("member", "raw")]
)
def test_a_senseless_format_is_a_typed_decline(selector, name):
    with pytest.raises(docx2md.Usage):
        printed(observe(selector), name)


def test_the_profile_is_hashed_into_the_selector():
    def selector_id(profile, *arguments):
        return docx2md.open(DATA, profile=profile).observe("heading", *arguments).selector["id"]

    assert selector_id("default") == selector_id(docx2md.Profile(tracked="final"))
    assert len({selector_id("default"), selector_id("default", 1), selector_id("full")}) == 3
    profile = docx2md.Profile(hidden=True)
    record = {"name": "default", "options": profile.options, "version": 2}
    canonical = json.dumps(record, sort_keys=True, separators=(",", ":"))
    assert profile.hash == hashlib.sha256(canonical.encode()).hexdigest()


SCHEMA = json.loads(make_schema.TARGET.read_text(encoding="utf-8"))


def test_the_shipped_schema_is_current_and_can_refuse():
    assert make_schema.schema() == SCHEMA
    record = observe("heading").to_dict()
    record["items"][0]["level"] = "1"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(record, SCHEMA)


@pytest.mark.parametrize("selector", SELECTORS)
def test_real_output_fits_the_schema_and_every_format_prints(selector):
    data = docx(p("“Port” means the quay.")) if selector == "definition" else DATA
    observation = observe(selector, ARGUMENTS.get(selector), locate=True, data=data)
    record = json.loads(observation.to_json())
    jsonschema.validate(record, SCHEMA)
    assert record["items"] == [
        json.loads(line) for line in printed(observation, "jsonl").splitlines()
    ]
    assert record["items"]
    assert printed(observation, "text").strip()


def test_audits_and_chunks_fit_the_schema():
    document = docx2md.open(DATA)
    for result in (document.audit(), docx2md.open(b"").audit(), *document.chunks()):
        jsonschema.validate(json.loads(result.to_json()), SCHEMA)


def test_reports_and_materializations_fit_the_schema(tmp_path):
    done = run("materialize", EXAMPLE, "gone.docx", "--format=jsonl", "--report", tmp_path / "r")
    lines = [*done.stdout.splitlines(), *(tmp_path / "r").read_text().splitlines()]
    assert len(lines) >= 3
    for line in lines:
        jsonschema.validate(json.loads(line), SCHEMA)


def test_the_archives_five_records_fit_the_schema(tmp_path):
    archive = docx2md.Archive(tmp_path / "s.db")
    found = [*archive.add(EXAMPLE), *archive.entries(), *archive.search("buoy"), *archive.events()]
    records = [each.to_dict() for each in (*found, docx2md.Damage("lost"))]
    assert len({record["schema"] for record in records}) == 5
    for record in records:
        jsonschema.validate(record, SCHEMA)
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate({"schema": record["schema"]}, SCHEMA)


def test_a_blocks_markdown_keeps_its_link_to_another():
    assert "[Dues](#dues)" in printed(observe("block", 2), "markdown")


def test_an_address_too_long_to_be_a_link_is_not_repeated_in_full():
    use = f'<w:hyperlink r:id="a">{r("a")}</w:hyperlink>'
    document = docx2md.open(docx(p(use), rels=[("a", "hyperlink", "mailto:" + "a" * 9000)]))
    assert (
        len(document.observe("link")[0].target)
        == len(document.observe("block")[0].runs[0].link)
        == 201
    )


@pytest.mark.parametrize(
    "typed", ["30 days", 'owner\'s "fee"', "set-off", "café", "wait...", "berth"]
)
def test_find_matches_what_is_typed_against_what_word_made_of_it(typed):
    text = "30\xa0days, owner’s “fee”, set\u2011off, cafe\u0301, wait…, be\u200brth"
    assert len(docx2md.open(docx(p(text))).observe("find", typed)) == 1


def test_find_link_and_revision_cover_what_convert_shows():
    words = p(f'<w:ins w:id="1"><w:hyperlink w:anchor="a">{r("fee")}</w:hyperlink></w:ins>')
    notes = "".join(f'<w:footnote w:id="{n}">{words}</w:footnote>' for n in (1, 2))
    body = words + p('<w:r><w:footnoteReference w:id="1"/></w:r>' + text_box(words))
    document = docx2md.open(docx(body, footnotes=notes))
    for question in (["find", "fee"], ["link"], ["revision"]):
        assert [each.story for each in document.observe(*question)] == [
            "main",
            "footnote:1",
            "textbox:1",
        ]
        assert len(document.observe(*question, story="main")) == 1
