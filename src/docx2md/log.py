"""What reading met on its way: faults, things not read, and costs against the limits.

Views share what has been read, yet none may depend on which came before it. So each piece of work,
such as parsing the styles, runs once with a log of its own and is kept together with that log.
A view starts an empty log, and takes in the log of each piece that it uses. It then holds just what
it would have held had it been the only view.
"""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeAlias, TypeVar

from docx2md.limits import Limits

_T = TypeVar("_T")
_Page: TypeAlias = dict[type, list[Any]]
"""The entries that one piece of work made itself, by their class."""
Memo: TypeAlias = dict[Hashable, tuple[Any, dict[int, _Page]]]


class Cost(NamedTuple):
    limit: str
    amount: int
    subject: str
    member: Hashable = None
    """If given, only its first use counts; or for `repeated_bytes`, all but the first."""


class Abandoned(Exception):
    """Raised by work that will be done another way, so that nothing of it is counted twice."""


class Log:
    def __init__(self, limits: Limits, memo: Memo) -> None:
        self.limits = limits
        self._memo = memo
        self._own: _Page = {}
        self._pages: dict[int, _Page] = {}
        """Those that were taken in, by identity, so that none counts twice."""
        self._spent: dict[str, int] = {}
        self._used: set[Hashable] = set()

    def apart(self) -> "Log":
        """An empty log that shares no work with this one."""
        return Log(self.limits, {})

    def add(self, entry: object) -> None:
        self._own.setdefault(type(entry), []).append(entry)

    def all(self, kind: type[_T]) -> list[_T]:
        return [
            entry for page in (*self._pages.values(), self._own) for entry in page.get(kind, ())
        ]

    def spend(self, limit: str, amount: int, subject: str, member: Hashable = None) -> None:
        """Raise `ResourceLimit` if `amount` more would be past the limit."""
        cost = Cost(limit, amount, subject, member)
        self._count(cost)
        self.add(cost)

    def _count(self, cost: Cost) -> None:
        use = cost.limit, cost.member
        is_repeat = use in self._used
        if cost.member is None or (is_repeat if cost.limit == "repeated_bytes" else not is_repeat):
            total = self._spent.get(cost.limit, 0) + cost.amount
            self.limits.check(cost.limit, total, cost.subject)
            self._spent[cost.limit] = total
        self._used.add(use)

    def once(self, key: Hashable, work: Callable[["Log"], _T]) -> _T:
        """The result of `work`, which is done only if no view has done it under `key`."""
        if key not in self._memo:
            log = Log(self.limits, self._memo)
            try:
                self._memo[key] = work(log), log._pages
            except Abandoned:
                log._pages, log._own = {}, {}
                raise
            finally:  # A failure has costs too.
                log._pages[id(log._own)] = log._own
                self._include(log._pages)
        result: _T = self._memo[key][0]
        self._include(self._memo[key][1])
        return result

    def _include(self, pages: dict[int, _Page]) -> None:
        if next(reversed(pages)) in self._pages:  # Its own page is last, so we have the rest.
            return
        for key, page in pages.items():
            if key not in self._pages:
                for cost in page.get(Cost, ()):
                    self._count(cost)
                self._pages[key] = page
