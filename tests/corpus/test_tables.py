import json

import pytest

from somviewer import SomviewerError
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


def test_an_unclosed_quote_is_named(tmp_path, read):
    (tmp_path / "t.csv").write_text('id,text\n1,"fine, really"\n2,"never closed\n3,lost\n')
    with pytest.raises(SomviewerError, match="line 3 is never closed"):
        read(tmp_path / "t.csv")


def test_json_lines(tmp_path, read):
    lines = [
        '{"id": 1E5, "text": "one", "labels": ["a", "b"], "split": "Test"}',
        "",
        "{oops",
        json.dumps("two"),
    ]
    (tmp_path / "t.jsonl").write_text("\n".join(lines))
    collection = read(tmp_path / "t.jsonl")
    first, second = collection.documents
    assert (first.id, first.labels, first.split, second.text) == ("1E5", ("a", "b"), "test", "two")
    assert [item.source for item in collection.skipped] == ["t.jsonl, line 3"]
