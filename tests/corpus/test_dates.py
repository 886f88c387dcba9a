import pytest

from somviewer.corpus.dates import normalise
from tests.corpus.makers import noted

SPELLINGS = {
    "2024-03-05": [
        *("2024-03-05", "2024/3/5", "2024-03-05T23:30:00-05:00", "20240305", "05.03.2024"),
        *("5 Mar 2024", "March 5th, 2024", "5. März 2024", "5 de marzo de 2024", "05-Mar-24"),
        *("2024年3月5日", "Tue Mar 05 10:00:00 +0000 2024", "45356", "1709640000", "2024 Mar 5"),
    ],
    "2024-03-15": ["15/3/2024", "3/15/24 1:05 PM"],
    "2024-03": ["2024-03", "03/2024", "March 2024", "2024/03//", "2024 Mar-Apr"],
    "2024": ["2024", "2024.0", "2024///", "Spring 2024"],
    "": ["", "soon", "2024-02-30", "01/02/2024", "Mar 15", "0000-00-00", "12"],
}


@pytest.mark.parametrize("expected", SPELLINGS)
def test_spellings(expected):
    spellings = SPELLINGS[expected]
    assert {each: normalise(each) for each in spellings} == dict.fromkeys(spellings, expected)


@pytest.mark.parametrize(
    ("other", "expected"),
    [("25/02/2024", "2024-02-01"), ("02/25/2024", "2024-01-02"), ("03/04/2024", "")],
)
def test_the_column_decides_the_order_of_day_and_month(read_files, other, expected):
    collection = read_files({"t.csv": f"date,text\n01/02/2024,one\n{other},two\n"})
    assert collection.documents[0].date == expected
    assert noted(collection, "whether the day or the month comes first") == (not expected)


@pytest.mark.parametrize("column", ["submitdate", "date"])
@pytest.mark.parametrize(("other", "expected"), [("1980", ""), ("1981", "1980-01-01")])
def test_a_survey_s_placeholder_is_no_date(read_files, column, other, expected):
    table = f"{column},text\n1980-01-01 00:00:00,one\n{other}-01-01 00:00:00,two\n"
    first = read_files({"t.csv": table}).documents[0]
    assert (first.date, first.fields[column]) == (expected, "1980-01-01 00:00:00")
