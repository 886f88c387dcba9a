from itertools import product
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pytest
from PySide6.QtGui import QImage
from python_calamine import CalamineWorkbook

from somviewer import Atlas, Document, Progress, SomviewerError
from somviewer.cli import main
from somviewer.export.table_rows import Table
from somviewer.export.tables import write_sheets
from tests.samples import dated_documents, read_table, themed_documents
from tests.test_cli import spawn

RISKY = "<b>x</b> & y </script><!-- $title"
LONG = "=1+1 anchor " + "long " * 9000 + "secret"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    atlas = Atlas.build([Document(LONG, RISKY, "007"), *dated_documents()], size=(6, 8))
    atlas.tag([0], "odd")
    atlas.note(0, "@note")
    atlas.rename_region(0, "<i>R</i> & D")
    atlas.save(path := tmp_path_factory.mktemp("export") / "m.somv")
    return path


@pytest.fixture
def export(saved, tmp_path):
    def run(name, *options):
        for _ in range(2):  # an earlier export is replaced without --force
            assert main(["export", str(saved), "-o", str(tmp_path / name), *options]) == 0
        return tmp_path / name

    return run


def test_xlsx_holds_every_cell_exactly_as_text(export):
    book = openpyxl.load_workbook(export("t.xlsx"))
    header, first, *rest = book["Documents"].iter_rows()
    cells = {name.value: cell for name, cell in zip(header, first, strict=True)}
    assert [cells[name].value for name in ("id", "title", "som_tags", "som_note")] == [
        "007",
        RISKY,
        "odd",
        "@note",
    ]
    assert cells["text"].data_type == "s" and len(rest) == 400
    assert cells["text"].value + book["Continued"]["C2"].value == LONG


def test_xlsx_keeps_awkward_cells_in_any_column(tmp_path):
    awkward = [" a ", "<b> &amp; ]]>", "a\r\nb\tc", "\0\x1b", "_x0041_x0042_", "=1", "", 3, 0.25]
    rows = [[f"c{column}" for column in range(81 * len(awkward))], 81 * awkward]
    write_sheets({"A & B": Table(rows[0], 1, iter(rows[1:]))}, tmp_path / "t.xlsx", Progress())
    book = CalamineWorkbook.from_path(tmp_path / "t.xlsx")
    assert book.get_sheet_by_name("A & B", load_merged_cells=False).to_python() == rows
    book.close()
    with pytest.raises(SomviewerError, match="16,384 columns"):
        write_sheets({"A": Table(["c"] * 16_385, 0, iter([]))}, tmp_path / "t.xlsx", Progress())


def test_a_selection(export):
    rows = read_table(export("t.csv", "--find", "tide", "--where", "stars=1", "--where", "stars=2"))
    assert [row["id"] for row in rows] == [
        d.id for d in dated_documents() if "tide" in d.text and d.fields["stars"] in "12"
    ]


def test_som_pak(export, saved):
    model = Atlas.open(saved).model
    dimensions = model.document_map.codebook.shape[1]
    for name, header, expected in [
        ("m.cod", " hexa 8 6 gaussian", model.document_map.codebook),
        ("m.dat", "", model.index.points),
    ]:
        path = export(name)
        assert path.read_text().splitlines()[0] == f"{dimensions}{header}"
        np.testing.assert_allclose(
            np.loadtxt(path, skiprows=2, usecols=range(dimensions)), expected, atol=1e-5
        )


@pytest.mark.parametrize("figure", ["documents", "words", "errors", "recall"])
def test_figures(export, qapp, figure):
    image = QImage(str(export("f.png", "--figure", figure)))
    points = product(range(0, image.width(), 5), range(0, image.height(), 5))
    assert len({image.pixel(x, y) for x, y in points}) > 20
    assert export("f.pdf", "--figure", figure).read_bytes().startswith(b"%PDF")
    texts = set(
        ElementTree.parse(export("f.svg", "--figure", figure, "--layer", "Label"))
        .getroot()
        .itertext()
    )
    assert {
        "documents": {"<i>R</i> & D", "music"},
        "words": {"0"},
        "errors": {"epoch", "20"},
        "recall": {"Search"},
    }[figure] <= texts


