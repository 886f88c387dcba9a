"""Files that hold many documents give back what was written into them."""

import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from somviewer.corpus import formats
from somviewer.corpus.file import File
from somviewer.documents import Document
from tests.corpus.exporters import ARTICLES, CHATS, ITEMS, Item
from tests.corpus.makers import as_bytes, noted, reasons, texts, zipped

WORDS = st.sampled_from(
    [
        "Body",
        "Document",
        "words",
        "2021",
        "é",
        "渡船",
        "😍",
        "{a}",
        "\\par",
        "R&D",
        "1<2",
        "it's",
        "%T",
        "PMID:",
        "-",
        "March",
    ]
)
SENTENCES = st.lists(WORDS, max_size=8).map(lambda words: " ".join(["The", *words, "end"]))
DATES = st.builds(date, st.integers(2002, 2030), st.integers(1, 12), st.integers(13, 28))
SOME_ITEMS = st.lists(
    st.builds(Item, SENTENCES, SENTENCES, DATES, st.sampled_from(["Post", "Écho", "A & B"])),
    min_size=1,
    max_size=4,
)


def documents_in(name, content):
    file = File(name, as_bytes(content))
    found = formats.of(file, name[name.rindex(".") :]).read(file)
    return [finding for finding in found if isinstance(finding, Document)]


def items_in(documents):
    return [
        Item(d.title, d.text, date.fromisoformat(d.date), by)
        for d in documents
        for by in filter(None, map(d.fields.get, ("sender", "source", "journal")))
    ]


@pytest.mark.parametrize("name", ARTICLES)
@given(SOME_ITEMS)
def test_articles_come_back(name, items):
    assert items_in(documents_in(name, ARTICLES[name](items))) == items


@pytest.mark.parametrize("name", CHATS)
@given(SOME_ITEMS)
def test_messages_come_back(name, items):
    assert items_in(documents_in(name, CHATS[name](items))) == [i._replace(title="") for i in items]


@pytest.mark.parametrize("name", [*ARTICLES, *CHATS])
@pytest.mark.parametrize("suffix", [".txt", ".ris", ".xls"])
def test_the_contents_decide_over_the_suffix(name, suffix):
    content = (ARTICLES | CHATS)[name](ITEMS)
    if suffix != ".txt" and name.endswith(".txt"):
        suffix = ".doc"
    assert [d.text for d in documents_in(f"a{suffix}", content)] == [item.text for item in ITEMS]


def test_a_slack_export_has_channels_and_names_but_no_users_as_documents(read_files):
    day = [
        {
            "type": "message",
            "subtype": "channel_join",
            "user": "U1",
            "text": "joined",
            "ts": "1709280000.1",
        },
        {
            "type": "message",
            "user": "U1",
            "text": "<@U2> see <https://a.org|this>",
            "ts": "1709280001.1",
        },
    ]
    users = [{"id": "U1", "real_name": "First"}, {"id": "U2", "name": "second"}]
    files = {
        "users.json": users,
        "channels.json": [{"name": "a"}],
        "a/1.json": day,
        "b/1.json": day,
    }
    collection = read_files({"a.zip": zipped({n: json.dumps(v) for n, v in files.items()})})
    assert [(d.text, d.fields["sender"], d.date, *d.labels) for d in collection.documents] == [
        ("@second see this", "First", "2024-03-01", channel) for channel in "ab"
    ]
    assert noted(collection, "without text are left out: 1 message")


def test_a_message_keeps_its_further_lines(read_files):
    chat = "13.03.24, 09:10 - Desk: Two things:\n1. tea\n\n2. milk <This message was edited>\n"
    assert texts(read_files({"a.txt": chat})) == ["Two things:\n1. tea\n\n2. milk"]


@pytest.mark.parametrize(
    "text",
    [
        "13/03/2024, 09:10 - Walked to the mill\n14/03/2024, 09:10 - Rain all day",
        "Minutes\n\nWe met.\n\nEnd of Document",
        "See Document ABCDEF123456789\n\nPMID: 12345",
    ],
)
def test_a_text_that_only_resembles_a_layout_stays_whole(read_files, text):
    assert texts(read_files({"a.txt": text})) == [text]


def test_an_article_of_an_unknown_shape_keeps_its_words(read_files):
    download = ARTICLES["nexis.txt"](ITEMS) + "4 of 4 DOCUMENTS\n\nOnly this."
    assert texts(read_files({"a.txt": download}))[-1].endswith("Only this.")


def test_xml_is_read_up_to_its_fault_and_entities_cannot_multiply(read_files):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    bomb = f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><a><PubmedArticle>&e10;</PubmedArticle></a>'
    cut = ARTICLES["pubmed.xml"](ITEMS)[:-60]
    collection = read_files({"a.xml": cut, "b.xml": bomb, "c.xml": "<a/>"})
    assert texts(collection) == [item.text for item in ITEMS[:2]]
    assert reasons(collection) == {
        "a.xml": "it is not valid XML from line 5 on",
        "b.xml": "it is not valid XML from line 1 on",
        "c.xml": "it is XML of a kind that is not read",
    }


