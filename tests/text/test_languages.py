import pytest

from somviewer import Atlas
from somviewer.cli import main
from tests.samples import themed_documents, write_folder

GERMAN = ["Die Häuser stehen am Fluss und sind alt.", "Wir haben das Haus mit dem Garten gekauft."]
FRENCH = ["L’élève boit un café dans la cour de l'école.", "Les élèves sont au café avec nous."]


@pytest.mark.parametrize(
    ("texts", "language", "query", "stop_word"),
    [
        (GERMAN, "de", "Haus", "und"),
        (FRENCH, "fr", "élève", "dans"),
        (["我喜欢机器学习", "机器学习很有趣"], "zh", "机器", "的"),
        (["私は機械学習が好きです", "機械学習はとても面白い"], "ja", "学習", "。"),
        (["Too expensive", "Expensive, not worth it"], "en", "expense", "too"),
    ],
)
def test_the_language_is_found_and_used(texts, language, query, stop_word):
    atlas = Atlas.build(texts)
    assert atlas.info()["language"] == language
    assert [bool(hit.words) for hit in atlas.query(query)] == [True, True]
    assert not atlas.query(stop_word)


def test_accents_survive_in_labels():
    assert {"café", "élève", "école"} <= set(Atlas.build(FRENCH).words)


def test_the_language_can_be_set():
    assert "und" in Atlas.build(GERMAN, language="English").words


def test_a_stop_word_file_with_a_byte_order_mark(tmp_path):
    (tmp_path / "stop.txt").write_text("Violins\r\nanchor,tide\r\n", "utf-8-sig")
    notes, output = write_folder(tmp_path / "notes", themed_documents()), tmp_path / "m.somv"
    main(["build", str(notes), "-o", str(output), "--stop-words", str(tmp_path / "stop.txt")])
    atlas = Atlas.open(output)
    assert "piano" in atlas.words and not {"violin", "anchor", "tide"} & set(atlas.words)
    assert not atlas.query("violin")
