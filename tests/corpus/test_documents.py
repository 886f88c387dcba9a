"""Formats that hold one document give the text that their own programs show."""

import io
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

from somviewer import SomviewerError
from somviewer.corpus import limits
from somviewer.corpus.findings import Unreadable
from somviewer.corpus.formats.pdf import is_gibberish
from somviewer.corpus.formats.typesetting import rejoined
from somviewer.documents import ASIDES_FOLLOW
from somviewer.errors import OnlyScans
from somviewer.text.outline import time_at
from tests.corpus import makers
from tests.corpus.makers import docx, noted, pdf, reasons, texts
from tests.corpus.test_exports import SENTENCES, documents_in

SEVERAL = st.lists(SENTENCES, min_size=1, max_size=5)
PROSE = "The ferry leaves the northern harbour at seven, and returns when the tide allows it."
PAGE = """<html><head><title>Brewing tea | Daily</title><style>p {}</style>
<meta property="article:published_time" content="2020-06-01T08:00:00Z">
<link rel="canonical" href="https://example.org/tea"></head>
<body><nav><a href="/">Home</a></nav><div class="sidebar"><a href="/x">Most read</a></div>
<article><h1>Brewing tea</h1><p>Warm the <i>pot</i>.</p><script>track()</script>
<table><tr><td>Green</td><td>Black</td></tr></table></article><footer>Imprint</footer></body>"""


@given(SEVERAL)
def test_rich_text(paragraphs):
    (document,) = documents_in("a.rtf", makers.rtf(*paragraphs))
    assert document.text.split("\n\n") == paragraphs


def test_rich_text_with_a_table_a_link_and_a_code_page():
    link = r'{\field{\*\fldinst{HYPERLINK "https://a.org"}}{\fldrslt{\ul home}}}'
    source = (
        rb"{\rtf1\ansi\ansicpg1251 \'e4" + b"\xe0" + rb"\cell two\cell\row " + link.encode() + b"}"
    )
    assert documents_in("a.doc", source)[0].text.split() == ["да", "two", "home"]


@given(st.lists(st.tuples(SENTENCES, SENTENCES), min_size=1, max_size=4), SENTENCES)
def test_each_slide_is_a_page(slides, notes):
    (document,) = documents_in("a.pptx", makers.pptx(slides, notes))
    pages = [document.text[a:b].strip() for a, b in pairwise([*document.pages, None])]
    assert [page.split("\n\n") for page in pages] == [[*slides[0], notes], *map(list, slides[1:])]
    assert document.title == slides[0][0]


@given(SENTENCES, SEVERAL)
def test_a_book_has_its_chapters_in_order(title, chapters):
    (document,) = documents_in("a.epub", makers.epub(title, chapters))
    assert (document.title, document.text.split("\n\n")) == (title, chapters)


@given(SENTENCES, SENTENCES, st.binary(min_size=1, max_size=200))
def test_outlook_messages_come_back(subject, body, attached):
    data = makers.msg({0x0037: subject, 0x1000: body}, {"a.bin": attached})
    assert [(d.title, d.text) for d in documents_in("a.txt", data)] == [(subject, body)]


@given(
    st.lists(
        st.tuples(SENTENCES, st.dates(), st.lists(st.sampled_from("ab"), min_size=1)), min_size=1
    )
)
def test_parquet(rows):
    text, day, tags = map(list, zip(*rows, strict=True))
    carquet = pytest.importorskip("carquet")
    carquet.write_table({"text": text, "day": day, "tags": tags}, buffer := io.BytesIO())
    found = documents_in("a.parquet", buffer.getvalue())
    assert [(d.text, d.fields["day"], d.fields["tags"]) for d in found] == [
        (text, str(day), "; ".join(tags)) for text, day, tags in rows
    ]


@pytest.mark.parametrize("kind", ["voices.vtt", "zoom.vtt", "a.srt"])
@given(
    st.lists(st.tuples(SENTENCES, st.sampled_from(["Chair", "Guest Two"])), min_size=3, max_size=6)
)
def test_a_transcript_has_its_words_speakers_and_times(kind, turns):
    def cue(number, text, speaker):
        times = f"01:0{number}:05.250 --> 01:0{number}:09.000"
        if kind == "a.srt":
            return f"{number + 1}\n{times.replace('.', ',')}\n{speaker}: <i>{text}</i>\n\n"
        return (
            f"{times}\n<v {speaker}>{text}\n\n"
            if "voices" in kind
            else f"{times}\n{speaker}: {text}\n\n"
        )

    cues = (cue(n, text.replace("<", "&lt;"), speaker) for n, (text, speaker) in enumerate(turns))
    (document,) = documents_in(
        kind, "WEBVTT\n\nNOTE not said\n\n" * ("vtt" in kind) + "".join(cues)
    )
    assert document.text.split("\n\n") == [
        f"[01:0{n}:05] {by}: {text}" for n, (text, by) in enumerate(turns)
    ]
    assert time_at(document.text, len(document.text) - 1) == f"01:0{len(turns) - 1}:05"
    assert (
        document.content.partition(ASIDES_FOLLOW)[0].split()
        == " ".join(t for t, _ in turns).split()
    )


