"""The notice that Word adds to the alt text which it writes itself."""

from docx2md.lazy import pattern

_NOTICES = (
    r"Description (?:automatically )?generated(?: with (?:very )?\w+ confidence)?",
    r"AI-generated content may be incorrect",
    r"Automatisch generierte Beschreibung|Beschreibung automatisch generiert",
    r"KI-generierte Inhalte können fehlerhaft sein",
    r"Description générée automatiquement|Le contenu généré par l.IA peut être incorrect",
    r"Descripción generada automáticamente|El contenido generado por IA puede ser incorrecto",
    r"Descrição gerada automaticamente|O conteúdo gerado por IA pode estar incorreto",
    r"Descrizione generata automaticamente",
    r"Automatisch gegenereerde beschrijving",
    r"Opis wygenerowany automatycznie",
    r"Автоматически созданное описание",
    r"自動的に生成された説明|描述已自动生成|자동 생성된 설명",
)
_AT_THE_END = pattern(rf"\n\s*(?:{'|'.join(_NOTICES)})[^\n]{{0,40}}\s*\Z")
_LONGEST = 200  # Characters of a notice and the space around it.


def without_notice(alt: str) -> str:
    """It stands on a line of its own, and may end in how sure Word was."""
    notice = _AT_THE_END.search(alt, max(len(alt) - _LONGEST, 0))
    return alt[: notice.start()] if notice else alt
