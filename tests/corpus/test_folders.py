import pytest

from somviewer import SomviewerError

REUTERS = """<!DOCTYPE lewis SYSTEM "lewis.dtd">
<REUTERS TOPICS="YES" LEWISSPLIT="TRAIN" NEWID="1"><TOPICS><D>tea</D><D>ship</D></TOPICS>
<TEXT>&#2;<TITLE>TEA &lt;T> SAILS</TITLE><BODY>The tea left port.&#3;</BODY></TEXT></REUTERS>
<REUTERS TOPICS="NO" LEWISSPLIT="TEST" NEWID="2"><TOPICS></TOPICS>
<TEXT TYPE="BRIEF"><TITLE>ONLY A HEADLINE</TITLE>Blah blah.</TEXT></REUTERS>
<REUTERS TOPICS="YES" LEWISSPLIT="TEST" NEWID="3"><TEXT><BODY>Cut"""


def fill(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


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
