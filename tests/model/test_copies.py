"""Documents that repeat another count once."""

import json
import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from somviewer import Atlas, Document
from somviewer.cli import main
from somviewer.explore.difference import difference
from tests.samples import read_table, themed_documents

TITLE = "Tides and <i>harbours</i> of the Côte d'Azur: a survey"


def ris(folder, name, *records):
    lines = [
        f"{tag}  - {value}"
        for record in records
        for tag, value in {"TY": "JOUR", **record, "ER": ""}.items()
    ]
    (folder / f"{name}.ris").write_text("\n".join(lines), "utf-8")


def papers(seed):
    return [
        {"TI": f"On {d.text[4:50]}", "AU": f"Writer{n}x{seed}, A.", "PY": 2020, "AB": d.text * 2}
        for n, d in enumerate(themed_documents(6, seed))
    ]


@pytest.mark.parametrize(
    ("changes", "is_copy"),
    [
        ({"TI": "TIDES AND HARBOURS OF THE COTE D’AZUR - A SURVEY.", "AU": "Muller J"}, True),
        ({"TI": "Tides and harbours of the C&ocirc;te d'Azur"}, True),
        ({"PY": 2020}, True),
        ({"TI": TITLE.replace("Tides", "Tiles")}, False),
        ({"TI": f"{TITLE} protocol", "AB": themed_documents(1, 9)[2].text * 2}, False),
        ({"TI": "Gezeiten", "AU": "", "DO": "https://doi.org/10.1000/AB1"}, True),
        ({"DO": "10.1000/other"}, False),
        ({"AU": "Rossi, Carla"}, False),
        ({"PY": 2009}, False),
        ({"TI": f"{TITLE}, part II"}, False),
    ],
)
def test_the_same_record_from_two_databases(tmp_path, changes, is_copy):
    record = {"TI": TITLE, "AU": "Müller, Jan", "PY": 2019}
    ris(
        tmp_path,
        "a",
        record | {"DO": "10.1000/ab1", "AB": themed_documents(1, 9)[1].text * 2},
        *papers(1),
    )
    ris(tmp_path, "b", record | changes, *papers(2))
    assert Atlas.build(tmp_path).copies == ({25: 0} if is_copy else {})


def test_editorials_are_not_each_others_copies(tmp_path):
    editorial = {"TI": "Editorial", "AU": "Müller, Jan", "PY": 2019}
    ris(
        tmp_path,
        "a",
        *(editorial | {"AB": own["AB"]} for own in papers(3)[:4]),
        editorial,
        *papers(1),
    )
    assert not Atlas.build(tmp_path).copies


@pytest.fixture
def doubled():
    """Every long text twice, the second time a little changed, and equal short answers."""
    first = [
        replace(d, text=f"{d.text} {e.text}")
        for d, e in zip(themed_documents(20), themed_documents(20, 1), strict=True)
    ]
    again = [replace(d, text=d.text.upper() + " Fin.", id=f"{d.id}b") for d in first]
    return Atlas.build(
        [*first, *again, *(Document("Too expensive", id=f"s{n}") for n in range(30))]
    )


def test_copies_keep_their_rows_and_count_once(doubled, tmp_path, capsys):
    assert doubled.copies == {80 + at: at for at in range(80)}
    assert doubled.document_map.counts.sum() == sum(r.size for r in doubled.regions) == 110
    assert doubled.themes().total == 110 and len(doubled.field("Label").groups["music"]) == 20
    assert all(hit.position < 80 for hit in doubled.query("violin", 15))
    assert 0 not in [hit.position for hit in doubled.more_like(80)]
    assert len(doubled.find(where={"Label": "music"})) == 40
    doubled.save(path := tmp_path / "m.somv")
    main(["info", str(path), "--json"])
    facts = json.loads(capsys.readouterr().out)
    assert (facts["documents"], facts["mapped"], facts["copies"]) == (190, 190, 80)
    Atlas.open(path).export(tmp_path / "t.csv")
    rows = read_table(tmp_path / "t.csv")
    assert [row["som_copy_of"] for row in rows] == [""] * 80 + [f"d{n}" for n in range(80)] + [
        ""
    ] * 30
    assert [row["som_region"] for row in rows[:80]] == [row["som_region"] for row in rows[80:160]]


