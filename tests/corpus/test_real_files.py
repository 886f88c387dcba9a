"""Files that other people and programs wrote."""

from collections import Counter

import pytest
import regex

from somviewer.corpus import pagetext
from tests.corpus.makers import reasons

RECORDS = {"bibtex": 32, "csv": 179, "docx": 4, "eml": 6, "html": 4, "mbox": 3, "other": 1}
RECORDS |= {"pdf": 7, "ris": 18, "tagged": 11, "xlsx": 928}


def words(text):
    return Counter(regex.findall(r"\p{Han}|[^\W\p{Han}]+", text))


def test_every_format(data, read):
    collection = read(data / "formats")
    assert Counter(label for d in collection.documents for label in d.labels) == RECORDS
    skipped = [name for name in reasons(collection) if not name.endswith(".expected")]
    assert skipped == ["pdf/libreoffice-writer-password.pdf", "pdf/loremipsum-flat.pdf"]


def test_web_pages_give_their_articles(data, read):
    folder = data / "formats" / "html"
    for page in read(folder).documents:
        markup = (folder / page.id).with_suffix(".expected").read_text("utf-8")
        found, expected = words(page.text), words(pagetext.of_markup(markup))
        assert (found & expected).total() > 0.9 * max(found.total(), expected.total())


@pytest.mark.parametrize(
    ("name", "documents", "labels"),
    [("bbc.tar.xz", 2225, 5), ("10kgnad/test.csv", 1028, 9), ("cisi", 1460, 0)],
)
def test_collections_need_no_options(data, read, name, documents, labels):
    found = read(data / name).documents
    assert (len(found), len({label for d in found for label in d.labels})) == (documents, labels)
