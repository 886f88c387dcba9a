"""Which columns become fields, and what their groups are."""

from dataclasses import replace

import numpy as np
import pytest

from somviewer import Atlas, Document, SomviewerError
from somviewer.explore import field
from tests.samples import themed_documents, write_table


def test_one_document_a_month_gives_one_bin_each():
    months = np.arange("2019-05", "2023-05", dtype="datetime64[M]")
    groups = field.dates("Date", [f"{month}-28" for month in months]).groups
    assert list(groups) == list(map(str, months))
    assert [len(each) for each in groups.values()] == [1] * 48


def test_a_few_labels_and_dates_among_many_documents_are_fields(tmp_path):
    documents = [Document(f"anchor tide{n % 50}") for n in range(50_000)]
    documents[7:17] = [Document("anchor", labels=("rare",), date="2020-02-02")] * 10
    Atlas.build(documents, epochs=1, size="2x2").save(tmp_path / "m.somv")
    atlas = Atlas.open(tmp_path / "m.somv")
    assert atlas.field_names == ["Date", "Label"] and len(atlas.field("Label").groups["rare"]) == 10


@pytest.mark.parametrize("date", ["{}-03-0{}", "{}"])
def test_a_wave_is_a_field_of_its_own(tmp_path, date):
    rows = [
        (
            d.text,
            date.format(2019 + n % 2, n % 7 + 1),
            f"{2019 + n % 2} {'AB'[n % 3 > 0]}",
            d.labels[0],
        )
        for n, d in enumerate(themed_documents(10))
    ]
    atlas = Atlas.build(write_table(tmp_path / "t.csv", [("text", "date", "wave", "label"), *rows]))
    assert atlas.field_names == ["Date", "Label", "wave"] and len(atlas.field("wave").groups) == 4


def test_where_a_paper_was_printed_is_not_offered_as_a_field(tmp_path):
    records = [
        f"TY  - JOUR\nTI  - Paper {n}\nAB  - {d.text}\nJ2  - J{n % 3}\nEP  - {n}\n"
        f"DO  - 10.{n % 5}\nAU  - Writer {n % 4}\nER  - \n"
        for n, d in enumerate(themed_documents(8))
    ]
    (tmp_path / "r.ris").write_text("\n".join(records))
    atlas = Atlas.build(tmp_path / "r.ris")
    assert len(atlas.field_names) == 1 and len(atlas.field("J2").groups) == 3


@pytest.mark.parametrize("written", ["{}%", "$ {}", "{},0"])
def test_numbers_as_people_write_them_are_numeric(written):
    documents = themed_documents(10)
    atlas = Atlas.build(
        replace(d, fields={"share": written.format(n % 5)}) for n, d in enumerate(documents)
    )
    assert atlas.field("share").values.mean() == 2 and "share" in atlas.themes().means
    assert len(atlas.find("share>3")) == 8


def test_the_column_of_an_earlier_export_does_not_hide_the_regions(atlas, tmp_path):
    atlas.export(tmp_path / "t.csv")
    again = Atlas.build(tmp_path / "t.csv")
    again.rename_region(0, "Mine")
    assert "Mine" in again.field("som_region").groups
    assert set(again.field("som_region (source)").groups) == set(atlas.names)


def test_texts_from_no_file_have_no_source_file(atlas):
    with pytest.raises(SomviewerError, match="no field 'Source file'"):
        atlas.layer("Source file")
