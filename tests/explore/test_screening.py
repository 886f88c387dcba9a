"""Finding the rest, knowing when to stop, and handing the records back."""

from math import comb, floor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from somviewer import Atlas, Document, SomviewerError
from somviewer.search import stopping
from tests.samples import books, read_table, themed_documents

RIS = """TY  - CPAPER
ID  - 17
TI  - Tides & {harbours}: 100% of C_1
AU  - van der Berg, Ann
AU  - Müller, J.
T2  - Proceedings of the Coast
PY  - 2019
DA  - 2019/05/03/
SP  - 5
EP  - 9
AB  - The anchor holds at low tide, as our survey of forty harbours along the northern coast shows.
KW  - anchors
KW  - low tide
DO  - 10.1000/a_b
M3  - Survey
ER  -
TY  - JOUR
ID  - 18
TI  - Violins
AU  - Rossi, C.
PY  - 2020
AB  - A violin and a piano were heard in each of the forty concert halls that we visited last year.
KW  - music
ER  -
"""


def label(atlas, position):
    return atlas.documents[position].labels[0]


def follow(atlas, steps, wanted="music", query=""):
    for _ in range(steps):
        position = atlas.screening("t", query).next().position
        atlas.decide(position, "t", "yes" if label(atlas, position) == wanted else "no")


def test_one_example_leads_to_the_rest(atlas):
    with pytest.raises(SomviewerError, match="Tag one, or give a query"):
        atlas.suggest("t")
    assert {label(atlas, at) for at in atlas.suggest("t", query="comet")} == {"space"}
    atlas.tag(3, "t")
    atlas.reject([0, 7], "t")
    suggested = atlas.suggest("t", 500)
    assert sorted(suggested) == sorted(set(range(160)) - {0, 3, 7})
    assert {label(atlas, at) for at in suggested[:20]} == {"music"}


def test_reading_on_until_one_may_stop(atlas, tmp_path):
    follow(atlas, 19, query="violin")
    detour = atlas.screening("t").next()
    read = atlas.document_map.cells[atlas.screening("t").verdicts != 0]
    assert detour.is_detour and atlas.document_map.cells[detour.position] not in read
    follow(atlas, 24)
    screening = atlas.screening("t")
    assert (screening.found, screening.read) == (40, 43)
    assert [own[-1] for own in screening.curve] == [43, 40]
    more = screening.advice(0.9, 0.9).more
    follow(atlas, more - 1)
    assert not atlas.screening("t").advice(0.9, 0.9).may_stop
    follow(atlas, 1)
    atlas.save(tmp_path / "m.somv")
    assert Atlas.open(tmp_path / "m.somv").screening("t").advice(0.9, 0.9).may_stop and more < 110
    flow = atlas.info()["screening"]["t"]
    assert (flow["included"], flow["excluded"], flow["unread"]) == (40, 3 + more, 117 - more)


def test_what_is_skipped_comes_last_and_is_unread(atlas):
    atlas.tag(3, "t")
    first = atlas.screening("t").next().position
    atlas.decide(first, "t", "skip")
    screening = atlas.screening("t")
    assert screening.likeliest(500)[-1] == first and screening.read == 1


def test_what_is_accepted_stays_marked_and_unread_until_it_is_read(atlas, tmp_path):
    with pytest.raises(SomviewerError, match="at least 5"):
        atlas.accept("t")
    atlas.tag(range(3, 40, 4), "t")
    atlas.reject([at for at in range(40) if at % 4 != 3], "t")
    count, precision = atlas.accept("t", 0.5)
    assert count == 30 and 0.7 < precision < 1 and atlas.screening("t").read == 40
    assert (atlas.flow("t").included, atlas.flow("t").suggested) == (10, 30)
    atlas.decide(43, "t", "yes")
    atlas.export(tmp_path / "t.csv")
    rows = read_table(tmp_path / "t.csv")
    assert [rows[at]["som_tags"] for at in (3, 43, 47)] == ["t", "t", "t (suggested)"]


def test_passages_are_judged_one_by_one():
    atlas = Atlas.build(books())
    for _ in range(12):
        screening = atlas.screening("t", "violin choir")
        row = screening.next().row
        text = next(atlas.model.index.texts.of(np.array([row])))
        atlas.project.edit("", screening.decided(row, "yes" if "About music" in text else "no"))
        atlas = Atlas(atlas.project)
    assert atlas.screening("t").read == 12 and len(atlas.quotations("t")) >= 11
    assert not atlas.work.tags


@given(
    st.lists(st.booleans(), max_size=25),
    st.integers(0, 5),
    st.integers(0, 40),
    st.sampled_from([0.5, 0.8, 0.95]),
)
def test_the_stopping_test_against_its_definition(verdicts, before, unread, recall):
    found, chances = before + sum(verdicts), [1]
    for drawn in range(len(verdicts) + 1):
        finds, urn = sum(verdicts[len(verdicts) - drawn :]), unread + drawn
        wanted = floor(found / recall + 1e-9) + 1 - (found - finds)
        ways = (comb(wanted, k) * comb(urn - wanted, drawn - k) for k in range(finds + 1))
        chances.append(sum(ways) / comb(urn, drawn) if wanted <= urn else 0)
    got = stopping.chance_of_missing(np.array(verdicts, bool), before, unread, recall)
    assert got == pytest.approx(min(1, 3 * min(chances)), abs=1e-9)


@pytest.mark.parametrize("skill", [0, 2])
def test_stopping_when_told_reaches_the_target(skill):
    """Even where the order of reading is no better than chance."""
    rng, reached = np.random.default_rng(0), []
    for _ in range(60):
        wanted = np.arange(300) < 40
        order = wanted[np.argsort(-skill * wanted + rng.normal(size=300))]
        read = 10
        while stopping.chance_of_missing(order[:read], 0, 300 - read, 0.8) >= 0.1:
            read += 5
        reached.append(order[:read].sum() >= 32)
    assert np.mean(reached) >= 0.9


@pytest.mark.parametrize("suffixes", [[".ris"], [".bib"], [".bib", ".ris"], [".bib", ".bib"]])
def test_records_come_back_with_every_field_and_the_users_work(tmp_path, suffixes):
    (path := tmp_path / "in.ris").write_text(RIS, "utf-8")
    first = atlas = Atlas.build(path)
    atlas.tag(0, "to read")
    atlas.note(0, "Ask\nER  - Ann")
    for number, suffix in enumerate(suffixes):
        atlas.export(path := tmp_path / f"out{number}{suffix}")
        atlas = Atlas.build(path)
    (was, _), (now, _) = first.documents, atlas.documents
    assert (now.title, now.date, now.link) == (was.title, "2019-05-03", was.link)
    said = " ".join([now.text, *now.fields.values()])
    for part in (
        "van der Berg, Ann",
        "Müller, J.",
        "of the Coast",
        "low tide",
        "Survey",
        "to read",
        "Ask ER - Ann",
        "northern coast",
    ):
        assert part in said
    assert now.fields["entry type"].lower() in ("cpaper", "inproceedings", "conf")
    if suffixes == [".ris"]:
        assert was.fields.items() - now.fields.items() <= {("date", "2019/05/03/")}
        assert now.id == "17"


def test_any_document_can_be_a_record(tmp_path):
    Atlas.build([*themed_documents(1), Document("No title here", fields={"年齢": "7"})]).export(
        tmp_path / "a.bib"
    )
    documents = Atlas.build(tmp_path / "a.bib").documents
    assert len(documents) == 5 and "年齢: 7" in documents[4].fields["note"]
