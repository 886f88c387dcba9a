"""The themes table, its exports, and counts that must be right."""

from dataclasses import replace

import docx
import numpy as np
import openpyxl
import pytest
from scipy.stats import false_discovery_control, hypergeom

from somviewer import Atlas, SomviewerError
from somviewer.cli import main
from somviewer.drawing import colours
from tests.samples import answers, books, read_table, themed_documents


@pytest.fixture(scope="module")
def survey():
    return Atlas.build(answers(), regions=4)


def test_the_table_matches_plain_counting(survey):
    table, documents = survey.themes("rating"), answers()
    crosstab, chances = table.crosstab, []
    assert (table.total, table.counts.tolist(), crosstab.groups) == (240, [60] * 4, list("12345"))
    for at, name in enumerate(table.names):
        ratings = [int(d.fields["rating"]) for d in documents if d.labels == (name,)]
        assert table.means["rating"][at] == pytest.approx(np.mean(ratings))
        assert crosstab.counts[at].tolist() == [ratings.count(n) for n in range(1, 6)]
        for count, total in zip(crosstab.counts[at], crosstab.totals, strict=True):
            law = hypergeom(240, total, 60)
            chances.append(min(1, 2 * law.cdf(count), 2 * law.sf(count - 1)))
    assert ((crosstab.leanings != 0).ravel() == (false_discovery_control(chances) <= 0.05)).all()
    assert crosstab.leanings[table.names.index("not working")].tolist() == [1, 1, -1, -1, -1]
    assert not survey.themes("coin").crosstab.leanings.any()


def test_dates_come_in_few_periods(survey):
    assert survey.themes("Date").crosstab.groups == [f"2021-0{n}" for n in range(1, 10)]
    assert list(survey.field("Date").by_period(4).groups) == ["2021 Q1", "2021 Q2", "2021 Q3"]


def test_tags_are_themes_too_and_a_long_document_counts_once():
    library = Atlas.build(books())
    library.tag([0, 1], "mine")
    for start in (200, 3000):
        library.quote(2, start, start + 30, "mine")
    table = library.themes(of="tags")
    assert (table.names, table.counts.tolist(), table.total) == (["mine"], [3], 6)
    assert len(library.typical_quotations(table.themes[0])) == 2
    assert library.themes().counts.max() == 6


def test_the_tables_hold_numbers(survey, tmp_path):
    survey.save(path := tmp_path / "m.somv")
    for name in ("t.xlsx", "t.csv"):
        command = ["export", str(path), "-o", str(tmp_path / name), "--rows", "regions"]
        assert main([*command, "--by", "rating"]) == 0
    header, *rows = openpyxl.load_workbook(tmp_path / "t.xlsx").active.values
    row = next(dict(zip(header, row, strict=True)) for row in rows if row[0] == "not working")
    assert (row["documents"], row["share"], row["rating=5"]) == (60, 0.25, 0)
    assert row["rating=1"] + row["rating=2"] == 60 and row["rating=5 beyond chance"] == "less"
    assert [float(own["mean rating"]) for own in read_table(tmp_path / "t.csv")] == [
        own[header.index("mean rating")] for own in rows
    ]
    with pytest.raises(SomviewerError, match="no field 'stars'"):
        survey.export(tmp_path / "x.csv", rows="regions", by="stars")


def test_the_report(tmp_path, qapp):
    survey = Atlas.build([replace(d, text=f"{d.text}\x01") for d in answers()], regions=4)
    survey.rename_region(survey.names.index("top up"), "=<b>Money</b> & more")
    survey.set_aside(survey.names.index("Australian Open"))
    assert "3 themes by rating" in survey.export(tmp_path / "r.docx", by="rating")
    report = docx.Document(tmp_path / "r.docx")
    text = "\n".join(paragraph.text for paragraph in report.paragraphs)
    sizes, crossed = ([[cell.text for cell in row.cells] for row in t.rows] for t in report.tables)
    assert ["=<b>Money</b> & more", "60", "33.3%"] in [row[:3] for row in sizes]
    assert next(row for row in crossed if row[0] == "not working")[-1] == "▼ 0%"
    assert len(report.inline_shapes) == 1 and text.count("“") >= 6
    assert "60 documents set aside" in text and "Fisher" in text and "Australian" not in text


def test_a_report_of_a_selection_quotes_nothing_else(survey, tmp_path, qapp):
    survey.export(tmp_path / "r.docx", positions=survey.find("passport"))
    quotes = [p.text for p in docx.Document(tmp_path / "r.docx").paragraphs if "“" in p.text]
    assert quotes and all("passport" in quote for quote in quotes)


def test_all_of_600_groups_colour_the_map():
    documents = [replace(d, labels=(f"g{n // 2}",)) for n, d in enumerate(themed_documents(300))]
    atlas = Atlas.build(documents, size="30x30", epochs=3)
    assert (np.isfinite(atlas.layer("Label").shades) == (atlas.document_map.counts > 0)).all()


def test_an_empty_cell_is_unlike_the_worst_rated_and_unequal_bins_have_no_axis(survey):
    layer = survey.layer("rating")
    fills = colours.cell_colours(layer, None, False).view(np.uint8).reshape(-1, 4).astype(int)
    empty, worst = fills[np.isnan(layer.shades)][0], fills[np.nanargmin(layer.shades)]
    assert np.abs(empty - worst).max() > 80
    prices = [replace(d, fields={"price": str(n % 40 * n % 97)}) for n, d in enumerate(answers())]
    assert survey.field("rating").is_even and not Atlas.build(prices).field("price").is_even
