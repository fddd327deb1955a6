"""Worker processes, each driven by one thread, which knows the file that its worker is on.

So a worker that dies or runs out of time costs that file and no other. `ProcessPoolExecutor`
cannot do this: one death breaks the whole pool, and a running call cannot be stopped. Nor may a
Dask worker, being a daemon, start processes through `multiprocessing`.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from docx2md.batch.work import Item, Result, Task, declined
from docx2md.batch.worker import READY, send
from docx2md.errors import Error, Io, ResourceLimit, io_error

# -P, lest a file among the documents be imported as a module.
_ARGUMENTS = ("-P", "-c", "from docx2md.batch.worker import serve; serve()")
_ATTEMPTS_TO_START = 3

# In a group of their own, workers do not hear Ctrl-C. Their parent stops them, and tidies up.
if sys.platform == "win32":
    _APART: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    _APART: dict[str, Any] = {"process_group": 0}


class _Worker:
    def __init__(self) -> None:
        like_ours = {
            "PYTHONPATH": os.pathsep.join(sys.path),
            "PYTHONUTF8": str(sys.flags.utf8_mode),
        }
        try:
            self.process = subprocess.Popen(
                [sys.executable, *_ARGUMENTS],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | like_ours,
                **_APART,
            )
        except OSError as error:
            raise io_error("start a worker", error, None) from error
        assert self.process.stdin and self.process.stdout
        self._requests, self._answers = self.process.stdin, self.process.stdout
        self.overdue = False

    def ask(self, task: Task, items: Sequence[Item]) -> None:
        with suppress(OSError):  # It has died, as `answer` will find.
            # Pickled twice, so that the thread that listens imports nothing.
            send(self._requests, pickle.dumps((task, items)))

    def answer(self, timeout: float | None = None) -> Any:
        """The next answer, or None if the worker died or was killed for taking too long."""
        with self._alarm(timeout), suppress(EOFError, OSError, pickle.UnpicklingError):
            return pickle.load(self._answers)
        return None

    @contextmanager
    def _alarm(self, timeout: float | None) -> Iterator[None]:
        if timeout is None:
            yield
            return
        timer = threading.Timer(min(timeout, threading.TIMEOUT_MAX), self._expire)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()

    def _expire(self) -> None:
        self.overdue = True
        self.process.kill()

    def end(self) -> int:
        self.process.kill()
        for pipe in (self._requests, self._answers):
            with suppress(OSError):
                pipe.close()
        return self.process.wait()


class Pool:
    """Has as many workers as there have been threads in `run` at once."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._closed = False

    def run(self, task: Task, items: Sequence[Item], timeout: float | None) -> list[Result[Any]]:
        """A result for each item, in order."""
        results: list[Result[Any]] = []
        waiting = deque(items)
        while waiting:
            with self._worker() as worker:
                worker.ask(task, list(waiting))
                while waiting and not worker.overdue and (answer := worker.answer(timeout)):
                    if isinstance(answer, Error):
                        raise answer
                    results.append(answer)
                    waiting.popleft()
                if waiting:
                    code = worker.end()
                    task.tidy(waiting[0])
                    # An answer may just beat the alarm. Then the next file is not to blame.
                    if answer is None:
                        cause = _too_slow(timeout) if worker.overdue else _died(code)
                        results.append(declined(waiting.popleft().path, cause))
        return results

    def close(self) -> None:
        """Kill every worker. A thread in `run` then tidies up, and raises."""
        with self._lock:
            self._closed = True
            for worker in self._busy:
                worker.process.kill()
            while self._idle:
                self._idle.pop().end()

    @contextmanager
    def _worker(self) -> Iterator[_Worker]:
        worker = self._take()
        try:
            yield worker
        except BaseException:
            self._give_back(worker, is_valid=False)
            raise
        self._give_back(worker, is_valid=not worker.overdue)

    def _take(self) -> _Worker:
        """A worker that is alive and ready, so that no file answers for its start or its past."""
        failures = 0
        while failures < _ATTEMPTS_TO_START:
            with self._lock:
                if self._closed:
                    raise Io("the run was stopped")
                is_new = not self._idle
                worker = _Worker() if is_new else self._idle.pop()
                self._busy.add(worker)
            if worker.answer() == READY if is_new else worker.process.poll() is None:
                return worker
            self._give_back(worker, is_valid=False)
            failures += is_new
        raise Io(f"cannot start a worker with {sys.executable}")

    def _give_back(self, worker: _Worker, *, is_valid: bool) -> None:
        with self._lock:
            self._busy.remove(worker)
            if is_valid and not self._closed:
                self._idle.append(worker)
                return
        worker.end()


def _too_slow(timeout: float | None) -> Error:
    return ResourceLimit(f"not done in {timeout:g} seconds; raise --timeout to give it longer")


def _died(code: int) -> Error:
    how = f"was killed by signal {-code}" if code < 0 else f"ended with exit code {code}"
    return ResourceLimit(f"its worker {how}, perhaps for want of memory; try it again alone")
