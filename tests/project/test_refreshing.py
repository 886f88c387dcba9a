"""Work follows its document through whatever happens to the sources."""

import json
import random
import shutil
from dataclasses import replace

import numpy as np
import pytest

from somviewer import Atlas, Document, Progress, SomviewerError
from somviewer.cli import main
from somviewer.corpus import rereading
from somviewer.work.quotations import span_in
from tests.samples import read_table, themed_documents, write_folder, write_table

TEXTS = [document.text for document in themed_documents(10)]
SHORT = [" ".join(text.split()[1:4]) for text in TEXTS]


def noted(atlas):
    """With each document's text as its note."""
    for position, document in enumerate(atlas.documents):
        atlas.note(position, document.text)
    return atlas


def notes(atlas):
    keys = atlas.documents.keys.tolist()
    return {d.text: atlas.work.note_on(key) for d, key in zip(atlas.documents, keys, strict=True)}


def counts(atlas):
    return {name: count for name, count in vars(atlas.outcome).items() if count and name != "new"}


@pytest.mark.parametrize("texts", [TEXTS, SHORT], ids=["long", "short"])
@pytest.mark.parametrize("ids", ["none", "kept", "renumbered"])
def test_sorting_a_table_moves_no_note(tmp_path, texts, ids):
    def write(order):
        names = {"kept": order, "renumbered": range(len(order)), "none": ["x"] * len(order)}[ids]
        rows = [["id", "text"], *zip(names, (texts[at] for at in order), strict=True)]
        return write_table(tmp_path / "t.csv", [row[1:] if ids == "none" else row for row in rows])

    atlas = noted(Atlas.build(write(range(40))))
    write(random.Random(0).sample(range(40), 40))
    again = atlas.refresh()
    assert notes(again) == {text: text for text in texts} and len(again.documents) == 40
    assert np.array_equal(again.document_map.cells, atlas.document_map.cells) and not again.missing
    if ids == "renumbered":
        assert {d.id: d.text for d in again.documents} == {
            r["id"]: r["text"] for r in read_table(tmp_path / "t.csv")
        }


@pytest.mark.parametrize("has_ids", [True, False])
def test_rows_that_are_new_edited_and_gone(tmp_path, has_ids):
    def write(rows):
        rows = [("id", "text"), *rows.items()]
        return write_table(tmp_path / "t.csv", rows if has_ids else [row[1:] for row in rows])

    rows = {f"r{n}": text for n, text in enumerate(TEXTS)}
    atlas = noted(Atlas.build(write(rows)))
    rows["r3"] += " And a zebra."
    del rows["r5"]
    write({"new": "Auditors queried the ledger.", **dict(reversed(rows.items()))})
    again = atlas.refresh()
    assert counts(again) == {"added": 1, "updated": 1, "missing": 1}
    assert notes(again)[rows["r3"]] == TEXTS[3]
    assert notes(again)["Auditors queried the ledger."] == ""
    assert [d.text for d in again.missing] == [TEXTS[5]] and notes(again)[TEXTS[5]] == TEXTS[5]
    assert [again.query(word)[0].position for word in ("zebra", "ledger")] == [3, 40]
    assert again.refresh().model is again.model, "nothing more has changed"
    write({**rows, "r5": TEXTS[5], "new": "Auditors queried the ledger."})
    assert not again.refresh().missing
    again.undo()
    assert again.documents == atlas.documents


def test_another_persons_equal_answer_gets_no_note(tmp_path):
    rows = [[f"p{n}", text] for n, text in enumerate(TEXTS)]
    atlas = Atlas.build(
        write_table(tmp_path / "t.csv", [["id", "text"], ["ann", "Too slow"], *rows])
    )
    atlas.note(0, "Call her")
    write_table(tmp_path / "t.csv", [["id", "text"], *rows, ["bob", "Too slow"]])
    again = atlas.refresh()
    assert [d.id for d in again.missing] == ["ann"] and not again.work.note_on(again.keys(41)[0])


def test_next_months_survey_under_the_same_name_and_ids_takes_no_notes(tmp_path):
    atlas = noted(Atlas.build(write_table(tmp_path / "t.csv", [["id", "text"], *enumerate(TEXTS)])))
    others = [document.text for document in themed_documents(10, seed=1)]
    write_table(tmp_path / "t.csv", [["id", "text"], *enumerate(others)])
    again = atlas.refresh()
    assert notes(again) == {text: text for text in TEXTS} | dict.fromkeys(others, "")
    assert [d.id for d in again.documents[40:]] == list(map(str, range(40)))


