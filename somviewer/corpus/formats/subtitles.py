"""WebVTT and SRT: the spoken text in turns, each under its time and its speaker."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from somviewer.corpus.file import File
from somviewer.corpus.findings import Finding, Remark, Unreadable
from somviewer.documents import Document

_TIMES = r"\d+:\d\d(?::\d\d)?[.,]\d+ *--> *\d"
SIGNATURE = re.compile(rf"(?:.*\n){{0,4}}WEBVTT\b|\d+\s*\n{_TIMES}")

_CUE = re.compile(rf"^(?:\d+\n)? *(?={_TIMES})(.*)", re.MULTILINE)
_NAMED = re.compile(r"(?:>> ?|- ?)?(?:\[?([^\W\d_][^:\n\[\]]{0,40})\]?: +)?")  # as Zoom writes it
_LESS_THAN = re.compile(r"<(?![/a-zA-Z]|\d+:\d)")  # which the library would take for a tag
_POSITION = re.compile(r"\{\\an?\d+\}")
_TURN_SECONDS = 30  # that one time stands for, at most


@dataclass
class _Turn:
    start: int  # in seconds
    speaker: str
    lines: list[str] = field(default_factory=list)

    def ends_before(self, start: int, speaker: str, line: str) -> bool:
        """With its sentence, which captions may show by nothing but the next one's capital."""
        last, opening = self.lines[-1], line.partition(" ")[0]
        is_over = last.endswith(tuple(".?!。")) or (
            last[-1].isalpha() and opening[1:].islower() and opening[0].isupper()
        )
        return is_over or speaker != self.speaker or start - self.start >= _TURN_SECONDS

    def heading(self) -> str:
        minutes, seconds = divmod(self.start, 60)
        stamp = f"[{minutes // 60:02}:{minutes % 60:02}:{seconds:02}] "
        return f"{stamp}{self.speaker}: " if self.speaker else stamp


def read(file: File) -> Iterator[Finding]:
    import webvtt

    # SRT is WebVTT with commas in its times. A blank line before each cue makes either one valid.
    source, cues = _CUE.subn(
        lambda cue: "\n" + cue[1].replace(",", "."), file.text().replace("\xa0", " ")
    )
    captions = webvtt.from_string(f"WEBVTT\n\n{_LESS_THAN.sub('&lt;', source)}").captions
    if not (turns := _turns(captions)):
        raise Unreadable("it holds no subtitles")
    if cues > len(captions):
        yield Remark(file.name, "subtitles without text or with unreadable times are left out")
    paragraphs, asides, place = [], [], 0
    for turn in turns:
        paragraphs.append(turn.heading() + " ".join(turn.lines))
        asides.append((place, place + len(turn.heading())))
        place += len(paragraphs[-1]) + 2
    speakers = "; ".join(dict.fromkeys(turn.speaker for turn in turns if turn.speaker))
    fields = {"speakers": speakers} if speakers else {}
    yield Document("\n\n".join(paragraphs), "", file.name, fields=fields, asides=tuple(asides))


def _turns(captions: list[Any]) -> list[_Turn]:
    texts = [_POSITION.sub("", caption.text).strip() for caption in captions]
    openings = [_NAMED.findall(text)[0] for text in texts]
    are_named = sum(map(bool, openings)) > len(texts) / 3 and len(set(openings)) < len(texts)
    repeats = sum(
        a != b and a.rpartition("\n")[2] == b.partition("\n")[0] for a, b in pairwise(texts)
    )
    scrolls = repeats > len(texts) / 4  # as automatic captions do, which show each line twice
    turns: list[_Turn] = []
    shown: list[str] = []
    for caption, text, name in zip(captions, texts, openings, strict=True):
        speaker, start = caption.voice or "", int(caption.start_in_seconds)
        if are_named and not speaker:
            speaker, text = name or (turns[-1].speaker if turns else ""), _NAMED.sub("", text, 1)
        lines = list(filter(None, map(str.strip, text.split("\n"))))
        rolled = scrolls and lines[:1] == shown[-1:]
        shown = lines or shown
        if new := lines[rolled:]:
            if not turns or turns[-1].ends_before(start, speaker, new[0]):
                turns.append(_Turn(start, speaker))
            turns[-1].lines += new
    return turns