def test_scrolling_captions_say_each_line_once():
    lines = ["so we", "took the", "early boat", "and slept"]
    cues = (
        f"00:0{n}.000 --> 00:0{n}.900\n{a}\n{b}\n\n" for n, (a, b) in enumerate(pairwise(lines))
    )
    assert (
        documents_in("a.vtt", "WEBVTT\n\n" + "".join(cues))[0].text
        == f"[00:00:00] {' '.join(lines)}"
    )


def test_word_and_writer_give_what_they_show(read_files):
    body = (
        "<p><r><t>Left</t><ptab/><t>right</t></r><r><rPr><vanish/></rPr><t> secret</t></r>"
        '<r><rPr><rStyle val="h"/></rPr><t> styled</t></r><r>'
        '<rPr><vanish val="0"/></rPr><t>!</t></r></p>'
        '<altChunk id="a"/><altChunk id="b"/>'
    )
    parts = {
        "word/styles.xml": '<s><style styleId="h"><rPr><vanish/></rPr></style></s>',
        "word/_rels/document.xml.rels": makers.relations(a="/word/a.html", b="b.mht"),
        "word/a.html": "<p>From a <b>page</b></p>",
        "word/b.mht": "Content-Type: text/html\nContent-Transfer-Encoding: "
        "quoted-printable\n\n<p>arch=\nive",
    }
    ruby = (
        "<p><ruby><ruby-base>船</ruby-base><ruby-text>ふね</ruby-text>"
        '</ruby><span style-name="h">x</span></p>'
    )
    hiding = '<style name="h"><text-properties display="none"/></style>'
    collection = read_files({"a.docx": docx(body, parts=parts), "b.odt": makers.odt(ruby, hiding)})
    assert texts(collection) == ["Left\tright!\n\nFrom a page\n\narchive", "船"]


def test_web_pages_keep_replies_and_their_own_encoding(read_files):
    reply = "It stops at five in winter, so take the earlier sailing if you can."
    files = {
        "a.html": f'<main><p>{PROSE}</p><div id="comments"><p '
        f'class="comment">{reply}</p></div></main>',
        "b.xhtml": '<html><head><script src="a.js"/></head><body><p>Tea</p></body></html>',
        "c.html": '<meta charset="iso-8859-2"><p>Łódź</p>'.encode("iso-8859-2"),
    }
    assert texts(read_files(files)) == [f"{PROSE}\n\n{reply}", "Tea", "Łódź"]


def test_front_matter_is_yaml(read_files):
    note = (
        "---\ndate created: 2024-04-02\ntags:\n  - a\n  - "
        '"[[b c]]"\nzip: 02134\n---\nSee [[X|this]].'
    )
    aliases = "---\na: &a [x, x]\nb: [*a, *a]\n---\nTea"
    collection = read_files({"Bee notes.md": note, "n_1.md": aliases})
    first, second = collection.documents
    assert (first.title, first.text, first.date) == ("Bee notes", "See this.", "2024-04-02")
    assert (first.fields["tags"], first.fields["zip"]) == ("a; b c", "02134")
    assert (second.title, second.text) == ("", aliases)
    assert noted(collection, "n_1.md: front matter that is not valid YAML")
    (titled,) = documents_in("a.md", "---\ntitle: 'Tea'\ndate: 2020-06-01\n---\nHot.")
    assert (titled.title, titled.text, titled.date) == ("Tea", "Hot.", "2020-06-01")


def test_a_pdf_has_its_answers_accents_and_month(read_files):
    info = "/Title <FEFFD800> /CreationDate (D:202403)"
    form = pdf("Schr¨odinger's caf´e, it´s fa¸cade", info=info, answer="Too cold")
    (document,) = read_files({"a.pdf": form}).documents
    assert document.text.split("\n") == ["Schrödinger's café, it´s façade", "Too cold"]
    assert document.date == "2024-03"


@pytest.mark.parametrize("shift", [-29, -64, 127, 0xF000])
def test_gibberish_is_told_from_prose(shift):
    assert is_gibberish("".join(chr(abs(ord(sign) + shift)) for sign in PROSE * 2))
    others = (
        "Паром опоздал на два часа. ",
        "渡船晚点了两个小时。",
        "x = f(y) + 12.5; NaN if RGB is null\n",
        "12,5 7.1 ",
    )
    assert not any(is_gibberish(text * 9) for text in (PROSE, PROSE.upper(), *others))


def picture(format_):
    page, font = Image.new("RGB", (1000, 420), "white"), ImageFont.load_default(30)
    draw = ImageDraw.Draw(page)
    draw.text((260, 20), "Harbour news for the winter", "black", font)
    draw.text((30, 150), "The ferry leaves at\nseven in the morning", "black", font, spacing=8)
    draw.text((560, 150), "Tickets are sold on\nboard and at the pier", "black", font, spacing=8)
    page.save(buffer := io.BytesIO(), format_)
    return buffer.getvalue()


