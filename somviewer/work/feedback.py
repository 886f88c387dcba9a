"""Hits that the user has starred or crossed out. They steer that search, also as it is reworded."""

from collections.abc import Collection

from somviewer.work.work import STARRED, Feedback, Work

_MOST_TERMS = 40  # of a long text, that stand for it


def judged(work: Work, terms: Collection[str]) -> dict[int, bool]:
    """The documents that count for a query with these terms, and whether each is relevant."""
    starred = work.facts("tags", STARRED)
    return {
        document: bool(relevant)
        for search in _like(work, terms)
        for document, relevant in sorted(work.feedback[search])
        if not relevant or document in starred
    }


def judging(work: Work, terms: Collection[str], document: int, relevant: bool) -> Work:
    """A star on a starred document takes it back."""
    star = relevant and document not in work.facts("tags", STARRED)
    for search in _like(work, terms):
        work = work.changed(
            "feedback", search, gone=[Feedback(document, True), Feedback(document, False)]
        )
    if star or not relevant:
        search = " ".join(sorted(terms, key=lambda term: (-len(term), term))[:_MOST_TERMS])
        work = work.changed("feedback", search, new=[Feedback(document, relevant)])
    return work.tagged([document], STARRED, star)


def _like(work: Work, terms: Collection[str]) -> list[str]:
    """The earlier searches of whose terms the query has most."""
    return [
        search
        for search in sorted(work.feedback)
        if 2 * sum(term in terms for term in search.split()) > len(search.split())
    ]
