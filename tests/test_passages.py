import json

import numpy as np
import pytest

from somviewer import Atlas, Document, SomviewerError
from somviewer.cli import main
from somviewer.explore.difference import difference
from tests.samples import THEMES, books, read_table, themed_documents, write_folder


@pytest.fixture
def shelf(tmp_path):
    return write_folder(tmp_path / "shelf", books())


@pytest.fixture
def library(shelf):
    return Atlas.build(shelf)


def test_only_long_documents_are_cut_and_never_in_a_preset():
    documents = [*books(2), *themed_documents(5)]
    atlas = Atlas.build(documents)
    assert [len(atlas.passages_of(at)) > 1 for at in range(4)] == [True, True, False, False]
    for options in ({"unit": "document"}, {"preset": "marginal-median"}):
        assert Atlas.build(documents, **options).info()["passages"] == len(documents)


def test_a_hit_is_a_passage_with_its_page_heading_and_sentence(library):
    hits = library.query("zeppelin at dawn", 6)
    assert len({hit.id for hit in hits}) == 6 and {hit.place.page for hit in hits} == {7}
    for hit in hits:
        assert hit.snippet.startswith("The zeppelin") and hit.place.heading.startswith("6.1 About")
        assert hit.document.text.startswith("The zeppelin", hit.landing)
    assert len({(h.id, h.start) for h in library.query("violin", 10, passages=True)}) == 10


def test_contents_and_running_headers_are_found_but_do_not_lead_or_shape(library):
    assert all(hit.place.page > 1 for hit in library.query("about music", 6))
    assert "quokkas" not in library.words and len(library.find("quokkas")) == 6
    assert [match.place.page for match in library.concordance("contents")] == [1] * 6
    assert library.passage_map.cells[library.passages_of(0)[0].row] == -1


def test_regions_are_subjects_and_not_files(library):
    for region in library.regions:
        passages = [each for cell in region.cells for each in library.passages_in(cell)]
        assert len({each.place.heading.split()[-1] for each in passages}) == 1
        assert region.passages == len(passages)
        assert region.size == len({p.position for p in passages})


def test_one_book_does_not_take_over_the_map():
    sailing = [d.text for d in themed_documents(600, 1) if d.labels == (next(iter(THEMES)),)]
    atlas = Atlas.build(
        [Document("\n\n".join(sailing)), *themed_documents(25)], unit="auto", size=(6, 6)
    )
    own = {atlas.passage_map.cells[each.row] for each in atlas.passages_of(0)}
    assert len(atlas.passages_of(0)) > 100 and len(own) < 36 * 0.5


def test_the_concordance_has_every_match_and_a_phrase_only_as_such(library):
    expected = sum(d.text.lower().count("violin") for d in library.documents)
    assert len(list(library.concordance("violin"))) == expected > 50
    found = list(library.concordance('"landed at dawn"'))
    assert [(m.text, m.before[-2:].strip().isdigit()) for m in found] == [
        ("landed at dawn", True)
    ] * 6


def test_groups_are_compared_by_their_documents_not_their_passages():
    def leanings(documents, first):
        model = Atlas.build(documents, size=(4, 4)).model
        chosen = np.arange(len(documents)) < first
        return difference(model, chosen, ~chosen, ("a", "b")).leanings

    def long(themes, count, length, seed):
        texts = [d.text for d in themed_documents(count * length, seed) if d.labels[0] in themes]
        rng = np.random.default_rng(seed)
        return [Document("\n\n".join(rng.choice(texts, length))) for _ in range(count)]

    one, other = list(THEMES)[:2], list(THEMES)[2:]
    assert not leanings(long(one, 1, 200, 1) + long(other, 1, 200, 2), 1).any()
    assert not leanings(long(THEMES, 30, 45, 1) + long(THEMES, 30, 150, 2), 30).any()
    assert {-1, 1} <= set(np.sign(leanings(long(one, 15, 45, 1) + long(other, 15, 45, 2), 15)))


