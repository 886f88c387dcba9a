"""The reader for each file suffix."""

from somviewer.corpus import delimited, jsonl, pages, reuters
from somviewer.corpus.file import Reader

READERS: dict[str, Reader] = {
    ".txt": pages.read_text,
    ".text": pages.read_text,
    ".md": pages.read_markdown,
    ".markdown": pages.read_markdown,
    ".html": pages.read_html,
    ".htm": pages.read_html,
    ".csv": delimited.read,
    ".tsv": delimited.read,
    ".jsonl": jsonl.read,
    ".ndjson": jsonl.read,
    ".sgm": reuters.read,
}
