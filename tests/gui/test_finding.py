"""Find words, hits without end, and finding the rest."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from somviewer import Atlas
from tests.samples import dated_documents

Key = Qt.Key


@pytest.fixture
def path(user, tmp_path):
    user.open_map_of(dated_documents(), tmp_path)
    return user.view.path


def hits(user):
    return [row.hit.position for row in user.window.query.hits.rows]


def label(user, position):
    return user.view.annotated.documents[position].labels[0]


def mark(user, row, share):
    box = user.window.query.hits.visualItemRect(user.window.query.hits.item(row))
    user.click(
        user.window.query.hits.viewport(), QPoint(10, box.top() + round(share * box.height()))
    )
    user.wait()


def test_it_shows_how_it_read_a_search_or_why_it_cannot(user, path):
    listing = user.window.listing
    user.find("violin or anchor -tide")
    assert listing.keywords.text() == "Read as: violin OR (anchor AND NOT tide)"
    user.find("violin OR")
    assert "ends where a word" in listing.hint.text() and not listing.tag.isVisible()


def test_searches_and_queries_can_be_saved(user, path):
    user.find("viol* NEAR/2 piano")
    user.window.toolbar.saved.trigger()
    user.pick("Save this search")
    user.click(user.window.listing.clear)
    user.ask("a comet at night")
    user.click(user.window.query.save)
    user.click(user.window.query.clear)
    user.window.toolbar.saved.trigger()
    user.pick("NEAR/2")
    user.click_row(user.window.query.examples, 0)
    assert (user.view.choice.words, user.view.query) == ("viol* NEAR/2 piano", "a comet at night")
    assert list(Atlas.open(path).searches.values()) == ["viol* NEAR/2 piano"]


def test_hits_go_on_stay_put_and_start_at_the_top_for_a_new_query(user, path):
    user.ask("violin piano")
    first, bar = hits(user), user.window.query.hits.verticalScrollBar()
    for _ in range(4):
        bar.setValue(bar.maximum())
        user.wait()
    before, scrolled = hits(user), bar.value()
    assert len(set(before)) == len(before) >= 100 and before[:30] == first
    top = user.window.query.hits.indexAt(QPoint(50, 5)).row()
    mark(user, top + 1, 0.5)
    mark(user, top + 2, 0.85)
    assert hits(user)[: top + 3] == before[: top + 3] and bar.value() == scrolled
    rows = user.window.query.hits.rows
    assert rows[top + 1].starred and rows[top + 2].crossed_out
    user.click(user.window.query.sort)
    user.wait()
    assert hits(user) != first and bar.value() == 0


def test_hits_respect_the_filters_and_show_their_tags(user, path):
    user.ask("violin piano")
    user.state.selection.filter("Date", ("2020-06",))
    user.find("opera")
    assert hits(user) and set(hits(user)) <= set(user.view.selected)
    user.tag("sung")
    user.wait()
    assert all(row.tags == ["sung"] for row in user.window.query.hits.rows)


def test_from_a_starred_hit_to_a_file_of_references(user, path, tmp_path):
    user.ask("violin")
    mark(user, 0, 0.5)
    user.click(user.window.query.rest)
    user.wait()
    assert user.view.sought == "starred" and "For it:" in user.window.deciding.why.text()
    seen = []
    for key in (Key.Key_Y, Key.Key_Y, Key.Key_N, Key.Key_S):
        seen.append(user.view.position)
        user.shortcut(key, Qt.KeyboardModifier.NoModifier)
        user.press(user.window, Key.Key_N)  # too soon: the next one has not been seen
        user.wait()
    assert len(set(seen)) == 4 and {label(user, at) for at in seen} == {"music"}
    flow = Atlas.open(path).flow("starred")
    assert (flow.included, flow.excluded) == (3, 1)
    assert list(user.window.course.chart.series[0].y) == [1, 2, 3, 3]
    assert "Read on" in user.window.course.advice.text()
    user.shortcut(Key.Key_Z)
    user.wait()
    assert user.view.position == seen[-1]
    user.click(user.window.flow.copy)
    assert "Records screened\t4" in QApplication.clipboard().text()
    user.click(user.window.flow.export)
    user.click(user.dialog().confirm)
    user.name_file(tmp_path / "finds.ris")
    user.wait()
    assert (tmp_path / "finds.ris").read_text("utf-8").count("KW  - starred") == 3


def test_a_note_can_hold_the_letters_that_decide(user, path):
    user.turn_to("Screen")
    user.window.reader.note.setFocus()
    user.type(user.window.reader.note, "yes no")
    user.wait()
    assert not user.view.work.decisions and user.view.work.note_on(user.view.document) == "yes no"


def test_accepting_the_suggestions(user, path):
    keys = user.view.annotated.keys
    work = user.view.work.tagged(keys(range(3, 40, 4)), "included")
    user.session.edit("", work.rejecting(keys([at for at in range(40) if at % 4 != 3]), "included"))
    user.turn_to("Screen")
    user.click(user.window.flow.accept)
    user.wait()
    assert "90 documents, of which an estimated" in user.dialog().outcome.text()
    user.click(user.dialog().confirm)
    user.wait()
    assert user.view.step.flow.suggested == 90
