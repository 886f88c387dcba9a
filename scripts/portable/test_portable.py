"""The unpacked zip, which SOMVIEWER_PORTABLE names, as a user runs it. On Windows or Wine."""

import ctypes
import json
import os
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import openpyxl
import psutil
import pytest

from somviewer import Atlas
from tests.corpus.makers import fill, pdf
from tests.samples import themed_documents, write_folder

FOLDER = Path(os.environ["SOMVIEWER_PORTABLE"])


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    """Someone whose own Python would break ours."""
    fill(tmp_path, {"theirs/numpy.py": "1 / 0", "Küche & 東京/numpy.py": "1 / 0"})
    monkeypatch.chdir(tmp_path / "Küche & 東京")
    for name in "PYTHONPATH", "PYTHONHOME":
        monkeypatch.setenv(name, str(tmp_path / "theirs"))
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    monkeypatch.setenv("SOMVIEWER_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("QT_QPA_PLATFORM", raising=False)


def run(*arguments):
    result = subprocess.run([FOLDER / "somviewer.exe", *arguments], capture_output=True)
    assert result.returncode == 0, result.stderr.decode()
    return result.stdout.decode()


@contextmanager
def dropped(*paths):
    """Offscreen, as Wine 8 lacks what Qt asks about the desktop's theme."""
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    starter = psutil.Popen([FOLDER / "Open somviewer.exe", *paths], env=environment)
    try:
        yield starter
    finally:
        if starter.poll() is None:
            for process in reversed([starter, *starter.children(recursive=True)]):
                process.kill()
            starter.wait()


def awaited(find):
    deadline = time.monotonic() + 90
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return found


def test_build_add_query_and_export():
    write_folder(Path("notes"), themed_documents(10))
    built = run("build", r"notes\s*\*.txt", "-o", "Łódź.somv", "--algorithm", "som", "--json")
    assert json.loads(built)["documents"] == 20
    fill(Path("more"), {"東京.pdf": pdf("A zeppelin dropped its anchor in the harbour")})
    run("add", "Łódź.somv", "more")
    assert "東京.pdf" in run("query", "Łódź.somv", "--file", r"more\東京.pdf", "-k", "1")
    for name in "map.xlsx", "map.html":
        run("export", "Łódź.somv", "-o", name)
    assert openpyxl.load_workbook("map.xlsx").worksheets[0].max_row == 1 + 21
    assert "zeppelin" in Path("map.html").read_text("utf-8")


def test_a_figure_has_letters_that_can_be_recognised():
    Atlas.build(themed_documents(10)).save("m.somv")
    run("export", "m.somv", "-o", "map.png")
    write_folder(Path("notes"), themed_documents(2))
    run("build", "notes", "map.png", "--ocr", "-o", "read.somv")
    assert any("epochs" in each.text for each in Atlas.open("read.somv").documents)


@pytest.mark.skipif(not os.environ.get("SOMVIEWER_DOWNLOADS"), reason="it downloads a model")
def test_semantic_features():
    write_folder(Path("notes"), themed_documents(10))
    run("build", "notes", "-o", "m.somv", "--features", "semantic")
    assert "sailing/" in run("query", "m.somv", "a boat", "-k", "1")


def test_documents_that_are_dropped_on_the_starter_are_mapped(tmp_path):
    """PDFs are read in subprocesses, here of a Python that has no console."""
    documents = fill(Path("papers"), {f"{d.id}.pdf": pdf(d.text) for d in themed_documents(5)})
    with dropped(documents.resolve()):
        kept = awaited(lambda: next(tmp_path.glob("home/recovery/*.somv"), None))
    assert len(Atlas.open(kept).documents) == 20


def test_a_failure_to_start_is_shown():
    user32, text = ctypes.WinDLL("user32"), ctypes.create_unicode_buffer(1000)
    with dropped("Łódź.somv") as starter:
        box = awaited(lambda: user32.FindWindowW("#32770", "somviewer"))  # the class of dialogs
        awaited(lambda: user32.GetDlgItemTextW(box, 0xFFFF, text, len(text)))
        user32.PostMessageW(box, 0x10, 0, 0)  # WM_CLOSE
        assert starter.wait(30) == 1
    assert "'Łódź.somv' is not a command, file or folder" in text.value
