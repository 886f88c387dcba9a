"""Records of the same publication, as several databases export it."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from itertools import combinations
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from somviewer.corpus.collection import Collection
from somviewer.corpus.tables.names import plain
from somviewer.documents import Document
from somviewer.model.copies.texts import overlap
from somviewer.progress import Progress
from somviewer.util.arrays import Flags, Lookup, Sparse
from somviewer.util.strings import plain_words

_DOI = re.compile(r"\b10\.\d{4,9}/[^\s]*[^\s.,;]")
_MARKUP = re.compile(r"</?[a-zA-Z][^<>]{0,80}>|\\[a-zA-Z]+")
_DOI_COLUMNS = "doi", "di", "do", "l3", "aid", "lid"  # EBSCO and PubMed use the last three
_AUTHOR_COLUMNS = "authors", "author", "au", "authorfullnames", "authornames", "creators"
_NUMBERING = re.compile(r"\d+|[ivx]+")
_END = 25  # letters of a title's start and end, by which titles are paired
_MOST_PAIRED = 40  # records that share one of those; more, and it is 'Editorial'
_ALIKE = 0.92  # of two titles' letters
_TELLING = 30  # letters; a shorter title, such as 'Introduction', needs more to agree
_ABSTRACT = 200  # characters
_SAME_ABSTRACT = 0.5  # of their terms; databases add keywords and notices


class Record(NamedTuple):
    doi: str
    title: str  # its letters and digits
    numbering: frozenset[str]  # such as 'II' or '2019'
    year: int  # 0 if unknown
    first_author: frozenset[str]  # the parts of the name
    authors: frozenset[str]
    file: str
    has_abstract: bool


def read(collection: Collection, usable: Flags, progress: Progress) -> dict[int, Record]:
    """By position. Empty, unless the collection has authors or DOIs."""
    dois, authors = (
        sorted(name for name in collection.columns if plain(name) in wanted)
        for wanted in (_DOI_COLUMNS, _AUTHOR_COLUMNS)
    )
    if not (dois or (authors and any(document.title for document in collection.sample))):
        return {}
    positions, found = np.flatnonzero(usable), {}
    for at, document in zip(
        positions.tolist(), collection.documents.take(positions).previews(), strict=True
    ):
        progress.check()
        found[at] = _record(document, dois, authors)
    return found


def pairs(
    records: Mapping[int, Record], terms: Lookup[Sparse], progress: Progress
) -> Iterator[tuple[int, int]]:
    by_doi, by_title = defaultdict(list), defaultdict(list)
    for at, record in records.items():
        by_doi[record.doi].append(at)
        by_title[record.title[:_END]].append(at)
        by_title[f"…{record.title[-_END:]}"].append(at)

    def are_two_texts(one: int, other: int, share_a_doi: bool) -> bool:
        """Such as the chapters of a book, or two studies whose titles differ by a word."""
        a, b = records[one], records[other]
        short, long = sorted((a.title, b.title), key=len)
        is_plain = short == long and (len(short) >= _TELLING or share_a_doi)
        if a.file != b.file and (is_plain or share_a_doi):
            return False
        if a.has_abstract and b.has_abstract:
            return bool(overlap(terms, np.array([one]), np.array([other]))[0] < _SAME_ABSTRACT)
        lacks_subtitle = len(short) >= _TELLING and long.startswith(short) and a.year == b.year
        return not (is_plain or (a.file != b.file and (short == long or lacks_subtitle)))

    likely = [by_doi[doi] for doi in by_doi if doi], list(by_title.values())
    for share_a_doi, groups in zip((True, False), likely, strict=True):
        for group in groups:
            progress.check()
            for one, other in _within(group, records):
                is_likely = share_a_doi or _agree(records[one], records[other])
                if is_likely and not are_two_texts(one, other, share_a_doi):
                    yield one, other


def differ(one: Record | None, other: Record | None) -> bool:
    """Whether they are two publications, even with the same abstract."""
    if not (one and other and one.year and other.year):
        return False
    return abs(one.year - other.year) > 1 and one.title != other.title


def _within(group: list[int], records: Mapping[int, Record]) -> Iterator[tuple[int, int]]:
    if len(group) <= _MOST_PAIRED:
        return combinations(group, 2)
    group = sorted(group, key=lambda at: (records[at].title, sorted(records[at].authors)))
    return (pair for gap in (1, 2, 3) for pair in zip(group, group[gap:], strict=False))


def _agree(one: Record, other: Record) -> bool:
    """A paper is often online a year before it is printed."""
    gap = abs(one.year - other.year) if one.year and other.year else 0
    if gap > 1 or not one.title:
        return False
    if one.authors and other.authors:
        same_authors = one.first_author & other.authors and other.first_author & one.authors
        return (
            bool(same_authors)
            and (len(one.title) >= _TELLING or not gap)
            and _same_title(one, other)
        )
    return one.title == other.title and len(one.title) >= _TELLING


def _same_title(one: Record, other: Record) -> bool:
    """One may lack the subtitle, or add a translation."""
    short, long = sorted((one.title, other.title), key=len)
    if short == long or len(short) < _TELLING or one.numbering != other.numbering:
        return short == long
    return long.startswith(short) or SequenceMatcher(None, short, long, False).ratio() >= _ALIKE


def _record(document: Document, dois: list[str], authors: list[str]) -> Record:
    cell = document.fields.get
    places = [*(cell(name, "") for name in dois), document.link * ("doi.org/" in document.link)]
    doi = _DOI.search(unquote(" ".join(places)).lower())
    people = next(filter(None, map(cell, authors)), "")
    title = plain_words(_MARKUP.sub("", html.unescape(html.unescape(document.title[:1000]))))

    def names(text: str) -> frozenset[str]:
        return frozenset(word for word in plain_words(text) if len(word) > 1) - {"and"}

    return Record(
        doi=doi[0] if doi else "",
        title="".join(title),
        numbering=frozenset(filter(_NUMBERING.fullmatch, title)),
        year=int(document.date[:4]) if document.date[:4].isdecimal() else 0,
        first_author=names(re.split(";| and ", people)[0]),
        authors=names(people),
        file=document.file,
        has_abstract=len(document.text) >= _ABSTRACT,
    )
