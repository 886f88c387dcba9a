import pytest

from somviewer import Progress, SomviewerError
from somviewer.corpus import recasting, rereading
from somviewer.settings import ReadOptions
from tests.corpus.makers import fill, noted, texts, xlsx

LIKED = "What did you like?"
SURVEY = f"Case ID,Sent,Page,Team,{LIKED},And not?\n" + "".join(
    f"c{n},{n + 10}/02/2024,https://example.org/{n},{['red', 'blue'][n % 2]},"
    f"The talks on day {n} were very well prepared,Room {n} was too cold\n"
    for n in range(12)
)


def test_roles_are_found_from_contents_and_previewed(read_files):
    collection = read_files({"t.csv": SURVEY})
    first, [table] = collection.documents[0], collection.tables
    assert (first.id, first.labels, first.date) == ("c0", ("red",), "2024-02-10")
    assert first.link == "https://example.org/0"
    assert list(first.fields) == ["Sent", "Page", "Team", "And not?"]
    assert first.fields["Sent"] == "10/02/2024"
    assert (table.name, len(table.columns), len(recasting.previews(collection, 1)[0][1])) == (
        "t.csv",
        6,
        8,
    )
    assert table.roles["text"] == (LIKED,)
    assert noted(collection, f"text from '{LIKED}'")
    assert noted(collection, "not mapped: 'And not?'")


def test_several_columns_form_the_text_and_roles_can_be_turned_off(read_files):
    collection = read_files({"t.csv": SURVEY}, text=["and not?", LIKED], label="", id="", date="")
    first = collection.documents[0]
    assert first.text == "Room 0 was too cold\n\nThe talks on day 0 were very well prepared"
    assert (first.id, first.labels, first.date) == ("1", (), "")


def test_a_named_column_applies_to_the_tables_that_have_it(read_files):
    files = {"a.csv": "text,remark\none,two\n", "b.csv": "id,text\n1,three\n"}
    assert texts(read_files(files, text="remark")) == ["two", "three"]
    with pytest.raises(SomviewerError, match=r"No table has a column 'gist'.*text, remark, id"):
        read_files(files, text="gist")


def test_a_label_is_found_in_a_long_sorted_table(read_files):
    rows = "".join(f"{'ab'[n // 2500]};Sentence number {n} is here.\n" for n in range(5000))
    assert read_files({"t.csv": rows}).documents[-1].labels == ("b",)


def test_a_bibliographic_table_uses_title_abstract_and_keywords(read_files):
    table = (
        "Title,Abstract,References,Author Keywords,DOI,Year\n"
        f"On tea,It is hot.,{'A long list of works. ' * 20},leaves,10.1000/t1,2019\n"
        "On milk,[No abstract available],,,,2020\n"
    )
    collection = read_files({"t.csv": table})
    first, second = collection.documents
    assert first.content == "On tea\n\nIt is hot.\n\nleaves"
    assert (first.link, first.date) == ("https://doi.org/10.1000/t1", "2019")
    assert second.content.strip() == "On milk"
    assert len(recasting.previews(collection, 1)[0][1][0][2]) == 200


def test_workbooks_of_one_name_keep_their_own_roles(tmp_path, read):
    def book(folder):
        sheets = {
            n: [["Name", "Liked", "Missed"], ["A", f"Tea {folder} {n}", f"Milk {folder} {n}"]]
            for n in "XY"
        }
        return fill(tmp_path / folder, {"book.xlsx": xlsx(**sheets)}) / "book.xlsx"

    first = read(book("a"), text="Liked")
    both = rereading.added(first, book("b"), ReadOptions(text="Missed"), Progress()).collection
    again = rereading.refreshed(both, Progress()).collection
    assert texts(again) == texts(both) == ["Tea a X", "Tea a Y", "Milk b X", "Milk b Y"]
