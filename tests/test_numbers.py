"""Tables of numbers."""

import numpy as np
import pytest
from sklearn.datasets import load_iris, load_wine
from sklearn.metrics import adjusted_mutual_info_score

from somviewer import Atlas, SomviewerError
from somviewer.cli import main
from tests.samples import read_table, themed_documents, write_folder, write_table

WINE, IRIS = load_wine(), load_iris()
FLOWERS = [["sl", "sw", "pl", "pw", "species"]] + [
    [*row, IRIS.target_names[kind]]
    for row, kind in zip(IRIS.data.tolist(), IRIS.target, strict=True)
]


def standardised(values):
    return (values - values.mean(0)) / values.std(0)


@pytest.fixture
def iris(tmp_path):
    return write_table(tmp_path / "iris.csv", FLOWERS)


def test_wine_falls_into_its_cultivars(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_table(tmp_path / "wine.csv", [WINE.feature_names, *WINE.data.tolist()])
    assert main(["build", "wine.csv", "-o", "wine.somv", "--regions", "3"]) == 0
    assert main(["export", "wine.somv", "-o", "out.csv"]) == 0
    regions = [row["som_region"] for row in read_table(tmp_path / "out.csv")]
    assert adjusted_mutual_info_score(WINE.target, regions) >= 0.75
    assert "high proline" in regions[0]


def test_the_measurements_are_mapped_and_the_species_label_them(iris):
    atlas = Atlas.build(iris)
    np.testing.assert_allclose(atlas.model.index.points, standardised(IRIS.data), atol=1e-5)
    assert atlas.documents[0].labels == ("setosa",) and atlas.document_map.counts.sum() == 150
    assert set(atlas.keywords(range(50), 2)) == {"low pl", "low pw"}
    assert len(atlas.find("pl>5")) == (IRIS.data[:, 2] > 5).sum()


@pytest.mark.parametrize("name", ["class", "target", "Species"])
def test_classes_ids_and_row_numbers_never_reach_training(tmp_path, name):
    rows = [[n, 7919 * n % 1000, *row, n // 50] for n, row in enumerate(IRIS.data.tolist())]
    table = write_table(tmp_path / "t.csv", [["nr", "plant id", *"abcd", name], *rows])
    atlas = Atlas.build(table)
    assert atlas.model.encoder.measurements.columns == list("abcd")
    assert atlas.subset(range(120)).model.encoder.measurements.columns == list("abcd")


@pytest.mark.parametrize(
    "written",
    [
        lambda value: f"{value:.3f}".replace(".", ","),
        lambda value: f"{300 * value:,.0f}",
        lambda value: f"{1000 * value:,.1f}".translate(str.maketrans(",.", ".,")),
        lambda value: f"{value}%",
        lambda value: f"({3 - value:.1f})" if value < 3 else f"{value - 3:.1f}",
        lambda value: f"$ {value}",
        lambda value: f"{value - 3:.1f}".replace("-", "−"),
    ],
)
def test_numbers_as_people_write_them(tmp_path, written):
    rows = [[*map(written, row)] for row in IRIS.data.tolist()]
    table = write_table(tmp_path / "t.csv", [list("abcd"), *rows], delimiter=";")
    points = Atlas.build(table).model.index.points
    np.testing.assert_allclose(points, standardised(IRIS.data), atol=1e-4)


def test_a_missing_value_is_estimated_from_the_rows_others(tmp_path):
    rows = [list(row) for row in FLOWERS]
    for number, row in enumerate(rows[1::5]):
        row[2] = ["", "NA", "?"][number % 3]
    atlas = Atlas.build(write_table(tmp_path / "t.csv", [*rows, ["", "NA", "", "", "setosa"]]))
    errors = (atlas.model.index.points[:150] - standardised(IRIS.data))[::5, 2]
    assert errors.std() < 0.3  # the column's mean would be off by 1
    assert atlas.document_map.counts.sum() == 150


def test_a_table_with_prose_is_mapped_by_it_unless_numbers_are_asked_for(tmp_path):
    texts = [each.text for each in themed_documents()]
    rows = [[*row, text] for row, text in zip(IRIS.data.tolist(), texts, strict=False)]
    table = write_table(tmp_path / "t.csv", [[*"abcd", "Q7"], *rows, [1, 2, 3, 4, ""]])
    assert Atlas.build(table).query("violin")
    by_numbers = Atlas.build(table, features="numbers")
    assert by_numbers.document_map.counts.sum() == len(rows) + 1


def test_numbers_do_not_get_among_texts(tmp_path):
    folder = write_folder(tmp_path / "notes", themed_documents())
    write_table(folder / "iris.csv", FLOWERS)
    atlas = Atlas.build(folder)
    assert len(atlas.documents) == len(themed_documents())
    assert "holds numbers" in atlas.collection.skipped[0].reason
    assert len(atlas.refresh().documents) == len(atlas.documents)


def test_names_are_titles_and_not_prose(tmp_path):
    rows = [[f"Morris Minor Traveller {n}", *row] for n, row in enumerate(IRIS.data.tolist())]
    atlas = Atlas.build(write_table(tmp_path / "t.csv", [["car name", *"abcd"], *rows]))
    assert atlas.settings.features == "numbers" and atlas.documents[3].title.endswith("ller 3")


def test_saving_adding_refreshing_and_changing_the_roles(iris, tmp_path):
    Atlas.build(iris).save(tmp_path / "m.somv")
    atlas = Atlas.open(tmp_path / "m.somv")
    more = [FLOWERS[0], [5.1, 3.5, 1.4, 0.21, "setosa"], [50, 35, 14, 2, "setosa"]]
    grown = atlas.add(write_table(tmp_path / "more.csv", more))
    assert grown.document_map.cells[150] == atlas.document_map.cells[0]
    assert grown.novel == [grown.documents[151]]
    write_table(iris, [*FLOWERS, [6, 3, 4, 1.1, "versicolor"]])
    assert atlas.refresh().document_map.counts.sum() == 151
    assert atlas.refresh(text_column="species").query("setosa")


@pytest.mark.parametrize("suffix", ["docx", "html", "xlsx", "png", "cod", "dat"])
def test_exports(iris, tmp_path, qapp, suffix):
    Atlas.build(iris).export(path := tmp_path / f"out.{suffix}")
    assert path.stat().st_size > 500


def test_what_needs_words_says_so(iris):
    atlas = Atlas.build(iris)
    for refused in (
        lambda: atlas.query("setosa"),
        lambda: atlas.evaluate(),
        lambda: atlas.suggest("x", query="setosa"),
        lambda: Atlas.build(iris, algorithm="zipf"),
        lambda: Atlas.build(iris, features="latent"),
    ):
        with pytest.raises(SomviewerError, match="numbers"):
            refused()


@pytest.mark.parametrize(
    "rows",
    [
        [FLOWERS[0], ["cm"] * 4, *FLOWERS[1:]],
        [*FLOWERS, [876.5, 458.6, 563.7, 179.9, "Total"]],
        [*FLOWERS[:9], ["NA", "n/a", "?", "-", "setosa"], *FLOWERS[9:]],
    ],
)
def test_units_totals_and_gaps_leave_the_columns_as_they_are(tmp_path, rows):
    atlas = Atlas.build(write_table(tmp_path / "t.csv", rows))
    table = atlas.model.encoder.measurements
    assert [name.removesuffix(": cm") for name in table.columns] == FLOWERS[0][:4]
    assert atlas.document_map.counts.sum() == 150
    np.testing.assert_allclose(table.means, IRIS.data.mean(0))


def test_tables_may_spell_their_columns_differently(iris, tmp_path):
    other = write_table(tmp_path / "b.csv", [[name.upper() for name in FLOWERS[0]], *FLOWERS[1:]])
    for atlas in (Atlas.build([iris, other]), Atlas.build(iris).add(other)):
        cells = atlas.document_map.cells
        assert len(atlas.model.encoder.measurements.columns) == 4
        assert np.array_equal(cells[:150], cells[150:])
