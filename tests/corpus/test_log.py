from somviewer import Progress, corpus
from somviewer.corpus.findings import FAULT
from somviewer.corpus.formats import text
from somviewer.settings import ReadOptions
from somviewer.util import log
from tests.corpus.makers import fill


def test_a_bug_in_a_reader_is_called_one_and_logged_without_the_users_text(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "_HEADLINE", None)
    fill(tmp_path, {"confidential.txt": "The salary", "b.md": "Tea", "c.docx": "The salary"})
    skipped = corpus.read(tmp_path, ReadOptions(), Progress()).skipped
    assert {item.source: item.reason == FAULT for item in skipped} == {
        "c.docx": False,
        "confidential.txt": True,
    }
    written = log.path().read_text()
    assert "AttributeError" in written and "somviewer.corpus.formats.text:" in written
    assert (
        "salary" not in written and "confidential" not in written and str(tmp_path) not in written
    )
