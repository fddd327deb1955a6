"""An attribute that is worked out when it is first used."""

import re
from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

_T = TypeVar("_T")


def pattern(text: str, flags: int = 0) -> re.Pattern[str]:
    """Compiled when it is first used. To compile them all took a tenth of a command's time."""
    return cast(re.Pattern[str], _Pattern(text, flags))


class _Pattern:
    def __init__(self, *source: Any) -> None:
        self._source = source

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, found := getattr(re.compile(*self._source), name))
        return found


class lazy(Generic[_T]):
    """`functools.cached_property` without its lock.

    In Python 3.11 that lock is one for all instances. Threads would wait for each other's
    documents, and a process that forks while it is held would wait for ever.
    """

    def __init__(self, compute: Callable[[Any], _T]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> _T:
        if instance is None:
            return self  # type: ignore[return-value]
        value = vars(instance)[self._compute.__name__] = self._compute(instance)
        return value
