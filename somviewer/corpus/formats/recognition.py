"""Scans and pictures to text, by models that come with the extra 'ocr' and run on this computer."""

from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np

from somviewer.corpus.file import File
from somviewer.corpus.findings import NEEDS_OCR, Finding, Remark, Unreadable
from somviewer.corpus.formats.pages import starts_of
from somviewer.corpus.formats.text import title_of
from somviewer.corpus.formats.typesetting import rejoined
from somviewer.documents import Document
from somviewer.errors import SomviewerError
from somviewer.util.arrays import Floats

LONGEST_SIDE = 2000  # pixels; the models scale a larger picture down to this
RECOGNISED = "its text was recognised from pictures, and may have errors"
UNRECOGNISED = "no text was recognised in it; Latin, Chinese and Japanese scripts can be"

_SURE = 0.87  # clean pages in the scripts that it knows score over 0.98, and Greek ones 0.81


def check_installed() -> None:
    if not all(map(find_spec, ("rapidocr", "onnxruntime"))):
        raise SomviewerError(
            "Text recognition is not installed. In somviewer's folder, install it with:\n"
            '  pip install ".[ocr]"'
        )


def read(file: File) -> Iterator[Finding]:
    if not file.form.ocr:
        raise Unreadable(f"it is a picture, which {NEEDS_OCR}")
    from PIL import Image, ImageOps, ImageSequence

    pages = []
    with file.open() as stream, Image.open(stream) as picture:
        for frame in ImageSequence.Iterator(picture) if picture.format == "TIFF" else [picture]:
            upright = ImageOps.exif_transpose(frame).convert("RGBA")
            paper = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright)
            pages.append(rejoined(text_in(paper.convert("RGB"))) + "\n\n")
            file.report(0)
    if not (text := "".join(pages).rstrip()):
        raise Unreadable(UNRECOGNISED)
    yield Remark(file.name, RECOGNISED)
    yield Document(text, title_of(text), file.name, pages=starts_of(pages) if pages[1:] else ())


def text_in(picture: Any) -> str:
    found = _engine()(picture)
    if not found.txts or np.average(found.scores, weights=[len(t) for t in found.txts]) < _SURE:
        return ""
    boxes = np.hstack([found.boxes.min(1), found.boxes.max(1)])
    height = float(np.median(boxes[:, 3] - boxes[:, 1]))
    blocks = in_reading_order(boxes, list(range(len(boxes))), height)
    return "\n\n".join("\n".join(found.txts[line] for line in block) for block in blocks)


def in_reading_order(boxes: Floats, lines: list[int], height: float) -> list[list[int]]:
    """Lines, as (left, top, right, bottom), in blocks: columns from the left, and then down.

    Where a title spans the columns, the widest gap across the page is cut first.
    """
    for axis, least in (0, 0.0), (1, 0.5 * height):
        order = sorted(lines, key=lambda line: boxes[line, axis])
        gaps = boxes[order[1:], axis] - np.maximum.accumulate(boxes[order[:-1], axis + 2])
        if len(gaps) and gaps.max() > least:
            cut = 1 + int(gaps.argmax())
            before = in_reading_order(boxes, order[:cut], height)
            return before + in_reading_order(boxes, order[cut:], height)
    return [sorted(lines)]


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "critical"})
