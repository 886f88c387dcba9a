import pytest

from tests.corpus.makers import reasons

RIS = """TY  - JOUR
TI  - On café tea
AB  - It is 5% hot
and green.
KW  - leaves
KW  - cups
PY  - 2019
DA  - 2019/10//
DO  - 10.1000/t1
ER  -

TY  - BOOK
T1  - On milk
ER  -
"""
BIBTEX = r"""@string{hot = "hot"}
@article{same,
  Title = {On caf{\'e} {tea}},
  abstract = "It is 5\% " # hot # { and
     green.},
  keywords = {leaves}, keywords = {cups},
  year = 2019, month = oct, doi = {10.1000/t1},
}
@book{same, title = "On milk"}
"""
PUBMED = """
PMID- 11
DP  - 2019 Oct
TI  - On café tea
AB  - It is 5% hot
      and green.
OT  - leaves
OT  - cups

PMID- 12
BTI - On milk
"""
WOS = """FN Clarivate Analytics Web of Science
VR 1.0
PT J
TI On café
   tea
AB It is 5% hot and green.
DE leaves; cups
PD OCT
PY 2019
ER

PT B
TI On milk
ER

EF"""
WOS_TABBED = (
    "PT\tTI\tAB\tDE\tPD\tPY\n"
    "J\tOn café tea\tIt is 5% hot and green.\tleaves; cups\tOCT\t2019\nB\tOn milk\t\t\t\t\n"
)
EXPORTS = {
    "a.ris": RIS,
    "ris.txt": RIS,
    "a.bib": BIBTEX,
    "pubmed.txt": PUBMED,
    "a.nbib": PUBMED,
    "wos.txt": WOS,
    "tabbed.txt": WOS_TABBED,
}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", EXPORTS)
def test_every_export_gives_the_same_records(read_files, name, encoding):
    collection = read_files({name: EXPORTS[name].replace("\n", "\r\n").encode(encoding)})
    first, second = collection.documents
    assert (first.title, first.date) == ("On café tea", "2019-10")
    assert first.text == "It is 5% hot and green.\n\nleaves; cups"
    assert second.content.strip() == "On milk"
    assert len(collection.tables) == 1


def test_a_broken_entry_is_named_and_the_rest_are_read(read_files):
    collection = read_files({"a.bib": "@book{a, title = {Never closed\n@book{b, title = {Tea}}\n"})
    assert [document.id for document in collection.documents] == ["b"]
    assert list(reasons(collection)) == ["a.bib, line 1"]
