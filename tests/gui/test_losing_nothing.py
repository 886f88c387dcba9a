import random
import shutil
import subprocess
import sys
import threading
import time
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from somviewer import Atlas, Document, corpus
from somviewer.gui.state import recovery
from somviewer.mapfile import saving
from tests.gui.user import CONTROL
from tests.samples import themed_documents, write_folder, write_table

Key = Qt.Key


def notes_in(atlas):
    documents = atlas.documents
    return {
        documents[int(documents.positions_of([key])[0])].text: atlas.work.note_on(key)
        for key in atlas.work.notes
    }


def write_note(user, words, note):
    """On the first document that has the words. Gives its text."""
    user.find(words)
    user.click_row(user.window.listing.table, 0)
    user.type(user.window.reader.note, note)
    return user.view.annotated.documents[user.view.position].text


def rename(user, row, name):
    user.click_row(user.window.regions.table, row)
    user.click(user.window.listing.rename)
    user.type(user.dialog().name, name)
    user.click(user.dialog().confirm)
    user.wait()
    user.click(user.window.listing.clear)


@pytest.mark.parametrize("id_column", ["id", "other", None])
def test_a_note_follows_its_row_when_the_table_is_sorted_and_mapped_again(
    user, tmp_path, id_column
):
    rows = [[n, 159 - n, d.text][0 if id_column else 2 :] for n, d in enumerate(themed_documents())]
    header = ["id", "other", "text"][0 if id_column else 2 :]
    user.open(write_table(tmp_path / "t.csv", [header, *rows]))
    text = write_note(user, "violin", "mine")
    write_table(tmp_path / "t.csv", [header, *random.Random(0).sample(rows, len(rows))])
    user.click(user.window.status.details)
    user.wait()
    if id_column:
        user.choose(user.dialog().roles[id_column], "id")
    user.click(user.dialog().confirm)
    user.wait()
    assert notes_in(user.view.annotated) == {text: "mine"}
    assert len(user.view.annotated.documents) == 160


# A window on a folder, in which a document is tagged. It says when that is a second ago.
KILLED = """
import sys
from pathlib import Path
from PySide6 import QtCore, QtWidgets
from somviewer.gui.window import Window
application = QtWidgets.QApplication([])
window = Window(QtCore.QSettings(sys.argv[1], QtCore.QSettings.Format.IniFormat))
def look():
    view = window.state.view
    if view.annotated and not view.query:
        window.state.search.ask("violin")
        window.state.selection.select("documents", frozenset([3, 4]))
        window.session.edit("tagging", view.work.tagged(view.annotated.keys([5]), "kept"))
    elif view.annotated and view.is_stored and window.state.memory.bookmark():
        print("stored", flush=True)
timer = QtCore.QTimer(interval=50, timeout=look)
timer.start()
window.files.start([Path(sys.argv[2])])
application.exec()
"""


@pytest.mark.parametrize("has_file", [False, True])
def test_after_a_kill_the_window_starts_where_it_was(new_user, notes, tmp_path, has_file):
    if has_file:
        Atlas.build(notes).save(notes := tmp_path / "m.somv")
    with subprocess.Popen(
        [sys.executable, "-c", KILLED, tmp_path / "settings.ini", notes], stdout=-1
    ) as killed:
        assert killed.stdout.readline().strip() == b"stored"
        assert recovery.unclaimed() == (), "a window that is open keeps its map to itself"
        killed.kill()
    user = new_user()
    user.window.files.start([])
    user.wait()
    assert user.view.annotated.find(where={"Tag": "kept"}).tolist() == [5]
    assert (user.window.query.box.toPlainText(), user.window.documents.map.overlay.selected) == (
        "violin",
        {3, 4},
    )
    assert user.window.notices.isVisible() != has_file and user.window.query.hits.rows


def test_a_selected_region_comes_back_but_a_vast_selection_is_not_written(new_user, tmp_path):
    first = new_user()
    first.open_map_of(themed_documents(), tmp_path, size=(110, 110), epochs=2)
    first.click_row(first.window.regions.table, 0)
    chosen = first.view.choice
    first.leave()
    second = new_user()
    second.window.files.start([])
    second.wait()
    assert chosen.regions and chosen.cells and second.view.choice == chosen
    second.press(second.window.documents.map, Key.Key_A, CONTROL)
    second.leave()
    assert (tmp_path / "settings.ini").stat().st_size < 5000


def test_a_map_without_a_file_is_kept_offered_and_discarded(new_user, notes, home, tmp_path):
    first = new_user()
    first.open(notes)
    text = write_note(first, "violin", "mine")
    first.ask("a private query")
    first.window.close()
    first.answer("Keep for later")
    assert not first.window.isVisible()
    assert sys.platform == "win32" or (home / "recovery").stat().st_mode & 0o077 == 0

    second = new_user()
    second.window.files.start([write_folder(tmp_path / "other", themed_documents(2))])
    second.wait()
    assert "A map of notes" in second.window.notices.text.text()
    second.click(second.window.notices.buttons[0])
    second.answer("Discard")
    second.wait()
    assert notes_in(second.view.annotated) == {text: "mine"}
    second.ask("a private query")
    second.window.close()
    second.answer("Discard")
    assert list((home / "recovery").iterdir()) == []
    assert "private" not in (tmp_path / "settings.ini").read_text()


