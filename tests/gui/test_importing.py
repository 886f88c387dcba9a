"""What the window offers when files need more than a look at their contents."""

from PySide6.QtCore import Qt

from somviewer.gui.dialogs.imported import ImportDialog
from tests.corpus.makers import fill, texts
from tests.corpus.test_documents import picture
from tests.corpus.test_forms import CHANGE, LIKED, SURVEY
from tests.samples import write_table


def take_offer(user, name):
    first = user.window.notices.buttons[0]
    assert first.isVisible() and first.text() == name
    user.click(first)
    user.wait()


def test_one_click_maps_each_answer(user, tmp_path):
    user.open(write_table(tmp_path / "a.csv", SURVEY))
    take_offer(user, "Map each answer")
    assert sorted(texts(user.view.collection)) == sorted(filter(None, LIKED + CHANGE))
    assert not user.window.notices.isVisible()
    user.shortcut(Qt.Key.Key_Z)
    user.wait()
    assert len(user.view.collection.documents) == 3


def test_scans_are_offered_recognition_alone_or_among_others(user, tmp_path):
    user.drop(fill(tmp_path, {"a.png": picture("png")}) / "a.png")
    user.wait()
    take_offer(user, "Recognise their text")
    assert "ferry" in user.view.collection.documents[0].text
    user.window.state.open([fill(tmp_path / "more", {"a.pdf": picture("pdf"), "b.txt": LIKED[0]})])
    user.wait()
    user.click(user.window.notices.dismiss)  # of the first map, which has no file
    take_offer(user, "Recognise their text")
    assert [d.id for d in user.view.collection.documents] == ["a.pdf", "b.txt"]


def test_the_offer_to_recognise_scans_goes_when_other_files_are_added(user, notes, tmp_path):
    user.open(notes)
    folder = fill(tmp_path / "more", {"a.png": picture("png"), "b.txt": LIKED[0]})
    for name, is_offered in (("a.png", True), ("b.txt", False)):
        user.drop(folder / name)
        user.answer("Add to")
        user.wait()
        assert user.window.notices.isVisible() == is_offered


def test_the_preview_follows_the_encoding_delimiter_and_header_row(user, tmp_path):
    lines = ["text,by,hand", "Nr|Wort", *(f"{n}|Þ {text}, a, b" for n, text in enumerate(LIKED))]
    user.open(fill(tmp_path, {"a.csv": "\n".join(lines).encode("cp850")}) / "a.csv")
    take_offer(user, "Check the letters")
    dialog = user.dialog(ImportDialog)
    user.choose(dialog.form.encoding, "cp850")
    user.choose(dialog.form.delimiter, "bar")
    for _ in range(3):
        user.press(dialog.form.header_row, Qt.Key.Key_Up)
    user.wait()
    assert list(dialog.roles) == ["Wort", "Nr"]
    assert dialog.preview.item(1, 0).text() == f"Þ {LIKED[0]}, a, b"
    user.click(dialog.confirm)
    user.wait()
    assert texts(user.view.collection) == [f"Þ {text}, a, b" for text in LIKED]


def test_the_report_sets_the_encoding_of_text_files(user, tmp_path):
    user.open(
        fill(tmp_path / "notes", {"a.txt": f"Þ {LIKED[0]}".encode("cp850"), "b.txt": "Thé vert"})
    )
    take_offer(user, "Check the letters")
    dialog = user.dialog(ImportDialog)
    user.choose(dialog.texts.encoding, "cp850")
    user.click(dialog.confirm)
    user.wait()
    assert texts(user.view.collection) == [f"Þ {LIKED[0]}", "Thé vert"]
