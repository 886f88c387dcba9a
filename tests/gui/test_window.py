import shutil
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QMenu, QMessageBox, QToolTip

from somviewer import Atlas, Document
from tests.gui.user import CONTROL, SHIFT, curves
from tests.samples import themed_documents

Key = Qt.Key


def test_open_train_cancel_train_click_query_save_and_reopen(user, notes, tmp_path):
    window = user.window
    user.shortcut(Key.Key_O, CONTROL | SHIFT)
    user.name_file(notes)
    user.until(lambda: user.view.annotated)
    first = user.view.annotated
    assert [source.path for source in first.collection.sources] == [notes]

    user.choose(window.toolbar.algorithm, "mmq")
    user.train_slowly()
    assert window.toolbar.job.stage.text() == "Training the word map"
    user.click(window.toolbar.job.cancel)
    user.wait()
    assert user.view.shown is first and window.documents.map.picture.borders is not None

    user.click(window.toolbar.more)
    user.type(window.training.epochs, "15")
    user.press(window.training.epochs, Key.Key_Return)
    user.turn_to("Explore")
    user.wait()
    atlas = user.view.annotated
    assert (atlas.settings.algorithm, atlas.settings.epochs) == ("mmq", 15)
    assert curves(window.errors)["Documents"] == list(atlas.document_map.curve)
    assert curves(window.errors)["Last run: Batch SOM"] == list(first.document_map.curve)

    cell = atlas.word_map.counts.argmax()
    user.click_cell(window.words, cell)
    words = [line.split()[0] for line in window.listing.words.model().stringList()]
    assert sorted(words) == sorted(atlas.words_in(cell))
    assert window.documents.map.overlay.glow.max() > 0
    cell = atlas.document_map.counts.argmax()
    user.click_cell(window.documents, cell)
    assert user.listed() == [document.title for document in atlas.documents_in(cell)]
    user.click_row(window.listing.table, 1)
    assert window.reader.text.toPlainText() == atlas.documents_in(cell)[1].text

    user.ask("The violin and the piano played a sonata")
    hits = [row.hit for row in window.query.hits.rows]
    assert hits[0].document.labels == ("music",)
    assert set(window.documents.map.overlay.dots) == {hit.cell for hit in hits}

    user.click(window.toolbar.save)
    user.name_file(tmp_path / "kept")
    user.until(lambda: not user.view.needs_a_file)
    shutil.rmtree(notes)
    user.shortcut(Key.Key_O)
    user.name_file(tmp_path / "kept.somv")
    user.wait()
    assert user.view.annotated is not atlas
    user.ask("The violin and the piano played a sonata")
    assert [row.hit for row in window.query.hits.rows] == hits
    assert window.toolbar.algorithm.currentData() == "mmq"


def test_maps_and_plots_move_during_training(user, notes):
    window, lengths, averages = user.window, set(), []
    user.set(epochs=300)

    def look():
        if user.view.draft and user.view.draft.rows:
            lengths.add(len(curves(window.errors)["Documents"]))
            averages.append(curves(window.recall).get("Map alone"))
            assert "epoch" in window.documents.caption.text()

    user.state.watch(window, look, "draft")
    user.open(notes)
    assert len(lengths) > 1 and averages[0] is None and any(averages)


def test_the_sample_offers_examples_and_a_way_to_ones_own_documents(user):
    user.window.files.sample.trigger()
    user.wait()
    assert user.window.toolbar.own.isVisible() and not user.view.needs_a_file
    user.click_row(user.window.query.examples, 2)
    assert user.window.query.hits.rows[0].hit.document.labels == ("sparse",)


