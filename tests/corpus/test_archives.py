import bz2
import gzip
import lzma

import pytest

from somviewer.corpus import limits
from tests.corpus.makers import pdf, reasons, tarred, texts, zipped

FILES = {"./top/b/2.txt": "two", "./top/a/1.txt": "one", "__MACOSX/top/._1.txt": "x"}
PACKED = {
    "x.zip": zipped(FILES),
    "x.tar": tarred(FILES),
    "x.tgz": gzip.compress(tarred(FILES)),
    "x.tar.bz2": bz2.compress(tarred(FILES)),
    "x.TAR.XZ": lzma.compress(tarred(FILES)),
}


@pytest.mark.parametrize("name", PACKED)
def test_subfolders_below_the_wrapping_one_are_labels(read_files, name):
    collection = read_files({name: PACKED[name]})
    assert [(d.id, d.content, d.labels) for d in collection.documents] == [
        (f"{name}/top/a/1.txt", "one", ("a",)),
        (f"{name}/top/b/2.txt", "two", ("b",)),
    ]
    assert not collection.skipped


def test_nested_archives_hold_any_format_and_write_nothing(tmp_path, read_files):
    inner = tarred({"../a.pdf": pdf("one"), "b.jsonl.gz": gzip.compress(b'{"text": "two"}')})
    collection = read_files({"x.zip": zipped({"in.tar": inner, "cut.zip": "PK", "z.txt": "three"})})
    assert texts(collection) == ["one", "two", "three"]
    assert list(reasons(collection)) == ["x.zip/cut.zip"]
    assert [path.name for path in tmp_path.iterdir()] == ["x.zip"]


def test_nesting_is_limited(read_files):
    data = zipped({"a.txt": "deep"})
    for _ in range(limits.ARCHIVE_DEPTH):
        data = zipped({"in.zip": data})
    [skipped] = read_files({"a.txt": "fine", "x.zip": data}).skipped
    assert "more archives than the limit" in skipped.reason


def test_unpacked_size_is_limited_across_nested_archives(read_files, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_SIZE", limits.MEGABYTE)
    half = gzip.compress(b"tea " * 150_000)
    files = {
        "a.zip": zipped({"1.txt.gz": half, "2.txt.gz": half}),
        "b.zip": zipped({"1.txt": b"tea " * 300_000}),
    }
    why = "it unpacks to more than its limit of 1 MB"
    assert reasons(read_files(files)) == {"a.zip/2.txt.gz": why, "b.zip": why}


def test_office_files_that_unpack_to_too_much_are_refused(read_files):
    data = bytearray(zipped({"word/document.xml": "<a/>"}))
    size = data.index(b"PK\x01\x02") + 24  # where the index states the unpacked size
    data[size : size + 4] = (10**9).to_bytes(4, "little")
    names = ["a.docx", "a.odt", "a.xlsx"]
    collection = read_files({"a.txt": "fine", **dict.fromkeys(names, bytes(data))})
    why = "it unpacks to more than its limit of 200 MB"
    assert reasons(collection) == dict.fromkeys(names, why)


def test_file_size_is_limited(read_files, monkeypatch):
    monkeypatch.setattr(limits, "FILE_SIZE", limits.MEGABYTE)
    collection = read_files({"a.txt": "fine", "b.csv": "tea\n" * 300_000})
    assert reasons(collection) == {"b.csv": "it is larger than the limit of 1 MB"}


def test_names_in_a_zip_file_without_the_flag_and_clutter_in_any_case(read_files):
    name = "Отчёт за год.txt".encode("cp866")
    archive = zipped({"x" * len(name): "Tea"}).replace(b"x" * len(name), name)
    collection = read_files({"a.zip": archive, "Desktop.ini": "x", "$RECYCLE.BIN/a.txt": "Old"})
    assert [d.id for d in collection.documents] == ["a.zip/Отчёт за год.txt"]
    assert not collection.skipped