def test_quotations_outlast_training_and_an_edit_and_are_exported(library, shelf, tmp_path, capsys):
    start = library.documents[1].text.index("The zeppelin")
    library.quote(1, start, start + 24, "airships", "=first")
    library.quote(2, 0, 8, "front")
    path = shelf / "book1.txt"
    path.write_text("A new first page.\f" + path.read_text())
    (shelf / "book2.txt").write_text(
        (shelf / "book2.txt").read_text().replace("Contents", "Inside")
    )
    library.refresh().retrain(seed=3).save(saved := tmp_path / "m.somv")

    assert main(["export", str(saved), "-o", str(tmp_path / "q.csv"), "--rows", "quotations"]) == 0
    kept, lost = read_table(tmp_path / "q.csv")
    assert [kept[n] for n in ("id", "tag", "quotation", "page", "note")] == [
        "book1.txt",
        "airships",
        "The zeppelin of volume 1",
        "8",
        "'=first",
    ]
    assert kept["after"].startswith("landed at dawn") and kept["som_region"]
    assert [lost[n] for n in ("quotation", "page", "start")] == ["Contents", "", ""]

    arguments = ["-o", str(tmp_path / "p.csv"), "--rows", "passages", "--find", "zeppelin"]
    assert main(["export", str(saved), *arguments]) == 0
    assert ["zeppelin" in row["text"] for row in read_table(tmp_path / "p.csv")] == [True] * 6
    capsys.readouterr()
    assert main(["query", str(saved), "zeppelin volume", "--passages", "--json", "-k", "1"]) == 0
    assert json.loads(capsys.readouterr().out)["hits"][0]["page"] in (7, 8)


def test_tags_are_renamed_merged_and_deleted(library):
    library.tag([0, 1], "one")
    library.quote(2, 400, 420, "two")
    library.reject([0, 3], "two")
    library.colour_tag("two", "pink")
    shades = library.layer("Tag").shades
    library.rename_tag("one", "two")
    assert library.find(where={"Tag": "two"}).tolist() == [0, 1, 2]
    assert library.work.rejections == {"two": frozenset(library.keys(3))}
    assert np.array_equal(np.isnan(library.layer("Tag").shades), np.isnan(shades))
    assert library.layer("Tag").hues == [3]
    library.delete_tag("two")
    assert not library.quotations() and "Tag" not in library.field_names
    library.undo()
    assert len(library.quotations("two")) == 1
    with pytest.raises(SomviewerError, match="no tag 'three'"):
        library.rename_tag("three", "four")


def test_a_short_quotation_never_moves_to_another_turn(tmp_path):
    turns = [
        f"[00:{n:02}:00] Ann: {d.text}\n[00:{n:02}:30] Bo: Yeah."
        for n, d in enumerate(themed_documents(10))
    ]
    (path := tmp_path / "talk.txt").write_text("\n".join(turns))
    atlas = Atlas.build(path)
    start = atlas.documents[0].text.index("[00:07:30] Bo: ") + 15
    atlas.quote(0, start, start + 5, "agrees")
    path.write_text("Present: Ann and Bo.\n" + path.read_text())
    assert atlas.refresh().quotations()[0].place.time == "00:07:30"
    path.write_text(path.read_text().replace("[00:07:30] Bo: Yeah.", "[00:07:30] Bo: No."))
    edited = atlas.refresh()
    assert edited.quotations()[0].start == -1 and "1 quotation no longer" in str(edited.outcome)


def test_a_phrase_is_found_anywhere_in_a_very_long_text():
    filler = "Plain words go on here. "
    documents = [
        Document(filler * (8330 + n) + "a cafe\u0301 noir at last " + filler * 9000)
        for n in range(6)
    ]
    atlas = Atlas.build([*documents, Document("noir caf\u00e9 " + filler)])
    assert (
        len(atlas.find('"caf\u00e9 noir"')) == len(list(atlas.concordance('"caf\u00e9 noir"'))) == 6
    )
