"""Folders of documents, and ways to watch a real run over them."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil
import pytest

from build_docx import PNG, docx, p, picture
from docx2md import Batch
from docx2md.batch.linking import Neighbours
from docx2md.batch.mirroring import Converting
from docx2md.batch.tasks import DocumentTask
from docx2md.markdown.page import Page
from docx2md.storage import files

posix = pytest.mark.skipif(os.name != "posix", reason="needs pipes, signals or links")

ILLUSTRATED = docx(
    p(picture(alt="A map")),
    rels=[("image", "image", "media/map.png")],
    extra={"word/media/map.png": PNG},
)


def folder(root, contents):
    """Text stands for a document of that one paragraph, and bytes for themselves."""
    for name, content in contents.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(docx(p(content)) if isinstance(content, str) else content)
    return root


def numbered(count):
    return {f"{n % 3}/{n:03}.docx": f"Letter {n}" for n in range(count)}


def tree(root, pattern="*"):
    found = (path for path in root.rglob(pattern) if path.is_file())
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in found}


def texts(root):
    return {name: data.decode().strip() for name, data in tree(root, "*.md").items()}


def lines(text):
    return [json.loads(line) for line in text.split("\n")[:-1]]


def verdicts(report):
    """For each file's name in a report, its error's class, or else its status."""
    return {
        os.path.basename(record["source"]["path"]): record["error"] or record["status"]
        for record in lines(report.read_text(encoding="utf-8"))
    }


def statuses(results):
    return [result.status for result in results]


def until(condition):
    deadline = time.monotonic() + 100
    while not (found := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return found


@contextmanager
def started(module, *arguments, **options):
    """A process that is killed afterwards, with its children."""
    process = psutil.Popen([sys.executable, "-m", module, *map(str, arguments)], **options)
    try:
        yield process
    finally:
        with suppress(psutil.NoSuchProcess):
            for each in [process, *process.children(recursive=True)]:
                each.kill()
        process.__exit__(None, None, None)  # Closes its pipes, and waits.


def command(*arguments):
    return started("docx2md", *arguments, stderr=subprocess.PIPE, encoding="utf-8")


def feeding(pipe):
    """The writing end of a named pipe, once a worker is waiting at the other."""

    def attempt():
        with suppress(OSError):
            return open(os.open(pipe, os.O_WRONLY | os.O_NONBLOCK), "wb")

    return until(attempt)


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@dataclass(frozen=True)
class Treacherous(DocumentTask):
    """Converting, but two names go wrong in ways that no document can be made to."""

    def run(self, item):
        if item.path.endswith("bug.docx"):
            raise KeyError("a bug")
        if item.path.endswith("fatal.docx"):
            with files.whole_file(os.path.join(self.job.out_dir, item.output)) as file:
                file.write(b"half")
                os.kill(os.getpid(), signal.SIGKILL)
        return super().run(item)


def treacherous(out_dir):
    job = Converting(
        opener := Batch()._opener,
        out_dir,
        Page(),
        False,
        Neighbours([], out_dir, False, None, False),
    )
    return Treacherous(opener, job, tidier=job.tidy)