def test_files_that_are_moved_swapped_and_edited(tmp_path):
    folder = write_folder(tmp_path / "notes", themed_documents(5))
    atlas = noted(Atlas.build(folder))
    (folder / "music/d3.txt").rename(folder / "space/elsewhere.txt")
    one, other = folder / "cooking/d0.txt", folder / "cooking/d4.txt"
    texts = one.read_text(), other.read_text()
    one.write_text(texts[1])
    other.write_text(texts[0])
    (folder / "sailing/d1.txt").write_text("All new words about tax.")
    before = (folder / "sailing/d5.txt").read_text()
    (folder / "sailing/d5.txt").unlink()
    (folder / "music/both.txt").write_text(f"{before} Moved and edited.")
    again = atlas.refresh()
    assert counts(again) == {"updated": 2, "moved": 3}
    by_id = {
        d.id: again.work.note_on(key)
        for d, key in zip(again.documents, again.keys(range(20)), strict=True)
    }
    assert by_id["cooking/d0.txt"] == texts[1] and by_id["music/both.txt"] == before
    assert by_id["space/elsewhere.txt"].startswith("Note 3")
    assert by_id["sailing/d1.txt"].startswith("Note 1")
    assert "space/elsewhere.txt" in [
        again.documents[at].id for at in again.find(where={"Label": "space"})
    ]


def test_a_map_that_moves_with_its_sources_finds_them(tmp_path):
    write_folder(tmp_path / "a" / "notes", themed_documents(5))
    Atlas.build(tmp_path / "a" / "notes").save(tmp_path / "a" / "m.somv")
    shutil.copyfile(tmp_path / "a" / "m.somv", tmp_path / "alone.somv")
    assert counts(Atlas.open(tmp_path / "alone.somv").refresh()) == {}
    (tmp_path / "a").rename(tmp_path / "b")
    assert counts(Atlas.open(tmp_path / "b" / "m.somv").refresh()) == {}
    assert counts(Atlas.open(tmp_path / "alone.somv").refresh()) == {"missing": 20, "skipped": 1}


def test_the_map_and_its_exports_in_a_source_folder_are_no_documents(tmp_path):
    atlas = Atlas.build(folder := write_folder(tmp_path, themed_documents(5)))
    atlas.save(folder / "m.somv")
    atlas.export(folder / "out.csv")
    assert not rereading.have_changed(atlas.collection.sources, Progress())
    assert atlas.refresh().model is atlas.model
    (folder / "music" / "new.txt").write_text("A violin")
    assert rereading.have_changed(atlas.collection.sources, Progress())


def test_a_removed_document_stays_away_until_it_is_added_again(tmp_path):
    atlas = noted(Atlas.build(folder := write_folder(tmp_path, themed_documents(5))))
    gone = atlas.documents[2]
    fewer = atlas.remove([2])
    assert len(fewer.work.notes) == 19 and all(text == note for text, note in notes(fewer).items())
    assert gone.id not in [hit.id for hit in fewer.query(gone.text, 30)]
    assert np.array_equal(fewer.document_map.cells, np.delete(atlas.document_map.cells, 2))
    (folder / gone.id).write_text(f"{gone.text} Edited.")
    assert len(fewer.refresh().documents) == 19 and len(fewer.add(folder / gone.id).documents) == 20
    fewer.undo()
    assert notes(fewer) == notes(atlas) and fewer.documents == atlas.documents
    with pytest.raises(SomviewerError, match="leave no document"):
        atlas.remove(range(20))


def test_adding_what_is_on_the_map_makes_no_copies(tmp_path):
    atlas = noted(Atlas.build(folder := write_folder(tmp_path / "notes", themed_documents(5))))
    assert atlas.add(folder / "music").documents == atlas.documents
    (folder / "music/d3.txt").write_text("A zebra plays the violin.")
    (folder / "space/unasked.txt").write_text("A comet")
    edited = atlas.add(folder / "music/d3.txt")
    assert counts(edited) == {"updated": 1}
    assert notes(edited)["A zebra plays the violin."].startswith("Note 3")
    assert counts(Atlas.build(folder / "music").add(folder)) == {"added": 16}


