"""Relevance judgements: which documents answer which queries."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

import numpy as np

from somviewer.documents import Document
from somviewer.errors import SomviewerError
from somviewer.evaluation.query_set import Case
from somviewer.store.documents import Documents
from somviewer.util.arrays import Flags


def parse(text: str) -> dict[str, set[str]]:
    """Rows of 'query document', 'query document grade' or TREC's 'query 0 document grade'.

    Grades above 0 are relevant. Four columns of another kind, as in CISI, list relevant pairs.
    """
    separator = next((mark for mark in "\t,;" if mark in text), None)
    if separator is None or re.search(r"^\s*\d+ +\d", text, re.MULTILINE):
        rows = [line.split() for line in text.splitlines()]
    else:
        rows = [[cell.strip(' "') for cell in line.split(separator)] for line in text.splitlines()]
    rows = [cells for row in rows if len(cells := list(filter(None, row))) > 1]
    if (
        rows
        and rows[0][0].casefold().startswith(("query", "qid", "topic"))
        and rows[0][0][-1].isalpha()
    ):
        rows = rows[1:]
    if all(len(row) == 4 and row[1] in ("0", "Q0") for row in rows):
        rows = [[query, document, grade] for query, _, document, grade in rows]
    relevant = defaultdict(set)
    for query, document, *rest in rows:
        try:
            if len(rest) != 1 or float(rest[0]) > 0:
                relevant[_plain(query)].add(_plain(document))
        except ValueError:
            raise SomviewerError(
                f"The grade '{rest[0]}' of query {query} is not a number."
            ) from None
    return relevant


def cases(
    relevant: dict[str, set[str]], queries: Sequence[Document], documents: Documents
) -> list[tuple[Document, Case]]:
    """Queries are matched by id or, as Cranfield needs, by their place in the file."""
    by_id = {_plain(query.id): query for query in queries}
    by_place = {str(place): query for place, query in enumerate(queries, 1)}
    if len(relevant.keys() & by_place) > len(relevant.keys() & by_id):
        by_id = by_place
    positions = {_plain(id_): at for at, id_ in enumerate(documents.column("id"))}

    def flags(ids: set[str]) -> Flags:
        marked = np.zeros(len(documents), bool)
        marked[[positions[id_] for id_ in ids if id_ in positions]] = True
        return marked

    return [
        (query, Case(query.content, query.labels, partial(flags, relevant[id_])))
        for id_, query in by_id.items()
        if id_ in relevant
    ]


def _plain(id_: str) -> str:
    """SMART files write the same number as 001 and as 1."""
    return id_.lstrip("0") or "0" if id_.isdigit() else id_
