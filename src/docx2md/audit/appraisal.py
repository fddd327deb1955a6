"""What a run of audits comes to: formats, years and sizes, concerns, and duplicates."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from typing import NamedTuple

from docx2md.audit.audits import Audit
from docx2md.audit.findings import Finding
from docx2md.audit.wording import has_wrong_extension

_LISTED = 50  # Files under each concern. The filter and the CSV give the rest.
_BARS = 10
_SIZES = {"under 10 kB": 10**4, "to 100 kB": 10**5, "to 1 MB": 10**6, "to 10 MB": 10**7}


class File(NamedTuple):
    number: int
    path: str
    said: str = ""


class Appraisal:
    def __init__(self) -> None:
        self.totals, self.files_with = Counter[str](), Counter[str]()
        self.listed = defaultdict[str, list[File]](list)
        self._formats, self._years, self._sizes = Counter[str](), Counter[int](), Counter[int]()
        self._by_bytes = defaultdict[str, list[File]](list)
        self._by_text = defaultdict[str, dict[str, File]](dict)

    def add(self, audit: Audit, concerns: list[Finding]) -> list[str]:
        """Gives the names of the filters that the file falls under."""
        length, sha256 = audit.source["length"], audit.source["sha256"]
        self.totals.update(files=1, bytes=length or 0, examined=audit.examined)
        self.totals.update(unaccounted=abs(audit.text.unaccounted) if audit.text else 0)
        file = File(self.totals["files"], audit.source["path"] or "-")
        saved = str((audit.properties or {}).get("modified") or "")
        years = (re.match(r"\s*(19[7-9]\d|20\d\d)", date) for date in (saved, audit.modified or ""))
        self._years[next((int(year[1]) for year in years if year), 0)] += 1
        self._formats[audit.format.name] += 1
        if length is not None:
            self._sizes[bisect_right([*_SIZES.values()], length)] += 1
        if length and audit.format.name not in ("owner file", "appledouble"):
            self._by_bytes[sha256].append(file)
        if audit.words and audit.text_sha256:
            self._by_text[audit.text_sha256].setdefault(sha256, file)
        said = {each.kind: " · ".join(each.where[:3]) for each in concerns}
        if has_wrong_extension(audit):
            said["wrong_extension"] = f"is {audit.format.name}"
        for kind, text in said.items():
            self.files_with[kind] += 1
            if len(self.listed[kind]) < _LISTED * (10 if kind == "wrong_extension" else 1):
                self.listed[kind].append(file._replace(said=text))
        return list(said)

    def charts(self) -> dict[str, list[tuple[str, int]]]:
        formats = self._formats.most_common()
        if len(formats) > _BARS:
            formats[_BARS - 1 :] = [("others", sum(count for _, count in formats[_BARS - 1 :]))]
        sizes = [(name, self._sizes[at]) for at, name in enumerate([*_SIZES, "larger"])]
        return {"Formats": formats, "Last saved": self._periods(), "Sizes": sizes}

    def _periods(self) -> list[tuple[str, int]]:
        years = sorted(filter(None, self._years))
        found = [("unknown", self._years[0])] if self._years[0] else []
        if not years:
            return found
        step = next(n for n in (1, 2, 5, 10, 20) if years[-1] // n - years[0] // n < _BARS)
        starts = range(years[0] // step * step, years[-1] + 1, step)
        periods = (range(start, start + step) for start in starts)
        return [
            (
                f"{each[0]}–{each[-1]}" if step > 1 else str(each[0]),
                sum(self._years[y] for y in each),
            )
            for each in periods
        ] + found

    def duplicates(self) -> list[list[File]]:
        return sorted((g for g in self._by_bytes.values() if g[1:]), key=len, reverse=True)

    def same_text(self) -> list[list[File]]:
        """Files that differ in their bytes. One stands for all its exact copies."""
        groups = (list(files.values()) for files in self._by_text.values() if len(files) > 1)
        return sorted(groups, key=len, reverse=True)
