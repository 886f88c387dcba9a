import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from somviewer import Atlas, Document
from somviewer.drawing.labels import place_labels
from tests.gui.user import CONTROL
from tests.samples import THEMES, dated_documents, read_table, write_folder

Key = Qt.Key


@pytest.fixture
def atlas(user, tmp_path):
    return user.open_map_of(dated_documents(), tmp_path)


def selected(user):
    return [user.view.annotated.documents[at] for at in user.view.selected]


def test_names_get_finer_on_zooming_in_and_never_overlap(user, atlas):
    view = user.window.documents.map

    def names():
        placed = place_labels(view.picture, view.overlay, view.viewport)
        assert not any(a[0].intersects(b[0]) for n, a in enumerate(placed) for b in placed[:n])
        return {text for _, text, _ in placed}

    coarse = names()
    user.scroll(view, view.rect().center(), 4)
    user.wait()
    assert names() - coarse
    cell = int(atlas.document_map.counts.argmax())
    assert view.picture.contents(cell)[0] == atlas.documents_in(cell)[0].title


def test_selecting_renaming_and_undoing_a_region(user, atlas):
    window, region = user.window, atlas.regions[1]
    user.click_row(window.regions.table, 1)
    assert len(user.listed()) == region.size
    user.click(window.listing.rename)
    user.type(user.dialog().name, "<b>Mine</b>")
    user.click(user.dialog().confirm)
    user.wait()
    assert "<b>Mine</b>" in [label.text for label in window.documents.map.picture.labels]
    window.documents.map.setFocus()
    user.shortcut(Key.Key_Z)
    assert user.view.annotated.names[region.number] == region.name


def test_a_lasso(user, atlas):
    view, columns = user.window.documents.map, atlas.document_map.lattice.columns
    left, right = view.centre_of(2 * columns + 2), view.centre_of(2 * columns + 4)
    user.drag(
        view, left - QPoint(9, 9), right + QPoint(9, -9), right + QPoint(9, 9), left + QPoint(-9, 9)
    )
    assert view.overlay.selected == {2 * columns + step for step in (2, 3, 4)}


def test_finding_filtering_sorting_and_exporting(user, atlas, tmp_path):
    window = user.window
    user.find("morning")
    assert window.documents.map.overlay.glow.sum() == sum(
        "morning" in d.text for d in atlas.documents
    )
    bars = window.filters.bars
    user.click(bars, bars.slot(bars.names.index("2020-06")).center().toPoint())
    user.wait()
    wanted = [d for d in atlas.documents if "morning" in d.text and d.date == "2020-06"]
    assert {d.id for d in selected(user)} == {d.id for d in wanted}
    user.click(window.listing.table.horizontalHeader().viewport(), QPoint(20, 8))
    user.wait()
    assert user.listed() == sorted(d.title for d in wanted)

    user.click(window.listing.export)
    rows = read_table(user.export(tmp_path / "part.csv"))
    assert [row["id"] for row in rows] == [d.id for d in wanted]
    user.drag(bars, bars.slot(0).center().toPoint(), bars.slot(3).center().toPoint())
    assert user.view.choice.filters == {"Date": ("2020-03", "2020-04", "2020-05", "2020-06")}


def test_layers_and_a_picture_of_one(user, atlas, tmp_path):
    picker, view = user.window.documents.layers, user.window.documents.map
    for name in ("u-matrix", "fit", "Date", "Label", "stars"):
        user.choose(picker.box, name)
        user.wait()
        np.testing.assert_array_equal(view.picture.layer.shades, atlas.layer(name).shades)
    user.choose(picker.box, "word:")
    user.type(picker.word, "violin")
    user.wait()
    user.click(user.window.toolbar.export)
    svg = user.export(tmp_path / "map.svg").read_text("utf-8")
    assert "use 'violin'" in svg.replace("&apos;", "'")


def test_what_changed_between_two_months(user, atlas):
    picker = user.window.documents.layers
    user.choose(picker.box, "Compare groups…")
    user.wait()
    user.choose(picker.second, "2020-06")
    user.wait()
    layer = user.window.documents.map.picture.layer
    assert layer.key == ["more 2020-03", "more 2020-06"]
    user.click_cell(user.window.documents, np.flatnonzero(layer.classes == 1)[0])
    month, _, word, *_ = user.window.listing.keywords.text().split()
    assert month == "2020-06" and word in THEMES["space"]


def test_a_trail_and_more_like_this(user, atlas):
    window = user.window
    user.ask("\n\n".join(f"{words} {words} again and again." for words in THEMES.values()))
    assert len(set(window.documents.map.overlay.trail)) == 4
    user.click_row(window.query.hits, 2)
    position = user.view.position
    user.click(window.reader.similar)
    user.wait()
    assert window.query.hits.rows[0].hit.position == position
    user.click_row(window.query.hits, 0)
    user.press(window.query.hits, Key.Key_Backspace)
    user.wait()
    assert window.query.hits.rows[0].crossed_out
    user.click(window.query.sort)
    user.wait()
    assert position not in [row.hit.position for row in window.query.hits.rows]


def test_tags_and_notes_made_in_a_finer_map_last(user, atlas, tmp_path):
    window = user.window
    user.find("violin")
    count = len(selected(user))
    user.click(window.listing.zoom)
    user.wait()
    assert len(user.view.annotated.documents) == count
    user.press(window.documents.map, Key.Key_A, CONTROL)
    user.wait()
    user.tag("strings")
    user.wait()
    user.click_row(window.listing.table, 0)
    user.type(window.reader.note, "Read this one")
    user.click(window.toolbar.back)
    assert user.view.model is atlas.model

    user.click(window.toolbar.train)
    user.wait()
    kept = Atlas.open(tmp_path / "made.somv")
    assert set(kept.find(where={"Tag": "strings"})) == set(kept.find("violin"))
    assert list(kept.work.notes.values()) == [{"Read this one"}]


def test_a_drop_adds_documents_and_lists_the_new(user, atlas, tmp_path):
    user.drop(
        write_folder(tmp_path / "more", [Document("Auditors queried the ledger.", "Tax", "t")])
    )
    user.answer("Add")
    user.wait()
    assert user.listed() == ["Tax"]
    assert len(Atlas.open(tmp_path / "made.somv").documents) == 401
    assert np.array_equal(user.view.annotated.document_map.cells[:-1], atlas.document_map.cells)


def test_the_lists_arrow_is_on_the_column_that_it_is_sorted_by(user, atlas):
    header = user.window.listing.table.horizontalHeader()
    user.find("violin")
    user.click(header.viewport(), QPoint(header.sectionPosition(1) + 12, 8))
    user.wait()
    assert (user.view.choice.sort_by, header.sortIndicatorSection()) == ("Label", 1)
    user.tag("strings")
    user.turn_to("Read")
    user.find("violin ")
    assert header.model().headerData(header.sortIndicatorSection(), header.orientation()) == "Label"
    user.click_row(user.window.tags.table, 0)
    assert (user.view.choice.sort_by, header.sortIndicatorSection()) == ("", -1)


def test_a_region_that_training_leaves_as_it_was_stays_outlined(user, atlas):
    user.click_row(user.window.regions.table, 0)
    outlined = user.window.documents.map.overlay.selected
    assert user.train().model is not atlas.model
    assert user.view.choice.regions and user.window.documents.map.overlay.selected == outlined
