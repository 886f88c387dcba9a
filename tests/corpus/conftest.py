import pytest

from somviewer import Progress, corpus
from somviewer.settings import ReadOptions
from tests.corpus.makers import fill


@pytest.fixture
def read():
    return lambda source, **columns: corpus.read(source, ReadOptions(**columns), Progress())


@pytest.fixture
def read_files(tmp_path, read):
    """Read a folder of the given names and contents."""
    return lambda files, **columns: read(fill(tmp_path, files), **columns)