@pytest.mark.parametrize(
    "name, content",
    [
        (
            "ovid.ris",
            "1.\nTY  - JOUR\nT1  - Bees\nN2  - More hives.\n"
            "Y1  - 2023//\nER  - \nNL  - J\n\nLink\n",
        ),
        ("book.ris", "TY  - BOOK\nBT  - Bees\nAB  - More hives.\nDA  - 2023///\nER  - \n"),
        ("a.nbib", "PMID- 1\nTI  - Bees\nOAB - More hives.\nDP  - 2023\n"),
        (
            "covidence.csv",
            "Title,Authors,Abstract,Published Year,Journal\nBees,A,More hives.,2023,J\n",
        ),
        ("asreview.csv", "primary_title,notes_abstract,year\nBees,More hives.,2023\n"),
        (
            "ieee.csv",
            "Document Title,Publication Year,Abstract\nBees,2023,More hives.\n",
        ),
        ("tags.csv", "AU,TI,SO,AB,PY\nA,Bees,The Journal of Long Names,More hives.,2023\n"),
    ],
)
def test_references_have_their_title_abstract_and_year(read_files, name, content):
    (document,) = read_files({name: content}).documents
    assert (document.title, document.text, document.date) == ("Bees", "More hives.", "2023")


def test_a_journal_is_not_the_text(read_files):
    table = "Authors,Title,Publication,Volume,Year\n" + "".join(
        f"A,{item.title},The Review of {item.text[:30].replace(',', '')},4,2020\n" for item in ITEMS
    )
    assert texts(read_files({"a.csv": table})) == [item.title for item in ITEMS]


def test_bibtex_keeps_the_words_inside_macros(read_files):
    entry = r"@misc{a, title={\texttt{numpy} \mbox{arrays} at \href{https://a.org}{home} {\"o}}}"
    assert read_files({"a.bib": entry}).documents[0].title == "numpy arrays at home ö"


@pytest.mark.parametrize(
    "stamp",
    [
        "2024년 3월 13일 오후 9:10 - ",
        "13.03.24, 3:10 nachmittags - ",
        "13/03/2024 9:10 da manhã - ",
        "\u200f١٣\u200f/٣\u200f/٢٠٢٤، ٩:١٠ م - ",  # noqa: RUF001
        "[09:10, 13/03/2024] ",
        "13.03.24 09:10:11: ",
        "3/13/24, 9:10:11 AM: ",
        "[13/03/2024] 09:10:11: ",
    ],
)
@pytest.mark.parametrize("heading", ["", "The club's chat\n\n"])
def test_a_chat_in_any_locale(read_files, stamp, heading):
    documents = read_files({"a.txt": heading + f"{stamp}\u202aDesk\u202c: Tea\n" * 2}).documents
    assert [(d.text, d.date, d.fields["sender"]) for d in documents] == [
        ("Tea", "2024-03-13", "Desk")
    ] * 2


def test_only_what_the_app_wrote_is_dropped_from_a_chat(read_files):
    messages = {
        "Call \u200e+00 123 about the hall": "Call +00 123 about the hall",
        "example.org (the new site)": "example.org (the new site)",
        "The lake \u200eimage omitted": "The lake",
        "plan.pdf \u200e3 pages \u200edocument omitted": "plan.pdf",
        "Hallo <Diese Nachricht wurde bearbeitet.>": "Hallo",
        "Diese Nachricht wurde gelöscht.": "",
        "\u200eMissed voice call": "",
    }
    chat = "".join(f"[13/03/2024, 09:10:11] Desk: {message}\n" for message in messages)
    assert texts(read_files({"a.txt": chat})) == list(filter(None, messages.values()))


def test_a_chat_may_be_mostly_notices(read_files):
    lines = ["Messages are end-to-end encrypted.", *["A member joined"] * 300, "Desk: Welcome"]
    chat = "".join(f"13/03/2024, 09:10 - {line}\n" for line in lines)
    assert texts(read_files({"a.txt": chat})) == ["Welcome"]


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-13 09:10:11,123 - INFO: started\n2024-03-13 09:10:12,123 - INFO: done",
        "2024-03-13 09:10:11: main: started\n2024-03-13 09:10:12: main: done",
        "13/03/2024 09:10:11: INFO: started\n13/03/2024 09:10:12: ERROR: stopped",
        "Field notes\n\nAt the mill.\n13/03/2024, 09:10 - Weather: rain\n\nA long day.",
    ],
)
def test_logs_and_field_notes_are_not_chats(read_files, text):
    assert texts(read_files({"a.txt": text})) == [text]


def test_an_article_about_copyright_keeps_its_opening(read_files):
    body = "The ferry has a logo.\n\nIt is under copyright, they said.\n\nNobody minds."
    article = (
        f"Ferry news\n20 words\n13 March 2024\nPost\n\n{body}\n\nDocument POST00002024031301\n"
    )
    assert texts(read_files({"a.txt": article})) == [body]


def test_a_chapter_among_abstracts_from_pubmed(read_files):
    chapter = (
        "1. Wasp Stings.\n\nWriter A(1).\n\nIn: Handbook [Internet]. Town: Press; 2024 \nJan.\n"
        "2023 Aug 8.\n\nAuthor information:\n(1)College\n\nWasps sting.\n\nPMID: 13\n"
    )
    (document,) = read_files({"a.txt": chapter}).documents
    assert (document.title, document.text) == ("Wasp Stings.", "Wasps sting.")
    assert document.date == "2024"
