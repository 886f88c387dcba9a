import datetime

import pytest

from somviewer import SomviewerError
from somviewer.corpus.tables.numbers import quantities
from somviewer.util import spool
from tests.corpus.makers import noted, ods, reasons, texts, xlsx
from tests.samples import write_table

HEADER = ["id", "title", "text", "label"]
ROWS = [
    ["007", "Café", "The crème brûlée, they said, was “très bon”; we agreed.", "food"],
    ["1E5", "Boats", 'Two lines\nwith a "quote" in them, and more.', "sea"],
    ["x", "Stars", "A comet passed, slowly, over the château.", "sky"],
]


def essentials(collection):
    return [[d.id, d.title, d.text, *d.labels] for d in collection.documents]


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "rows",
    [
        [HEADER, *ROWS],
        [[name.upper() for name in HEADER], [], ROWS[0], ["", "", "", ""], *ROWS[1:], []],
        [["Survey of 2024"], [], HEADER, *ROWS],
    ],
    ids=["clean", "capitals and empty rows", "title"],
)
def test_a_table_reads_the_same_however_it_is_saved(tmp_path, read, delimiter, encoding, rows):
    assert (
        essentials(read(write_table(tmp_path / "t.csv", rows, encoding, delimiter=delimiter)))
        == ROWS
    )


@pytest.mark.parametrize("header", ["", "text\n", "What did you think?\n"])
def test_one_column_of_sentences_with_commas(tmp_path, read, header):
    lines = ["Good, but slow.", "Cheap, and cheerful.", "Late, again.", "Fine, thanks."]
    (tmp_path / "t.csv").write_text(header + "\n".join(lines))
    assert [document.text for document in read(tmp_path / "t.csv").documents] == lines


def test_a_huge_cell_is_read_whole(tmp_path, read):
    text = "word, " * 40_000 + "end"
    path = write_table(tmp_path / "t.csv", [["id", "text"], ["1", text], ["2", "short"]])
    assert [document.text for document in read(path).documents] == [text, "short"]


def test_without_a_header_the_first_row_is_a_document(tmp_path, read):
    rows = [["ab"[n % 2] * 4, f"This is sentence number {n}, of some length."] for n in range(12)]
    documents = read(write_table(tmp_path / "t.csv", rows, delimiter=";")).documents
    assert [[*d.labels, d.text] for d in documents] == rows


def test_the_same_id_twice_can_be_told_apart(tmp_path, read):
    path = write_table(tmp_path / "t.csv", [["id", "text"], ["a", "one"], ["a", "two"]])
    assert [document.id for document in read(path).documents] == ["a", "a (2)"]


def test_columns_can_be_named(tmp_path, read):
    path = write_table(tmp_path / "t.csv", [HEADER, *ROWS])
    assert read(path, text="TITLE").documents[0].text == "Café"
    with pytest.raises(SomviewerError, match=r"no column 'body'\. Its columns are: id, title"):
        read(path, text="body")


def test_spreadsheets_give_the_same_documents(read_files):
    files = {"a.ods": ods([HEADER, ROWS[0]]), "b.xlsx": xlsx(One=[["A title"], HEADER, *ROWS[1:]])}
    collection = read_files(files)
    assert essentials(collection) == ROWS
    assert noted(collection, "above the header are not read as documents: A title")


def test_every_sheet_is_read_or_named(read_files):
    book = xlsx(
        Cover=[["Exported last week"]],
        May=[["id", "text", "date"], [12, "Tea", datetime.date(2024, 5, 1)]],
        June=[["text"], ["Milk"]],
        Sums=[["n"], [1], [2]],
    )
    collection = read_files({"t.xlsx": book})
    assert texts(collection) == ["Tea", "Milk"]
    assert (collection.documents[0].id, collection.documents[0].date) == ("12", "2024-05-01")
    assert [table.name for table in collection.tables] == ["t.xlsx, May", "t.xlsx, June"]
    assert noted(collection, "not read: Cover, Sums")


def test_a_spreadsheet_text_export_is_a_table(read_files):
    assert texts(read_files({"t.txt": "id\tText\r\n1\tCafé\r\n".encode("utf-16")})) == ["Café"]


@pytest.mark.parametrize("heading", ["Title,", "Title,subtitle and cover", "Title, and more"])
def test_a_text_that_merely_starts_like_a_header_stays_whole(read_files, heading):
    text = f"{heading}\nWe met at noon, and talked.\nThen we left."
    assert texts(read_files({"a.txt": text})) == [text]


