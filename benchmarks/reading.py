"""Reading a folder of PDFs, against a plain pypdfium2 loop over the same files."""

import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import pypdfium2

from somviewer import Progress, corpus
from somviewer.settings import ReadOptions
from somviewer.util.parallel import thread_count

FILES = 1000
ROUNDS = 5


def main(data: Path) -> None:
    samples = data / "formats" / "pdf"
    readable = [
        samples / item.id for item in corpus.read(samples, ReadOptions(), Progress()).documents
    ]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for number, path in enumerate(islice(cycle(readable), FILES)):
            shutil.copyfile(path, folder / f"{number}.pdf")
        rounds = [(seconds(plain_loop, folder), seconds(ours, folder)) for _ in range(ROUNDS)]
    plain, own = map(median, zip(*rounds, strict=True))
    print("| PDFs | Cores | pypdfium2 loop | somviewer | Ratio |\n|---|---|---|---|---|")
    print(f"| {FILES:,} | {thread_count()} | {plain:.2f} s | {own:.2f} s | {own / plain:.2f} |")


def seconds(read: Callable[[Path], list[str]], folder: Path) -> float:
    start = time.perf_counter()
    texts = read(folder)
    assert len(texts) == FILES
    return time.perf_counter() - start


def plain_loop(folder: Path) -> list[str]:
    texts = []
    for path in sorted(folder.iterdir()):
        with pypdfium2.PdfDocument(path) as pdf:
            texts.append("\n".join(page.get_textpage().get_text_range() for page in pdf))
    return texts


def ours(folder: Path) -> list[str]:
    return [document.text for document in corpus.read(folder, ReadOptions(), Progress()).documents]


if __name__ == "__main__":
    main(Path(sys.argv[1]))