@pytest.mark.parametrize("has_ids", [True, False])
def test_an_overlapping_table_adds_only_its_other_rows(tmp_path, has_ids):
    answers = ["Fine" if n % 3 == 0 else text for n, text in enumerate(SHORT)]
    rows = [[f"r{n}", text][not has_ids :] for n, text in enumerate(answers)]
    header = ["id", "text"][not has_ids :]
    atlas = Atlas.build(write_table(tmp_path / "may.csv", [header, *rows[:25]]))
    both = atlas.add(write_table(tmp_path / "june.csv", [header, *rows[12:]]))
    assert sorted(d.text for d in both.documents) == sorted(answers)
    assert both.refresh().documents == both.documents and not both.refresh().missing


def test_two_surveys_that_both_count_from_one_are_both_kept(tmp_path):
    def survey(name, texts):
        return write_table(tmp_path / name, [["id", "text"], *enumerate(["Too slow", *texts], 1)])

    both = Atlas.build(survey("may.csv", SHORT[:20])).add(survey("june.csv", SHORT[20:]))
    assert len(both.documents) == len(both.refresh().documents) == 42
    assert {name: len(own) for name, own in both.field("Source file").groups.items()} == {
        "june.csv": 21,
        "may.csv": 21,
    }
    both.export(tmp_path / "out.csv")
    assert read_table(tmp_path / "out.csv")[-1]["som_source_file"] == "june.csv"


def test_the_map_remembers_its_roles_and_the_order_of_day_and_month(tmp_path):
    header = ["why", "text", "date"]
    rows = [[text, "Filler that is not mapped", "25/03/2024"] for text in TEXTS]
    atlas = Atlas.build(write_table(tmp_path / "a.csv", [header, *rows]), text_column="why")
    atlas.save(tmp_path / "m.somv")
    more = write_table(tmp_path / "b.csv", [header, ["A zebra", "Other filler", "01/02/2024"]])
    last = Atlas.open(tmp_path / "m.somv").add(more).refresh().documents[-1]
    assert (last.text, last.date) == ("A zebra", "2024-02-01")
    assert len(atlas.add(tmp_path / "a.csv", text_column="text").documents) == 80


def test_roles_change_at_any_time_even_without_the_file(tmp_path):
    rows = [[f"p{n}", text, f"zebra {n}", "ab"[n % 2], "2020"] for n, text in enumerate(TEXTS)]
    table = write_table(tmp_path / "t.csv", [["who", "liked", "disliked", "shop", "when"], *rows])
    first = {"text_column": ["liked", "disliked"], "id_column": "", "label_column": ""}
    noted(Atlas.build(table, **first)).save(tmp_path / "m.somv")
    roles = {
        "text_column": "disliked",
        "id_column": "who",
        "label_column": "shop",
        "date_column": "when",
    }
    expected, atlas = Atlas.build(table, **roles).documents, Atlas.open(tmp_path / "m.somv")
    changed = atlas.refresh(**roles)
    assert changed.documents == expected == changed.refresh().documents
    assert not changed.query("violin")
    table.unlink()
    changed = atlas.refresh(**roles)
    assert changed.documents == expected and notes(changed)["zebra 7"] == f"{TEXTS[7]}\n\nzebra 7"
    assert changed.refresh(**first, date_column="").documents == atlas.documents


