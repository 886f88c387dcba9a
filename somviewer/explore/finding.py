"""The documents and rows that a search and some filters come to."""

from collections.abc import Sequence

import numpy as np

from somviewer.explore import tagged
from somviewer.explore.fields import Fields
from somviewer.model.model import Model
from somviewer.progress import Progress
from somviewer.search.exact import Facts, Search
from somviewer.util.arrays import Flags, Ints
from somviewer.work.work import Work


def search_for(model: Model, work: Work, words: str) -> Search | None:
    if not words.strip():
        return None
    facts = Facts(
        work.tag_names,
        lambda tag: tagged.field(model, work, copies=True).having(tag),
        model.index.derived(Fields).quantities,
    )
    return Search(words, model.index, facts)


def documents(
    model: Model, search: Search | None, among: Flags, copies: bool, progress: Progress
) -> Ints:
    """The best first. Without `copies`, an original is found in their place."""
    found, twins = among.copy(), model.index.copies
    if not copies:
        found[twins.copies] = found[twins.originals]
    if search:
        if model.settings.split == "train":  # the others are queries, and have no index
            is_indexed = model.index.has_words.copy()
            is_indexed[model.unplaced] = True
            found &= is_indexed
        found = search.find(found, progress)
    if not copies:
        found[twins.originals[found[twins.copies]]] = True
        found[twins.copies] = False
    return search.best_first(np.flatnonzero(found)) if search else np.flatnonzero(found)


def rows(
    model: Model, work: Work, found: Ints, words: str, tags: Sequence[str], progress: Progress
) -> Ints:
    """Of documents that were found, the rows that are the reason, in their order."""
    if model.unit == "document":
        return found
    search = search_for(model, work, words)
    own = search.rows_in(found, progress) if search else model.passages.rows_of(found)
    return own[np.isin(own, tagged.rows(model, work, tags))] if tags else own