def test_a_kept_map_can_be_asked_for_twice_but_not_by_two_windows(new_user, notes):
    first, second = new_user(), new_user()
    first.open(notes)
    second.open(path := first.view.kept_in)
    assert "open in another window" in second.errors.pop() and not second.view.model
    first.leave()
    for _ in range(2):
        second.state.open([path])
        time.sleep(0.5)  # it has been read, but the window has not yet heard
    second.wait()
    assert second.view.kept_in == path


def test_saving_gives_the_map_its_file_and_clears_the_recovery_folder(user, notes, home, tmp_path):
    user.open(notes)
    user.click(user.window.toolbar.save)
    user.name_file(tmp_path / "survey v1.2")
    text = write_note(user, "violin", "mine")
    user.wait()
    assert notes_in(Atlas.open(tmp_path / "survey v1.2.somv")) == {text: "mine"}
    assert list((home / "recovery").iterdir()) == [] and user.window.status.saved.text() == "Saved"


def test_two_windows_and_a_command_share_a_file(new_user, tmp_path):
    first, second = new_user(), new_user()
    first.open_map_of(themed_documents(), tmp_path)
    second.open(tmp_path / "made.somv")
    expected = {
        write_note(first, "violin", "one"): "one",
        write_note(second, "anchor", "two"): "two",
    }
    Atlas.open(tmp_path / "made.somv").remove([0]).add(["A comet"]).save(tmp_path / "made.somv")
    for user in (first, second):
        user.until(
            lambda user=user: (
                user.view.annotated.documents[-1].text == "A comet"
                and len(user.view.work.notes) == 2
            )
        )
        assert notes_in(user.view.annotated) == expected
    assert first.window.reader.note.text() == "one"
    first.window.commands.undo.trigger()
    second.until(lambda: list(notes_in(second.view.annotated).values()) == ["two"])


def test_when_another_map_takes_its_file_the_window_says_so_and_keeps_the_work(user, tmp_path):
    user.open_map_of(themed_documents(), tmp_path)
    text = write_note(user, "violin", "mine")
    user.wait()
    Atlas.build(["anchor", "tide"]).save(tmp_path / "other.somv")
    shutil.copyfile(tmp_path / "other.somv", tmp_path / "made.somv")
    assert user.dialog(QMessageBox) and "replaced by another map" in user.errors.pop()
    user.wait()
    assert notes_in(Atlas.open(user.view.kept_in)) == {text: "mine"}
    assert len(Atlas.open(tmp_path / "made.somv").documents) == 2


def test_names_given_in_a_finer_map_are_kept(user, tmp_path):
    def go_in():
        user.click_row(user.window.regions.table, 0)
        user.click(user.window.listing.zoom)
        user.wait()

    whole = user.open_map_of(themed_documents(), tmp_path)
    go_in()
    rename(user, 0, "Finer")
    user.click(user.window.toolbar.back)
    user.wait()
    assert user.view.annotated.names == whole.names
    assert user.open(tmp_path / "made.somv").documents == whole.documents
    go_in()
    assert user.view.annotated.regions[0].name == "Finer"


def test_the_user_hears_of_a_name_that_is_lost_and_undo_brings_back_the_map(user, tmp_path):
    first = user.open_map_of(themed_documents(), tmp_path)
    rename(user, 0, "Mine")
    user.click_row(user.window.regions.table, 0)
    user.click(user.window.listing.remove)
    user.answer("OK")
    assert "Mine" in user.errors.pop() and user.window.commands.undo.text() == "&Undo removing"
    user.window.documents.map.setFocus()
    user.shortcut(Key.Key_Z)
    user.wait()
    assert user.view.model is first.model and "Mine" in Atlas.open(tmp_path / "made.somv").names


def test_stars_outlast_another_word_and_reopening_and_steer_only_their_search(user, tmp_path):
    plain = user.open_map_of([replace(d, labels=()) for d in themed_documents()], tmp_path)

    def starred():
        return [row.hit.id for row in user.window.query.hits.rows if row.starred]

    user.ask("oven")
    wanted = user.window.query.hits.rows[1].hit
    user.click_row(user.window.query.hits, 1, x=10)
    user.ask("oven flour")
    assert starred() == [wanted.id] and user.view.reply.starred == [wanted.position]
    user.ask("violin")
    assert user.view.reply.answer.hits == plain.query("violin", 30)
    user.open(tmp_path / "made.somv")
    user.ask("oven")
    assert starred() == [wanted.id] and user.view.reply.starred == [wanted.position]


def test_a_long_query_stays_whole(user, tmp_path):
    user.open_map_of(themed_documents(), tmp_path)
    user.ask(text := "violin choir " * 2000 + "anchor")
    user.press(user.window.query.box, Key.Key_X)
    assert user.view.query == f"x{text}"


