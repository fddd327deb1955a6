import pytest
from archive.stores import LETTERS, write_tree

from docx2md.archive import Archive


@pytest.fixture
def letters(tmp_path):
    return write_tree(tmp_path / "2019" / "letters", LETTERS)


@pytest.fixture
def archive(tmp_path, letters):
    """A store of `LETTERS`."""
    with Archive(tmp_path / "store.db") as archive:
        archive.add(letters)
        yield archive
