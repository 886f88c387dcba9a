import pytest

from somviewer import Progress, corpus
from somviewer.settings import Columns


@pytest.fixture
def read():
    return lambda source, **columns: corpus.read(source, Columns(**columns), Progress())
