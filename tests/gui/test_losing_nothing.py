import os
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from somviewer import Atlas
from somviewer.settings import Settings
from tests.gui.test_window import opened
from tests.samples import themed_documents, write_table


def test_saving_from_a_finer_map_saves_the_whole(user, tmp_path):
    opened(user, tmp_path, themed_documents())
    user.click_row(user.window.regions.table, 0)
    user.click(user.window.listing.zoom)
    user.wait()
    assert not user.window.files.add.isEnabled()
    user.session.annotate(lambda atlas: atlas.tag([0], "kept"))
    user.click(user.window.toolbar.save)
    user.wait()
    kept = Atlas.open(tmp_path / "made.somv")
    assert len(kept.documents) == 160 and "kept" in kept.annotations.tags


def test_groups_do_not_replace_the_saved_documents(user, tmp_path):
    opened(user, tmp_path, themed_documents())
    user.window.focus.read(100)
    user.session.settings = Settings.of(preset="zipf")
    user.click(user.window.toolbar.train)
    user.wait()
    user.click(user.window.toolbar.save)
    assert "groups" in user.dialog(QFileDialog).selectedFiles()[0]


def test_a_file_that_changed_on_disk_is_not_replaced_unasked(user, tmp_path):
    opened(user, tmp_path, themed_documents())
    os.utime(tmp_path / "made.somv", (0, 0))
    user.click(user.window.toolbar.save)
    assert user.dialog(QFileDialog) and (tmp_path / "made.somv").stat().st_mtime == 0


def test_notes_stay_on_their_rows_when_the_ids_change(user, tmp_path):
    rows = [[n, 159 - n, d.text] for n, d in enumerate(themed_documents())]
    user.open(write_table(tmp_path / "t.csv", [["id", "other", "text"], *rows]))
    user.session.annotate(lambda atlas: atlas.note(4, "mine"))
    user.click(user.window.status.details)
    user.choose(user.dialog().roles["other"], "id")
    user.click(user.dialog().confirm)
    user.wait()
    assert user.session.atlas.annotations.notes == {"155": "mine"}


def test_marks_end_with_their_query_and_a_long_query_stays_whole(user, tmp_path):
    opened(user, tmp_path, [replace(d, labels=()) for d in themed_documents()])
    user.ask("oven")
    user.click_row(user.window.query.hits, 0, x=10)
    assert user.window.focus.marks
    user.ask("violin")
    assert not user.window.focus.marks
    user.ask(text := "violin choir " * 2000 + "anchor")
    user.press(user.window.query.box, Qt.Key.Key_X)
    assert user.window.focus.query == f"x{text}"
