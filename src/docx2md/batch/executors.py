"""The one mechanism: items go to an executor in bundles, and results come back in their order.

Only a window of bundles is ever in hand, so a run of any length takes the same memory.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import groupby, islice
from typing import Any, NamedTuple, TypeAlias

from docx2md.batch.pool import Pool
from docx2md.batch.work import Item, Result, Step, Task

Results: TypeAlias = list[Result[Any]]

_LARGEST_BUNDLE = 16

Collect: TypeAlias = Callable[[], Results | None]
"""Waits a moment for a bundle's results, and gives None if they have not come."""


class Workers(NamedTuple):
    """A place to run bundles."""

    size: int
    submit: Callable[[Task, list[Item]], Collect]


def run(task: Task, steps: Iterable[Step | None], workers: Workers) -> Iterator[Result[Any] | None]:
    """A result for each step, in order, and None whenever the next one keeps the caller waiting.

    What follows a step that is None waits for all that came before it.
    """
    for _, stretch in groupby(steps, lambda step: step is None):
        yield from _overlapped(task, filter(None, stretch), workers)
        yield None


def _overlapped(
    task: Task, steps: Iterator[Step], workers: Workers
) -> Iterator[Result[Any] | None]:
    window: deque[Iterator[Result[Any] | None]] = deque()
    for bundle in _bundles(steps, workers.size):
        items = [step for step in bundle if isinstance(step, Item)]
        window.append(_in_order(bundle, workers.submit(task, items) if items else list))
        if len(window) >= task.bundles_ahead * workers.size:
            yield from window.popleft()
    while window:
        yield from window.popleft()


def _bundles(steps: Iterator[Step], workers: int) -> Iterator[list[Step]]:
    """They grow with the run, so that a few files are shared out and many cost little to send."""
    taken = 0
    while bundle := list(islice(steps, min(_LARGEST_BUNDLE, 1 + taken // (16 * workers)))):
        taken += len(bundle)
        yield bundle


def _in_order(bundle: list[Step], collect: Collect) -> Iterator[Result[Any] | None]:
    while (collected := collect()) is None:
        yield None
    results = iter(collected)
    for step in bundle:
        yield next(results) if isinstance(step, Item) else step


def is_done(future: "Future[Any]") -> bool:
    return bool(wait([future], 0.25).done)  # On Windows, a wait without end is deaf to Ctrl-C.


@contextmanager
def local(count: int | None, timeout: float | None) -> Iterator[Workers]:
    """Processes on this machine: by default, one for each core that we may use."""
    count = count or _cores()
    pool, threads = Pool(), ThreadPoolExecutor(count)

    def submit(task: Task, items: list[Item]) -> Collect:
        future = threads.submit(pool.run, task, items, timeout)
        return lambda: future.result() if is_done(future) else None

    try:
        yield Workers(count, submit)
    finally:
        pool.close()
        threads.shutdown(cancel_futures=True)


def _cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1
