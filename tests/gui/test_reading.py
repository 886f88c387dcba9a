import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QDesktopServices

from somviewer import Document
from somviewer.gui.layouts import LAYOUTS, names_in
from somviewer.gui.panels.reader.sheet import REACH, Sheet, unwrapped
from somviewer.search.snippets import Highlighter
from somviewer.text.analyser import Analyser
from tests.gui.user import CONTROL, SHIFT
from tests.samples import books, read_table, themed_documents, write_folder

Key = Qt.Key


@pytest.fixture
def shelf(tmp_path):
    return write_folder(tmp_path / "shelf", books(chapters=48))


def in_view(user):
    top, bottom = user.window.reader.text.in_view
    return user.view.model.documents[user.view.position].text[top:bottom]


def select(user, words):
    """With the mouse, in what the reader shows."""
    text = user.window.reader.text
    found = text.document().find(words, text.cursorForPosition(QPoint(0, 2)))
    ends = []
    for unit in (found.selectionStart(), found.selectionEnd()):
        found.setPosition(unit)
        ends.append(text.cursorRect(found).center())
    user.drag(text.viewport(), ends[0], ends[1] - QPoint(1, 0), ends[1])
    return ends[0] + QPoint(6, 0)


def quote(user, words, tag, note=""):
    point = select(user, words)
    user.window.activateWindow()
    user.until(user.window.isActiveWindow)
    user.press(user.window.reader.text, Key.Key_T, CONTROL)
    user.type(user.dialog().name.lineEdit(), tag)
    user.type(user.dialog().note, note)
    user.click(user.dialog().confirm)
    user.wait()
    return point


def test_from_a_query_to_quotations_and_back_after_reopening(new_user, shelf, tmp_path):
    user = new_user()
    user.open(shelf)
    user.session.save_as(tmp_path / "m.somv")
    user.ask("the zeppelin at dawn")
    user.turn_to("Read")
    user.shortcut(Key.Key_L)
    for row, words in enumerate(["The zeppelin", "landed at dawn", "zeppelin of volume"]):
        user.click_row(user.window.query.hits, row)
        assert "The zeppelin" in in_view(user)
        assert user.window.reader.place.text().startswith("Page 7 of 49 · 6.1 About")
        quote(user, words, "airships" if row else "first", f"note {row}")
    assert user.window.tags.names == ["airships", "first"]
    user.leave()

    user = new_user()
    user.window.files.start([])
    user.wait()
    assert user.window.layouts.name == "Read" and "zeppelin" in in_view(user)
    user.click_row(user.window.tags.table, 0)
    assert user.window.listing.heading.text() == "2 quotations in 2 documents"
    assert user.window.documents.map.overlay.glow.sum() == 2
    user.click(user.window.listing.clear)
    user.click(user.window.toolbar.export)
    rows = read_table(user.export(tmp_path / "q.csv", rows="quotations"))
    rows.sort(key=lambda row: row["note"])
    assert [(row["tag"], row["quotation"], row["page"]) for row in rows] == [
        ("first", "The zeppelin", "7"),
        ("airships", "landed at dawn", "7"),
        ("airships", "zeppelin of volume", "7"),
    ]
    assert len({row["id"] for row in rows}) == 3 and rows[2]["before"].endswith("The")


def test_quotations_and_tags_are_edited_merged_and_deleted(user, shelf):
    user.open(shelf)
    user.turn_to("Read")
    user.find("zeppelin")
    user.click_row(user.window.listing.table, 1)
    quote(user, "The zeppelin", "one")
    point, tags = quote(user, "landed at dawn", "two"), user.window.tags
    user.right_click(user.window.reader.text.viewport(), point)
    user.pick("Edit the quotation")
    user.type(user.dialog().note, "later")
    user.click(user.dialog().confirm)
    user.click_row(tags.table, 0)
    user.click_row(tags.table, 1, modifier=CONTROL)
    user.click(tags.rename)
    user.type(user.dialog().name.lineEdit(), "both")
    user.click(user.dialog().confirm)
    found = user.view.annotated.quotations()
    assert [(q.tag, q.note) for q in found] == [("both", ""), ("both", "later")]
    user.click_row(tags.table, 0)
    user.click(tags.colour)
    user.pick("Green")
    assert user.view.work.tag_colours == {"both": {"green"}}
    user.click(tags.delete)
    assert not tags.names
    user.shortcut(Key.Key_Z)
    assert tags.names == ["both"]