def test_copies_share_their_tags(doubled):
    doubled.tag([83], "good")
    assert doubled.tags_of(3) == ["good"]
    assert doubled.find(where={"Tag": "good"}).tolist() == [3, 83]
    assert doubled.themes(of="tags").counts.tolist() == [1]
    doubled.tag([3], "good", False)
    assert doubled.tags_of(83) == []


def test_an_overruling_outlasts_saving_training_and_removing(doubled, tmp_path):
    doubled.keep_apart([85]).save(tmp_path / "m.somv")
    atlas = Atlas.open(tmp_path / "m.somv")
    assert atlas.document_map.counts.sum() == 111
    assert 85 not in atlas.retrain(seed=1).copies and len(atlas.remove([0]).copies) == 78
    assert 85 in atlas.keep_apart([85], False).copies


def test_an_added_copy_is_found_and_is_not_new(doubled):
    more = doubled.add(
        [Document(doubled.documents[7].text + " End.", doubled.documents[7].title, "x")]
    )
    assert more.copies[190] == 7 and not more.novel


def test_a_common_footer_makes_no_copies():
    footer = " ".join(f"clause{n} applies" for n in range(150))
    assert not Atlas.build([f"{d.text}\n\n{footer}" for d in themed_documents(10)]).copies


@pytest.mark.parametrize("times", [2, 3])
def test_copies_make_no_difference_between_groups_drawn_by_lot(times):
    texts = [
        f"{d.text} {e.text}"
        for d, e in zip(themed_documents(60), themed_documents(60, 1), strict=True)
    ]
    model, lit = Atlas.build(texts * times).model, 0
    for seed in range(40):
        half = np.tile(np.random.default_rng(seed).random(len(texts)) < 0.5, times)
        lit += difference(model, half, ~half, ("a", "b")).leanings.any()
    assert lit <= 4


def test_copies_in_five_databases_are_found_without_their_dois(data, tmp_path):
    doi = re.compile(r"10\.\d{4,9}(/|%2[fF])\S*[^\s.]")
    for path in (data / "gambling").iterdir():
        (tmp_path / path.name).write_text(doi.sub("", path.read_text("utf-8")), "utf-8")
    fields = Atlas.build(data / "gambling").documents.column("fields")
    found = (doi.search(own.get("doi", "") or own.get("L3", "")) for own in fields)
    dois = {at: match[0].lower() for at, match in enumerate(found) if match}
    copies, pairs = Atlas.build(tmp_path).copies, list(combinations(dois, 2))
    true = {(a, b) for a, b in pairs if dois[a] == dois[b]}
    claimed = {(a, b) for a, b in pairs if copies.get(a, a) == copies.get(b, b)}
    assert len(true & claimed) >= 0.97 * max(len(true), len(claimed)) > 500


def test_work_goes_on_to_the_copy_that_stays(doubled):
    doubled.tag(range(80), "seen")
    doubled.move([0, 1, 2], "Mine")
    for rest in (doubled.remove(range(80)).retrain(), doubled.subset(range(80, 160))):
        assert len(rest.find(where={"Tag": "seen"})) == 80
        assert rest.numbered_regions[rest.names.index("Mine")].positions.tolist() == [0, 1, 2]


def test_a_fuller_copy_takes_its_originals_place_in_an_edited_region(tmp_path):
    record = {"TI": TITLE, "DO": "10.1000/ab1"}
    ris(tmp_path, "a", record, *papers(1))
    atlas = Atlas.build(tmp_path)
    atlas.move([0], "Mine")
    ris(tmp_path, "b", record | {"AB": themed_documents(1, 9)[1].text}, *papers(2))
    later = atlas.refresh()
    assert later.copies == {0: 25} and 25 in later.find(where={"som_region": "Mine"})


def test_the_same_sentence_from_people_who_differ_is_no_copy():
    text = "The morning ferry leaves the harbour far too early for anyone who takes children "
    text += "to school by bus first."
    same = [Document(text, id=f"r{n}", fields={"age": str(20 + n)}) for n in range(5)]
    assert not Atlas.build(themed_documents(5) + same).copies