def test_the_commands(tmp_path, capsys):
    folder, path = write_folder(tmp_path / "notes", themed_documents(5)), str(tmp_path / "m.somv")

    def run(*arguments):
        assert main([*arguments, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    run("build", str(folder), "-o", path)
    (folder / "music/d3.txt").unlink()
    (folder / "music/new.txt").write_text("A violin")
    facts = run("refresh", path)
    assert (facts["documents"], facts["missing"], facts["changes"]["added"]) == (
        21,
        ["music/d3.txt"],
        1,
    )
    assert main(["remove", path, "space/d2.txt", "nothing"]) == 1
    facts = run("remove", path, "space/d2.txt", "--missing")
    assert (facts["documents"], facts["missing"]) == (19, [])
    assert run("refresh", path)["documents"] == 19


def test_a_quotation_is_found_after_an_edit_elsewhere():
    atlas = Atlas.build([*TEXTS, Document("It is so. They say it is so. It is so, I think.")])
    atlas.quote(40, 19, 27, "said")
    (quotation,) = atlas.work.quotations["said"]
    assert span_in("Well. It is so; it is so. They say it is so. It is so.", quotation) == (35, 43)
    assert span_in("It is not.", quotation) is None


def survey(path, header, rows):
    return write_table(path / "t.csv", [header, *rows])


@pytest.mark.parametrize("header", [["No.", "answer"], ["id", "answer"]])
@pytest.mark.parametrize(
    "change", [sorted, lambda texts: texts[1:], lambda texts: texts[:-2] + texts[-1:]]
)
def test_row_numbers_that_shift_move_no_note(tmp_path, header, change):
    atlas = noted(Atlas.build(survey(tmp_path, header, enumerate(SHORT, 1))))
    survey(tmp_path, header, enumerate(change(SHORT), 1))
    again = atlas.refresh()
    assert notes(again) == {text: text for text in SHORT} and len(again.documents) == 40
    assert {d.text for d in again.missing} == set(SHORT) - set(change(SHORT))


@pytest.mark.parametrize("first", ["id", "No."])
def test_other_people_with_the_same_stock_answers_take_no_notes(tmp_path, first):
    def write(month, texts):
        rows = [
            [n, f"{month} {n}", 20 + (n * len(month)) % 50, "No" if n % 4 else text]
            for n, text in enumerate(texts)
        ]
        return survey(tmp_path, [first, "name", "age", "answer"], rows)

    atlas = noted(Atlas.build(write("may", SHORT), text_column="answer")).remove(range(20))
    write("june", SHORT[::-1][1:])
    assert counts(atlas.refresh()) == {"added": 39, "missing": 20}


@pytest.mark.parametrize("has_ids", [True, False])
def test_another_column_in_a_sorted_table_of_short_answers(tmp_path, has_ids):
    rows = [
        [f"p{n // 4}", ("price", "taste", "staff", "speed")[n % 4], "Fine" if n % 3 == 0 else text]
        for n, text in enumerate(SHORT)
    ]
    header = ["id" if has_ids else "who", "question", "answer"]
    atlas = Atlas.build(survey(tmp_path, header, rows), text_column="answer").remove([1, 3])
    survey(tmp_path, [*header, "code"], [[*row, "x"] for row in reversed(rows)])
    again = atlas.refresh()
    assert counts(again) == {"updated": 38}
    assert [replace(d, fields=d.fields | {"code": "x"}) for d in atlas.documents] == again.documents
    assert len(again.refresh(text_column="question").documents) == 38


def test_a_renamed_text_column_stays_the_text(tmp_path):
    rows = list(zip(SHORT, TEXTS, strict=True))
    atlas = Atlas.build(survey(tmp_path, ["why", "text"], rows), text_column="why")
    survey(tmp_path, ["reason", "text"], rows)
    assert atlas.refresh().documents == atlas.documents


def test_mail_is_known_by_what_it_says_not_by_its_place(tmp_path):
    def write(name, numbers):
        mails = (
            f"From a Mon Jun  3 10:30:00 2024\nMessage-ID: <{n}@x>\n\n{TEXTS[n]}\n\n"
            for n in numbers
        )
        (tmp_path / name).write_text("".join(mails))
        return tmp_path / name

    atlas = Atlas.build(write("a.mbox", range(30)))
    assert counts(atlas.add(write("b.mbox", range(40))))["added"] == 10
    write("a.mbox", [*range(27), 30, 31, 32])
    assert counts(atlas.refresh()) == {"added": 3, "missing": 3}


def test_a_folder_is_known_in_its_archive(tmp_path):
    atlas = Atlas.build(folder := write_folder(tmp_path / "notes", themed_documents(5)))
    assert (
        atlas.add(shutil.make_archive(tmp_path / "notes", "zip", folder)).documents
        == atlas.documents
    )


def test_the_documents_of_a_file_that_cannot_be_read_are_not_missing(tmp_path):
    atlas = Atlas.build(table := survey(tmp_path, ["text"], zip(TEXTS)))
    table.write_bytes(b"")
    assert counts(atlas.refresh()) == {"skipped": 1}
