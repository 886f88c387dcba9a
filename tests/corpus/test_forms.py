"""Encodings, delimiters, headers and surveys: found, and set by the user."""

import io

import openpyxl
import pytest

from somviewer import Atlas, SomviewerError
from somviewer.cli import main
from tests.corpus.makers import fill, noted, texts, xlsx
from tests.samples import write_table

LIKED = ["The crew were kind to us", "A smooth and quiet crossing", "Fine views of the islands"]
CHANGE = ["Sell hot meals on board", "", "Leave later on Sundays please"]
ANSWERS = [[f"R_{n}", f"2024-03-0{n + 1}", 30 + n, LIKED[n], CHANGE[n]] for n in range(3)]
QUESTIONS = (
    "What did you like most about your last crossing with us this year?",
    "What should change?",
)
SURVEY = [
    ["ResponseId", "RecordedDate", "Q1", "Q2", "Q3"],
    ["Response ID", "Recorded Date", "Age", *QUESTIONS],
    *ANSWERS,
]
MONKEY = [
    ["Respondent ID", "Date", "Age", QUESTIONS[0], QUESTIONS[1], "How?", ""],
    ["", "", "Response", "Open-Ended Response", "Open-Ended Response", "Bus", "Car"],
    *([*row, "Bus", ""] for row in ANSWERS),
]
CZECH = "Příliš žluťoučký kůň úpěl ďábelské ódy, a přívoz měl zpoždění."


@pytest.mark.parametrize("rows", [SURVEY, MONKEY], ids=["codes first", "questions first"])
@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_survey_s_questions_name_its_columns(tmp_path, read, rows, suffix):
    path = (
        write_table(tmp_path / "a.csv", rows)
        if suffix == ".csv"
        else fill(tmp_path, {"a.xlsx": xlsx(A=rows)})
    )
    collection = read(path)
    assert [(d.id, d.text) for d in collection.documents] == [
        (f"R_{n}", LIKED[n]) for n in range(3)
    ]
    assert [name.rpartition(": ")[2] for name in collection.tables[0].questions] == list(QUESTIONS)
    assert texts(read(path, text=QUESTIONS[1])) == CHANGE


def test_a_first_respondent_is_no_header(read_files):
    table = "id,age,Q1\nr1,twenty,Why is it so dear?\n" + "".join(
        f"r{n},3{n},{LIKED[n % 3]}\n" for n in range(2, 9)
    )
    assert len(read_files({"a.csv": table}).documents) == 8


def test_each_answer_is_a_document_and_stays_so(tmp_path):
    path = write_table(tmp_path / "a.csv", SURVEY)
    atlas = Atlas.build(path, text_column="Q2")
    atlas.tag([1], "kept")
    atlas.refresh(each_answer=True).save(tmp_path / "a.somv")
    write_table(path, [*SURVEY, ["R_3", "2024-03-09", 50, "Cheap tickets for children", ""]])
    atlas = Atlas.open(tmp_path / "a.somv").refresh()
    live = [d for at, d in enumerate(atlas.documents) if at not in atlas.collection.missing]
    assert sorted(d.text for d in live) == sorted(
        {*LIKED, *CHANGE, "Cheap tickets for children"} - {""}
    )
    assert {d.fields["ResponseId"] for d in live} == {f"R_{n}" for n in range(4)}
    assert [len(group) for group in atlas.field("question").groups.values()] == [4, 2]
    assert [atlas.documents[at].text for at in atlas.find(where={"Tag": ["kept"]})] == [LIKED[1]]


def test_the_text_columns_can_name_the_questions(tmp_path):
    path = write_table(tmp_path / "a.csv", SURVEY)
    assert texts(Atlas.build(path, each_answer=True, text_column="Q3")) == [*filter(None, CHANGE)]
    with pytest.raises(SomviewerError, match="no column 'Q9'"):
        Atlas.build(path, each_answer=True, text_column="Q9")


@pytest.mark.parametrize(
    "encoding, text",
    [
        ("iso8859-5", "Паром опоздал на два часа, и мы ждали на причале до вечера."),
        ("iso8859-2", CZECH),
        ("mac_roman", "Die Fähre war zu spät, und wir ärgerten uns über die hohen Gebühren."),
        ("cp850", "La traversée était très agréable, mais le café était déjà fermé."),
    ],
)
def test_older_encodings_are_read_and_named(read_files, encoding, text):
    collection = read_files(
        {"a.txt": (f"{text}\n" * 3).encode(encoding), "b.txt": text, "c.txt": "Tea"}
    )
    assert collection.documents[0].text.split("\n") == [text] * 3
    (remark,) = collection.remarks
    assert remark.startswith("a.txt: not valid UTF-8, so read as")


