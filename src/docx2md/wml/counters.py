"""The counting that turns list definitions into the labels that Word shows (§17.9)."""

import re
from collections.abc import Callable
from functools import partial

from docx2md.model.blocks import ListItem
from docx2md.wml import numerals
from docx2md.wml.numbering import Instance, Level

_PLACEHOLDER = re.compile("%([1-9])")
_UNDEFINED = Level()
_Language = Callable[[], str | None]


class Counters:
    """The running count of every list in one flow of text."""

    def __init__(self) -> None:
        self.last: tuple[Instance, int] | None = None
        """The list and level of the latest number."""
        self.in_decimal: list[str] = []
        """Formats that could not be written, for the caller to take and report."""
        self._counts: dict[str, dict[int, int]] = {}
        self._overridden: set[tuple[Instance, int]] = set()

    def count(
        self, instance: Instance, index: int, indent: int, language: _Language, start: int | None
    ) -> ListItem | None:
        """Count one more at level `index`, or give None if that is not defined."""
        level = instance.level(index)
        if level is None:
            return None
        counts = self._counts.setdefault(instance.list_id, {})
        for shallower in range(index):
            if shallower not in counts:  # A skipped level counts as used.
                counts[shallower] = self._next(instance, shallower, None)
            elif shallower in instance.starts:  # The list is past the point where it would restart.
                self._overridden.add((instance, shallower))
        number = self._next(instance, index, counts.get(index))
        counts[index] = number if start is None else start
        for deeper in [other for other in counts if other > index]:
            if index < (instance.level(deeper) or _UNDEFINED).restart_after:
                del counts[deeper]
        above = tuple([counts[each] for each in range(index + 1)])
        if level.bullet:
            return ListItem(level.text.strip(), True, instance.list_id, index, indent, above)
        self.last = instance, index
        label_at = partial(self._label, instance, above, language)
        path = (label := label_at(index)) and _path(instance, index, label, label_at)
        return ListItem(label, False, instance.list_id, index, indent, above, path)

    def _next(self, instance: Instance, index: int, count: int | None) -> int:
        # An override resets the shared counter once: when its `num` first uses the level.
        if index in instance.starts and (instance, index) not in self._overridden:
            self._overridden.add((instance, index))
            return instance.starts[index]
        return (instance.level(index) or _UNDEFINED).start if count is None else count + 1

    def _label(
        self, instance: Instance, counts: tuple[int, ...], language: _Language, index: int
    ) -> str:
        level = instance.level(index) or _UNDEFINED

        def number(placeholder: re.Match[str]) -> str:
            shown = int(placeholder[1]) - 1
            if shown > index:
                return ""
            form = (instance.level(shown) or _UNDEFINED).format
            if level.legal and form not in ("decimalZero", "none"):
                form = "decimal"
            elif form in numerals.IN_ENGLISH:
                tag = level.language or language() or "en"
                form = form if tag.lower().startswith(("en", "x-")) else f"{form} in {tag}"
            if form not in numerals.FORMATS:
                self.in_decimal.append(form)
            return numerals.numeral(counts[shown], form)

        return "" if level.bullet else _PLACEHOLDER.sub(number, level.text).strip()


def _path(instance: Instance, index: int, path: str, label_at: Callable[[int], str]) -> str:
    """Put before a label those above it, up to one that shows several levels: `4.2(b)(i)`."""
    while index > 0 and (instance.level(index) or _UNDEFINED).text.count("%") < 2:
        above = label_at(index := index - 1)
        path = (above.rstrip(".") if path[0] in "([" else above) + path
    return path.rstrip(".")
