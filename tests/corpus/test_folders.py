import pytest

from somviewer import Document, SomviewerError, corpus
from tests.corpus.makers import fill, noted, texts

REUTERS = """<!DOCTYPE lewis SYSTEM "lewis.dtd">
<REUTERS TOPICS="YES" LEWISSPLIT="TRAIN" NEWID="1"><DATE> 3-MAR-1987 10:01:02.03</DATE>
<TOPICS><D>tea</D><D>ship</D></TOPICS>
<TEXT>&#2;<TITLE>TEA &lt;T> SAILS</TITLE><BODY>The tea left port.&#3;</BODY></TEXT></REUTERS>
<REUTERS TOPICS="NO" LEWISSPLIT="TEST" NEWID="2"><TOPICS></TOPICS>
<TEXT TYPE="BRIEF"><TITLE>ONLY A HEADLINE</TITLE>Blah blah.</TEXT></REUTERS>
<REUTERS TOPICS="YES" LEWISSPLIT="TEST" NEWID="3"><TEXT><BODY>Cut"""


def test_subfolders_are_labels_and_headings_are_titles(tmp_path, read):
    page = "<title>A &amp; B</title><script>x()</script><p>One <b>bo</b>ld</p><p>Two</p>"
    files = {
        "a/one.TXT": "Headline\r\n\r\nBody.",
        "b/deep/two.md": "# Top\nText",
        "three.html": page,
    }
    one, two, three = read(fill(tmp_path, files)).documents
    assert (one.id, one.title, one.labels, one.text) == (
        "a/one.TXT",
        "Headline",
        ("a",),
        "Headline\n\nBody.",
    )
    assert (two.title, two.labels) == ("Top", ("b",))
    assert (three.title, three.labels, three.text) == ("A & B", (), "One bold\n\nTwo")


def test_a_bad_file_is_reported_and_clutter_is_not(tmp_path, read):
    files = {
        "a.txt": "one",
        "b.txt": "two",
        "c.pdf": "",
        ".DS_Store": "x",
        "~$d.docx": "x",
        ".git/e.txt": "x",
    }
    (fill(tmp_path, files) / "loop").symlink_to(tmp_path)
    (tmp_path / "self").symlink_to(tmp_path / "self")
    collection = read(tmp_path)
    assert [document.text for document in collection.documents] == ["one", "two"]
    assert [(item.source, item.reason) for item in collection.skipped] == [("c.pdf", "it is empty")]


def test_nothing_readable_says_what_was_found_and_what_is_read(tmp_path, read):
    with pytest.raises(SomviewerError, match=r"(?s)photo\.jpg.*formats are read: .*\.csv"):
        read(fill(tmp_path, {"photo.jpg": b"\xff\xd8"}))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_late_accent_is_read_correctly(tmp_path, read, encoding):
    text = "Plain words, and more of them. " * 40_000 + "They met at the café."
    assert read(fill(tmp_path, {"a.txt": text.encode(encoding)})).documents[0].text == text


def test_reuters_records_keep_topics_and_split(tmp_path, read):
    collection = read(fill(tmp_path, {"reut2-000.sgm": REUTERS, "README.txt": "About"}))
    first, second = collection.documents
    assert (first.title, first.text) == ("TEA <T> SAILS", "The tea left port.")
    assert (first.id, first.labels, first.split) == ("1", ("tea", "ship"), "train")
    assert first.date == "1987-03-03"
    assert (second.content.strip(), second.split) == ("ONLY A HEADLINE", "")
    assert [item.reason for item in collection.skipped] == ["it is cut short"]


def test_a_list_of_strings_is_texts_unless_it_is_paths(tmp_path, read):
    path = str(fill(tmp_path, {"a.txt": "from a file"}) / "a.txt")
    assert [d.text for d in read(["some text", "x" * 5000, "..."]).documents][::2] == [
        "some text",
        "...",
    ]
    assert read([path]).documents[0].text == "from a file"
    with pytest.raises(SomviewerError, match=r"no file or folder called typo\.txt"):
        read([path, "typo.txt"])


def test_records_and_documents_in_memory(read):
    records = ({"id": 7, "body": "one", "by": {"team": "red"}, "x": float("nan")} for _ in "ab")
    first, second = read(records).documents
    assert (first.id, second.id, first.fields) == ("7", "7 (2)", {"by.team": "red", "x": ""})
    mixed = read([Document("one", labels="tea"), "two"]).documents
    assert [(d.id, d.labels) for d in mixed] == [("1", ("tea",)), ("2", ())]


def test_a_wrapping_folder_and_its_read_me_are_not_part_of_the_collection(read_files):
    collection = read_files({"all/README.txt": "About", "all/a/1.txt": "x", "all/b/2.txt": "y"})
    assert [(d.content, d.labels) for d in collection.documents] == [("x", ("a",)), ("y", ("b",))]
    assert noted(collection, "all/README.txt")


def test_smart_files_are_recognised_and_their_companions_named(tmp_path, read, read_files):
    collection = read_files(
        {
            "TEA.ALL": ".I 1\r\n.T\r\nOn tea\r\n.W\r\nTea is brewed.\r\n.I 2\r\n.W\r\nMilk.",
            "TEA.QRY": ".I 1\n.W\nHow is tea made?",
            "TEA.REL": "1 1",
        }
    )
    assert [(d.id, d.title) for d in collection.documents] == [("1", "On tea"), ("2", "")]
    assert noted(collection, "TEA.QRY, TEA.REL")
    assert texts(read(tmp_path / "TEA.QRY")) == ["How is tea made?"]


def test_many_files_give_few_notes(read_files):
    collection = read_files({f"{n}.json": f'{{"text": "Item {n}"}}' for n in range(100)})
    assert collection.remarks == ["0.json, 1.json and 98 more: text from 'text'"]


def test_a_query_file_leaves_out_its_asides(tmp_path):
    fill(tmp_path, {"a.eml": "Subject: Tea\n\nGreen, please.\n> Which coffee?"})
    assert corpus.read_text(tmp_path / "a.eml").split() == ["Tea", "Green,", "please."]
