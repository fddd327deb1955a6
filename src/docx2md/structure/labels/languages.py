"""The words that number and cite, one block for each language. All are in lower case.

A row of `words` starts with a kind, in English, and goes on with its spellings. Citing one of them
finds any other, so `art. 5` finds `Artikel 5`.
"""

import re
from typing import NamedTuple


class Language(NamedTuple):
    words: tuple[str, ...]
    of: str = ""
    """What joins a clause to the wider thing that it is part of."""
    to: str = ""
    """What joins the ends of a range."""
    numbers: tuple[str, ...] = ()
    """Each row counts from one. A number with several spellings has a / between them."""
    idle: str = ""
    """Words that say nothing in a citation."""
    tens: str = ""
    """Ten, twenty and so on, which a smaller number may be joined to."""
    closes: str = ""
    """A pattern for the start of what follows the last clause, such as the signatures."""
    means: str = ""
    """A pattern for what follows a term that is being defined."""
    called: str = ""
    """A pattern for what comes before a name that is being given."""


# fmt: off
LANGUAGES = {
    "English": Language(
        ("schedule sched sch", "exhibit", "attachment", "addendum", "annex annexure",
         "appendix appendices app", "part pt", "title", "chapter ch chap", "section sec sect s ss",
         "article art", "clause cl subclause", "rule r", "regulation reg",
         "paragraph para par subparagraph subsection subrule item point limb", "recital",
         "footnote note fn", "endnote"),
        "of in", "to through thru",
        ("one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
         "sixteen seventeen eighteen nineteen twenty",
         "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
         "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"),
        "the no nos number sub hereof hereto herein above below inclusive",
        "ten twenty/twentieth thirty/thirtieth",
        r"in witness|as witness|executed (as|by)|signed( by| for| on|:|$)|signatures?( pages?|:)"
        "|for and on behalf|(the )?remainder of (this |the )?page|certificate of (the )?secretary"
        "|the parties (hereto )?have (executed|signed)|explanatory note"
        "|this (agreement|deed|contract) (has been|is) (entered|executed|signed)",
        "(shall |will )?(means?|refers? to|ha(s|ve) the (\\w+ )?meanings?|(is|are|be) defined"
        "|be (construed|interpreted) accordingly|ha(s|ve) (a )?(correlative|corresponding) mean)",
        "herein(after)?|(referred to|known)( \\w+){0,4} as|called"),
    "German": Language(
        ("schedule anlage", "annex anhang", "part teil", "title titel", "chapter kapitel abschnitt",
         "section § §§ paragraf", "article artikel", "clause klausel",
         "paragraph absatz abs ziffer ziff punkt buchstabe buchst lit nummer nr rn",
         "footnote fussnote"),
        "des der von", "bis",
        ("erster zweiter dritter vierter fünfter sechster siebter achter neunter zehnter",),
        idle="agb", closes=r"unterschrift|[\w ]{2,25}, den \S|ort, datum|stand:",
        means="bezeichnet|bedeutet|meint", called="nachfolgend|nachstehend|im folgenden"),
    "French": Language(
        ("annex annexe", "appendix appendice", "part partie", "title titre", "chapter chapitre",
         "paragraph paragraphe alinéa al", "recital considérant"),
        "de du", "à",
        ("premier/première deuxième troisième quatrième cinquième sixième septième huitième",),
        "la le",
        closes="fait (à|en|le)", means="désigne|signifie|s.entend", called="ci-après|dénommée?s?"),
    "Spanish": Language(
        ("annex anexo", "appendix apéndice", "part parte", "title título", "chapter capítulo",
         "section sección", "article artículo", "clause cláusula clausula estipulación",
         "paragraph apartado párrafo inciso letra numeral punto fracción"),
        "del", "hasta",
        ("primero/primera segundo/segunda tercero/tercera cuarto/cuarta quinto/quinta sexto/sexta "
         "séptimo/séptima octavo/octava noveno/novena décimo/décima undécimo/undécima "
         "duodécimo/duodécima",),
        tens="décimo/décima/decimo vigésimo/vigésima/vigesimo trigésimo/trigésima",
        closes="(y )?en prueba de conformidad",
        means="significa|se entiende", called="en adelante|en lo sucesivo|denominad[oa]s?"),
    "Portuguese": Language(
        ("appendix apêndice", "section seção secção", "article artigo",
         "paragraph parágrafo alínea"),
        "do da", "até",
        ("primeiro/primeira segundo/segunda terceiro/terceira quarto/quarta quinto/quinta "
         "sexto/sexta sétimo/sétima oitavo/oitava nono/nona",),
        tens="décimo/décima vigésimo/vigésima trigésimo/trigésima",
        closes="e,? por estarem", called="doravante"),
    "Polish": Language(
        ("schedule załącznik załącznika", "part część części", "title tytuł dział",
         "chapter rozdział rozdziału", "article artykuł artykułu",
         "paragraph ustęp ust pkt litera"),
        means="oznacza", called="dalej"),
    "Russian": Language(
        ("schedule приложение приложения", "chapter глава главы гл раздел раздела разд",
         "article статья статьи ст", "footnote сноска",
         "paragraph пункт пункта пункты п пп подпункт подпункта часть части ч абзац"),
        "", "по", idle="№ настоящего настоящих договора соглашения устава",
        means="означает", called="далее|в дальнейшем"),
    "Chinese": Language(
        ("schedule 附件 附表", "appendix 附录 附錄", "part 编 編 部分", "chapter 章",
         "section 节 節", "article 条 條", "paragraph 款 項", "item 项 目"),
        "", "至", idle="第 的 本协议 本合同 本章程", closes="以下无正文|甲方.{0,4}[盖签]",
        means="[是系]?指", called="简称|簡稱|下称"),
    "Japanese": Language(
        ("schedule 別紙 別表", "item 号"),
        "", "から", idle="の まで 本規約 本契約",
        closes=r"以\s?上$|[附付]\s?則", means="とは", called="以下"),
    "Korean": Language(
        ("schedule 별표 별지", "appendix 부록", "part 편", "chapter 장", "section 절", "article 조",
         "paragraph 항", "item 호 목"),
        "", "부터", idle="제 의 까지", closes=r"부\s?칙", means="이?란|이?라 함은", called="이하"),
    "Arabic": Language(
        ("annex ملحق الملحق", "part الجزء الباب", "chapter فصل الفصل", "section القسم",
         "article مادة المادة", "clause بند البند", "paragraph فقرة الفقرة"),
        "من", "إلى",
        ("الأول/الأولى/أولا/الحادي/الحادية "
         "الثاني/الثانية/ثانيا الثالث/الثالثة/ثالثا الرابع/الرابعة/رابعا "
         "الخامس/الخامسة/خامسا السادس/السادسة/سادسا السابع/السابعة/سابعا الثامن/الثامنة/ثامنا "
         "التاسع/التاسعة/تاسعا العاشر/العاشرة/عاشرا",),
        "رقم", "عشر/عشرة العشرون/والعشرون", means="يعني|تعني|يقصد"),
}
# fmt: on