def test_scans_and_pictures_are_recognised_on_request(read_files):
    files = {"a.pdf": picture("pdf"), "b.jpg": picture("png"), "c.pdf": pdf("!#$%&* @^_{|}~ " * 5)}
    with pytest.raises(OnlyScans, match=r"(?s)no text layer.*is a picture.*gibberish.*--ocr"):
        read_files(files)
    collection = read_files(files, ocr=True)
    columns = "The ferry leaves at seven in the morning Tickets are sold on board and at the pier"
    for document in collection.documents[:2]:
        assert " ".join(document.text.split()) == f"Harbour news for the winter {columns}"
    assert noted(collection, "recognised from pictures")


def test_without_the_extra_the_message_says_how_to_install_it(read_files, monkeypatch):
    monkeypatch.setattr("somviewer.corpus.formats.recognition.find_spec", lambda _: None)
    with pytest.raises(SomviewerError, match=r"pip install .*ocr"):
        read_files({"a.png": picture("png")}, ocr=True)


def test_files_that_cannot_be_read_say_what_to_do(read_files):
    locks = {"META-INF/encryption.xml": '<e><CipherReference URI="book/part%209.xhtml"/></e>'}
    files = {
        "a.doc": makers.compound_file({"WordDocument": b"x"}),
        "b.docx": makers.compound_file({"WordDocument": b"x"}),
        "c.epub": makers.epub("A", ["Tea"], locks),
        "d.doc": docx("<p><t>Tea</t></p>"),
    }
    collection = read_files(files)
    assert texts(collection) == ["Tea"]
    old, misnamed, locked = reasons(collection).values()
    assert old == misnamed and "Save As to make a .docx" in old and "DRM" in locked


def test_packed_formats_have_a_limit(read_files, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_ALWAYS", 0)
    monkeypatch.setattr(limits, "UNPACKED_RATIO", 2)
    long = "tea " * 20_000
    carquet = pytest.importorskip("carquet")
    carquet.write_table({"text": [long] * 9}, buffer := io.BytesIO())
    files = {"a.pptx": makers.pptx([("A", long)]), "a.epub": makers.epub("A", [long])}
    for name, data in (files | {"a.parquet": buffer.getvalue()}).items():
        with pytest.raises(Unreadable, match="unpacks to more than its limit"):
            documents_in(name, data)


def test_rtf_loses_its_hidden_and_deleted_text(read_files):
    source = r"{\rtf1 The {\deleted\revauthdel1 old \'e9}{\revised new }\v unseen \v0 path C:\\v 1}"
    assert texts(read_files({"a.rtf": source})) == [r"The new path C:\v 1"]


def test_a_less_than_sign_in_subtitles_opens_no_tag(read_files):
    cue = "1\n00:00:01,000 --> 00:00:02,000\n<i>It is 3 < 4, and I <3 it</i>\n"
    assert texts(read_files({"a.srt": cue})) == ["[00:00:01] It is 3 < 4, and I <3 it"]


def test_a_note_loses_its_pictures_and_addresses_with_brackets(read_files):
    note = "See ![[Pasted image 1.png|300]]the [ferry](https://example.org/Ferry_(boat))."
    assert texts(read_files({"a.md": note})) == ["See the ferry."]


def test_html_gives_the_article(read_files):
    [page] = read_files({"a.html": PAGE}).documents
    assert " ".join(page.text.split()) == "Brewing tea Warm the pot. Green Black"
    assert (page.title, page.date) == ("Brewing tea", "2020-06-01")
    assert page.link == "https://example.org/tea"


def test_office_documents_give_their_final_text(read_files):
    word = (
        "<p><pPr><tabs><tab/></tabs></pPr><r><t>On t</t></r><r><t>ea</t></r></p>"
        "<tbl><tc><p><del><t>Cold</t></del><ins><t>Hot</t></ins><tab/><t>cup</t></p></tc></tbl>"
    )
    open_document = (
        "<tracked-changes><p>Cold</p></tracked-changes><h>On <span>t</span>ea</h>"
        "<p>Hot<annotation><p>Really?</p></annotation><tab/>cup</p>"
    )
    collection = read_files(
        {"a.docx": docx(word, "drinks report"), "b.odt": makers.odt(open_document)}
    )
    assert texts(collection) == ["On tea\n\nHot\tcup"] * 2
    assert [(d.title, d.date) for d in collection.documents] == [
        ("On tea", "2021-03-04"),
        ("On tea", ""),
    ]


def test_each_unreadable_file_has_its_own_reason(read_files):
    collection = read_files(
        {
            "plain.pdf": pdf("The kettle is whist-", "ling on the stove."),
            "protected.pdf": pdf("No copying.", password=""),
            "locked.pdf": pdf("Secret.", password="tea"),
            "locked.odt": makers.zipped({"META-INF/manifest.xml": "<encryption-data/>"}),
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