def test_the_concordance_grows_as_it_is_scrolled_and_matches_are_stepped_through(user, shelf):
    atlas = user.open(shelf)
    user.turn_to("Read")
    user.find("violin")
    table, every = user.window.listing.table, list(atlas.concordance("violin"))
    assert not user.view.listing.lines.is_complete
    while not user.view.listing.lines.is_complete:
        table.scrollToBottom()
        user.wait()
    assert user.window.listing.heading.text() == f"{len(every):,} matches in 6 documents"
    user.click_row(table, 1)
    own = [match.start for match in every if match.position == user.view.position]
    for button, expected in [
        ("next", 1),
        ("next", 2),
        ("previous", 1),
        ("previous", 0),
        ("previous", -1),
    ]:
        user.click(getattr(user.window.reader, button))
        user.wait()
        assert user.view.landing.start == own[expected] and "violin" in in_view(user).lower()


def test_a_book_is_scrolled_through_without_a_jump_and_never_laid_out_whole(user, shelf):
    user.open(shelf)
    user.turn_to("Read")
    user.state.search.open_document(0)
    user.wait()
    text, length = user.window.reader.text, len(user.view.model.documents[0].text)
    overlay = user.window.documents.map.overlay
    assert length > 4 * REACH and len(overlay.spread) > 3 and set(overlay.way) <= overlay.spread
    while (seen := text.in_view)[1] < length - 5:
        user.press(text, Key.Key_PageDown)
        user.wait()
        assert seen[0] < text.in_view[0] <= seen[1] and len(text.toPlainText()) < 3.5 * REACH
    strip = user.window.reader.strip
    user.click(strip)
    user.wait()
    assert text.in_view[0] <= length / 2 <= text.in_view[1] + 200
    assert (
        user.window.documents.map.overlay.ring == user.view.model.row_map.cells[user.view.passage]
    )


def test_the_place_and_a_long_selection_outlast_scrolling_resizing_and_an_edit(user, shelf):
    whole, text = user.open(shelf).documents[0].text, user.window.reader.text
    user.state.search.open_document(0, start := whole.index("21.1 About", 3000), start)
    user.wait()
    for change in (
        lambda: user.turn_to("Read"),
        lambda: user.shortcut(Key.Key_Plus),
        lambda: user.shortcut(Key.Key_0),
    ):
        change()
        user.wait()
        assert "21.1 About" in in_view(user)
    user.press(text, Key.Key_Right, SHIFT)
    while text.sheet.start <= start:
        user.press(text, Key.Key_PageDown)
        user.wait()
    user.click(text.viewport(), modifier=SHIFT)
    assert text.selection[0] == start and text.in_view[0] < text.selection[1] < text.in_view[1]
    assert text.selected_text == whole[slice(*text.selection)]

    seen = in_view(user)[:60]
    (shelf / "book0.txt").write_text("A preface. " * 900 + whole)
    user.state.mapper.refresh()
    user.wait()
    assert seen in in_view(user)


def test_a_finer_map_holds_the_listed_passages_and_removing_books_asks_first(user, shelf):
    region = user.open(shelf).regions[0]
    user.click_row(user.window.regions.table, 0)
    user.click(user.window.listing.remove)
    user.answer("Cancel")
    user.click(user.window.listing.zoom)
    user.wait()
    assert user.view.depth == 1 and len(user.view.model.passages) == region.passages
    user.click(user.window.toolbar.train)
    user.wait()
    assert len(user.view.model.passages) == region.passages


def test_the_original_opens_unless_it_has_gone(user, shelf, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url) or True)
    user.open(shelf)
    user.state.search.open_document(2)
    user.wait()
    user.click(user.window.reader.original)
    (shelf / "book2.txt").unlink()
    user.click(user.window.reader.original)
    assert [url.toLocalFile() for url in opened] == [(shelf / "book2.txt").as_posix()]
    assert "no longer" in user.errors.pop()


