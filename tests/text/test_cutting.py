from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from somviewer import Document
from somviewer.text.cutting import LONGEST, cut
from somviewer.text.outline import headings_in, lists_in, time_at
from tests.samples import THEMES, themed_documents

PIECES = [
    "word ",
    "Other words. ",
    "\n",
    "\n\n",
    "x" * 700,
    "語。",
    "# Head\n",
    "\U0001f600",
    ". . . 4\n",
]


@given(st.lists(st.tuples(st.sampled_from(PIECES), st.integers(1, 90)), min_size=1, max_size=25))
def test_passages_hold_all_of_a_text_once(pieces):
    text = "Start " + "".join(piece * times for piece, times in pieces)
    cuts = cut(Document(text))
    spans = list(zip(cuts.starts.tolist(), cuts.stops.tolist(), strict=True))
    assert all(0 < stop - start <= LONGEST for start, stop in spans)
    assert all(one[1] <= other[0] for one, other in pairwise(spans))
    assert "".join("".join(text[a:b] for a, b in spans).split()) == "".join(text.split())


def test_cuts_fall_where_the_subject_changes_even_without_paragraphs():
    by_theme = [[d.text for d in themed_documents(10) if d.labels == (t,)] for t in THEMES]
    parts = [" ".join(texts) + " " for texts in by_theme]
    starts = cut(Document("".join(parts))).starts
    assert all(abs(starts - change).min() < 60 for change in np.cumsum(list(map(len, parts)))[:-1])


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("[00:01:02] Ann: so\n[00:12:34] Bo: HERE", "00:12:34"),
        ("Ann (1:05): HERE\nBo (2:10): no", "1:05"),
        ("Speaker 1  12:34\nWell. HERE\nSpeaker 2  12:50\nYes", "12:34"),
        ("03:20 Ann: HERE\n03:40 Bo: no", "03:20"),
        ("At noon (12:30) as agreed.\nOr (12:45) then. HERE", ""),
        ("We met at 12:30 and left. HERE", ""),
    ],
)
def test_a_transcripts_time(text, time):
    assert time_at(text, text.index("HERE")) == time


def test_a_reference_list_ends_where_its_entries_do():
    prose = "Plain words go on here. " * 60
    entries = "".join(f"Author{n}, A. ({1990 + n}). A title of a paper.\n" for n in range(8))
    text = f"{prose}\nReferences\n{entries}\nAppendix\n{prose}"
    ((start, stop),) = lists_in(text)
    assert text[start:stop].strip() == f"References\n{entries}".strip()


def test_comments_in_code_are_no_headings():
    text = "# Title\n\nSome words.\n```sh\n# install it\npip install\n```\n"
    assert headings_in(text, False) == [0] and headings_in(text, True) == []
