import random
import sys
from dataclasses import replace

import numpy as np
import pytest

from somviewer import Atlas, Document, SomviewerError
from tests.samples import answers, themed_documents


def test_a_pasted_copy_finds_its_document_first_in_its_own_cell(atlas):
    for position, document in enumerate(atlas.documents):
        answer = atlas.answer(document.content)
        assert (answer.hits[0].position, answer.hits[0].cell) == (
            position,
            atlas.document_map.cells[position],
        )


def test_a_rare_word_leads_a_short_query():
    atlas = Atlas.build([*themed_documents(), Document("An oven called Zenobia", id="wanted")])
    assert atlas.query("zenobia violin")[0].id == "wanted"


def test_every_hit_says_why_even_without_a_shared_word(atlas):
    hits = atlas.query("violin", 40)
    assert any("violin" not in hit.document.text for hit in hits)
    for hit in hits:
        marked = [run for run, is_marked in hit.highlighter.runs(hit.snippet) if is_marked]
        assert marked
        assert (
            set(marked)
            <= set(hit.words)
            <= set(hit.document.content.lower().replace(".", " ").split())
        )


def test_more_like_this_leaves_the_document_out(atlas):
    hits = atlas.more_like(5)
    assert 5 not in [hit.position for hit in hits]
    assert [hit.document.labels for hit in hits] == [atlas.documents[5].labels] * 10


def test_marks_refine_the_ranking(atlas):
    def sailing(**marks):
        return sum(
            hit.document.labels == ("sailing",) for hit in atlas.query("anchor violin", 20, **marks)
        )

    assert sailing(irrelevant=[1]) < sailing() < sailing(relevant=[1])
    first = atlas.query("anchor")[0].position
    assert first not in [hit.position for hit in atlas.query("anchor", irrelevant=[first])]


def test_neighbours_match_a_search_among_all_documents():
    rows = Atlas.build(themed_documents(600), epochs=1).model.index.rows
    neighbours = rows.neighbours
    assert len(neighbours.centres) > 1
    cosines, width = rows.embeddings @ rows.embeddings.T, neighbours.links.shape[1]
    crowding = np.sort(cosines)[:, -width:].mean(1)
    assert np.mean(np.abs(neighbours.crowding - crowding) < 2e-3) > 0.99
    nearest = np.argsort(cosines)[:, -2 * width :]
    merits = np.sort(np.take_along_axis(cosines, nearest, 1) - crowding[nearest])[:, width:]
    found = np.sort(neighbours.similarities - crowding[neighbours.links])
    assert np.mean(np.abs(found - merits) < 4e-3) > 0.98


def test_meanings_find_what_shares_no_word(meanings, tmp_path):
    meanings(themed_documents(10)).save(tmp_path / "m.somv")
    atlas = Atlas.open(tmp_path / "m.somv")
    assert [atlas.query(word)[0].document.labels[0] for word in ("astronaut", "chef", "yacht")] == [
        "space",
        "cooking",
        "sailing",
    ]
    assert atlas.query("qzxwvk") == []


def test_meanings_cover_a_whole_long_document_but_no_footer(meanings):
    opening = "The minutes of the meeting were read and approved. " * 60
    endings = {
        "sea": "The yacht sailed into port. " * 60,
        "sky": "The astronaut flew to Mars. " * 60,
    }
    atlas = meanings(
        [*themed_documents(5), *(Document(opening + end, id=id_) for id_, end in endings.items())]
    )
    for word, sign in (("spacecraft", 1), ("ferry", -1)):
        sea, sky = atlas.answer(word).scores[-2:]
        assert sign * (sky - sea) > 0.01
    plain = [replace(d, title="") for d in themed_documents(10)]
    signed = [replace(d, text=f"{d.text}\n\nSent from my telephone") for d in plain]
    np.testing.assert_allclose(
        *(meanings(each).model.index.rows.embeddings for each in (plain, signed)), atol=1e-4
    )


def test_without_the_extra_the_message_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(SomviewerError, match=r'pip install "\.\[semantic\]"'):
        Atlas.build(["anchor"], features="semantic")


def test_a_folder_without_a_model_is_a_plain_message(tmp_path):
    with pytest.raises(SomviewerError, match=r"tokenizer\.json"):
        Atlas.build(["anchor"], features="semantic", model=tmp_path)


def test_negation_counts_and_equal_answers_score_alike():
    atlas = Atlas.build(["Good"] * 30 + ["Not good", "It wasn't good"] * 15 + ["Too slow"] * 30)
    hits = atlas.query("not good", 30)
    assert {hit.document.text for hit in hits} == {"Not good", "It wasn't good"}
    assert len({round(hit.score, 4) for hit in hits}) == 1


def test_the_meanings_share_follows_length_and_language(meanings):
    words = [f"{a}{b}{c}o" for a in "bdfgkl" for b in "aeiu" for c in "mnprstvwxz"]
    long = [" the ".join(random.Random(n).sample(words, 130)) for n in range(8)]
    german = [f"Die Kinder spielen mit dem Hund und der Katze Nummer {n}" for n in range(60)]
    short, long, german = (
        meanings(own).model.encoder.semantic.share for own in (answers(15), long, german)
    )
    assert short > 0.8 and long < 0.2 and german < 0.1
