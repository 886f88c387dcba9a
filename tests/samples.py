"""Small made-up collections with known themes."""

import csv
import random
from dataclasses import replace

import numpy as np

from somviewer import Document

THEMES = {
    "cooking": "oven flour butter recipes baking dough sugar kitchen onions garlic simmer pastry",
    "sailing": "harbour anchor sails keel rudder tide mast voyage compass deck breeze mooring",
    "space": "orbit planets rocket telescope galaxy comet lunar asteroid gravity nebula star probe",
    "music": "violin melody chords orchestra piano rhythm concert tempo choir sonata drums opera",
}
COMMON = "people morning often little good small great place long table window letter"


def themed_documents(each=40, seed=0):
    rng = np.random.default_rng(seed)
    documents = []
    for number in range(each * len(THEMES)):
        label = list(THEMES)[number % len(THEMES)]
        pool = THEMES[label].split() * 3 + COMMON.split()
        sentences = [f"The {' '.join(rng.choice(pool, 6))}." for _ in range(4)]
        fields = {"label": label}
        documents.append(
            Document(" ".join(sentences), f"Note {number}", f"d{number}", (label,), "", fields)
        )
    return documents


def answers(each=60, seed=0):
    """One-line answers, each with a phrase of its theme. Low ratings go with 'not working'."""
    phrases = {
        "top up": "balance wallet transfer cheque deposit savings",
        "verify my identity": "passport selfie licence photo address papers",
        "Australian Open": "tennis racket final serve umpire Melbourne",
        "not working": "screen button charger battery cable speaker",
    }
    rng, made = random.Random(seed), []
    for number in range(each * len(phrases)):
        phrase = list(phrases)[number % len(phrases)]
        one, other = rng.sample(phrases[phrase].split(), 2)
        opening = rng.choice(["Please,", "I need", "We take", "So"])
        rating = rng.choice("12") if phrase == "not working" else rng.choice("12345")
        fields = {"rating": rating, "coin": rng.choice(["heads", "tails"])}
        text, date = (f"{opening} {phrase}, {one} or {other}.", f"2021-{number % 9 + 1:02}-05")
        made.append(Document(text, "", f"a{number}", (phrase,), "", fields, date))
    return made


def dated_documents():
    """Sailing gives way to space after the first of two months."""
    documents = themed_documents(100)
    months = {"sailing": "03", "space": "06"}
    return [
        replace(
            d,
            date=f"2020-{months.get(d.labels[0], '03' if n % 8 < 4 else '06')}",
            fields={**d.fields, "stars": str(n % 5)},
        )
        for n, d in enumerate(documents)
    ]


def write_folder(folder, documents):
    for document in documents:
        path = folder.joinpath(*document.labels, f"{document.id}.txt")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{document.title}\n\n{document.text}", "utf-8")
    return folder


def write_table(path, rows, encoding="utf-8", **dialect):
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def read_table(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def books(count=6, chapters=12, seed=0):
    """Long texts with form feeds, running headers and contents. Each chapter has one theme."""
    rng, made = random.Random(seed), []
    for number in range(count):
        pool = themed_documents(6 * chapters, seed + number + 1)
        themes = [list(THEMES)[n % len(THEMES)] for n in rng.sample(range(chapters), chapters)]
        titles = [f"{n + 1}.1 About {theme}" for n, theme in enumerate(themes)]
        pages = ["Contents\n" + "\n".join(f"{t} . . . . . . {n + 2}" for n, t in enumerate(titles))]
        for n, (title, theme) in enumerate(zip(titles, themes, strict=True)):
            own = [each.text for each in pool if each.labels == (theme,)][6 * n : 6 * n + 6]
            secret = f"\n\nThe zeppelin of volume {number} landed at dawn." * (n == 5)
            body = "\n\n".join(own) + secret
            pages.append(f"Handbook of quokkas\n\n{title}\n{body}\n\n{n + 2}\n")
        made.append(Document("\f".join(pages), id=f"book{number}"))
    return made
