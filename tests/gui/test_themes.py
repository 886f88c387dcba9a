"""The Themes layout, editing regions, copies, and the offer of a sentence model."""

from dataclasses import replace

import docx
import pytest
from PySide6.QtCore import QPoint, Qt

from somviewer import Atlas
from somviewer.text import sentence_model
from tests.gui.user import CONTROL
from tests.samples import answers, themed_documents, write_table

Key = Qt.Key


@pytest.fixture
def survey(tmp_path):
    rows = [(d.text, d.fields["rating"], d.date) for d in answers()] + [("the", "1", "")]
    return write_table(tmp_path / "survey.csv", [("text", "rating", "date"), *rows])


@pytest.fixture
def themes(user, survey):
    user.open(survey)
    user.turn_to("Themes")
    user.type(user.window.themes.count.number, "4\r")
    user.wait()
    return user.window.themes


def names(panel):
    return [own.name for own in panel.table.cells.themes]


def press(user, command):
    user.click(user.window.themes.edits[command])
    user.wait()


def test_from_a_table_to_a_report(user, themes, tmp_path):
    user.choose(themes.by, "rating")
    user.wait()
    assert len(names(themes)) == 4 and user.window.documents.map.picture.layer.palette == "regions"
    assert len(user.window.trend.chart.series) == 3
    user.click(themes.report)
    user.name_file(tmp_path / "report.docx")
    user.wait()
    crossed = docx.Document(tmp_path / "report.docx").tables[1]
    assert [row.cells[0].text for row in crossed.rows[1:-1]] == names(themes)
    user.turn_to("Explore")
    assert user.view.colour_by == "density"


def test_a_share_lists_the_documents_behind_it(user, themes):
    user.choose(themes.by, "rating")
    user.wait()
    cells, row = themes.table.cells, names(themes).index("not working")
    user.click(
        themes.table.viewport(),
        themes.table.visualRect(cells.index(row, cells.first_group)).center(),
    )
    user.wait()
    assert len(user.view.selected) == cells.table.crosstab.counts[row, 0] > 0


def test_merging_splitting_setting_aside_and_undoing(user, themes):
    regions, before = user.window.commands.regions, names(themes)
    user.click_row(themes.table, 0)
    user.click_row(themes.table, 1, modifier=CONTROL)
    press(user, regions.merge)
    assert themes.table.cells.table.counts.tolist() == [120, 60, 60]
    user.click_row(themes.table, 0)
    press(user, regions.split)
    assert sorted(names(themes)) == sorted(before)
    user.click_row(themes.table, 2)
    press(user, regions.aside)
    assert themes.table.cells.table.total == 180
    assert themes.edits[regions.aside].text() == "Bring back"
    user.window.documents.map.setFocus()
    for _ in range(3):
        user.shortcut(Key.Key_Z)
    user.wait()
    assert names(themes) == before and not user.view.work.region_edits


def test_another_name_and_a_quotation_are_one_click_each(user, themes):
    def click_link(address):
        page = user.window.about.text
        points = (
            QPoint(x, y) for y in range(4, page.height(), 6) for x in range(4, page.width(), 9)
        )
        user.click(page.viewport(), next(at for at in points if page.anchorAt(at) == address))
        user.wait()

    user.click_row(themes.table, 0)
    other = themes.table.cells.themes[0].phrases[1]
    click_link("name:1")
    assert other in names(themes)
    click_link("read:0")
    assert user.window.reader.isVisible() and user.view.position in user.view.selected


def test_moving_found_documents_to_a_new_region(user, themes):
    user.find("passport")
    found = user.view.selected
    user.click(user.window.listing.move_to)
    user.type(user.dialog().name, "Papers")
    user.click(user.dialog().confirm)
    user.wait()
    user.click_row(themes.table, names(themes).index("Papers"))
    assert sorted(user.view.selected) == sorted(found)
    assert "Papers" in Atlas.open(user.view.kept_in).names


def test_tags_can_be_the_themes(user, themes):
    user.find("passport")
    user.tag("papers")
    user.choose(themes.of, "tags")
    user.wait()
    user.click_row(themes.table, 0)
    assert names(themes) == ["papers"] and user.window.about.heading.text() == "papers"


def test_a_rating_bar_says_why_fewer_are_on_the_map(user, survey):
    user.open(survey)
    user.choose(user.window.filters.field, "rating")
    user.wait()
    bars = user.window.filters.bars
    user.click(bars, bars.slot(0).center().toPoint())
    user.wait()
    assert len(user.view.selected) == user.view.listing.found.sum() + 1
    assert "1 not on the map" in user.window.listing.caption.text()


def test_a_copy_is_shown_beside_its_original_and_can_be_overruled(user, tmp_path):
    documents = themed_documents(10)
    Atlas.build([*documents, replace(documents[2], id="<b>again")]).save(tmp_path / "m.somv")
    user.open(tmp_path / "m.somv")
    assert user.window.status.copies.text() == "1 copy counted once"
    user.click(user.window.status.copies)
    dialog = user.dialog()
    assert all(documents[2].text in side.toPlainText() for side in dialog.sides)
    user.click(dialog.differs, QPoint(8, dialog.differs.height() // 2))
    user.click(dialog.confirm)
    user.wait()
    assert user.window.documents.map.picture.counts.sum() == 41
    assert not Atlas.open(tmp_path / "m.somv").copies


def test_no_to_the_sentence_model_is_remembered_and_downloads_nothing(
    new_user, survey, monkeypatch
):
    monkeypatch.setattr(
        sentence_model, "load", lambda *_, **__: pytest.fail("it was not asked for")
    )
    for is_first in (True, False):
        user = new_user()
        user.open(survey)
        notices = user.window.notices
        assert (notices.isVisible() and "23 MB" in notices.text.text()) == is_first
        if is_first:
            user.click(notices.buttons[1])
        user.session.discard()
        user.leave()


def test_yes_to_the_sentence_model_holds_for_the_next_short_texts(user, survey, meanings):
    user.open(survey)
    user.click(user.window.notices.buttons[0])
    user.wait()
    assert user.view.model.encoder.semantic.share > 0.8
    user.session.discard()
    user.state.open([survey])
    user.wait()
    assert user.view.model.settings.features == "semantic" and not user.window.notices.isVisible()
