"""What Windows and macOS do otherwise, as far as it can be brought about anywhere."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import Stemmer

from somviewer import Atlas, Progress, SomviewerError
from somviewer.cli import main
from somviewer.corpus.file import File, read_with
from somviewer.corpus.formats import parquet
from somviewer.settings import LANGUAGES
from somviewer.text import sentence_model
from somviewer.util import files
from tests.samples import themed_documents, write_folder


def test_wildcards_are_expanded_but_a_name_with_brackets_is_a_name(tmp_path, capsys):
    folder = write_folder(tmp_path / "notes [old]", themed_documents(10))
    assert (
        main(["build", str(folder / "s*" / "*.txt"), "-o", str(tmp_path / "m.somv"), "--json"]) == 0
    )
    assert json.loads(capsys.readouterr().out)["documents"] == 20
    assert main(["build", str(folder / "*.pdf"), "-o", str(tmp_path / "n.somv")]) == 1
    assert "*.pdf" in capsys.readouterr().err


def test_redirected_output_is_utf_8(atlas, tmp_path, monkeypatch):
    atlas.rename_region(0, "Łódź 東京")
    atlas.save(tmp_path / "m.somv")
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    script = (
        "import sys, somviewer.cli; sys.stdout.reconfigure(encoding='cp1252'); somviewer.cli.main()"
    )
    command = [sys.executable, "-c", script, "info", tmp_path / "m.somv"]
    assert "Łódź 東京".encode() in subprocess.check_output(command)


@pytest.mark.parametrize("refusals", [2, 1000])
def test_an_export_waits_a_moment_for_a_file_that_is_held(atlas, tmp_path, monkeypatch, refusals):
    def held(draft, target, replace=Path.replace):
        if next(tries) < refusals:
            raise PermissionError
        return replace(draft, target)

    tries = iter(range(refusals + 9))
    monkeypatch.setattr(Path, "replace", held)
    monkeypatch.setattr(files.time, "sleep", lambda _: None)
    if refusals == 2:
        atlas.export(tmp_path / "t.csv")
    else:
        with pytest.raises(SomviewerError, match="in use by another program"):
            atlas.export(tmp_path / "t.csv")
    assert [each.name for each in tmp_path.iterdir()] == ["t.csv"] * (refusals == 2)


def test_a_dropped_download_is_a_message(monkeypatch):
    def dropped(*_, **__):
        raise RuntimeError("peer closed the connection")

    monkeypatch.setattr(pytest.importorskip("huggingface_hub"), "hf_hub_download", dropped)
    with pytest.raises(SomviewerError, match="could not be downloaded: peer closed"):
        sentence_model.load("no/such-model", Progress())


def test_a_map_keeps_to_the_revision_of_its_sentence_model(meanings, tmp_path, monkeypatch):
    import huggingface_hub

    def only_by_commit(name, file, revision, cached=huggingface_hub.try_to_load_from_cache):
        return revision and cached(name, file, revision=revision)

    atlas = meanings(themed_documents(10))
    atlas.save(tmp_path / "m.somv")
    hits = atlas.query("a boat")
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", only_by_commit)
    assert hits and Atlas.open(tmp_path / "m.somv").query("a boat") == hits


def test_the_installed_stemmer_has_every_language_that_relies_on_it():
    lacking = {code for code, name in LANGUAGES.items() if name.lower() not in Stemmer.algorithms()}
    assert lacking == {"zh", "ja", "ko", "th", "other"}


def test_parquet_without_its_library_is_a_message(monkeypatch):
    monkeypatch.setitem(sys.modules, "carquet", None)
    [skipped] = read_with(parquet.read, File("a.parquet", b"PAR1"))
    assert "needs the package carquet" in skipped.reason
