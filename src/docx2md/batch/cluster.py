"""The same bundles on a Dask cluster. Only names go out and only results come back.

Each thread of a Dask worker drives a process of ours, just as a thread does on one machine. So
`--timeout` holds, and a file that kills its process does not take the Dask worker with it.
"""

import pickle
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from typing import Any

from docx2md import extras
from docx2md.batch.executors import Collect, Results, Workers, is_done
from docx2md.batch.pool import Pool
from docx2md.batch.work import Item, Task, declined
from docx2md.errors import Error, Io, ResourceLimit, Usage
from docx2md.version import VERSION

_CONNECT_SECONDS = 10
_PATIENCE_SECONDS = 120  # Without any worker.
_POLL_SECONDS = 2
_pool = Pool()  # Used on a Dask worker. Its processes end when that does.


def run_bundle(request: bytes) -> bytes:
    """Runs on a Dask worker."""
    try:
        return pickle.dumps(_pool.run(*pickle.loads(request)))
    except Error as error:
        return pickle.dumps(error)


def _checking_the_version(request: bytes) -> Callable[[], bytes | str]:
    """What Dask is given. It is sent by value and names nothing of ours until the versions agree.

    A Dask worker that cannot unpickle its task shuts down, and the task waits for another.
    """
    ours = VERSION

    def docx2md_bundle() -> bytes | str:
        from pkgutil import resolve_name

        try:
            theirs = resolve_name("docx2md:__version__")
        except ImportError as error:
            return f"a Dask worker cannot import docx2md ({error}); install {ours} on each"
        if theirs != ours:
            return f"a Dask worker has docx2md {theirs} and this is {ours}; make them agree"
        return bytes(resolve_name("docx2md.batch.cluster:run_bundle")(request))

    return docx2md_bundle


class _Cluster:
    def __init__(
        self, client: Any, address: str, timeout: float | None, say: Callable[[str], None]
    ) -> None:
        self._client, self._address, self._timeout, self._say = client, address, timeout, say
        self._executor = client.get_executor(pure=False)
        self._asked = 0.0

    def threads(self) -> int:
        """How many there are. If there are none, it says so and waits for one."""
        start, is_said = time.monotonic(), False
        while not (count := sum(self._client.nthreads().values())):
            waited = time.monotonic() - start
            if waited > _PATIENCE_SECONDS:
                raise Io("no Dask worker came; start one, and run the command again", self._address)
            if waited > _POLL_SECONDS and not is_said:
                self._say(
                    f"{self._address}: waiting up to {_PATIENCE_SECONDS} seconds for a Dask worker"
                )
                is_said = True
            time.sleep(0.1)
        self._asked = time.monotonic()
        return int(count)

    def submit(self, task: Task, items: list[Item]) -> Collect:
        with _translated("use the cluster", self._address):
            request = pickle.dumps((task, items, self._timeout))
            future = self._executor.submit(_checking_the_version(request))
        return lambda: self._collect(future, task, items)

    def _collect(
        self, future: "Future[bytes | str]", task: Task, items: list[Item]
    ) -> Results | None:
        import distributed

        with _translated("use the cluster", self._address):
            if not is_done(future):
                # A future never ends if the scheduler goes while its result is being fetched.
                if self._client.status != "running":
                    raise CancelledError
                if time.monotonic() > self._asked + _POLL_SECONDS:
                    self.threads()
                return None
            try:
                answer = future.result()
            except distributed.KilledWorker:  # Dask has already tried it on several.
                return self._one_by_one(task, items)
        found = Usage(answer) if isinstance(answer, str) else pickle.loads(answer)
        if isinstance(found, Error):
            raise found
        return list(found)

    def _one_by_one(self, task: Task, items: list[Item]) -> Results:
        if len(items) == 1:
            lost = ResourceLimit("every Dask worker that was given this file died")
            return [declined(items[0].path, lost)]
        results: Results = []
        for collect in (self.submit(task, [item]) for item in items):
            while (found := collect()) is None:
                pass
            results += found
        return results


@contextmanager
def connect(
    address: str, size: int | None, timeout: float | None, say: Callable[[str], None]
) -> Iterator[Workers]:
    """The workers of the scheduler at `address`: by default, all the threads that it has now."""
    extras.require("cluster", "--scheduler")
    import distributed

    with _translated("reach the Dask scheduler", address):
        # A client that fails over its address hangs as it is closed, so that is checked first.
        distributed.comm.get_address_host_port(address)
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    try:
        with _translated("find a Dask worker", address):
            cluster = _Cluster(client, address, timeout, say)
            threads = cluster.threads()
        yield Workers(size or threads, cluster.submit)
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
