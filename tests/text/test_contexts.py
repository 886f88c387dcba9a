import random

import numpy as np
import pytest

from somviewer import Atlas, Document, Progress, corpus
from somviewer.model import build
from somviewer.settings import ReadOptions, Settings
from somviewer.text.contexts import average_contexts, word_contexts
from tests.samples import themed_documents

KINDS, MEMBERS = 8, 60


def word(role, kind, number):
    """A made-up word that no stemmer shortens."""
    letters = "bcdfghjkmp"
    return f"{role}{letters[kind]}{letters[number // 10]}{letters[number % 10]}x"


def sparse_sentences():
    """Each word is used four times, between two of the many words that go with its kind."""
    rng = random.Random(0)
    return [
        f"{word('qa', kind, rng.randrange(30))} {word('zo', kind, member)} "
        f"{word('vu', kind, rng.randrange(30))}."
        for kind in range(KINDS)
        for member in range(MEMBERS)
        for _ in range(4)
    ]


def stats_of(texts, **options):
    documents = [text if isinstance(text, Document) else Document(text) for text in texts]
    collection = corpus.read(documents, ReadOptions(), Progress())
    settings = Settings.of(features="categories", language="en", **options)
    return build.prepare(collection, settings, Progress()).stats


def test_words_of_a_kind_share_cells_though_they_share_few_neighbours():
    atlas = Atlas.build(sparse_sentences(), features="categories", language="en", word_size="8x8")
    cells = [[w[:3] for w in atlas.words_in(cell)] for cell in range(64)]
    at_home = sum(max(map(kinds.count, kinds), default=0) for kinds in cells)
    assert at_home / len(atlas.words) > 0.85, "the random projection reaches 0.8"


def test_a_stock_phrase_does_not_hide_what_a_word_is_like():
    uses = [
        f"{verb} {grain}."
        for verb in ("sow", "reap", "mill", "thresh", "store", "ship", "malt", "bake")
        for grain in ("wheat", "rye")
    ]
    stats = stats_of(
        [*uses, *["Winter wheat."] * 5, "Winter coat."], find_copies=False, find_boilerplate=False
    )
    terms = [stats.tokens.vocabulary.words[term] for term in stats.mapped]
    vectors = dict(zip(terms, word_contexts(stats, np.random.default_rng(0)), strict=True))
    assert vectors["wheat"] @ vectors["rye"] > vectors["wheat"] @ vectors["coat"]


@pytest.mark.parametrize(
    ("options", "published"),
    [
        ({}, False),
        ({"algorithm": "mmwq"}, False),
        ({"preset": "marginal-median"}, True),
        ({"preset": "zipf", "algorithm": "som"}, True),
        ({"as_printed": True}, True),
    ],
)
def test_only_the_presets_and_printed_rules_take_the_papers_contexts(options, published):
    stats = stats_of(themed_documents(), **options)
    used, papers = (f(stats, np.random.default_rng(0)) for f in (word_contexts, average_contexts))
    assert np.array_equal(used, papers) == published


@pytest.mark.parametrize(
    "others",
    [[], ["anchor", "comet"], [word("zo", 0, n) for n in range(60)], sparse_sentences()[::25]],
    ids=["alone", "a few", "more than the components", "among sentences"],
)
def test_a_word_without_any_neighbour_is_mapped(others):
    atlas = Atlas.build(["violin", *others], features="categories", language="en")
    assert atlas.word_map.cells.min() >= 0 and "violin" in atlas.words
    assert atlas.query("violin")[0].document.text == "violin"


def test_a_map_saved_with_the_papers_contexts_answers_as_it_did(tmp_path, monkeypatch):
    def answers(atlas):
        return [(hit.cell, hit.score) for hit in atlas.query("violin choir harbour", 30)]

    with monkeypatch.context() as patched:
        patched.setattr("somviewer.text.features.word_contexts", average_contexts)
        built = Atlas.build(themed_documents(), features="categories")
        expected = answers(built)
        built.save(tmp_path / "m.somv")
    assert answers(Atlas.open(tmp_path / "m.somv")) == expected
    assert answers(Atlas.build(themed_documents(), features="categories")) != expected
