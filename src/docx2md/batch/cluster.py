"""The same bundles on a Dask cluster. Only names go out and only results come back.

Each thread of a Dask worker drives a process of ours, just as a thread does on one machine. So
`--timeout` holds, and a file that kills its process does not take the Dask worker with it.
"""

import functools
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager

from docx2md.batch.executors import Results, Workers, outcome
from docx2md.batch.pool import Pool
from docx2md.batch.work import Item, Task, declined
from docx2md.errors import Error, Io, ResourceLimit, Usage
from docx2md.version import VERSION

_CONNECT_SECONDS = 10
_FIRST_WORKER_SECONDS = 120

_pool = Pool()  # Used on a Dask worker. Its processes end when that does.


def docx2md_bundle(version: str, task: Task, items: list[Item], timeout: float | None) -> Results:
    """Runs on a Dask worker, whose dashboard shows this name."""
    if version != VERSION:
        raise Usage(f"a Dask worker has docx2md {VERSION} and this is {version}; make them agree")
    return _pool.run(task, items, timeout)


@contextmanager
def connect(address: str, size: int | None, timeout: float | None) -> Iterator[Workers]:
    """The workers of the scheduler at `address`: by default, all the threads that it has now."""
    try:
        import distributed
    except ImportError as error:
        raise Usage(
            "--scheduler needs a package that is missing: pip install distributed "
            "(the `cluster` extra)"
        ) from error

    def submit(task: Task, items: list[Item]) -> Callable[[], Results]:
        # As one callable, or Dask would search the items for its own keys and futures.
        call = functools.partial(docx2md_bundle, VERSION, task, items, timeout)
        with _translated("use the cluster", address):
            future = executor.submit(call)

        def collect() -> Results:
            with _translated("use the cluster", address):
                try:
                    # A future never ends if the scheduler goes while its result is being fetched.
                    return outcome(future, is_lost=lambda: client.status != "running")
                except distributed.KilledWorker:  # Dask has already tried it on several.
                    if len(items) > 1:
                        return [result for item in items for result in submit(task, [item])()]
                    lost = ResourceLimit("every Dask worker that was given this file died")
                    return [declined(items[0].path, lost)]

        return collect

    with _translated("reach the Dask scheduler", address):
        # A client that fails over its address hangs as it is closed, so that is checked first.
        distributed.comm.get_address_host_port(address)
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    try:
        with _translated("find a Dask worker", address):
            client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
            size = size or max(1, sum(client.nthreads().values()))
        executor = client.get_executor(pure=False)
        yield Workers(size, submit)
    finally:
        client.close()  # The scheduler then drops whatever has not started.


@contextmanager
def _translated(action: str, address: str) -> Iterator[None]:
    try:
        yield
    except Error:
        raise
    except CancelledError as error:
        raise Io("lost the Dask scheduler; run the command again to resume", address) from error
    except Exception as error:  # Dask passes on whatever its transports and its workers raise.
        raise Io(f"cannot {action}: {type(error).__name__}: {error}", address) from error