def test_a_stray_byte_is_named_and_can_be_overruled(read_files):
    files = {"a.txt": CZECH.encode() + b" caf\xe9."}
    assert noted(read_files(files), "set the encoding if these words look wrong: caf")
    assert texts(read_files(files, encoding="utf-8")) == [f"{CZECH} caf\ufffd."]


def test_a_folder_s_encoding_spares_its_unicode_files(tmp_path, read):
    fill(tmp_path, {"a.txt": "Þór".encode("cp861"), "b.txt": "Þór"})
    assert texts(read(tmp_path, encoding="cp861")) == ["Þór", "Þór"]
    assert texts(read(tmp_path / "b.txt", encoding="cp1252")) == ["ÃžÃ³r"]


def test_the_command_line_overrules_and_the_map_remembers(tmp_path):
    lines = ["text;by;hand", "", "Nr#Wort", *(f"{n}#Þ, {text}" for n, text in enumerate(LIKED))]
    path, saved = tmp_path / "a.csv", str(tmp_path / "a.somv")
    path.write_bytes("\n".join(lines).encode("cp861"))
    options = ["--encoding", "cp861", "--delimiter", "#", "--header-row", "3"]
    assert main(["build", str(path), "-o", saved, *options]) == 0
    path.write_bytes("\n".join([*lines, "3#Þ again"]).encode("cp861"))
    assert texts(Atlas.open(saved).refresh()) == [*(f"Þ, {text}" for text in LIKED), "Þ again"]


def test_reading_in_another_form_replaces_the_misread_rows(tmp_path):
    path = (
        fill(tmp_path, {"a.csv": "".join(f"n{n}#{text}\n" for n, text in enumerate(LIKED))})
        / "a.csv"
    )
    atlas = Atlas.build(path).refresh(delimiter="#", header_row=0)
    assert (texts(atlas), len(atlas.collection.missing)) == (LIKED, 0)
    path.unlink()
    with pytest.raises(SomviewerError, match="out of reach"):
        atlas.refresh(delimiter="tab")


@pytest.mark.parametrize("option", [{"encoding": "rot13"}, {"delimiter": "ab"}, {"header_row": -1}])
def test_a_bad_option_is_quoted(read_files, option):
    with pytest.raises(SomviewerError, match=str(*option.values())):
        read_files({"a.txt": "Tea"}, **option)


def test_a_sheet_s_cells_and_rows_are_as_shown(read_files):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for place, value, code in [
        *[("B3", "text", "@"), ("C3", "zip", "@"), ("D3", "share", "@"), ("E3", "n", "@")],
        *[
            ("B4", "Tea", "@"),
            ("C4", 2134, "00000"),
            ("D4", 0.255, "0.0%"),
            ("E4", 0.25, "General"),
        ],
    ]:
        book.active[place], book.active[place].number_format = value, code
    book.save(buffer)
    for options in {}, {"header_row": 3}:
        (document,) = read_files({"a.xlsx": buffer.getvalue()}, **options).documents
        assert (document.text, document.fields) == (
            "Tea",
            {"zip": "02134", "share": "25.5%", "n": "0.25"},
        )


@pytest.mark.parametrize(
    "content",
    [
        "<table><tr><th>No<th>Why<tr><td>1<td>Hot tea<tr><td>2<td>Cold milk</table>",
        "No,Why\n1,Hot tea\n2,Cold milk\n",
        '<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">'
        + "".join(
            f"<Row><Cell><Data>{c}</Data></Cell></Row>" for c in ("text", "Hot tea", "Cold milk")
        )
        + "</Workbook>",
    ],
)
def test_tables_that_web_sites_save_as_xls(read_files, content):
    assert texts(read_files({"a.xls": content})) == ["Hot tea", "Cold milk"]


def test_markup_in_a_cell_is_not_words(tmp_path, read):
    cells = {
        "<jats:p>CO<jats:sub>2</jats:sub> &amp; "
        "soil</jats:p><jats:p>More</jats:p>": "CO2 & soil\n\nMore",
        'See <a href="https://a.org">this</a><br>now': "See this\nnow",
        "If a<b and c>d, type <b>x</b> &c": "If a<b and c>d, type <b>x</b> &c",
    }
    assert texts(read(write_table(tmp_path / "a.csv", [["text"], *zip(cells)]))) == [
        *cells.values()
    ]
