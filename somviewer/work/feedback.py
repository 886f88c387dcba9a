"""Hits that the user has starred or crossed out.

They are the yes and the no of the tag `starred`, from which Find the rest learns. They also steer
the search in which they were given, however it is reworded.
"""

from collections.abc import Collection

from somviewer.work.work import STARRED, Feedback, Work

_MOST_TERMS = 40  # of a long text, that stand for it


def judged(work: Work, terms: Collection[str]) -> dict[int, bool]:
    """The documents that count for a query with these terms, and whether each is relevant."""
    marked = {True: work.facts("tags", STARRED), False: work.facts("rejections", STARRED)}
    return {
        document: bool(relevant)
        for search in _like(work, terms)
        for document, relevant in sorted(work.feedback[search])
        if document in marked[bool(relevant)]
    }


def judging(work: Work, terms: Collection[str], document: int, relevant: bool) -> Work:
    """The same mark again takes it back."""
    is_new = judged(work, terms).get(document) != relevant
    is_new &= not (relevant and document in work.facts("tags", STARRED))
    for search in _like(work, terms):
        work = work.changed(
            "feedback", search, gone=[Feedback(document, True), Feedback(document, False)]
        )
    if is_new:
        search = " ".join(sorted(terms, key=lambda term: (-len(term), term))[:_MOST_TERMS])
        work = work.changed("feedback", search, new=[Feedback(document, relevant)])
        return work.tagged([document], STARRED) if relevant else work.rejecting([document], STARRED)
    return work.tagged([document], STARRED, False).changed("rejections", STARRED, gone=[document])


def _like(work: Work, terms: Collection[str]) -> list[str]:
    """The earlier searches of whose terms the query has most."""
    return [
        search
        for search in sorted(work.feedback)
        if 2 * sum(term in terms for term in search.split()) > len(search.split())
    ]