def test_a_comparison_outlasts_training(user, notes):
    user.open(notes)
    user.shortcut(Key.Key_K)
    user.click((comparison := user.window.comparison).evaluate)
    user.wait()
    user.click(user.window.training.train)
    user.wait()
    assert comparison.results.isVisible() and comparison.table.rowCount() == 4


@pytest.mark.parametrize("has_file", [False, True])
def test_a_note_typed_while_another_collection_loads_is_kept(
    user, notes, tmp_path, monkeypatch, has_file
):
    if has_file:
        user.open_map_of(themed_documents(), tmp_path)
    else:
        user.open(notes)
    write_note(user, "violin", "before")
    user.wait()
    path, go_on, read = user.view.kept_in, threading.Event(), corpus.read
    monkeypatch.setattr(corpus, "read", lambda *arguments: go_on.wait() and read(*arguments))
    user.drop(notes / "music")
    user.answer("New map")
    if not has_file:
        user.answer("Discard")
    user.type(user.window.reader.note, "meanwhile")
    go_on.set()
    user.wait()
    assert len(user.view.annotated.documents) == 40
    assert list(notes_in(Atlas.open(path)).values()) == ["meanwhile"]


def test_nothing_cuts_a_save_short(user, notes, tmp_path, monkeypatch):
    user.open_map_of(themed_documents(), tmp_path)
    user.click_row(user.window.regions.table, 0)
    user.click(user.window.listing.zoom)
    user.wait()
    go_on, pack = threading.Event(), saving.pack
    monkeypatch.setattr(saving, "pack", lambda *arguments: go_on.wait() and pack(*arguments))
    user.window.files.save_as.trigger()
    user.name_file(tmp_path / "copy.somv")
    user.shortcut(Key.Key_Left, Qt.KeyboardModifier.AltModifier)
    user.drop(write_folder(tmp_path / "more", [Document("A comet", id="c")]))
    user.answer("Add to")
    user.drop(notes)
    user.answer("New map")
    go_on.set()
    user.wait()
    assert user.view.collection.name == "notes"
    assert len(Atlas.open(tmp_path / "copy.somv").documents) == 161


def test_changed_sources_are_noticed_refreshed_and_what_is_gone_removed(user, notes, tmp_path):
    Atlas.build(notes).save(tmp_path / "m.somv")
    user.open(tmp_path / "m.somv")
    notices = user.window.notices
    assert not notices.isVisible()
    (notes / "music" / "d3.txt").unlink()
    (notes / "music" / "new.txt").write_text("Tax\n\nAuditors queried the ledger.")
    user.open(tmp_path / "m.somv")
    assert "have changed" in notices.text.text()
    user.click(notices.buttons[0])
    user.wait()
    assert user.listed() == ["Tax"] and "1 document added" in user.window.status.news.text()
    user.click(notices.buttons[0])
    user.wait()
    assert user.listed() == ["Note 3"]
    user.tag("mine")
    user.click(notices.buttons[1])
    user.answer("Remove")
    user.wait()
    assert len(Atlas.open(tmp_path / "m.somv").documents) == 160 and not notices.isVisible()
    user.window.commands.undo.trigger()
    user.wait()
    assert len(Atlas.open(tmp_path / "m.somv").find(where={"Tag": "mine"})) == 1


def test_typing_a_note_redoes_neither_the_colouring_nor_the_list(user, tmp_path):
    user.open_map_of(themed_documents(), tmp_path)
    user.choose(user.window.documents.layers.box, "Label")
    write_note(user, "violin", "")
    before = user.view.listing, user.view.colouring, user.window.documents.map.picture
    user.type(user.window.reader.note, "mine")
    user.wait()
    assert all(before)
    assert before == (
        user.view.listing,
        user.view.colouring,
        user.window.documents.map.picture,
    )


def test_a_list_that_is_about_to_change_cannot_be_tagged(user, tmp_path):
    user.open_map_of(themed_documents(), tmp_path)
    user.find("violin")
    user.type(user.window.toolbar.search, "anchor")
    assert not user.window.listing.tag.isEnabled()


def test_a_change_that_another_program_outpaces_is_made_again(user, tmp_path):
    user.open_map_of(themed_documents(), tmp_path)
    text = write_note(user, "violin", "mine")
    user.find("anchor")
    gone = len(user.view.selected)
    Atlas.open(path := tmp_path / "made.somv").add(["A comet"]).save(path)
    user.click(user.window.listing.remove)
    user.wait()
    assert len(Atlas.open(path).documents) == 161 - gone and user.view.path == path
    assert notes_in(Atlas.open(path)) == {text: "mine"}


def test_mapping_again_leaves_other_tables_roles_alone(user, tmp_path):
    (folder := tmp_path / "in").mkdir()
    write_table(folder / "a.csv", [["text"], *([d.text] for d in themed_documents(5))])
    write_table(
        folder / "b.csv", [["id", "text"], *([d.id, d.text] for d in themed_documents(5, 1))]
    )
    before = user.open(folder)
    user.click(user.window.status.details)
    user.wait()
    user.click(user.dialog().confirm)
    user.wait()
    assert user.view.annotated.documents == before.documents
