"""Large collections, made by recombining sentences of the real ones.

A document takes its sentences from a few neighbouring texts, so it has a subject. Made-up words,
drawn from a Zipf law without an end, keep the vocabulary growing.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np

from benchmarks.common import read

SOMVIEWER = [sys.executable, "-m", "somviewer"]
# A child's peak memory starts at its parent's, so the parent is a small one.
_MEASURING = """
import os, resource, subprocess, sys, time
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # as in an installed package
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
_LETTERS = str.maketrans("0123456789", "bakelimoru")


def write(path: Path, data: Path, documents: int, words: int) -> Path:
    sources = [
        read(data / name).documents for name in ("reuters21578", "bbc.tar.xz", "travel.jsonl")
    ]
    texts = sorted((item for source in sources for item in source), key=lambda item: item.labels)
    sentences = [
        " ".join(part.split()) for item in texts for part in re.split(r"(?<=\.)\s", item.text)
    ]
    sentences = [sentence for sentence in sentences if 30 < len(sentence) < 400]
    each = round(words / np.mean([sentence.count(" ") + 1 for sentence in sentences[::50]]))
    rng = np.random.default_rng(0)
    with path.open("w", encoding="utf-8") as file:
        for number in range(documents):
            picks = (rng.integers(len(sentences)) + rng.integers(40, size=each)) % len(sentences)
            made_up = " ".join(f"x{rank}".translate(_LETTERS) for rank in rng.zipf(1.3, 2))
            text = " ".join([*(sentences[pick] for pick in picks), made_up])
            file.write(json.dumps({"id": number, "text": text}) + "\n")
    return path


def process(*command: object, cwd: Path | None = None) -> tuple[float, float]:
    """The seconds and the peak gigabytes of a whole process. Needs a Unix."""
    measuring = [sys.executable, "-c", _MEASURING, *map(str, command)]
    output = subprocess.run(measuring, cwd=cwd, capture_output=True, check=True).stdout
    seconds, peak = map(float, output.split())
    return seconds, peak / 1e9 * (1 if sys.platform == "darwin" else 1024)
