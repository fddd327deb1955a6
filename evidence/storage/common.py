"""What the storage scripts share."""

import argparse
import hashlib
import json
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

COMMAND = [sys.executable, "-m", "docx2md"]


@contextmanager
def setting(description, **counts):
    """The parsed arguments, with the corpus's documents as `files`, and a scratch folder."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--corpus", type=Path, required=True, help="holds */*.docx")
    parser.add_argument("--scratch", help="where to work; by default, the temporary folder")
    for name, default in counts.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    arguments = parser.parse_args()
    arguments.files = sorted(arguments.corpus.resolve().glob("*/*.[Dd]o[ct][xm]"))
    if not arguments.files:
        parser.error("the corpus has no documents")
    with tempfile.TemporaryDirectory(dir=arguments.scratch) as scratch:
        yield arguments, Path(scratch)


def copy(files, folder):
    """Copy corpus files, each in its own project's folder, and return their bytes by path."""
    contents = {
        f"{folder.name}/{file.parent.name}/{file.name}": file.read_bytes() for file in files
    }
    for path, data in contents.items():
        (folder.parent / path).parent.mkdir(parents=True, exist_ok=True)
        (folder.parent / path).write_bytes(data)
    return contents


def docx2md(*arguments, check=True):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, check=check)


def paths(output):
    """The path in each whole line of JSON."""
    return [json.loads(line)["source"]["path"] for line in output.split(b"\n")[:-1]]


def tree(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def sha256(file):
    with open(file, "rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()


def table(header, *rows):
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)
