"""The page finds what Find words does."""

import random

import pytest

from somviewer import Atlas, Document
from tests.samples import themed_documents

TEXTS = [
    "AI is said to aid the main ferry.",
    "The night-ferry doesn’t sail; John’s ferries do.",
    "A café in Zürich, on the Straße: naïve!",
    "Cafe\u0301 society, and the co\u00adoperation of l'école.",
    "Write to ann@example.org or see https://ferry.example.org/night.",
    "It cost 1,200.50 dollars, or 200 a night. C++ 😍",
    "<b>Night</b> ferry <br> timetables",
    "東京大学 is far from the harbour.",
]
SEARCHES = [
    *("AI", "ferry", "Ferries", "ferried", "ferry?", "night ferry", '"night ferry"', "night-ferry"),
    *("“john's ferries”", "John’s", "john", "doesn't", "doesn’t", "does", "cafe", "ZURICH"),
    *("strasse", "cooperation", "ecole", "example.org", "ann@example.org", "example", "200"),
    *("1,200.50", "C++", "😍", "br", "東京", "the", '"on the"', "ferry -night", "ferry NOT night"),
    *("cafe OR dollars", "ferry and aid", "time*", "*tables", "planet", "orbits comet", "zzz"),
    *("dollar", "sailed", "nightly", "aiding", "plane", "mane", "costing", "not", "night - ferry"),
    *("(cafe OR dollars) night", "ferry -(aid OR sail)", "NOT (ferry -night) cafe", "(ferry"),
]


def disagreements(visit, atlas, path, searches):
    atlas.export(path, text="full")
    page, wrong = visit(path), {}
    on_page = [at for at in atlas.find(copies=False) if atlas.document_map.cells[at] >= 0]
    on_page = {at: number for number, at in enumerate(on_page)}
    for words in searches:
        shown = page.evaluate(
            """async (q) => {
                location.hash = new URLSearchParams({ q });
                await new Promise((done) => addEventListener("hashchange", done, { once: true }));
                const entries = [...list.querySelectorAll(".entry")];
                return [list.firstChild.textContent, entries.map((each) => +each.dataset.document)];
            }""",
            words,
        )
        found = {on_page[at] for at in atlas.find(words).tolist() if at in on_page}
        if not (shown[0].startswith(f"{len(found):,} doc") and found.issuperset(shown[1])):
            wrong[words] = shown[0], len(found)
    return wrong


def test_words_phrases_and_their_spellings(visit, tmp_path):
    atlas = Atlas.build([*map(Document, TEXTS), *themed_documents(10)])
    assert disagreements(visit, atlas, tmp_path / "p.html", SEARCHES) == {}


@pytest.mark.parametrize("name", ["bbc.tar.xz", "10kgnad/test.csv", "travel.jsonl"])
def test_words_and_phrases_of_real_texts(visit, data, tmp_path, name):
    atlas, rng, searches = Atlas.build(data / name, split="all"), random.Random(0), set()
    while len(searches) < 60:
        words = atlas.documents[rng.randrange(len(atlas.documents))].text.split()
        first, length = rng.randrange(len(words)), rng.choice([1, 1, 2, 3])
        if (own := " ".join(words[first : first + length])).replace(" ", "").isalpha():
            searches.add(f'"{own}"' if length > 1 else own.lower())
    assert disagreements(visit, atlas, tmp_path / "p.html", sorted(searches)) == {}
