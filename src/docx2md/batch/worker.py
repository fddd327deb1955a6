"""A worker process. It reads bundles of items on standard input, and answers each item in turn."""

import _thread
import os
import pickle
import queue
import signal
import threading
import time
from contextlib import suppress
from typing import IO, Any, NoReturn

from docx2md.batch.work import Item, Result, Task, declined
from docx2md.errors import Error, ResourceLimit

READY = "ready"


class _Server:
    def __init__(self) -> None:
        # The pipes move aside, so that nothing that a task reads or prints can get into them.
        self._requests, self._answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, 0)
        os.dup2(nowhere, 1)
        self._waiting: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def serve(self) -> NoReturn:
        signal.signal(signal.SIGINT, signal.default_int_handler)  # It may be inherited as ignored.
        threading.Thread(target=self._listen, daemon=True).start()
        with suppress(OSError, KeyboardInterrupt):  # The parent has gone.
            send(self._answers, READY)
            while request := self._waiting.get():
                task, items = pickle.loads(request)
                for item in items:
                    send(self._answers, _attempt(task, item))
        os._exit(0)

    def _listen(self) -> None:
        """In a thread of its own, so that even a worker that is stuck ends when its parent does."""
        try:
            with suppress(EOFError, OSError, pickle.UnpicklingError):
                while True:
                    self._waiting.put(pickle.load(self._requests))
            self._waiting.put(b"")
            _thread.interrupt_main()  # So that it removes what it has half written, if it can.
            time.sleep(1)
        finally:
            os._exit(0)


def serve() -> NoReturn:
    _Server().serve()


def send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _attempt(task: Task, item: Item) -> Result[Any] | Error:
    try:
        return task.run(item)
    except Error as error:
        return error
    except MemoryError:
        return declined(item.path, ResourceLimit("the worker ran out of memory"))
    except Exception as fault:  # noqa: BLE001 - a bug that one file meets must not cost the rest
        said = f"unexpected {type(fault).__name__}: {fault}; run on this file alone for a traceback"
        return declined(item.path, Error(said))
