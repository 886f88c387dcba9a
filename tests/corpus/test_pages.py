import pytest

from somviewer.corpus.formats.typesetting import rejoined
from tests.corpus.makers import docx, odt, pdf, reasons, texts, zipped

PAGE = """<html><head><title>Brewing tea | Daily</title><style>p {}</style>
<meta property="article:published_time" content="2020-06-01T08:00:00Z">
<link rel="canonical" href="https://example.org/tea"></head>
<body><nav><a href="/">Home</a></nav><div class="sidebar"><a href="/x">Most read</a></div>
<article><h1>Brewing tea</h1><p>Warm the <i>pot</i>.</p><script>track()</script>
<table><tr><td>Green</td><td>Black</td></tr></table></article><footer>Imprint</footer></body>"""


def test_html_gives_the_article(read_files):
    [page] = read_files({"a.html": PAGE}).documents
    assert " ".join(page.text.split()) == "Brewing tea Warm the pot. Green Black"
    assert (page.title, page.date) == ("Brewing tea", "2020-06-01")
    assert page.link == "https://example.org/tea"


def test_markdown_keeps_its_front_matter_out_of_the_text(read_files):
    text = "---\ntitle: 'Tea'\ndate: 2020-06-01\n---\nSee [the pot](https://example.org/pot)."
    [page] = read_files({"a.md": text}).documents
    assert (page.title, page.text, page.date) == ("Tea", "See the pot.", "2020-06-01")


def test_office_documents_give_their_final_text(read_files):
    word = (
        "<p><pPr><tabs><tab/></tabs></pPr><r><t>On t</t></r><r><t>ea</t></r></p>"
        "<tbl><tc><p><del><t>Cold</t></del><ins><t>Hot</t></ins><tab/><t>cup</t></p></tc></tbl>"
    )
    open_document = (
        "<tracked-changes><p>Cold</p></tracked-changes><h>On <span>t</span>ea</h>"
        "<p>Hot<annotation><p>Really?</p></annotation><tab/>cup</p>"
    )
    collection = read_files({"a.docx": docx(word, "drinks report"), "b.odt": odt(open_document)})
    assert texts(collection) == ["On tea\n\nHot\tcup"] * 2
    assert [(d.title, d.date) for d in collection.documents] == [
        *(("On tea", "2021-03-04"), ("On tea", ""))
    ]


def test_each_unreadable_file_has_its_own_reason(read_files):
    collection = read_files(
        {
            "plain.pdf": pdf("The kettle is whist-", "ling on the stove."),
            "protected.pdf": pdf("No copying.", password=""),
            "locked.pdf": pdf("Secret.", password="tea"),
            "locked.odt": zipped({"META-INF/manifest.xml": "<encryption-data/>"}),
            "scan.pdf": pdf(),
            "cut.pdf": pdf("Cut short.")[:40],
            "cut.xlsx": "PK",
            "noise.txt": bytes(range(32)) * 9,
        }
    )
    assert texts(collection) == ["The kettle is whistling on the stove.", "No copying."]
    why = reasons(collection)
    assert why["locked.pdf"] == why["locked.odt"] == "it needs a password"
    assert "no text layer" in why["scan.pdf"]
    assert "damaged" in why["cut.pdf"] and "damaged" in why["cut.xlsx"]
    assert why["noise.txt"] == "it is not text"


@pytest.mark.parametrize(
    ("typeset", "expected"),
    [
        ("whist- \nling", "whistling"),
        ("non\ufffeEuropean", "non-European"),
        ("self\ufffemade and self-made", "self-made and self-made"),
        ("1 -\nitem", "1 -\nitem"),
        ("机 器\n学 习 in use", "机器学习 in use"),
    ],
)
def test_typeset_words_are_rejoined(typeset, expected):
    assert rejoined(typeset) == expected
