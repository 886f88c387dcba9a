from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from somviewer import Progress
from somviewer.search.snippets import Highlighter
from somviewer.text import tokens
from somviewer.text.analyser import Analyser
from somviewer.text.vocabulary import TokenStream
from somviewer.text.words import find_words, split_words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Boeing's 737, vitamin B12!", ["boeing", "737", "vitamin", "b12"]),
        ("1,750.5 low-pass snake_case", ["1,750.5", "low", "pass", "snake", "case"]),
        ("see https://example.org/a or me@example.org &amp; go", ["see", "or", "go"]),
        ("Café e\u0301le\u0300ve ﬁne", ["café", "élève", "fine"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("机器学习", ["机器", "学习"]),
        ("这个图书馆很大", ["这个", "图书馆", "很大"]),
        ("臺灣的圖書館", ["臺灣", "的", "圖書館"]),
        ("図書館でコンピューターを", ["図書館", "で", "コンピューター", "を"]),
        ("人々", ["人々"]),
        ("อาหารที่ร้านนี้สำหรับ", ["อาหาร", "ที่", "ร้าน", "นี้", "สำหรับ"]),
        ("<jats:p>a <strong>big</strong><br/>H<sub>2</sub>", ["a", "big", "h", "2"]),
        ('<span class="note">ferry</span> <XON> <name>', ["ferry", "xon", "name"]),
    ],
)
def test_words(text, words):
    assert split_words(text) == words


PIECES = (
    "a I It's n't l' 1 , . - @ < > / & ; # = \" { } [ ] ( ) _ b br class href http: www pause amp"
)


@settings(max_examples=3000)
@given(st.lists(st.sampled_from([*PIECES.split(), " ", "://", "x" * 39]), max_size=7).map("".join))
def test_the_quick_way_finds_the_same_words(text):
    assert split_words(text) == [word for _, _, word in find_words(text)]


def test_stop_words_have_no_term_and_forms_share_one():
    assert Analyser().terms(["the", "n", "computer", "sailing", "sails"]) == [
        "",
        "",
        "comput",
        "sail",
        "sail",
    ]


@given(st.lists(st.text("ab c.\n\té-7'’学\0", max_size=30), min_size=1, max_size=6))
def test_counts_match_splitting_each_text_on_its_own(texts):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tokens, "_BLOCK_CHARACTERS", 40)
        reading = TokenStream.of(texts, Analyser(), Progress())
    terms = reading.vocabulary.terms
    for text, row in zip(texts, reading.counts(Progress()).every.toarray(), strict=True):
        expected = Counter(filter(None, Analyser().terms(split_words(text))))
        assert {terms[term]: uses for term, uses in enumerate(row) if uses} == expected


def test_context_stops_at_the_end_of_a_sentence():
    reading = TokenStream.of(
        ["Oil the price. Gold price\nrose\n\nOil", "price"], Analyser(), Progress()
    )
    words = reading.vocabulary.words
    rows, columns = reading.successions(np.arange(len(words))).nonzero()
    pairs = {(words[row], words[column]) for row, column in zip(rows, columns, strict=True)}
    assert pairs == {("oil", "price"), ("gold", "price"), ("price", "rose")}


def test_a_snippet_shows_the_passage_with_most_of_the_terms():
    text = (
        "An anchor. " + "Nothing here. " * 40 + "The anchors held in the harbour. " + "End. " * 60
    )
    highlighter = Highlighter(Analyser(), frozenset({"anchor", "harbour"}))
    shown = highlighter.snippet(text)
    assert shown.startswith("The anchors held") and shown.endswith("…")
    assert [run for run, marked in highlighter.runs(shown) if marked] == [
        "anchors",
        "harbour",
    ]


@given(st.text("sail ing学习.", max_size=30))
def test_marking_loses_no_text(text):
    assert (
        "".join(run for run, _ in Highlighter(Analyser(), frozenset({"sail", "学习"})).runs(text))
        == text
    )
