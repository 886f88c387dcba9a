"""Files to documents."""

from somviewer.corpus.collect import Input, read, read_text
from somviewer.corpus.reading import READERS
from somviewer.corpus.sample import read_sample

__all__ = ["READERS", "Input", "read", "read_sample", "read_text"]
