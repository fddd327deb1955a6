"""`embed_text`, chunks by tokens, and the `tree` selector."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import docx2md
from build_docx import EXAMPLE, docx, item, lvl, num, p, picture, r, run, style, tbl, tc

STYLES = style("H", name="heading 1") + style("caption") + style("Quote") + style("Code")
NOTE = '<w:r><w:footnoteReference w:id="{}"/></w:r>'.format
NOTES = "".join(f'<w:footnote w:id="{n}">{p(f"Note {n}.")}</w:footnote>' for n in (1, 2))
SENTENCE = "The master keeps a register of the vessels. "


def styled(content, id="H"):
    return p(content, f'<w:pStyle w:val="{id}"/>')


def opened(body, profile="readable"):
    return docx2md.open(
        docx(body, styles=STYLES, footnotes=NOTES, numbering=num(1, lvl(0) + lvl(1))),
        profile=profile,
    )


def count(text):
    return len(re.findall(r"\w{1,4}|\S", text)) + 2


def test_embed_text_is_headings_and_words_alone():
    line = (
        r("a*b <c> & ", "<w:b/>") + r("10") + r("2", '<w:vertAlign w:val="superscript"/>') + NOTE(2)
    )
    down, on = '<w:vMerge w:val="restart"/>', "<w:vMerge/>"
    table = tbl(["Quay", "Berth", "Spare"], [tc("East", down), "1", ""], [tc("", on), "2", ""])
    (chunk,) = opened(styled("Dues") + p(line) + table).chunks()
    assert chunk.embed_text.split("\n") == [
        *(
            "Dues",
            "a*b <c> & 10^2",
            "Spare",
            "Quay: East; Berth: 1",
            "Quay: East; Berth: 2",
            "Note 2.",
        )
    ]


@pytest.mark.parametrize(
    ("rows", "last"),
    [
        ((["To:", "Ann"], ["From:", "Bob"]), "From:; Bob"),
        ((["1", "2"], ["3", "4"]), "3; 4"),
        (
            ([tc("Dues", '<w:gridSpan w:val="2"/>')], ["Quay", "Fee"], ["East", "8"]),
            "Quay: East; Fee: 8",
        ),
        (
            (
                ["Quay", tc("Fee", '<w:gridSpan w:val="2"/>')],
                ["", "Day", "Night"],
                ["East", "8", "9"],
            ),
            "Quay: East; Fee, Day: 8; Fee, Night: 9",
        ),
    ],
)
def test_only_column_headings_are_put_before_values(rows, last):
    assert opened(tbl(*rows)).chunks()[0].embed_text.split("\n")[-1] == last


def test_both_sides_of_a_change_stay_apart():
    change = '<w:del w:author="A"><w:r><w:delText>30</w:delText></w:r></w:del>'
    body = p(change + f'<w:ins w:author="A">{r("45")}</w:ins>')
    assert opened(body, "full").chunks()[0].embed_text == "(deleted: 30) (inserted: 45)"
    assert (
        opened(p(r("30", "<w:strike/>") + r("45"))).chunks()[0].embed_text == "(struck out: 30) 45"
    )


def test_a_note_that_is_added_elsewhere_leaves_embed_text_as_it_was():
    rest = styled("Fines") + p(r(SENTENCE * 4) + NOTE(2))
    old, new = (
        opened(styled("Dues") + p(r(SENTENCE * 4) + n) + rest).chunks()[1] for n in ("", NOTE(1))
    )
    assert old.text != new.text and old.embed_text == new.embed_text


TABLE = tbl(["Berth", "Remark"], *([f"N{n}", "Deep water by the wall"] for n in range(9)))
LONG = tbl(["Berth", "Remark"], *([f"N{n}", "Deep water by the wall"] for n in range(40)))


@pytest.mark.parametrize("profile", ["default", "readable"])
@pytest.mark.parametrize(
    ("figure", "beside"),
    [
        (styled("Berths in use", "caption") + p() + TABLE, "N0"),
        (p("Table 2: Berths in use") + LONG, "N0"),
        (LONG + styled("Berths in use", "caption"), "N39"),
        (
            p(picture(alt="A map"))
            + styled("Figure 1 Berths in use, " + "and more " * 20, "caption"),
            "A map",
        ),
    ],
)
def test_a_caption_stays_with_its_table_or_picture(figure, beside, profile):
    chunks = opened(p(SENTENCE * 10) + figure, profile).chunks(500)
    (holder,) = (each for each in chunks if "Berths in use" in each.text)
    assert beside in holder.text


@pytest.mark.parametrize("declared", ["", "<w:trPr><w:tblHeader/></w:trPr>"])
def test_a_long_first_row_is_not_repeated(declared):
    first = f"<w:tr>{declared}{tc('Rules')}{tc(SENTENCE * 15 + 'Last.')}</w:tr>"
    chunks = opened(tbl(first, *([f"N{n}", SENTENCE] for n in range(40)))).chunks(900)
    assert sum("Last." in each.text for each in chunks) == 1 and len(chunks) < 6
    assert sum(each.embed_text.count("Last.") for each in chunks) == 1


WORDS = st.integers(1, 60)
BLOCK = st.tuples(st.sampled_from(["H", "text", "caption", "item", "table", "note"]), WORDS)


@settings(max_examples=60)
@given(
    st.lists(BLOCK, min_size=1, max_size=8),
    st.integers(8, 120),
    st.sampled_from(["default", "readable"]),
)
def test_no_chunk_is_over_its_tokens_and_every_word_is_in_one(blocks, most, profile):
    made = []

    def text(length):
        made.extend(f"w{len(made)}" for _ in range(length))
        return " ".join(made[-length:])

    make = {
        "item": lambda n: item(text(n)),
        "table": lambda n: tbl([text(1), text(2)], [text(n), text(3)], [text(1), text(n)]),
        "note": lambda n: p(r(text(n)) + NOTE(1)),
    }
    body = "".join(make[kind](n) if kind in make else styled(text(n), kind) for kind, n in blocks)
    chunks = opened(body, profile).chunks(max_tokens=most, count=count)
    assert max(count(each.embed_text) for each in chunks) <= most
    assert set(made) <= set(re.findall(r"w\d+", " ".join(each.embed_text for each in chunks)))


TOKENIZER = {
    "version": "1.0", "added_tokens": [], "normalizer": None, "post_processor": None, "decoder": None,
    "truncation": {"max_length": 4, "strategy": "LongestFirst", "stride": 0, "direction": "Right"},
    "padding": None, "pre_tokenizer": {"type": "WhitespaceSplit"},
    "model": {"type": "WordPiece", "vocab": {"?": 0}, "unk_token": "?", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100},
}  # fmt: skip


def test_a_tokenizer_file_counts_past_its_own_truncation(tmp_path):
    (tmp_path / "t.json").write_text(json.dumps(TOKENIZER))
    done = run("chunk", EXAMPLE, EXAMPLE, "--max-tokens", 30, "--tokenizer", tmp_path / "t.json")
    sizes = [len(json.loads(line)["embed_text"].split()) for line in done.stdout.splitlines()]
    assert 20 < max(sizes) <= 30


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--max-tokens", 9], "go together"),
        (["--max-tokens", 9, "--tokenizer", EXAMPLE], "no tokenizer.json"),
    ],
)
def test_a_limit_in_tokens_needs_a_tokenizer(flags, said):
    done = run("chunk", EXAMPLE, *flags)
    assert done.returncode == 2 and said in done.stderr


def test_the_tree_nests_what_a_reader_sees_as_nested():
    body = (
        styled("Dues") + item(r("Pay") + NOTE(1)) + item("now", level=1) + styled("Said", "Quote")
    )
    body += styled("a", "Code") + styled("b", "Code") + styled("Table 1 Rates", "caption")
    body += (
        tbl([tc("wide", '<w:gridSpan w:val="2"/>')], ["x", "y"])
        + p(picture(alt="Map"))
        + styled("Fines")
    )
    found = opened(body, "default").observe("tree")

    def brief(node):
        return (node.kind, node.text, *map(brief, node.children))

    def cell(text):
        return "cell", "", ("paragraph", text)

    pay = "item", "Pay", ("note", "", ("paragraph", "Note 1.")), ("list", "", ("item", "now"))
    table = "table", "", ("row", "", cell("wide")), ("row", "", cell("x"), cell("y"))
    dues = (
        ("list", "", pay),
        ("quotation", "", ("paragraph", "Said")),
        ("code", "a\nb"),
        table,
        ("figure", "Map"),
    )
    assert brief(found[0]) == ("document", "", ("section", "Dues", *dues), ("section", "Fines"))
    first = found.to_dict()["items"][0]["children"][0]
    assert (first["level"], first["block"], first["children"][3]["caption"]) == (
        1,
        "1",
        "Table 1 Rates",
    )
    assert first["children"][0]["children"][0]["path"] == "1" and "caption" not in first