def test_read_has_room_on_a_small_screen(user, shelf):
    user.window.resize(1366, 700)  # what the system's bars leave of 768
    user.open(shelf)
    user.turn_to("Read")
    user.find("violin")
    user.click_row(table := user.window.listing.table, 1)
    text = user.window.reader.text
    lines = {
        text.cursorRect(text.cursorForPosition(QPoint(20, y))).top()
        for y in range(text.viewport().height())
    }
    assert user.window.size().toTuple() == (1366, 700)
    assert len(lines) >= 28 and table.viewport().height() // table.rowHeight(0) >= 15


def test_panels_fold_and_fill_and_the_layout_is_remembered(new_user, notes):
    def shown():
        panels = set(names_in(LAYOUTS["Explore"])) - {"list"} | {"tags", "training"}
        return {name for name in panels if getattr(user.window, name).isVisible()}

    user = new_user()
    user.open(notes)
    every = shown()
    assert every == {"documents", "words", "query", "reader", "filters", "errors", "recall"}
    for item, expected in (("Fill", {"words"}), ("all panels", every), ("Fold", every - {"words"})):
        user.click(user.window.layouts.controls[user.window.words])
        user.pick(item)
        assert shown() == expected
    user.turn_to("Lab")
    assert shown() == {"training", "documents", "words", "errors", "recall"}
    user.leave()
    user = new_user()
    user.open(notes)
    assert user.window.layouts.name == "Lab"
    user.click(user.window.toolbar.groups)
    user.wait()
    assert shown() == every - {"words"} and user.view.difference
    user.click(user.window.layouts.unfold["words"])
    assert shown() == every


def test_a_panel_that_is_made_on_first_use_folds_too(user, notes):
    user.open(notes)
    user.turn_to("Screen")
    user.click(user.window.layouts.controls[user.window.course])
    user.pick("Fold")
    assert not user.window.course.isVisible()


def test_the_text_size_reaches_the_lists_and_the_reader(user, notes):
    def sizes():
        window = user.window
        return window.regions.table.rowHeight(0), window.reader.text.fontMetrics().height()

    user.open(notes)
    before = sizes()
    for _ in range(3):
        user.shortcut(Key.Key_Plus)
    larger = sizes()
    user.shortcut(Key.Key_0)
    assert larger[0] > before[0] and larger[1] > before[1] and sizes() == before


def test_several_rows_or_hits_are_tagged_together(user, notes):
    user.open(notes)
    user.click_row(user.window.regions.table, 0)
    table, hits = user.window.listing.table, user.window.query.hits
    user.click_row(table, 1)
    user.click_row(table, 3, modifier=SHIFT)
    user.tag("three")
    user.ask("violin")
    user.click_row(hits, 0)
    user.click_row(hits, 2, modifier=CONTROL)
    user.right_click(hits.viewport(), hits.visualItemRect(hits.item(2)).center())
    user.pick("Tag 2 documents")
    user.type(user.dialog().name.lineEdit(), "two")
    user.click(user.dialog().confirm)
    groups = user.view.annotated.field("Tag").groups
    assert set(groups["three"]) == set(user.view.listing.items[1:4])
    assert set(groups["two"]) == {hits.rows[n].hit.position for n in (0, 2)}


def test_wrapped_lines_are_rejoined_and_paragraphs_kept():
    first, second = "This line was broken only because it reached the", "margin of the page."
    shown, _ = unwrapped(f"  {first}\r\n  {second}\n\nNext.\n- item", set())
    assert shown == f"  {first} {second}\n\nNext.\n- item"


@given(st.integers(0, 1000), st.integers(0, 60_000))
def test_every_sign_on_a_sheet_knows_its_place_in_the_text(seed, place):
    rng = random.Random(seed)
    pieces = [*themed_documents(1)[0].text.split(), "\U0001f600", "\r\n", "\n  ", "\f", "\n\n"]
    text = " ".join(rng.choices(pieces, k=rng.randrange(1, 9000)))
    place = min(place, len(text))
    sheet = Sheet.around(Document(text, "T" * 50), place, Highlighter(Analyser(), frozenset()), [])
    units = sheet.shown.encode("utf-16-le")
    assert sheet.start <= place <= sheet.stop and len(sheet.sources) == len(units) // 2 + 1
    for at in rng.sample(range(sheet.start, sheet.stop), min(50, sheet.stop - sheet.start)):
        if not text[at].isspace():
            unit = sheet.unit_at(at)
            assert units[2 * unit :].startswith(text[at].encode("utf-16-le"))
            assert sheet.place_at(unit) == at
