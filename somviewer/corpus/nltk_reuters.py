"""NLTK's copy of Reuters-21578 (the ModApte documents with a topic), fetched only on request."""

import html
import zipfile
from dataclasses import replace
from pathlib import Path

from somviewer.corpus.collection import Collection
from somviewer.corpus.gather import gather
from somviewer.documents import Document
from somviewer.errors import SomviewerError
from somviewer.progress import Progress

_EXAMPLES = (
    "OPEC cuts oil output",
    "Wheat exports to the Soviet Union",
    "Bank raises its prime rate",
)


def read(progress: Progress) -> Collection:
    """From nltk's data folder, downloading it there first if it is missing."""
    progress.begin("Downloading Reuters", 100)
    from nltk import downloader

    fetcher = downloader.Downloader()
    path = Path(fetcher.download_dir, "corpora", "reuters.zip")
    if not zipfile.is_zipfile(path):
        for message in fetcher.incr_download("reuters"):
            if isinstance(message, downloader.ErrorMessage):
                raise SomviewerError(f"Reuters could not be downloaded. {message.message}")
            progress.advance(round(getattr(message, "progress", progress.done)) - progress.done)
    try:
        with zipfile.ZipFile(path) as archive:
            lines = archive.read("reuters/cats.txt").decode().splitlines()
            progress.begin("Reading", len(lines))
            documents = []
            for name, *topics in map(str.split, lines):
                documents.append(_document(name, topics, archive.read(f"reuters/{name}")))
                progress.advance()
    except (OSError, KeyError, ValueError, zipfile.BadZipFile) as error:
        raise SomviewerError(f"{path} is damaged. Delete it and try again.") from error
    return replace(gather("Reuters (NLTK)", documents), examples=_EXAMPLES)


def _document(name: str, topics: list[str], data: bytes) -> Document:
    title, _, body = html.unescape(data.decode("latin-1")).partition("\n")
    split = "train" if name.startswith("training/") else "test"
    fields = {"topics": "; ".join(topics), "split": split}
    return Document(body.strip(), title.strip(), name, tuple(topics), split, fields)