@pytest.mark.parametrize("size", [(11, 7), (7, 11), (1, 5), (60, 50)])
def test_a_click_on_a_drawn_cell_selects_it(user, tmp_path, size):
    atlas = user.open_map_of(themed_documents(), tmp_path, size=size, epochs=3)
    view, counts = user.window.documents.map, atlas.document_map.counts
    view.present(replace(view.picture, labels=(), borders=None), view.overlay)
    user.qtbot.wait(60)
    image = view.grab().toImage()
    drawn = np.array(
        [image.pixelColor(view.centre_of(cell)).lightness() for cell in range(len(counts))]
    )
    usual = counts <= np.percentile(counts[counts > 0], 97)  # the scale may end before the rest
    assert np.corrcoef(drawn[usual], counts[usual])[0, 1] < -0.99
    for cell in np.unique(np.linspace(0, len(counts) - 1, 25).astype(int)):
        user.click_cell(user.window.documents, cell)
        assert view.overlay.selected == {cell}


def test_clicks_with_nothing_to_show_give_hints(user, tmp_path):
    window = user.window
    user.click(window.documents.hint)
    assert "Drop a folder" in window.documents.hint.text()
    atlas = user.open_map_of(themed_documents(), tmp_path, size=(20, 20))
    user.click_cell(window.documents, atlas.document_map.counts.argmin())
    assert "empty" in window.listing.hint.text()
    user.click(window.documents.map, QPoint(1, 1))
    assert window.regions.isVisible()
    user.ask("zyzzyva")
    assert "knows none" in window.query.hint.text() and not window.query.hits.rows
    user.train_slowly()
    user.click(window.words.map)
    assert "Once the maps are ready" in window.regions.hint.text()
    user.qtbot.keyClicks(window.query.box, " anchor")
    user.until(lambda: window.query.hits.rows)
    assert user.view.job, "queries do not wait for training"


def test_zoom_pan_and_keys(user, notes):
    user.open(notes)
    panel = user.window.documents
    view, lattice = panel.map, panel.map.picture.lattice
    cell = 3 * lattice.columns + 3
    home = view.centre_of(cell)
    user.scroll(view, home, 4)
    assert (view.centre_of(cell) - home).manhattanLength() <= 2 and panel.fit.isVisible()
    user.drag(view, home, home + QPoint(30, 20))
    assert (view.centre_of(cell) - home - QPoint(30, 20)).manhattanLength() <= 3
    user.click_cell(panel, cell)
    user.press(view, Key.Key_Right)
    user.press(view, Key.Key_Down, SHIFT)
    assert view.overlay.selected == {cell + 1, cell + 1 + lattice.columns}
    user.click(panel.fit)
    assert view.centre_of(cell) == home
    user.press(view, Key.Key_A, CONTROL)
    user.wait()
    assert len(user.listed()) == 160


def test_typing_is_answered_and_stale_answers_are_dropped(user, notes):
    atlas, shown = user.open(notes), []
    user.state.watch(user.window, lambda: shown.append(user.view.reply), "reply")
    user.qtbot.keyClicks(user.window.query.box, "anchor telescope galaxy")
    user.wait()
    assert [reply.answer.hits for reply in shown] == [atlas.query("anchor telescope galaxy", 30)]


def test_a_dropped_file_is_a_query(user, notes):
    user.open(notes)
    user.drop(notes / "space" / "d2.txt", user.window.query.box.viewport())
    user.wait()
    assert user.window.query.hits.rows[0].hit.id == "space/d2.txt"


def test_the_query_curve_follows_the_chosen_topic(user, notes):
    user.open(notes)
    plot = user.window.recall
    user.ask("violin choir opera")
    assert "This query" not in curves(plot)  # its hits must not say what it is about
    user.choose(plot.topic, "music")
    assert curves(plot)["This query"][0] == 1
    user.choose(plot.topic, "space")
    assert curves(plot)["This query"][0] < 0.5 < curves(plot)["Search"][0]


