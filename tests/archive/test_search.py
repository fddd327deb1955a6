import shutil
from pathlib import Path

import pytest
from archive.stores import sql, write_tree
from hypothesis import given, settings
from hypothesis import strategies as st

from build_docx import docx, p, r, run, tbl
from docx2md.archive import Archive
from docx2md.errors import Usage

TEXTS = [
    "Le café de Zoë à Łódź",
    "我们在北京签订了合同。",
    "東京でガラスを買いました",
    "The R&D budget (draft) is NOT final: C++ costs 5%",
    "Plan C, under § 12",
    "It’s the ﬁnal Straße",
    "कृपया हिन्दी पढ़ें",
    "far " * 50 + "naïve needle" + " away" * 50,
    "تدفع الرسوم للإدارة",
]
NOTE = '<w:r><w:footnoteReference w:id="2"/></w:r>'
CHANGE = (
    '<w:del w:id="1" w:author="A"><w:r><w:delText>slow</w:delText></w:r></w:del>'
    f'<w:ins w:id="2" w:author="A">{r("swift")}</w:ins>'
)


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("texts")
    body = "".join(map(p, TEXTS)) + tbl(["celled"]) + p(r("spl") + r("it", "<w:b/>") + NOTE)
    files = {
        "a.docx": docx(
            body + p(CHANGE), footnotes=f'<w:footnote w:id="2">{p("noted")}</w:footnote>'
        ),
        "broken.docx": docx("<w:p>"),
        "half.docx": docx(p("surviving") + p(NOTE), footnotes="<unclosed>"),
    }
    archive = Archive(folder / "store.db")
    archive.add(write_tree(folder / "in", files))
    return archive


def paths(archive, query):
    return [hit.entry.path for hit in archive.search(query)]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("CAFE zoe lodz", [0]),
        ("cafe\u0301", [0]),
        ("北京", [1]),
        ("签订了合同", [1]),
        ("京", [1, 2]),
        ("京北", []),
        ("ｶﾞﾗｽ", [2]),
        ("カラス", []),
        ("R&D (draft)", [3]),
        ("NOT final:", [3]),
        ("budget OR café", []),
        ("C++", [3, 4]),
        ("budg*", []),
        ('"budget', [3]),
        ("§", [4]),
        ("رسوم ادارة", [8]),
        ("it's final strasse", [5]),
        ("हिन्दी", [6]),
    ],
)
def test_a_query_is_text(texts, query, found):
    assert sorted(TEXTS.index(hit.snippet) for hit in texts.search(query)) == found


def test_punctuation_ranks_hits_and_hides_none(texts):
    assert [hit.snippet for hit in texts.search("C++")] == [TEXTS[3], TEXTS[4]]
    assert [hit.snippet for hit in texts.search("C,")] == [TEXTS[4], TEXTS[3]]


@pytest.mark.parametrize(
    ("query", "found"),
    [('"not final"', [3]), ('"final not"', []), ("“plan c” under", [4]), ('"plan under"', [])],
)
def test_a_phrase_is_its_words_in_order(texts, query, found):
    assert [TEXTS.index(hit.snippet) for hit in texts.search(query)] == found


def test_a_search_can_be_narrowed_and_says_which_version_is_the_latest(archive, letters):
    archive.add(write_tree(letters, {"a.docx": docx(p("Dear Ada, again"))}))
    hits = archive.search("dear", within=["letters/a.docx", "letters/sub/"])
    assert sorted((hit.entry.path, hit.entry.version, hit.is_latest) for hit in hits) == [
        ("letters/a.docx", 1, False),
        ("letters/a.docx", 2, True),
        ("letters/sub/c.docx", 1, True),
    ]
    said = run("archive", "search", archive.path, "dear", "--in", "letters/a.docx@1").stdout
    assert said.count("\n") == 1 and "v1 (superseded)" in said


@settings(max_examples=60)
@given(st.text("\"'*^:(){}+-, \0\udc80aNEAR京\u0301") | st.text())
def test_no_query_is_a_syntax_error(texts, query):
    try:
        assert all(hit.snippet for hit in texts.search(query))
    except Usage as error:
        assert "empty" in error.message


@pytest.mark.parametrize(
    ("word", "story"),
    [("noted", "footnote:2"), ("celled", "main"), ("split", "main"), ("swift", "main")],
)
def test_a_hit_leads_to_its_block(texts, word, story):
    (hit,) = texts.search(word)
    assert hit.story == story
    with texts.open(hit.entry.sha256) as document:
        blocks = {item.block: item.text for item in document.observe("text", story=story).items}
    assert word in blocks[hit.block]


def test_a_snippet_is_the_text_around_the_match(texts):
    (hit,) = texts.search("naive")
    assert hit.snippet == f"…{'far ' * 15}naïve needle{' away' * 10} aw…"


def test_a_broken_note_does_not_hide_the_body(texts):
    assert paths(texts, "surviving") == ["in/half.docx"]


@pytest.mark.parametrize(
    "harm",
    [
        Path.unlink,
        lambda index: index.write_bytes(b"garbage" * 999),
        lambda index: index.write_bytes(index.read_bytes()[:5000]),
    ],
)
def test_the_index_is_disposable(archive, harm):
    hits = archive.search("dear")
    harm(index := Path(archive.path + ".index"))
    assert archive.search("dear") == hits and len(hits) == 3
    assert b"Dear Ada" in index.read_bytes()


def test_another_store_with_the_name_of_the_index_is_left_alone(archive):
    other = Path(shutil.copy(archive.path, archive.path + ".index"))
    before = other.read_bytes()
    assert paths(archive, "Ada") == ["letters/a.docx"]
    archive.remove("letters/a.docx")
    assert other.read_bytes() == before


def test_the_index_follows_the_store(archive, letters):
    assert paths(archive, "zanzibar") == []
    archive.add(write_tree(letters, {"d.docx": docx(p("Zanzibar"))}))
    assert paths(archive, "zanzibar") == ["letters/d.docx"]
    archive.remove("letters/d.docx")
    assert b"anzibar" not in Path(archive.path + ".index").read_bytes()
    assert paths(archive, "zanzibar") == []
    assert len(archive.search("dear", max_hits=2)) == 2


def test_a_document_is_indexed_once_it_is_repaired(archive, letters):
    sql(archive, "DELETE FROM pieces")
    assert paths(archive, "Cy") == []
    archive.repair(letters)
    assert paths(archive, "Cy") == ["letters/sub/c.docx"]


def test_unseen_words_are_found_and_said_to_be_so_but_never_quoted(tmp_path):
    runs = r("pilot ") + r("white one ", '<w:color w:val="FFFFFF"/>')
    body = p(runs) + p(r("tug ") + r("vanished one", "<w:vanish/>"))
    notes = f'<w:footnote w:id="1">{p("uncited one")}</w:footnote>'
    archive = Archive(tmp_path / "s.db")
    archive.add(write_tree(tmp_path / "in", {"a.docx": docx(body, footnotes=notes)}))

    def found(query, **how):
        return [(hit.where, hit.snippet) for hit in archive.search(query, **how)]

    assert found("pilot") == [("text", "pilot")] and found("tug") == [("text", "tug")]
    assert found("pilot white") == [("concealed", "…pilot white…")]
    assert found("vanished") == [("hidden", "…vanished…")]
    assert found("unc.*", regex=True) == [("unused", "…unc.*…")]