def test_a_figure_needs_no_display(saved, tmp_path):
    result = spawn("export", str(saved), "-o", str(tmp_path / "f.png"))
    assert (result.returncode, result.stderr.splitlines()[-1]) == (0, "Wrote f.png: document map.")


def test_an_empty_selection_is_refused(saved, tmp_path):
    with pytest.raises(SomviewerError, match="nothing to export"):
        Atlas.open(saved).export(tmp_path / "t.csv", positions=[])


def test_emoji_and_control_characters_leave_files_whole_and_valid(tmp_path):
    text = "ferry " + "😍" * 20_000
    atlas = Atlas.build([Document(text), *dated_documents()[:30]])
    atlas.rename_region(0, "a\x01b")
    atlas.export(tmp_path / "t.xlsx")
    book = openpyxl.load_workbook(tmp_path / "t.xlsx")
    header, row = book["Documents"].iter_rows(max_row=2, values_only=True)
    first = row[header.index("text")]
    assert len(first.encode("utf-16-le")) <= 2 * 32_767
    assert first + book["Continued"]["C2"].value == text
    atlas.export(tmp_path / "f.svg")
    assert "a b" in ElementTree.parse(tmp_path / "f.svg").getroot().itertext()


def test_authors_in_other_scripts_get_distinct_bibtex_keys(tmp_path):
    papers = [Document("anchor", fields={"author": name}, date="2020") for name in ("王", "李")]
    Atlas.build(papers).export(path := tmp_path / "a.bib")
    assert len({line for line in path.read_text("utf-8").splitlines() if "@" in line}) == 2


def test_the_export_has_the_promised_columns_and_no_formulas(tmp_path):
    risky = Document(
        "=1+1 anchor", "@title", "007", fields={"score": "-5", "note": "-cmd", "text": "x"}
    )
    atlas = Atlas.build([risky, *themed_documents()], size=(3, 4))
    atlas.export(tmp_path / "out.csv")
    row = read_table(tmp_path / "out.csv")[0]
    cell = int(atlas.document_map.cells[0])
    expected = {
        "id": "007",
        "title": "'@title",
        "text": "'=1+1 anchor",
        "score": "-5",
        "note": "'-cmd",
        "text (source)": "x",
        "label": "",
        "som_cell": str(cell),
        "som_row": str(cell // 4),
        "som_column": str(cell % 4),
        "som_region": atlas.region_of(cell),
    }
    assert list(row.items())[:-2] == list(expected.items())
    assert float(row["som_distance"]) > 0


def test_what_a_file_says_of_itself_is_exported(tmp_path):
    own = Document("anchor", labels=("sea",), date="2020-02", link="https://example.org/a")
    Atlas.build([own, "violin"]).export(tmp_path / "t.csv")
    row = read_table(tmp_path / "t.csv")[0]
    assert (row["label"], row["date"], row["link"]) == ("sea", own.date, own.link)


def test_only_an_untouched_export_is_replaced(tmp_path, atlas):
    atlas.export(path := tmp_path / "out.csv")
    atlas.export(path)
    path.write_bytes(edited := path.read_bytes().replace(b"Note 1,", b"Mine 1,"))
    with pytest.raises(SomviewerError, match="not an untouched earlier export"):
        atlas.export(path)
    assert path.read_bytes() == edited


def test_an_export_that_became_a_source_is_not_replaced(tmp_path, atlas):
    atlas.export(path := tmp_path / "out.csv")
    with pytest.raises(SomviewerError, match="exists and"):
        Atlas.build(path).export(path, positions=[0])
