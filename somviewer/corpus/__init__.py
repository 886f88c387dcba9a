"""Files to documents."""

from somviewer.corpus.collect import Source, read, read_text
from somviewer.corpus.reading import READERS
from somviewer.corpus.sample import read_sample

__all__ = ["READERS", "Source", "read", "read_sample", "read_text"]
