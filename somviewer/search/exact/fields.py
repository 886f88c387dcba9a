"""The places that a search can name: ours, a table's columns, and literature databases' codes."""

from collections.abc import Sequence

from somviewer.corpus.tables.names import KEYWORDS, plain
from somviewer.search.exact.expression import ATTRIBUTES, CONTENT, TEXT, TITLE
from somviewer.text.folding import folded

DATE, TAG = "date", "tag"

# PubMed's, Scopus's, Web of Science's, Ovid's, EBSCO's and Cochrane's names, by what they mean.
_CODES = {
    "title": "ti title intitle",
    "text": "ab abs abstract text",
    "keywords": "kw kf key ak kp de su sh hw ot mh majr mesh meshterms meshmajortopic authkey "
    "indexterms keyword keywords otherterm",
    "content": "tiab",
    "anywhere": "ts tw tx mp af all allfields textword topic",
    "author": "au auth authorname 1au",
    "journal": "so jn ta jour srctitle",
    "language": "la lang",
    "entrytype": "pt dt doctype publicationtype",
    "doi": "do",
    DATE: "py yr dp pdat pubyear year date publicationdate datepublication",
}
_MEANINGS = {code: meaning for meaning, codes in _CODES.items() for code in codes.split()}


def is_code(name: str) -> bool:
    return all(plain(part) in _MEANINGS for part in _parts(name))


def places_named(name: str, columns: Sequence[str]) -> tuple[str, ...]:
    """Empty if there are none. Several are named as in 'ti,ab' or 'TITLE-ABS-KEY'."""
    if found := _one(name, columns):
        return found
    each = [_one(part, columns) for part in _parts(name)]
    found = tuple(dict.fromkeys(place for own in each for place in own)) if all(each) else ()
    return CONTENT if set(found) == set(CONTENT) else found


def _parts(name: str) -> list[str]:
    whole = name.partition(":")[0]  # 'mesh:noexp'
    return (
        [whole]
        if plain(whole) in _MEANINGS
        else whole.replace("/", ",").replace("-", ",").split(",")
    )


def _one(name: str, columns: Sequence[str]) -> tuple[str, ...]:
    key, keys = plain(folded(name)), {column: plain(folded(column)) for column in columns}
    meaning = _MEANINGS.get(key, key)
    same = tuple(column for column in columns if keys[column] == key and column not in ATTRIBUTES)
    keywords = tuple(column for column in columns if keys[column] in KEYWORDS)
    if key in (TAG, DATE) or meaning in (TITLE, TEXT) or key in ATTRIBUTES:
        return (meaning,)
    if same and (key not in _MEANINGS or len(key) > 3):
        return same
    if meaning in ("content", "anywhere"):
        return (*CONTENT, *(keywords if meaning == "anywhere" else ()))
    if meaning == "keywords":
        return keywords or (TEXT,)  # which a table's keywords may have joined
    return (DATE,) if meaning == DATE else _starting(meaning, keys) or same


def _starting(key: str, keys: dict[str, str]) -> tuple[str, ...]:
    """'author' is the columns 'Authors' and 'Author full names', but not 'Author Keywords'."""
    if same := [column for column, own in keys.items() if own == key]:
        return tuple(same)
    return tuple(
        c for c, own in keys.items() if key and own.startswith(key) and own not in KEYWORDS
    )