@pytest.mark.parametrize(
    "rows", ["id,text\n1, Hot tea", "id\ttext\na\t Hot tea", "text,id\nHot tea,a"]
)
def test_a_table_under_the_name_of_a_text(read_files, rows):
    assert texts(read_files({"a.txt": rows})) == ["Hot tea"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_a_late_accent_in_a_table(read_files, encoding):
    table = "id,text\n" + f"1,{'Plain words and more. ' * 50}\n" * 1200 + "2,At the café.\n"
    assert texts(read_files({"t.csv": table.encode(encoding)}))[-1] == "At the café."


def test_stray_quotation_marks_swallow_no_rows(read_files):
    table = 'id,text\n1,"fine, really"\n2,"never closed\n3,kept\n4,"two\nlines"\n5,"Hi" it said\n'
    collection = read_files({"t.csv": table})
    assert texts(collection) == [
        *("fine, really", '"never closed', "kept", "two\nlines", '"Hi" it said')
    ]
    assert noted(collection, "read as text: line 3, line 7")


@pytest.mark.parametrize("header", ["id,text,label\n", ""])
def test_unquoted_commas_stay_in_the_text(read_files, header):
    answers = [
        "Good, but slow, and dear",
        "Fine all round",
        "It cost 1,000 or so",
        "No, not at all",
    ]
    rows = "".join(f"{n},{answers[n % 4]},{'ab'[n % 2]}\n" for n in range(8))
    collection = read_files({"t.csv": header + rows})
    assert texts(collection) == answers * 2
    assert [d.labels for d in collection.documents] == [("a",), ("b",)] * 4
    assert noted(collection, "6 rows")


def test_further_cells_of_a_quoted_table_are_kept_and_named(read_files):
    collection = read_files({"t.csv": 'id,text\n1,"Tea, hot"\n2,"Milk, cold",extra\n'})
    assert texts(collection) == ["Tea, hot", "Milk, cold"]
    assert collection.documents[1].fields == {"column 3": "extra"}
    assert noted(collection, "more cells than the header")


def test_blank_answers_keep_their_rows(read_files):
    assert texts(read_files({"t.csv": "id,text\n1,\n2,N/A\n3,...\n"})) == ["", "N/A", "..."]


def test_the_extra_header_rows_of_a_survey_are_not_answers(read_files):
    table = 'ResponseId,Q1\nResponse ID,Why?\n"{""ImportId"":""a""}",b\nR_1,It was very good\n'
    assert texts(read_files({"t.csv": table})) == ["It was very good"]


def test_a_table_without_text_is_skipped(read_files):
    collection = read_files({"a.txt": "Tea", "t.csv": "x,y\n1,2\n3,4\n"})
    assert reasons(collection) == {
        "t.csv": "none of its columns holds text, and fewer than two hold numbers"
    }


@pytest.mark.parametrize(
    "table",
    [
        ",text\n0,Hot tea\n1,Cold milk\n2,Warm soup\n",
        '"text"\t"n"\n"1"\t"Hot tea"\t5\n"2"\t"Cold milk"\t6\n"3"\t"Warm soup"\t7\n',
        "Title,Drinks\nDate,2024-01-01\n\nNo,Order,Age\n1,Hot tea,3\n2,Cold milk,4\n3,Warm soup,5",
        "Name,Order\nA,Hot tea\nB,Cold milk\nC,Warm soup\n",
        "title,author\nHot tea,The first cook\nCold milk,The second cook\nWarm soup,The third\n",
        "sep=;\nid;text\n1;Hot tea\0\n2;Cold milk\nid;text\n3;Warm soup\n" + "\n" * 99,
    ],
    ids=["pandas", "R", "details above", "short cells", "titles only", "joined exports"],
)
def test_headers_as_programs_write_them(read_files, table):
    assert texts(read_files({"t.csv": table})) == ["Hot tea", "Cold milk", "Warm soup"]


@pytest.mark.parametrize("delimiter", ",;")
@pytest.mark.parametrize("line", ["We go on.\n", "Chair\tWe go on.\n", "We go on " * 200 + "\n"])
@pytest.mark.parametrize("count", [70, 200, 400])
def test_cells_of_more_lines_than_are_sampled(tmp_path, read, delimiter, line, count):
    rows = [[f"a{n}", line * count + "End", f"{n}"] for n in range(5)]
    table = [["file", "transcript", "round"], *rows]
    path = write_table(tmp_path / "t.csv", table, delimiter=delimiter)
    assert texts(read(path)) == [row[1] for row in rows]


@pytest.mark.parametrize(
    "row", ["{}; {}; north", "{} | {}", '"{}", "{}"', '{},"{}",north;;;', "{},{},bus;train"]
)
def test_spaced_delimiters_and_semicolons_that_are_none(read_files, row):
    said = [f"The ferry was late on {n} days of this week." for n in range(5)]
    cells = [("Code", "Opinion"), *((f"R{n}", text) for n, text in enumerate(said))]
    table = "".join(row.format(*each) + "\n" for each in cells).replace("north", "Place", 1)
    assert texts(read_files({"t.csv": table}))[-5:] == said


@pytest.mark.parametrize("line", ["bees; hive {}; honey", 'They said, "we are late on day {}"'])
def test_lines_with_the_same_punctuation_stay_whole(read_files, line):
    lines = list(map(line.format, range(5)))
    assert texts(read_files({"t.csv": "\n".join(lines)})) == lines


def test_a_table_too_large_to_hold_gives_the_same_documents(read, monkeypatch):
    rows = [{"text": f"Tea {n}", "date": f"{1 + n % 28}/02/2020"} for n in range(3000)]
    held = read(rows).documents
    monkeypatch.setattr(spool, "_HELD", 5000)
    assert read(iter(rows)).documents == held and held[0].date == "2020-02-01"


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("1.234,5", 1234.5),
        ("2.000", 2000),
        ("-1.250.000 €", -1_250_000),
        ("0.125", 0.125),
        ("2.5", 2.5),
    ],
)
def test_beside_decimal_commas_dots_group_thousands(cell, value):
    assert quantities([cell], decimal_comma=True).tolist() == [value]
