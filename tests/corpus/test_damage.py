"""Damaged input gives documents or a reason. Text readers run unguarded, so that bugs show."""

import gzip
import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from somviewer import Progress, SomviewerError, corpus
from somviewer.corpus import dates, formats
from somviewer.corpus.file import File
from somviewer.corpus.findings import FAULT, Unreadable, guarded
from somviewer.corpus.formats import replies
from somviewer.documents import Document
from somviewer.settings import ReadOptions
from tests.corpus import makers
from tests.corpus.exporters import ARTICLES, CHATS, ITEMS
from tests.corpus.test_bibliographies import EXPORTS
from tests.corpus.test_documents import PAGE
from tests.corpus.test_folders import REUTERS
from tests.corpus.test_mail import MAILBOX
from tests.corpus.test_roles import SURVEY

TEXTS = {
    **EXPORTS,
    **{
        name: write(ITEMS)
        for name, write in (ARTICLES | CHATS).items()
        if "docx" not in name and "rtf" not in name
    },
    "a.srt": "1\n00:00:01,000 --> 00:00:02,000\nDesk: Tea\n\n2\n"
    "00:00:03,000 --> 00:00:04,000\n<i>Hot</i>\n",
    "a.csv": SURVEY[:400] + '"Quoted, and\n""long""",x\n',
    "one.csv": "Good, but slow.\nCheap, and cheerful.\n",
    "a.jsonl": '{"text": "Tea", "date": "2020-01-02", "by": {"team": [1, 2]}}\n"Milk"\n',
    "a.mbox": MAILBOX,
    "a.eml": MAILBOX.partition("\n")[2],
    "a.html": PAGE,
    "a.md": "---\ntitle: Tea\n---\n# Tea\n[a](b)",
    "a.sgm": REUTERS,
    "a.all": ".I 1\n.T\nTea\n.W\nHot.\n.I 2\n.W\nMilk.\n",
}
PACKED = {
    "a.zip": makers.zipped({"a.txt": "Tea", "b/c.txt": "Milk"}),
    "a.tgz": gzip.compress(makers.tarred({"a.txt": "Tea"}), mtime=0),
    "a.tar": makers.tarred({"a.txt": "Tea"})[:1024],
}
OFFICE = {
    ".docx": makers.docx("<p><t>Tea</t></p>"),
    ".odt": makers.odt("<p>Tea</p>"),
    ".pptx": makers.pptx([("A", "Tea")]),
    ".epub": makers.epub("A", ["Tea"]),
    ".rtf": makers.rtf("Thé", "Milk"),
    ".msg": makers.msg({0x1000: "Tea"}),
}
SIGNS = st.text("\"',;\t\n\r\\{}[]<>@#=:-/ 019aé\0", max_size=6).map(str.encode)
KEYS = st.sampled_from(["text", "id", "date", "columns", "data", "0", "\ud800", ""])
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=10,
)


@st.composite
def damaged(draw, original):
    data = makers.as_bytes(original)
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(data)))
        length = draw(st.sampled_from([0, 1, 5, 40, len(data)]))
        data = data[:start] + draw(SIGNS | st.binary(max_size=4)) + data[start + length :]
    return data


def check(name, data):
    file = File(name, data or b" ")
    with suppress(Unreadable):
        for finding in formats.of(file, name[name.index(".") :]).read(file):
            if isinstance(finding, Document):
                "".join([finding.content, *finding.fields, *finding.fields.values()]).encode()


@pytest.mark.parametrize("name", TEXTS)
@given(st.data())
def test_text_formats(name, choices):
    check(name, choices.draw(damaged(TEXTS[name])))


@given(JSON)
def test_json_of_any_shape(value):
    check("a.json", json.dumps(value).encode())


@pytest.mark.parametrize("suffix", OFFICE)
@given(st.data())
def test_office_files(suffix, choices):
    file = File("a", choices.draw(damaged(OFFICE[suffix])))
    (finding,) = guarded("a", formats.BY_SUFFIX[suffix].read(file))
    assert isinstance(finding, Document) or finding.reason != FAULT


@pytest.mark.parametrize("name", PACKED)
@given(st.data())
def test_archives(tmp_path_factory, name, choices):
    folder = makers.fill(
        tmp_path_factory.getbasetemp(), {name: choices.draw(damaged(PACKED[name]))}
    )
    try:
        report = str(corpus.read(folder / name, ReadOptions(), Progress()).skipped)
    except SomviewerError as refusal:
        report = str(refusal)
    assert FAULT not in report


@given(st.lists(st.sampled_from(["1", "13", "2024", "0", "-", "/", ".", " ", ":", "may", "²"])))
def test_dates(pieces):
    assert len(dates.normalise("".join(pieces))) in (0, 4, 7, 10)
    dates.is_spelled_out("".join(pieces))


@given(st.lists(st.sampled_from(["", "Tea", "> x", "-- ", "On 1 May a wrote:", "Best", "From: a"])))
def test_asides_ascend_within_the_text(lines):
    text = "\n".join(lines)
    bounds = [0, *(bound for span in replies.asides(text) for bound in span), len(text)]
    assert bounds == sorted(bounds)