_ALL = LANGUAGES.values()
KINDS = {word: row.split()[0] for each in _ALL for row in each.words for word in row.split()}
NUMBERS = {
    word: value
    for each in _ALL
    for row in each.numbers
    for value, words in enumerate(row.split(), 1)
    for word in words.split("/")
}
_JOINER = "ʼ"  # It counts as a letter.
_COMPOUNDS = [
    (ten, unit, 10 * times + NUMBERS[unit])
    for each in _ALL
    for times, tens in enumerate(each.tens.split(), 1)
    for ten in tens.split("/")
    for row in each.numbers
    for unit in "/".join(row.split()[:9]).split("/")
]
NUMBERS |= {ten: value // 10 * 10 for ten, _, value in _COMPOUNDS}
NUMBERS |= {
    word: value
    for ten, unit, value in _COMPOUNDS
    for word in (ten + unit, ten + _JOINER + unit, unit + _JOINER + ten)
}
INSERTED = ("bis", "ter", "quater")
OF, TO, IDLE = ({w for e in _ALL for w in getattr(e, f).split()} for f in ("of", "to", "idle"))
CLOSES, MEANS, CALLED = (
    "|".join(filter(None, (getattr(e, f) for e in _ALL))) for f in ("closes", "means", "called")
)

ATTACHMENTS = ("schedule", "exhibit", "attachment", "addendum", "annex", "appendix")
SCOPES = (*ATTACHMENTS, "part")
"""Each has numbering of its own."""
RANKS = {kind: rank for rank, kind in enumerate(("title", "chapter", "article", "section"))}
"""Of two kinds that lie directly in a scope, the first usually holds the second."""


def joined(text: str) -> str:
    """With a number of two words, such as `décima primeira`, as one word of the same length."""

    def one(pair: re.Match[str]) -> str:
        is_number = f"{pair[1]}{_JOINER}{pair[2]}".casefold() in NUMBERS
        return pair[1] + _JOINER if is_number else pair[0]

    return re.sub(r"\b(\w{3,12})[ -](?=(\w{3,12}))", one, text)


def kind_of(word: str) -> str | None:
    """That of a word in the singular or the plural."""
    stems = word, word.removesuffix("s"), word.removesuffix("es")
    return next(
        (KINDS[stem] for stem in stems if stem in KINDS and (stem == word or stem[2:])), None
    )
