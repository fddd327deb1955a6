"""Whether a name or a value says anything that the pages do not."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import pairwise

_WORD = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af]")
_FORMAT = re.compile(r"(.)\1+|[dmyhs]{4,}")  # A date's picture, in any language.
_GROUPED = re.compile(r"(?<![\d.])\d{1,3}(?:[ ,.\u00a0-]\d{3})+(?!\d)")
_SHORTEST, _STEM, _LONGEST_COUNT = 3, 5, 3

# Programs name things with these: styles, shapes, parts, fields and their switches, and prompts.
_COMMON = """
abstract accent acronym address admonition advance alert alphabetic alt anchor and annex
annotation any app appendix arabic archive area arrow article author authorities auto autonum
autonumlgl autonumout back background balloon banner base basic below between bib bibliography bin
black blank block blocks blue bmp body bold book bookmark border bottom box brace bracket building
bullet bulleted bullets button callout callouts canvas caps caption cardtext cell center centered
centre change chapter char character characters charformat chart check checkbox choose citation
cite classic clause click closing code color colorful colors colour column columns combo comment
comments compact connector contemporary content contents continuation continue control controls
converted core cover curved custom dark data date default definition diagram diamond directory doc
docs document dollartext down drawing drop dropdown editable effects elbow elegant element email
embeddings emf emphasis end endnote endnotes enter entry envelope equation equations even example
extended extract false field figure figures file first flow flowchart followed font fonts footer
footers footnote footnotes form formcheckbox formdropdown formtext frame freeform from gallery
general gif gotobutton graphic gray green grey grid group hanging hashtag head header headers
heading headings here hex hidden highlight horizontal html hyperlink icon illustration image img
import indent index information inline input intense internet intro introduction isosceles italic
item items jpeg jpg key keyboard keywords label landscape large last layout left legend level
light line link linked list listing listnum lists little location logo lower macro macrobutton
mail main map margin margins mark marker math media medium mention mergeformat mergeformatinet
message middle name next nomacro none normal not note noteref notes num number numbered numbering
numbers numpages object odd office ole ordinal ordtext other outline oval override package page
pageref pages para paragraph part parts photo pic picture placeholder plain plus png power pre
preformatted process professional properties props quick quotation quotations quote rect rectangle
red ref reference references rels repeating return revision rich rid right roman root rounded row
rule run salutation sample schedule section sectionpages select self seq settings shading shape
shapes sidebar signature simple single small smart source space spacing standard start straight
strong style styleref styles sub subheading subject subsection subtitle subtle summary svg symbol
tab table tables tag tap target tbl term terminator text textbox the theme tif tiff time tip title
toa toc top triangle true type typewriter underline unique unnumbered unresolved upper user
variable verbatim vertical visited warning water watermark web white with wmf word wordart xml zip
above abs average bibliographies cap count dash int legal max min mod product round sum watermarks
webp başlık címsor kop nadpis nagłówek otsikko overskrift rubrik titolo titre título überschrift
заголовок 見出し 标题 標題 제목
"""
_COMMON_WORDS = frozenset(_COMMON.split())


def _words(text: str) -> Iterable[str]:
    return map(str.casefold, _WORD.findall(_HUMP.sub(" ", text)))


def _marks(text: str) -> set[str | tuple[str, str]]:
    """What a text is known by: its unusual words, and its pairs of words."""
    words = [each for each in _words(text) if each[1:] and not each.isdigit()]
    return {*pairwise(words), *(each for each in words if each not in _COMMON_WORDS)}


class Vocabulary:
    def __init__(self, shown: Iterable[str], concealed: Iterable[str]) -> None:
        whole = " ".join(shown)
        self._text = " ".join(whole.casefold().split())
        self._known = {*_words(whole), *_WORD.findall(self._text)}
        self._sorted = sorted(self._known)
        self._secrets = {each for text in concealed for each in _marks(text)}
        self._secrets -= _marks(whole) if self._secrets else set()

    def repeats(self, text: str) -> bool:
        """Whether it has concealed words. `Mark White` is made of two that programs give."""
        return bool(self._secrets) and not self._secrets.isdisjoint(_marks(text))

    def lacks(self, text: str) -> bool:
        """Whether it has a word that is neither on the pages nor one that programs give."""
        has_numbers = all(map(self.has_phrase, _GROUPED.findall(text)))
        return not (has_numbers and all(map(self._has, _words(text)))) or self.repeats(text)

    def has_phrase(self, text: str) -> bool:
        return " ".join(text.casefold().split()) in self._text

    def _has(self, word: str) -> bool:
        if word in self._known or word in _COMMON_WORDS:
            return True
        if _UNSPACED.search(word):
            return word in self._text
        stem = word.rstrip("0123456789")
        if len(word) - len(stem) > _LONGEST_COUNT:  # A telephone number, or that of a case.
            return False
        if len(stem) < _SHORTEST or stem in self._known or stem in _COMMON_WORDS:
            return True
        at = bisect_left(self._sorted, stem)
        is_shortened = "".join(self._sorted[at : at + 1]).startswith(stem) and len(stem) >= _STEM
        return is_shortened or bool(_FORMAT.fullmatch(stem))