def test_without_labels_the_curve_comes_from_starred_hits(user, tmp_path):
    user.open_map_of([document.text for document in themed_documents()], tmp_path)
    plot = user.window.recall
    user.ask("violin choir")
    assert "no labels" in plot.hint.text()
    first, _, _, fourth, *_ = (row.hit.position for row in user.window.query.hits.rows)
    for position in (fourth, first):
        row = [row.hit.position for row in user.window.query.hits.rows].index(position)
        user.click_row(user.window.query.hits, row, x=10)
    assert curves(plot) == {"This query": [1] * 10 + [0.5] * 10}
    assert "starred" in plot.caption.text()


def test_markup_in_a_title_is_shown_as_typed(user, tmp_path):
    title, window = "<b>x</b> & y", user.window
    user.open_map_of(
        [Document("<i>anchor</i> tide", title), Document("violin")], tmp_path, size=(1, 1)
    )
    user.qtbot.mouseMove(window.documents.map, window.documents.map.centre_of(0))
    tip = QTextDocument()
    tip.setHtml(QToolTip.text())
    assert title in tip.toPlainText().replace("\xa0", " ")
    user.ask("anchor")
    user.click_row(window.query.hits, 0)
    assert (window.reader.heading.text(), window.reader.heading.textFormat()) == (
        title,
        Qt.TextFormat.PlainText,
    )
    assert window.reader.text.toPlainText() == "<i>anchor</i> tide"


def test_a_failure_is_a_message_and_the_map_stays(user, tmp_path):
    atlas = user.open_map_of(themed_documents(), tmp_path)
    (tmp_path / "bad.somv").write_text("<b>no</b>")
    user.open(tmp_path / "bad.somv")
    assert user.dialog(QMessageBox).text() == user.errors.pop()
    assert user.view.shown is atlas


def test_closing_with_unsaved_work_asks_first(user, notes, tmp_path):
    user.open(notes)
    user.window.close()
    user.answer("Cancel")
    assert user.window.isVisible()
    user.window.close()
    user.answer("Save")
    user.name_file(tmp_path / "kept.somv")
    user.until(lambda: not user.window.isVisible())
    assert len(Atlas.open(tmp_path / "kept.somv").documents) == 160


def test_the_dialog_shows_what_a_page_gives_away(user, notes, tmp_path):
    user.open(notes)
    user.click(user.window.toolbar.export)
    dialog = user.dialog()
    user.choose(dialog.format, ".html")
    user.until(lambda: "Titles: Note" in dialog.disclosure.text())
    user.choose(dialog.text, "none")
    user.until(lambda: "Note" not in dialog.disclosure.text())
    assert "Labels: cooking" in dialog.disclosure.text()
    user.click(dialog.confirm)
    user.name_file(tmp_path / "survey v1.2")
    user.wait()
    assert "Note 1" not in (tmp_path / "survey v1.2.html").read_text("utf-8")


def test_fifty_thousand_documents(user, tmp_path):
    window = user.window
    user.open_map_of(
        [f"morning {d.text[:40]}" for d in themed_documents(500)] * 25, tmp_path, epochs=4
    )
    user.type(window.toolbar.search, "morning")
    user.type(window.query.box, "morning")
    user.press(window.documents.map, Key.Key_A, CONTROL)
    user.wait()
    assert len(user.listed()) == 50_000 and len(window.query.hits.rows) == 30


def test_a_selection_is_not_compared_again_at_each_later_change(user):
    compared = []

    class Cells(frozenset):
        __hash__ = frozenset.__hash__

        def __eq__(self, other):
            compared.append(self)
            return super().__eq__(other)

        def __ne__(self, other):
            return not self == other

    for _ in range(2):
        user.state.selection.update(cells=Cells([1, 2]))
    compared.clear()
    user.state.update(query="violin")
    assert not compared


def test_a_context_menu_with_nothing_to_offer_leaves_nothing_behind(user):
    menus = user.window.findChildren(QMenu)
    user.window.commands.regions.offer()
    assert user.window.findChildren(QMenu) == menus
