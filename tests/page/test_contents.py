"""What a page gives away."""

import pytest

from somviewer import Atlas, Document
from tests.samples import themed_documents, write_folder

LONG = (
    "Wombat sightings\n\n" + "The anchor drags at the mooring. " * 25 + "The password is quetzal."
)
SECRETS = {
    "title": "Wombat",
    "opening": "anchor drags",
    "end": "quetzal",
    "collection": "grievances",
    "file": "jane.doe",
    "note": "distrust",
}


@pytest.fixture(scope="module")
def atlas(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page") / "grievances"
    write_folder(folder, themed_documents(30))
    (folder / "sailing" / "jane.doe@example.org.txt").write_text(LONG)
    atlas = Atlas.build(folder)
    atlas.note(int(atlas.find("quetzal")[0]), "distrust")
    return atlas


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("none", set()),
        ("titles", {"collection", "title"}),
        ("opening", {"collection", "title", "opening"}),
        ("full", {"collection", "title", "opening", "end"}),
    ],
)
def test_a_page_holds_only_what_it_says(atlas, tmp_path, text, shown):
    said = atlas.export(tmp_path / "p.html", text=text)
    page = (tmp_path / "p.html").read_text("utf-8")
    assert {kind for kind, word in SECRETS.items() if word.lower() in page.lower()} == shown
    assert said.partition(": ")[2] in page


def test_a_page_of_a_selection_has_no_word_or_name_from_the_rest(atlas, tmp_path):
    atlas.export(tmp_path / "p.html", text="full", positions=atlas.find(where={"Label": "music"}))
    page = (tmp_path / "p.html").read_text("utf-8")
    assert "violin" in page and not {"rudder", "oven", "nebula"} & set(
        page.replace('"', " ").split()
    )


def test_a_document_without_a_title_does_not_show_its_id_instead(tmp_path):
    documents = [Document(each.text, id=f"{each.id}@example.org") for each in themed_documents(10)]
    Atlas.build(documents).export(tmp_path / "p.html", text="titles")
    assert "example.org" not in (tmp_path / "p.html").read_text("utf-8")
